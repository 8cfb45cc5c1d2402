/* Notes the imports and names of simple statements. Internal to the scan. */
#ifndef KG_FORMATS_PYTHON_STATEMENTS_H
#define KG_FORMATS_PYTHON_STATEMENTS_H

#include "validators/base/locator.h"
#include "validators/base/map.h"
#include "validators/formats/python/scan.h"
#include "validators/formats/python/tokens.h"

struct kg_python_notes {
    struct kg_python_module *module;
    struct kg_arena *arena;
    struct kg_locator locator;
    struct kg_map bound;
    struct kg_buffer name; /* the owner frees it */
};

/* A name token's text, in the arena. */
const char *kg_python_name(struct kg_python_notes *notes, struct kg_python_span token);
void kg_python_note_binding(struct kg_python_notes *notes, struct kg_python_span name);
/* For statements that ";" separates. */
void kg_python_note_statements(struct kg_python_notes *notes, struct kg_python_span statements,
                               enum kg_python_reach reach);
void kg_python_note_dynamic_import(struct kg_python_notes *notes, struct kg_python_span code);

#endif
