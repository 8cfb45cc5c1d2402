#include "server/store/trends/analyses.h"

#include "server/store/trends/private.h"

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

struct kg_raised_changes kg_store_list_raised(struct kg_store *store, int64_t series,
                                              struct kg_arena *arena)
{
    struct kg_raised_changes list = { 0 };
    struct kg_query row = KG_QUERY(
        store,
        "SELECT id, alert, vanished, recovery, reach_time, reach_run, " KG_CHANGE_POINT_COLUMNS
        " FROM alert_change AS c WHERE series = ? ORDER BY id",
        INT(series));

    while (kg_sql_next(&row)) {
        struct kg_raised_change raised = { .id = kg_sql_int(&row) };
        raised.alert = kg_sql_int(&row);
        raised.vanished = kg_sql_int(&row);
        raised.recovery = kg_sql_int(&row);
        raised.reach_time = kg_sql_int(&row);
        raised.reach_run = kg_sql_int(&row);
        raised.point = kg_change_point_from(&row);
        KG_PUSH(arena, &list, raised);
    }
    return list;
}

bool kg_store_has_unsettled_alerts(struct kg_store *store)
{
    return KG_SELECT_INT(store, "SELECT 1 FROM alert WHERE unsettled", NO_VALUES);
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
            kg_alert_groups_put_change(store, analysis->series, &analysis->updates.items[update]);
    }
    kg_alert_groups_settle(store, analyses->count ? analyses->items[analyses->count - 1].series
                                                  : INT64_MAX);
    kg_store_commit(store);
}
