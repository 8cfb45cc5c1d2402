#include "server/store/history/reports.h"

#include <string.h>

#include "server/store/db/content.h"
#include "server/store/db/sql.h"
#include "server/store/runs/baselines.h"
#include "server/store/trends/timings.h"
#include "validators/engine/model/parts.h"
#include "validators/report/json.h"
#include "validators/report/json_changes.h"
#include "validators/report/json_timing.h"

/* Gives a new reference. */
static json_t *read_object(struct kg_store *store, const char *text)
{
    json_t *json = json_loads(text, JSON_ALLOW_NUL, NULL);

    if (!json_is_object(json))
        kg_sql_corrupt(store, "a part of a report is not JSON");
    return json;
}

static json_t *read_object_if_any(struct kg_store *store, const char *text)
{
    return text ? read_object(store, text) : NULL;
}

json_t *kg_store_get_inventory(struct kg_store *store, int64_t run)
{
    int64_t content = KG_SELECT_INT(store, "SELECT inventory FROM report WHERE run = ?", INT(run));
    struct kg_arena arena = { 0 };
    json_t *inventory =
        content ? read_object(store, kg_content_get(store, content, &arena, NULL)) : NULL;

    kg_arena_free(&arena);
    return inventory;
}

static void read_contents(struct kg_store *store, struct kg_report *report,
                          enum kg_report_extent extent)
{
    struct kg_arena *arena = &report->arena;
    int64_t run = report->run->id;
    struct kg_query row = KG_QUERY(
        store, "SELECT options, summary, changes, timing FROM report WHERE run = ?", INT(run));

    while (kg_sql_next(&row)) {
        json_t *options = read_object(store, kg_sql_text(&row, NULL));
        json_object_update_new(
            report->summary,
            read_object(store, kg_content_get(store, kg_sql_int(&row), arena, NULL)));
        json_t *changes = read_object_if_any(store, kg_sql_text(&row, NULL));
        json_t *timing = read_object_if_any(store, kg_sql_text(&row, NULL));
        kg_json_report_read_options(report, options);
        report->changes = kg_json_changes_read(changes, arena);
        report->timing = kg_json_timing_read(timing, arena);
        json_decref(options);
        json_decref(timing);
        json_decref(changes);
    }
    if (extent == KG_WITHOUT_FINDINGS)
        return;
    report->coverage = kg_store_get_coverage(store, run, arena);
    report->inventory = kg_store_get_inventory(store, run);
    report->findings = kg_store_get_findings(store, run, arena).list;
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

/* The comparison is repeated on a copy, since the run's own verdict stays as it was. */
static struct kg_findings fixed_since_baseline(struct kg_store *store, struct kg_report *report)
{
    struct kg_baseline_runs runs = kg_store_get_baseline(store, report->run, &report->arena);
    struct kg_findings before = kg_store_get_baseline_findings(store, &runs, &report->arena).list,
                       fixed = { 0 };
    struct kg_report *copy = kg_store_get_report(store, report->run, KG_WITH_FINDINGS);

    kg_gate_compare(copy, &before, &fixed);
    kg_arena_absorb(&report->arena, &copy->arena);
    kg_report_free(copy);
    return fixed;
}

struct kg_report *kg_store_compare_runs(struct kg_store *store, const struct kg_run *run,
                                        int64_t other, struct kg_findings *fixed)
{
    struct kg_report *report = kg_store_get_report(store, run, KG_WITH_FINDINGS);

    if (other != run->baseline) {
        compare_with(store, report, other, fixed);
        return report;
    }
    for (size_t i = 0; i < kg_parts_count(report); i++) {
        struct kg_report *part = kg_parts_at(report, i);
        struct kg_findings gone =
            part->fixed_count ? fixed_since_baseline(store, part) : (struct kg_findings){ 0 };
        for (size_t j = 0; j < gone.count; j++)
            kg_parts_lift(report, i, &gone.items[j], fixed, &report->arena);
    }
    return report;
}

/* Takes the reference. NULL gives NULL. */
static const char *json_text(json_t *json, struct kg_arena *arena)
{
    struct kg_buffer text = { 0 };

    if (!json)
        return NULL;
    kg_json_append(&text, json);
    return kg_buffer_finish(&text, arena);
}

static int64_t put_text(struct kg_store *store, const char *text)
{
    return text ? kg_content_put(store, text, strlen(text)) : 0;
}

void kg_store_put_report(struct kg_store *store, int64_t run, struct kg_report *report,
                         struct kg_stored_findings *findings, struct kg_arena *arena)
{
    int64_t list, marks;

    kg_store_put_findings(store, findings, &list, &marks, arena);
    KG_EXECUTE(
        store,
        "INSERT INTO report (run, options, changes, findings, marks, summary, coverage, inventory,"
        " timing, timed_series) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        INT(run), TEXT(json_text(kg_json_report_options(report), arena)),
        TEXT(json_text(kg_json_changes_write(report->changes), arena)), INT(list), INT(marks),
        INT(put_text(store, json_text(json_incref(report->summary), arena))),
        INT(put_text(store, kg_coverage_encode(&report->coverage, arena))),
        ID(put_text(store, json_text(json_incref(report->inventory), arena))),
        TEXT(json_text(kg_json_timing_write(report->timing), arena)),
        ID(kg_store_put_timed_series(store, report->timing)));
}
