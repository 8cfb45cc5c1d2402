/* tensile-logic: its row, and the order of its work. */
#include "validators/checkers/tensile_logic/cross_file/cross_file.h"
#include "validators/checkers/tensile_logic/diff/diff.h"
#include "validators/checkers/tensile_logic/document/sidecar.h"
#include "validators/checkers/tensile_logic/file/check.h"
#include "validators/checkers/tensile_logic/private.h"
#include "validators/checkers/tensile_logic/selection/architectures.h"
#include "validators/checkers/tensile_logic/selection/folders.h"
#include "validators/checkers/tensile_logic/selection/links.h"
#include "validators/checkers/tensile_logic/selection/selection.h"
#include "validators/engine/compare/inventory.h"

enum {
    ARCHITECTURE,
    FILTER,
    KNOWN_BUGS,
    BUNDLED_KNOWN_BUGS,
    STRICT_KNOWN_BUGS,
    CUSTOM_KERNELS,
    ONLY_CUSTOM,
    REQUIRE_OVERLAY,
    TABLES
};

/* The build adds the suffix itself. */
static const char *normalise_filter(const char *value, struct kg_arena *arena, struct kg_error *err)
{
    while (kg_text_starts_with(value, "**/"))
        value += strlen("**/");
    size_t length = strlen(value) - (kg_text_ends_with(value, ".yaml") ? strlen(".yaml") : 0);
    if (length == 0)
        kg_error_set(err, "expected a pattern such as gfx942/Equality/*");
    return length ? kg_arena_strndup(arena, value, length) : NULL;
}

