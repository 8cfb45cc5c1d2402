#include "validators/checkers/tensile_logic/solution/check.h"

#include <inttypes.h>

#include "validators/base/path.h"
#include "validators/checkers/tensile_logic/document/value.h"
#include "validators/checkers/tensile_logic/selection/folders.h"
#include "validators/checkers/tensile_logic/solution/private.h"

struct solution_loop {
    struct kg_logic_context *ctx;
    struct kg_logic_counts *counts;
    const struct kg_logic_file_bugs *file_bugs;
    int64_t folder_cus;
    bool cus_are_extra; /* their folder is not below the target, where upstream looks */
};

static void report(struct solution_loop *loop, const struct kg_logic_solution *solution,
                   struct kg_logic_fault fault, const char *note, bool extra)
{
    fault.line = solution->line;
    fault.message = kg_arena_printf(solution->arena, "solution %" PRId64 ": %s%s",
                                    kg_logic_solution_index(solution), fault.message, note);
    kg_logic_report(
        loop->ctx, fault,
        (struct kg_where){ .subject = kg_logic_solution_subject(solution), .extra = extra });
}

/* An excused or unchecked solution has not been fixed. A NULL rule is any. */
static void pass_over(struct solution_loop *loop, const struct kg_logic_solution *solution,
                      const struct kg_rule *rule)
{
    kg_check_skipped(loop->ctx->check, rule, loop->ctx->file->path,
                     kg_logic_solution_subject(solution));
}

/* Its generator writes the kernel, so the instruction, work group and XCC rules do not describe it.
 */
static bool has_generator(const struct kg_logic_context *ctx,
                          const struct kg_logic_solution *solution)
{
    return !ctx->run->as_upstream &&
           kg_node_get(solution->values[KG_KEY_CUSTOM_KERNEL], "generator");
}

/* Returns whether the solution passes, for the counters and the known bugs. */
static bool validate(struct solution_loop *loop, const struct kg_logic_solution *solution,
                     bool excused, const char *note)
{
    const struct kg_logic_fault faults[] = {
        kg_logic_matrix_check(solution, &loop->ctx->problem),
        kg_logic_launch_work_group(solution),
        kg_logic_launch_xcc(solution, loop->folder_cus),
        kg_logic_launch_valid(solution),
    };
    bool valid = true;

    for (size_t i = 0; i < KG_COUNT(faults); i++) {
        if (!faults[i].message ||
            (has_generator(loop->ctx, solution) && faults[i].rule != KG_LOGIC_MARKED_INVALID))
            continue;
        bool extra = faults[i].rule == KG_LOGIC_XCC && loop->cus_are_extra;
        valid = valid && extra && loop->ctx->run->as_upstream;
        if (excused)
            pass_over(loop, solution, &kg_logic_rules[faults[i].rule]);
        else
            report(loop, solution, faults[i], note, extra);
    }
    return valid;
}

static void count_verdict(struct solution_loop *loop, const struct kg_logic_solution *solution,
                          const char *note)
{
    static const struct kg_logic_fault stale = { .rule = KG_LOGIC_STALE_KNOWN_BUG,
                                                 .message =
                                                     "it is listed as a known bug, but passes" };
    enum kg_logic_excuse excuse = kg_logic_known_bugs_match(loop->file_bugs, solution);
    struct kg_logic_counts *counts = loop->counts;

    counts->total++;
    if (excuse == KG_LOGIC_NOT_EXCUSED) {
        counts->keep += validate(loop, solution, false, note);
        return;
    }
    counts->keep++;
    if (excuse == KG_LOGIC_BY_INDEX) {
        pass_over(loop, solution, NULL);
        counts->known_bug_skips++;
    } else if (!validate(loop, solution, true, note)) {
        counts->known_bug_skips++;
    } else {
        report(loop, solution, stale, "", false);
        counts->stale_known_bugs++;
    }
}

static void note_unresolved(struct kg_logic_context *ctx, const struct kg_logic_solution *solution,
                            const char *name, const char *why)
{
    if (!kg_logic_count_place(ctx, KG_LOGIC_CUSTOM_UNRESOLVED))
        return;
    const char *message =
        kg_arena_printf(ctx->arena, "its custom kernel %s is unresolved: %s", name, why);
    kg_logic_describe_solution(
        ctx, solution,
        (struct kg_logic_fault){ .rule = KG_LOGIC_CUSTOM_UNRESOLVED, .message = message });
    kg_check_skipped(ctx->check, &kg_logic_rules[KG_LOGIC_CUSTOM_CONFIG], ctx->file->path, NULL);
    kg_check_skipped(ctx->check, &kg_logic_rules[KG_LOGIC_CUSTOM_PROBLEM_TYPE], ctx->file->path,
                     NULL);
}

