/* The ways to scan a file, among which content.c chooses. */
#ifndef KG_NKI_DATASET_HYGIENE_PRIVATE_H
#define KG_NKI_DATASET_HYGIENE_PRIVATE_H

#include "validators/base/buffer.h"
#include "validators/checkers/nki_dataset/hygiene/hygiene.h"

/* encoding.c: tells text from binary data, and gives as UTF-8 the text that is saved in another
 * way. */
bool kg_nki_is_binary(const struct kg_buffer *content);
/* Whether it is text that hides its words from a reader of UTF-8, as UTF-16, UTF-32 and a .npy
 * file of strings do. */
bool kg_nki_is_wide_text(const struct kg_buffer *content);
/* Appends such text as UTF-8. */
void kg_nki_wide_to_utf8(const struct kg_buffer *content, struct kg_buffer *out);

/* text.c: scans text that is held whole. */

/* Scans family->text as upstream does: each match is a finding, lookalikes included. */
void kg_nki_scan_as_upstream(struct kg_nki_family *family, const char *name);

/* Scans text that upstream does not read. Each credential is a finding, and all other matches are
 * one. `member` is a path inside the file if that is an archive, and otherwise ".". */
void kg_nki_scan_beyond_upstream(struct kg_nki_family *family, const char *name, const char *member,
                                 const struct kg_buffer *content);

/* binary.c: scans binary content of any size, in pieces, for identifiers that stand in it as text.
 */
enum { KG_NKI_PIECE_BYTES = 64 * 1024 };

/* Set the first three members and zero the rest. */
struct kg_nki_binary_scan {
    struct kg_nki_family *family;
    const char *name;
    const char *member; /* the path inside the file if that is an archive, and otherwise "." */
    size_t from;        /* in the piece: earlier matches belong to the piece before */
    bool reported[KG_NKI_RULES];
};

/* Scans the next piece, and leaves its end in the buffer for the caller to append to. Each kind of
 * credential is one finding, and the first other match is one. */
void kg_nki_scan_binary_piece(struct kg_nki_binary_scan *scan, struct kg_buffer *piece,
                              bool is_last);

/* embedded.c: finds the text in binary data, and tells it from numbers that happen to spell
 * something. */

/* Appends the data with a newline in place of each byte that is not printable ASCII. */
void kg_nki_printable_bytes(const struct kg_buffer *data, struct kg_buffer *out);

/* The strings that a search of the printable bytes would miss: those whose length or next opcode
 * reads as a letter of theirs, and those that are not stored as ASCII. */
struct kg_nki_strings {
    struct kg_buffer certain; /* UTF-8, a line each: a serialiser has marked them as strings */
    struct kg_buffer likely;  /* between NULs: numbers can look like these */
};

/* `strings` starts zeroed, and the caller frees its buffers. */
void kg_nki_extract_strings(const struct kg_buffer *data, struct kg_nki_strings *strings);

/* Whether numbers like those around it could well spell the text from `start` to `end`. */
bool kg_nki_could_be_chance(const struct kg_buffer *data, size_t start, size_t end);

/* packed.c: scans the text inside the archives and compressed files that a dataset would publish.
 * Nothing is written to disk. */

/* The start of the content is enough. */
bool kg_nki_is_packed(const struct kg_buffer *content);
/* It is a finding if the file cannot be read to its end. */
void kg_nki_scan_packed(struct kg_nki_family *family, const char *name);

#endif
