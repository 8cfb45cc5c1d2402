/* The parts of a logic file, from either dialect: a list with fixed places, or a mapping. */
#ifndef KG_TENSILE_LOGIC_DOCUMENT_DOCUMENT_H
#define KG_TENSILE_LOGIC_DOCUMENT_DOCUMENT_H

#include "validators/base/error.h"
#include "validators/checkers/tensile_logic/document/key_scan.h"

/* A table goes by M, N, batch and K; a Range table by the minimum and maximum of each. */
enum { KG_LOGIC_SIZES = 4, KG_LOGIC_RANGE_SIZES = 8 };

/* An item of the list of solutions, cut down to the keys that have a slot. */
struct kg_logic_entry {
    enum kg_type type;
    uint32_t line;
    size_t count;
    struct kg_logic_setting {
        size_t slot;
        struct kg_node value;
    } * settings;                /* by rising slot */
    const struct kg_node *whole; /* only in a whole document: all but its own problem type */
};

/* A row of the size table: [sizes, [position, speed]]. */
struct kg_logic_row {
    int64_t position; /* INT64_MAX for an integer that does not fit */
    uint32_t line, position_line;
    uint16_t size_count; /* as written, up to UINT16_MAX */
    uint8_t whole_count; /* how many of the kept sizes, from the first, are whole numbers */
    bool has_position, has_speed;
};

/* Any node may be NULL. The two long lists may look empty; their items are in the vectors. */
struct kg_logic_document {
    const struct kg_node *root, *version;
    const struct kg_node *schedule, *architecture, *cu_count, *is_apu, *device_names;
    const struct kg_node *problem_type, *default_solution, *solution_list;
    const struct kg_node *index_order, *size_table, *metric, *library_type;
    bool is_rocblas;

    KG_VECTOR(struct kg_logic_entry) solutions;
    KG_VECTOR(struct kg_logic_row) rows;
    /* Each row has `kept_sizes` numbers here, of which its first `whole_count` are set. */
    int64_t *sizes;
    size_t kept_sizes;
    struct kg_node *speeds;   /* only in a whole document: by row, for those that have one */
    uint64_t sidecar_content; /* a hash of the sidecar that gave the rows, or 0 */
    struct kg_logic_faulty_keys repeated_keys, unknown_asserts;
};

/* Fails for what is not YAML, or repeats past the limits. The text is from kg_tree_read, and the
 * document points into it. */
enum kg_result kg_logic_document_load(const struct kg_buffer *text,
                                      const struct kg_logic_tables *tables, struct kg_arena *arena,
                                      struct kg_logic_document *document, struct kg_error *err);
/* The same, but it keeps every key of each solution, and the speeds. */
enum kg_result kg_logic_document_load_whole(const struct kg_buffer *text,
                                            const struct kg_logic_tables *tables,
                                            struct kg_arena *arena,
                                            struct kg_logic_document *document,
                                            struct kg_error *err);
/* Reads no further than the architecture, which may be absent. Fails if the YAML breaks before. */
enum kg_result kg_logic_document_peek(const struct kg_buffer *text, struct kg_arena *arena,
                                      const struct kg_node **architecture);

/* The entry's own value, or NULL. */
const struct kg_node *kg_logic_document_setting(const struct kg_logic_entry *entry, size_t slot);

#endif
