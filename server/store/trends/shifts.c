#include "server/store/trends/shifts.h"

#include <math.h>

#include "server/store/trends/private.h"
#include "validators/base/statistics.h"
#include "validators/base/text.h"

/* The median of this many series is within an eighth of their scatter of the median of all. */
enum { SERIES_SAMPLED = 101 };

/* This many values make the old level. */
enum { VALUES_BEFORE = 15 };

/* Where a series has its point of the run. */
struct point {
    int64_t series, time, run;
};

struct points {
    struct point *items;
    size_t count, capacity;
};

#define METRICS "SELECT run, noise_percent, time_seconds, bytes_per_second, items_per_second"

/* The median of the query's values. With a run, it is NaN unless the first is that run's. */
static double level_of(struct kg_query rows, enum kg_metric metric, int64_t first_run)
{
    double values[VALUES_BEFORE];
    size_t count = 0;

    while (count < KG_COUNT(values) && kg_sql_next(&rows)) {
        if (kg_sql_int(&rows) != first_run && first_run && count == 0)
            break;
        rows.column += (int)metric;
        values[count] = kg_sql_real(&rows);
        count += !isnan(values[count]);
    }
    kg_sql_close(&rows);
    return kg_statistics_median(values, count);
}

static double shift_at(struct kg_store *store, const struct kg_shifts_query *query,
                       const struct point *point)
{
    double after = level_of(
        KG_QUERY(store,
                 METRICS " FROM measurement WHERE series = ? AND (time, run) >= (?, ?)"
                         " AND NOT excluded ORDER BY time, run LIMIT ?",
                 INT(point->series), INT(point->time), INT(point->run), INT(query->values)),
        query->metric, point->run);
    double before = level_of(
        KG_QUERY(store,
                 METRICS " FROM measurement WHERE series = ? AND (time, run) < (?, ?)"
                         " AND NOT excluded ORDER BY time DESC, run DESC LIMIT ?",
                 INT(point->series), INT(point->time), INT(point->run), INT(VALUES_BEFORE)),
        query->metric, 0);

    return log(after / before);
}

static struct kg_shifts shifts_of(struct kg_store *store, const struct kg_shifts_query *query,
                                  const char *testbed, const struct points *points,
                                  struct kg_arena *arena)
{
    size_t sampled = points->count < SERIES_SAMPLED ? points->count : SERIES_SAMPLED;
    struct kg_shifts shifts = { testbed, .metric = query->metric };

    for (size_t i = 0; i < sampled; i++) {
        double shift = shift_at(store, query, &points->items[i * points->count / sampled]);
        if (isfinite(shift))
            KG_PUSH(arena, &shifts, shift);
    }
    return shifts;
}

struct kg_shifts_list kg_store_list_shifts(struct kg_store *store,
                                           const struct kg_shifts_query *query,
                                           struct kg_arena *arena)
{
    struct kg_query row =
        KG_QUERY(store,
                 "WITH night AS MATERIALIZED (SELECT benchmark, testbed, time, run,"
                 "  min(coalesce(abs(time - ?2), -time)) FROM trend JOIN benchmark ON benchmark.id "
                 "= benchmark"
                 "  WHERE run IN (SELECT id FROM run WHERE id = ?1 OR part_of = ?1)"
                 "  AND coalesce(abs(time - ?2) <= ?3, true) AND testbed = coalesce(?4, testbed)"
                 "  GROUP BY benchmark)"
                 " SELECT testbed, id, time, run FROM night CROSS JOIN series USING (benchmark)"
                 " WHERE points ORDER BY testbed",
                 INT(query->run), TIME(query->time), INT(KG_NIGHT), TEXT(query->testbed));
    struct kg_shifts_list list = { 0 };
    struct points points = { 0 };
    const char *testbed = NULL;

    for (bool more = true; more;) {
        more = kg_sql_next(&row);
        const char *name = more ? kg_sql_text(&row, NULL) : NULL;
        if (!kg_text_equal(name, testbed)) {
            if (testbed)
                KG_PUSH(arena, &list, shifts_of(store, query, testbed, &points, arena));
            testbed = kg_arena_strdup(arena, name);
            points.count = 0;
        }
        if (!more)
            break;
        struct point point = { .series = kg_sql_int(&row) };
        point.time = kg_sql_int(&row);
        point.run = kg_sql_int(&row);
        KG_PUSH(arena, &points, point);
    }
    return list;
}

#define CHANGES_OF_ALERT                                                                           \
    " FROM alert_change AS c CROSS JOIN series ON series.id = c.series"                            \
    " CROSS JOIN benchmark ON benchmark.id = series.benchmark"                                     \
    " WHERE alert = ?1 AND NOT vanished AND testbed = coalesce(?2, testbed)"

struct kg_shifts kg_store_get_alert_shifts(struct kg_store *store, int64_t alert,
                                           const char *testbed, struct kg_arena *arena)
{
    struct kg_query row =
        KG_QUERY(store,
                 "SELECT testbed, metric" CHANGES_OF_ALERT " GROUP BY 1, 2"
                 " ORDER BY count(*) DESC, metric != 'time_seconds', 1, 2 LIMIT 1",
                 INT(alert), TEXT(testbed));
    struct kg_shifts shifts = { 0 };

    while (kg_sql_next(&row)) {
        shifts.testbed = kg_sql_text(&row, arena);
        kg_metric_named(kg_sql_text(&row, NULL), &shifts.metric);
    }
    row = KG_QUERY(store, "SELECT level_before, level_after" CHANGES_OF_ALERT " AND metric = ?3",
                   INT(alert), TEXT(shifts.testbed), TEXT(kg_metric_names[shifts.metric]));
    while (kg_sql_next(&row)) {
        double before = kg_sql_real(&row), shift = log(kg_sql_real(&row) / before);
        if (isfinite(shift))
            KG_PUSH(arena, &shifts, shift);
    }
    return shifts;
}
