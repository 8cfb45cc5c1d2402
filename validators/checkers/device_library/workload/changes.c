/* The problems whose kernel has changed since the baseline. They are paired by what they are, since
 * the two runs may have had different logs. */
#include <ctype.h>
#include <inttypes.h>

#include "validators/checkers/device_library/workload/workload.h"
#include "validators/engine/model/change_tables.h"
#include "validators/engine/model/totals.h"

/* Each row holds two kernels' names. All are counted. */
enum { MAX_ROWS = 2000, MAX_DIFFERENCES_SHOWN = 4, MAX_PARAMETERS = 300 };

enum change { LOST, OTHER_KERNEL, GAINED, SAME };
static const char *const change_names[] = { "lost", "other_kernel", "gained", "same" };

/* A name such as Cijk_Ailk_Bljk_HHS_MT64x96x32_WG32_4_1 is a row of parameters. One begins at each
 * underscore before a letter, and its capitals are its key. */
static struct kg_texts parameters_of(const char *kernel, struct kg_arena *arena)
{
    struct kg_texts parameters = { 0 };

    for (const char *start = kernel, *at = kernel; *start && parameters.count < MAX_PARAMETERS;
         at++) {
        if (*at && !(*at == '_' && isalpha((unsigned char)at[1])))
            continue;
        KG_PUSH(arena, &parameters, kg_arena_strndup(arena, start, (size_t)(at - start)));
        start = *at ? at + 1 : at;
    }
    return parameters;
}