static void check_with_kernel(struct solution_loop *loop, struct kg_logic_solution *solution)
{
    const struct kg_logic_run *run = loop->ctx->run;
    const char *name = kg_logic_kernels_name(solution->values, solution->arena);
    const struct kg_logic_kernel *kernel = name ? kg_logic_kernels_find(run->kernels, name) : NULL;

    if (has_generator(loop->ctx, solution)) {
        const struct kg_node *generator =
            kg_node_get(solution->values[KG_KEY_CUSTOM_KERNEL], "generator");
        note_unresolved(loop->ctx, solution, kg_node_describe(solution->arena, generator),
                        "only that generator can check its parameters");
        kernel = NULL;
    }
    if (!kernel) {
        if (!run->only_custom)
            count_verdict(loop, solution, "");
    } else if (!kernel->unresolved) {
        solution->kernel = kernel;
        kg_logic_keys_overlay(&run->tables->keys, kernel->values, solution->values);
        count_verdict(loop, solution, "");
        kg_logic_extras_check_kernel(loop->ctx, solution);
    } else {
        note_unresolved(loop->ctx, solution, name, kernel->unresolved);
        if (run->only_custom)
            pass_over(loop, solution, NULL);
        else
            count_verdict(loop, solution,
                          " (its custom kernel is unresolved; see --custom-kernels)");
    }
}

/* An entry's path may also start at a folder above the target, as those of the whole tree's list
 * do when a part of the tree is checked. */
static const struct kg_logic_file_bugs *find_file_bugs(const struct kg_logic_context *ctx)
{
    const struct kg_logic_known_bugs *bugs = &ctx->run->known_bugs;
    const struct kg_logic_file_bugs *file_bugs = kg_logic_known_bugs_in(bugs, ctx->file->name);
    const char *path = kg_path_join(ctx->arena, ctx->check->target.path, ctx->file->name);

    while (!file_bugs && !ctx->run->as_upstream && path &&
           strlen(path) >= strlen(ctx->file->path)) {
        file_bugs = kg_logic_known_bugs_in(bugs, path);
        path = strchr(path, '/') ? strchr(path, '/') + 1 : NULL;
    }
    return file_bugs;
}

void kg_logic_solutions_check(struct kg_logic_context *ctx)
{
    const struct kg_logic_document *document = &ctx->document;
    const struct kg_logic_isa *isa = kg_logic_tables_isa(ctx->tables, document->architecture);
    struct kg_texts below = kg_logic_folders_of(NULL, ctx->file->path, ctx->arena);
    struct kg_logic_counts uncounted = { 0 };
    struct solution_loop loop = { ctx, ctx->upstream_stopped ? &uncounted : &ctx->file->counts,
                                  find_file_bugs(ctx), .folder_cus = kg_logic_folders_cus(&below) };
    int64_t header_cus = 0;

    if (document->solutions.count == 0)
        return;
    loop.cus_are_extra = loop.folder_cus == 0;
    if (loop.cus_are_extra)
        loop.folder_cus = kg_logic_folders_cus(&ctx->run->outer_folders);
    /* The summary counts the header's mismatches wherever upstream sees no CU count. */
    bool goes_by_header = loop.folder_cus == 0 || (loop.cus_are_extra && ctx->run->as_upstream);
    if (!kg_logic_value_integer(document->cu_count, &header_cus) || header_cus < 0)
        header_cus = 0;
    ctx->problem = kg_logic_problem_read(ctx->tables, document->problem_type, ctx->arena);
    for (size_t i = 0; i < document->solutions.count; i++) {
        struct kg_logic_solution solution = kg_logic_solution_at(ctx, i);
        kg_logic_extras_check_isa(ctx, &solution, isa);
        if (goes_by_header)
            kg_logic_extras_check_xcc(ctx, &solution, header_cus);
        check_with_kernel(&loop, &solution);
        /* The build takes the ISA from the header. */
        if (!isa || strcmp(isa->name, "gfx1250") == 0)
            kg_logic_extras_check_mnemonic(ctx, &solution);
    }
}
