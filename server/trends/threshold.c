#include "server/trends/threshold.h"

#include <math.h>

#include "validators/base/statistics.h"

enum { MOST_VALUES = 100 };

/* The threshold is this far above the 95th percentile, so that it fails spikes and little else. */
static const double headroom = 1.5, least_percent = 0.01;

static double round_up_to_two_digits(double value)
{
    double unit = pow(10, floor(log10(value)) - 1);

    return ceil(value / unit - 1e-9) * unit;
}

struct kg_threshold_advice kg_threshold_advise(struct kg_store *store, int64_t series,
                                               struct kg_arena *arena)
{
    struct kg_span span = kg_span_last(KG_SEARCHED_POINTS);
    struct kg_samples samples = kg_store_list_samples(store, series, &span, arena);
    struct kg_found_changes changes = kg_changes_among(&samples, KG_NOISE_PERCENT, arena);
    struct kg_threshold_advice advice = { .percent = NAN, .since = KG_NO_TIME };
    double values[MOST_VALUES];
    size_t wanted = MOST_VALUES;

    if (changes.count && changes.items[changes.count - 1].length < wanted) {
        const struct kg_found_change *last = &changes.items[changes.count - 1];
        wanted = last->length;
        advice.since = last->point.time;
        advice.is_worse = last->worse;
    }
    for (size_t i = samples.count; i-- > 0 && advice.values < wanted;) {
        values[advice.values] = samples.items[i].values[KG_NOISE_PERCENT];
        advice.values += !isnan(values[advice.values]);
    }
    if (advice.values < KG_FEWEST_FOR_THRESHOLD)
        return advice;
    double usual = kg_statistics_spread(values, advice.values).p95;
    advice.percent = round_up_to_two_digits(fmax(headroom * usual, least_percent));
    for (size_t i = 0; i < advice.values; i++)
        advice.over += values[i] > advice.percent;
    return advice;
}
