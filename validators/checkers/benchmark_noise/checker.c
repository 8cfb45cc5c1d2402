/* benchmark-noise: its row, and its run over the files. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "validators/base/path.h"
#include "validators/checkers/benchmark_noise/private.h"

static const char *normalise_threshold(const char *value, struct kg_arena *arena,
                                       struct kg_error *err)
{
    (void)arena;
    if (!isnan(kg_noise_threshold_parse(value)))
        return value;
    kg_error_set(err, "expected a number of 0 or more with no sign or unit, such as 0.5");
    return NULL;
}

enum { THRESHOLD, THRESHOLDS, RECURSIVE, ACCEPT_HIGH_NOISE, TESTBED };

static const struct kg_option options[] = {
    [THRESHOLD] = { .name = "noise-threshold",
                    .value_name = "PERCENT",
                    .help = "More noise than this fails. Without it, a file's own "
                            "tolerance applies, else 10.",
                    .normalise = normalise_threshold },
    [THRESHOLDS] = { .name = "noise-thresholds",
                     .kind = KG_OPTION_PATH,
                     .value_name = "FILE",
                     .help = "Thresholds by name, over noise-threshold: YAML lines such as "
                             "\"BM_copy/*\": 2.5." },
    [RECURSIVE] = { .name = "recursive",
                    .kind = KG_OPTION_BOOLEAN,
                    .default_value = "false",
                    .help = "Take result files at any depth." },
    [ACCEPT_HIGH_NOISE] = { .name = "accept-high-noise",
                            .kind = KG_OPTION_BOOLEAN,
                            .default_value = "false",
                            .help =
                                "Only record: noise over the threshold, and a file with nothing to "
                                "judge, are warnings." },
    [TESTBED] = { .name = "testbed",
                  .value_name = "NAME",
                  .help = "What the benchmarks ran on, in place of the files' GPU or CPU." },
    { 0 },
};

/* What one file gave. */
struct outcome {
    json_t *summary;               /* or NULL */
    struct kg_result_file *record; /* or NULL */
    size_t timed_once;
    const char *subject; /* "testbed / benchmark", in a format that times an entry once */
    bool is_unrelated;   /* `auto` passed over it */
    bool has_vague_names;
};

struct noise_run {
    struct kg_check *check;
    bool of_one_file;
    struct kg_noise_thresholds thresholds;
    struct kg_entries files;
    struct outcome *outcomes;
    struct kg_noise_pool pool;
};

static const char *valid_name(struct kg_arena *arena, const char *bytes, size_t length)
{
    return kg_field_name(arena, kg_text_sanitise(arena, bytes, length));
}

static struct kg_noise_file begin_file(const struct noise_run *run, const char *path,
                                       struct kg_arena *arena)
{
    struct kg_check *check = run->check;
    const char *threshold = kg_check_option(check, THRESHOLD), *name = kg_path_name(path);
    const char *testbed = kg_check_option(check, TESTBED);
    size_t stem = strlen(name) - (kg_noise_is_json_name(name) ? strlen(".json") : 0);
    struct kg_noise_file file = {
        .check = check,
        .arena = arena,
        .path = path,
        .stem = valid_name(arena, name, stem),
        .testbed = testbed ? valid_name(arena, testbed, strlen(testbed)) : NULL,
        .by_name = &run->thresholds,
        .threshold = threshold ? kg_noise_threshold_parse(threshold) : NAN,
        .record = { .time = KG_NO_TIME },
        .size = NAN,
        .most_noise = -1,
    };

    /* Some tools write no date, so a folder named by one stands in for it. */
    struct kg_texts folders = kg_text_split(arena, kg_path_folder(arena, path), "/");
    for (size_t i = 0; i < folders.count; i++)
        kg_noise_file_set_date(&file, folders.items[i]);
    return file;
}

static const char *name_in_target(const struct noise_run *run, const struct kg_entry *entry)
{
    return run->of_one_file ? "." : entry->name;
}

/* Sets the file's text, and its JSON or else its format, unless detection has parsed it. */
static bool load(const struct noise_run *run, const struct kg_entry *entry,
                 struct kg_scratch *scratch, struct kg_noise_file *file)
{
    enum kg_input_rule rule = KG_INPUT_UNREADABLE;
    struct kg_document document;
    struct kg_error err;

