#include "server/store/trends/exclusions.h"

#include <math.h>

#include "server/store/trends/private.h"
#include "validators/base/statistics.h"

/* The measurements of the trend row whose benchmark, time and run are the first three values. */
#define OF_TREND                                                                                   \
    " series IN (SELECT id FROM series WHERE benchmark = ?1) AND time = ?2 AND run = ?3"

/* The trend rows with a run's own measurements, and with those of the files that it sent again. */
#define TRENDS_OF_RUN                                                                              \
    "SELECT id, benchmark, time, run FROM trend WHERE run = ?1"                                    \
    " UNION SELECT t.id, t.benchmark, t.time, t.run FROM resend"                                   \
    " CROSS JOIN result AS r ON r.id = resend.result CROSS JOIN trend AS t"                        \
    " ON t.benchmark = r.benchmark AND t.time = r.time AND +t.run = r.run WHERE resend.run = ?1"

struct trend {
    int64_t id, benchmark, time, run;
};

struct point_count {
    int64_t series, added;
};

struct exclusion {
    struct kg_store *store;
    struct kg_arena arena;
    KG_VECTOR(struct trend) trends;
    struct kg_map count_by_series;
    KG_VECTOR(struct point_count *) counts;
    KG_VECTOR(double) noise;
};

static struct exclusion begin(struct kg_query trends)
{
    struct exclusion exclusion = { .store = trends.store };

    while (kg_sql_next(&trends)) {
        struct trend trend = { .id = kg_sql_int(&trends) };
        trend.benchmark = kg_sql_int(&trends);
        trend.time = kg_sql_int(&trends);
        trend.run = kg_sql_int(&trends);
        KG_PUSH(&exclusion.arena, &exclusion.trends, trend);
    }
    return exclusion;
}

static void count_change(struct exclusion *exclusion, int64_t series, int64_t added)
{
    void **slot =
        kg_map_slot(&exclusion->count_by_series, &exclusion->arena, &series, sizeof series);

    if (!*slot) {
        *slot = kg_arena_copy(&exclusion->arena, &(struct point_count){ series, 0 },
                              sizeof(struct point_count));
        KG_PUSH(&exclusion->arena, &exclusion->counts, *slot);
    }
    ((struct point_count *)*slot)->added += added;
}

/* A row with no measurement left is excluded itself, and keeps the figures that it last had. */
static void refresh_trend(struct exclusion *exclusion, const struct trend *trend)
{
    struct kg_store *store = exclusion->store;
    struct kg_query row = KG_QUERY(
        store, "SELECT noisy, noise_percent FROM measurement WHERE" OF_TREND " AND NOT excluded",
        INT(trend->benchmark), INT(trend->time), INT(trend->run));
    int64_t noisy = 0, total = 0;

    for (exclusion->noise.count = 0; kg_sql_next(&row); total++) {
        noisy += kg_sql_int(&row);
        double noise = kg_sql_real(&row);
        if (!isnan(noise))
            KG_PUSH(&exclusion->arena, &exclusion->noise, noise);
    }
    struct kg_spread spread = kg_statistics_spread(exclusion->noise.items, exclusion->noise.count);
    if (total)
        KG_EXECUTE(store,
                   "UPDATE trend SET excluded = false, noisy = ?, total = ?, mean = ?, median = ?,"
                   " max = ? WHERE id = ?",
                   INT(noisy), INT(total), REAL(spread.mean), REAL(spread.median), REAL(spread.max),
                   INT(trend->id));
    else
        KG_EXECUTE(store, "UPDATE trend SET excluded = true WHERE id = ?", INT(trend->id));
    kg_store_refresh_benchmark(store, trend->benchmark);
}

/* `flipped` gives the series and the new flags of each measurement whose `flag` it has changed. */
static void follow(struct exclusion *exclusion, const struct trend *trend, struct kg_query flipped,
                   enum kg_exclusion flag)
{
    bool has_changed = false;

    while (kg_sql_next(&flipped)) {
        int64_t series = kg_sql_int(&flipped), flags = kg_sql_int(&flipped);
        if (flags && flags != flag)
            continue;
        count_change(exclusion, series, flags ? -1 : 1);
        has_changed = true;
    }
    if (has_changed)
        refresh_trend(exclusion, trend);
}

static void finish(struct exclusion *exclusion)
{
    for (size_t i = 0; i < exclusion->counts.count; i++) {
        const struct point_count *count = exclusion->counts.items[i];
        kg_store_refresh_series(exclusion->store, count->series, count->added);
    }
    kg_arena_free(&exclusion->arena);
}

