/* Finds the text in binary data, and tells it from numbers that happen to spell something. */
#ifndef KG_NKI_DATASET_HYGIENE_EMBEDDED_H
#define KG_NKI_DATASET_HYGIENE_EMBEDDED_H

#include "validators/base/buffer.h"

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

#endif
