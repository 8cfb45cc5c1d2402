/* tensile-index: its row, and the order of its work. */
#include "validators/base/path.h"
#include "validators/checkers/device_library/arch.h"
#include "validators/checkers/device_library/index/private.h"
#include "validators/checkers/device_library/model/read.h"
#include "validators/checkers/device_library/options.h"
#include "validators/checkers/device_library/proof/proof.h"
#include "validators/checkers/device_library/support/support.h"
#include "validators/checkers/device_library/workload/workload.h"

enum { REQUIRE_INDEX, EXPECT_ARCHS, ARCHITECTURE, WORKLOAD, MAX_DECODED_BYTES };

static const struct kg_option options[] = {
    [REQUIRE_INDEX] = {
        .name = "require-index",
        .kind = KG_OPTION_BOOLEAN,
        .default_value = "true",
        .help = "Fail without the CSV. With false, a library is checked from its masters.",
    },
    [EXPECT_ARCHS] = KG_OPTION_EXPECT_ARCHS,
    [ARCHITECTURE] = KG_OPTION_ARCHITECTURE,
    [WORKLOAD] = KG_OPTION_WORKLOAD,
    [MAX_DECODED_BYTES] = KG_OPTION_MAX_DECODED_BYTES,
    { 0 },
};

/* Upstream's three answers: the summary key of each, and the line that its script prints. */
static const struct {
    const char *key, *line;
    bool (*match)(struct kg_indexed_library *library);
} questions[] = {
    { "metadata_match", "MetaData files should match library names in index file",
      kg_index_match_metadata },
    { "code_objects_match", "Asm files should match non-fallback library names in index file",
      kg_index_match_code_objects },
    { "lazy_count_match", "Lazy library files should match number of architectures in index file",
      kg_index_match_lazy_count },
};

static void find(struct kg_search *search)
{
    struct kg_found_libraries found = kg_library_search(search);

    for (size_t i = 0; i < found.count; i++) {
        if (!kg_search_is_reserved(search, found.items[i].path))
            kg_search_claim(search, found.items[i].path);
    }
}

/* A library that `auto` found needs no index, unless the user says so. */
static bool requires_index(const struct kg_check *check)
{
    return kg_check_flag(check, REQUIRE_INDEX) &&
           (!check->task->detected || kg_check_was_given(check, REQUIRE_INDEX));
}

static void skip_rules_that_need_rows(struct kg_check *check)
{
    static const enum kg_index_rule rules[] = {
        KG_INDEX_MISSING_METADATA,  KG_INDEX_EXTRA_METADATA,       KG_INDEX_MISSING_CODE_OBJECT,
        KG_INDEX_EXTRA_CODE_OBJECT, KG_INDEX_MISSING_LAZY_LIBRARY, KG_INDEX_EXTRA_LAZY_LIBRARY,
        KG_INDEX_LAZY_LIBRARY_NAME, KG_INDEX_SOLUTION_MISMATCH,
    };

    kg_check_skipped(check, NULL, KG_INDEX_CSV, NULL);
    for (size_t i = 0; i < KG_COUNT(rules); i++)
        kg_check_skipped(check, &kg_index_rules[rules[i]], NULL, NULL);
}

static void compare_with_listing(struct kg_indexed_library *library)
{
    const struct kg_listing *listing = &library->listing;
    json_t *summary = library->model.check->summary;

    /* The architectures keep their place among the keys, and are filled in last. */
    json_object_update_new(summary,
                           json_pack("{sI sI s[]}", "rows", (json_int_t)listing->rows, "libraries",
                                     (json_int_t)listing->libraries.count, "archs"));
    for (size_t i = 0; i < KG_COUNT(questions); i++)
        json_object_set_new(summary, questions[i].key,
                            listing->usable ? json_boolean(questions[i].match(library))
                                            : json_null());
    if (!listing->usable)
        skip_rules_that_need_rows(library->model.check);
}

static void summarise(const struct kg_indexed_library *library, bool has_index)
{
    json_t *summary = library->model.check->summary;
    struct kg_texts archs =
        has_index ? library->listing.archs : kg_library_arch_names(&library->model);

    for (size_t i = 0; i < archs.count; i++)
        json_array_append_new(json_object_get(summary, "archs"), json_string(archs.items[i]));
    json_object_set_new(summary, "solutions",
                        json_integer((json_int_t)kg_library_count_solutions(&library->model)));
}

static bool has_index_in(const struct kg_check *check, const char *folder)
{
    return kg_tree_kind(&check->target, kg_path_join(check->arena, folder, KG_INDEX_CSV)) ==
           KG_FILE;
}

static struct kg_library_folder *add_folder(struct kg_library *model, const char *path,
                                            const struct kg_entries *entries)
{
    struct kg_library_folder *folder = kg_library_add_folder(model, path);

    for (size_t i = 0; i < entries->count; i++)
        kg_library_add_file(model, folder, &entries->items[i]);
    return folder;
}

