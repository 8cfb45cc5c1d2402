#include "server/api/series.h"

#include <inttypes.h>

#include "server/api/private.h"
#include "server/background.h"
#include "server/history/corrections.h"

/* CSV has no `next`, so it comes whole. A series measured hourly takes 11 years to reach this. */
enum { MAX_CSV_ROWS = 100000 };

struct kg_benchmark_filter kg_series_filter(const struct kg_request *req)
{
    struct kg_benchmark_filter filter = {
        .project = kg_request_project(req),
        .branch = kg_request_text(req, "branch"),
        .testbed = kg_request_text(req, "testbed"),
        .benchmark = kg_request_text(req, "benchmark"),
        .without_pull_requests = kg_text_equal(kg_request_text(req, "pull-requests"), "false"),
    };

    if (req->route->is_page)
        kg_store_respell_filter(req->store, &filter, req->arena);
    return filter;
}

const char *kg_series_next_offset(const struct kg_request *req, const struct kg_page *page,
                                  size_t found)
{
    int64_t before = page->has_cursor ? page->cursor[0] : 0;
    return found > page->limit ? kg_cursor_format(req->arena, before + (int64_t)page->limit, 0)
                               : NULL;
}

static bool asks_for(const struct kg_request *req, const char *name, const char *value)
{
    return kg_text_equal(kg_request_text(req, name), value);
}

static enum kg_metric metric_of(const struct kg_request *req)
{
    enum kg_metric metric = KG_NOISE_PERCENT;

    kg_metric_named(kg_request_text(req, "metric"), &metric);
    return metric;
}

static struct kg_span span_of(const struct kg_request *req)
{
    struct kg_span span = { .from = kg_request_time(req, "from"),
                            .to = kg_request_time(req, "to"),
                            .page = kg_request_page(req),
                            .last = kg_request_text(req, "last"),
                            .which = asks_for(req, "excluded", "true") ? KG_EXCLUDED_POINTS
                                                                       : KG_INCLUDED_POINTS };

    if (asks_for(req, "format", "csv") && !kg_request_text(req, "limit"))
        span.page.limit = MAX_CSV_ROWS;
    span.page.limit = (size_t)kg_request_integer(req, "last", (int64_t)span.page.limit);
    return span;
}

/* Gives a reply with a status if the span's parameters contradict each other. */
static struct kg_reply admit_span(struct kg_request *req)
{
    static const char *const others[] = { "limit", "cursor", "bucket" };

    for (size_t i = 0; i < KG_COUNT(others); i++) {
        if (kg_request_text(req, "last") && kg_request_text(req, others[i]))
            return kg_reply_problem(req, KG_BAD_REQUEST, "give last or %s, not both", others[i]);
    }
    return kg_reply_empty(0);
}

bool kg_series_find(struct kg_request *req, struct kg_series *series)
{
    return kg_store_get_series(req->store, req->id, req->caller.project, req->arena, series);
}

struct kg_reply kg_series_unknown(struct kg_request *req)
{
    return kg_reply_problem(req, KG_UNKNOWN_RESOURCE, "there is no series %" PRId64, req->id);
}

static json_t *describe(struct kg_request *req, const struct kg_series *series)
{
    struct kg_span span = kg_span_last(KG_RECENT_POINTS), one = kg_span_last(1);
    struct kg_samples recent = kg_store_list_samples(req->store, series->id, &span, req->arena);
    struct kg_points latest = kg_store_list_points(req->store, series->id, &one, req->arena);

    return kg_series_to_json(series, &recent, latest.items, req->arena);
}

struct kg_series_query kg_series_query(const struct kg_request *req, enum kg_series_order usual)
{
    return (struct kg_series_query){
        .of = kg_series_filter(req),
        .text = kg_request_text(req, "q"),
        .order = asks_for(req, "sort", "noise")  ? KG_NOISIEST_FIRST
                 : asks_for(req, "sort", "time") ? KG_SLOWED_MOST_FIRST
                 : asks_for(req, "sort", "name") ? KG_BY_NAME
                                                 : usual,
        .which = req->route->is_page                 ? KG_ALL_POINTS
                 : asks_for(req, "excluded", "true") ? KG_EXCLUDED_POINTS
                                                     : KG_INCLUDED_POINTS,
        .only_timed = asks_for(req, "timed", "true"),
    };
}

