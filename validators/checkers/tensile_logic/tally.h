/* The rules that report once per file: at the first place, with the number of places. */
#ifndef KG_TENSILE_LOGIC_TALLY_H
#define KG_TENSILE_LOGIC_TALLY_H

#include "validators/checkers/tensile_logic/run.h"

/* A zeroed struct is empty. */
struct kg_logic_tally {
    struct kg_logic_place {
        size_t count;
        uint32_t line;
        const char *message;
    } rules[KG_LOGIC_RULE_COUNT];
};

/* Counts a place. True for the rule's first, which the caller then describes. */
static inline bool kg_logic_tally_count(struct kg_logic_tally *tally, enum kg_logic_rule rule)
{
    return tally->rules[rule].count++ == 0;
}

/* Makes a solution the first place of the fault's rule. */
void kg_logic_tally_describe(struct kg_logic_tally *tally, const struct kg_logic_solution *solution,
                             struct kg_logic_fault fault);

/* Also adds to the file's counts. */
void kg_logic_tally_report(const struct kg_logic_tally *tally, struct kg_check *check,
                           struct kg_logic_file *file);

#endif
