#include "validators/checkers/tensile_logic/file.h"

#include <inttypes.h>
#include <string.h>

#include "validators/checkers/tensile_logic/chip_ids.h"
#include "validators/checkers/tensile_logic/extras.h"
#include "validators/checkers/tensile_logic/launch.h"
#include "validators/checkers/tensile_logic/matrix.h"
#include "validators/checkers/tensile_logic/selection.h"
#include "validators/checkers/tensile_logic/siblings.h"
#include "validators/formats/builder.h"

struct visit {
    const struct kg_logic_run *run;
    struct kg_check *check;
    struct kg_logic_file *file;
    struct kg_arena *arena;

    struct kg_logic_document document;
    struct kg_logic_problem problem;
    const struct kg_logic_skips *skips;
    int64_t folder_cus;
    struct kg_logic_tally tally;
};

static void report_solution(struct visit *visit, const struct kg_logic_solution *solution,
                            struct kg_logic_fault fault, const char *note)
{
    struct kg_where where = { .path = visit->file->path,
                              .line = solution->line,
                              .subject = kg_logic_solution_subject(solution) };

    kg_check_report(visit->check, &kg_logic_rules[fault.rule], &where, "solution %" PRId64 ": %s%s",
                    kg_logic_solution_index(solution), fault.message, note);
}

/* An excused or unchecked solution has not been fixed. A NULL rule is any. */
static void pass_over(struct visit *visit, const struct kg_logic_solution *solution,
                      const struct kg_rule *rule)
{
    kg_check_skipped(visit->check, rule, visit->file->path, kg_logic_solution_subject(solution));
}

/* Returns whether the solution has no fault. */
static bool validate(struct visit *visit, const struct kg_logic_solution *solution, bool excused,
                     const char *note)
{
    const struct kg_logic_fault faults[] = {
        kg_logic_matrix_check(solution, &visit->problem),
        kg_logic_launch_work_group(solution),
        kg_logic_launch_xcc(solution, visit->folder_cus),
        kg_logic_launch_valid(solution),
    };
    bool valid = true;

    for (size_t i = 0; i < KG_COUNT(faults); i++) {
        if (!faults[i].message)
            continue;
        valid = false;
        if (excused)
            pass_over(visit, solution, &kg_logic_rules[faults[i].rule]);
        else
            report_solution(visit, solution, faults[i], note);
    }
    return valid;
}

static void judge(struct visit *visit, const struct kg_logic_solution *solution, const char *note)
{
    static const struct kg_logic_fault stale = { .rule = KG_LOGIC_STALE_KNOWN_BUG,
                                                 .message =
                                                     "it is listed as a known bug, but passes" };
    enum kg_logic_excuse excuse = kg_logic_known_bugs_match(visit->skips, solution);
    struct kg_logic_counts *counts = &visit->file->counts;

    counts->total++;
    if (excuse == KG_LOGIC_NOT_EXCUSED) {
        counts->keep += validate(visit, solution, false, note);
        return;
    }
    counts->keep++;
    if (excuse == KG_LOGIC_BY_INDEX) {
        pass_over(visit, solution, NULL);
        counts->known_bug_skips++;
    } else if (!validate(visit, solution, true, note)) {
        counts->known_bug_skips++;
    } else {
        report_solution(visit, solution, stale, "");
        counts->stale_known_bugs++;
    }
}

static void note_unresolved(struct visit *visit, const struct kg_logic_solution *solution,
                            const char *name, const char *why)
{
    if (!kg_logic_tally_count(&visit->tally, KG_LOGIC_CUSTOM_UNRESOLVED))
        return;
    const char *message =
        kg_arena_printf(visit->arena, "its custom kernel %s is unresolved: %s", name, why);
    kg_logic_tally_describe(
        &visit->tally, solution,
        (struct kg_logic_fault){ .rule = KG_LOGIC_CUSTOM_UNRESOLVED, .message = message });
}

static void check_solution(struct visit *visit, struct kg_logic_solution *solution)
{
    const struct kg_logic_run *run = visit->run;
    const char *name = kg_logic_kernels_name(solution);
    const struct kg_logic_kernel *kernel = name ? kg_logic_kernels_find(run->kernels, name) : NULL;

    if (!kernel) {
        if (!run->only_custom)
            judge(visit, solution, "");
    } else if (!kernel->unresolved) {
        solution->kernel = kernel;
        kg_logic_keys_overlay(&run->tables->keys, kernel->values, solution->values);
        judge(visit, solution, "");
    } else {
        note_unresolved(visit, solution, name, kernel->unresolved);
        if (run->only_custom)
            pass_over(visit, solution, NULL);
        else
            judge(visit, solution, " (its custom kernel is unresolved; see --custom-kernels)");
    }
}