struct kg_reply kg_series_list(struct kg_request *req)
{
    struct kg_series_query query = kg_series_query(req, KG_BY_NAME);
    struct kg_page page = kg_request_page(req);
    struct kg_series_list found = kg_store_list_series(req->store, &query, &page, req->arena);
    json_t *items = json_array();

    for (size_t i = 0; i < found.count && i < page.limit; i++)
        json_array_append_new(items, describe(req, &found.items[i]));
    return kg_reply_list(items, kg_series_next_offset(req, &page, found.count));
}

struct kg_reply kg_series_get(struct kg_request *req)
{
    struct kg_series series;

    return kg_series_find(req, &series) ? kg_reply_json(200, describe(req, &series))
                                        : kg_series_unknown(req);
}

static struct kg_reply reply_with_csv(struct kg_request *req, struct kg_buffer *csv, bool has_more)
{
    if (has_more && !kg_request_text(req, "limit")) {
        kg_buffer_free(csv);
        return kg_reply_problem(req, KG_BAD_REQUEST,
                                "there are over %d rows; narrow them with from and to",
                                MAX_CSV_ROWS);
    }
    kg_request_set_header(
        req, "Content-Disposition",
        kg_arena_printf(req->arena, "attachment; filename=\"series-%" PRId64 ".csv\"", req->id));
    return kg_reply_body(200, "text/csv; charset=utf-8", csv);
}

/* With `across`, it has the series' peers too. */
static struct kg_reply list_points_as_csv(struct kg_request *req, struct kg_series *series)
{
    struct kg_series_list all = { series, 1, 1 };
    struct kg_span span = span_of(req);
    struct kg_buffer csv = { 0 };
    bool has_more = false;

    if (kg_request_text(req, "across"))
        all = kg_store_list_peers(req->store, series->id,
                                  asks_for(req, "across", "testbeds") ? KG_ACROSS_TESTBEDS
                                                                      : KG_ACROSS_BRANCHES,
                                  req->arena);
    kg_points_csv_header(&csv);
    for (size_t i = 0; i < all.count && !has_more; i++) {
        struct kg_points points =
            kg_store_list_points(req->store, all.items[i].id, &span, req->arena);
        has_more = points.count > span.page.limit;
        points.count -= has_more;
        span.page.limit -= span.last ? 0 : points.count;
        kg_points_to_csv(&all.items[i], &points, &csv, req->arena);
    }
    return reply_with_csv(req, &csv, has_more);
}

static struct kg_reply list_points(struct kg_request *req, const struct kg_series *series)
{
    struct kg_span span = span_of(req);
    struct kg_points points = kg_store_list_points(req->store, series->id, &span, req->arena);
    const char *next = NULL;

    if (points.count > span.page.limit) {
        const struct kg_sample *last = &points.items[--points.count - 1].sample;
        next = kg_cursor_format(req->arena, last->time, last->run);
    }
    json_t *items = json_array();
    for (size_t i = 0; i < points.count; i++)
        json_array_append_new(items, kg_point_to_json(&points.items[i], req->arena));
    return kg_reply_list(items, next);
}

static struct kg_reply list_buckets(struct kg_request *req, const struct kg_series *series)
{
    enum kg_period period = asks_for(req, "bucket", "day")    ? KG_DAY
                            : asks_for(req, "bucket", "week") ? KG_WEEK
                                                              : KG_MONTH;
    struct kg_span span = span_of(req);
    struct kg_buckets buckets =
        kg_buckets_of_series(req->store, series->id, metric_of(req), period, &span, req->arena);
    const char *next = NULL;

