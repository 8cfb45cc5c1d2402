/* Unpacking: tar (plain, gzip, zstd, xz, bzip2), zip and .whl, .deb and .rpm, told by content.
 * An archive that is damaged or cut short is refused, since part of a tree could pass. */
#ifndef KG_INPUT_ARCHIVE_H
#define KG_INPUT_ARCHIVE_H

#include "validators/input/folder_writer.h"

bool kg_archive_recognises(int fd);
enum kg_result kg_archive_unpack(int fd, struct kg_writer *writer, struct kg_error *err);

#endif