static size_t key_length(const char *parameter)
{
    size_t length = strspn(parameter, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");
    const char *value = parameter + length + (parameter[length] == 'n');

    return isdigit((unsigned char)*value) ? length : 0;
}

/* Releases add parameters to every name, so only those that both names have count, as in the diff
 * of logic. It is empty for the same kernel. */
static struct kg_texts differences(const char *before, const char *after, struct kg_arena *arena)
{
    struct kg_texts found = { 0 };
    size_t shared = 0;

    if (strcmp(before, after) == 0)
        return found;
    struct kg_texts old = parameters_of(before, arena), new = parameters_of(after, arena);
    for (size_t i = 0; i < old.count; i++) {
        size_t length = key_length(old.items[i]);
        for (size_t j = 0; length && j < new.count; j++) {
            if (!new.items[j] || *new.items[j] != *old.items[i] ||
                key_length(new.items[j]) != length ||
                memcmp(old.items[i], new.items[j], length) != 0)
                continue;
            if (strcmp(old.items[i], new.items[j]) != 0)
                KG_PUSH(arena, &found,
                        kg_arena_printf(arena, "%s → %s", old.items[i], new.items[j]));
            new.items[j] = NULL;
            shared++;
            break;
        }
    }
    /* Names of one release that are as long differ in some parameter that has no number. */
    if (found.count == 0 && (shared == 0 || old.count == new.count))
        KG_PUSH(arena, &found, "its name");
    return found;
}

static const char *text_in(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

/* It is NULL for a line that repeats an earlier one. */
static const char *problem_of(const struct kg_report *report, const json_t *answer,
                              struct kg_arena *arena)
{
    const json_t *problems =
        json_object_get(json_object_get(report->summary, "workload_log"), "problems");
    return text_in(problems,
                   kg_arena_printf(arena, "%" PRId64,
                                   (int64_t)json_integer_value(json_object_get(answer, "line"))));
}

static const char *key_of(const char *problem, const json_t *answer, struct kg_arena *arena)
{
    return kg_arena_printf(arena, "%s\n%s", kg_text_or(text_in(answer, "architecture"), ""),
                           problem);
}

/* Where the runtime takes any solution that fits, there is no kernel to compare. */
static enum change change_between(const json_t *old, const json_t *new, struct kg_arena *arena)
{
    const char *before = text_in(old, "kernel"), *after = text_in(new, "kernel");
    bool was_served = json_is_true(json_object_get(old, "served"));

    if (was_served != json_is_true(json_object_get(new, "served")))
        return was_served ? LOST : GAINED;
    if (before && after)
        return differences(before, after, arena).count ? OTHER_KERNEL : SAME;
    return before || after ? OTHER_KERNEL : SAME;
}

void kg_workload_compare(struct kg_changes *changes, const struct kg_report *before,
                         const struct kg_report *after)
{
    struct kg_arena arena = { 0 }, scratch = { 0 };
    json_int_t counts[SAME + 1] = { 0 };
    json_t *answer, *rows = json_array();
    struct kg_map earlier = { 0 };
    size_t i;

    json_array_foreach(json_object_get(before->summary, "workload"), i, answer)
    {
        const char *problem = problem_of(before, answer, &arena);
        if (problem && json_is_boolean(json_object_get(answer, "served")))
            kg_map_put(&earlier, &arena, key_of(problem, answer, &arena), answer);
    }
    json_array_foreach(json_object_get(after->summary, "workload"), i, answer)
    {
        kg_arena_reset(&scratch);
        const char *problem = problem_of(after, answer, &scratch);
        const json_t *old =
            problem ? kg_map_get(&earlier, key_of(problem, answer, &scratch)) : NULL;
        if (!old || !json_is_boolean(json_object_get(answer, "served")))
            continue;
        enum change change = change_between(old, answer, &scratch);
        if (counts[change]++ < MAX_ROWS && change != SAME)
            json_array_append_new(
                rows, json_pack("{sO sO? ss ss ss? ss?}", "line", json_object_get(answer, "line"),
                                "architecture", json_object_get(answer, "architecture"), "problem",
                                problem, "change", change_names[change], "before",
                                text_in(old, "kernel"), "after", text_in(answer, "kernel")));
    }
    json_t *figures = json_object();
    for (enum change change = LOST; change <= SAME; change++)
        json_object_set_new(figures, change_names[change], json_integer(counts[change]));
    json_object_set_new(figures, "problems", rows);
    if (counts[LOST] + counts[OTHER_KERNEL] + counts[GAINED] + counts[SAME] > 0)
        kg_totals_add(&changes->figures, json_pack("{sO}", "workload", figures));
    json_decref(figures);
    kg_arena_free(&scratch);
    kg_arena_free(&arena);
}

static const char *describe_difference(const char *before, const char *after,
                                       struct kg_arena *arena)
{
    if (!before || !after)
        return before ? "no table names one now, so any that fits is taken"
                      : "a table names it now; before, any that fitted was taken";
    struct kg_texts found = differences(before, after, arena);
    size_t more = found.count > MAX_DIFFERENCES_SHOWN ? found.count - MAX_DIFFERENCES_SHOWN : 0;

    found.count -= more;
    if (more)
        KG_PUSH(arena, &found, kg_arena_printf(arena, "and %zu more", more));
    return kg_text_join(arena, &found, ", ");
}

static int compare_rows(const void *left, const void *right)
{
    const struct kg_change_row *a = left, *b = right;
    int order = strcmp(a->cells[0], b->cells[0]);

    return order ? order : (a->line > b->line) - (a->line < b->line);
}

static struct kg_change_row row_of(const json_t *problem, enum change change,
                                   struct kg_arena *arena)
{
    const char *before = text_in(problem, "before"), *after = text_in(problem, "after");
    struct kg_change_row row = { .line = (uint32_t)json_integer_value(
                                     json_object_get(problem, "line")) };

    row.cells[0] = kg_text_or(text_in(problem, "architecture"), "");
    row.cells[1] = kg_text_or(text_in(problem, "problem"), "");
    row.cells[2] = change == OTHER_KERNEL ? describe_difference(before, after, arena) : NULL;
    if (before)
        KG_PUSH(arena, &row.details, kg_arena_printf(arena, "Before: %s", before));
    if (after)
        KG_PUSH(arena, &row.details, kg_arena_printf(arena, "After: %s", after));
    return row;
}

void kg_workload_describe_changes(const json_t *changes, struct kg_change_tables *tables,
                                  struct kg_arena *arena)
{
    static const char *const titles[] = { "Problems that lost their kernel",
                                          "Problems with another kernel",
                                          "Problems that are served now" };
    const json_t *figures = json_object_get(changes, "workload"), *problem;
    size_t counts[SAME + 1], i;

    if (!figures)
        return;
    for (enum change change = LOST; change <= SAME; change++)
        counts[change] = (size_t)json_integer_value(json_object_get(figures, change_names[change]));
    tables->totals =
        kg_arena_printf(arena,
                        "The workload's problems, counted for each GPU: %zu no longer served, %zu "
                        "with another kernel, %zu newly served, %zu as before.",
                        counts[LOST], counts[OTHER_KERNEL], counts[GAINED], counts[SAME]);
    for (enum change change = LOST; change < SAME; change++) {
        struct kg_change_table table = { titles[change],
                                         { "GPU", "Problem: m x n x k",
                                           change == OTHER_KERNEL ? "The kernel differs in"
                                                                  : NULL },
                                         .total = counts[change],
                                         .is_folded = change == GAINED };
        json_array_foreach(json_object_get(figures, "problems"), i, problem)
        {
            if (kg_text_equal(text_in(problem, "change"), change_names[change]) &&
                table.rows.count < table.total)
                KG_PUSH(arena, &table.rows, row_of(problem, change, arena));
        }
        KG_SORT(&table.rows, compare_rows);
        if (table.rows.count)
            KG_PUSH(arena, tables, table);
    }
}
