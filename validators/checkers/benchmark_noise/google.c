/* Google Benchmark. An entry is all the rows of one benchmark instance, wherever they stand. */
#include <math.h>
#include <string.h>

#include "validators/base/statistics.h"
#include "validators/checkers/benchmark_noise/private.h"

/* This is a twentieth of a cycle of the fastest CPUs. */
static const double least_real_seconds = 1e-11;

struct instance {
    const char *name;
    KG_VECTOR(struct kg_noise_position) rows;
};

struct instances {
    KG_VECTOR(struct instance *) in_order;
    struct kg_map by_key;
    struct kg_buffer key;
};

/* These are one instance's rows, sorted into repetitions and aggregates. */
struct timings {
    KG_VECTOR(const struct kg_node *) iterations;
    const struct kg_node *mean, *deviation, *variation;
};

static void add_row(struct kg_noise_file *file, struct instances *instances,
                    struct kg_noise_position row)
{
    static const char *const index_keys[] = { "family_index", "per_family_instance_index" };
    struct kg_buffer *key = &instances->key;
    const char *name = kg_field_or(kg_field_text(file->arena, row.node, "run_name"),
                                   kg_field_text(file->arena, row.node, "name"));

    if (!name) {
        kg_noise_file_malformed(file, row, "name", "a name");
        return;
    }
    /* A complexity row has no time. In a row that has one, these are the user's counters. */
    if (!kg_node_get(row.node, "real_time") &&
        (kg_node_get(row.node, "big_o") || kg_node_get(row.node, "rms")))
        return;
    key->length = 0;
    for (size_t i = 0; i < KG_COUNT(index_keys); i++) {
        const struct kg_node *index = kg_node_get(row.node, index_keys[i]);
        if (kg_number_is(index))
            kg_number_append(key, index);
        kg_buffer_putc(key, ' ');
    }
    kg_buffer_puts(key, name);

    struct instance *instance = kg_map_get(&instances->by_key, key->data);
    if (!instance) {
        instance = kg_arena_alloc(file->arena, 1, sizeof *instance);
        instance->name = name;
        kg_map_put(&instances->by_key, file->arena, key->data, instance);
        KG_PUSH(file->arena, &instances->in_order, instance);
    }
    KG_PUSH(file->arena, &instance->rows, row);
}

/* NaN for an unknown unit. */
static double seconds_per_unit(const struct kg_node *row)
{
    const struct kg_node *unit = kg_node_get(row, "time_unit");

    return kg_node_type(unit) == KG_STRING && unit->size ? kg_field_seconds_per_unit(unit) : 1e-9;
}

/* `unit` is in seconds. */
static double time_in(double unit, const struct kg_node *row)
{
    return kg_field_number(row, "real_time") * (seconds_per_unit(row) / unit);
}

static const struct kg_noise_position *row_with(const struct instance *instance, const char *flag)
{
    for (size_t i = 0; i < instance->rows.count; i++) {
        if (kg_field_is_true(instance->rows.items[i].node, flag))
            return &instance->rows.items[i];
    }
    return NULL;
}

/* False, after a finding, if a row has no usable time. */
static bool sort_rows(struct kg_noise_file *file, const struct instance *instance,
                      struct timings *timings)
{
    for (size_t i = 0; i < instance->rows.count; i++) {
        struct kg_noise_position position = instance->rows.items[i];
        const struct kg_node *row = position.node, *aggregate = kg_node_get(row, "aggregate_name");
        if (!kg_number_is(kg_node_get(row, "real_time"))) {
            kg_noise_file_malformed(file, position, "real_time", "a number");
            return false;
        }
        if (isnan(seconds_per_unit(row))) {
            kg_noise_file_malformed(file, position, "time_unit", "ns, us, ms or s");
            return false;
        }
        if (!kg_node_is_text(kg_node_get(row, "run_type"), "aggregate"))
            KG_PUSH(file->arena, &timings->iterations, row);
        else if (kg_node_is_text(aggregate, "mean"))
            timings->mean = row;
        else if (kg_node_is_text(aggregate, "stddev"))
            timings->deviation = row;
        else if (kg_node_is_text(aggregate, "cv"))
            timings->variation = row;
    }
    return true;
}

/* `times` holds the time of each iteration row, in `unit`. */
static double noise_of(const struct timings *timings, const double *times, double unit)
{
    size_t count = timings->iterations.count;

    if (count > 1)
        return kg_noise_percent(kg_statistics_deviation(times, count),
                                kg_statistics_mean(times, count));
    if (timings->variation)
        return 100 * kg_field_number(timings->variation, "real_time");
    if (timings->deviation && timings->mean)
        return kg_noise_percent(time_in(unit, timings->deviation), time_in(unit, timings->mean));
    /* ROCm's benchmarks before primbench kept the figure in a counter. */
    return count ? 100 * kg_field_number(timings->iterations.items[0], "cv") : NAN;
}

