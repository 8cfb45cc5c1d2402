#include "validators/checkers/device_library/index/contents.h"

#include <inttypes.h>

#include "validators/checkers/device_library/arch.h"
#include "validators/checkers/device_library/index/rules.h"

static const char *last_arch_in(struct kg_arena *arena, const char *name)
{
    const char *arch = NULL;

    for (size_t length; *name; name += length ? length : 1) {
        if ((length = kg_arch_length(name)) > 0)
            arch = kg_arena_strndup(arena, name, length);
    }
    return arch;
}

/* False for an entry that is not to be opened. */
static bool expect(struct kg_index_library *library, struct kg_library_file *file)
{
    struct kg_arena *arena = library->check->arena;
    struct kg_expectation *expected = &file->expected;
    const char *stem = kg_library_stem(arena, file->name, ".dat");

    if (!stem) {
        expected->kind = KG_CONTENT_CODE_OBJECT;
        expected->arch = last_arch_in(arena, file->name);
        return kg_text_ends_with(file->name, ".co") || kg_text_ends_with(file->name, ".hsaco");
    }
    expected->kind =
        kg_text_starts_with(stem, "TensileLibrary") ? KG_CONTENT_SHARD : KG_CONTENT_MSGPACK;
    if (kg_text_starts_with(stem, KG_INDEX_MASTER_PREFIX) &&
        kg_arch_is(stem + strlen(KG_INDEX_MASTER_PREFIX), "")) {
        expected->kind = KG_CONTENT_MASTER;
        expected->arch = stem + strlen(KG_INDEX_MASTER_PREFIX);
    }
    const struct kg_listed_library *listed = kg_map_get(&library->listing.by_name, stem);
    expected->with_indices =
        listed && !listed->lacks_an_index && expected->kind != KG_CONTENT_MSGPACK;
    return true;
}

static int compare_indices(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    return (a > b) - (a < b);
}

/* Says which of `these` are not among `those`; both are sorted. NULL if none. */
static const char *describe_surplus(struct kg_arena *arena, const struct kg_indices *these,
                                    const struct kg_indices *those)
{
    size_t count = 0, at = 0;
    int64_t first = 0;

    for (size_t i = 0; i < these->count; i++) {
        int64_t index = these->items[i];
        while (at < those->count && those->items[at] < index)
            at++;
        bool shared = at < those->count && those->items[at] == index;
        if (!shared && (i == 0 || these->items[i - 1] != index) && count++ == 0)
            first = index;
    }
    if (count > 1)
        return kg_arena_printf(arena, "%" PRId64 " and %zu more", first, count - 1);
    return count ? kg_arena_printf(arena, "%" PRId64, first) : NULL;
}

static void compare_solutions(void *context, struct kg_library_file *file, struct kg_arena *scratch)
{
    struct kg_index_library *library = context;
    struct kg_indices *held = &file->content.catalog.indices;

    if (!file->expected.with_indices)
        return;
    struct kg_listed_library *listed =
        kg_map_get(&library->listing.by_name, kg_library_stem(scratch, file->name, ".dat"));
    KG_SORT(held, compare_indices);
    KG_SORT(&listed->indices, compare_indices);
    const char *unlisted = describe_surplus(scratch, held, &listed->indices);
    const char *absent = describe_surplus(scratch, &listed->indices, held);
    if (unlisted || absent)
        KG_INDEX_REPORT(library->check, KG_INDEX_SOLUTION_MISMATCH, file->path,
                        "solutions only in the index: %s; only in the shard: %s",
                        absent ? absent : "none", unlisted ? unlisted : "none");
}

static void skip(struct kg_check *check, enum kg_index_rule rule, const char *path)
{
    kg_check_skipped(check, &kg_index_rules[rule], path, NULL);
}

static void skip_uncompared(const struct kg_index_library *library)
{
    for (size_t i = 0; i < library->listing.libraries.count; i++) {
        const struct kg_listed_library *listed = library->listing.libraries.items[i];
        if (listed->lacks_an_index || !kg_library_find(&library->folder, listed->name, ".dat"))
            skip(library->check, KG_INDEX_SOLUTION_MISMATCH,
                 kg_arena_printf(library->check->arena, "%s.dat", listed->name));
    }
}

/* Several masters name the same fallback shard, and the index may have called for it too. */
static void report_missing(struct kg_index_library *library, enum kg_index_rule rule,
                           const char *name, const struct kg_library_file *master)
{
    if (kg_map_add(&library->reported_missing, library->check->arena, name))
        KG_INDEX_REPORT(library->check, rule, name, "%s leads the runtime to this file",
                        master->name);
    else
        skip(library->check, rule, name);
}

