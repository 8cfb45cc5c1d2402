/* primbench, the harness of rocPRIM, hipCUB and rocRAND: file versions 1 and 4. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "validators/checkers/benchmark_noise/private.h"

static const double smallest_steady_size = 128 * 1024 * 1024;

static const struct kg_node *in_context(const struct kg_noise_file *file, const char *key)
{
    const struct kg_node *node = kg_node_get(kg_node_get(file->top, "context"), key);
    return kg_node_is_map(node) ? node : NULL;
}

static const struct kg_node *settings_of(const struct kg_noise_file *file)
{
    const struct kg_node *settings = in_context(file, "settings");
    return settings ? settings : in_context(file, "cli_settings");
}

static const struct kg_node *size_setting(const struct kg_noise_file *file)
{
    const struct kg_node *size = kg_node_get(settings_of(file), "size");
    return kg_node_type(size) > KG_NULL ? size : kg_node_get(settings_of(file), "bytes");
}

static bool accept(struct kg_noise_file *file)
{
    const struct kg_node *settings = settings_of(file), *size = size_setting(file);
    const char *digits = kg_node_string(file->arena, size);

    if (kg_number_is(size))
        file->size = trunc(kg_number_double(size)) + 0.0;
    else if (digits && *digits && !digits[strspn(digits, "0123456789")])
        file->size = strtod(digits, NULL);
    if (!settings)
        kg_noise_file_report(file, KG_NOISE_MALFORMED, file->top,
                             "found no object at /context/settings or /context/cli_settings");
    else if (!isfinite(file->size))
        kg_noise_file_report(file, KG_NOISE_MALFORMED, size ? size : settings,
                             "the size setting is %s; expected a number or a string of digits",
                             kg_node_describe(file->arena, size));
    return isfinite(file->size);
}

static const char *compiler_of(struct kg_arena *arena, const struct kg_node *general)
{
    const struct kg_node *compiler = kg_node_get(kg_node_get(general, "backend"), "compiler");
    const char *name = kg_field_or(kg_field_text(arena, compiler, "name"), "clang");
    const char *version = kg_field_or(kg_field_text(arena, compiler, "version"),
                                      kg_field_text(arena, general, "clang_version"));

    return version ? kg_field_name(arena, kg_arena_printf(arena, "%s %s", name, version)) : NULL;
}

static void read_attributes(struct kg_noise_file *file, const struct kg_node *general)
{
    const struct kg_node *gpu = kg_node_get(general, "gpu");
    const struct kg_node *backend = kg_node_get(general, "backend");
    const char **attributes = file->record.attributes;
    struct kg_arena *arena = file->arena;
    const char *branch = kg_field_text(arena, general, "branch_name");

    kg_noise_file_set_date(file, kg_field_text(arena, general, "date"));
    /* These are what primbench and git call a checkout that is on no branch. */
    file->record.branch =
        kg_text_equal(branch, "DETACHED") || kg_text_equal(branch, "HEAD") ? NULL : branch;
    file->record.commit = kg_field_or(kg_field_text(arena, general, "commit_hash"),
                                      kg_field_text(arena, general, "git_commit"));
    attributes[KG_HOST] = kg_field_text(arena, general, "host_name");
    attributes[KG_ARCHITECTURE] =
        kg_field_or(kg_field_text(arena, gpu, "arch"), kg_field_text(arena, general, "gpu_arch"));
    attributes[KG_PCI_ID] = kg_field_text(arena, gpu, "pci_bus_id");
    attributes[KG_RUNTIME] = kg_field_or(kg_field_text(arena, backend, "runtime_version"),
                                         kg_field_text(arena, general, "hip_version"));
    attributes[KG_DRIVER] = kg_field_text(arena, backend, "driver_version");
    attributes[KG_COMPILER] = compiler_of(arena, general);
}

static void check_conditions(struct kg_noise_file *file, const struct kg_node *general)
{
    const struct kg_node *build = kg_node_get(general, "library_build_type");
    const struct kg_node *count = kg_node_get(general, "specialization_count");

    if (file->size > 0 && file->size < smallest_steady_size)
        kg_noise_file_report(file, KG_NOISE_SMALL_SIZE, size_setting(file),
                             "the size is %.0f; expected at least %.0f", file->size,
                             smallest_steady_size);
    if (file->is_dry)
        kg_noise_file_report(file, KG_NOISE_DRY_RUN, kg_node_get(settings_of(file), "dry"),
                             "the dry setting is true, so nothing was measured and history keeps "
                             "nothing; run it without --dry%s",
                             kg_noise_file_accept_hint(file, KG_NOISE_DRY_RUN));
    if (kg_node_is_text(build, "debug"))
        kg_noise_file_report(file, KG_NOISE_DEBUG_BUILD, build,
                             "library_build_type is 'debug'; expected 'release'");
    if (kg_number_is(count) && kg_number_double(count) != file->list->size)
        kg_noise_file_report(file, KG_NOISE_COUNT_MISMATCH, count,
                             "specialization_count is %s, but the file lists %u",
                             kg_node_describe(file->arena, count), file->list->size);
}

