#include "validators/checkers/benchmark_noise/format.h"

#include <math.h>

const struct kg_noise_format *kg_noise_format_of(const struct kg_node *top)
{
    static const struct kg_noise_format *const formats[] = {
        &kg_noise_primbench,
        &kg_noise_nvbench,
        &kg_noise_google,
        &kg_noise_hyperfine,
    };

    for (size_t i = 0; i < KG_COUNT(formats); i++) {
        const char *other_key = formats[i]->other_key;
        if (kg_node_get(top, formats[i]->list_key) && (!other_key || kg_node_get(top, other_key)))
            return formats[i];
    }
    return NULL;
}

static bool has_entries(struct kg_noise_file *file, const struct kg_noise_format *format)
{
    const struct kg_node *list = file->list;

    if (format->accept && !format->accept(file))
        return false;
    if (!kg_node_is_list(list))
        kg_noise_file_report(file, KG_NOISE_MALFORMED, list, "/%s is %s; expected a list",
                             file->list_key, kg_node_describe(file->arena, list));
    else if (list->size == 0)
        kg_noise_file_report(file, KG_NOISE_NO_SPECIALIZATIONS, list,
                             "/%s is empty; expected at least one entry", file->list_key);
    return kg_node_item(list, 0);
}

bool kg_noise_format_read(struct kg_noise_file *file)
{
    const struct kg_noise_format *format = kg_noise_format_of(file->top);

    if (!format) {
        kg_noise_file_report(file, KG_NOISE_UNKNOWN_FORMAT, file->top,
                             "found %s; expected an object with 'specializations' (primbench), "
                             "'benchmarks' and 'devices' (NVBench), 'benchmarks' and 'context' "
                             "(Google Benchmark) or 'results' (hyperfine)",
                             kg_node_is_map(file->top) ? "other keys"
                                                       : kg_node_type_name(file->top));
        return false;
    }
    file->record.format = format->name;
    file->list_key = format->list_key;
    file->list = kg_node_get(file->top, format->list_key);
    if (!has_entries(file, format))
        return false;
    format->read(file);
    if (isnan(file->record.threshold))
        kg_noise_file_report(file, KG_NOISE_NO_THRESHOLD, NULL,
                             "no noise-threshold was given, and this %s file has none of its own",
                             format->name);
    return true;
}