    file->text = &scratch->file;
    if (file->top)
        return true;
    if (entry->failure) {
        kg_error_set(&err, "%s", entry->failure);
    } else if (kg_tree_read(&run->check->target, name_in_target(run, entry),
                            KG_NOISE_MAX_FILE_BYTES, &scratch->file, &err) == KG_OK) {
        if (kg_noise_format_parse(&scratch->file, &scratch->arena, &document, &err) == KG_OK)
            file->top = document.root;
        else
            file->format = kg_noise_format_of_log(&scratch->file, &scratch->arena);
        if (file->top || file->format)
            return true;
        rule = KG_INPUT_INVALID_JSON;
        if (!kg_noise_is_json_name(entry->name))
            kg_error_set(&err, "%s; nor has it a result of %s", err.message, kg_noise_rocm.title);
    }
    kg_check_report_input(run->check, rule, entry->name, &err);
    return false;
}

static void check_file(void *context, size_t index, struct kg_scratch *scratch)
{
    struct noise_run *run = context;
    const struct kg_entry *entry = &run->files.items[index];
    struct outcome *outcome = &run->outcomes[index];
    struct kg_check *check = run->check;
    const struct kg_node *top = NULL;

    kg_arena_reset(&scratch->arena);
    outcome->is_unrelated = check->task->detected && !entry->failure && !run->of_one_file &&
                            kg_noise_is_json_name(entry->name) &&
                            kg_noise_detect(&check->target, entry->name, entry->name, scratch,
                                            &top) == KG_NOISE_UNRELATED;
    struct kg_noise_file file = begin_file(run, entry->name, &scratch->arena);
    file.top = top;
    if (outcome->is_unrelated || !load(run, entry, scratch, &file) || !kg_noise_format_read(&file))
        return;
    kg_check_judged(check, file.path, NULL);
    outcome->summary = kg_noise_summary_of_file(&file);
    if (file.is_dry || file.record.measurements.count == 0)
        return;
    if (file.format->times_once) {
        const struct kg_measurement *first = file.record.measurements.items;
        outcome->timed_once = file.timed_once;
        outcome->subject = kg_noise_pool_text(
            &run->pool, kg_arena_printf(file.arena, "%s / %s", first->testbed, first->benchmark));
        kg_check_judged(check, NULL, outcome->subject);
    }
    if (check->job->omits_measurements)
        return;
    if (!check->job->from_command)
        kg_digest_sha256(file.record.digest, scratch->file.data, scratch->file.length);
    outcome->has_vague_names = file.has_vague_names;
    outcome->record = kg_noise_pool_copy(&run->pool, &file.record);
}

/* One warning stands for all the files, since a nightly job may write one for each problem. */
static void report_timed_once(const struct noise_run *run)
{
    struct kg_where where = { 0 };
    size_t count = 0;

    for (size_t i = run->files.count; i-- > 0;) {
        count += run->outcomes[i].timed_once;
        if (run->outcomes[i].timed_once)
            where = (struct kg_where){ .path = run->files.items[i].name,
                                       .subject = run->outcomes[i].subject };
    }
    if (count)
        kg_check_report(run->check, &kg_noise_rules[KG_NOISE_UNMEASURED], &where,
                        "%zu %s timed only once, which gives a time and no noise figure", count,
                        count == 1 ? "entry was" : "entries were");
}

/* History keeps one measurement of a name and time, so it would lose those of later files. */
static void number_across_files(struct kg_result_file *file, struct kg_map *counts,
                                struct kg_arena *arena)
{
    for (size_t i = 0; i < file->measurements.count; i++) {
        struct kg_measurement *entry = &file->measurements.items[i];
        size_t number = kg_noise_count(counts, arena,
                                       kg_arena_printf(arena, "%" PRId64 " %s\n%s", file->time,
                                                       entry->testbed, entry->specialization));
        if (number > 1)
            entry->specialization = kg_field_name(
                arena, kg_arena_printf(arena, "%s (file %zu)", entry->specialization, number));
    }
}