static void follow(struct kg_index_library *library, const struct kg_library_file *master,
                   const char *stem)
{
    struct kg_arena *arena = library->check->arena;
    const struct kg_library_folder *folder = &library->folder;
    const struct kg_library_file *shard = kg_library_find(folder, stem, ".dat");
    const char *arch = master->expected.arch, *code = stem;
    bool fallback = kg_index_is_fallback(stem);

    if (!shard)
        report_missing(library, KG_INDEX_MISSING_SHARD, kg_arena_printf(arena, "%s.dat", stem),
                       master);
    if (fallback && !kg_index_ends_with_arch(stem, arch))
        code = kg_arena_printf(arena, "%s_%s", stem, arch);
    if (kg_library_has_variant(folder, code, ".hsaco") ||
        (!fallback && kg_library_has_variant(folder, code, ".co")))
        return;
    const char *name = kg_arena_printf(arena, "%s%s", code, fallback ? ".hsaco" : ".co");
    if (!shard || !shard->good)
        skip(library->check, KG_INDEX_MISSING_SHARD_CODE_OBJECT, name);
    else if (shard->content.catalog.solutions > 0)
        report_missing(library, KG_INDEX_MISSING_SHARD_CODE_OBJECT, name, master);
}

static void follow_masters(struct kg_index_library *library)
{
    struct kg_check *check = library->check;
    bool followed_all = !library->lacks_a_master, followed_any = false;

    for (size_t i = 0; i < library->folder.files.count; i++) {
        const struct kg_library_file *master = library->folder.files.items[i];
        if (master->expected.kind != KG_CONTENT_MASTER)
            continue;
        followed_all = followed_all && master->good;
        if (!master->good)
            continue;
        followed_any = true;
        kg_library_require_helpers(check, &library->folder, master->expected.arch,
                                   &kg_index_rules[KG_INDEX_MISSING_HELPER_KERNELS]);
        for (size_t j = 0; j < master->content.catalog.placeholders.count; j++)
            follow(library, master, master->content.catalog.placeholders.items[j]);
    }
    if (followed_all && followed_any)
        return;
    skip(check, KG_INDEX_MISSING_HELPER_KERNELS, NULL);
    skip(check, KG_INDEX_MISSING_SHARD, NULL);
    skip(check, KG_INDEX_MISSING_SHARD_CODE_OBJECT, NULL);
}

uint64_t kg_index_check_contents(struct kg_index_library *library, const struct kg_entries *entries,
                                 uint64_t max_decoded)
{
    static const char *const kinds[] = { [KG_ABSENT] = "a link that leads to nothing",
                                         [KG_FOLDER] = "a folder",
                                         [KG_SPECIAL] = "a device, pipe or socket" };
    const struct kg_rule *rules = kg_index_rules;
    struct kg_library_reader reader = {
        .check = library->check,
        .max_decoded = max_decoded,
        .rules = { [KG_FAULT_EMPTY] = &rules[KG_INDEX_EMPTY_FILE],
                   [KG_FAULT_TOO_LARGE] = &rules[KG_INDEX_TOO_LARGE],
                   [KG_FAULT_MSGPACK] = &rules[KG_INDEX_BAD_MSGPACK],
                   [KG_FAULT_CATALOG] = &rules[KG_INDEX_BAD_CATALOG],
                   [KG_FAULT_CATALOG_ARCH] = &rules[KG_INDEX_CATALOG_ARCH_MISMATCH],
                   [KG_FAULT_CODE_OBJECT] = &rules[KG_INDEX_BAD_CODE_OBJECT],
                   [KG_FAULT_CODE_OBJECT_ARCH] = &rules[KG_INDEX_CODE_OBJECT_ARCH_MISMATCH] },
        .inspect = compare_solutions,
        .context = library,
    };
    uint64_t solutions = 0;

    for (size_t i = 0; i < entries->count; i++) {
        struct kg_library_file *file = library->folder.files.items[i];
        if (!expect(library, file))
            continue;
        if (entries->items[i].kind == KG_FILE)
            KG_PUSH(library->check->arena, &reader.files, file);
        else
            KG_INDEX_REPORT(library->check, KG_INDEX_NOT_A_FILE, file->path, "it is %s",
                            kinds[entries->items[i].kind]);
    }
    kg_library_read(&reader);
    skip_uncompared(library);
    follow_masters(library);
    for (size_t i = 0; i < reader.files.count; i++) {
        if (reader.files.items[i]->good)
            solutions += reader.files.items[i]->content.catalog.solutions;
    }
    return solutions;
}