static const struct kg_option options[] = {
    [ARCHITECTURE] = {
        .name = "architecture",
        .kind = KG_OPTION_TEXT,
        .value_name = "LIST",
        .default_value = "all",
        .help = "Check only the files of these architectures, separated by commas or semicolons.",
        .normalise = kg_logic_architectures_normalise,
        .narrows = true,
    },
    [FILTER] = {
        .name = "logic-filter",
        .kind = KG_OPTION_TEXT,
        .value_name = "GLOB",
        .help = "Check only the files whose path ends like this, as in gfx942/Equality/*.",
        .normalise = normalise_filter,
        .narrows = true,
    },
    [KNOWN_BUGS] = {
        .name = "known-bugs",
        .kind = KG_OPTION_PATH,
        .value_name = "FILE",
        .help = "A YAML list of solutions whose errors are excused.",
        .is_versioned = true,
    },
    [BUNDLED_KNOWN_BUGS] = {
        .name = "use-bundled-known-bugs",
        .kind = KG_OPTION_BOOLEAN,
        .default_value = "false",
        .help = "Use the known bugs that the checkout around the target keeps with TensileLogic.",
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
        .is_versioned = true,
    },
    [ONLY_CUSTOM] = {
        .name = "check-only-custom-kernels",
        .kind = KG_OPTION_BOOLEAN,
        .default_value = "false",
        .help = "Check only the solutions whose custom kernel is resolved.",
        .narrows = true,
    },
    [REQUIRE_OVERLAY] = {
        .name = "require-gfx1250v0-overlay",
        .kind = KG_OPTION_BOOLEAN,
        .default_value = "false",
        .help = "Make it an error when the folder asm_full/gfx1250v0 does not exist.",
    },
    [TABLES] = {
        .name = "tables",
        .kind = KG_OPTION_PATH,
        .value_name = "FILE",
        .help = "JSON tables of GPUs, chip IDs and instructions, in place of the built-in ones.",
        .is_versioned = true,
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

static const struct kg_counted counted[] = {
    { "total", "solution", "solutions", .preposition = "" },
    { "files", "file", "files", .preposition = "in" },
    { "experimental_skips", "experimental file", "experimental files", .is_passed_over = true },
    { "other_yaml", "YAML file that is not logic", "YAML files that are not logic",
      .is_passed_over = true },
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
    { "rocblas_files", "rocBLAS files", true },
    { "other_yaml", "Other YAML files", true },
    { 0 },
};

static void set_severities(struct kg_check *check)
{
    if (kg_check_flag(check, STRICT_KNOWN_BUGS))
        kg_check_set_severity(check, &kg_logic_rules[KG_LOGIC_STALE_KNOWN_BUG], KG_ERROR);
    if (kg_check_flag(check, REQUIRE_OVERLAY))
        kg_check_set_severity(check, &kg_logic_rules[KG_LOGIC_OVERLAY], KG_ERROR);
    for (enum kg_logic_rule rule = 0;
         rule < KG_LOGIC_RULE_COUNT && kg_check_flag(check, ONLY_CUSTOM); rule++) {
        bool is_about_kernels =
            rule == KG_LOGIC_CUSTOM_CONFIG || rule == KG_LOGIC_CUSTOM_PROBLEM_TYPE;
        if ((kg_logic_rules[rule].extra && !is_about_kernels) ||
            rule == KG_LOGIC_SIBLING_DEVICE_NAMES)
            kg_check_set_severity(check, &kg_logic_rules[rule], KG_OFF);
    }
}

static enum kg_result load_known_bugs(struct kg_logic_run *run, struct kg_error *err)
{
    struct kg_check *check = run->check;
    const struct kg_tree *file = kg_check_path(check, KNOWN_BUGS);
    enum kg_result result = KG_OK;
    struct kg_tree bundled;

    if (file)
        result = kg_logic_known_bugs_load(file, check->arena, &run->known_bugs, err);
    else if (kg_check_flag(check, BUNDLED_KNOWN_BUGS))
        result = kg_logic_known_bugs_find_bundled(&check->target, check->arena, &bundled)
                     ? kg_logic_known_bugs_load(&bundled, check->arena, &run->known_bugs, err)
                     : KG_NOT_FOUND;
    if (result != KG_NOT_FOUND)
        return result;
    if (check->task->stream)
        return kg_error_set(err, "the known-bugs file may be unpacked later");
    kg_check_report(check, &kg_logic_rules[KG_LOGIC_KNOWN_BUGS_MISSING],
                    &(struct kg_where){ .path = "." }, "the known-bugs file %s does not exist%s",
                    file ? kg_tree_name(file) : "TensileLogic/known_bugs.yaml",
                    file ? "" : " in a tensilelite folder around the target");
    kg_check_skipped(check, &kg_logic_rules[KG_LOGIC_STALE_KNOWN_BUG], NULL, NULL);
    return KG_OK;
}

/* The overlay must hold some files, and must exist if it is required. */
static void check_overlay(const struct kg_logic_run *run)
{
    const struct kg_rule *rule = &kg_logic_rules[KG_LOGIC_OVERLAY];

    if (run->requires_overlay && !run->overlay && !kg_logic_folders_in_overlay(&run->outer_folders))
        kg_check_report(run->check, rule, &(struct kg_where){ .path = "." },
                        "the target has no folder asm_full/" KG_LOGIC_OVERLAY_NAME
                        ", which was required");
    if (run->overlay && !run->overlay_has_files)
        kg_check_report(run->check, rule, &(struct kg_where){ .path = run->overlay },
                        "the folder holds no .yaml file");
}

static enum kg_result check_files(struct kg_logic_run *run, struct kg_error *err)
{
    if (load_known_bugs(run, err) != KG_OK ||
        kg_logic_selection_take_streamed(run, kg_logic_file_check, err) != KG_OK ||
        kg_logic_selection_list(run, err) != KG_OK)
        return KG_FAILED;
    check_overlay(run);
    kg_logic_range_pairs_find(run);
    enum kg_result result = kg_logic_selection_for_each(run, kg_logic_file_check, err);
    kg_logic_siblings_check(run);
    kg_logic_range_pairs_compare(run);
    kg_logic_uids_compare(run);
    kg_logic_copies_compare(run);
    kg_logic_bias_types_compare(run);
    if (result != KG_OK)
        return result;
    if (run->check->job->is_for_diff)
        kg_logic_diff_note_files(run);

    struct kg_logic_counts counts = kg_logic_summary_count(run);
    kg_logic_summary_fill(run->check->summary, &counts);
    return KG_OK;
}

static void release_files(struct kg_logic_run *run)
{
    for (struct kg_logic_file *file = run->files.items; file < run->files.items + run->files.count;
         file++) {
        kg_buffer_free(&file->sibling.group);
        kg_buffer_free(&file->sibling.devices);
        kg_buffer_free(&file->uids);
        kg_buffer_free(&file->range_facts);
        kg_buffer_free(&file->bias.problem);
    }
}

/* Its `tables` are NULL on failure. */
static struct kg_logic_run begin_run(struct kg_check *check, struct kg_error *err)
{
    const char *extras = kg_settings_value(&check->task->settings, "extra-checks");

    return (struct kg_logic_run){
        .check = check,
        .tables = kg_logic_tables_load(kg_check_path(check, TABLES), check->arena, err),
        .architectures =
            kg_logic_architectures_split(kg_check_option(check, ARCHITECTURE), check->arena),
        .filter = kg_check_option(check, FILTER),
        .only_custom = kg_check_flag(check, ONLY_CUSTOM),
        .requires_overlay = kg_check_flag(check, REQUIRE_OVERLAY),
        .as_upstream = kg_text_equal(extras, "warn") || kg_text_equal(extras, "off"),
        .outer_folders = kg_logic_folders_around(&check->target, check->arena),
    };
}

static enum kg_result run_check(struct kg_check *check, struct kg_error *err)
{
    struct kg_logic_run run = begin_run(check, err);

    if (!run.tables)
        return KG_FAILED;
    run.kernels =
        kg_logic_kernels_new(kg_check_path(check, CUSTOM_KERNELS), &run.tables->keys, err);
    if (!run.kernels)
        return KG_FAILED;
    set_severities(check);
    enum kg_result result = check_files(&run, err);
    release_files(&run);
    kg_logic_kernels_free(run.kernels);
    return result;
}

static enum kg_result run_fix(struct kg_check *check, struct kg_fix *fix, struct kg_error *err)
{
    struct kg_logic_run run = begin_run(check, err);

    run.fix = fix;
    if (!run.tables || kg_logic_selection_list(&run, err) != KG_OK)
        return KG_FAILED;
    return kg_logic_selection_for_each(&run, kg_logic_mend_file, err);
}

static void add_companions(const struct kg_task *task, struct kg_arena *arena,
                           struct kg_texts *paths)
{
    struct kg_tree bundled, sidecar = kg_logic_sidecar_of(&task->targets.items->tree, ".", arena);

    if (kg_tree_kind(&sidecar, ".") == KG_FILE)
        KG_PUSH(arena, paths, sidecar.path);
    if (kg_settings_find(&task->settings, options[BUNDLED_KNOWN_BUGS].name) &&
        kg_logic_known_bugs_find_bundled(&task->targets.items->tree, arena, &bundled))
        KG_PUSH(arena, paths, bundled.path);
}

const struct kg_checker kg_logic_checker = {
    .name = "tensile-logic",
    .summary = "hipBLASLt, hipSPARSELt and rocBLAS library-logic YAML files.",
    .options = options,
    .upstream_flags = upstream_flags,
    .rules = kg_logic_rules,
    .find = kg_logic_selection_find,
    .run = run_check,
    .streams = &kg_logic_streamed_files,
    .fix = run_fix,
    .counted = counted,
    .figures = figures,
    .compare = kg_logic_diff_compare,
    .change_rules = kg_logic_change_rules,
    .describe_changes = kg_logic_diff_describe,
    .has_again = kg_inventory_has_again,
    .closing_lines = kg_logic_summary_closing_lines,
    .companions = add_companions,
    .outermost_folder = kg_logic_folders_outermost,
    .reads_linked_file = kg_logic_links_read_file,
};
