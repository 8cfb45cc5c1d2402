/* nki-dataset: its row, and the order of its work. */
#include "validators/base/path.h"
#include "validators/checkers/nki_dataset/discovery.h"
#include "validators/checkers/nki_dataset/family/family.h"
#include "validators/checkers/nki_dataset/family/published.h"
#include "validators/checkers/nki_dataset/root.h"
#include "validators/checkers/nki_dataset/secrets/config.h"
#include "validators/checkers/nki_dataset/secrets/mask.h"

enum { IMPORTS, SCHEMA_DIR };

/* One thread takes this many loose files at a time, and a pattern that runs away does so once. */
enum { LOOSE_FILES_PER_BATCH = 32 };

static const struct kg_option options[] = {
    [IMPORTS] = { .name = "imports",
                  .kind = KG_OPTION_CHOICE,
                  .value_name = "static|execute",
                  .default_value = "static",
                  .help = "Read inputs.py and reference.py. The command can also import them in a "
                          "sandbox.",
                  .command_only = "execute" },
    [SCHEMA_DIR] = { .name = "schema-dir",
                     .kind = KG_OPTION_PATH,
                     .value_name = "DIR",
                     .help = "The folder of schemas, in place of the dataset's schema/." },
    { .name = "hygiene-file",
      .kind = KG_OPTION_PATH,
      .value_name = "FILE",
      .help = "Patterns of confidential names, in place of the dataset's " KG_NKI_HYGIENE_FILE ".",
      .environment = "NKB_HYGIENE_FILE" },
    { .name = "registry-dir",
      .kind = KG_OPTION_PATH,
      .value_name = "DIR",
      .help = "A registry of confidential names, in place of the one that the hygiene file names.",
      .environment = "NKB_REGISTRY_DIR" },
    { 0 },
};

struct dataset {
    struct kg_check *check;
    struct kg_nki_schemas *schemas;
    struct kg_nki_secrets *secrets;
    bool execute;
    struct kg_texts families;
    struct kg_entries loose;
    struct kg_nki_counts *counts;    /* by family */
    struct kg_nki_runaways runaways; /* those of the first family */
    atomic_bool failed;              /* whoever sets it fills err */
    struct kg_error *err;
};

static struct kg_nki_family family_at(const struct dataset *dataset, const char *path,
                                      struct kg_scratch *scratch)
{
    struct kg_nki_family family = {
        .check = dataset->check,
        .schemas = dataset->schemas,
        .secrets = dataset->secrets,
        .path = path,
        .tree = kg_tree_at(&dataset->check->target, &scratch->arena, path),
        .arena = &scratch->arena,
        .text = &scratch->file,
        .runaways = dataset->runaways,
    };

    family.runaways.patterns = kg_arena_copy(&scratch->arena, dataset->runaways.patterns,
                                             dataset->secrets->confidential.count * sizeof(bool));
    return family;
}

static void check_family(void *context, size_t index, struct kg_scratch *scratch)
{
    struct dataset *dataset = context;
    struct kg_nki_family family = family_at(dataset, dataset->families.items[index], scratch);
    struct kg_error err;

    if (!dataset->failed && kg_nki_check_family(&family, dataset->execute, &err) != KG_OK &&
        !atomic_exchange(&dataset->failed, true))
        *dataset->err = err;
    dataset->counts[index] = family.counts;
    if (index == 0) {
        dataset->runaways = family.runaways;
        dataset->runaways.patterns =
            kg_arena_copy(dataset->check->arena, family.runaways.patterns,
                          dataset->secrets->confidential.count * sizeof(bool));
    }
}

static void check_loose_files(struct dataset *dataset, size_t batch, struct kg_scratch *scratch)
{
    struct kg_nki_family top = family_at(dataset, ".", scratch);
    struct kg_nki_file files[LOOSE_FILES_PER_BATCH] = { 0 };

    top.is_loose = true;
    top.files = files;
    for (size_t i = batch * KG_COUNT(files);
         i < dataset->loose.count && top.file_count < KG_COUNT(files); i++)
        files[top.file_count++].entry = dataset->loose.items[i];
    kg_nki_check_published(&top);
}

/* The items are the families after the first, and then the batches of loose files. */
static void check_later_item(void *context, size_t index, struct kg_scratch *scratch)
{
    struct dataset *dataset = context;

    if (index + 1 < dataset->families.count)
        check_family(dataset, index + 1, scratch);
    else
        check_loose_files(dataset, index + 1 - dataset->families.count, scratch);
}

/* The first family goes alone, so that a pattern that runs away everywhere does so only once. The
 * others cannot learn from each other: the report would depend on which thread came first. */