/* The settings that change the work done. */
static const char *variant_of(struct kg_noise_file *file)
{
    const struct kg_node *custom = in_context(file, "custom_settings");
    struct kg_buffer variant = { 0 };

    kg_buffer_printf(&variant, "size=%.0f", file->size);
    if (kg_field_is_true(settings_of(file), "hot"))
        kg_buffer_puts(&variant, ", hot");
    if (custom && custom->size) {
        kg_buffer_puts(&variant, ", ");
        kg_field_append_pairs(&variant, file->arena, custom);
    }
    return kg_field_name(file->arena, kg_buffer_finish(&variant, file->arena));
}

static double temperature(const struct kg_node *item, const char *key)
{
    double celsius = kg_field_number(kg_node_get(item, "gpu_temp_celsius"), key);
    return isfinite(celsius) ? celsius : NAN;
}

static void read_figures(struct kg_noise_entry *entry, const struct kg_node *item)
{
    const struct kg_node *calls = kg_node_get(item, "calls");
    struct kg_measurement *measurement = &entry->measurement;
    double seconds = kg_field_number(kg_node_get(item, "elapsed_secs"), "gpu") /
                     kg_field_number(calls, "kernel_calls");

    /* Noise above 0 comes from real batch times, whatever these totals say. */
    if ((seconds > 0 && isfinite(seconds)) || !(measurement->values[KG_NOISE_PERCENT] > 0))
        measurement->values[KG_TIME_SECONDS] = seconds;
    measurement->values[KG_BYTES_PER_SECOND] = kg_field_number(item, "bytes_per_second");
    measurement->values[KG_ITEMS_PER_SECOND] = kg_field_number(item, "items_per_second");
    measurement->start_celsius = temperature(item, "start");
    measurement->end_celsius = temperature(item, "end");
    kg_noise_entry_set_samples(entry, kg_field_number(calls, "batches"));
}

static const char *name_of(struct kg_arena *arena, struct kg_noise_position position)
{
    const char *name = kg_field_text(arena, position.node, "human_name");

    name = name ? name : kg_field_text(arena, position.node, "name");
    return name ? name : kg_arena_printf(arena, "#%zu", position.index);
}

static void read_entries(struct kg_noise_file *file, const struct kg_node *general)
{
    struct kg_arena *arena = file->arena;
    const char *benchmark = kg_field_text(arena, general, "algorithm"), *variant = variant_of(file);
    const char *testbed = kg_field_or(kg_field_text(arena, kg_node_get(general, "gpu"), "name"),
                                      kg_field_text(arena, general, "gpu_name"));

    for (size_t i = 0; i < file->list->size; i++) {
        struct kg_noise_position position = { .node = &file->list->items[i], .index = i };
        const struct kg_node *noise = kg_node_get(position.node, "noise_percent");
        if (!kg_number_is(noise)) {
            kg_noise_file_malformed(file, position, "noise_percent", "a number");
            continue;
        }
        struct kg_noise_entry entry =
            kg_noise_entry_at(file, position, testbed, benchmark, name_of(arena, position));
        entry.measurement.variant = variant;
        entry.measurement.values[KG_NOISE_PERCENT] = kg_number_double(noise);
        entry.measurement.timed_out = kg_field_is_true(position.node, "noise_timeout");
        entry.if_unmeasured = "it is NaN";
        entry.infinity_is_noisy = true;
        if (kg_noise_file_wants_figures(file, entry.measurement.values[KG_NOISE_PERCENT]))
            read_figures(&entry, position.node);
        kg_noise_file_judge(file, &entry);
    }
}

static void read_file(struct kg_noise_file *file)
{
    const struct kg_node *general = in_context(file, "general");
    double tolerance = kg_field_number(settings_of(file), "noise_tolerance_percent");

    if (isnan(file->threshold) && isfinite(tolerance) && tolerance > 0)
        file->threshold = tolerance;
    file->is_dry = kg_field_is_true(settings_of(file), "dry");
    read_attributes(file, general);
    check_conditions(file, general);
    read_entries(file, general);
}

const struct kg_noise_format kg_noise_primbench = {
    .name = "primbench",
    .title = "primbench",
    .list_key = "specializations",
    .header_key = "context",
    .entry_keys = { "noise_percent", "name" },
    .first_key = "context",
    .how_to_repeat = "run it again",
    .accept = accept,
    .read = read_file,
};
