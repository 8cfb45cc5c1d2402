/* Turns `changes` into a line of totals and tables, the worst first. */
#include "validators/checkers/tensile_logic/diff/private.h"

#include <math.h>

#include "validators/engine/model/totals.h"

enum { DIFFERENCES_IN_A_CELL = 4 };

struct describer {
    const json_t *files;
    struct kg_change_tables *tables;
    struct kg_arena *arena;
};

struct listed_row {
    const json_t *file, *row;
    double gain;
    size_t order;
};

static int biggest_fall_first(const void *left, const void *right)
{
    const struct listed_row *a = left, *b = right;
    double x = isnan(a->gain) ? INFINITY : a->gain, y = isnan(b->gain) ? INFINITY : b->gain;

    return x != y ? (x > y) - (x < y) : (a->order > b->order) - (a->order < b->order);
}

static const char *speeds_of(const struct listed_row *listed, struct kg_arena *arena)
{
    const char *before = kg_logic_words_speed(listed->row, "before", arena),
               *after = kg_logic_words_speed(listed->row, "after", arena);

    if (kg_logic_words_row_is(listed->row, KG_ROW_REMOVED))
        return before;
    if (kg_logic_words_row_is(listed->row, KG_ROW_ADDED) || strcmp(before, after) == 0)
        return after;
    return isnan(listed->gain)
               ? kg_arena_printf(arena, "%s → %s", before, after)
               : kg_arena_printf(arena, "%s → %s (%+.1f%%)", before, after, listed->gain);
}

static struct kg_change_row row_of(const struct listed_row *listed, struct kg_arena *arena)
{
    const json_t *json = listed->row;
    const char *before = kg_logic_words_text(json_object_get(json, "before"), "kernel"),
               *after = kg_logic_words_text(json_object_get(json, "after"), "kernel");
    struct kg_change_row row = {
        .cells = { kg_logic_words_text(listed->file, "problem"), kg_logic_words_size(json, arena),
                   speeds_of(listed, arena),
                   kg_logic_words_differences(json, DIFFERENCES_IN_A_CELL, arena) },
        .path = kg_logic_words_text(listed->file, "path"),
        .line = (uint32_t)kg_logic_words_count(json, "line"),
    };

    if (*before)
        KG_PUSH(arena, &row.details, kg_arena_printf(arena, "Before: %s", before));
    if (*after)
        KG_PUSH(arena, &row.details, kg_arena_printf(arena, "After: %s", after));
    if (json_object_size(json_object_get(json, "differences")) > DIFFERENCES_IN_A_CELL)
        KG_PUSH(arena, &row.details, kg_logic_words_differences(json, SIZE_MAX, arena));
    return row;
}

/* A row stands only in the table of its worst change. */
static bool is_worst(const json_t *row, enum kg_logic_row_change change)
{
    return kg_text_equal(json_string_value(json_array_get(json_object_get(row, "changes"), 0)),
                         kg_logic_row_change_names[change]);
}

static void add_sizes(struct describer *describer, enum kg_logic_row_change change,
                      struct kg_change_table table)
{
    struct kg_arena *arena = describer->arena;
    KG_VECTOR(struct listed_row) rows = { 0 };
    size_t in_other_tables = 0;

    for (size_t i = 0; i < json_array_size(describer->files); i++) {
        const json_t *file = json_array_get(describer->files, i), *row;
        table.total += kg_logic_words_count(json_object_get(file, "counts"),
                                            kg_logic_row_change_names[change]);
        for (size_t j = 0; (row = json_array_get(json_object_get(file, "rows"), j)); j++) {
            if (is_worst(row, change))
                KG_PUSH(arena, &rows,
                        (struct listed_row){ file, row, kg_logic_words_gain(row), rows.count });
            else
                in_other_tables += kg_logic_words_row_is(row, change);
        }
    }
    KG_SORT(&rows, biggest_fall_first);
    for (size_t i = 0; i < rows.count; i++)
        KG_PUSH(arena, &table.rows, row_of(&rows.items[i], arena));
    table.total -= in_other_tables;
    if (in_other_tables)
        table.title =
            kg_arena_printf(arena, "%s, besides the %zu above", table.title, in_other_tables);
    if (table.total)
        KG_PUSH(arena, describer->tables, table);
}

