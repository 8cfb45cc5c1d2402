/* benchmark-noise: its row, and which files it reads. */
#include <math.h>
#include <string.h>

#include "validators/base/path.h"
#include "validators/checkers/benchmark_noise/private.h"
#include "validators/engine/run/search.h"

/* A file is parsed whole, into several times its size. Real ones reach a few MiB. */
enum { MAX_FILE_BYTES = 256 << 20 };

static const char extension[] = ".json";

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
                    .help = "Take .json files at any depth." },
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

/* A dangling link counts, because it stands for a file that should be there. */
static bool is_json_file(const struct kg_entry *entry)
{
    return (entry->kind == KG_FILE || entry->kind == KG_ABSENT) &&
           kg_text_ends_with(entry->name, extension);
}

/* The .json files in or below a folder, and the folders that could not be listed. */
static enum kg_result select_files(const struct kg_tree *folder, bool recursive,
                                   struct kg_arena *arena, struct kg_entries *files,
                                   struct kg_error *err)
{
    struct kg_entries all;
    enum kg_result result = recursive ? kg_tree_walk(folder, arena, &all, err)
                                      : kg_tree_list(folder, ".", arena, &all, err);

    for (size_t i = 0; result == KG_OK && i < all.count; i++) {
        const struct kg_entry *entry = &all.items[i];
        if (entry->failure || is_json_file(entry))
            KG_PUSH(arena, files, *entry);
    }
    return result;
}

static bool holds_results(const struct kg_tree *top, const char *name, const char *path,
                          struct kg_scratch *scratch)
{
    struct kg_document document;
    struct kg_error unused;

    kg_arena_reset(&scratch->arena);
    enum kg_noise_detection detection = kg_noise_detect(top, name, path, scratch);
    if (detection != KG_NOISE_LIKELY)
        return detection == KG_NOISE_RESULTS;
    return kg_tree_read(top, name, MAX_FILE_BYTES, &scratch->file, &unused) != KG_OK ||
           kg_noise_format_parse(&scratch->file, &scratch->arena, &document, &unused) != KG_OK ||
           kg_noise_format_is_certain(document.root);
}

/* Each folder of results is a target, unless `recursive` makes one of them all. */
static void find(struct kg_search *search)
{
    bool recursive =
        kg_text_equal(kg_settings_value(search->settings, options[RECURSIVE].name), "true");
    struct kg_scratch scratch = { 0 };
    struct kg_map claimed = { 0 };
    struct kg_entry top = { .name = kg_tree_name(search->top),
                            .kind = kg_tree_kind(search->top, ".") };

    if (is_json_file(&top) && holds_results(search->top, ".", top.name, &scratch))
        kg_search_claim(search, ".");
    for (size_t i = 0; i < search->entries.count; i++) {
        const struct kg_entry *entry = &search->entries.items[i];
        if (!is_json_file(entry) || kg_search_is_reserved(search, entry->name))
            continue;
        const char *folder = recursive ? "." : kg_path_folder(search->arena, entry->name);
        if (kg_map_get(&claimed, folder) ||
            !holds_results(search->top, entry->name, entry->name, &scratch))
            continue;
        kg_map_add(&claimed, search->arena, folder);
        kg_search_claim(search, folder);
    }
    kg_buffer_free(&scratch.file);
    kg_arena_free(&scratch.arena);
}

/* What one file gave. */
struct outcome {
    json_t *summary;               /* or NULL */
    struct kg_result_file *record; /* or NULL */
    bool is_unrelated;             /* `auto` passed over it */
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
    size_t stem = strlen(name) - (kg_text_ends_with(name, extension) ? strlen(extension) : 0);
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

static bool load(const struct noise_run *run, const struct kg_entry *entry,
                 struct kg_scratch *scratch, struct kg_document *document)
{
    enum kg_input_rule rule = KG_INPUT_UNREADABLE;
    struct kg_error err;

    if (entry->failure) {
        kg_error_set(&err, "%s", entry->failure);
    } else if (kg_tree_read(&run->check->target, name_in_target(run, entry), MAX_FILE_BYTES,
                            &scratch->file, &err) == KG_OK) {
        if (kg_noise_format_parse(&scratch->file, &scratch->arena, document, &err) == KG_OK)
            return true;
        rule = KG_INPUT_INVALID_JSON;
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
    struct kg_noise_file file = begin_file(run, entry->name, &scratch->arena);
    bool may_be_unrelated = check->task->detected && !entry->failure;
    struct kg_document document;

    outcome->is_unrelated =
        may_be_unrelated && kg_noise_detect(&check->target, name_in_target(run, entry), entry->name,
                                            scratch) == KG_NOISE_UNRELATED;
    if (outcome->is_unrelated || !load(run, entry, scratch, &document))
        return;
    file.top = document.root;
    outcome->is_unrelated = may_be_unrelated && !kg_noise_format_is_certain(file.top);
    if (outcome->is_unrelated || !kg_noise_format_read(&file))
        return;
    kg_check_judged(check, file.path, NULL);
    outcome->summary = kg_noise_summary_of_file(&file);
    if (check->job->from_command || file.is_dry || file.record.measurements.count == 0)
        return;
    kg_digest_sha256(file.record.digest, scratch->file.data, scratch->file.length);
    outcome->record = kg_noise_pool_copy(&run->pool, &file.record);
}

static void gather(struct noise_run *run)
{
    struct kg_check *check = run->check;
    struct kg_result_files *kept = kg_arena_alloc(check->arena, 1, sizeof *kept);
    json_t *per_file = json_object();
    size_t taken = 0;

    for (size_t i = 0; i < run->files.count; i++) {
        const struct outcome *outcome = &run->outcomes[i];
        const char *name = run->files.items[i].name;
        taken += !outcome->is_unrelated;
        if (outcome->summary)
            json_object_set_new(per_file, kg_text_sanitise(check->arena, name, strlen(name)),
                                outcome->summary);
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
    bool recursive = kg_check_flag(check, RECURSIVE);

    run->of_one_file = kind == KG_FILE;
    if (run->of_one_file)
        KG_PUSH(check->arena, &run->files,
                (struct kg_entry){ .name = kg_tree_name(&check->target) });
    else if (kind != KG_FOLDER)
        return kg_error_set(err, "the target is not a file or folder");
    else if (select_files(&check->target, recursive, check->arena, &run->files, err) != KG_OK)
        return KG_FAILED;
    if (run->files.count == 0)
        return kg_error_set(err, "the folder has no .json file%s",
                            recursive ? "" : "; the recursive option looks in its folders too");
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
    if (find_files(&run, err) != KG_OK)
        return KG_FAILED;
    if (kg_check_flag(check, ACCEPT_HIGH_NOISE))
        only_record(check);
    kg_check_judged(check, NULL, NULL); /* even if no file can be read */
    run.outcomes = kg_arena_alloc(check->arena, run.files.count, sizeof *run.outcomes);
    kg_check_for_each(check, run.files.count, check_file, &run);
    gather(&run);
    return KG_OK;
}

static const struct kg_option upstream_flags[] = {
    { "json-dir", .stands_for = KG_STANDS_FOR_PATH },
    { "noise-threshold-percentage", .stands_for = "noise-threshold" },
    { "no-accept-high-noise", KG_OPTION_SWITCH, .stands_for = "accept-high-noise=false" },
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
    .find = find,
    .run = run_check,
    .figures = figures,
    .table = &table,
    .measures = true,
    .closing_lines = kg_noise_summary_table,
};
