#include "server/store/analyses.h"

#include "server/store/sql.h"

/* One run may backfill many nights. The files of one night lie within this many seconds. */
enum { ONE_NIGHT = 12 * 3600 };

int64_t kg_store_count_unanalysed(struct kg_store *store, const struct kg_benchmark_filter *filter)
{
    struct kg_clauses clauses = { 0 };
    int64_t count = 0;

    KG_CLAUSE(&clauses,
              "SELECT count(*) FROM series CROSS JOIN benchmark AS b ON b.id = series.benchmark"
              " WHERE analysed != revision",
              NO_VALUES);
    kg_benchmark_filter_clauses(&clauses, filter);
    for (struct kg_query row = kg_sql_query_clauses(store, &clauses); kg_sql_next(&row);)
        count = kg_sql_int(&row);
    return count;
}

struct kg_analyses kg_store_list_unanalysed(struct kg_store *store, int64_t after, size_t limit,
                                            struct kg_arena *arena)
{
    struct kg_analyses analyses = { 0 };
    struct kg_query row = KG_QUERY(store,
                                   "SELECT id, revision, points FROM series"
                                   " WHERE analysed != revision AND id > ? ORDER BY id LIMIT ?",
                                   INT(after), INT(limit));

    while (kg_sql_next(&row)) {
        struct kg_analysis analysis = { .series = kg_sql_int(&row) };
        analysis.revision = kg_sql_int(&row);
        analysis.points = kg_sql_int(&row);
        KG_PUSH(arena, &analyses, analysis);
    }
    return analyses;
}

struct kg_raised_list kg_store_list_raised(struct kg_store *store, int64_t series,
                                           struct kg_arena *arena)
{
    struct kg_raised_list list = { 0 };
    struct kg_query row = KG_QUERY(store,
                                   "SELECT id, alert, vanished, " KG_SHIFT_COLUMNS
                                   " FROM alert_change AS c WHERE series = ? ORDER BY id",
                                   INT(series));

    while (kg_sql_next(&row)) {
        struct kg_raised raised = { .id = kg_sql_int(&row) };
        raised.alert = kg_sql_int(&row);
        raised.vanished = kg_sql_int(&row);
        raised.shift = kg_shift_from(&row);
        KG_PUSH(arena, &list, raised);
    }
    return list;
}

/* The alert that a change at this place belongs to, or 0. One that has an alert already joins
 * another only if that leaves it as open or acknowledged as it is. */
static int64_t alert_at(struct kg_store *store, int64_t series, const struct kg_raised *raised)
{
    return KG_SELECT_INT(
        store,
        "SELECT id FROM alert WHERE run = ?1 AND time > ?2 - ?3 AND time < ?2 + ?3"
        " AND branch = (SELECT branch FROM series JOIN benchmark ON benchmark.id = series.benchmark"
        "  WHERE series.id = ?4)"
        " AND acknowledged = coalesce((SELECT acknowledged FROM alert WHERE id = ?5), acknowledged)"
        " ORDER BY id",
        INT(raised->shift.run), INT(raised->shift.time), INT(ONE_NIGHT), INT(series),
        INT(raised->alert));
}

static int64_t add_alert(struct kg_store *store, int64_t series, const struct kg_shift *shift)
{
    return KG_INSERT(store,
                     "INSERT INTO alert (project, branch, run, time, result)"
                     " SELECT project, branch, ?, ?, ? FROM series"
                     " JOIN benchmark ON benchmark.id = series.benchmark WHERE series.id = ?",
                     INT(shift->run), INT(shift->time), INT(shift->result), INT(series));
}

/* An alert whose changes have all moved away follows them, so that it blames the right run. */
static void follow_changes(struct kg_store *store, int64_t alert)
{
    KG_EXECUTE(store,
               "UPDATE alert SET (run, time, result) = (SELECT run, time, result FROM alert_change"
               "  WHERE alert = ?1 AND vanished = false) WHERE id = ?1"
               " AND EXISTS (SELECT 1 FROM alert_change WHERE alert = ?1 AND vanished = false)"
               " AND NOT EXISTS (SELECT 1 FROM alert_change AS c WHERE c.alert = ?1"
               "  AND vanished = false AND c.run = alert.run"
               "  AND c.time > alert.time - ?2 AND c.time < alert.time + ?2)",
               INT(alert), INT(ONE_NIGHT));
}

static void keep_raised(struct kg_store *store, int64_t series, const struct kg_raised *raised)
{
    const struct kg_shift *shift = &raised->shift;
    int64_t alert = alert_at(store, series, raised);

    if (!alert)
        alert = raised->alert ? raised->alert : add_alert(store, series, shift);
    KG_EXECUTE(store,
               "REPLACE INTO alert_change (id, alert, series, metric, time, run, result,"
               " previous_result, level_before, level_after, vanished)"
               " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
               ID(raised->id), INT(alert), INT(series), TEXT(kg_metric_names[shift->metric]),
               INT(shift->time), INT(shift->run), INT(shift->result), INT(shift->previous_result),
               REAL(shift->before), REAL(shift->after), INT(raised->vanished));
    if (raised->alert)
        follow_changes(store, raised->alert);
}

void kg_store_keep_analyses(struct kg_store *store, const struct kg_analyses *analyses)
{
    kg_store_begin_write(store);
    for (size_t i = 0; i < analyses->count; i++) {
        const struct kg_analysis *analysis = &analyses->items[i];
        if (!KG_EXECUTE(store,
                        "UPDATE series SET analysed = revision WHERE id = ? AND revision = ?",
                        INT(analysis->series), INT(analysis->revision)))
            continue;
        for (size_t update = 0; update < analysis->updates.count; update++)
            keep_raised(store, analysis->series, &analysis->updates.items[update]);
    }
    kg_store_commit(store);
}