/* Returns how many files have such a change. */
static size_t add_headers(struct describer *describer)
{
    static const char *const parts[] = { "header", "problem_type" };
    struct kg_change_table table = { "Changed headers and problem types",
                                     { "Problem", "Key", "Before", "After" },
                                     .rule = &kg_logic_change_rules[KG_LOGIC_CHANGED_HEADER] };
    size_t files = 0;

    for (size_t i = 0; i < json_array_size(describer->files); i++) {
        const json_t *file = json_array_get(describer->files, i), *change;
        for (size_t part = 0; part < KG_COUNT(parts); part++) {
            for (size_t j = 0; (change = json_array_get(json_object_get(file, parts[part]), j));
                 j++)
                KG_PUSH(
                    describer->arena, &table.rows,
                    (struct kg_change_row){
                        { kg_logic_words_text(file, "problem"), kg_logic_words_text(change, "key"),
                          kg_logic_words_text(change, "before"), kg_logic_words_new_value(change) },
                        kg_logic_words_text(file, "path"),
                        .line = (uint32_t)kg_logic_words_count(change, "line") });
        }
        files += table.rows.count > table.total;
        table.total = table.rows.count;
    }
    if (table.total)
        KG_PUSH(describer->arena, describer->tables, table);
    return files;
}

/* Words the counts of one file, or their sums. */
static void add_counts(struct kg_texts *pieces, const json_t *sizes, const json_t *kernels,
                       struct kg_arena *arena)
{
    const struct {
        size_t count;
        const char *noun, *change;
    } counts[] = {
        { kg_logic_words_count(sizes, "slower"), "size", "slower" },
        { kg_logic_words_count(sizes, "removed"), "size", "dropped" },
        { kg_logic_words_count(sizes, "other_kernel"), "size", "with another kernel" },
        { kg_logic_words_count(sizes, "added"), "size", "added" },
        { kg_logic_words_count(sizes, "unmeasured"), "speed", "no longer measured" },
        { kg_logic_words_count(kernels, "removed"), "kernel", "for any size removed" },
        { kg_logic_words_count(kernels, "added"), "kernel", "for any size added" },
    };

    for (size_t i = 0; i < KG_COUNT(counts); i++) {
        if (counts[i].count)
            KG_PUSH(arena, pieces,
                    kg_arena_printf(arena, "%zu %s%s %s", counts[i].count, counts[i].noun,
                                    kg_text_plural(counts[i].count), counts[i].change));
    }
}

static const char *file_in_words(const json_t *file, struct kg_arena *arena)
{
    const char *change = kg_logic_words_text(file, "change");
    const json_t *solutions = json_object_get(file, "solutions");
    size_t before = kg_logic_words_count(solutions, "before"),
           after = kg_logic_words_count(solutions, "after");
    struct kg_texts pieces = { 0 };

    if (strcmp(change, "renamed") == 0)
        KG_PUSH(arena, &pieces,
                kg_arena_printf(arena, "renamed from %s", kg_logic_words_text(file, "old_path")));
    else if (strcmp(change, "edited") != 0)
        KG_PUSH(arena, &pieces, kg_arena_printf(arena, "file %s", change));
    if (json_is_false(json_object_get(file, "readable")))
        KG_PUSH(arena, &pieces, "not compared, since it is broken on one side");
    if (json_array_size(json_object_get(file, "header")))
        KG_PUSH(arena, &pieces, "header changed");
    if (json_array_size(json_object_get(file, "problem_type")))
        KG_PUSH(arena, &pieces, "problem type changed");
    add_counts(&pieces, json_object_get(file, "counts"), json_object_get(file, "kernels"), arena);
    if (before != after)
        KG_PUSH(arena, &pieces, kg_arena_printf(arena, "solutions %zu → %zu", before, after));
    return kg_text_join(arena, &pieces, ", ");
}

