#include "server/store/history/reports.h"

#include <string.h>

#include "server/store/db/content.h"
#include "server/store/db/sql.h"
#include "server/store/trends/timings.h"
#include "validators/engine/model/checker.h"
#include "validators/engine/model/parts.h"
#include "validators/report/json.h"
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

/* NULL for the content 0. */
static const char *get_text(struct kg_store *store, int64_t content, struct kg_arena *arena)
{
    return content ? kg_content_get(store, content, arena, NULL) : NULL;
}

static void drop_large_keys(struct kg_report *report)
{
    const struct kg_checker *checker = kg_checker_named(report->checker);

    for (size_t i = 0; checker && checker->large_keys && checker->large_keys[i]; i++) {
        json_object_del(report->summary, checker->large_keys[i]);
        json_object_del(report->changes, checker->large_keys[i]);
    }
}

static void read_contents(struct kg_store *store, struct kg_report *report,
                          enum kg_report_extent extent)
{
    struct kg_arena *arena = &report->arena;
    int64_t run = report->run->id;
    struct kg_query row = KG_QUERY(
        store,
        "SELECT options, summary, changes, timing, inventory, presence FROM report WHERE run = ?",
        INT(run));

    while (kg_sql_next(&row)) {
        json_t *options = read_object(store, kg_sql_text(&row, NULL));
        json_object_update_new(
            report->summary,
            read_object(store, kg_content_get(store, kg_sql_int(&row), arena, NULL)));
        report->changes = read_object_if_any(store, kg_sql_text(&row, NULL));
        json_t *timing = read_object_if_any(store, kg_sql_text(&row, NULL));
        kg_json_report_read_options(report, options);
        report->timing = kg_json_timing_read(timing, arena);
        json_decref(options);
        json_decref(timing);
        if (extent >= KG_WITH_INVENTORY)
            report->inventory = read_object_if_any(store, get_text(store, kg_sql_int(&row), arena));
        if (extent == KG_WITH_FINDINGS)
            kg_presence_decode(&report->presence, get_text(store, kg_sql_int(&row), arena), arena);
    }
    if (extent != KG_WITH_FINDINGS) {
        drop_large_keys(report);
        return;
    }
    report->coverage = kg_store_get_coverage(store, run, arena);
    report->findings = kg_store_get_findings(store, run, arena);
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

struct kg_report *kg_store_get_report_by_id(struct kg_store *store, int64_t run)
{
    struct kg_arena arena = { 0 };
    struct kg_run row;

    if (!kg_store_get_run(store, run, NULL, &arena, &row)) {
        kg_arena_free(&arena);
        return NULL;
    }
    struct kg_report *report = kg_store_get_report(store, &row, KG_WITH_FINDINGS);
    kg_arena_absorb(&report->arena, &arena);
    return report;
}

static bool any_reaches(const struct kg_coverage *coverages, size_t count,
                        const struct kg_finding *finding)
{
    for (size_t i = 0; i < count; i++) {
        if (kg_coverage_reaches(&coverages[i], finding))
            return true;
    }
    return false;
}

struct kg_report *kg_store_get_baseline_report(struct kg_store *store,
                                               const struct kg_baseline_runs *runs)
{
    struct kg_report *all = runs->count ? kg_store_get_report_by_id(store, runs->items[0]) : NULL;
    struct kg_map fingerprints = { 0 };

    if (!all || runs->count == 1)
        return all;
    struct kg_coverage *coverages = kg_arena_alloc(&all->arena, runs->count, sizeof *coverages);
    all->findings.count = 0;
    for (size_t i = 0; i < runs->count; i++) {
        struct kg_findings own = kg_store_get_findings(store, runs->items[i], &all->arena);
        int64_t presence =
            KG_SELECT_INT(store, "SELECT presence FROM report WHERE run = ?", INT(runs->items[i]));
        for (size_t j = 0; j < own.count; j++) {
            if (!any_reaches(coverages, i, &own.items[j]) &&
                kg_map_add(&fingerprints, &all->arena, own.items[j].fingerprint))
                KG_PUSH(&all->arena, &all->findings, own.items[j]);
        }
        kg_presence_decode(&all->presence, get_text(store, presence, &all->arena), &all->arena);
        coverages[i] = kg_store_get_coverage(store, runs->items[i], &all->arena);
    }
    kg_findings_sort(&all->findings);
    return all;
}

struct kg_report *kg_store_get_parts_report(struct kg_store *store, int64_t whole,
                                            const char *suite)
{
    if (!KG_SELECT_INT(store, "SELECT part_count FROM run WHERE id = ? AND suite = ?", INT(whole),
                       TEXT(suite)))
        return NULL;
    struct kg_report *report = kg_report_new("auto", ".");
    struct kg_runs parts = kg_store_list_parts(store, whole, &report->arena);

    for (size_t i = 0; i < parts.count; i++) {
        if (!parts.items[i].excluded)
            KG_PUSH(&report->arena, &report->parts,
                    kg_store_get_report(store, &parts.items[i], KG_WITH_INVENTORY));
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
                         const struct kg_report *const *earlier)
{
    struct kg_findings *findings =
        report->parts.count ? &(struct kg_findings){ 0 } : &report->findings;
    struct kg_arena arena = { 0 };
    int64_t list, marks;

    kg_store_put_findings(store, findings, earlier, &list, &marks);
    KG_EXECUTE(
        store,
        "INSERT INTO report (run, options, changes, findings, marks, summary, coverage, inventory,"
        " presence, timing, timed_series) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        INT(run), TEXT(json_text(kg_json_report_options(report), &arena)),
        TEXT(json_text(json_incref(report->changes), &arena)), INT(list), INT(marks),
        INT(put_text(store, json_text(json_incref(report->summary), &arena))),
        INT(put_text(store, kg_coverage_encode(&report->coverage, &arena))),
        ID(put_text(store, json_text(json_incref(report->inventory), &arena))),
        ID(put_text(store, kg_presence_encode(&report->presence, findings, &arena))),
        TEXT(json_text(kg_json_timing_write(report->timing), &arena)),
        ID(kg_store_put_timed_series(store, report->parts.count ? NULL : report->timing)));
    for (size_t i = 0; i < findings->count; i++) {
        if (kg_finding_is_change(&findings->items[i]))
            KG_EXECUTE(store, "INSERT OR IGNORE INTO change_finding VALUES (?, ?, ?)",
                       TEXT(findings->items[i].fingerprint), INT(run), INT(findings->items[i].row));
    }
    kg_arena_free(&arena);
}
