/* What the rules know of the file that is being checked, and how they report on it. */
#ifndef KG_TENSILE_LOGIC_CONTEXT_H
#define KG_TENSILE_LOGIC_CONTEXT_H

#include "validators/checkers/tensile_logic/document/document.h"
#include "validators/checkers/tensile_logic/document/problem.h"
#include "validators/checkers/tensile_logic/run.h"

/* Set the first five members and zero the rest. */
struct kg_logic_context {
    const struct kg_logic_run *run;
    struct kg_check *check;
    const struct kg_logic_tables *tables;
    struct kg_logic_file *file;
    struct kg_arena *arena;

    struct kg_logic_document document;
    struct kg_logic_problem problem;
    struct kg_texts folders; /* that the file lies in, however the target was named */
    /* Upstream's script stops at this file's header, so the later findings are extra, and the
     * counters leave them out. */
    bool upstream_stopped;
    bool has_error;
    const struct kg_node **defaults, **values; /* by slot; for kg_logic_solution_at */

    /* Most rules report once per file: at the first place, with the number of places. */
    struct kg_logic_places {
        size_t count;
        uint32_t line;
        const char *message;
        struct kg_places list; /* kept only while the rule is an error */
    } places[KG_LOGIC_RULE_COUNT];
};

/* The solution at this position, over its defaults. It is valid until the next call. */
struct kg_logic_solution kg_logic_solution_at(struct kg_logic_context *ctx, size_t position);

/* Reports at once, if there is a fault. The path and line of `where` are filled in. */
void kg_logic_report(struct kg_logic_context *ctx, struct kg_logic_fault fault,
                     struct kg_where where);

/* Counts a place. True if the caller must then describe it: a rule's first, and each of an error.
 */
bool kg_logic_count_place(struct kg_logic_context *ctx, enum kg_logic_rule rule);
/* The key is from kg_place_key. With 0, the finding has no places. */
KG_PRINTF(5)
void kg_logic_describe_place(struct kg_logic_context *ctx, enum kg_logic_rule rule, uint64_t key,
                             uint32_t line, const char *format, ...);
/* The key of the solution at this position, as a place. */
uint64_t kg_logic_solution_key(struct kg_logic_context *ctx, size_t position);
/* Counts a place, and describes it if need be. Only then are the key, the line, the format
 * and its arguments evaluated. */
#define KG_LOGIC_ADD_PLACE(ctx, rule, ...)                                                         \
    (kg_logic_count_place(ctx, rule) ? kg_logic_describe_place(ctx, rule, __VA_ARGS__) : (void)0)
/* Describes a solution as a place of the fault's rule. */
void kg_logic_describe_solution(struct kg_logic_context *ctx,
                                const struct kg_logic_solution *solution,
                                struct kg_logic_fault fault);
/* Reports what was counted, and adds it to the file's counts. */
void kg_logic_report_places(struct kg_logic_context *ctx);

#endif
