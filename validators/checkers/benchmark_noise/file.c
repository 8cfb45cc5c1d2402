#include "validators/checkers/benchmark_noise/private.h"

#include <math.h>
#include <string.h>

double kg_noise_percent(double deviation, double mean)
{
    return mean > 0 ? 100 * deviation / mean : NAN;
}

struct kg_noise_entry kg_noise_entry_at(const struct kg_noise_file *file,
                                        struct kg_noise_position position, const char *testbed,
                                        const char *benchmark, const char *specialization)
{
    return (struct kg_noise_entry){
        .position = position,
        .measurement = { .testbed = kg_field_or(file->testbed, kg_field_or(testbed, "unknown")),
                         .benchmark = kg_field_or(benchmark, file->stem),
                         .variant = "",
                         .specialization = specialization,
                         .values = { NAN, NAN, NAN, NAN },
                         .start_celsius = NAN,
                         .end_celsius = NAN },
    };
}

void kg_noise_entry_set_samples(struct kg_noise_entry *entry, double samples)
{
    entry->measurement.samples = samples > 0 && samples < 0x1p63 ? (int64_t)samples : 0;
}

static const char *pointer_to(const struct kg_noise_file *file, struct kg_noise_position position)
{
    if (!file->list_key)
        return kg_arena_printf(file->arena, "line %u", position.node->line);
    const char *item = kg_arena_printf(file->arena, "/%s/%zu", file->list_key, position.index);

    if (!position.inner_key)
        return item;
    return kg_arena_printf(file->arena, "%s/%s/%zu", item, position.inner_key,
                           position.inner_index);
}

/* The names that are not empty, with " / " between them. */
static const char *subject_of(const struct kg_noise_file *file, const struct kg_measurement *of)
{
    static const char separator[] = " / ";
    const char *names[] = { of->testbed, of->benchmark, of->variant, of->specialization };
    size_t size = 0;

    for (size_t i = 0; i < KG_COUNT(names); i++)
        size += strlen(names[i]) + sizeof separator;
    char *subject = kg_arena_alloc(file->arena, size, 1), *end = subject;
    for (size_t i = 0; i < KG_COUNT(names); i++)
        end = stpcpy(stpcpy(end, i && *names[i] ? separator : ""), names[i]);
    return subject;
}

/* The name comes last, since a long message is cut at its end. */
static void report_entry(struct kg_noise_file *file, enum kg_noise_rule rule,
                         const struct kg_noise_entry *entry, const char *problem)
{
    const struct kg_measurement *measurement = &entry->measurement;
    struct kg_where where = { .path = file->path,
                              .line = entry->position.node->line,
                              .column = entry->position.node->column,
                              .subject = subject_of(file, measurement),
                              .extra = entry->has_default_threshold };

    kg_check_report(file->check, &kg_noise_rules[rule], &where, "%s at %s: %s '%s'", problem,
                    pointer_to(file, entry->position), measurement->benchmark,
                    measurement->specialization);
}

size_t kg_noise_count(struct kg_map *counts, struct kg_arena *arena, const char *key)
{
    void **slot = kg_map_slot(counts, arena, key, strlen(key));
    size_t *count = *slot = *slot ? *slot : kg_arena_alloc(arena, 1, sizeof *count);

    return ++*count;
}

/* Returns the entry's subject, after numbering a repeated name. The warning goes by the plain
 * name, which a run still judges once the repeat is gone. */
static const char *make_name_unique(struct kg_noise_file *file, struct kg_noise_entry *entry)
{
    struct kg_measurement *measurement = &entry->measurement;
    const char *subject = subject_of(file, measurement);
    size_t occurrence = kg_noise_count(&file->occurrences, file->arena, subject);

    if (occurrence == 1)
        return subject;
    report_entry(file, KG_NOISE_DUPLICATE_NAME, entry,
                 kg_arena_printf(file->arena, "a repeated name gets ' #%zu'", occurrence));
    measurement->specialization =
        kg_field_name(file->arena, kg_arena_printf(file->arena, "%s #%zu",
                                                   measurement->specialization, occurrence));
    return subject_of(file, measurement);
}

static void report_too_noisy(struct kg_noise_file *file, const struct kg_noise_entry *entry)
{
    double noise = entry->measurement.values[KG_NOISE_PERCENT];
    double threshold = entry->measurement.threshold;
    /* Rounding must not make the two look equal. */
    int digits = noise > threshold * 1.00001 ? 6 : 17;

    report_entry(file, KG_NOISE_TOO_NOISY, entry,
                 kg_arena_printf(file->arena, "noise of %.*g%% is over the %sthreshold of %.15g%%",
                                 digits, noise, entry->has_default_threshold ? "default " : "",
                                 threshold));
}

static bool has_no_time(const struct kg_measurement *measurement)
{
    double seconds = measurement->values[KG_TIME_SECONDS];

    return seconds <= 0 || isinf(seconds);
}

static void report_unmeasured(struct kg_noise_file *file, const struct kg_noise_entry *entry)
{
    const double *values = entry->measurement.values;
    const char *cause = entry->if_unmeasured;

    if (has_no_time(&entry->measurement))
        cause = kg_arena_printf(file->arena, "the mean time is %g", values[KG_TIME_SECONDS]);
    else if (!isnan(values[KG_NOISE_PERCENT]))
        cause = kg_arena_printf(file->arena, "it is %g", values[KG_NOISE_PERCENT]);
    report_entry(file, KG_NOISE_UNMEASURED, entry,
                 kg_arena_printf(file->arena, "no usable noise figure (%s)", cause));
}

