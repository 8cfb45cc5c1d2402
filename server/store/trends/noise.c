#include "server/store/trends/noise.h"

#include <math.h>
#include <string.h>

#include "server/store/trends/private.h"

static struct kg_query select_latest(struct kg_store *store, int64_t benchmark, int64_t due)
{
    static const char sql[] =
        "SELECT m.time, m.run, noisy, noise_percent, threshold FROM series AS s"
        " CROSS JOIN measurement AS m ON m.series = s.id AND (m.time, m.run) = (SELECT time, run"
        "  FROM measurement WHERE series = s.id AND NOT excluded ORDER BY time DESC, run DESC)"
        " CROSS JOIN result ON result.id = m.result WHERE s.benchmark = ? AND due >= ?";

    return KG_QUERY(store, sql, INT(benchmark), INT(due));
}

static void sum_up(struct kg_noise *noise, struct kg_query row)
{
    struct kg_arena arena = { 0 };
    KG_VECTOR(double) values = { 0 };

    for (; kg_sql_next(&row); noise->total++) {
        int64_t time = kg_sql_int(&row), run = kg_sql_int(&row), noisy = kg_sql_int(&row);
        double percent = kg_sql_real(&row), threshold = kg_sql_real(&row);
        if (!noise->total || time > noise->time || (time == noise->time && run > noise->run)) {
            noise->time = time;
            noise->run = run;
        }
        noise->noisy += noisy;
        noise->judged += noisy || (!isnan(percent) && !isnan(threshold));
        if (!isnan(percent))
            KG_PUSH(&arena, &values, percent);
    }
    noise->spread = kg_statistics_spread(values.items, values.count);
    kg_arena_free(&arena);
}

/* Infinite noise is too noisy, though it is stored as no figure. */
static double peak_of(const struct kg_noise *noise)
{
    return !isnan(noise->spread.max) ? noise->spread.max : noise->noisy ? INFINITY : -1;
}

static int noisiest_first(const void *left, const void *right)
{
    const struct kg_noise *a = left, *b = right;
    int order = a->stale - b->stale;

    order = order ? order : (peak_of(a) < peak_of(b)) - (peak_of(a) > peak_of(b));
    order = order ? order : strcmp(a->of.benchmark, b->of.benchmark);
    return order ? order : strcmp(a->of.testbed, b->of.testbed);
}

struct kg_noises kg_store_rank_noise(struct kg_store *store,
                                     const struct kg_benchmark_filter *filter,
                                     struct kg_arena *arena)
{
    struct kg_noises ranked = { 0 };
    struct kg_clauses clauses = { 0 };

    KG_CLAUSE(&clauses,
              "SELECT id, " KG_BRANCH_TIME ", project, branch, testbed, name FROM benchmark AS b"
              " WHERE last_time IS NOT NULL",
              NO_VALUES);
    kg_benchmark_filter_clauses(&clauses, filter);
    for (struct kg_query row = kg_sql_query_clauses(store, &clauses); kg_sql_next(&row);) {
        int64_t benchmark = kg_sql_int(&row), now = kg_sql_int(&row);
        struct kg_noise noise = { .of.project = kg_sql_text(&row, arena) };
        noise.of.branch = kg_sql_text(&row, arena);
        noise.of.testbed = kg_sql_text(&row, arena);
        noise.of.benchmark = kg_sql_text(&row, arena);
        sum_up(&noise, select_latest(store, benchmark, now));
        noise.stale = noise.total == 0;
        if (noise.stale)
            sum_up(&noise, select_latest(store, benchmark, INT64_MIN));
        KG_PUSH(arena, &ranked, noise);
    }
    KG_SORT(&ranked, noisiest_first);
    return ranked;
}
