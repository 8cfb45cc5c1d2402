#include "server/store/reports.h"

#include "server/store/content.h"
#include "server/store/findings.h"
#include "server/store/sql.h"
#include "validators/engine/parts.h"
#include "validators/report/json.h"

/* Gives a new reference. */
static json_t *read_object(struct kg_store *store, const char *text)
{
    json_t *json = json_loads(text, JSON_ALLOW_NUL, NULL);

    if (!json_is_object(json))
        kg_sql_corrupt(store, "a report's options or summary is not JSON");
    return json;
}

static void read_contents(struct kg_store *store, struct kg_report *report,
                          enum kg_report_extent extent)
{
    struct kg_arena *arena = &report->arena;
    struct kg_query row = KG_QUERY(
        store, "SELECT options, summary, coverage FROM report WHERE run = ?", INT(report->run->id));

    while (kg_sql_next(&row)) {
        json_t *options = read_object(store, kg_sql_text(&row, NULL));
        kg_json_report_read_options(report, options);
        json_decref(options);
        json_object_update_new(
            report->summary,
            read_object(store, kg_content_get(store, kg_sql_int(&row), arena, NULL)));
        if (extent == KG_WITHOUT_FINDINGS)
            continue;
        report->coverage =
            kg_coverage_decode(kg_content_get(store, kg_sql_int(&row), arena, NULL), arena);
        report->findings = kg_store_get_findings(store, report->run->id, arena).list;
    }
}

static void read_parts(struct kg_store *store, struct kg_report *whole,
                       enum kg_report_extent extent)
{
    struct kg_runs parts = kg_store_list_parts(store, whole->run->id, &whole->arena);

    for (size_t i = 0; i < parts.count; i++)
        KG_PUSH(&whole->arena, &whole->parts, kg_store_get_report(store, &parts.items[i], extent));
    kg_parts_gather(whole);
}

struct kg_report *kg_store_get_report(struct kg_store *store, const struct kg_run *run,
                                      enum kg_report_extent extent)
{
    struct kg_report *report = kg_report_new(run->checker, run->target);

    report->run = kg_arena_copy(&report->arena, run, sizeof *run);
    report->folder = run->folder ? run->folder : ".";
    read_contents(store, report, extent);
    if (run->part_count)
        read_parts(store, report, extent);
    /* A whole keeps its verdict when retention has taken some of its parts. */
    report->status = run->status;
    report->error = run->error;
    report->errors = run->errors;
    report->warnings = run->warnings;
    report->truncated = run->truncated;
    report->compared = true;
    report->new_count = run->new_count;
    report->fixed_count = run->fixed_count;
    report->waived_count = run->waived_count;
    return report;
}

static void compare_with(struct kg_store *store, struct kg_report *report, int64_t id,
                         struct kg_findings *fixed)
{
    struct kg_run other;
    struct kg_report *before = kg_store_get_run(store, id, NULL, &report->arena, &other)
                                   ? kg_store_get_report(store, &other, KG_WITH_FINDINGS)
                                   : NULL;

    kg_gate_compare_parts(report, before, fixed);
    kg_report_free(before);
}

/* The parts of one whole may have found their baselines in several. */
static void compare_each_part(struct kg_store *store, struct kg_report *whole,
                              struct kg_findings *fixed)
{
    for (size_t i = 0; i < whole->parts.count; i++) {
        struct kg_report *part = whole->parts.items[i];
        struct kg_findings gone = { 0 };
        compare_with(store, part, part->run->baseline, &gone);
        for (size_t j = 0; j < gone.count; j++)
            kg_parts_lift(whole, i, &gone.items[j], fixed, &whole->arena);
    }
    kg_parts_gather(whole);
}

struct kg_report *kg_store_compare_runs(struct kg_store *store, const struct kg_run *run,
                                        int64_t other, struct kg_findings *fixed)
{
    struct kg_report *report = kg_store_get_report(store, run, KG_WITH_FINDINGS);

    if (run->part_count && other == run->baseline)
        compare_each_part(store, report, fixed);
    else
        compare_with(store, report, other, fixed);
    return report;
}
