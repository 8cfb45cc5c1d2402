/* The rules of tensile-index about what the files hold. */
#include <inttypes.h>

#include "validators/checkers/device_library/index/private.h"

const struct kg_library_rule_ids kg_index_rule_ids = {
    .damage = { [KG_DAMAGE_EMPTY] = &kg_index_rules[KG_INDEX_EMPTY_FILE],
                [KG_DAMAGE_TOO_LARGE] = &kg_index_rules[KG_INDEX_TOO_LARGE],
                [KG_DAMAGE_ZLIB] = &kg_index_rules[KG_INDEX_BAD_ZLIB],
                [KG_DAMAGE_MSGPACK] = &kg_index_rules[KG_INDEX_BAD_MSGPACK],
                [KG_DAMAGE_CATALOG] = &kg_index_rules[KG_INDEX_BAD_CATALOG],
                [KG_DAMAGE_MAPPING] = &kg_index_rules[KG_INDEX_BAD_MAPPING],
                [KG_DAMAGE_CATALOG_ARCH] = &kg_index_rules[KG_INDEX_CATALOG_ARCH_MISMATCH],
                [KG_DAMAGE_CODE_OBJECT] = &kg_index_rules[KG_INDEX_BAD_CODE_OBJECT],
                [KG_DAMAGE_CODE_OBJECT_ARCH] =
                    &kg_index_rules[KG_INDEX_CODE_OBJECT_ARCH_MISMATCH] },
    .missing_helpers = &kg_index_rules[KG_INDEX_MISSING_HELPER_KERNELS],
    .missing_shard = &kg_index_rules[KG_INDEX_MISSING_SHARD],
    .missing_code_object = &kg_index_rules[KG_INDEX_MISSING_SHARD_CODE_OBJECT],
};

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

static void compare_solutions(struct kg_library *model, struct kg_listed_library *listed,
                              struct kg_library_file *shard)
{
    struct kg_arena scratch = { 0 };
    struct kg_indices held = { 0 };

    for (size_t i = 0; i < shard->content.catalog.solutions.count; i++)
        KG_PUSH(&scratch, &held, shard->content.catalog.solutions.items[i].index);
    KG_SORT(&listed->indices, compare_indices);
    const char *unlisted = describe_surplus(&scratch, &held, &listed->indices);
    const char *absent = describe_surplus(&scratch, &listed->indices, &held);
    if (unlisted || absent)
        kg_library_report(model, shard, &kg_index_rules[KG_INDEX_SOLUTION_MISMATCH], 1,
                          "solutions only in the index: %s; only in the shard: %s",
                          absent ? absent : "none", unlisted ? unlisted : "none");
    kg_arena_free(&scratch);
}

static void require_files(const struct kg_library *model, const struct kg_library_folder *folder)
{
    static const char *const kinds[] = { [KG_ABSENT] = "a link that leads to nothing",
                                         [KG_FOLDER] = "a folder",
                                         [KG_SPECIAL] = "a device, pipe or socket" };

    for (size_t i = 0; i < folder->files.count; i++) {
        const struct kg_library_file *file = folder->files.items[i];
        if (file->expected.kind && file->kind != KG_FILE)
            KG_INDEX_REPORT(model->check, KG_INDEX_NOT_A_FILE, file->path, "it is %s; %s",
                            kinds[file->kind], kg_library_without(model, file));
    }
}

void kg_index_check_contents(struct kg_indexed_library *indexed)
{
    struct kg_library *model = &indexed->model;

    for (size_t i = 0; i < model->folders.count; i++)
        require_files(model, model->folders.items[i]);
    for (size_t i = 0; i < indexed->listing.libraries.count; i++) {
        struct kg_listed_library *listed = indexed->listing.libraries.items[i];
        struct kg_library_file *shard = kg_library_find(indexed->top, listed->name, ".dat");
        if (!shard || listed->lacks_an_index)
            kg_check_skipped(model->check, &kg_index_rules[KG_INDEX_SOLUTION_MISMATCH],
                             kg_library_path(model, indexed->top, listed->name, ".dat"), NULL);
        else if (kg_library_is_catalog(indexed->top, shard))
            compare_solutions(model, listed, shard);
    }
}
