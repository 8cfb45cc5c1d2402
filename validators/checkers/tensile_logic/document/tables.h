/* What is known about GPUs and data types. It drifts upstream, so it is data: tables.json is built
 * in, and an option replaces it. */
#ifndef KG_TENSILE_LOGIC_DOCUMENT_TABLES_H
#define KG_TENSILE_LOGIC_DOCUMENT_TABLES_H

#include "validators/base/map.h"
#include "validators/base/text.h"
#include "validators/checkers/tensile_logic/document/keys.h"
#include "validators/input/tree.h"

enum { KG_LOGIC_ISA_PARTS = 3, KG_LOGIC_SHAPE_PARTS = 4 };

struct kg_logic_isa {
    const char *name;
    int64_t version[KG_LOGIC_ISA_PARTS];
    bool mfma, smfma, wmma, swmmac;
};

struct kg_logic_chip_ids {
    struct kg_texts defaults, variants;
};

struct kg_logic_data_type {
    int64_t index;
    const char *name, *code;
};

/* Matrix instructions, each [M, N, K, B]. */
struct kg_logic_shapes {
    int64_t (*items)[KG_LOGIC_SHAPE_PARTS];
    size_t count;
};

struct kg_logic_typed_key {
    const char *name;
    enum kg_type type;
    size_t number; /* from 0, through both lists */
    size_t slot;   /* only for a solution's key */
};

struct kg_logic_typed_keys {
    struct kg_logic_typed_key *items;
    size_t count, capacity;
};

struct kg_logic_numbers {
    int64_t *items;
    size_t count;
};

struct kg_logic_tables {
    KG_VECTOR(struct kg_logic_isa) isas;
    struct kg_map chip_ids; /* architecture to struct kg_logic_chip_ids */
    KG_VECTOR(struct kg_logic_data_type) data_types;
    struct kg_logic_shapes known_shapes, mfma_bf16_1k, wmma, swmmac;
    struct kg_map mfma, smfma; /* data type codes to struct kg_logic_shapes */
    int64_t threads_step, threads_max;
    struct kg_logic_numbers work_group_depths;
    struct kg_logic_typed_keys typed_keys, problem_typed_keys;
    size_t typed_key_count;                                           /* of both */
    const struct kg_logic_typed_key *typed_key_of[KG_LOGIC_MAX_KEYS]; /* by slot */
    struct kg_texts assert_keys, library_types;
    struct kg_texts other_architectures; /* known, but not to the matrix instruction's rules */
    struct kg_map schedules;             /* a GPU's code name to its architecture */
    struct kg_map gfx1250_depths;        /* a data type's name to struct kg_logic_numbers of K */
    struct kg_logic_keys keys;
    const struct kg_node **mapping_defaults; /* by slot */
};

/* The built-in tables when file is NULL. NULL on failure. */
const struct kg_logic_tables *kg_logic_tables_load(const struct kg_tree *file,
                                                   struct kg_arena *arena, struct kg_error *err);

bool kg_logic_tables_has_number(const struct kg_logic_numbers *numbers, int64_t number);
bool kg_logic_tables_has_text(const struct kg_texts *texts, const struct kg_node *node);
/* The row of an architecture's name, or NULL. */
const struct kg_logic_isa *kg_logic_tables_isa(const struct kg_logic_tables *tables,
                                               const struct kg_node *name);

#endif