/* To `auto`, a folder with an index of its own is another part. */
static void add_arch_dirs(struct kg_library *model, const struct kg_entries *top)
{
    struct kg_check *check = model->check;
    struct kg_entries entries;
    struct kg_error err;

    for (size_t i = 0; i < top->count; i++) {
        const char *name = top->items[i].name, *arch = kg_arch_last_in(check->arena, name);
        if (!kg_library_is_arch_dir(&top->items[i]) || !kg_library_selects_name(model, name) ||
            (check->task->detected && has_index_in(check, name)))
            continue;
        if (kg_tree_list(&check->target, name, check->arena, &entries, &err) != KG_OK)
            kg_check_report_input(check, KG_INPUT_UNREADABLE, name, &err);
        else
            add_folder(model, name, &entries)->searched_for =
                kg_arch_is_known(kg_arch_in_file_names(arch)) ? kg_arch_in_file_names(arch) : NULL;
    }
}

static bool has_library_files(const struct kg_library *model)
{
    for (size_t i = 0; i < model->folders.count; i++) {
        const struct kg_library_files *files = &model->folders.items[i]->files;
        for (size_t j = 0; j < files->count; j++) {
            const char *name = files->items[j]->name;
            if (kg_text_ends_with(name, ".dat") || kg_library_is_own_file(name))
                return true;
        }
    }
    return false;
}

static enum kg_result run(struct kg_check *check, struct kg_error *err)
{
    struct kg_indexed_library library = {
        .model = { check, &kg_index_rule_ids, kg_library_max_decoded(check, MAX_DECODED_BYTES),
                   kg_library_gpus(check, ARCHITECTURE), kg_library_gpus(check, EXPECT_ARCHS),
                   kg_check_path(check, WORKLOAD),
                   .install = kg_install_of(&check->target, check->arena) }
    };
    bool has_index = has_index_in(check, ".");
    struct kg_entries entries;

    if (kg_tree_list(&check->target, ".", check->arena, &entries, err) != KG_OK)
        return kg_error_set(err, "the target is not a folder that can be read: %s", err->message);
    library.top = add_folder(&library.model, ".", &entries);
    add_arch_dirs(&library.model, &entries);

    if (has_index)
        kg_index_read_listing(&library.model, &library.listing);
    else if (requires_index(check))
        KG_INDEX_REPORT(check, KG_INDEX_MISSING_INDEX, KG_INDEX_CSV, "there is no such file");
    else if (!check->task->detected && library.model.selected.count == 0 &&
             !has_library_files(&library.model))
        return kg_error_set(err, "the target has neither " KG_INDEX_CSV " nor a .dat file; "
                                 "in a package of several libraries, name one with target");
    compare_with_listing(&library);
    kg_library_read(&library.model);
    kg_index_require_archs(&library.model);
    kg_index_check_contents(&library);
    kg_library_prove(&library.model);
    summarise(&library, has_index);
    kg_support_add(&library.model);
    return kg_workload_judge(&library.model, err);
}

static void closing_lines(const struct kg_report *report, struct kg_buffer *out)
{
    size_t solutions = (size_t)json_integer_value(json_object_get(report->summary, "solutions"));
    size_t archs = json_array_size(json_object_get(report->summary, "archs"));

    if (solutions > 0)
        kg_buffer_printf(out, "Checked %zu solution%s for %zu architecture%s.\n", solutions,
                         kg_text_plural(solutions), archs, kg_text_plural(archs));
    for (size_t i = 0; i < KG_COUNT(questions); i++) {
        const json_t *answer = json_object_get(report->summary, questions[i].key);
        if (json_is_boolean(answer))
            kg_buffer_printf(out, "%s: %s\n", questions[i].line,
                             json_is_true(answer) ? "True" : "False");
    }
}

static void companions(const struct kg_task *task, struct kg_arena *arena, struct kg_texts *paths)
{
    kg_install_companions(&task->targets.items->tree, task, arena, paths);
}

static const struct kg_counted counted[] = {
    { "solutions", "solution", "solutions", .preposition = "" },
    { "archs", "architecture", "architectures", .preposition = "for" },
    { 0 },
};

static const struct kg_figure figures[] = {
    { "libraries", "Libraries", true },
    { "rows", "Index rows", true },
    { "solutions", "Solutions", true },
    { "metadata_match", "Metadata matches", false },
    { "code_objects_match", "Code objects match", false },
    { "lazy_count_match", "Masters match", false },
    { "archs", "Architectures", false },
    { 0 },
};

const struct kg_checker kg_index_checker = {
    .name = "tensile-index",
    .summary = "A folder of Tensile catalogs: rocBLAS, hipSPARSELt or a flat hipBLASLt.",
    .options = options,
    .rules = kg_index_rules,
    .shared_rules = kg_library_rules,
    .find = find,
    .run = run,
    .companions = companions,
    .excerpt = kg_install_excerpt,
    .outermost_folder = kg_install_outermost_folder,
    .follows_linked_folders = true,
    .counted = counted,
    .figures = figures,
    .describe_summary = kg_support_describe,
    .large_keys = kg_workload_keys,
    .review = kg_workload_review,
    .compare = kg_support_compare,
    .change_rules = kg_support_change_rules,
    .describe_changes = kg_workload_describe_changes,
    .has_again = kg_support_has_again,
    .closing_lines = closing_lines,
};
