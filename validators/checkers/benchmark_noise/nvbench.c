/* NVBench, file version 1. An entry is one state of a benchmark. */
#include <math.h>
#include <stdlib.h>

#include "validators/checkers/benchmark_noise/private.h"

struct tags {
    const char *metrics[KG_METRICS], *samples;
};

#define TAGS(prefix, clock)                                                                        \
    {                                                                                              \
        { prefix "/time/" clock "/stdev/relative", prefix "/time/" clock "/mean",                  \
          prefix "/bw/global/bytes_per_second", prefix "/bw/item_rate" },                          \
            prefix "/sample_size"                                                                  \
    }

static const struct tags gpu_tags = TAGS("nv/cold", "gpu"), cpu_tags = TAGS("nv/cpu_only", "cpu");

static bool accept(struct kg_noise_file *file)
{
    const struct kg_node *versions = kg_node_get(kg_node_get(file->top, "meta"), "version");
    const struct kg_node *version = kg_node_get(versions, "json");
    const struct kg_node *major = kg_node_get(version, "major");

    if (kg_field_number(version, "major") == 1)
        return true;
    kg_noise_file_report(file, KG_NOISE_UNKNOWN_FORMAT, major ? major : file->top,
                         "/meta/version/json/major of this NVBench file is %s; expected 1",
                         kg_node_describe(file->arena, major));
    return false;
}

static const struct kg_node *item_with(const struct kg_node *list, const char *key,
                                       const char *text)
{
    const struct kg_node *item;

    for (size_t i = 0; (item = kg_node_item(list, i)); i++) {
        if (kg_node_is_text(kg_node_get(item, key), text))
            break;
    }
    return item;
}

/* NVBench writes its numbers as strings. */
static double value_of(struct kg_arena *arena, const struct kg_node *summaries, const char *tag)
{
    const struct kg_node *data = kg_node_get(item_with(summaries, "tag", tag), "data");
    const char *text = kg_field_text(arena, item_with(data, "name", "value"), "value");
    char *end = NULL;
    double value = text ? strtod(text, &end) : NAN;

    return end && *end ? NAN : value;
}

/* False if the state has no sample, as when throttling made NVBench discard them all. */
static bool read_figures(struct kg_arena *arena, struct kg_noise_entry *entry)
{
    const struct kg_node *summaries = kg_node_get(entry->position.node, "summaries");
    const struct tags *tags =
        item_with(summaries, "tag", gpu_tags.metrics[KG_TIME_SECONDS]) ? &gpu_tags : &cpu_tags;
    double *values = entry->measurement.values;

    for (size_t metric = 0; metric < KG_METRICS; metric++)
        values[metric] = value_of(arena, summaries, tags->metrics[metric]);
    values[KG_NOISE_PERCENT] *= 100;
    kg_noise_entry_set_samples(entry, value_of(arena, summaries, tags->samples));
    entry->if_unmeasured = "it has no relative deviation";
    if (values[KG_NOISE_PERCENT] == INFINITY) {
        values[KG_NOISE_PERCENT] = NAN;
        entry->if_unmeasured = "it has fewer than 5 samples";
    }
    return value_of(arena, summaries, tags->samples) != 0 &&
           !(isnan(values[KG_TIME_SECONDS]) &&
             item_with(summaries, "tag", tags->metrics[KG_TIME_SECONDS]));
}

/* The devices' names by their ids, as doubles. */
static struct kg_map device_names(struct kg_noise_file *file)
{
    const struct kg_node *devices = kg_node_get(file->top, "devices"), *device;
    struct kg_map names = { 0 };

    for (size_t i = 0; (device = kg_node_item(devices, i)); i++) {
        double id = kg_field_number(device, "id");
        void **name = kg_map_slot(&names, file->arena, &id, sizeof id);
        if (!*name && !isnan(id))
            *name = (void *)kg_field_text(file->arena, device, "name");
    }
    return names;
}

static void read_state(struct kg_noise_file *file, const struct kg_map *devices,
                       const char *benchmark, struct kg_noise_position position)
{
    const char *name = kg_field_text(file->arena, position.node, "name");
    double device = kg_field_number(position.node, "device");
    struct kg_noise_entry entry =
        kg_noise_entry_at(file, position, kg_map_find(devices, &device, sizeof device), benchmark,
                          name ? name : kg_arena_printf(file->arena, "#%zu", position.inner_index));
    const char *reason = kg_field_text(file->arena, position.node, "skip_reason");

    if (!kg_node_is_map(position.node)) {
        kg_noise_file_malformed(file, position, "summaries", "a list");
    } else if (!kg_field_is_true(position.node, "is_skipped")) {
        if (read_figures(file->arena, &entry))
            kg_noise_file_judge(file, &entry);
        else
            kg_noise_file_failed(file, &entry, "it has no sample; was the GPU throttled?");
    } else if (reason && kg_text_starts_with(reason, "Unexpected error")) {
        /* NVBench records a state that threw an exception as a skip with this reason. */
        kg_noise_file_failed(file, &entry, reason);
    } else {
        file->skipped++;
    }
}

static void read_benchmark(struct kg_noise_file *file, const struct kg_map *devices, size_t index)
{
    struct kg_noise_position position = { .node = &file->list->items[index], .index = index };
    const struct kg_node *states = kg_node_get(position.node, "states");
    const char *name = kg_field_text(file->arena, position.node, "name");

    if (!name) {
        kg_noise_file_malformed(file, position, "name", "a name");
    } else if (kg_node_is_list(states)) {
        for (size_t i = 0; i < states->size; i++)
            read_state(file, devices, name,
                       (struct kg_noise_position){ &states->items[i], index, "states", i });
    } else if (kg_node_type(states) > KG_NULL) {
        kg_noise_file_malformed(file, position, "states", "a list");
    }
}

static void read_file(struct kg_noise_file *file)
{
    struct kg_map devices = device_names(file);

    for (size_t i = 0; i < file->list->size; i++)
        read_benchmark(file, &devices, i);
}

const struct kg_noise_format kg_noise_nvbench = {
    .name = "nvbench",
    .title = "NVBench",
    .list_key = "benchmarks",
    .header_key = "devices",
    .shares_list_key = true,
    .entry_keys = { "states", "name" },
    .first_key = "meta",
    .how_to_repeat = "give it 5 samples or more with --min-samples and a longer --timeout",
    .accept = accept,
    .read = read_file,
};
