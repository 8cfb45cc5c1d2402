#include "server/store/trends/series.h"

#include "server/branch.h"
#include "server/store/trends/private.h"

#define SELECT_SERIES                                                                              \
    "SELECT s.id, b.project, b.branch, b.testbed, b.name, variant, specialization, points,"        \
    " median_noise, time_change, counts_flops, due < " KG_BRANCH_TIME

#define FROM_SERIES " FROM benchmark AS b JOIN series AS s ON s.benchmark = b.id"

void kg_benchmark_filter_clauses(struct kg_clauses *clauses,
                                 const struct kg_benchmark_filter *filter)
{
    KG_CLAUSE(clauses, " AND b.project = ?", TEXT(filter->project));
    KG_CLAUSE(clauses, " AND b.branch = ?", TEXT(filter->branch));
    KG_CLAUSE(clauses, " AND b.testbed = ?", TEXT(filter->testbed));
    KG_CLAUSE(clauses, " AND b.name = ?", TEXT(filter->benchmark));
    if (filter->without_pull_requests)
        KG_CLAUSE(clauses, " AND b.branch NOT" KG_IS_PULL_REQUEST, NO_VALUES);
}

static const char *respell(struct kg_store *store, const char *column, const char *project,
                           const char *typed, struct kg_arena *arena)
{
    struct kg_clauses clauses = { 0 };

    if (!typed)
        return NULL;
    kg_buffer_printf(&clauses.sql, "SELECT %s AS stored FROM benchmark", column);
    KG_CLAUSE(&clauses, " WHERE stored = ? COLLATE NOCASE", TEXT(typed));
    KG_CLAUSE(&clauses, " AND project = ?", TEXT(project));
    KG_CLAUSE(&clauses, " ORDER BY stored != ? LIMIT 1", TEXT(typed));
    for (struct kg_query row = kg_sql_query_clauses(store, &clauses); kg_sql_next(&row);)
        typed = kg_sql_text(&row, arena);
    return typed;
}

void kg_store_respell_filter(struct kg_store *store, struct kg_benchmark_filter *filter,
                             struct kg_arena *arena)
{
    filter->testbed = respell(store, "testbed", filter->project, filter->testbed, arena);
    filter->benchmark = respell(store, "name", filter->project, filter->benchmark, arena);
}

bool kg_store_get_series(struct kg_store *store, int64_t id, const char *project,
                         struct kg_arena *arena, struct kg_series *series)
{
    const char **texts[] = { &series->project,   &series->branch,  &series->testbed,
                             &series->benchmark, &series->variant, &series->specialization };
    struct kg_query row = KG_QUERY(
        store, SELECT_SERIES FROM_SERIES " WHERE s.id = ? AND b.project = coalesce(?, b.project)",
        INT(id), TEXT(project));

    if (!kg_sql_next(&row))
        return false;
    series->id = kg_sql_int(&row);
    for (size_t i = 0; i < KG_COUNT(texts); i++)
        *texts[i] = kg_sql_text(&row, arena);
    series->points = kg_sql_int(&row);
    series->median_noise = kg_sql_real(&row);
    series->time_change = kg_sql_real(&row);
    series->counts_flops = kg_sql_int(&row);
    series->stale = kg_sql_int(&row);
    kg_sql_close(&row);
    return true;
}

static void add_series(struct kg_store *store, int64_t id, struct kg_series_list *list,
                       struct kg_arena *arena)
{
    struct kg_series series;

    if (kg_store_get_series(store, id, NULL, arena, &series))
        KG_PUSH(arena, list, series);
}

static bool is_found(struct kg_series_search *search, struct kg_query *row)
{
    struct kg_series_names names = { .testbed = kg_sql_text(row, NULL) };

    names.benchmark = kg_sql_text(row, NULL);
    names.variant = kg_sql_text(row, NULL);
    names.specialization = kg_sql_text(row, NULL);
    return kg_series_search_finds(search, &names);
}

