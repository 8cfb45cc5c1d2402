#include "server/store/trends/alerts.h"

#include "server/store/trends/private.h"
#include "validators/base/text.h"

#define JOIN_BENCHMARK                                                                             \
    " CROSS JOIN series AS s ON s.id = c.series CROSS JOIN benchmark AS b ON b.id = s.benchmark"

/* A change's state, as its number in kg_alert_state. An alert's is the least of its changes'. */
#define STATE "iif(recovery IS NULL, 1 + c.acknowledged, 3)"

/* A series that got slower has less throughput too, in bytes and in items. */
#define IS_DISTINCT                                                                                \
    "(c.metric IN ('noise_percent', 'time_seconds') OR NOT EXISTS (SELECT 1 FROM alert_change AS " \
    "o"                                                                                            \
    " WHERE o.series = c.series AND +o.alert = c.alert AND NOT o.vanished AND o.metric != "        \
    "c.metric"                                                                                     \
    " AND o.metric IN ('time_seconds', 'bytes_per_second')))"

static const char *const state_names[] = { [KG_ALERT_OPEN] = "open",
                                           [KG_ALERT_ACKNOWLEDGED] = "acknowledged",
                                           [KG_ALERT_RESOLVED] = "resolved" };

const char *kg_alert_state_name(enum kg_alert_state state)
{
    return state_names[state];
}

enum kg_alert_state kg_alert_state_named(const char *name)
{
    enum kg_alert_state state = KG_ALERT_RESOLVED;

    while (state != KG_ALERT_ANY && !kg_text_equal(state_names[state], name))
        state--;
    return state;
}

/* The latest of the results that a column of the alert's changes names. `preference` is SQL
 * that orders them first. */
static struct kg_moment latest_of(struct kg_store *store, const struct kg_alert *alert,
                                  const struct kg_benchmark_filter *filter, const char *column,
                                  const char *preference, struct kg_arena *arena)
{
    struct kg_clauses clauses = { 0 };
    int64_t result = 0;

    kg_buffer_printf(
        &clauses.sql,
        "SELECT r.id FROM alert AS a CROSS JOIN alert_change AS c ON c.alert = a.id" JOIN_BENCHMARK
        " CROSS JOIN result AS r ON r.id = c.%s",
        column);
    KG_CLAUSE(&clauses, " WHERE a.id = ? AND vanished = false", INT(alert->id));
    kg_benchmark_filter_clauses(&clauses, filter);
    kg_buffer_printf(&clauses.sql, " ORDER BY %s r.time DESC, r.run DESC LIMIT 1", preference);
    for (struct kg_query row = kg_sql_query_clauses(store, &clauses); kg_sql_next(&row);)
        result = kg_sql_int(&row);
    return kg_store_get_moment(store, result, arena);
}

static struct kg_alert alert_from(struct kg_query *row, const struct kg_benchmark_filter *filter,
                                  struct kg_arena *arena)
{
    struct kg_alert alert = { .id = kg_sql_int(row) };

    alert.run = kg_sql_int(row);
    alert.time = kg_sql_int(row);
    alert.project = kg_sql_text(row, arena);
    alert.branch = kg_sql_text(row, arena);
    alert.commit = kg_sql_text(row, arena);
    alert.state = (enum kg_alert_state)kg_sql_int(row);
    alert.stale = kg_sql_int(row);
    alert.series_count = kg_sql_int(row);
    alert.count = kg_sql_int(row);
    /* A change may have moved past the alert's run, and then its last good one is no use. */
    alert.last_good = latest_of(row->store, &alert, filter, "previous_result",
                                "(r.time, r.run) >= (a.time, a.run) OR c.run != a.run,", arena);
    if (alert.state == KG_ALERT_RESOLVED)
        alert.recovery = latest_of(row->store, &alert, filter, "recovery", "", arena);
    return alert;
}

