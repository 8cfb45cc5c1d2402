#include "validators/engine/model/measurement.h"

#include <math.h>
#include <string.h>

#include "validators/base/map.h"
#include "validators/base/text.h"

const char *const kg_metric_names[KG_METRICS] = {
    [KG_NOISE_PERCENT] = "noise_percent",
    [KG_TIME_SECONDS] = "time_seconds",
    [KG_BYTES_PER_SECOND] = "bytes_per_second",
    [KG_ITEMS_PER_SECOND] = "items_per_second",
};

const char *const kg_attribute_names[KG_ATTRIBUTES] = {
    [KG_HOST] = "host",       [KG_ARCHITECTURE] = "architecture",
    [KG_PCI_ID] = "pci_id",   [KG_RUNTIME] = "runtime",
    [KG_DRIVER] = "driver",   [KG_COMPILER] = "compiler",
    [KG_LIBRARY] = "library", [KG_KERNEL] = "kernel",
};

bool kg_metric_named(const char *name, enum kg_metric *metric)
{
    for (enum kg_metric each = 0; each < KG_METRICS; each++) {
        if (kg_text_equal(kg_metric_names[each], name)) {
            *metric = each;
            return true;
        }
    }
    return false;
}

const char *kg_metric_time_unit(double seconds, double *factor)
{
    static const char *const units[] = { "s", "ms", "µs", "ns" };
    size_t unit = 0;

    for (*factor = 1; seconds * *factor < 1 && unit + 1 < KG_COUNT(units); unit++)
        *factor *= 1000;
    return units[unit];
}

static const char *with_prefix(struct kg_arena *arena, double value, const char *unit)
{
    static const char *const prefixes[] = { "", "k", "M", "G", "T", "P" };
    size_t prefix = 0;

    for (; value >= 1000 && prefix + 1 < KG_COUNT(prefixes); prefix++)
        value /= 1000;
    return kg_arena_printf(arena, "%.4g %s%s", value, prefixes[prefix], unit);
}

const char *kg_metric_format_change(struct kg_arena *arena, double ratio)
{
    if (!isfinite(ratio))
        return isnan(ratio) ? "–" : "up";
    return ratio >= 2 ? kg_arena_printf(arena, "×%.3g", ratio)
                      : kg_arena_printf(arena, "%+.1f%%", (ratio - 1) * 100);
}

const char *kg_metric_format_flops(struct kg_arena *arena, double value)
{
    return isnan(value) ? "–" : with_prefix(arena, value, "FLOPS");
}

const char *kg_metric_format(struct kg_arena *arena, enum kg_metric metric, double value)
{
    double factor;

    if (isnan(value))
        return "–";
    if (metric == KG_NOISE_PERCENT)
        return kg_arena_printf(arena, value >= 0.01 && value < 1e6 ? "%.2f%%" : "%.3g%%", value);
    if (metric == KG_TIME_SECONDS) {
        const char *unit = kg_metric_time_unit(value, &factor);
        return kg_arena_printf(arena, "%.4g %s", value * factor, unit);
    }
    return with_prefix(arena, value, metric == KG_BYTES_PER_SECOND ? "B/s" : "items/s");
}

const char *kg_kernel_difference(struct kg_arena *arena, const char *kernel, const char *other)
{
    enum { SHORT_BYTES = 32, MOST_WORDS = 3 };
    struct kg_texts words = kg_text_split(arena, kernel, "_"), own = { 0 };
    const char *others = kg_arena_printf(arena, "_%s_", other);

    if (strlen(kernel) <= SHORT_BYTES)
        return kernel;
    for (size_t i = 0; i < words.count && own.count < MOST_WORDS; i++) {
        if (!strstr(others, kg_arena_printf(arena, "_%s_", words.items[i])))
            KG_PUSH(arena, &own, words.items[i]);
    }
    return own.count ? kg_arena_printf(arena, "…%s…", kg_text_join(arena, &own, "…")) : "…";
}

const char *kg_measurement_name(const struct kg_measurement *of, struct kg_arena *arena)
{
    return kg_arena_printf(arena, "%s%s%s%s%s", of->benchmark, *of->variant ? " / " : "",
                           of->variant, *of->specialization ? " / " : "", of->specialization);
}

static int64_t moment_of(const struct kg_result_file *file)
{
    return file->time == KG_NO_TIME ? INT64_MAX : file->time;
}

void kg_measurements_labels(const struct kg_result_files *files, const char **branch,
                            const char **commit, int64_t *time)
{
    const struct kg_result_file *latest = NULL, *labelled = NULL;

    for (size_t i = 0; files && i < files->count; i++) {
        const struct kg_result_file *file = &files->items[i];
        if (!latest || moment_of(file) >= moment_of(latest))
            latest = file;
        if ((file->branch || file->commit) && (!labelled || moment_of(file) >= moment_of(labelled)))
            labelled = file;
    }
    *branch = labelled ? labelled->branch : NULL;
    *commit = labelled ? labelled->commit : NULL;
    *time = latest ? latest->time : KG_NO_TIME;
}

struct kg_measurements kg_measurements_latest_times(const struct kg_result_files *files,
                                                    struct kg_arena *arena)
{
    struct latest {
        const struct kg_measurement *measurement;
        int64_t time;
    };
    KG_VECTOR(struct latest *) entries = { 0 };
    struct kg_measurements found = { 0 };
    struct kg_map by_name = { 0 };

    for (size_t i = 0; files && i < files->count; i++) {
        const struct kg_result_file *file = &files->items[i];
        for (size_t j = 0; j < file->measurements.count; j++) {
            const struct kg_measurement *at = &file->measurements.items[j];
            if (!(at->values[KG_TIME_SECONDS] > 0) || isinf(at->values[KG_TIME_SECONDS]))
                continue;
            const char *name = kg_arena_printf(arena, "%s\n%s\n%s\n%s", at->testbed, at->benchmark,
                                               at->variant, at->specialization);
            struct latest *latest = kg_map_get(&by_name, name);
            struct latest own = { at, moment_of(file) };
            if (!latest) {
                latest = kg_arena_copy(arena, &own, sizeof own);
                kg_map_put(&by_name, arena, name, latest);
                KG_PUSH(arena, &entries, latest);
            } else if (own.time > latest->time) {
                *latest = own;
            }
        }
    }
    for (size_t i = 0; i < entries.count; i++)
        KG_PUSH(arena, &found, *entries.items[i]->measurement);
    return found;
}
