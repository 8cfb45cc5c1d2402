#include "server/store/series.h"

#include "server/store/sql.h"

#define SELECT_SERIES                                                                              \
    "SELECT s.id, b.project, b.branch, b.testbed, b.name, variant, specialization, points,"        \
    " median_noise, due < (SELECT max(last_time) FROM benchmark"                                   \
    "  WHERE project = b.project AND branch = b.branch)"

#define FROM_SERIES " FROM benchmark AS b JOIN series AS s ON s.benchmark = b.id"

void kg_benchmark_filter_clauses(struct kg_clauses *clauses,
                                 const struct kg_benchmark_filter *filter)
{
    KG_CLAUSE(clauses, " AND b.project = ?", TEXT(filter->project));
    KG_CLAUSE(clauses, " AND b.branch = ?", TEXT(filter->branch));
    KG_CLAUSE(clauses, " AND b.testbed = ?", TEXT(filter->testbed));
    KG_CLAUSE(clauses, " AND b.name = ?", TEXT(filter->benchmark));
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
    series->stale = kg_sql_int(&row);
    kg_sql_close(&row);
    return true;
}

struct kg_series_list kg_store_list_series(struct kg_store *store,
                                           const struct kg_benchmark_filter *filter,
                                           const char *text, enum kg_series_order order,
                                           const struct kg_page *page, struct kg_arena *arena)
{
    struct kg_series_list list = { 0 };
    struct kg_clauses clauses = { 0 };

    KG_CLAUSE(&clauses, "SELECT s.id" FROM_SERIES " WHERE points > 0", NO_VALUES);
    kg_benchmark_filter_clauses(&clauses, filter);
    KG_CLAUSE(&clauses,
              " AND instr(lower(b.name || ' ' || variant || ' ' || specialization), lower(?))",
              TEXT(text));
    KG_CLAUSE(&clauses,
              order == KG_BY_NAME ? " ORDER BY b.name, specialization, variant, b.testbed, s.id"
                                  : " ORDER BY median_noise DESC, s.id",
              NO_VALUES);
    KG_CLAUSE(&clauses, " LIMIT ? OFFSET ?", INT(page->limit + 1),
              INT(page->has_cursor ? page->cursor[0] : 0));
    for (struct kg_query row = kg_sql_query_clauses(store, &clauses); kg_sql_next(&row);) {
        struct kg_series series;
        if (kg_store_get_series(store, kg_sql_int(&row), NULL, arena, &series))
            KG_PUSH(arena, &list, series);
    }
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
