#include "validators/checkers/benchmark_noise/private.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistr.h>

#include "validators/base/statistics.h"

/* json_real gives NULL for NaN, which "o?" packs as null. */
static json_t *measurement_to_json(const struct kg_measurement *measurement)
{
    const double *values = measurement->values;

    return json_pack("{ss ss ss so? so? so? so? so?}", "benchmark", measurement->benchmark,
                     "specialization", measurement->specialization, "testbed", measurement->testbed,
                     "noise_percent", json_real(values[KG_NOISE_PERCENT]), "time_seconds",
                     json_real(values[KG_TIME_SECONDS]), "bytes_per_second",
                     json_real(values[KG_BYTES_PER_SECOND]), "items_per_second",
                     json_real(values[KG_ITEMS_PER_SECOND]), "samples",
                     measurement->samples ? json_integer(measurement->samples) : NULL);
}

json_t *kg_noise_summary_of_file(const struct kg_noise_file *file)
{
    size_t total = file->record.measurements.count, measured = 0;
    double *noise = kg_arena_alloc(file->arena, total, sizeof *noise);
    const struct kg_measurement *measurements = file->record.measurements.items;

    for (size_t i = 0; i < total; i++) {
        if (!isnan(measurements[i].values[KG_NOISE_PERCENT]))
            noise[measured++] = measurements[i].values[KG_NOISE_PERCENT];
    }
    struct kg_spread spread = kg_statistics_spread(noise, measured);
    json_t *size =
        fabs(file->size) < 0x1p63 ? json_integer((json_int_t)file->size) : json_real(file->size);
    return json_pack("{ss so? sI sI sI sI so? so? so? so? so?}", "format", file->record.format,
                     "threshold", json_real(kg_noise_file_threshold(file)), "total",
                     (json_int_t)total, "noisy", (json_int_t)file->noisy, "unmeasured",
                     (json_int_t)file->unmeasured, "skipped", (json_int_t)file->skipped, "mean",
                     json_real(spread.mean), "median", json_real(spread.median), "max",
                     json_real(spread.max), "size", size, "noisiest",
                     measured ? measurement_to_json(&measurements[file->noisiest]) : NULL);
}

static json_int_t count_in(json_t *item, const char *key)
{
    return json_integer_value(json_object_get(item, key));
}

void kg_noise_summary_fill(json_t *summary, size_t files, json_t *per_file)
{
    static const char *const summed[] = { "total", "noisy", "unmeasured", "skipped" };
    const char *name;
    json_t *item;

    json_object_set_new(summary, "files", json_integer((json_int_t)files));
    for (size_t i = 0; i < KG_COUNT(summed); i++) {
        json_int_t sum = 0;
        json_object_foreach(per_file, name, item)
        {
            sum += count_in(item, summed[i]);
        }
        json_object_set_new(summary, summed[i], json_integer(sum));
    }
    json_object_set_new(summary, "per_file", per_file);
}

enum { COLUMNS = 6 };

struct row {
    const char *cells[COLUMNS];
};

static const char *percent_cell(struct kg_arena *arena, json_t *item, const char *key)
{
    json_t *value = json_object_get(item, key);
    return json_is_number(value) ? kg_arena_printf(arena, "%.1f%%", json_number_value(value)) : "-";
}

static const char *size_cell(struct kg_arena *arena, json_t *value)
{
    static const char *const units[] = { "B", "KiB", "MiB", "GiB", "TiB", "PiB" };
    double size = json_number_value(value);
    size_t unit = 0;

    for (; size >= 1024 && unit + 1 < KG_COUNT(units); unit++)
        size /= 1024;
    return json_is_number(value) ? kg_arena_printf(arena, "%.1f %s", size, units[unit]) : "-";
}

static struct row row_of(struct kg_arena *arena, const char *name, json_t *item)
{
    /* CI runners take a line that starts with :: or ## as a command. */
    const char *guard = strspn(name, ":# ") ? "./" : "";

    return (struct row){ {
        kg_arena_printf(arena, "%s%s", guard, kg_text_printable(arena, name)),
        kg_arena_printf(arena, "%lld/%lld", count_in(item, "noisy"), count_in(item, "total")),
        percent_cell(arena, item, "mean"),
        percent_cell(arena, item, "median"),
        percent_cell(arena, item, "max"),
        size_cell(arena, json_object_get(item, "size")),
    } };
}

static int width_of(const char *cell)
{
    return (int)u8_mbsnlen((const uint8_t *)cell, strlen(cell));
}

static void write_rows(const struct row *rows, size_t count, struct kg_buffer *out)
{
    int widths[COLUMNS] = { 0 };

    for (size_t i = 0; i < count * COLUMNS; i++) {
        int width = width_of(rows[i / COLUMNS].cells[i % COLUMNS]);
        widths[i % COLUMNS] = width > widths[i % COLUMNS] ? width : widths[i % COLUMNS];
    }
    for (const struct row *row = rows; row < rows + count; row++) {
        for (size_t i = 0; i + 1 < COLUMNS; i++)
            kg_buffer_printf(out, "%s%*s  ", row->cells[i], widths[i] - width_of(row->cells[i]),
                             "");
        kg_buffer_printf(out, "%s\n", row->cells[COLUMNS - 1]);
    }
}

/* A threshold has upstream's one decimal, unless that would change it. */
static void write_threshold(const struct kg_settings *options, struct kg_arena *arena,
                            struct kg_buffer *out)
{
    const char *given = kg_settings_value(options, "noise-threshold");
    double percent = given ? strtod(given, NULL) : KG_NOISE_DEFAULT_THRESHOLD;
    const char *text = kg_arena_printf(arena, "%.1f", percent);

    if (strtod(text, NULL) != percent)
        text = kg_arena_printf(arena, "%.15g", percent);
    kg_buffer_printf(
        out, "The noise threshold is %s%s%%%s\n\n", given ? "" : "each file's own, else ", text,
        kg_settings_value(options, "noise-thresholds") ? ", except where noise-thresholds gives one"
                                                       : "");
}

void kg_noise_summary_table(const struct kg_report *report, struct kg_buffer *out)
{
    json_t *per_file = json_object_get(report->summary, "per_file"), *item;
    struct kg_arena arena = { 0 };
    KG_VECTOR(struct row) rows = { 0 };
    const char *name;

    write_threshold(&report->options, &arena, out);
    KG_PUSH(&arena, &rows,
            (struct row){ { "name", "noisy specializations", "mean", "median", "max", "size" } });
    json_object_foreach(per_file, name, item)
    {
        KG_PUSH(&arena, &rows, row_of(&arena, name, item));
    }
    write_rows(rows.items, rows.count, out);
    kg_arena_free(&arena);
}
