/* kernelgate's own format, for any harness. An entry is a name and its repeated timings. */
#include <math.h>

#include "validators/base/statistics.h"
#include "validators/checkers/benchmark_noise/private.h"

static bool accept(struct kg_noise_file *file)
{
    const struct kg_node *unit = kg_node_get(file->top, "unit");
    bool is_known = !isnan(kg_field_seconds_per_unit(unit));

    if (!is_known)
        kg_noise_file_report(file, KG_NOISE_MALFORMED, unit ? unit : file->top,
                             "/unit is %s; expected ns, us, ms or s",
                             kg_node_describe(file->arena, unit));
    return is_known;
}

/* NULL unless it is a list of one or more numbers, none of them negative. */
static double *times_of(struct kg_arena *arena, const struct kg_node *list)
{
    if (!kg_node_item(list, 0))
        return NULL;
    double *times = kg_arena_alloc(arena, list->size, sizeof *times);
    for (size_t i = 0; i < list->size; i++) {
        times[i] = kg_number_double(&list->items[i]);
        if (!kg_number_is(&list->items[i]) || times[i] < 0)
            return NULL;
    }
    return times;
}

static void read_entry(struct kg_noise_file *file, struct kg_noise_entry entry, double unit)
{
    const char *failure = kg_field_text(file->arena, entry.position.node, "error");
    const struct kg_node *list = kg_node_get(entry.position.node, "times");
    const double *times = times_of(file->arena, list);

    if (failure) {
        kg_noise_file_failed(file, &entry, failure);
    } else if (!times) {
        kg_noise_file_malformed(file, entry.position, "times", "a list of numbers of 0 or more");
    } else {
        double mean = kg_statistics_mean(times, list->size);
        entry.measurement.values[KG_NOISE_PERCENT] =
            kg_noise_percent(kg_statistics_deviation(times, list->size), mean);
        entry.measurement.values[KG_TIME_SECONDS] = mean * unit;
        entry.measurement.samples = list->size;
        entry.measurement.kernel = kg_field_text(file->arena, entry.position.node, "kernel");
        entry.if_unmeasured = list->size == 1 ? "it ran only once" : "a time is not finite";
        kg_noise_file_judge(file, &entry);
    }
}

static void read_file(struct kg_noise_file *file)
{
    struct kg_arena *arena = file->arena;
    const char *testbed = kg_field_text(arena, file->top, "testbed");
    const char *benchmark = kg_field_text(arena, file->top, "benchmark");
    double unit = kg_field_seconds_per_unit(kg_node_get(file->top, "unit"));

    kg_noise_file_set_date(file, kg_field_text(arena, file->top, "date"));
    file->record.branch = kg_field_text(arena, file->top, "branch");
    file->record.commit = kg_field_text(arena, file->top, "commit");
    for (size_t i = 0; i < KG_KERNEL; i++)
        file->record.attributes[i] = kg_field_text(arena, file->top, kg_attribute_names[i]);
    for (size_t i = 0; i < file->list->size; i++) {
        struct kg_noise_position position = { .node = &file->list->items[i], .index = i };
        const char *name = kg_field_text(arena, position.node, "name");
        if (name)
            read_entry(file, kg_noise_entry_at(file, position, testbed, benchmark, name), unit);
        else
            kg_noise_file_malformed(file, position, "name", "a name");
    }
}

const struct kg_noise_format kg_noise_timings = {
    .name = "timings",
    .list_key = "timings",
    .header_key = "unit",
    .entry_keys = { "times", "name" },
    .first_key = "unit",
    .how_to_repeat = "list two or more times for each name",
    .accept = accept,
    .read = read_file,
};
