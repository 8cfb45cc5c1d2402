/* What libarchive leaves unchecked in a zip: names, links' targets and kinds of entry. */
#ifndef KG_INPUT_ZIP_H
#define KG_INPUT_ZIP_H

#include "validators/input/folder_writer.h"

/* Compares each entry with what the zip's directory says of it, and their number too.
 * The writer only says whether a message may name one. */
enum kg_result kg_zip_verify(int fd, int entries_read, const struct kg_writer *writer,
                             struct kg_error *err);

#endif
