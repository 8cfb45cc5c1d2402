#include "server/store/trends/private.h"

/* One run may backfill many nights. The files of one night lie within 12 hours. */
#define IN_ONE_NIGHT(one, other)                                                                   \
    " " one ".run = " other ".run AND abs(" one ".time - " other ".time) < 12 * 3600"

#define HAS_CHANGES(alert)                                                                         \
    " EXISTS (SELECT 1 FROM alert_change WHERE alert = " alert ".id AND vanished = false)"

/* A change that has not recovered joins no resolved alert, since that would open it again. */
static int64_t alert_for(struct kg_store *store, int64_t series,
                         const struct kg_raised_change *raised)
{
#define NEW_CHANGE                                                                                 \
    "(SELECT project, branch, ?1 AS run, ?2 AS time, ?3 AS result, ?5 AS recovery FROM series"     \
    " JOIN benchmark ON benchmark.id = series.benchmark WHERE series.id = ?4) AS new"
    const struct kg_change_point *point = &raised->point;
    const struct kg_value *values = KG_VALUES(INT(point->run), INT(point->time), INT(point->result),
                                              INT(series), INT(raised->recovery));
    static const char find[] =
        "SELECT a.id FROM " NEW_CHANGE " CROSS JOIN alert AS a ON a.branch = new.branch"
        " AND" IN_ONE_NIGHT("a", "new") " WHERE (new.recovery OR standing IS NOT false) "
                                        "AND" HAS_CHANGES("a") " ORDER BY a.id";
    static const char add[] = "INSERT INTO alert (project, branch, run, time, result)"
                              " SELECT project, branch, run, time, result FROM " NEW_CHANGE;
    int64_t alert = kg_sql_select_int(store, find, values);

    return alert ? alert : kg_sql_insert(store, add, values);
}

/* A step shows in some series a night later than in others. Whoever acknowledged the alert, or its
 * part in that benchmark, meant those too. */
static bool joins_acknowledged(struct kg_store *store, int64_t alert, int64_t series)
{
    return KG_SELECT_INT(store, "SELECT acknowledged FROM alert WHERE id = ?", INT(alert)) ||
           KG_SELECT_INT(store,
                         "SELECT 1 FROM alert_change AS c INDEXED BY alert_change_acknowledged"
                         " CROSS JOIN series AS s ON s.id = c.series"
                         " WHERE s.benchmark = (SELECT benchmark FROM series WHERE id = ?)"
                         " AND c.alert = ? AND acknowledged AND NOT vanished",
                         INT(series), INT(alert));
}

void kg_alert_groups_put_change(struct kg_store *store, int64_t series,
                                const struct kg_raised_change *raised)
{
    const struct kg_change_point *point = &raised->point;
    int64_t alert = raised->id ? raised->alert : alert_for(store, series, raised);
    bool acknowledged = !raised->id && joins_acknowledged(store, alert, series);

    KG_EXECUTE(store,
               "INSERT INTO alert_change (id, alert, series, metric, acknowledged, time, run,"
               " result, previous_result, level_before, level_after, vanished, recovery,"
               " reach_time, reach_run) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"
               " ON CONFLICT (id) DO UPDATE SET (time, run, result, previous_result, level_before,"
               " level_after, vanished, recovery, reach_time, reach_run)"
               " = (?6, ?7, ?8, ?9, ?10, ?11, ?12, ?13, ?14, ?15)",
               ID(raised->id), INT(alert), INT(series), TEXT(kg_metric_names[point->metric]),
               INT(acknowledged), INT(point->time), INT(point->run), INT(point->result),
               INT(point->previous_result), REAL(point->before), REAL(point->after),
               INT(raised->vanished), ID(raised->recovery), INT(raised->reach_time),
               INT(raised->reach_run));
    KG_EXECUTE(store, "UPDATE alert SET unsettled = true WHERE id = ? AND NOT unsettled",
               INT(alert));
}

/* An alert whose changes have all moved away follows most of them, to blame the right run. */
static bool follow_changes(struct kg_store *store, int64_t alert)
{
    static const char sql[] =
        "UPDATE alert AS a SET (run, time, result) = (SELECT run, time, min(result)"
        "  FROM alert_change WHERE alert = ?1 AND vanished = false"
        "  GROUP BY run, time ORDER BY count(*) DESC, time)"
        " WHERE id = ?1 AND" HAS_CHANGES("a") " AND NOT EXISTS (SELECT 1 FROM alert_change AS c"
                                              "  WHERE c.alert = ?1 AND vanished = false"
                                              "  AND" IN_ONE_NIGHT("c", "a") ")";

    return KG_EXECUTE(store, sql, INT(alert));
}