struct kg_series_list kg_store_list_series(struct kg_store *store,
                                           const struct kg_series_query *query,
                                           const struct kg_page *page, struct kg_arena *arena)
{
    static const char *const which[] = { [KG_INCLUDED_POINTS] = " WHERE points > 0",
                                         [KG_EXCLUDED_POINTS] = " WHERE points = 0",
                                         [KG_ALL_POINTS] = " WHERE true" };
    static const char *const orders[] = {
        [KG_BY_NAME] = " ORDER BY b.name, specialization, variant, b.testbed, s.id",
        [KG_NOISIEST_FIRST] = " ORDER BY median_noise DESC, time_change DESC, s.id",
        [KG_SLOWED_MOST_FIRST] = " ORDER BY time_change DESC, s.id",
    };
    const char *text = query->text;
    struct kg_series_search search = kg_series_search_begin(text ? text : "", arena);
    int64_t skipped = page->has_cursor ? page->cursor[0] : 0;
    struct kg_series_list list = { 0 };
    struct kg_clauses clauses = { 0 };

    KG_CLAUSE(&clauses,
              text ? "SELECT s.id, b.testbed, b.name, variant, specialization" : "SELECT s.id",
              NO_VALUES);
    KG_CLAUSE(&clauses, FROM_SERIES, NO_VALUES);
    KG_CLAUSE(&clauses, which[query->which], NO_VALUES);
    if (query->only_timed)
        KG_CLAUSE(&clauses, " AND (median_noise IS NULL OR counts_flops)", NO_VALUES);
    kg_benchmark_filter_clauses(&clauses, &query->of);
    KG_CLAUSE(&clauses, orders[query->order], NO_VALUES);
    if (!text)
        KG_CLAUSE(&clauses, " LIMIT ? OFFSET ?", INT(page->limit + 1), INT(skipped));
    struct kg_query row = kg_sql_query_clauses(store, &clauses);
    while (list.count <= page->limit && kg_sql_next(&row)) {
        int64_t id = kg_sql_int(&row);
        if (!text || (is_found(&search, &row) && skipped-- <= 0))
            add_series(store, id, &list, arena);
    }
    kg_sql_close(&row);
    kg_series_search_end(&search);
    return list;
}

struct kg_series_list kg_store_list_peers(struct kg_store *store, int64_t series,
                                          enum kg_across across, struct kg_arena *arena)
{
    static const char sql[] =
        "SELECT s.id FROM series AS own CROSS JOIN benchmark AS o ON o.id = own.benchmark"
        " CROSS JOIN benchmark AS b ON b.project = o.project AND b.name = o.name"
        " CROSS JOIN series AS s ON s.benchmark = b.id AND s.variant = own.variant"
        "  AND s.specialization = own.specialization"
        " WHERE own.id = ?1 AND s.points > 0 AND iif(?2, b.branch = o.branch, b.testbed = "
        "o.testbed)"
        " ORDER BY s.id != ?1, b.branch" KG_IS_PULL_REQUEST ", b.last_time DESC, s.id";
    struct kg_series_list list = { 0 };

    for (struct kg_query row = KG_QUERY(store, sql, INT(series), INT(across == KG_ACROSS_TESTBEDS));
         kg_sql_next(&row);)
        add_series(store, kg_sql_int(&row), &list, arena);
    return list;
}

static struct kg_trend trend_from(struct kg_query *row, struct kg_arena *arena)
{
    struct kg_trend trend = { .id = kg_sql_int(row) };
    const char **texts[] = { &trend.project, &trend.branch, &trend.testbed, &trend.benchmark,
                             &trend.commit };

    trend.run = kg_sql_int(row);
    trend.time = kg_sql_int(row);
    for (size_t i = 0; i < KG_COUNT(texts); i++)
        *texts[i] = kg_sql_text(row, arena);
    trend.judged = kg_sql_int(row);
    trend.noisy = kg_sql_int(row);
    trend.total = kg_sql_int(row);
    trend.mean = kg_sql_real(row);
    trend.median = kg_sql_real(row);
    trend.max = kg_sql_real(row);
    return trend;
}

/* Each benchmark offers at most a page of rows, so the cost does not grow with history. */
struct kg_trends kg_store_list_trends(struct kg_store *store,
                                      const struct kg_benchmark_filter *filter,
                                      const struct kg_span *span, struct kg_arena *arena)
{
    struct kg_trends trends = { 0 };
    struct kg_clauses clauses = { 0 };

    KG_CLAUSE(&clauses,
              "SELECT trend.id, trend.run, trend.time, project, branch, testbed, name, commit_id,"
              " noisy OR (mean IS NOT NULL AND threshold IS NOT NULL),"
              " noisy, total, mean, median, max FROM (SELECT t.id FROM benchmark AS b"
              " CROSS JOIN trend AS t ON t.id IN (SELECT id FROM trend WHERE benchmark = b.id",
              NO_VALUES);
    kg_span_clauses(&clauses, span, "id");
    KG_CLAUSE(&clauses, ") WHERE true", NO_VALUES);
    kg_benchmark_filter_clauses(&clauses, filter);
    KG_CLAUSE(&clauses,
              span->last ? " ORDER BY t.time DESC, t.id DESC LIMIT ?"
                         : " ORDER BY t.time, t.id LIMIT ? + 1",
              INT(span->page.limit));
    KG_CLAUSE(&clauses,
              ") AS page CROSS JOIN trend ON trend.id = page.id"
              " CROSS JOIN benchmark ON benchmark.id = trend.benchmark"
              " CROSS JOIN result ON result.id = trend.result ORDER BY trend.time, trend.id",
              NO_VALUES);
    for (struct kg_query row = kg_sql_query_clauses(store, &clauses); kg_sql_next(&row);)
        KG_PUSH(arena, &trends, trend_from(&row, arena));
    return trends;
}
