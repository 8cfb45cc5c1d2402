/* A report's times as JSON, so that it can be a baseline. An entry is a list, to keep it short:
 * {"kernels": [NAME], "benchmarks": [{"testbed", "benchmark", "variant",
 *  "entries": [[SPECIALIZATION, SECONDS, NOISE, SAMPLES, KERNEL'S INDEX]]}]} */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "validators/engine/model/measurement.h"
#include "validators/report/json_timing.h"
#include "validators/report/private.h"

static bool is_same_benchmark(const struct kg_measurement *a, const struct kg_measurement *b)
{
    return !strcmp(a->testbed, b->testbed) && !strcmp(a->benchmark, b->benchmark) &&
           !strcmp(a->variant, b->variant);
}

static void write_figure(double value, struct kg_buffer *out)
{
    if (isfinite(value))
        kg_buffer_printf(out, ",%.6g", value);
    else
        kg_buffer_puts(out, ",null");
}

/* There may be 100,000 entries, for which jansson's values would take longer than the check. */
void kg_json_times_write(const struct kg_result_files *files, struct kg_buffer *out)
{
    struct kg_arena arena = { 0 };
    struct kg_measurements latest = kg_measurements_latest_times(files, &arena);
    struct kg_texts kernels = { 0 };
    struct kg_map indexes = { 0 };

    kg_buffer_puts(out, "{\"benchmarks\":[");
    for (size_t i = 0; i < latest.count; i++) {
        const struct kg_measurement *at = &latest.items[i];
        bool is_first = i == 0 || !is_same_benchmark(at, at - 1);
        if (is_first) {
            kg_json_text_write(i ? "]},{\"testbed\":" : "{\"testbed\":", at->testbed, out);
            kg_json_text_write(",\"benchmark\":", at->benchmark, out);
            kg_json_text_write(",\"variant\":", at->variant, out);
        }
        kg_json_text_write(is_first ? ",\"entries\":[[" : ",[", at->specialization, out);
        write_figure(at->values[KG_TIME_SECONDS], out);
        write_figure(at->values[KG_NOISE_PERCENT], out);
        kg_buffer_printf(out, ",%" PRId64, at->samples);
        if (at->kernel && !kg_map_get(&indexes, at->kernel)) {
            kg_map_put(&indexes, &arena, at->kernel,
                       kg_arena_printf(&arena, ",%zu", kernels.count));
            KG_PUSH(&arena, &kernels, at->kernel);
        }
        kg_buffer_puts(out, at->kernel ? kg_map_get(&indexes, at->kernel) : "");
        kg_buffer_putc(out, ']');
    }
    kg_buffer_puts(out, latest.count ? "]}],\"kernels\":[" : "],\"kernels\":[");
    for (size_t i = 0; i < kernels.count; i++)
        kg_json_text_write(i ? "," : "", kernels.items[i], out);
    kg_buffer_puts(out, "]}");
    kg_arena_free(&arena);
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
