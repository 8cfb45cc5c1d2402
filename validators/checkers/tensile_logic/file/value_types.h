/* The values of solutions and problem types that must be a boolean, an integer or a float. */
#ifndef KG_TENSILE_LOGIC_FILE_VALUE_TYPES_H
#define KG_TENSILE_LOGIC_FILE_VALUE_TYPES_H

#include "validators/checkers/tensile_logic/context.h"

struct kg_logic_mistyped {
    const struct kg_logic_typed_key *key;
    const struct kg_node *value;
    const struct kg_logic_entry *solution; /* NULL in the problem type and the defaults */
};

typedef void kg_logic_mistyped_fn(void *context, struct kg_logic_mistyped mistyped);

/* Calls fn for each wrong value as it is written: in the problem type, the defaults and each
 * solution. Returns how many solutions have one, of their own or by default. */
size_t kg_logic_value_types_find(const struct kg_logic_document *document,
                                 const struct kg_logic_tables *tables, struct kg_arena *arena,
                                 kg_logic_mistyped_fn *fn, void *context);
/* "a boolean, not an integer" */
const char *kg_logic_value_types_expectation(struct kg_logic_mistyped mistyped,
                                             struct kg_arena *arena);

void kg_logic_value_types_check(struct kg_logic_context *ctx);

#endif