double kg_noise_file_threshold(const struct kg_noise_file *file)
{
    return isnan(file->threshold) ? KG_NOISE_DEFAULT_THRESHOLD : file->threshold;
}

static void choose_threshold(const struct kg_noise_file *file, struct kg_noise_entry *entry,
                             const char *subject)
{
    struct kg_measurement *measurement = &entry->measurement;
    const char *names[] = { subject, measurement->specialization, measurement->benchmark };
    double by_name = kg_noise_thresholds_find(file->by_name, names, KG_COUNT(names));

    measurement->threshold = isnan(by_name) ? kg_noise_file_threshold(file) : by_name;
    entry->has_default_threshold = isnan(by_name) && isnan(file->threshold);
}

bool kg_noise_file_wants_figures(const struct kg_noise_file *file, double noise)
{
    return !file->check->job->omits_measurements || noise > file->most_noise || !(noise > 0);
}

void kg_noise_file_judge(struct kg_noise_file *file, struct kg_noise_entry *entry)
{
    struct kg_measurement *measurement = &entry->measurement;
    const char *subject = make_name_unique(file, entry);
    double *values = measurement->values, noise = values[KG_NOISE_PERCENT];

    choose_threshold(file, entry, subject);
    measurement->noisy =
        (isfinite(noise) || entry->infinity_is_noisy) && noise > measurement->threshold;
    /* Timings that are all 0 do not vary, which is no proof of a quiet benchmark. */
    bool measured =
        isfinite(noise) && noise >= 0 && (measurement->noisy || !has_no_time(measurement));
    if (measurement->noisy)
        report_too_noisy(file, entry);
    if (measurement->timed_out)
        report_entry(file, KG_NOISE_TIMEOUT, entry, "the noise did not settle in time");
    if (!measured && file->format->times_once && measurement->samples == 1 &&
        values[KG_TIME_SECONDS] > 0 && !has_no_time(measurement)) {
        file->timed_once++;
        file->asks_for_noise |= !entry->has_default_threshold;
    } else if (!measured) {
        KG_PUSH(file->arena, &file->without_noise, *entry);
    }
    if (measured && noise > file->most_noise) {
        file->most_noise = noise;
        file->noisiest = file->record.measurements.count;
    }
    file->noisy += measurement->noisy;
    file->unmeasured += !measured;
    file->judged += measured || measurement->noisy;
    file->without_time += has_no_time(measurement);

    /* A dry run's zeros are no proof that anything became quiet. */
    if (measured && !file->is_dry)
        kg_check_judged(file->check, NULL, subject);

    values[KG_NOISE_PERCENT] = measured ? fabs(noise) : NAN;
    for (size_t metric = KG_TIME_SECONDS; metric < KG_METRICS; metric++)
        values[metric] = isfinite(values[metric]) && values[metric] > 0 ? values[metric] : NAN;
    KG_PUSH(file->arena, &file->record.measurements, *measurement);
}

/* A file in which no entry has a noise figure has one fault, and not one for each entry. */
void kg_noise_file_finish(struct kg_noise_file *file)
{
    for (size_t i = 0; i < file->without_noise.count && (i == 0 || file->judged); i++)
        report_unmeasured(file, &file->without_noise.items[i]);
}

void kg_noise_file_failed(struct kg_noise_file *file, const struct kg_noise_entry *entry,
                          const char *how)
{
    file->skipped++;
    file->faulty++;
    report_entry(file, KG_NOISE_BENCHMARK_FAILED, entry,
                 kg_arena_printf(file->arena, "it failed (%s)", how));
}

void kg_noise_file_malformed(struct kg_noise_file *file, struct kg_noise_position position,
                             const char *key, const char *expected)
{
    bool has_fields = kg_node_is_map(position.node);
    const struct kg_node *found = has_fields ? kg_node_get(position.node, key) : position.node;

    file->faulty++;
    kg_noise_file_report(file, KG_NOISE_MALFORMED, found ? found : position.node,
                         "%s%s%s is %s; expected %s", pointer_to(file, position),
                         has_fields ? "/" : "", has_fields ? key : "",
                         kg_node_describe(file->arena, found), has_fields ? expected : "an object");
}

void kg_noise_file_report(struct kg_noise_file *file, enum kg_noise_rule rule,
                          const struct kg_node *node, const char *format, ...)
{
    struct kg_where where = { .path = file->path,
                              .line = node ? node->line : 0,
                              .column = node ? node->column : 0 };
    va_list arguments;

    va_start(arguments, format);
    const char *message = kg_arena_vprintf(file->arena, format, arguments);
    va_end(arguments);
    kg_check_report(file->check, &kg_noise_rules[rule], &where, "%s", message);
}

const char *kg_noise_file_accept_hint(const struct kg_noise_file *file, enum kg_noise_rule rule)
{
    bool fails = kg_check_severity(file->check, &kg_noise_rules[rule]) == KG_ERROR;
    return fails ? ", or give accept-high-noise to only record" : "";
}

void kg_noise_file_set_date(struct kg_noise_file *file, const char *date)
{
    int64_t time;

    if (date && strchr(date, '-') && kg_clock_parse(date, &time) &&
        time <= kg_clock_now() + KG_MAX_SECONDS_AHEAD)
        file->record.time = time;
}
