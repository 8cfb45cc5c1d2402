/* Takes the entries of an archive that archive.c has opened, and hands them to a folder's writer
 * within the limits. */
#ifndef KG_INPUT_EXTRACT_H
#define KG_INPUT_EXTRACT_H

#include <archive.h>

#include "validators/input/private.h"

/* Once an archive looks like a bomb, the rest of it is only counted. If that fits the limits, a
 * second pass writes it. The passes never overlap, since a zstd window can take 2 GiB. */
struct kg_precount {
    int first_entry; /* from 1; 0 while there is no such count */
    int64_t bytes, entries;
    bool has_passed;
};

struct kg_extraction {
    int fd;
    int64_t file_bytes;
    int64_t bytes_before; /* what the job had unpacked when this archive was opened */
    struct kg_precount precount;
    const struct kg_zip_entries *zip; /* NULL for other formats */
    struct archive *reader;
    struct kg_writer *writer;
    struct kg_decompressor *decompressor; /* NULL when the reader has the file itself */
    const char *block_end;                /* of the block that the decompressor gave last */
    int64_t decompressed, block_bytes;    /* bytes in all, and in that block */
    int64_t header_limit;  /* for `decompressed` while a header is read; otherwise 0 */
    int64_t header_excess; /* the bytes of the last header that count as unpacked */
    struct kg_error *err;
};

enum kg_result kg_extract_all(struct kg_extraction *unpack);
/* Gives KG_NOT_FOUND after the last entry. */
enum kg_result kg_extract_next(struct kg_extraction *unpack, struct archive_entry **entry);
/* Copies the present entry's data to a descriptor. */
enum kg_result kg_extract_data(const struct kg_extraction *unpack, struct archive_entry *entry,
                               int to);
enum kg_result kg_extract_write(int fd, const char *bytes, size_t size, off_t offset,
                                struct kg_error *err);
void kg_extract_tell_progress(const struct kg_extraction *unpack);

/* These fail, and say why. */
enum kg_result kg_extract_damaged(const struct kg_extraction *unpack);
enum kg_result kg_extract_miscounted_zip(const struct kg_extraction *unpack);

#endif
