/* Tells text from binary data, and gives as UTF-8 the text that is saved in another way. */
#ifndef KG_NKI_DATASET_HYGIENE_ENCODING_H
#define KG_NKI_DATASET_HYGIENE_ENCODING_H

#include "validators/base/buffer.h"

/* A file is judged binary by this many of its first bytes. */
enum { KG_NKI_SNIFFED_BYTES = 8192 };

bool kg_nki_is_binary(const struct kg_buffer *content);
/* Whether it is text that hides its words from a reader of UTF-8, as UTF-16, UTF-32 and a .npy
 * file of strings do. */
bool kg_nki_is_wide_text(const struct kg_buffer *content);
/* Appends such text as UTF-8. */
void kg_nki_narrow(const struct kg_buffer *content, struct kg_buffer *out);

#endif
