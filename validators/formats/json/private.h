/* What only the files of this folder use. */
#ifndef KG_FORMATS_JSON_PRIVATE_H
#define KG_FORMATS_JSON_PRIVATE_H

#include "validators/base/error.h"

/* fault.c: words for what the JSON reader met in place of what it expected. */

/* Fails, naming the encoding, when the text starts as UTF-16 or UTF-32 does. */
enum kg_result kg_json_fault_encoding(const char *text, size_t length, struct kg_error *err);
/* Sets the message alone; the caller knows the place. */
void kg_json_fault_unexpected(const char *at, const char *end, const char *expected,
                              struct kg_error *err);

#endif
