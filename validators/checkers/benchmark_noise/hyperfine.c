/* hyperfine. An entry is one command. */
#include <math.h>

#include "validators/checkers/benchmark_noise/private.h"

/* A parameter scan may repeat one command, so its parameters are part of the name. */
static const char *name_of(struct kg_arena *arena, const struct kg_node *item, const char *command)
{
    const struct kg_node *parameters = kg_node_get(item, "parameters");
    struct kg_buffer name = { 0 };

    if (!kg_node_is_map(parameters) || parameters->size == 0)
        return command;
    kg_buffer_printf(&name, "%s [", command);
    kg_field_append_pairs(&name, arena, parameters);
    kg_buffer_putc(&name, ']');
    return kg_field_name(arena, kg_buffer_finish(&name, arena));
}

static const struct kg_node *failing_code(const struct kg_node *item)
{
    const struct kg_node *codes = kg_node_get(item, "exit_codes"), *code;

    for (size_t i = 0; (code = kg_node_item(codes, i)); i++) {
        if (!kg_number_is(code) || kg_number_double(code) != 0)
            break;
    }
    return code;
}

static void read_command(struct kg_noise_file *file, struct kg_noise_position position,
                         const char *command)
{
    const struct kg_node *item = position.node, *times = kg_node_get(item, "times");
    const struct kg_node *code = failing_code(item);
    double mean = kg_field_number(item, "mean"), deviation = kg_field_number(item, "stddev");
    struct kg_noise_entry entry =
        kg_noise_entry_at(file, position, NULL, NULL, name_of(file->arena, item, command));

    if (code) {
        kg_noise_file_failed(
            file, &entry,
            kg_arena_printf(file->arena, "exit code %s", kg_node_describe(file->arena, code)));
        return;
    }
    entry.measurement.values[KG_NOISE_PERCENT] = kg_noise_percent(deviation, mean);
    entry.measurement.values[KG_TIME_SECONDS] = mean;
    entry.measurement.samples = kg_node_is_list(times) ? times->size : 0;
    entry.if_unmeasured = isnan(mean) ? "the mean is NaN" : "one run has no stddev";
    kg_noise_file_judge(file, &entry);
}

static void read_file(struct kg_noise_file *file)
{
    for (size_t i = 0; i < file->list->size; i++) {
        struct kg_noise_position position = { .node = &file->list->items[i], .index = i };
        const char *command = kg_field_text(file->arena, position.node, "command");
        if (!command)
            kg_noise_file_malformed(file, position, "command", "a command");
        else if (!kg_number_is(kg_node_get(position.node, "mean")))
            kg_noise_file_malformed(file, position, "mean", "a number");
        else
            read_command(file, position, command);
    }
}

const struct kg_noise_format kg_noise_hyperfine = {
    .name = "hyperfine",
    .title = "hyperfine",
    .list_key = "results",
    .entry_keys = { "command", "mean" },
    .first_key = "results",
    .how_to_repeat = "run it with --runs 5",
    .read = read_file,
};
