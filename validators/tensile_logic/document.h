/* The parts of a logic file, from either dialect: a list with fixed places, or a mapping. */
#ifndef KG_TENSILE_LOGIC_DOCUMENT_H
#define KG_TENSILE_LOGIC_DOCUMENT_H

#include "validators/base/error.h"
#include "validators/formats/node.h"
#include "validators/tensile_logic/rules.h"

/* Any part may be NULL. */
struct kg_logic_document {
    const struct kg_node *root;
    const struct kg_node *schedule, *architecture, *cu_count, *device_names;
    const struct kg_node *problem_type, *default_solution, *solutions, *size_table;
};

/* Fails for what is not YAML. The document points into the text. */
enum kg_result kg_logic_document_load(const struct kg_buffer *text, struct kg_arena *arena,
                                      struct kg_logic_document *document, struct kg_error *err);
/* Reads no further than the architecture, which is the only part to rely on. */
enum kg_result kg_logic_document_peek(const struct kg_buffer *text, struct kg_arena *arena,
                                      struct kg_logic_document *document);

/* Without a fault, `solutions` is NULL or a list of mappings. */
struct kg_logic_fault kg_logic_document_check(const struct kg_logic_document *document,
                                              struct kg_arena *arena);

#endif
