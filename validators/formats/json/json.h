/* JSON as Python reads it: RFC 8259 in UTF-8, plus NaN, Infinity and -Infinity. Each mapping has
 * one member per key, with the last value. A lone surrogate escape becomes the three bytes that
 * UTF-8 would give it, so a string is not always valid UTF-8. */
#ifndef KG_FORMATS_JSON_JSON_H
#define KG_FORMATS_JSON_JSON_H

#include "validators/base/error.h"
#include "validators/formats/builder.h"

struct kg_json_options {
    bool skip_bom; /* otherwise a byte order mark is a fault, as it is in Python */
};

/* The text needs no final NUL, and must outlive the document. On failure *err has the line and
 * column, and its message quotes none of the file's words or numbers. */
enum kg_result kg_json_load(const char *text, size_t length, struct kg_json_options options,
                            struct kg_arena *arena, struct kg_document *document,
                            struct kg_error *err);

#endif
