/* Words a library's summary for people. The report may come from a file, so any value may be
 * absent. */
#include <stdio.h>
#include <sys/param.h>

#include "validators/checkers/device_library/selection/problem.h"
#include "validators/checkers/device_library/support/support.h"
#include "validators/checkers/device_library/workload/workload.h"

/* No real library comes near these, and a table of more would be of no use. */
enum { MAX_GPUS = 64, MAX_TYPES = 200 };

/* A set of transposes has a bit for each of these. */
static const char *const pairs[] = { "NN", "NT", "TN", "TT", "NC", "TC", "CN", "CT", "CC" };
enum { REAL_PAIRS = 0xf, COMPLEX_PAIRS = 0x1ff };

struct gpu {
    const char *name;
    json_t *served, *figures, *change; /* each may be NULL */
};

struct view {
    struct kg_arena *arena;
    KG_VECTOR(struct gpu) gpus;
    struct kg_texts types;
};

static unsigned pairs_in(const json_t *cells, const char *types)
{
    unsigned set = 0;

    for (unsigned i = 0; i < KG_COUNT(pairs); i++)
        set |= (unsigned)kg_support_has(cells, types, pairs[i]) << i;
    return set;
}

static bool is_every_pair(unsigned set, const char *types)
{
    return set == (*types == 'c' ? COMPLEX_PAIRS : REAL_PAIRS);
}

static const char *spell_pairs(unsigned set, const char *types, struct kg_arena *arena)
{
    struct kg_texts names = { 0 };

    for (unsigned i = 0; i < KG_COUNT(pairs); i++) {
        if (set >> i & 1)
            KG_PUSH(arena, &names, pairs[i]);
    }
    return !set ? "–" : is_every_pair(set, types) ? "all" : kg_text_join(arena, &names, " ");
}

static const char *with_pairs(const char *types, unsigned set, struct kg_arena *arena)
{
    return is_every_pair(set, types)
               ? types
               : kg_arena_printf(arena, "%s (%s)", types, spell_pairs(set, types, arena));
}

/* Types are listed in the order of the words, with f16 first. */
static uint32_t rank_of(const char *types)
{
    char copy[64], *rest = copy;
    uint32_t rank = 0;

    snprintf(copy, sizeof copy, "%s", types);
    while (rest)
        rank = rank << 8 |
               kg_problem_word_named(strsep(&rest, "/"), KG_WORD_F16, KG_WORD_LAST_COMPUTE_TYPE);
    return rank;
}

static int compare_types(const void *left, const void *right)
{
    uint32_t a = rank_of(*(const char *const *)left), b = rank_of(*(const char *const *)right);
    return a != b ? (a > b) - (a < b) : kg_text_compare(left, right);
}

static void add_keys(struct kg_texts *keys, json_t *object, struct kg_arena *arena)
{
    const char *key;
    json_t *value;

    json_object_foreach(object, key, value) KG_PUSH(arena, keys, key);
}

/* gfx90a comes before gfx1100. */
static int compare_gpus(const void *left, const void *right)
{
    const char *a = *(const char *const *)left, *b = *(const char *const *)right;
    bool is_a_later = kg_text_starts_with(a, "gfx1"), is_b_later = kg_text_starts_with(b, "gfx1");

    return is_a_later != is_b_later ? is_a_later - is_b_later : strcmp(a, b);
}

static struct view view_of(const struct kg_report *report, struct kg_arena *arena)
{
    json_t *support = json_object_get(report->summary, "support"),
           *changes = json_object_get(report->changes, "gpus");
    struct view view = { .arena = arena };
    struct kg_texts names = { 0 };

    add_keys(&names, support, arena);
    add_keys(&names, changes, arena);
    kg_text_sort_unique(&names);
    KG_SORT(&names, compare_gpus);
    for (size_t i = 0; i < names.count && i < MAX_GPUS; i++) {
        struct gpu gpu = { names.items[i], json_object_get(support, names.items[i]),
                           json_object_get(json_object_get(report->summary, "gpus"),
                                           names.items[i]),
                           json_object_get(changes, names.items[i]) };
        KG_PUSH(arena, &view.gpus, gpu);
        add_keys(&view.types, gpu.served, arena);
        add_keys(&view.types, json_object_get(gpu.figures, "unjudged"), arena);
        add_keys(&view.types, json_object_get(gpu.change, "lost"), arena);
    }
    kg_text_sort_unique(&view.types);
    KG_SORT(&view.types, compare_types);
    view.types.count = MIN(view.types.count, MAX_TYPES);
    return view;
}

