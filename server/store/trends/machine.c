#include "server/store/trends/machine.h"

#include <math.h>
#include <string.h>

#include "server/store/db/sql.h"
#include "server/trends/machine.h"
#include "validators/base/statistics.h"
#include "validators/base/text.h"

/* The median of this many series is within an eighth of their scatter of the median of all. */
enum { SERIES_SAMPLED = 101, SECONDS_IN_NIGHT = 12 * 3600 };

/* How many values make the old level, and an alert's new one. */
enum { VALUES_BEFORE = 15, VALUES_OF_STEP = 5 };

struct query {
    int64_t run;
    int64_t time;        /* which night of a backfill; KG_NO_TIME for the last */
    const char *testbed; /* or NULL for each */
    enum kg_metric metric;
    size_t values; /* how many, from the run's on, make the new level */
};

/* Where a series has its point of the run. */
struct place {
    int64_t series, time, run;
};

struct places {
    struct place *items;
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

static double shift_at(struct kg_store *store, const struct query *query, const struct place *place)
{
    double after = level_of(
        KG_QUERY(store,
                 METRICS " FROM measurement WHERE series = ? AND (time, run) >= (?, ?)"
                         " AND NOT excluded ORDER BY time, run LIMIT ?",
                 INT(place->series), INT(place->time), INT(place->run), INT(query->values)),
        query->metric, place->run);
    double before = level_of(
        KG_QUERY(store,
                 METRICS " FROM measurement WHERE series = ? AND (time, run) < (?, ?)"
                         " AND NOT excluded ORDER BY time DESC, run DESC LIMIT ?",
                 INT(place->series), INT(place->time), INT(place->run), INT(VALUES_BEFORE)),
        query->metric, 0);

    return log(after / before);
}

static struct kg_machine machine_of(struct kg_store *store, const struct query *query,
                                    const char *testbed, const struct places *places)
{
    size_t sampled = places->count < SERIES_SAMPLED ? places->count : SERIES_SAMPLED, known = 0;
    double shifts[SERIES_SAMPLED];

    for (size_t i = 0; i < sampled; i++) {
        shifts[known] = shift_at(store, query, &places->items[i * places->count / sampled]);
        known += isfinite(shifts[known]) != 0;
    }
    return (struct kg_machine){ testbed, kg_machine_factor(shifts, known), known };
}

static struct kg_machines list_machines(struct kg_store *store, const struct query *query,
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
                 INT(query->run), TIME(query->time), INT(SECONDS_IN_NIGHT), TEXT(query->testbed));
    struct kg_machines machines = { 0 };
    struct places places = { 0 };
    const char *testbed = NULL;

    for (bool more = true; more;) {
        more = kg_sql_next(&row);
        const char *name = more ? kg_sql_text(&row, NULL) : NULL;
        if (!kg_text_equal(name, testbed)) {
            if (testbed)
                KG_PUSH(arena, &machines, machine_of(store, query, testbed, &places));
            testbed = kg_arena_strdup(arena, name);
            places.count = 0;
        }
        if (!more)
            break;
        struct place place = { .series = kg_sql_int(&row) };
        place.time = kg_sql_int(&row);
        place.run = kg_sql_int(&row);
        KG_PUSH(arena, &places, place);
    }
    return machines;
}

struct kg_machines kg_store_list_machines(struct kg_store *store, int64_t run,
                                          struct kg_arena *arena)
{
    return list_machines(store, &(struct query){ run, KG_NO_TIME, NULL, KG_TIME_SECONDS, 1 },
                         arena);
}

#define CHANGES_OF_ALERT                                                                           \
    " FROM alert_change AS c CROSS JOIN series ON series.id = c.series"                            \
    " CROSS JOIN benchmark ON benchmark.id = series.benchmark"                                     \
    " WHERE alert = ?1 AND NOT vanished AND testbed = coalesce(?2, testbed)"

/* The logarithm of the alert's median change there, and how many series it has. */
static double typical_shift(struct kg_store *store, int64_t alert, const struct query *query,
                            size_t *count, struct kg_arena *arena)
{
    struct kg_query row =
        KG_QUERY(store, "SELECT level_before, level_after" CHANGES_OF_ALERT " AND metric = ?3",
                 INT(alert), TEXT(query->testbed), TEXT(kg_metric_names[query->metric]));
    KG_VECTOR(double) shifts = { 0 };

    for (*count = 0; kg_sql_next(&row); ++*count) {
        double before = kg_sql_real(&row), shift = log(kg_sql_real(&row) / before);
        if (isfinite(shift))
            KG_PUSH(arena, &shifts, shift);
    }
    return kg_statistics_median(shifts.items, shifts.count);
}

struct kg_alert_machine kg_store_get_alert_machine(struct kg_store *store,
                                                   const struct kg_alert *alert,
                                                   const char *testbed, struct kg_arena *arena)
{
    struct query query = { alert->run, alert->time, .values = VALUES_OF_STEP };
    struct kg_query row =
        KG_QUERY(store,
                 "SELECT testbed, metric" CHANGES_OF_ALERT " GROUP BY 1, 2"
                 " ORDER BY count(*) DESC, metric != 'time_seconds', 1, 2 LIMIT 1",
                 INT(alert->id), TEXT(testbed));
    size_t changed;

    while (kg_sql_next(&row)) {
        query.testbed = kg_sql_text(&row, arena);
        kg_metric_named(kg_sql_text(&row, NULL), &query.metric);
    }
    const struct kg_machine *machine =
        query.testbed ? list_machines(store, &query, arena).items : NULL;
    double shift = typical_shift(store, alert->id, &query, &changed, arena);

    /* A few series give no factor, but one that stayed as it was still clears the machine. */
    if (!machine || (isnan(machine->shift) && machine->series <= changed))
        return (struct kg_alert_machine){ .factor = NAN };
    bool moved = kg_machine_explains(machine->shift, shift);
    return (struct kg_alert_machine){ moved ? "the whole machine moved" : "only these", moved,
                                      query.testbed, query.metric, exp(machine->shift) };
}