static void check_solutions(struct visit *visit, struct kg_logic_extras *extras)
{
    const struct kg_logic_tables *tables = visit->run->tables;
    const struct kg_logic_keys *keys = &tables->keys;
    const struct kg_node **defaults = kg_arena_alloc(visit->arena, keys->count, sizeof *defaults);
    const struct kg_node **values = kg_arena_alloc(visit->arena, keys->count, sizeof *values);

    if (visit->document.solutions.count == 0)
        return;
    visit->problem = kg_logic_problem_read(tables, visit->document.problem_type, visit->arena);
    if (kg_node_is_map(visit->document.root)) {
        kg_logic_keys_overlay(keys, tables->mapping_defaults, defaults);
        kg_logic_keys_gather(keys, visit->document.default_solution, defaults);
    }
    for (size_t i = 0; i < visit->document.solutions.count; i++) {
        const struct kg_logic_entry *entry = &visit->document.solutions.items[i];
        struct kg_logic_solution solution = { .tables = tables,
                                              .arena = visit->arena,
                                              .values = values,
                                              .position = i,
                                              .line = entry->line };
        memcpy(values, defaults, keys->count * sizeof *values);
        for (size_t j = 0; j < entry->count; j++)
            values[entry->settings[j].slot] = &entry->settings[j].value;
        if (extras)
            kg_logic_extras_add(extras, &solution);
        check_solution(visit, &solution);
    }
}

static void check_content(struct visit *visit)
{
    struct kg_logic_file *file = visit->file;
    struct kg_texts folders = kg_logic_selection_folders(file->path, visit->arena);
    struct kg_logic_extras *extras = NULL;

    visit->folder_cus = kg_logic_launch_folder_cus(&folders);
    visit->skips = kg_logic_known_bugs_in(&visit->run->known_bugs, file->name);
    if (kg_check_severity(visit->check, &kg_logic_rules[KG_LOGIC_VALUE_TYPE]) != KG_OFF)
        extras = kg_logic_extras_begin(visit->run->tables, &visit->document, visit->folder_cus,
                                       &visit->tally, visit->arena);
    check_solutions(visit, extras);
    if (extras)
        kg_logic_extras_end(extras);
    kg_logic_tally_report(&visit->tally, visit->check, file);
    kg_logic_siblings_note(file, &visit->document, &folders, visit->arena);
}

static void report_file(struct visit *visit, struct kg_logic_fault fault)
{
    kg_check_report(visit->check, &kg_logic_rules[fault.rule],
                    &(struct kg_where){ .path = visit->file->path, .line = fault.line }, "%s",
                    fault.message);
}

static struct kg_logic_fault check_header(struct visit *visit, const struct kg_buffer *text)
{
    struct kg_logic_header header;
    struct kg_logic_fault fault = kg_logic_header_read(text, visit->arena, &header);

    if (fault.message)
        return fault;
    /* A lone file is still placed by the folders it was named with. */
    bool is_target = strcmp(visit->file->name, ".") == 0;
    struct kg_texts folders = kg_logic_selection_folders(
        is_target ? visit->check->target_name : visit->file->path, visit->arena);
    return kg_logic_chip_ids_check(visit->run->tables, &header, &folders, visit->arena);
}

/* Fails for what is not YAML in UTF-8; reports any other fault. */
static enum kg_result check_text(struct visit *visit, const struct kg_buffer *text,
                                 struct kg_error *err)
{
    struct kg_logic_fault fault = check_header(visit, text);

    if (fault.message) {
        /* A wrong encoding comes first. Otherwise loading finds it, without a pass of its own. */
        if (kg_text_require_utf8(text->data, text->length, err) != KG_OK)
            return KG_FAILED;
        visit->file->counts.chip_id_failures++;
        report_file(visit, fault);
        return KG_OK;
    }
    if (kg_logic_document_load(text, &visit->run->tables->keys, visit->arena, &visit->document,
                               err) != KG_OK)
        return KG_FAILED;
    fault = kg_logic_document_check(&visit->document, visit->arena);
    if (fault.message)
        report_file(visit, fault);
    else
        check_content(visit);
    return KG_OK;
}

void kg_logic_file_check(const struct kg_logic_run *run, struct kg_logic_file *file,
                         struct kg_scratch *scratch)
{
    struct kg_check *check = run->check;
    struct visit visit = { .run = run, .check = check, .file = file, .arena = &scratch->arena };
    struct kg_error err;

    if (kg_tree_read(&check->target, file->name, KG_MAX_DOCUMENT_BYTES, &scratch->file, &err) !=
        KG_OK)
        kg_check_report_input(check, KG_INPUT_UNREADABLE, file->path, &err);
    else if (check_text(&visit, &scratch->file, &err) != KG_OK)
        kg_check_report_input(check, KG_INPUT_INVALID_YAML, file->path, &err);
}
