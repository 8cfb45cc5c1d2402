/* Turns archives, compressed files and uploaded files into one folder to check. */
#ifndef KG_INPUT_UNPACK_H
#define KG_INPUT_UNPACK_H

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

/* Their names, with spaces between. */
const char *kg_sources_name(const struct kg_sources *sources, struct kg_arena *arena);

/* What became of the sources. Both are paths in the folder, or NULL. */
struct kg_unpacked {
    const char *lone_file; /* the only source, if that was no archive */
    const char *clash;     /* a file that two sources hold, so that one of them is lost */
};

/* Unpacks each archive into the folder, which must exist and be empty. Any other file goes there
 * under its name; one that is compressed is expanded, and loses a suffix such as .gz. */
enum kg_result kg_unpack(struct kg_unpacking *unpacking, const struct kg_sources *sources,
                         const char *folder, struct kg_arena *arena, struct kg_unpacked *unpacked,
                         struct kg_error *err);

#endif
