/* The one look at every key of a solution: it finds the keys that have a slot, those that are
 * written twice, and the assertions that the build does not know. */
#ifndef KG_TENSILE_LOGIC_DOCUMENT_KEY_SCAN_H
#define KG_TENSILE_LOGIC_DOCUMENT_KEY_SCAN_H

#include "validators/checkers/tensile_logic/document/tables.h"

/* How many keys have one fault, and the first that was met. */
struct kg_logic_odd_keys {
    size_t count;
    struct kg_node first;
};

/* Real mappings have half as many keys. A larger one could be written to fill one bucket. */
enum { KG_LOGIC_MAX_CHAINED_KEYS = 640 };

/* The keys of the last mapping, and what was learnt of them. The next mostly has the same. */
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

/* It serves one file, whose text must outlive it. Set the first two members and zero the rest. */
struct kg_logic_survey {
    const struct kg_logic_tables *tables;
    bool skips_own_problem_types; /* those in solutions, which matter only for odd keys */
    struct kg_logic_odd_keys repeated, unknown_asserts;

    struct kg_logic_layout solution, problem_type;

    /* Keys are numbered through the file, so the table needs no clearing between mappings. */
    uint32_t keys_seen;
    uint32_t last_in_bucket[1 << KG_LOGIC_BUCKET_BITS];
};

/* Overwrites values[slot] for each of the keys that the solution has. Any node may be given. */
void kg_logic_survey_solution(struct kg_logic_survey *survey, const struct kg_node *solution,
                              const struct kg_node **values);
void kg_logic_survey_problem_type(struct kg_logic_survey *survey,
                                  const struct kg_node *problem_type);

#endif