/* Makes the measurements follow the runs that sent them. Those of the run `going` are excluded. */
static void follow_runs(struct exclusion exclusion, int64_t going)
{
    static const char sql[] =
        "UPDATE measurement SET excluded = (excluded & ~?5) | (~excluded & ?5) WHERE" OF_TREND
        " AND (excluded & ?5 != 0) != (?3 = ?4 OR (SELECT excluded FROM run WHERE id = ?3)"
        "  OR EXISTS (SELECT 1 FROM resend CROSS JOIN run ON run.id = resend.run"
        "   WHERE resend.result = measurement.result AND run.excluded))"
        " RETURNING series, excluded";

    for (size_t i = 0; i < exclusion.trends.count; i++) {
        const struct trend *trend = &exclusion.trends.items[i];
        follow(&exclusion, trend,
               KG_QUERY(exclusion.store, sql, INT(trend->benchmark), INT(trend->time),
                        INT(trend->run), INT(going), INT(KG_EXCLUDED_WITH_RUN)),
               KG_EXCLUDED_WITH_RUN);
    }
    finish(&exclusion);
}

#define POINTS_OF_TREND                                                                            \
    " CROSS JOIN series AS s ON s.benchmark = t.benchmark"                                         \
    " CROSS JOIN measurement AS m ON m.series = s.id AND m.time = t.time AND m.run = t.run"

/* Whether a run has points, and all of them are excluded with their night. */
static bool is_excluded_with_night(struct kg_store *store, int64_t run)
{
    return KG_SELECT_INT(
        store, "SELECT min(m.excluded & ?) FROM trend AS t" POINTS_OF_TREND " WHERE t.run = ?",
        INT(KG_EXCLUDED_WITH_NIGHT), INT(run));
}

/* Completes a query of the choice's rows in `trend AS t`, and with a series, of its points there.
 */
static struct kg_query select_choice(struct kg_store *store, const char *select, const char *join,
                                     const struct kg_point_choice *choice)
{
    struct kg_clauses clauses = { 0 };

    kg_buffer_printf(&clauses.sql,
                     "%s FROM benchmark AS b CROSS JOIN trend AS t ON t.benchmark = b.id%s", select,
                     join);
    KG_CLAUSE(&clauses, " WHERE t.time BETWEEN ? AND ?", INT(choice->from), INT(choice->to));
    KG_CLAUSE(&clauses, " AND t.run = ?", ID(choice->run));
    KG_CLAUSE(&clauses, " AND b.id = (SELECT benchmark FROM series WHERE id = ?)",
              ID(choice->series));
    KG_CLAUSE(&clauses, " AND s.id = ?", ID(*join ? choice->series : 0));
    kg_benchmark_filter_clauses(&clauses, &choice->of);
    return kg_sql_query_clauses(store, &clauses);
}

static void set_flag(struct kg_store *store, const struct kg_point_choice *choice,
                     enum kg_exclusion flag, bool is_set)
{
    static const char sql[] =
        "UPDATE measurement SET excluded = (excluded & ~?5) | ?6 WHERE" OF_TREND
        " AND series = coalesce(?4, series) AND excluded & ?5 != ?6 AND NOT excluded & ?7"
        " RETURNING series, excluded";
    struct exclusion exclusion =
        begin(select_choice(store, "SELECT t.id, b.id, time, run", "", choice));

    for (size_t i = 0; i < exclusion.trends.count; i++) {
        const struct trend *trend = &exclusion.trends.items[i];
        follow(&exclusion, trend,
               KG_QUERY(store, sql, INT(trend->benchmark), INT(trend->time), INT(trend->run),
                        ID(choice->series), INT(flag), INT(is_set ? flag : 0),
                        INT(is_set && flag == KG_EXCLUDED_WITH_NIGHT ? KG_EXCLUDED_WITH_RUN : 0)),
               flag);
    }
    finish(&exclusion);
}

void kg_store_exclude_measurements(struct kg_store *store, int64_t run)
{
    follow_runs(begin(KG_QUERY(store, TRENDS_OF_RUN, INT(run))), 0);
    /* A run that went with its night comes back whole. */
    if (KG_SELECT_INT(store, "SELECT NOT excluded FROM run WHERE id = ?", INT(run)) &&
        is_excluded_with_night(store, run))
        set_flag(store, &(struct kg_point_choice){ .run = run, .from = INT64_MIN, .to = INT64_MAX },
                 KG_EXCLUDED_WITH_NIGHT, false);
}

void kg_store_exclude_points(struct kg_store *store, const struct kg_point_choice *choice,
                             bool excluded)
{
    if (choice->series)
        set_flag(store, choice, KG_EXCLUDED_ALONE, excluded);
    if (!choice->series || !excluded)
        set_flag(store, choice, KG_EXCLUDED_WITH_NIGHT, excluded);
}

struct kg_run_ids kg_store_list_runs_of_night(struct kg_store *store,
                                              const struct kg_point_choice *choice,
                                              struct kg_arena *arena)
{
    struct kg_run_ids runs = { 0 };

    for (struct kg_query row = select_choice(store, "SELECT DISTINCT run", "", choice);
         kg_sql_next(&row);) {
        int64_t run = kg_sql_int(&row);
        if (!is_excluded_with_night(store, run))
            continue;
        KG_PUSH(arena, &runs, run);
        struct kg_query again =
            KG_QUERY(store,
                     "SELECT DISTINCT resend.run FROM result"
                     " JOIN resend ON resend.result = result.id WHERE result.run = ?1"
                     " AND NOT EXISTS (SELECT 1 FROM resend AS other JOIN result AS r"
                     "  ON r.id = other.result WHERE other.run = resend.run AND r.run != ?1)",
                     INT(run));
        while (kg_sql_next(&again))
            KG_PUSH(arena, &runs, kg_sql_int(&again));
    }
    return runs;
}

