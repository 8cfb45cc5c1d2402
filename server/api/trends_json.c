/* json_real gives NULL for NaN, which "o?" packs as null. */

#include <math.h>

#include "server/api/private.h"

static json_t *real_or_null(double value)
{
    return isfinite(value) ? json_real(value) : json_null();
}

static json_t *with_names(json_t *object, const struct kg_series *series)
{
    json_object_update_new(object,
                           json_pack("{ss ss ss ss ss ss}", "project", series->project, "branch",
                                     series->branch, "testbed", series->testbed, "benchmark",
                                     series->benchmark, "variant", series->variant,
                                     "specialization", series->specialization));
    return object;
}

static json_t *values_of(const struct kg_samples *samples, enum kg_metric metric)
{
    json_t *values = json_array();

    for (size_t i = 0; i < samples->count; i++)
        json_array_append_new(values, real_or_null(samples->items[i].values[metric]));
    return values;
}

json_t *kg_series_to_json(const struct kg_series *series, const struct kg_samples *recent,
                          const struct kg_point *latest, struct kg_arena *arena)
{
    json_t *json = with_names(json_pack("{sI}", "id", (json_int_t)series->id), series);

    json_object_update_new(json, json_pack("{sI so? so? so so? so sb sb}", "points",
                                           (json_int_t)series->points, "latest",
                                           latest ? kg_point_to_json(latest, arena) : NULL,
                                           "median_noise", json_real(series->median_noise),
                                           "recent_noise", values_of(recent, KG_NOISE_PERCENT),
                                           "time_change", json_real(series->time_change),
                                           "recent_time", values_of(recent, KG_TIME_SECONDS),
                                           "flops", series->counts_flops, "stale", series->stale));
    return json;
}

static json_t *moment(int64_t run, int64_t time, const char *commit, struct kg_arena *arena)
{
    return json_pack("{sI ss ss?}", "run", (json_int_t)run, "time", kg_clock_format(arena, time),
                     "commit", commit);
}

static json_t *moment_or_null(const struct kg_moment *of, struct kg_arena *arena)
{
    return of->run ? moment(of->run, of->time, of->commit, arena) : json_null();
}

json_t *kg_point_to_json(const struct kg_point *point, struct kg_arena *arena)
{
    const struct kg_result_facts *facts = &point->facts;
    json_t *json = moment(point->sample.run, point->sample.time, facts->commit, arena);
    json_t *attributes = json_object();

    for (size_t i = 0; i < KG_METRICS; i++)
        json_object_set_new(json, kg_metric_names[i], real_or_null(point->sample.values[i]));
    for (size_t i = 0; i < KG_ATTRIBUTES; i++) {
        if (facts->attributes[i])
            json_object_set_new(attributes, kg_attribute_names[i],
                                json_string(facts->attributes[i]));
    }
    json_object_update_new(json, json_pack("{sb so? so? sb so? so? ss? so}", "noisy", point->noisy,
                                           "threshold", json_real(facts->threshold), "samples",
                                           point->samples ? json_integer(point->samples) : NULL,
                                           "noise_timeout", point->timed_out, "start_celsius",
                                           json_real(point->start_celsius), "end_celsius",
                                           json_real(point->end_celsius), "format", facts->format,
                                           "attributes", attributes));
    return json;
}

json_t *kg_bucket_to_json(const struct kg_bucket *bucket, struct kg_arena *arena)
{
    const struct kg_spread *spread = &bucket->spread;

    return json_pack("{ss sI sf sf sf sf}", "time", kg_clock_format(arena, bucket->start), "count",
                     (json_int_t)bucket->count, "min", spread->min, "median", spread->median, "p95",
                     spread->p95, "max", spread->max);
}

json_t *kg_trend_to_json(const struct kg_trend *trend, struct kg_arena *arena)
{
    json_t *json = moment(trend->run, trend->time, trend->commit, arena);

    json_object_update_new(
        json, json_pack("{ss ss ss ss sI sI so? so? so?}", "project", trend->project, "branch",
                        trend->branch, "testbed", trend->testbed, "benchmark", trend->benchmark,
                        "noisy", (json_int_t)trend->noisy, "total", (json_int_t)trend->total,
                        "mean", json_real(trend->mean), "median", json_real(trend->median), "max",
                        json_real(trend->max)));
    return json;
}

static json_t *with_change_point(json_t *object, const struct kg_change_point *point,
                                 const struct kg_change_context *why, struct kg_arena *arena)
{
    json_t *attributes = json_object();

    for (size_t i = 0; i < KG_ATTRIBUTES; i++) {
        if (why->attributes[i].after)
            json_object_set_new(attributes, kg_attribute_names[i],
                                json_pack("{ss ss}", "before", why->attributes[i].before, "after",
                                          why->attributes[i].after));
    }
    json_object_update_new(object, moment(point->run, point->time, why->commit, arena));
    json_object_set_new(object, "last_good", moment_or_null(&why->last_good, arena));
    json_object_update_new(
        object, json_pack("{ss sf sf so}", "metric", kg_metric_names[point->metric], "before",
                          point->before, "after", point->after, "attributes", attributes));
    return object;
}

json_t *kg_change_to_json(const struct kg_found_change *change, const struct kg_change_context *why,
                          struct kg_arena *arena)
{
    return with_change_point(json_pack("{sI sb sb}", "index", (json_int_t)change->index, "alert",
                                       change->alert, "worse", change->worse),
                             &change->point, why, arena);
}

json_t *kg_alert_change_to_json(const struct kg_alert_change *change,
                                const struct kg_change_context *why, struct kg_arena *arena)
{
    json_t *json = json_pack("{sI sb ss so}", "series", (json_int_t)change->series.id, "stale",
                             change->series.stale, "state", kg_alert_state_name(change->state),
                             "recovery", moment_or_null(&change->recovery, arena));
    return with_change_point(with_names(json, &change->series), &change->point, why, arena);
}

json_t *kg_alert_to_json(const struct kg_alert *alert, json_t *changes, struct kg_arena *arena)
{
    json_t *json = json_pack("{sI ss ss}", "id", (json_int_t)alert->id, "project", alert->project,
                             "branch", alert->branch);
    json_t *attributes = json_object();

    for (size_t i = 0; i < json_array_size(changes); i++)
        json_object_update_missing(attributes,
                                   json_object_get(json_array_get(changes, i), "attributes"));
    json_object_update_new(json, moment(alert->run, alert->time, alert->commit, arena));
    json_object_set_new(json, "last_good", moment_or_null(&alert->last_good, arena));
    json_object_set_new(json, "recovery", moment_or_null(&alert->recovery, arena));
    json_object_update_new(json, json_pack("{ss sb sI sI so so}", "state",
                                           kg_alert_state_name(alert->state), "stale", alert->stale,
                                           "count", (json_int_t)alert->count, "series_count",
                                           (json_int_t)alert->series_count, "attributes",
                                           attributes, "changes", changes));
    return json;
}