static const char *spell_figure(const json_t *figures, const char *key, struct kg_arena *arena)
{
    double value = json_number_value(json_object_get(figures, key));

    if (strcmp(key, "bytes") != 0)
        return kg_text_count(arena, (size_t)json_integer_value(json_object_get(figures, key)));
    return value < 1e6 ? kg_arena_printf(arena, "%.0f kB", value / 1e3)
                       : kg_arena_printf(arena, "%.1f MB", value / 1e6);
}

static const char *both_sides(const struct gpu *gpu, const char *key, struct kg_arena *arena)
{
    const char *before = spell_figure(json_object_get(gpu->change, "before"), key, arena);
    const char *after = spell_figure(gpu->figures, key, arena);

    return gpu->change && strcmp(before, after) != 0
               ? kg_arena_printf(arena, "%s → %s", before, after)
               : after;
}

/* The types of A, or xf32, each with the transposes that some set of types has for it. */
static const char *input_types(const struct view *view, const json_t *cells)
{
    struct kg_texts names = { 0 };

    for (enum kg_word word = KG_WORD_F16; word <= KG_WORD_XF32; word++) {
        unsigned set = 0;
        for (size_t i = 0; i < view->types.count; i++) {
            uint32_t rank = rank_of(view->types.items[i]);
            if (((rank & 0xff) == KG_WORD_XF32 ? KG_WORD_XF32 : rank >> 24) == word)
                set |= pairs_in(cells, view->types.items[i]);
        }
        if (set)
            KG_PUSH(view->arena, &names, with_pairs(kg_problem_word(word), set, view->arena));
    }
    return names.count ? kg_text_join(view->arena, &names, ", ") : "no type";
}

/* `key` is gained or lost. */
static const char *changed_types(const struct view *view, const struct gpu *gpu, const char *key)
{
    const json_t *cells = json_object_get(gpu->change, key);
    struct kg_texts names = { 0 };

    if (json_object_size(cells) && !(gpu->figures && json_object_get(gpu->change, "before")))
        return kg_arena_printf(view->arena, "the whole GPU, with %s", input_types(view, cells));
    for (size_t i = 0; i < view->types.count; i++) {
        unsigned set = pairs_in(cells, view->types.items[i]);
        if (set)
            KG_PUSH(view->arena, &names, with_pairs(view->types.items[i], set, view->arena));
    }
    return kg_text_join(view->arena, &names, ", ");
}

static const char *line_of(const struct view *view, const struct gpu *gpu)
{
    const char *solutions = both_sides(gpu, "solutions", view->arena);
    const char *gained = changed_types(view, gpu, "gained"),
               *lost = changed_types(view, gpu, "lost");
    struct kg_buffer line = { 0 };

    kg_buffer_printf(&line, "  %-8s %s solution%s, %s", gpu->name, solutions,
                     strcmp(solutions, "1") == 0 ? "" : "s", both_sides(gpu, "bytes", view->arena));
    if (gpu->served)
        kg_buffer_printf(&line, ": %s", input_types(view, gpu->served));
    if (json_object_get(gpu->figures, "unjudged"))
        kg_buffer_puts(&line, "; some types are unjudged");
    kg_buffer_printf(&line, "%s%s%s%s", *gained ? "; gained " : "", gained, *lost ? "; lost " : "",
                     lost);
    return kg_buffer_finish(&line, view->arena);
}

/* The matrix says which they are. */
static struct kg_cell count_types(const struct gpu *gpu, struct kg_arena *arena)
{
    size_t gained = json_object_size(json_object_get(gpu->change, "gained"));
    size_t lost = json_object_size(json_object_get(gpu->change, "lost"));
    const char *text = kg_text_count(arena, json_object_size(gpu->served));

    text = gained ? kg_arena_printf(arena, "%s, gains in %zu", text, gained) : text;
    text = lost ? kg_arena_printf(arena, "%s, losses in %zu", text, lost) : text;
    return (struct kg_cell){ text, lost ? KG_CELL_BAD : gained ? KG_CELL_GOOD : KG_CELL_PLAIN };
}

