/* What a file's problem type means for the matrix instructions of its solutions. */
#ifndef KG_TENSILE_LOGIC_DOCUMENT_PROBLEM_H
#define KG_TENSILE_LOGIC_DOCUMENT_PROBLEM_H

#include "validators/checkers/tensile_logic/document/tables.h"

struct kg_logic_operands {
    const char *malformed; /* why the types are unknown; if NULL, the rest is set */
    const struct kg_logic_data_type *main, *a, *b;
    struct kg_logic_shapes mfma, smfma;
};

/* These keys of a problem type ask for work that a custom kernel may not do. */
enum { KG_LOGIC_FEATURES = 2 };
extern const char *const kg_logic_problem_features[KG_LOGIC_FEATURES];

struct kg_logic_problem {
    bool sparse;
    bool block_scaled;                   /* it has an MXBlockA or MXBlockB */
    struct kg_logic_operands plain, xdl; /* without and with EnableF32XdlMathOp */
    const struct kg_node *features[KG_LOGIC_FEATURES];
};

struct kg_logic_problem kg_logic_problem_read(const struct kg_logic_tables *tables,
                                              const struct kg_node *problem_type,
                                              struct kg_arena *arena);

/* Names it by what it computes, and not after its file, which may be renamed: the transposes, the
 * types of A, B, the result and the arithmetic, and then its features, as in TN_HHHS_HPA_Bias. */
const char *kg_logic_problem_name(const struct kg_logic_tables *tables,
                                  const struct kg_node *problem_type, struct kg_arena *arena);

/* These say the same for people: "bf16 TN" or "f8/bf8 to f16 NN", and "bias and activation" or "".
 */
const char *kg_logic_problem_types_in_words(const struct kg_logic_tables *tables,
                                            const struct kg_node *problem_type,
                                            struct kg_arena *arena);
const char *kg_logic_problem_features_in_words(const struct kg_node *problem_type,
                                               struct kg_arena *arena);
/* The value of one of its keys, with data types in words. */
const char *kg_logic_problem_value_in_words(const struct kg_logic_tables *tables, const char *key,
                                            const struct kg_node *value, struct kg_arena *arena);

/* The type that a number, name or code stands for, or NULL. */
const struct kg_logic_data_type *kg_logic_problem_data_type(const struct kg_logic_tables *tables,
                                                            const struct kg_node *node,
                                                            struct kg_arena *arena);

#endif
