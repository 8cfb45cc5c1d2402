/* The parts of a logic file, from either dialect: a list with fixed places, or a mapping. */
#ifndef KG_TENSILE_LOGIC_DOCUMENT_H
#define KG_TENSILE_LOGIC_DOCUMENT_H

#include "validators/base/error.h"
#include "validators/checkers/tensile_logic/keys.h"
#include "validators/checkers/tensile_logic/rules.h"

/* An item of the list of solutions, cut down to the keys that have a slot. */
struct kg_logic_entry {
    enum kg_type type;
    uint32_t line;
    size_t count;
    struct kg_logic_setting {
        size_t slot;
        struct kg_node value;
    } * settings;
};

/* Any node may be NULL. */
struct kg_logic_document {
    const struct kg_node *root;
    const struct kg_node *schedule, *architecture, *cu_count, *device_names;
    const struct kg_node *problem_type, *default_solution;
    KG_VECTOR(struct kg_logic_entry) solutions;
    KG_VECTOR(struct kg_node) size_targets; /* the I of each size-table row [sizes, [I, ...]] */
};

/* Fails for what is not YAML, or repeats past the limits. The text is from kg_tree_read, and the
 * document points into it. */
enum kg_result kg_logic_document_load(const struct kg_buffer *text,
                                      const struct kg_logic_keys *keys, struct kg_arena *arena,
                                      struct kg_logic_document *document, struct kg_error *err);
/* Reads no further than the architecture, which may be absent. Fails if the YAML breaks before. */
enum kg_result kg_logic_document_peek(const struct kg_buffer *text, struct kg_arena *arena,
                                      const struct kg_node **architecture);

/* Without a fault, every solution is a mapping. */
struct kg_logic_fault kg_logic_document_check(const struct kg_logic_document *document,
                                              struct kg_arena *arena);

#endif
