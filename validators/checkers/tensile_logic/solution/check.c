#include "validators/checkers/tensile_logic/solution/check.h"

#include <inttypes.h>

#include "validators/base/path.h"
#include "validators/checkers/tensile_logic/document/value.h"
#include "validators/checkers/tensile_logic/selection/folders.h"
#include "validators/checkers/tensile_logic/solution/extras.h"
#include "validators/checkers/tensile_logic/solution/launch.h"
#include "validators/checkers/tensile_logic/solution/matrix.h"

struct judge {
    struct kg_logic_visit *visit;
    struct kg_logic_counts *counts;
    const struct kg_logic_skips *skips;
    int64_t folder_cus;
    bool cus_are_extra; /* their folder is not below the target, where upstream looks */
};

static void report(struct judge *judge, const struct kg_logic_solution *solution,
                   struct kg_logic_fault fault, const char *note, bool extra)
{
    fault.line = solution->line;
    fault.message = kg_arena_printf(solution->arena, "solution %" PRId64 ": %s%s",
                                    kg_logic_solution_index(solution), fault.message, note);
    kg_logic_visit_report(
        judge->visit, fault,
        (struct kg_where){ .subject = kg_logic_solution_subject(solution), .extra = extra });
}

/* An excused or unchecked solution has not been fixed. A NULL rule is any. */
static void pass_over(struct judge *judge, const struct kg_logic_solution *solution,
                      const struct kg_rule *rule)
{
    kg_check_skipped(judge->visit->check, rule, judge->visit->file->path,
                     kg_logic_solution_subject(solution));
}

/* Returns whether the solution passes, for the counters and the known bugs. */
static bool validate(struct judge *judge, const struct kg_logic_solution *solution, bool excused,
                     const char *note)
{
    const struct kg_logic_fault faults[] = {
        kg_logic_matrix_check(solution, &judge->visit->problem),
        kg_logic_launch_work_group(solution),
        kg_logic_launch_xcc(solution, judge->folder_cus),
        kg_logic_launch_valid(solution),
    };
    bool valid = true;

    for (size_t i = 0; i < KG_COUNT(faults); i++) {
        if (!faults[i].message)
            continue;
        bool extra = faults[i].rule == KG_LOGIC_XCC && judge->cus_are_extra;
        valid = valid && extra && judge->visit->run->as_upstream;
        if (excused)
            pass_over(judge, solution, &kg_logic_rules[faults[i].rule]);
        else
            report(judge, solution, faults[i], note, extra);
    }
    return valid;
}

static void count_verdict(struct judge *judge, const struct kg_logic_solution *solution,
                          const char *note)
{
    static const struct kg_logic_fault stale = { .rule = KG_LOGIC_STALE_KNOWN_BUG,
                                                 .message =
                                                     "it is listed as a known bug, but passes" };
    enum kg_logic_excuse excuse = kg_logic_known_bugs_match(judge->skips, solution);
    struct kg_logic_counts *counts = judge->counts;

    counts->total++;
    if (excuse == KG_LOGIC_NOT_EXCUSED) {
        counts->keep += validate(judge, solution, false, note);
        return;
    }
    counts->keep++;
    if (excuse == KG_LOGIC_BY_INDEX) {
        pass_over(judge, solution, NULL);
        counts->known_bug_skips++;
    } else if (!validate(judge, solution, true, note)) {
        counts->known_bug_skips++;
    } else {
        report(judge, solution, stale, "", false);
        counts->stale_known_bugs++;
    }
}

static void note_unresolved(struct kg_logic_visit *visit, const struct kg_logic_solution *solution,
                            const char *name, const char *why)
{
    if (!kg_logic_visit_count(visit, KG_LOGIC_CUSTOM_UNRESOLVED))
        return;
    const char *message =
        kg_arena_printf(visit->arena, "its custom kernel %s is unresolved: %s", name, why);
    kg_logic_visit_describe_solution(
        visit, solution,
        (struct kg_logic_fault){ .rule = KG_LOGIC_CUSTOM_UNRESOLVED, .message = message });
    kg_check_skipped(visit->check, &kg_logic_rules[KG_LOGIC_CUSTOM_CONFIG], visit->file->path,
                     NULL);
    kg_check_skipped(visit->check, &kg_logic_rules[KG_LOGIC_CUSTOM_PROBLEM_TYPE], visit->file->path,
                     NULL);
}

