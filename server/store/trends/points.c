#include "server/store/trends/points.h"

#include <math.h>

#include "server/store/trends/private.h"

#define SAMPLE_COLUMNS                                                                             \
    "time, run, result, noise_percent, time_seconds, bytes_per_second, items_per_second"

void kg_span_clauses(struct kg_clauses *clauses, const struct kg_span *span, const char *tie)
{
    const struct kg_page *page = &span->page;
    const char *direction = span->last ? " DESC" : "";
    /* One lower bound, so that a later page does not pass over the earlier ones. */
    int64_t from = page->has_cursor && page->cursor[0] > span->from ? page->cursor[0] : span->from;

    if (span->which != KG_ALL_POINTS)
        KG_CLAUSE(clauses,
                  span->which == KG_EXCLUDED_POINTS ? " AND excluded" : " AND NOT excluded",
                  NO_VALUES);
    KG_CLAUSE(clauses, " AND time >= ?", TIME(from));
    KG_CLAUSE(clauses, " AND time <= ?", TIME(span->to));
    if (page->has_cursor) {
        kg_buffer_printf(&clauses->sql, " AND (+time, %s)", tie);
        KG_CLAUSE(clauses, " > (?, ?)", INT(page->cursor[0]), INT(page->cursor[1]));
    }
    kg_buffer_printf(&clauses->sql, " ORDER BY time%s, %s%s", direction, tie, direction);
    KG_CLAUSE(clauses, " LIMIT ?", INT(page->limit + !span->last));
}

static struct kg_query select_span(struct kg_store *store, const char *select, int64_t series,
                                   const struct kg_span *span)
{
    struct kg_clauses clauses = { 0 };

    KG_CLAUSE(&clauses, select, NO_VALUES);
    KG_CLAUSE(&clauses, " FROM measurement WHERE series = ?", INT(series));
    kg_span_clauses(&clauses, span, "run");
    return kg_sql_query_clauses(store, &clauses);
}

static void reverse(void *items, size_t count, size_t size)
{
    for (size_t i = 0; i < count / 2; i++) {
        char *left = (char *)items + i * size, *right = (char *)items + (count - 1 - i) * size;
        for (size_t at = 0; at < size; at++) {
            char byte = left[at];
            left[at] = right[at];
            right[at] = byte;
        }
    }
}

static struct kg_sample sample_from(struct kg_query *row)
{
    struct kg_sample sample = { .time = kg_sql_int(row) };

    sample.run = kg_sql_int(row);
    sample.result = kg_sql_int(row);
    for (size_t metric = 0; metric < KG_METRICS; metric++)
        sample.values[metric] = kg_sql_real(row);
    return sample;
}

struct kg_samples kg_store_list_samples(struct kg_store *store, int64_t series,
                                        const struct kg_span *span, struct kg_arena *arena)
{
    struct kg_query row = select_span(store, "SELECT " SAMPLE_COLUMNS, series, span);
    struct kg_samples samples = { 0 };

    while (kg_sql_next(&row))
        KG_PUSH(arena, &samples, sample_from(&row));
    if (span->last)
        reverse(samples.items, samples.count, sizeof *samples.items);
    return samples;
}

struct kg_points kg_store_list_points(struct kg_store *store, int64_t series,
                                      const struct kg_span *span, struct kg_arena *arena)
{
    struct kg_query row =
        select_span(store,
                    "SELECT " SAMPLE_COLUMNS
                    ", excluded, samples, noisy, timed_out, start_celsius, end_celsius",
                    series, span);
    struct kg_points points = { 0 };

    while (kg_sql_next(&row)) {
        struct kg_point point = { .sample = sample_from(&row) };
        point.excluded = (unsigned)kg_sql_int(&row);
        point.samples = kg_sql_int(&row);
        point.noisy = kg_sql_int(&row);
        point.timed_out = kg_sql_int(&row);
        point.start_celsius = kg_sql_real(&row);
        point.end_celsius = kg_sql_real(&row);
        point.facts = kg_store_get_result_facts(store, series, point.sample.result, arena);
        KG_PUSH(arena, &points, point);
    }
    if (span->last)
        reverse(points.items, points.count, sizeof *points.items);
    return points;
}

size_t kg_store_count_values_before(struct kg_store *store, int64_t series, enum kg_metric metric,
                                    const struct kg_sample *sample)
{
    struct kg_clauses clauses = { 0 };
    size_t count = 0;

    kg_buffer_printf(&clauses.sql, "SELECT count(%s)", kg_metric_names[metric]);
    KG_CLAUSE(&clauses,
              " FROM measurement WHERE series = ? AND (time, run) < (?, ?) AND NOT excluded",
              INT(series), INT(sample->time), INT(sample->run));
    for (struct kg_query row = kg_sql_query_clauses(store, &clauses); kg_sql_next(&row);)
        count = (size_t)kg_sql_int(&row);
    return count;
}

struct kg_result_facts kg_store_get_result_facts(struct kg_store *store, int64_t series,
                                                 int64_t result, struct kg_arena *arena)
{
    struct kg_result_facts facts = { .threshold = NAN };
    struct kg_query row = KG_QUERY(
        store,
        "SELECT commit_id, format, threshold, host, architecture, pci_id, runtime, driver,"
        " compiler, library, (SELECT name FROM measurement AS m JOIN kernel ON kernel.id = m.kernel"
        "  WHERE m.series = ? AND m.time = result.time AND m.run = result.run)"
        " FROM result JOIN environment ON environment.id = result.environment WHERE result.id = ?",
        INT(series), INT(result));

    while (kg_sql_next(&row)) {
        facts.commit = kg_sql_text(&row, arena);
        facts.format = kg_sql_text(&row, arena);
        facts.threshold = kg_sql_real(&row);
        for (size_t i = 0; i < KG_ATTRIBUTES; i++) {
            const char *text = kg_sql_text(&row, arena);
            facts.attributes[i] = text && *text ? text : NULL;
        }
    }
    return facts;
}

struct kg_moment kg_store_get_moment(struct kg_store *store, int64_t result, struct kg_arena *arena)
{
    struct kg_moment moment = { 0 };
    struct kg_query row =
        KG_QUERY(store, "SELECT run, time, commit_id FROM result WHERE id = ?", INT(result));

    while (kg_sql_next(&row)) {
        moment.run = kg_sql_int(&row);
        moment.time = kg_sql_int(&row);
        moment.commit = kg_sql_text(&row, arena);
    }
    return moment;
}