static void describe_gpus(const struct view *view, struct kg_contents *contents)
{
    static const char *columns[] = { "GPU", "Solutions", "Size", "Sets of types" };
    struct kg_arena *arena = view->arena;
    struct kg_grid grid = { "GPUs", .columns = { columns, .count = KG_COUNT(columns) } };

    KG_PUSH(arena, &contents->lines,
            kg_arena_printf(arena,
                            "Each GPU, and the input types that it serves at m = n = k = %d:",
                            KG_SUPPORT_SIZE));
    for (size_t i = 0; i < view->gpus.count; i++) {
        const struct gpu *gpu = &view->gpus.items[i];
        KG_PUSH(arena, &contents->lines, line_of(view, gpu));
        KG_PUSH(arena, &grid.cells, (struct kg_cell){ .text = gpu->name });
        KG_PUSH(arena, &grid.cells,
                (struct kg_cell){ .text = both_sides(gpu, "solutions", arena) });
        KG_PUSH(arena, &grid.cells, (struct kg_cell){ .text = both_sides(gpu, "bytes", arena) });
        KG_PUSH(arena, &grid.cells, count_types(gpu, arena));
    }
    KG_PUSH(arena, &contents->grids, grid);
}

static struct kg_cell cell_of(const struct gpu *gpu, const char *types, struct kg_arena *arena)
{
    unsigned now = pairs_in(gpu->served, types);
    unsigned gained = pairs_in(json_object_get(gpu->change, "gained"), types);
    unsigned lost = pairs_in(json_object_get(gpu->change, "lost"), types);
    const char *text = spell_pairs(now, types, arena);

    if (pairs_in(json_object_get(gpu->figures, "unjudged"), types))
        text = now ? kg_arena_printf(arena, "%s ?", text) : "?";
    if (!gained && !lost)
        return (struct kg_cell){ text, now ? KG_CELL_PLAIN : KG_CELL_FAINT };
    return (struct kg_cell){
        kg_arena_printf(arena, "%s → %s", spell_pairs((now & ~gained) | lost, types, arena), text),
        lost ? KG_CELL_BAD : KG_CELL_GOOD
    };
}

/* GPUs that serve the same share a column, so that the table fits a narrow screen. */
static void describe_matrix(const struct view *view, struct kg_contents *contents)
{
    struct kg_arena *arena = view->arena;
    struct kg_grid grid = { .title = "Types that each GPU serves" };
    KG_VECTOR(const struct gpu *) shown = { 0 };
    struct kg_texts contents_of_columns = { 0 };

    KG_PUSH(arena, &grid.columns, "A/B/D/compute");
    for (size_t at = 0; at < view->gpus.count; at++) {
        const struct gpu *gpu = &view->gpus.items[at];
        struct kg_texts cells = { 0 };
        size_t same = 0;
        for (size_t i = 0; i < view->types.count; i++)
            KG_PUSH(arena, &cells, cell_of(gpu, view->types.items[i], arena).text);
        const char *column = kg_text_join(arena, &cells, "|");
        while (same < shown.count && strcmp(contents_of_columns.items[same], column) != 0)
            same++;
        if (same < shown.count) {
            grid.columns.items[same + 1] =
                kg_arena_printf(arena, "%s %s", grid.columns.items[same + 1], gpu->name);
            continue;
        }
        KG_PUSH(arena, &shown, gpu);
        KG_PUSH(arena, &contents_of_columns, column);
        KG_PUSH(arena, &grid.columns, gpu->name);
    }
    for (size_t i = 0; i < view->types.count; i++) {
        KG_PUSH(arena, &grid.cells, (struct kg_cell){ .text = view->types.items[i] });
        for (size_t j = 0; j < shown.count; j++)
            KG_PUSH(arena, &grid.cells, cell_of(shown.items[j], view->types.items[i], arena));
    }
    const char *all = kg_text_join(arena, &contents_of_columns, "");
    grid.note = kg_arena_printf(
        arena,
        "A cell gives the transposes of A and B that have a kernel at m = n = k = %d, with no "
        "epilogue.%s",
        KG_SUPPORT_SIZE,
        strchr(all, '?') ? " A question mark stands for what could not be told." : "");
    grid.is_folded = !strstr(all, "→");
    KG_PUSH(arena, &contents->grids, grid);
}

void kg_support_describe(const struct kg_report *report, struct kg_contents *contents,
                         struct kg_arena *arena)
{
    struct view view = view_of(report, arena);

    if (view.gpus.count)
        describe_gpus(&view, contents);
    kg_workload_describe(report, contents, arena);
    if (view.types.count)
        describe_matrix(&view, contents);
}
