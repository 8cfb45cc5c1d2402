/* What libarchive leaves unchecked in a zip: names, links' targets and kinds of entry. */
#ifndef KG_INPUT_ZIP_H
#define KG_INPUT_ZIP_H

#include "validators/base/error.h"

/* Compares each entry with what the zip's directory says of it, and their number too. */
enum kg_result kg_zip_verify(int fd, int entries_read, struct kg_error *err);

#endif