static void gather(struct noise_run *run)
{
    struct kg_check *check = run->check;
    struct kg_result_files *kept = kg_arena_alloc(check->arena, 1, sizeof *kept);
    json_t *per_file = json_object();
    struct kg_map counts = { 0 };
    size_t taken = 0;

    for (size_t i = 0; i < run->files.count; i++) {
        const struct outcome *outcome = &run->outcomes[i];
        const char *name = run->files.items[i].name;
        taken += !outcome->is_unrelated;
        if (outcome->summary)
            json_object_set_new(per_file, kg_text_sanitise(check->arena, name, strlen(name)),
                                outcome->summary);
        if (outcome->has_vague_names)
            number_across_files(outcome->record, &counts, check->arena);
        if (outcome->record)
            KG_PUSH(check->arena, kept, *outcome->record);
    }
    kg_noise_summary_fill(check->summary, taken, per_file);
    kg_arena_absorb(check->arena, &run->pool.arena);
    check->report->result_files = kept->count ? kept : NULL;
}

static enum kg_result find_files(struct noise_run *run, struct kg_error *err)
{
    struct kg_check *check = run->check;
    enum kg_kind kind = kg_tree_kind(&check->target, ".");

    kg_check_judged(check, NULL, NULL); /* even if no file can be read */
    if (kind == KG_FOLDER)
        return kg_noise_select(check, kg_check_flag(check, RECURSIVE), &run->files, err);
    if (kind != KG_FILE)
        return kg_error_set(err, "the target is not a file or folder");
    run->of_one_file = true;
    KG_PUSH(check->arena, &run->files, (struct kg_entry){ .name = kg_tree_name(&check->target) });
    return KG_OK;
}

static void only_record(struct kg_check *check)
{
    static const enum kg_noise_rule excused[] = { KG_NOISE_TOO_NOISY, KG_NOISE_NOTHING_JUDGED,
                                                  KG_NOISE_DRY_RUN };

    for (size_t i = 0; i < KG_COUNT(excused); i++) {
        const struct kg_rule *rule = &kg_noise_rules[excused[i]];
        if (kg_check_severity(check, rule) == KG_ERROR)
            kg_check_set_severity(check, rule, KG_WARNING);
    }
}

static enum kg_result run_check(struct kg_check *check, struct kg_error *err)
{
    struct noise_run run = { .check = check, .pool.lock = PTHREAD_MUTEX_INITIALIZER };
    const struct kg_tree *thresholds = kg_check_path(check, THRESHOLDS);

    if (thresholds &&
        kg_noise_thresholds_load(thresholds, check->arena, &run.thresholds, err) != KG_OK)
        return KG_FAILED;
    if (kg_check_flag(check, ACCEPT_HIGH_NOISE))
        only_record(check);
    if (find_files(&run, err) != KG_OK)
        return KG_FAILED;
    run.outcomes = kg_arena_alloc(check->arena, run.files.count, sizeof *run.outcomes);
    kg_check_for_each(check, run.files.count, check_file, &run);
    report_timed_once(&run);
    gather(&run);
    return KG_OK;
}

static const struct kg_option upstream_flags[] = {
    { "json-dir", .stands_for = KG_STANDS_FOR_PATH },
    { "noise-threshold-percentage", .stands_for = "noise-threshold" },
    { "no-accept-high-noise", KG_OPTION_SWITCH, .stands_for = "accept-high-noise=false" },
    { 0 },
};

static const struct kg_counted counted[] = {
    { "total", "entry", "entries", .preposition = "" },
    { "files", "file", "files", .preposition = "in" },
    { "skipped", "skipped entry", "skipped entries", .is_passed_over = true },
    { 0 },
};

static const struct kg_figure figures[] = {
    { "files", "Files", false },    { "total", "Entries", false },
    { "noisy", "Noisy", false },    { "unmeasured", "Unmeasured", true },
    { "skipped", "Skipped", true }, { 0 },
};

static const struct kg_summary_column columns[] = {
    { "noisy", "Noisy", "total" }, { "mean", "Mean", NULL },           { "median", "Median", NULL },
    { "max", "Max", NULL },        { "threshold", "Threshold", NULL }, { 0 },
};

static const struct kg_summary_table table = { "per_file", "Noise by file", "File", columns };

const struct kg_checker kg_noise_checker = {
    .name = "benchmark-noise",
    .summary = "Noise in benchmark results, as the usual harnesses write them.",
    .options = options,
    .upstream_flags = upstream_flags,
    .rules = kg_noise_rules,
    .find = kg_noise_find,
    .compare = kg_noise_compare,
    .has_again = kg_noise_has_again,
    .run = run_check,
    .counted = counted,
    .figures = figures,
    .table = &table,
    .measures = true,
    .closing_lines = kg_noise_summary_table,
};
