/* A report's times as JSON, so that it can be a baseline. An entry is a list, to keep it short:
 * {"kernels": [NAME], "benchmarks": [{"testbed", "benchmark", "variant",
 *  "entries": [[SPECIALIZATION, SECONDS, NOISE, SAMPLES, KERNEL'S INDEX]]}]} */
#include <math.h>
#include <string.h>

#include "validators/engine/model/measurement.h"
#include "validators/report/json_timing.h"

static bool is_same_benchmark(const struct kg_measurement *a, const struct kg_measurement *b)
{
    return !strcmp(a->testbed, b->testbed) && !strcmp(a->benchmark, b->benchmark) &&
           !strcmp(a->variant, b->variant);
}

/* Gives a new reference to the kernel's index, and adds it to the list if it is new. */
static json_t *index_of(const char *kernel, json_t *kernels, json_t *indexes)
{
    if (!json_object_get(indexes, kernel)) {
        json_object_set_new(indexes, kernel, json_integer((json_int_t)json_array_size(kernels)));
        json_array_append_new(kernels, json_string(kernel));
    }
    return json_incref(json_object_get(indexes, kernel));
}

json_t *kg_json_times_write(const struct kg_result_files *files)
{
    struct kg_arena arena = { 0 };

    if (!files)
        return NULL;
    struct kg_measurements latest = kg_measurements_latest_times(files, &arena);
    json_t *benchmarks = json_array(), *kernels = json_array(), *indexes = json_object();
    json_t *entries = NULL;

    for (size_t i = 0; i < latest.count; i++) {
        const struct kg_measurement *at = &latest.items[i];
        if (i == 0 || !is_same_benchmark(at, at - 1)) {
            entries = json_array();
            json_array_append_new(benchmarks, json_pack("{ss ss ss so}", "testbed", at->testbed,
                                                        "benchmark", at->benchmark, "variant",
                                                        at->variant, "entries", entries));
        }
        json_array_append_new(
            entries,
            json_pack("[s o o I o*]", at->specialization,
                      kg_json_figure(at->values[KG_TIME_SECONDS]),
                      kg_json_figure(at->values[KG_NOISE_PERCENT]), (json_int_t)at->samples,
                      at->kernel ? index_of(at->kernel, kernels, indexes) : NULL));
    }
    json_decref(indexes);
    kg_arena_free(&arena);
    return json_pack("{so so}", "kernels", kernels, "benchmarks", benchmarks);
}

static const char *text_of(const json_t *json, struct kg_arena *arena)
{
    return kg_arena_strdup(arena, kg_text_or(json_string_value(json), ""));
}

static void read_benchmark(const json_t *json, const struct kg_texts *kernels,
                           struct kg_result_file *file, struct kg_arena *arena)
{
    const json_t *entries = json_object_get(json, "entries");
    struct kg_measurement measurement = {
        .testbed = text_of(json_object_get(json, "testbed"), arena),
        .benchmark = text_of(json_object_get(json, "benchmark"), arena),
        .variant = text_of(json_object_get(json, "variant"), arena),
    };

    for (size_t i = 0; i < json_array_size(entries); i++) {
        const json_t *entry = json_array_get(entries, i), *kernel = json_array_get(entry, 4);
        size_t index = json_is_integer(kernel) ? (size_t)json_integer_value(kernel) : SIZE_MAX;
        measurement.specialization = text_of(json_array_get(entry, 0), arena);
        measurement.values[KG_TIME_SECONDS] = json_number_value(json_array_get(entry, 1));
        measurement.values[KG_NOISE_PERCENT] = json_is_number(json_array_get(entry, 2))
                                                   ? json_number_value(json_array_get(entry, 2))
                                                   : NAN;
        measurement.samples = json_integer_value(json_array_get(entry, 3));
        measurement.kernel = index < kernels->count ? kernels->items[index] : NULL;
        KG_PUSH(arena, &file->measurements, measurement);
    }
}

struct kg_result_files *kg_json_times_read(const json_t *json, struct kg_arena *arena)
{
    const json_t *names = json_object_get(json, "kernels"),
                 *benchmarks = json_object_get(json, "benchmarks");
    struct kg_result_file file = { .time = KG_NO_TIME };
    struct kg_result_files files = { 0 };
    struct kg_texts kernels = { 0 };

    if (!json_is_array(benchmarks))
        return NULL;
    for (size_t i = 0; i < json_array_size(names); i++)
        KG_PUSH(arena, &kernels, text_of(json_array_get(names, i), arena));
    for (size_t i = 0; i < json_array_size(benchmarks); i++)
        read_benchmark(json_array_get(benchmarks, i), &kernels, &file, arena);
    KG_PUSH(arena, &files, file);
    return kg_arena_copy(arena, &files, sizeof files);
}
