/* The names in an archive, without unpacking it. */
#ifndef KG_INPUT_LISTING_H
#define KG_INPUT_LISTING_H

#include "validators/input/folder_writer.h"
#include "validators/input/tree.h"

struct archive;

/* A libarchive reader of zip, and of tar however it is compressed. The caller frees it. */
struct archive *kg_listing_new_reader(void);

/* Appends the entries as far as they can be read within the limits, bad names included. */
void kg_listing_read(const struct kg_tree *archive, struct kg_unpack_limits limits,
                     struct kg_arena *arena, struct kg_entries *entries);

#endif
