#include "server/trends/buckets.h"

#include <math.h>
#include <time.h>

enum { SAMPLES_AT_ONCE = 1000 };

struct gathering {
    struct kg_arena *arena;
    struct kg_buckets buckets;
    int64_t start;
    KG_VECTOR(double) values;
};

static int64_t start_of(enum kg_period period, int64_t time)
{
    time_t moment = time;
    struct tm date = { 0 };

    gmtime_r(&moment, &date);
    date.tm_hour = date.tm_min = date.tm_sec = 0;
    if (period == KG_WEEK)
        date.tm_mday -= (date.tm_wday + 6) % 7;
    if (period == KG_MONTH)
        date.tm_mday = 1;
    return timegm(&date);
}

static void close_bucket(struct gathering *gathering)
{
    size_t count = gathering->values.count;

    if (count)
        KG_PUSH(gathering->arena, &gathering->buckets,
                (struct kg_bucket){ gathering->start, count,
                                    kg_statistics_spread(gathering->values.items, count) });
    gathering->values.count = 0;
}

static void add_value(struct gathering *gathering, int64_t start, double value)
{
    if (start != gathering->start)
        close_bucket(gathering);
    gathering->start = start;
    KG_PUSH(gathering->arena, &gathering->values, value);
}

struct kg_buckets kg_buckets_of_series(struct kg_store *store, int64_t series,
                                       enum kg_metric metric, enum kg_period period,
                                       const struct kg_span *span, struct kg_arena *arena)
{
    const struct kg_page *page = &span->page;
    struct gathering gathering = { .arena = arena };
    struct kg_arena scratch = { 0 };
    struct kg_span rest = { span->from, span->to, *page, false, span->which };
    bool more = true;

    rest.page.limit = SAMPLES_AT_ONCE;
    while (more && gathering.buckets.count <= page->limit) {
        kg_arena_reset(&scratch);
        struct kg_samples samples = kg_store_list_samples(store, series, &rest, &scratch);
        for (size_t i = 0; i < samples.count; i++) {
            const struct kg_sample *sample = &samples.items[i];
            if (!isnan(sample->values[metric]))
                add_value(&gathering, start_of(period, sample->time), sample->values[metric]);
            rest.page = (struct kg_page){ SAMPLES_AT_ONCE, true, { sample->time, sample->run } };
        }
        more = samples.count > SAMPLES_AT_ONCE;
    }
    close_bucket(&gathering);
    if (gathering.buckets.count > page->limit)
        gathering.buckets.count = page->limit + 1;
    kg_arena_free(&scratch);
    return gathering.buckets;
}
