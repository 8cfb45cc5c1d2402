/* pytest-benchmark. An entry is one test, with its parameters. */
#include <math.h>
#include <string.h>

#include "validators/checkers/benchmark_noise/private.h"

/* NULL also for the words that the tool writes where it found nothing out. */
static const char *known_text(struct kg_arena *arena, const struct kg_node *map, const char *key)
{
    static const char *const placeholders[] = { "unknown", "unversioned", "(unknown)",
                                                "(detached head)" };
    const char *text = kg_field_text(arena, map, key);

    for (size_t i = 0; i < KG_COUNT(placeholders); i++) {
        if (kg_text_equal(text, placeholders[i]))
            return NULL;
    }
    return text;
}

/* The test's module is the benchmark, because --benchmark-autosave numbers its files. */
static void read_test(struct kg_noise_file *file, struct kg_noise_position position,
                      const char *testbed, const char *name)
{
    const struct kg_node *stats = kg_node_get(position.node, "stats");
    const char *separator = strstr(name, "::");
    bool has_module = separator && separator > name && separator[2];
    double mean = kg_field_number(stats, "mean"), rounds = kg_field_number(stats, "rounds");
    struct kg_noise_entry entry = kg_noise_entry_at(
        file, position, testbed,
        has_module ? kg_arena_strndup(file->arena, name, (size_t)(separator - name)) : NULL,
        has_module ? separator + 2 : name);

    /* The tool gives a single round a deviation of 0. */
    entry.measurement.values[KG_NOISE_PERCENT] =
        rounds < 2 ? NAN : kg_noise_percent(kg_field_number(stats, "stddev"), mean);
    entry.measurement.values[KG_TIME_SECONDS] = mean;
    entry.if_unmeasured = rounds < 2 ? "it ran only once" : "it has no stddev";
    kg_noise_entry_set_samples(&entry, rounds);
    kg_noise_file_judge(file, &entry);
}

static void read_attributes(struct kg_noise_file *file, const struct kg_node *machine)
{
    const struct kg_node *commit = kg_node_get(file->top, "commit_info");
    struct kg_arena *arena = file->arena;
    const char *python = kg_field_text(arena, machine, "python_version");

    kg_noise_file_set_date(file, kg_field_text(arena, file->top, "datetime"));
    file->record.branch = known_text(arena, commit, "branch");
    file->record.commit = known_text(arena, commit, "id");
    file->record.attributes[KG_HOST] = kg_field_text(arena, machine, "node");
    file->record.attributes[KG_ARCHITECTURE] = kg_field_text(arena, machine, "machine");
    if (python)
        file->record.attributes[KG_RUNTIME] =
            kg_field_name(arena, kg_arena_printf(arena, "Python %s", python));
}

static void read_file(struct kg_noise_file *file)
{
    const struct kg_node *machine = kg_node_get(file->top, "machine_info");
    const struct kg_node *cpu = kg_node_get(machine, "cpu");
    struct kg_arena *arena = file->arena;
    const char *testbed =
        kg_field_or(known_text(arena, cpu, "brand_raw"), known_text(arena, cpu, "brand"));

    read_attributes(file, machine);
    for (size_t i = 0; i < file->list->size; i++) {
        struct kg_noise_position position = { .node = &file->list->items[i], .index = i };
        const char *name = kg_field_or(kg_field_text(arena, position.node, "fullname"),
                                       kg_field_text(arena, position.node, "name"));
        if (!name)
            kg_noise_file_malformed(file, position, "fullname", "a name");
        else if (!kg_number_is(kg_node_get(kg_node_get(position.node, "stats"), "mean")))
            kg_noise_file_malformed(file, position, "stats", "an object with a numeric mean");
        else
            read_test(file, position, testbed, name);
    }
}

const struct kg_noise_format kg_noise_pytest = {
    .name = "pytest-benchmark",
    .title = "pytest-benchmark",
    .list_key = "benchmarks",
    .header_key = "machine_info",
    .shares_list_key = true,
    .entry_keys = { "fullname", "stats" },
    .first_key = "machine_info",
    .how_to_repeat = "run it with --benchmark-min-rounds=5 (rounds=5 in pedantic)",
    .read = read_file,
};
