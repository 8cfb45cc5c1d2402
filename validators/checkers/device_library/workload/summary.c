/* What follows from a workload's summary alone, which may come from a file. */
#include "validators/checkers/device_library/workload/workload.h"
#include "validators/engine/model/parts.h"

const char *const kg_workload_keys[] = { "workload", "workload_log", NULL };

static size_t count_in(const json_t *object, const char *key)
{
    return (size_t)json_integer_value(json_object_get(object, key));
}

static json_t *log_of(const struct kg_report *report)
{
    return json_object_get(report->summary, "workload_log");
}

static const char *library_of(const struct kg_report *report)
{
    return json_string_value(json_object_get(log_of(report), "library"));
}

/* `other_library` is left with the GEMMs that no part has taken. If none took any, a pass would say
 * that the workload runs. */
void kg_workload_review(struct kg_report *report, const struct kg_report *whole)
{
    size_t left = count_in(log_of(report), "other_library"),
           taken = count_in(log_of(report), "gemms");

    for (size_t i = 0; i < kg_parts_count(whole) && left > 0; i++) {
        const struct kg_report *part = kg_parts_at(whole, i);
        size_t gemms = count_in(log_of(part), "gemms");
        if (gemms > 0 && !kg_text_equal(library_of(part), library_of(report))) {
            json_object_set_new(log_of(report), "other_library", json_integer(0));
            taken += gemms;
        }
    }
    if (left > 0 && taken == 0 && !report->error)
        kg_report_fail(
            report,
            kg_arena_printf(
                &report->arena,
                "nothing in the workload was judged: this is %s, and the log has no call of it",
                library_of(report)));
}

void kg_workload_describe(const struct kg_report *report, struct kg_contents *contents,
                          struct kg_arena *arena)
{
    static const char *columns[] = { "GPU", "Served", "No kernel", "Unjudged" };
    static const char *const keys[] = { "served", "unserved", "unjudged" };
    struct kg_grid grid = { "Problems of the workload",
                            .columns = { columns, .count = KG_COUNT(columns) } };
    size_t gemms = count_in(log_of(report), "gemms"),
           left = count_in(log_of(report), "other_library");
    size_t other_lines = count_in(log_of(report), "other_lines");
    struct kg_texts served = { 0 }, notes = { 0 };
    const char *gpu;
    json_t *counts;

    if (gemms == 0)
        return;
    json_object_foreach(json_object_get(log_of(report), "gpus"), gpu, counts)
    {
        KG_PUSH(arena, &served,
                kg_arena_printf(arena, "%s on %s", kg_text_count(arena, count_in(counts, "served")),
                                gpu));
        KG_PUSH(arena, &grid.cells, (struct kg_cell){ gpu, KG_CELL_PLAIN });
        for (size_t i = 0; i < KG_COUNT(keys); i++) {
            size_t count = count_in(counts, keys[i]);
            KG_PUSH(arena, &grid.cells,
                    (struct kg_cell){ kg_text_count(arena, count), i == 0  ? KG_CELL_PLAIN
                                                                   : count ? KG_CELL_BAD
                                                                           : KG_CELL_FAINT });
        }
    }
    if (left)
        KG_PUSH(arena, &notes,
                kg_arena_printf(arena, "%zu more went unjudged, since the target has no %s.", left,
                                kg_text_equal(library_of(report), "rocBLAS") ? "hipBLASLt"
                                                                             : "rocBLAS"));
    if (other_lines)
        KG_PUSH(arena, &notes,
                kg_arena_printf(arena, "%zu line%s no GEMM.", other_lines,
                                other_lines == 1 ? " is" : "s are"));
    grid.note = notes.count ? kg_text_join(arena, &notes, " ") : NULL;
    KG_PUSH(arena, &contents->lines,
            kg_arena_printf(arena, "Served of the workload's %s problem%s: %s.%s%s",
                            kg_text_count(arena, gemms), kg_text_plural(gemms),
                            served.count ? kg_text_join(arena, &served, ", ") : "none",
                            grid.note ? " " : "", kg_text_or(grid.note, "")));
    KG_PUSH(arena, &contents->grids, grid);
}