static void check_with_kernel(struct judge *judge, struct kg_logic_solution *solution)
{
    const struct kg_logic_run *run = judge->visit->run;
    const char *name = kg_logic_kernels_name(solution);
    const struct kg_logic_kernel *kernel = name ? kg_logic_kernels_find(run->kernels, name) : NULL;

    if (!kernel) {
        if (!run->only_custom)
            count_verdict(judge, solution, "");
    } else if (!kernel->unresolved) {
        solution->kernel = kernel;
        kg_logic_keys_overlay(&run->tables->keys, kernel->values, solution->values);
        count_verdict(judge, solution, "");
        kg_logic_extras_check_kernel(judge->visit, solution);
    } else {
        note_unresolved(judge->visit, solution, name, kernel->unresolved);
        if (run->only_custom)
            pass_over(judge, solution, NULL);
        else
            count_verdict(judge, solution,
                          " (its custom kernel is unresolved; see --custom-kernels)");
    }
}

/* An entry's path may also start at a folder above the target, as those of the whole tree's list
 * do when a part of the tree is checked. */
static const struct kg_logic_skips *find_skips(const struct kg_logic_visit *visit)
{
    const struct kg_logic_known_bugs *bugs = &visit->run->known_bugs;
    const struct kg_logic_skips *skips = kg_logic_known_bugs_in(bugs, visit->file->name);
    const char *path = kg_path_join(visit->arena, visit->check->target.path, visit->file->name);

    while (!skips && !visit->run->as_upstream && path &&
           strlen(path) >= strlen(visit->file->path)) {
        skips = kg_logic_known_bugs_in(bugs, path);
        path = strchr(path, '/') ? strchr(path, '/') + 1 : NULL;
    }
    return skips;
}

void kg_logic_solutions_check(struct kg_logic_visit *visit)
{
    const struct kg_logic_document *document = &visit->document;
    const struct kg_logic_isa *isa = kg_logic_tables_isa(visit->tables, document->architecture);
    struct kg_texts below = kg_logic_folders_of(NULL, visit->file->path, visit->arena);
    struct kg_logic_counts uncounted = { 0 };
    struct judge judge = { visit, visit->past_upstream ? &uncounted : &visit->file->counts,
                           find_skips(visit), .folder_cus = kg_logic_folders_cus(&below) };
    int64_t header_cus = 0;

    if (document->solutions.count == 0)
        return;
    judge.cus_are_extra = judge.folder_cus == 0;
    if (judge.cus_are_extra)
        judge.folder_cus = kg_logic_folders_cus(&visit->run->outer_folders);
    /* The summary counts the header's mismatches wherever upstream sees no CU count. */
    bool goes_by_header = judge.folder_cus == 0 || (judge.cus_are_extra && visit->run->as_upstream);
    if (!kg_logic_value_integer(document->cu_count, &header_cus) || header_cus < 0)
        header_cus = 0;
    visit->problem = kg_logic_problem_read(visit->tables, document->problem_type, visit->arena);
    for (size_t i = 0; i < document->solutions.count; i++) {
        struct kg_logic_solution solution = kg_logic_visit_solution(visit, i);
        kg_logic_extras_check_isa(visit, &solution, isa);
        if (goes_by_header)
            kg_logic_extras_check_xcc(visit, &solution, header_cus);
        check_with_kernel(&judge, &solution);
        /* The build takes the ISA from the header. */
        if (!isa || strcmp(isa->name, "gfx1250") == 0)
            kg_logic_extras_check_mnemonic(visit, &solution);
    }
}