int64_t kg_store_count_points(struct kg_store *store, const struct kg_point_choice *choice)
{
    int64_t count = 0;

    for (struct kg_query row =
             select_choice(store, "SELECT sum(NOT m.excluded)", POINTS_OF_TREND, choice);
         kg_sql_next(&row);)
        count = kg_sql_int(&row);
    return count;
}

bool kg_store_is_late_shard(struct kg_store *store, int64_t run)
{
    static const char sql[] =
        "WITH own AS MATERIALIZED (SELECT project, branch, testbed, min(time) AS first, max(time) "
        "AS last"
        "  FROM trend JOIN benchmark ON benchmark.id = benchmark WHERE run = ?1 GROUP BY 1, 2, 3),"
        " others AS MATERIALIZED (SELECT t.*, b.testbed FROM own CROSS JOIN benchmark AS b"
        "  USING (project, branch, testbed) CROSS JOIN trend AS t ON t.benchmark = b.id"
        "  WHERE t.time > last - ?2 AND t.time < first + ?2 AND t.run != ?1)"
        " SELECT CASE WHEN min(excluded) AND count(DISTINCT testbed) = (SELECT count(*) FROM own)"
        "  THEN (SELECT max(m.excluded & ?3) AND NOT max(EXISTS (SELECT 1 FROM measurement"
        "   WHERE series = s.id AND time > t.time - ?2 AND time < t.time + ?2 AND run = ?1))"
        "   FROM others AS t" POINTS_OF_TREND ") END FROM others";

    return KG_SELECT_INT(store, sql, INT(run), INT(KG_NIGHT), INT(KG_EXCLUDED_WITH_NIGHT));
}

void kg_store_delete_measurements(struct kg_store *store, int64_t run)
{
    struct exclusion exclusion = begin(KG_QUERY(store, TRENDS_OF_RUN, INT(run)));

    KG_EXECUTE(store, "DELETE FROM resend WHERE run = ?", INT(run));
    follow_runs(exclusion, run);
    KG_EXECUTE(store,
               "DELETE FROM measurement WHERE (series, time, run) IN (SELECT series.id, time, run"
               " FROM trend JOIN series USING (benchmark) WHERE run = ?)",
               INT(run));
    /* A series takes its changes with it. */
    if (KG_EXECUTE(
            store,
            "DELETE FROM series WHERE benchmark IN (SELECT benchmark FROM trend WHERE run = ?)"
            " AND NOT EXISTS (SELECT 1 FROM measurement WHERE measurement.series = series.id)",
            INT(run)))
        KG_EXECUTE(store,
                   "UPDATE alert SET unsettled = true WHERE standing"
                   " AND project = (SELECT project FROM run WHERE id = ?)",
                   INT(run));
    KG_EXECUTE(store, "DELETE FROM trend WHERE run = ?", INT(run));
    for (struct kg_query row =
             KG_QUERY(store, "DELETE FROM result WHERE run = ? RETURNING benchmark", INT(run));
         kg_sql_next(&row);)
        KG_EXECUTE(store,
                   "DELETE FROM benchmark WHERE id = ?1"
                   " AND NOT EXISTS (SELECT 1 FROM result WHERE benchmark = ?1)"
                   " AND NOT EXISTS (SELECT 1 FROM series WHERE benchmark = ?1)",
                   INT(kg_sql_int(&row)));
}

struct kg_contribution kg_store_get_contribution(struct kg_store *store, int64_t run)
{
    static const char sql[] =
        "WITH own AS (SELECT id FROM run WHERE id = ?1 OR part_of = ?1),"
        " sent AS (SELECT id, time, run FROM result WHERE run IN own OR id IN"
        "  (SELECT result FROM resend WHERE run IN own))"
        " SELECT count(DISTINCT time / 86400), min(run) FILTER (WHERE run NOT IN own),"
        " (SELECT min(id) FROM run WHERE excluded AND id NOT IN own AND id IN (SELECT run FROM sent"
        "  UNION SELECT run FROM resend WHERE result IN (SELECT id FROM sent))) FROM sent";
    struct kg_contribution contribution = { 0 };

    for (struct kg_query row = KG_QUERY(store, sql, INT(run)); kg_sql_next(&row);) {
        contribution.days = kg_sql_int(&row);
        contribution.first_run = kg_sql_int(&row);
        contribution.excluded_by = kg_sql_int(&row);
    }
    contribution.excluded_points =
        KG_SELECT_INT(store,
                      "SELECT count(*) FROM trend AS t" POINTS_OF_TREND " WHERE m.excluded & ~?2"
                      " AND t.run IN (SELECT id FROM run WHERE id = ?1 OR part_of = ?1)",
                      INT(run), INT(KG_EXCLUDED_WITH_RUN));
    return contribution;
}