    if (buckets.count > span.page.limit)
        next = kg_cursor_format(req->arena, buckets.items[--buckets.count].start - 1, INT64_MAX);
    if (asks_for(req, "format", "csv")) {
        struct kg_buffer csv = { 0 };
        kg_buckets_to_csv(series, &buckets, &csv, req->arena);
        return reply_with_csv(req, &csv, next);
    }
    json_t *items = json_array();
    for (size_t i = 0; i < buckets.count; i++)
        json_array_append_new(items, kg_bucket_to_json(&buckets.items[i], req->arena));
    return kg_reply_list(items, next);
}

struct kg_reply kg_series_points(struct kg_request *req)
{
    struct kg_reply refusal = admit_span(req);
    struct kg_series series;

    if (refusal.status)
        return refusal;
    if (!kg_series_find(req, &series))
        return kg_series_unknown(req);
    if (kg_request_text(req, "across") &&
        (kg_request_text(req, "bucket") || !asks_for(req, "format", "csv")))
        return kg_reply_problem(req, KG_BAD_REQUEST, "across is only for points with format=csv");
    if (kg_request_text(req, "bucket"))
        return list_buckets(req, &series);
    return asks_for(req, "format", "csv") ? list_points_as_csv(req, &series)
                                          : list_points(req, &series);
}

struct kg_reply kg_series_changes(struct kg_request *req)
{
    struct kg_page page = kg_request_page(req);
    struct kg_series series;

    if (!kg_series_find(req, &series))
        return kg_series_unknown(req);
    struct kg_found_changes changes = kg_changes_of_series(req->store, series.id, metric_of(req),
                                                           kg_request_time(req, "to"), req->arena);
    size_t first = page.has_cursor ? (size_t)page.cursor[0] : 0;
    size_t found = first < changes.count ? changes.count - first : 0;
    json_t *items = json_array();
    for (size_t i = 0; i < found && i < page.limit; i++) {
        const struct kg_found_change *change = &changes.items[first + i];
        struct kg_change_context why =
            kg_changes_explain(req->store, series.id, &change->point, req->arena);
        json_array_append_new(items, kg_change_to_json(change, &why, req->arena));
    }
    return kg_reply_list(items, kg_series_next_offset(req, &page, found));
}

struct kg_reply kg_series_trends(struct kg_request *req)
{
    struct kg_benchmark_filter filter = kg_series_filter(req);
    struct kg_reply refusal = admit_span(req);
    struct kg_span span = span_of(req);

    if (refusal.status)
        return refusal;
    struct kg_trends found = kg_store_list_trends(req->store, &filter, &span, req->arena);
    json_t *items = json_array();
    for (size_t i = 0; i < found.count && i < span.page.limit; i++)
        json_array_append_new(items, kg_trend_to_json(&found.items[i], req->arena));
    if (found.count <= span.page.limit)
        return kg_reply_list(items, NULL);
    const struct kg_trend *last = &found.items[span.page.limit - 1];
    return kg_reply_list(items, kg_cursor_format(req->arena, last->time, last->id));
}

static struct kg_reply exclude(struct kg_request *req, struct kg_point_choice *choice)
{
    json_error_t failure;
    int excluded;

    choice->run = kg_request_integer(req, "run", 0);
    choice->from = kg_request_time(req, "from");
    choice->to = kg_request_time(req, "to");
    if (json_unpack_ex(req->json, &failure, JSON_STRICT, "{sb}", "excluded", &excluded) != 0)
        return kg_reply_problem(req, KG_BAD_REQUEST, "expected {\"excluded\": true or false}: %s",
                                failure.text);
    int64_t changed = kg_history_exclude_points(req->store, choice, excluded);
    kg_background_wake(req->daemon->alerts_thread);
    return kg_reply_json(200, json_pack("{sI}", "changed", (json_int_t)changed));
}

struct kg_reply kg_series_patch_points(struct kg_request *req)
{
    struct kg_series series;

    return kg_series_find(req, &series)
               ? exclude(req, &(struct kg_point_choice){ .series = series.id })
               : kg_series_unknown(req);
}

struct kg_reply kg_series_patch_trends(struct kg_request *req)
{
    return exclude(req, &(struct kg_point_choice){ .of = kg_series_filter(req) });
}