static void read_figures(struct kg_noise_file *file, struct kg_noise_entry *entry,
                         const struct timings *timings)
{
    size_t iterations = timings->iterations.count, count = iterations ? iterations : 1;
    const struct kg_node *const *rows = iterations ? timings->iterations.items : &timings->mean;
    double *column = kg_arena_alloc(file->arena, count, sizeof *column);
    double *values = entry->measurement.values;
    /* Noise is worked out in the rows' own unit, since rounding to seconds could lift it over the
     * threshold. */
    double unit = seconds_per_unit(rows[0]);

    for (size_t i = 0; i < count; i++)
        column[i] = time_in(unit, rows[i]);
    values[KG_TIME_SECONDS] = kg_statistics_mean(column, count) * unit;
    values[KG_NOISE_PERCENT] = noise_of(timings, column, unit);
    for (size_t metric = KG_BYTES_PER_SECOND; metric < KG_METRICS; metric++) {
        for (size_t i = 0; i < count; i++)
            column[i] = kg_field_number(rows[i], kg_metric_names[metric]);
        values[metric] = kg_statistics_mean(column, count);
    }
    kg_noise_entry_set_samples(entry, iterations
                                          ? (double)iterations
                                          : kg_field_number(entry->position.node, "repetitions"));
    entry->if_unmeasured = iterations == 1 ? "it ran only once" : "its rows give none";
    if (values[KG_TIME_SECONDS] > 0 && values[KG_TIME_SECONDS] < least_real_seconds) {
        entry->if_unmeasured = kg_arena_printf(
            file->arena, "an iteration took %.3g ns, so the compiler has removed its work",
            values[KG_TIME_SECONDS] * 1e9);
        for (size_t metric = 0; metric < KG_METRICS; metric++)
            values[metric] = NAN;
    }
}

static void read_instance(struct kg_noise_file *file, const struct instance *instance,
                          struct kg_noise_entry entry)
{
    const struct kg_noise_position *failed = row_with(instance, "error_occurred");
    struct timings timings = { 0 };

    if (failed) {
        const char *message = kg_field_text(file->arena, failed->node, "error_message");
        entry.position = *failed;
        kg_noise_file_failed(file, &entry, kg_field_or(message, "with no message"));
    } else if (row_with(instance, "skipped")) {
        file->skipped++;
    } else if (sort_rows(file, instance, &timings)) {
        read_figures(file, &entry, &timings);
        kg_noise_file_judge(file, &entry);
    }
}

/* The executable's name without its folders, or NULL. */
static const char *program_of(struct kg_arena *arena, const struct kg_node *context)
{
    const char *name = kg_field_or(kg_field_text(arena, context, "executable"), "");

    for (const char *separator; (separator = strpbrk(name, "/\\"));)
        name = separator + 1;
    return *name ? name : NULL;
}

/* The file names no CPU model, but the caches tell most models apart. The clock rate is left out,
 * because it is the rate of the moment. NULL if the file has no count of CPUs. */
static const char *describe_cpus(struct kg_arena *arena, const struct kg_node *context)
{
    const struct kg_node *caches = kg_node_get(context, "caches"), *cache;
    double count = kg_field_number(context, "num_cpus");
    struct kg_buffer text = { 0 };

    if (!(count > 0))
        return NULL;
    kg_buffer_printf(&text, "%g CPU%s", count, count == 1 ? "" : "s");
    for (size_t i = 0; (cache = kg_node_item(caches, i)); i++) {
        double level = kg_field_number(cache, "level"), kib = kg_field_number(cache, "size") / 1024;
        if (level > 1 && kib > 0)
            kg_buffer_printf(&text, ", L%g %g %s", level, kib < 1024 ? kib : kib / 1024,
                             kib < 1024 ? "KiB" : "MiB");
    }
    return kg_field_name(arena, kg_buffer_finish(&text, arena));
}

/* It is never the host, since a throwaway runner has a new name for each job. */
static const char *testbed_of(struct kg_arena *arena, const struct kg_node *context)
{
    static const char *const model_keys[] = { "hdp_name", "gpu_name", "cpu_model" };

    for (size_t i = 0; i < KG_COUNT(model_keys); i++) {
        const char *model = kg_field_text(arena, context, model_keys[i]);
        if (model)
            return model;
    }
    return describe_cpus(arena, context);
}

static void read_file(struct kg_noise_file *file)
{
    struct kg_arena *arena = file->arena;
    const struct kg_node *context = kg_node_get(file->top, "context");
    const char *testbed = testbed_of(arena, context);
    const char *benchmark = program_of(arena, context);
    struct instances instances = { 0 };

    kg_noise_file_set_date(file, kg_field_text(arena, context, "date"));
    file->record.attributes[KG_HOST] = kg_field_text(arena, context, "host_name");
    file->record.attributes[KG_ARCHITECTURE] = kg_field_text(arena, context, "hdp_gcn_arch_name");
    if (kg_field_is_true(context, "cpu_scaling_enabled"))
        kg_noise_file_report(file, KG_NOISE_CPU_SCALING,
                             kg_node_get(context, "cpu_scaling_enabled"),
                             "cpu_scaling_enabled is true, so the clock rate may have varied");
    for (size_t i = 0; i < file->list->size; i++)
        add_row(file, &instances,
                (struct kg_noise_position){ .node = &file->list->items[i], .index = i });
    kg_buffer_free(&instances.key);
    for (size_t i = 0; i < instances.in_order.count; i++) {
        const struct instance *instance = instances.in_order.items[i];
        read_instance(
            file, instance,
            kg_noise_entry_at(file, instance->rows.items[0], testbed, benchmark, instance->name));
    }
}

const struct kg_noise_format kg_noise_google = {
    .name = "google-benchmark",
    .title = "Google Benchmark",
    .list_key = "benchmarks",
    .header_key = "context",
    .shares_list_key = true,
    .entry_keys = { "real_time", "name" },
    .first_key = "context",
    .how_to_repeat = "run it with --benchmark_repetitions=5",
    .read = read_file,
};
