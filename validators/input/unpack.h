/* Turns archives and uploaded files into one folder to check. */
#ifndef KG_INPUT_UNPACK_H
#define KG_INPUT_UNPACK_H

#include "validators/base/watcher.h"
#include "validators/input/folder_writer.h"
#include "validators/input/tree.h"

struct kg_source {
    struct kg_tree tree;
    const char *name; /* as the user gave it; "" for an upload that has none */
};

struct kg_sources {
    struct kg_source *items;
    size_t count, capacity;
};

struct kg_unpacking {
    const char *folder;             /* it must exist and be empty */
    struct kg_unpack_limits limits; /* zero for the defaults */
    bool withholds_names;           /* see kg_writer_withhold_names */
    struct kg_watcher watcher;
};

/* Whether this is a file to unpack, and not one to check where it lies. */
bool kg_unpack_recognises(const struct kg_tree *file);

/* Unpacks each archive into the folder, and copies any other file there under its name. If the
 * only source is such a file, *lone_file is its path in the folder; else NULL. */
enum kg_result kg_unpack(const struct kg_unpacking *unpacking, const struct kg_sources *sources,
                         struct kg_arena *arena, const char **lone_file, struct kg_error *err);

/* A template for mkstemp or mkdtemp, in $TMPDIR. */
char *kg_unpack_temporary_name(struct kg_arena *arena);

#endif