static void add_files(struct describer *describer)
{
    struct kg_change_table table = { "Files",
                                     { "Problem", "Change" },
                                     .total = json_array_size(describer->files),
                                     .is_of_files = true };

    for (size_t i = 0; i < table.total; i++) {
        const json_t *file = json_array_get(describer->files, i);
        KG_PUSH(describer->arena, &table.rows,
                (struct kg_change_row){
                    { kg_logic_words_text(file, "problem"), file_in_words(file, describer->arena) },
                    .path = kg_logic_words_text(file, "path") });
    }
    if (table.total)
        KG_PUSH(describer->arena, describer->tables, table);
}

static void add_file_count(struct kg_texts *pieces, size_t count, const char *what,
                           struct kg_arena *arena)
{
    if (count)
        KG_PUSH(arena, pieces,
                kg_arena_printf(arena, "%zu file%s %s", count, kg_text_plural(count), what));
}

static size_t count_files(const struct describer *describer, const char *change)
{
    size_t count = 0;

    for (size_t i = 0; i < json_array_size(describer->files); i++)
        count += kg_text_equal(kg_logic_words_text(json_array_get(describer->files, i), "change"),
                               change);
    return count;
}

static const char *totals_of(const struct describer *describer, size_t changed_headers,
                             size_t rewritten)
{
    static const char *const file_changes[] = { "removed", "added", "renamed" };
    struct kg_arena *arena = describer->arena;
    json_t *sizes = NULL, *kernels = NULL;
    struct kg_texts pieces = { 0 };
    size_t broken = 0;

    for (size_t i = 0; i < json_array_size(describer->files); i++) {
        const json_t *file = json_array_get(describer->files, i);
        kg_totals_add(&sizes, json_incref(json_object_get(file, "counts")));
        kg_totals_add(&kernels, json_incref(json_object_get(file, "kernels")));
        broken += json_is_false(json_object_get(file, "readable"));
    }
    add_counts(&pieces, sizes, kernels, arena);
    json_decref(sizes);
    json_decref(kernels);
    add_file_count(&pieces, changed_headers, "with another header or problem type", arena);
    add_file_count(&pieces, broken, "too broken to compare", arena);
    if (pieces.count == 0)
        KG_PUSH(arena, &pieces, "No size or header has changed");
    for (size_t i = 0; i < KG_COUNT(file_changes); i++)
        add_file_count(&pieces, count_files(describer, file_changes[i]), file_changes[i], arena);
    add_file_count(&pieces, rewritten, "edited with no such effect", arena);
    return kg_arena_printf(arena, "%s.", kg_text_join(arena, &pieces, ", "));
}

void kg_logic_diff_describe(const json_t *changes, struct kg_change_tables *tables,
                            struct kg_arena *arena)
{
    static const char size[] = "M x N x batch x K", differences[] = "The kernel differs in";
    struct describer describer = { json_object_get(changes, "files"), tables, arena };

    if (!describer.files)
        return;
    add_sizes(&describer, KG_ROW_SLOWER,
              (struct kg_change_table){ "Slower sizes",
                                        { "Problem", size, "Speed", differences },
                                        .rule = &kg_logic_change_rules[KG_LOGIC_SLOWER_SIZE] });
    add_sizes(&describer, KG_ROW_REMOVED,
              (struct kg_change_table){ "Dropped sizes",
                                        { "Problem", size, "Speed before" },
                                        .rule = &kg_logic_change_rules[KG_LOGIC_DROPPED_SIZE] });
    size_t changed_headers = add_headers(&describer);
    add_sizes(&describer, KG_ROW_OTHER_KERNEL,
              (struct kg_change_table){ "Sizes with another kernel",
                                        .columns = { "Problem", size, "Speed", differences } });
    add_sizes(&describer, KG_ROW_UNMEASURED,
              (struct kg_change_table){ "Sizes whose speed is no longer measured",
                                        .columns = { "Problem", size, "Speed" } });
    add_sizes(
        &describer, KG_ROW_ADDED,
        (struct kg_change_table){ "Added sizes", { "Problem", size, "Speed" }, .is_folded = true });
    add_files(&describer);
    tables->totals =
        totals_of(&describer, changed_headers, kg_logic_words_count(changes, "rewritten_files"));
}
