/* Whether a Python module parses, and what it would import and define. Nothing is run. The grammar
 * is that of Python 3.11 to 3.14: what one of them takes is taken. */
#ifndef KG_FORMATS_PYTHON_SCAN_H
#define KG_FORMATS_PYTHON_SCAN_H

#include "validators/base/error.h"
#include "validators/formats/python/module.h"

/* The syntax is checked either way. */
enum kg_python_detail { KG_PYTHON_JIT_ONLY, KG_PYTHON_EVERYTHING };

/* A NUL must follow the text. The module does not point into the text. A failure is a syntax
 * error, with its line and column. */
enum kg_result kg_python_scan(const char *text, size_t length, enum kg_python_detail detail,
                              struct kg_arena *arena, struct kg_python_module *module,
                              struct kg_error *err);

#endif
