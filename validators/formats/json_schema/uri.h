/* URI references, after RFC 3986. They are only names here. */
#ifndef KG_FORMATS_JSON_SCHEMA_URI_H
#define KG_FORMATS_JSON_SCHEMA_URI_H

#include "validators/base/buffer.h"

/* The absolute URI that `reference` means beside `base`, without its fragment. */
char *kg_uri_resolve(struct kg_arena *arena, const char *base, const char *reference);
/* Appends the text with each %XX turned into its byte. */
void kg_uri_append_decoded(struct kg_buffer *out, const char *text, size_t length);

#endif
