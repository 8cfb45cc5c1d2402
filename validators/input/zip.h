/* A zip's directory, read for what libarchive changes or leaves unchecked: names, links' targets
 * and kinds of entry. */
#ifndef KG_INPUT_ZIP_H
#define KG_INPUT_ZIP_H

#include "validators/base/arena.h"
#include "validators/input/folder_writer.h"

struct kg_zip_entry {
    uint64_t offset;
    const char *name; /* the stored bytes, with a slash for each backslash */
};

struct kg_zip_entries {
    struct kg_zip_entry *items;
    size_t count, capacity;
};

/* Lists the entries in the order of their data, and compares each with what the directory says of
 * it. The writer gives the limit on their number, and says whether a message may name one. */
enum kg_result kg_zip_list(int fd, const struct kg_writer *writer, struct kg_arena *arena,
                           struct kg_zip_entries *entries, struct kg_error *err);

#endif
