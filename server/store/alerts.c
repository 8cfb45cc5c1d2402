#include "server/store/alerts.h"

#include "server/store/sql.h"

#define JOIN_BENCHMARK                                                                             \
    " CROSS JOIN series AS s ON s.id = c.series CROSS JOIN benchmark AS b ON b.id = s.benchmark"

struct kg_alerts kg_store_list_alerts(struct kg_store *store, const struct kg_alert_filter *filter,
                                      const struct kg_page *page, struct kg_arena *arena)
{
    struct kg_alerts alerts = { 0 };
    struct kg_clauses clauses = { 0 };

    KG_CLAUSE(&clauses,
              "SELECT a.id, a.run, a.time, a.project, a.branch,"
              " (SELECT commit_id FROM result WHERE id = a.result), acknowledged, count(*),"
              " count(DISTINCT c.series) FROM alert AS a"
              " CROSS JOIN alert_change AS c ON c.alert = a.id" JOIN_BENCHMARK
              " WHERE vanished = false",
              NO_VALUES);
    KG_CLAUSE(&clauses, " AND a.id = ?", ID(filter->id));
    KG_CLAUSE(&clauses, " AND a.project = ?", TEXT(filter->of.project));
    kg_benchmark_filter_clauses(&clauses, &filter->of);
    if (filter->state != KG_ALERT_ANY)
        KG_CLAUSE(&clauses, " AND acknowledged = ?", INT(filter->state == KG_ALERT_ACKNOWLEDGED));
    if (page->has_cursor)
        KG_CLAUSE(&clauses, " AND a.id < ?", INT(page->cursor[0]));
    KG_CLAUSE(&clauses, " GROUP BY a.id ORDER BY a.id DESC LIMIT ?", INT(page->limit + 1));
    for (struct kg_query row = kg_sql_query_clauses(store, &clauses); kg_sql_next(&row);) {
        struct kg_alert alert = { .id = kg_sql_int(&row) };
        alert.run = kg_sql_int(&row);
        alert.time = kg_sql_int(&row);
        alert.project = kg_sql_text(&row, arena);
        alert.branch = kg_sql_text(&row, arena);
        alert.commit = kg_sql_text(&row, arena);
        alert.acknowledged = kg_sql_int(&row);
        alert.count = kg_sql_int(&row);
        alert.series_count = kg_sql_int(&row);
        KG_PUSH(arena, &alerts, alert);
    }
    return alerts;
}

struct kg_shift kg_shift_from(struct kg_query *row)
{
    struct kg_shift shift = { 0 };

    if (!kg_metric_named(kg_sql_text(row, NULL), &shift.metric))
        kg_sql_corrupt(row->store, "an alert has an unknown metric");
    shift.time = kg_sql_int(row);
    shift.run = kg_sql_int(row);
    shift.result = kg_sql_int(row);
    shift.previous_result = kg_sql_int(row);
    shift.before = kg_sql_real(row);
    shift.after = kg_sql_real(row);
    return shift;
}

struct kg_alert_changes kg_store_list_alert_changes(struct kg_store *store, int64_t alert,
                                                    const struct kg_benchmark_filter *filter,
                                                    const struct kg_page *page,
                                                    struct kg_arena *arena)
{
    struct kg_alert_changes changes = { 0 };
    struct kg_clauses clauses = { 0 };

    KG_CLAUSE(&clauses,
              "SELECT c.series, " KG_SHIFT_COLUMNS " FROM alert_change AS c" JOIN_BENCHMARK
              " WHERE c.alert = ? AND vanished = false",
              INT(alert));
    kg_benchmark_filter_clauses(&clauses, filter);
    KG_CLAUSE(&clauses,
              " ORDER BY min(level_before, level_after) / max(level_before, level_after), c.id"
              " LIMIT ? OFFSET ?",
              INT(page->limit + 1), INT(page->has_cursor ? page->cursor[0] : 0));
    for (struct kg_query row = kg_sql_query_clauses(store, &clauses); kg_sql_next(&row);) {
        struct kg_alert_change change;
        if (!kg_store_get_series(store, kg_sql_int(&row), NULL, arena, &change.series))
            continue;
        change.shift = kg_shift_from(&row);
        KG_PUSH(arena, &changes, change);
    }
    return changes;
}

void kg_store_acknowledge_alert(struct kg_store *store, int64_t id, const char *project,
                                bool acknowledged)
{
    kg_store_begin_write(store);
    KG_EXECUTE(store,
               "UPDATE alert SET acknowledged = ? WHERE id = ? AND project = coalesce(?, project)",
               INT(acknowledged), INT(id), TEXT(project));
    kg_store_commit(store);
}
