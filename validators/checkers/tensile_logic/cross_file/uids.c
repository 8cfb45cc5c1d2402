#include "validators/checkers/tensile_logic/cross_file/cross_file.h"

#include <inttypes.h>
#include <stdlib.h>

/* file->uids holds these side by side. */
struct uid {
    uint64_t value;
    uint32_t file; /* its position, once all files are known */
    uint32_t line;
};

static const char repeat_subject[] = "repeated";

static bool parse(const struct kg_node *node, uint64_t *value)
{
    static const char digits[62] = "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";

    if (kg_node_type(node) != KG_STRING || node->size < 3 || node->text[0] != '0' ||
        (node->text[1] != 'u' && node->text[1] != 'U') || node->text[2] == '0')
        return false;
    *value = 0;
    for (size_t i = 2; i < node->size; i++) {
        const char *digit = memchr(digits, node->text[i], sizeof digits);
        if (!digit || __builtin_mul_overflow(*value, sizeof digits, value) ||
            __builtin_add_overflow(*value, (uint64_t)(digit - digits), value))
            return false;
    }
    return true;
}

/* The position is SIZE_MAX for the defaults. */
static void note(struct kg_logic_context *ctx, size_t position, const struct kg_node *node,
                 const char *expected)
{
    KG_LOGIC_ADD_PLACE(ctx, KG_LOGIC_SOLUTION_UID,
                       position == SIZE_MAX ? kg_place_key(NULL, "defaults")
                                            : kg_logic_solution_key(ctx, position),
                       node->line, "SolutionUID is %s; expected %s",
                       kg_node_describe(ctx->arena, node), expected);
}

void kg_logic_uids_check(struct kg_logic_context *ctx)
{
    const struct kg_node *shared = kg_node_get(ctx->document.default_solution, "SolutionUID");
    struct uid uid = { 0 };

    if (shared)
        note(ctx, SIZE_MAX, shared, "none in DefaultSolution");
    for (size_t i = 0; i < ctx->document.solutions.count; i++) {
        const struct kg_logic_entry *entry = &ctx->document.solutions.items[i];
        const struct kg_node *node = kg_logic_document_setting(entry, KG_KEY_UID);
        if (!node)
            continue;
        if (!parse(node, &uid.value)) {
            note(ctx, i, node, "0u and a number from 1 to 2^64-1 in base 62, with no leading zero");
            continue;
        }
        if (!kg_logic_document_setting(entry, KG_KEY_INDEX))
            note(ctx, i, node, "a SolutionIndex beside it");
        uid.line = node->line;
        kg_buffer_append(&ctx->file->uids, &uid, sizeof uid);
    }
}

static int by_value_then_place(const void *left, const void *right)
{
    const struct uid *a = left, *b = right;

    if (a->value != b->value)
        return a->value < b->value ? -1 : 1;
    if (a->file != b->file)
        return a->file < b->file ? -1 : 1;
    return (a->line > b->line) - (a->line < b->line);
}

static int by_line(const void *left, const void *right)
{
    const struct kg_place *a = left, *b = right;
    return (a->line > b->line) - (a->line < b->line);
}

/* Each file gets one finding, for those of its UIDs that an earlier solution of the tree has. */
static void report_repeats(const struct kg_logic_run *run, const struct uid *uids, size_t count)
{
    struct kg_arena arena = { 0 };
    struct kg_places *by_file = kg_arena_alloc(&arena, run->files.count, sizeof *by_file);

    for (size_t i = 1, original = 0; i < count; i++) {
        if (uids[i].value != uids[original].value)
            original = i;
        else
            kg_places_add(&by_file[uids[i].file], &arena,
                          kg_place_key(NULL, kg_arena_printf(&arena, "%" PRIu64, uids[i].value)),
                          uids[i].line,
                          kg_arena_printf(&arena, "this SolutionUID is also at line %u of %s",
                                          uids[original].line,
                                          run->files.items[uids[original].file].path));
    }
    for (size_t i = 0; i < run->files.count; i++) {
        struct kg_places *repeats = &by_file[i];
        KG_SORT(repeats, by_line);
        if (repeats->count)
            kg_check_report(run->check, &kg_logic_rules[KG_LOGIC_SOLUTION_UID],
                            &(struct kg_where){ run->files.items[i].path, repeats->items->line,
                                                .subject = repeat_subject,
                                                .count = (uint32_t)repeats->count,
                                                .places = repeats },
                            "%s", repeats->items->message);
    }
    kg_arena_free(&arena);
}

void kg_logic_uids_compare(struct kg_logic_run *run)
{
    struct kg_buffer all = { 0 };
    bool saw_all = true;

    for (struct kg_logic_file *file = run->files.items; file < run->files.items + run->files.count;
         file++) {
        saw_all = saw_all && (file->was_read || !file->counts.files);
        for (size_t i = 0; i < file->uids.length / sizeof(struct uid); i++)
            ((struct uid *)file->uids.data)[i].file = (uint32_t)(file - run->files.items);
        if (file->uids.length)
            kg_buffer_append(&all, file->uids.data, file->uids.length);
        kg_buffer_free(&file->uids);
    }
    /* A file that broke may be the one that had a UID first. */
    if (!saw_all)
        kg_check_skipped(run->check, &kg_logic_rules[KG_LOGIC_SOLUTION_UID], NULL, repeat_subject);
    size_t count = all.length / sizeof(struct uid);
    kg_arena_sort(all.data, count, sizeof(struct uid), by_value_then_place);
    if (count > 1)
        report_repeats(run, (const struct uid *)all.data, count);
    kg_buffer_free(&all);
}