struct kg_alerts kg_store_list_alerts(struct kg_store *store, const struct kg_alert_filter *filter,
                                      const struct kg_page *page, struct kg_arena *arena)
{
    struct kg_alerts alerts = { 0 };
    struct kg_clauses clauses = { 0 };

    KG_CLAUSE(&clauses,
              "SELECT a.id, a.run, a.time, a.project, a.branch,"
              " (SELECT commit_id FROM result WHERE id = a.result), min(" STATE ") AS state,"
              " max(s.due) FILTER (WHERE recovery IS NULL) < " KG_BRANCH_TIME ","
              " count(DISTINCT c.series), count(*) FILTER (WHERE NOT ? OR " IS_DISTINCT ")"
              " FROM alert AS a CROSS JOIN alert_change AS c ON c.alert = a.id" JOIN_BENCHMARK
              " WHERE vanished = false",
              INT(filter->distinct));
    KG_CLAUSE(&clauses, " AND a.id = ?", ID(filter->id));
    KG_CLAUSE(&clauses, " AND a.project = ?", TEXT(filter->of.project));
    kg_benchmark_filter_clauses(&clauses, &filter->of);
    /* This passes over the changes of past alerts, which are most. */
    if (filter->state == KG_ALERT_OPEN)
        KG_CLAUSE(&clauses, " AND (unsettled OR standing)", NO_VALUES);
    if (page->has_cursor)
        KG_CLAUSE(&clauses, " AND a.id < ?", INT(page->cursor[0]));
    KG_CLAUSE(&clauses, " GROUP BY a.id", NO_VALUES);
    KG_CLAUSE(&clauses, " HAVING state = ?", ID(filter->state));
    KG_CLAUSE(&clauses, " ORDER BY a.id DESC LIMIT ?", INT(page->limit + 1));
    for (struct kg_query row = kg_sql_query_clauses(store, &clauses); kg_sql_next(&row);)
        KG_PUSH(arena, &alerts, alert_from(&row, &filter->of, arena));
    return alerts;
}

struct kg_change_point kg_change_point_from(struct kg_query *row)
{
    struct kg_change_point point = { 0 };

    if (!kg_metric_named(kg_sql_text(row, NULL), &point.metric))
        kg_sql_corrupt(row->store, "an alert has an unknown metric");
    point.time = kg_sql_int(row);
    point.run = kg_sql_int(row);
    point.result = kg_sql_int(row);
    point.previous_result = kg_sql_int(row);
    point.before = kg_sql_real(row);
    point.after = kg_sql_real(row);
    return point;
}

struct kg_alert_changes kg_store_list_alert_changes(struct kg_store *store, int64_t alert,
                                                    const struct kg_alert_filter *filter,
                                                    const struct kg_page *page,
                                                    struct kg_arena *arena)
{
    struct kg_alert_changes changes = { 0 };
    struct kg_clauses clauses = { 0 };

    KG_CLAUSE(&clauses,
              "SELECT c.series, " STATE ", recovery, " KG_CHANGE_POINT_COLUMNS
              " FROM alert_change AS c" JOIN_BENCHMARK " WHERE c.alert = ? AND vanished = false",
              INT(alert));
    kg_benchmark_filter_clauses(&clauses, &filter->of);
    if (filter->distinct)
        KG_CLAUSE(&clauses, " AND " IS_DISTINCT, NO_VALUES);
    KG_CLAUSE(&clauses,
              " ORDER BY recovery IS NOT NULL,"
              " min(level_before, level_after) / max(level_before, level_after), c.id"
              " LIMIT ? OFFSET ?",
              INT(page->limit + 1), INT(page->has_cursor ? page->cursor[0] : 0));
    for (struct kg_query row = kg_sql_query_clauses(store, &clauses); kg_sql_next(&row);) {
        struct kg_alert_change change;
        if (!kg_store_get_series(store, kg_sql_int(&row), NULL, arena, &change.series))
            continue;
        change.state = (enum kg_alert_state)kg_sql_int(&row);
        change.recovery = kg_store_get_moment(store, kg_sql_int(&row), arena);
        change.point = kg_change_point_from(&row);
        KG_PUSH(arena, &changes, change);
    }
    return changes;
}

void kg_store_acknowledge_alert(struct kg_store *store, int64_t id,
                                const struct kg_benchmark_filter *filter, bool acknowledged)
{
    struct kg_clauses clauses = { 0 };

    kg_store_begin_write(store);
    KG_CLAUSE(&clauses,
              "UPDATE alert_change SET acknowledged = ? WHERE id IN (SELECT c.id"
              " FROM alert_change AS c" JOIN_BENCHMARK " WHERE c.alert = ?",
              INT(acknowledged), INT(id));
    kg_benchmark_filter_clauses(&clauses, filter);
    KG_CLAUSE(&clauses, ")", NO_VALUES);
    for (struct kg_query row = kg_sql_query_clauses(store, &clauses); kg_sql_next(&row);)
        continue;
    if (!acknowledged || (!filter->testbed && !filter->benchmark))
        KG_EXECUTE(store, "UPDATE alert SET acknowledged = ? WHERE id = ?", INT(acknowledged),
                   INT(id));
    kg_store_commit(store);
}