static void check_contents(struct dataset *dataset)
{
    struct kg_arena *arena = dataset->check->arena;
    size_t batches = (dataset->loose.count + LOOSE_FILES_PER_BATCH - 1) / LOOSE_FILES_PER_BATCH;

    dataset->counts = kg_arena_alloc(arena, dataset->families.count, sizeof *dataset->counts);
    dataset->runaways.patterns =
        kg_arena_alloc(arena, dataset->secrets->confidential.count, sizeof(bool));
    kg_parallel_for(1, 1, check_family, dataset);
    kg_check_for_each(dataset->check, dataset->families.count - 1 + batches, check_later_item,
                      dataset);
}

static void collect_secret_words(const struct dataset *dataset, const struct kg_tree *schema_dir)
{
    kg_nki_mask_collect_words(dataset->secrets, schema_dir);
    for (size_t i = 0; i < dataset->families.count; i++) {
        struct kg_tree family =
            kg_tree_at(&dataset->check->target, dataset->check->arena, dataset->families.items[i]);
        kg_nki_mask_collect_words(dataset->secrets, &family);
    }
}

static json_int_t count_of(const json_t *summary, const char *key)
{
    return json_integer_value(json_object_get(summary, key));
}

static void add_count(json_t *summary, const char *key, size_t more)
{
    json_object_set_new(summary, key, json_integer(count_of(summary, key) + (json_int_t)more));
}

/* The summary may already hold that of earlier targets. */
static void summarise(const struct dataset *dataset)
{
    json_t *summary = dataset->check->summary;
    const char *earlier = json_string_value(json_object_get(summary, "schemas"));
    const char *schemas = kg_nki_schemas_origin(dataset->schemas);
    bool confidential = dataset->secrets->confidential.count ||
                        json_is_true(json_object_get(summary, "confidential"));

    add_count(summary, "families", dataset->families.count);
    for (size_t i = 0; i < dataset->families.count; i++) {
        add_count(summary, "versions", dataset->counts[i].versions);
        add_count(summary, "results", dataset->counts[i].results);
        add_count(summary, "scanned", dataset->counts[i].scanned);
    }
    json_object_set_new(
        summary, "schemas",
        json_string(earlier && !kg_text_equal(earlier, schemas) ? "mixed" : schemas));
    json_object_set_new(summary, "imports", json_string(kg_check_option(dataset->check, IMPORTS)));
    json_object_set_new(summary, "confidential", json_boolean(confidential));
}

static enum kg_result refuse_target(const struct kg_check *check, const char *problem,
                                    struct kg_error *err)
{
    if (check->task->targets.count > 1)
        return kg_error_set(err, "%s %s", check->target_name, problem);
    return kg_error_set(err, "the target %s", problem);
}

/* The sandbox sees what a computed import loads, so with it nothing is left unchecked. */
static void relax_dynamic_imports(struct kg_check *check)
{
    const char *extras = kg_settings_value(&check->task->settings, "extra-checks");

    if (!extras || kg_text_equal(extras, "default"))
        kg_check_set_severity(check, &kg_nki_rules[KG_NKI_DYNAMIC_IMPORT], KG_WARNING);
}

static enum kg_result check_target(struct kg_check *check, struct kg_error *err)
{
    struct kg_tree root = kg_nki_root(&check->target, check->arena);
    struct kg_tree own_schemas = kg_tree_at(&root, check->arena, KG_NKI_SCHEMA_FOLDER);
    const struct kg_tree *schema_dir = kg_check_path(check, SCHEMA_DIR);
    struct dataset dataset = { .check = check,
                               .execute = kg_text_equal(kg_check_option(check, IMPORTS), "execute"),
                               .err = err };

    if (kg_nki_mask_install(check, &root, &dataset.secrets, err) != KG_OK)
        return KG_FAILED;
    if (kg_tree_kind(&check->target, ".") != KG_FOLDER)
        return refuse_target(check, "is not a folder", err);
    if (schema_dir && kg_tree_kind(schema_dir, ".") != KG_FOLDER)
        return kg_error_set(err, "schema-dir: there is no such folder");
    struct kg_nki_contents contents = kg_nki_discover(check, &root);
    dataset.families = contents.families;
    dataset.loose = contents.loose;
    if (dataset.families.count == 0)
        return refuse_target(check, "holds no family: no folder with a family.yaml was found", err);

    if (dataset.execute)
        relax_dynamic_imports(check);
    schema_dir = schema_dir ? schema_dir : &own_schemas;
    collect_secret_words(&dataset, schema_dir);
    dataset.schemas = kg_nki_schemas_new(check, schema_dir);
    check_contents(&dataset);
    summarise(&dataset);
    kg_nki_schemas_finish(dataset.schemas);
    kg_nki_secrets_report(check, dataset.secrets);
    return dataset.failed ? KG_FAILED : KG_OK;
}

static enum kg_result run(struct kg_check *check, struct kg_error *err)
{
    struct kg_nki_secrets *secrets;
    struct kg_error unused;