#define OTHER_ALERT_AT(night)                                                                      \
    "SELECT other.id FROM alert AS other WHERE other.id != a.id AND other.branch = a.branch"       \
    " AND" IN_ONE_NIGHT("other", night) " AND" HAS_CHANGES("other")

/* The older alert stays, since people have seen it. One that they have not seen yet is taken as
 * changes that join it. */
static void merge(struct kg_store *store, int64_t older, int64_t newer)
{
    const struct kg_value *both = KG_VALUES(INT(older), INT(newer));

    kg_sql_execute(store,
                   "UPDATE alert_change SET alert = ?1, acknowledged = acknowledged OR"
                   " (SELECT older.acknowledged AND newer.standing IS NULL FROM alert AS older,"
                   "  alert AS newer WHERE older.id = ?1 AND newer.id = ?2) WHERE alert = ?2",
                   both);
    kg_sql_execute(store,
                   "UPDATE alert SET unsettled = true, (acknowledged, standing) ="
                   " (SELECT alert.acknowledged AND (newer.acknowledged OR newer.standing IS NULL),"
                   "  iif(newer.standing, true, alert.standing) FROM alert AS newer"
                   "  WHERE newer.id = ?2) WHERE id = ?1",
                   both);
    KG_EXECUTE(store, "DELETE FROM alert WHERE id = ?", INT(newer));
}

/* A change that has moved to the run of another alert belongs there. */
static void hand_over_moved_changes(struct kg_store *store, int64_t alert)
{
    static const char sql[] = "WITH moved AS MATERIALIZED (SELECT c.id, (" OTHER_ALERT_AT(
        "c") ") AS destination"
             "  FROM alert AS a CROSS JOIN alert_change AS c ON c.alert = a.id"
             "  WHERE a.id = ? AND vanished = false AND NOT (" IN_ONE_NIGHT(
                 "c", "a") "))"
                           " SELECT * FROM moved WHERE destination";

    for (struct kg_query row = KG_QUERY(store, sql, INT(alert)); kg_sql_next(&row);) {
        int64_t change = kg_sql_int(&row), destination = kg_sql_int(&row);
        KG_EXECUTE(store, "UPDATE alert_change SET alert = ? WHERE id = ?", INT(destination),
                   INT(change));
        KG_EXECUTE(store, "UPDATE alert SET unsettled = true WHERE id = ?", INT(destination));
    }
}

static void regroup(struct kg_store *store, int64_t alert)
{
    static const char find_other[] =
        "SELECT (" OTHER_ALERT_AT("a") ") FROM alert AS a WHERE id = ? AND" HAS_CHANGES("a");
    int64_t other = follow_changes(store, alert) ? KG_SELECT_INT(store, find_other, INT(alert)) : 0;
    int64_t older = other && other < alert ? other : alert;

    if (other)
        merge(store, older, older == alert ? other : alert);
    hand_over_moved_changes(store, older);
}

/* Only this opens or resolves an alert. One that had recovered when it was found, as in a backfill,
 * does neither. */
static void open_or_resolve(struct kg_store *store, int64_t alert)
{
    bool stood = KG_SELECT_INT(store, "SELECT standing FROM alert WHERE id = ?", INT(alert));
    bool stands = KG_SELECT_INT(
        store,
        "SELECT 1 FROM alert_change WHERE alert = ? AND vanished = false AND recovery IS NULL",
        INT(alert));

    KG_EXECUTE(store, "UPDATE alert SET standing = ?, unsettled = false WHERE id = ?", INT(stands),
               INT(alert));
    if (stands != stood)
        kg_alert_events_add(store, alert, stands ? KG_ALERT_OPEN : KG_ALERT_RESOLVED);
}

static void for_each_ready(struct kg_store *store, int64_t analysed_to,
                           void (*act)(struct kg_store *, int64_t))
{
    /* Materialised, since the loop changes the table that the query reads. */
    static const char sql[] =
        "WITH ready AS MATERIALIZED (SELECT id FROM alert AS a WHERE unsettled AND NOT EXISTS"
        " (SELECT 1 FROM series AS s CROSS JOIN benchmark AS b ON b.id = s.benchmark"
        "  WHERE analysed != revision AND s.id > ? AND b.project = a.project"
        "  AND b.branch = a.branch) ORDER BY id) SELECT * FROM ready";

    for (struct kg_query row = KG_QUERY(store, sql, INT(analysed_to)); kg_sql_next(&row);)
        act(store, kg_sql_int(&row));
}

void kg_alert_groups_settle(struct kg_store *store, int64_t analysed_to)
{
    for_each_ready(store, analysed_to, regroup);
    for_each_ready(store, analysed_to, open_or_resolve);
}
