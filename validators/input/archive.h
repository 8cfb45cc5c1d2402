/* Unpacking: tar (plain, gzip, zstd, xz, bzip2, lz4), zip and .whl, .deb and .rpm, told by content.
 * An archive that is damaged or cut short is refused, since part of a tree could pass. */
#ifndef KG_INPUT_ARCHIVE_H
#define KG_INPUT_ARCHIVE_H

#include "validators/input/folder_writer.h"

enum kg_result kg_archive_unpack(int fd, struct kg_writer *writer, struct kg_error *err);
/* Writes one compressed file's content to `to`, within the writer's limits. With a negative `to`,
 * the content is only verified. */
enum kg_result kg_archive_expand(int fd, int to, struct kg_writer *writer, struct kg_error *err);

/* Appends one compressed file's content, and fails for one over max_bytes. */
enum kg_result kg_archive_read_compressed(int fd, size_t max_bytes, struct kg_buffer *content,
                                          struct kg_error *err);

#endif