    if (check_target(check, err) == KG_OK)
        return KG_OK;
    /* The report also names the targets that will not be checked now. */
    for (size_t i = 1; i < check->task->targets.count; i++) {
        struct kg_tree root = kg_nki_root(&check->task->targets.items[i].tree, check->arena);
        kg_nki_mask_install(check, &root, &secrets, &unused);
    }
    return KG_FAILED;
}

static void describe_summary(const struct kg_report *report, struct kg_contents *contents,
                             struct kg_arena *arena)
{
    if (!kg_text_equal(json_string_value(json_object_get(report->summary, "imports")), "execute"))
        KG_PUSH(arena, &contents->lines,
                "Python was checked against the whole grammar, up to 3.14's, but not run: "
                "the scan cannot see exceptions at import time, or what other packages import.");
}

static void closing_lines(const struct kg_report *report, struct kg_buffer *out)
{
    const json_t *summary = report->summary;

    kg_buffer_printf(out, "validated %lld families, %lld versions: %zu errors, %zu warnings\n",
                     count_of(summary, "families"), count_of(summary, "versions"), report->errors,
                     report->warnings);
}

/* A place in the target is added too, since it may be a link, which is not sent with its content
 * otherwise. */
static void add_companion(const struct kg_tree *place, struct kg_arena *arena,
                          struct kg_texts *paths)
{
    if (kg_tree_has_entry(place, "."))
        KG_PUSH(arena, paths, place->path);
}

static void companions(const struct kg_task *task, struct kg_arena *arena, struct kg_texts *paths)
{
    const struct kg_tree *target = &task->targets.items->tree;
    struct kg_tree root = kg_nki_root(target, arena), registry;
    struct kg_tree schemas = kg_tree_at(&root, arena, KG_NKI_SCHEMA_FOLDER);
    struct kg_tree families = kg_tree_at(&root, arena, KG_NKI_DATASET_FOLDER);
    struct kg_tree hygiene_file = kg_tree_at(&root, arena, KG_NKI_HYGIENE_FILE);
    struct kg_nki_config config;
    struct kg_error unused;

    add_companion(&schemas, arena, paths);
    if (kg_path_below(target->path, families.path))
        add_companion(&families, arena, paths);
    if (!kg_path_below(target->path, hygiene_file.path))
        add_companion(&hygiene_file, arena, paths);
    /* An absolute path would lead nowhere on the server. */
    if (kg_nki_config_read(&hygiene_file, arena, &config, &unused) == KG_OK &&
        kg_nki_config_registry(&config, &hygiene_file, false, arena, &registry) &&
        *config.registry != '/' && kg_tree_kind(&registry, ".") == KG_FOLDER)
        add_companion(&registry, arena, paths);
}

static const struct kg_option operator_options[] = {
    { "hygiene-file", KG_OPTION_PATH, "Forbidden patterns for every nki-dataset run.",
      .value_name = "FILE" },
    { "registry-dir", KG_OPTION_PATH, "Confidential names for every nki-dataset run.",
      .value_name = "DIR" },
    { 0 },
};

/* The operator's hygiene file may name a registry. */
static void complete_operator_settings(struct kg_settings *settings, struct kg_arena *arena)
{
    const struct kg_setting *file = kg_settings_find(settings, "hygiene-file");
    struct kg_setting registry = { .name = "registry-dir" };
    struct kg_nki_config config;
    struct kg_error unused;

    if (!file || kg_settings_find(settings, registry.name) ||
        kg_nki_config_read(&file->place, arena, &config, &unused) != KG_OK ||
        !kg_nki_config_registry(&config, &file->place, true, arena, &registry.place) ||
        kg_tree_kind(&registry.place, ".") == KG_ABSENT)
        return;
    registry.value = kg_path_join(arena, registry.place.boundary, registry.place.path);
    KG_PUSH(arena, settings, registry);
}

static const struct kg_counted counted[] = {
    { "versions", "version", "versions", .preposition = "" },
    { "families", "family", "families", .preposition = "of" },
    { "scanned", "file", "files", .preposition = "in" },
    { 0 },
};

static const struct kg_figure figures[] = {
    { "families", "Families", false },
    { "versions", "Versions", false },
    { "results", "Result files", false },
    { "scanned", "Files scanned", false },
    { 0 },
};

const struct kg_checker kg_nki_checker = {
    .name = "nki-dataset",
    .summary = "A dataset of NKI kernels: schemas, provenance, imports and leaked identifiers.",
    .options = options,
    .rules = kg_nki_rules,
    .find = kg_nki_claim,
    .run = run,
    .describe_summary = describe_summary,
    .closing_lines = closing_lines,
    .companions = companions,
    .several_targets = true,
    .counted = counted,
    .figures = figures,
    .masks = true,
    .operator_options = operator_options,
    .complete_operator_settings = complete_operator_settings,
};
