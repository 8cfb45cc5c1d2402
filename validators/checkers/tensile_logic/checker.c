/* tensile-logic: its row, and the order of its work. */
#include "validators/checkers/tensile_logic/file.h"
#include "validators/checkers/tensile_logic/selection.h"
#include "validators/checkers/tensile_logic/siblings.h"
#include "validators/checkers/tensile_logic/summary.h"

enum { ARCHITECTURE, KNOWN_BUGS, STRICT_KNOWN_BUGS, CUSTOM_KERNELS, ONLY_CUSTOM, TABLES };

static const struct kg_option options[] = {
    [ARCHITECTURE] = {
        .name = "architecture",
        .kind = KG_OPTION_TEXT,
        .value_name = "LIST",
        .default_value = "all",
        .help = "Check only the files of these architectures, separated by semicolons.",
        .normalise = kg_logic_selection_normalise,
        .narrows = true,
    },
    [KNOWN_BUGS] = {
        .name = "known-bugs",
        .kind = KG_OPTION_PATH,
        .value_name = "FILE",
        .help = "A YAML list of solutions whose errors are excused.",
    },
    [STRICT_KNOWN_BUGS] = {
        .name = "strict-known-bugs",
        .kind = KG_OPTION_BOOLEAN,
        .default_value = "false",
        .help = "Make it an error when a known bug no longer fails.",
    },
    [CUSTOM_KERNELS] = {
        .name = "custom-kernels",
        .kind = KG_OPTION_PATH,
        .value_name = "DIR",
        .help = "The folder of the custom kernels' .s files.",
    },
    [ONLY_CUSTOM] = {
        .name = "check-only-custom-kernels",
        .kind = KG_OPTION_BOOLEAN,
        .default_value = "false",
        .help = "Check only the solutions whose custom kernel is resolved.",
        .narrows = true,
    },
    [TABLES] = {
        .name = "tables",
        .kind = KG_OPTION_PATH,
        .value_name = "FILE",
        .help = "JSON tables of GPUs, chip IDs and instructions, in place of the built-in ones.",
    },
    { 0 },
};

static const struct kg_option upstream_flags[] = {
    { "check-all", KG_OPTION_SWITCH, .stands_for = KG_STANDS_FOR_NOTHING },
    { "verbose", KG_OPTION_INTEGER, .max = 9, .letter = 'v', .bare_value = "1",
      .stands_for = KG_STANDS_FOR_NOTHING },
    { "cxx-compiler", .stands_for = KG_STANDS_FOR_NOTHING },
    { 0 },
};

static const struct kg_figure figures[] = {
    { "files", "Files", false },
    { "total", "Solutions", false },
    { "keep", "Kept", false },
    { "reject", "Rejected", false },
    { "known_bug_skips", "Known bugs skipped", true },
    { "stale_known_bugs", "Stale known bugs", true },
    { "chip_id_failures", "Chip-ID failures", true },
    { "experimental_skips", "Experimental files skipped", true },
    { 0 },
};

static void set_severities(struct kg_check *check)
{
    const struct kg_rule *siblings = &kg_logic_rules[KG_LOGIC_SIBLING_DEVICE_NAMES];

    if (kg_check_flag(check, STRICT_KNOWN_BUGS))
        kg_check_set_severity(check, &kg_logic_rules[KG_LOGIC_STALE_KNOWN_BUG], KG_ERROR);
    for (const struct kg_rule *rule = kg_logic_rules; rule->id; rule++) {
        if (kg_check_flag(check, ONLY_CUSTOM) && (rule->extra || rule == siblings))
            kg_check_set_severity(check, rule, KG_OFF);
    }
}

static enum kg_result load_known_bugs(struct kg_logic_run *run, struct kg_error *err)
{
    struct kg_check *check = run->check;
    const struct kg_tree *file = kg_check_path(check, KNOWN_BUGS);
    enum kg_result result =
        file ? kg_logic_known_bugs_load(file, check->arena, &run->known_bugs, err) : KG_OK;

    if (result != KG_NOT_FOUND)
        return result;
    kg_check_report(check, &kg_logic_rules[KG_LOGIC_KNOWN_BUGS_MISSING],
                    &(struct kg_where){ .path = "." }, "the known-bugs file %s does not exist",
                    kg_tree_name(file));
    kg_check_skipped(check, &kg_logic_rules[KG_LOGIC_STALE_KNOWN_BUG], NULL, NULL);
    return KG_OK;
}

static void visit_file(void *context, size_t index, struct kg_scratch *scratch)
{
    const struct kg_logic_run *run = context;
    struct kg_logic_file *file = &run->files.items[index];

    if (!kg_logic_selection_wants(run, file, scratch))
        return;
    if (kg_logic_selection_is_experimental(file->path)) {
        file->counts.experimental_skips = 1;
        return;
    }
    file->counts.files = 1;
    kg_logic_file_check(run, file, scratch);
}

static enum kg_result check_files(struct kg_logic_run *run, struct kg_error *err)
{
    struct kg_check *check = run->check;

    if (load_known_bugs(run, err) != KG_OK || kg_logic_selection_list(run, err) != KG_OK)
        return KG_FAILED;
    kg_check_for_each(check, run->files.count, visit_file, run);
    kg_logic_siblings_check(run);

    struct kg_logic_counts counts = kg_logic_summary_count(run);
    if (run->files.count == 0)
        return kg_error_set(err, "no .yaml file was found in the target");
    if (counts.files + counts.experimental_skips == 0)
        return kg_error_set(err, "no file of the %zu found is for the architecture %s",
                            run->files.count, kg_check_option(check, ARCHITECTURE));
    kg_logic_summary_fill(check->summary, &counts);
    return KG_OK;
}

static enum kg_result run_check(struct kg_check *check, struct kg_error *err)
{
    struct kg_logic_run run = {
        .check = check,
        .tables = kg_logic_tables_load(kg_check_path(check, TABLES), check->arena, err),
        .architectures =
            kg_logic_selection_architectures(kg_check_option(check, ARCHITECTURE), check->arena),
        .only_custom = kg_check_flag(check, ONLY_CUSTOM),
    };

    if (!run.tables)
        return KG_FAILED;
    run.kernels =
        kg_logic_kernels_new(kg_check_path(check, CUSTOM_KERNELS), &run.tables->keys, err);
    if (!run.kernels)
        return KG_FAILED;
    set_severities(check);
    enum kg_result result = check_files(&run, err);
    kg_logic_kernels_free(run.kernels);
    return result;
}

const struct kg_checker kg_logic_checker = {
    .name = "tensile-logic",
    .summary = "hipBLASLt and hipSPARSELt library-logic YAML files.",
    .options = options,
    .upstream_flags = upstream_flags,
    .rules = kg_logic_rules,
    .find = kg_logic_selection_find,
    .run = run_check,
    .figures = figures,
    .closing_lines = kg_logic_summary_closing_lines,
};
