/* Goes once through the keys of each solution. It finds the keys that have a slot, those that are
 * written twice, and the assertions that the build does not know. */
#ifndef KG_TENSILE_LOGIC_DOCUMENT_KEY_SCAN_H
#define KG_TENSILE_LOGIC_DOCUMENT_KEY_SCAN_H

#include "validators/checkers/tensile_logic/document/tables.h"

/* How many keys have one fault, and the first that was met. */
struct kg_logic_faulty_keys {
    size_t count;
    struct kg_node first;
};

/* Real mappings have half as many keys. A larger one could be written to fill one bucket. */
enum { KG_LOGIC_MAX_CHAINED_KEYS = 640 };

/* The keys of the last mapping, and the result for them. The next mapping mostly has the same keys.
 */
struct kg_logic_layout {
    uint32_t count, slotted_count;
    size_t repeated, unknown_asserts;
    struct {
        const char *text;
        uint32_t size, tag;
    } keys[KG_LOGIC_MAX_CHAINED_KEYS];
    struct {
        uint16_t position, slot;
    } slotted[KG_LOGIC_MAX_CHAINED_KEYS];
};

/* It serves one file, whose text must outlive it. Set the first member and zero the rest. */
struct kg_logic_key_scan {
    const struct kg_logic_tables *tables;
    struct kg_logic_faulty_keys repeated, unknown_asserts;

    struct kg_logic_layout solution, problem_type;

    /* Keys are numbered through the file, so the table needs no clearing between mappings. */
    uint32_t keys_seen;
    uint32_t last_in_bucket[1 << KG_LOGIC_BUCKET_BITS];
};

/* Overwrites values[slot] for each of the keys that the solution has. Any node may be given. */
void kg_logic_key_scan_solution(struct kg_logic_key_scan *scan, const struct kg_node *solution,
                                const struct kg_node **values);
void kg_logic_key_scan_problem_type(struct kg_logic_key_scan *scan,
                                    const struct kg_node *problem_type);

#endif
