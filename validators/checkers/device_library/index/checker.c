/* tensile-index: its row, and the order of its work. */
#include "validators/base/path.h"
#include "validators/checkers/device_library/index/contents.h"
#include "validators/checkers/device_library/index/rules.h"
#include "validators/checkers/device_library/options.h"
#include "validators/engine/search.h"

enum { REQUIRE_INDEX, EXPECT_ARCHS, MAX_DECODED_BYTES };

static const struct kg_option options[] = {
    [REQUIRE_INDEX] = {
        .name = "require-index",
        .kind = KG_OPTION_BOOLEAN,
        .default_value = "true",
        .help = "Fail without the CSV. With false, a library is checked from its masters.",
    },
    [EXPECT_ARCHS] = KG_OPTION_EXPECT_ARCHS,
    [MAX_DECODED_BYTES] = KG_OPTION_MAX_DECODED_BYTES,
    { 0 },
};

/* Upstream's three answers: the summary key of each, and the line that its script prints. */
static const struct {
    const char *key, *line;
    bool (*match)(struct kg_index_library *library);
} questions[] = {
    { "metadata_match", "MetaData files should match library names in index file",
      kg_index_match_metadata },
    { "code_objects_match", "Asm files should match non-fallback library names in index file",
      kg_index_match_code_objects },
    { "lazy_count_match", "Lazy library files should match number of architectures in index file",
      kg_index_match_lazy_count },
};

static bool has_dat(const struct kg_entries *entries, const char *prefix)
{
    for (size_t i = 0; i < entries->count; i++) {
        const char *name = entries->items[i].name;
        if (kg_text_starts_with(name, prefix) && kg_text_ends_with(name, ".dat"))
            return true;
    }
    return false;
}

static bool has_csv(const struct kg_tree *target)
{
    return kg_tree_kind(target, KG_INDEX_CSV) == KG_FILE;
}

static void find(struct kg_search *search)
{
    for (size_t i = 0; i < search->entries.count; i++) {
        const char *path = search->entries.items[i].name, *name = kg_path_name(path);
        bool is_master =
            kg_text_starts_with(name, KG_INDEX_MASTER_PREFIX) && kg_text_ends_with(name, ".dat");
        if ((is_master || strcmp(name, KG_INDEX_CSV) == 0) && !kg_search_is_taken(search, path))
            kg_search_claim(search, kg_path_folder(search->arena, path));
    }
}

/* A library that `auto` found needs no index, unless the user says so. */
static bool requires_index(const struct kg_check *check)
{
    return kg_check_flag(check, REQUIRE_INDEX) &&
           (!check->step->detected || kg_check_was_given(check, REQUIRE_INDEX));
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

static void compare_with_listing(struct kg_index_library *library)
{
    const struct kg_listing *listing = &library->listing;
    json_t *summary = library->check->summary, *archs = json_array();

    for (size_t i = 0; i < listing->archs.count; i++)
        json_array_append_new(archs, json_string(listing->archs.items[i]));
    json_object_update_new(summary,
                           json_pack("{sI sI so}", "rows", (json_int_t)listing->rows, "libraries",
                                     (json_int_t)listing->libraries.count, "archs", archs));
    for (size_t i = 0; i < KG_COUNT(questions); i++)
        json_object_set_new(summary, questions[i].key,
                            listing->usable ? json_boolean(questions[i].match(library))
                                            : json_null());
    if (!listing->usable)
        skip_rules_that_need_rows(library->check);
}

static enum kg_result run(struct kg_check *check, struct kg_error *err)
{
    struct kg_index_library library = { .check = check, .folder.path = "." };
    struct kg_texts expected = kg_library_expected_archs(check, EXPECT_ARCHS);
    struct kg_entries entries;
    uint64_t solutions = 0;

    if (kg_tree_list(&check->target, ".", check->arena, &entries, err) != KG_OK)
        return kg_error_set(err, "the target is not a folder that can be read: %s", err->message);
    for (size_t i = 0; i < entries.count; i++)
        kg_library_add(&library.folder, check->arena, entries.items[i].name);

    if (has_csv(&check->target))
        kg_index_read_listing(check, &library.listing);
    else if (requires_index(check))
        KG_INDEX_REPORT(check, KG_INDEX_MISSING_INDEX, KG_INDEX_CSV, "there is no such file");
    else if (!has_dat(&entries, ""))
        return kg_error_set(err, "the target has neither " KG_INDEX_CSV " nor a .dat file; "
                                 "in a package of several libraries, name one with target");
    compare_with_listing(&library);
    kg_index_require_archs(&library, &expected);
    if (kg_check_has_extras(check))
        solutions = kg_index_check_contents(&library, &entries,
                                            kg_library_max_decoded(check, MAX_DECODED_BYTES));
    json_object_set_new(check->summary, "solutions", json_integer((json_int_t)solutions));
    return KG_OK;
}

static void closing_lines(const struct kg_report *report, struct kg_buffer *out)
{
    for (size_t i = 0; i < KG_COUNT(questions); i++) {
        const json_t *answer = json_object_get(report->summary, questions[i].key);
        if (json_is_boolean(answer))
            kg_buffer_printf(out, "%s: %s\n", questions[i].line,
                             json_is_true(answer) ? "True" : "False");
    }
}

static const struct kg_figure figures[] = {
    { "libraries", "Libraries", false },
    { "rows", "Index rows", false },
    { "solutions", "Solutions", true },
    { "metadata_match", "Metadata matches", false },
    { "code_objects_match", "Code objects match", false },
    { "lazy_count_match", "Masters match", false },
    { "archs", "Architectures", false },
    { 0 },
};

const struct kg_checker kg_index_checker = {
    .name = "tensile-index",
    .summary = "A Tensile or rocBLAS library, against its index and its masters.",
    .options = options,
    .rules = kg_index_rules,
    .find = find,
    .run = run,
    .figures = figures,
    .closing_lines = closing_lines,
};
