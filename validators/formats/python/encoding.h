/* The encoding of Python source: UTF-8, unless a comment on the first two lines names another. */
#ifndef KG_FORMATS_PYTHON_ENCODING_H
#define KG_FORMATS_PYTHON_ENCODING_H

#include "validators/base/arena.h"
#include "validators/base/error.h"

/* Replaces the text, which a NUL must follow, by UTF-8 that has the same syntax, lines and columns,
 * and no byte order mark or NUL. Fails, with a line and column, where Python could not decode it.
 */
enum kg_result kg_python_decode(const char **text, size_t *length, struct kg_arena *arena,
                                struct kg_error *err);

#endif
