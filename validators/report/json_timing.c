#include "validators/report/json_timing.h"

#include <math.h>
#include <stdlib.h>

#include "validators/report/private.h"

json_t *kg_json_figure(double value)
{
    char text[32];

    snprintf(text, sizeof text, "%.6g", value);
    return isfinite(value) ? json_real(strtod(text, NULL)) : json_null();
}

static json_t *with_judgement(json_t *object, const struct kg_judgement *judgement)
{
    json_object_update_new(
        object, json_pack("{ss so sI sb}", "verdict", kg_verdict_names[judgement->verdict], "limit",
                          kg_json_figure(judgement->limit), "history",
                          (json_int_t)judgement->history, "fallback", judgement->fallback));
    return object;
}

json_t *kg_json_timed_series(const struct kg_timed_series *series)
{
    json_t *json = with_judgement(
        json_pack("{ss ss ss ss so? so so so sI}", "testbed", series->testbed, "benchmark",
                  series->benchmark, "variant", series->variant, "specialization",
                  series->specialization, "base_series",
                  series->base_series ? json_integer(series->base_series) : NULL, "before",
                  kg_json_figure(series->before), "after", kg_json_figure(series->after), "ratio",
                  kg_json_figure(series->after / series->before), "runs", (json_int_t)series->runs),
        &series->judgement);

    if (kg_timing_has_other_kernel(series))
        json_object_set_new(json, "attributes",
                            json_pack("{s{ss ss}}", "kernel", "before", series->kernel_before,
                                      "after", series->kernel_after));
    return json;
}

json_t *kg_json_timing_write(const struct kg_timing *timing)
{
    struct kg_arena arena = { 0 };

    if (!timing)
        return NULL;
    struct kg_timed_list digest = kg_timing_digest(&timing->series, &arena);
    json_t *counts = json_object(), *machines = json_array(), *items = json_array();

    for (size_t i = 0; i < KG_VERDICTS; i++)
        json_object_set_new(counts, kg_verdict_names[i], json_integer(timing->counts[i]));
    for (size_t i = 0; i < timing->suites.count; i++) {
        const struct kg_timed_suite *suite = &timing->suites.items[i];
        json_array_append_new(machines,
                              with_judgement(json_pack("{ss so}", "testbed", suite->testbed,
                                                       "factor", kg_json_figure(suite->factor)),
                                             &suite->judgement));
    }
    for (size_t i = 0; i < digest.count; i++)
        json_array_append_new(items, kg_json_timed_series(&digest.items[i]));
    json_t *json =
        json_pack("{ss? so sI sI ss? so so}", "base", timing->base, "counts", counts, "runs",
                  (json_int_t)timing->runs, "fallbacks", (json_int_t)timing->fallbacks, "note",
                  kg_timing_note(timing, &arena), "machines", machines, "items", items);
    kg_arena_free(&arena);
    return json;
}

static const char *text_at(const json_t *object, const char *key, struct kg_arena *arena)
{
    const char *text = json_string_value(json_object_get(object, key));
    return kg_arena_strdup(arena, text ? text : "");
}

static int64_t integer_at(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static double number_at(const json_t *object, const char *key)
{
    const json_t *value = json_object_get(object, key);
    return json_is_number(value) ? json_number_value(value) : NAN;
}

static struct kg_judgement read_judgement(const json_t *object)
{
    enum kg_verdict verdict =
        kg_verdict_named(json_string_value(json_object_get(object, "verdict")));

    return (struct kg_judgement){ verdict == KG_VERDICTS ? KG_VERDICT_SAME : verdict,
                                  number_at(object, "limit"), integer_at(object, "history"),
                                  json_is_true(json_object_get(object, "fallback")) };
}

static struct kg_timed_series read_series(const json_t *item, struct kg_arena *arena)
{
    const json_t *kernel = json_object_get(json_object_get(item, "attributes"), "kernel");

    return (struct kg_timed_series){
        .kernel_before = kernel ? text_at(kernel, "before", arena) : NULL,
        .kernel_after = kernel ? text_at(kernel, "after", arena) : NULL,
        .testbed = text_at(item, "testbed", arena),
        .benchmark = text_at(item, "benchmark", arena),
        .variant = text_at(item, "variant", arena),
        .specialization = text_at(item, "specialization", arena),
        .base_series = integer_at(item, "base_series"),
        .runs = integer_at(item, "runs"),
        .before = number_at(item, "before"),
        .after = number_at(item, "after"),
        .judgement = read_judgement(item),
    };
}

struct kg_timing *kg_json_timing_read(const json_t *json, struct kg_arena *arena)
{
    const json_t *machines = json_object_get(json, "machines"),
                 *items = json_object_get(json, "items");

    if (!json_is_object(json))
        return NULL;
    struct kg_timing timing = { .base = text_at(json, "base", arena),
                                .fallbacks = integer_at(json, "fallbacks"),
                                .runs = integer_at(json, "runs") };

    for (size_t i = 0; i < KG_VERDICTS; i++)
        timing.counts[i] = integer_at(json_object_get(json, "counts"), kg_verdict_names[i]);
    for (size_t i = 0; i < json_array_size(machines); i++) {
        const json_t *item = json_array_get(machines, i);
        KG_PUSH(arena, &timing.suites,
                (struct kg_timed_suite){ text_at(item, "testbed", arena), number_at(item, "factor"),
                                         read_judgement(item) });
    }
    for (size_t i = 0; i < json_array_size(items); i++)
        KG_PUSH(arena, &timing.series, read_series(json_array_get(items, i), arena));
    return kg_arena_copy(arena, &timing, sizeof timing);
}
