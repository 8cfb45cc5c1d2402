#include "validators/checkers/benchmark_noise/private.h"

#include "validators/formats/json/json.h"

#define ADDRESS(name, remedy) &kg_noise_##name,
const struct kg_noise_format *const kg_noise_formats[] = { KG_NOISE_FORMATS(ADDRESS) NULL };

enum kg_result kg_noise_format_parse(const struct kg_buffer *text, struct kg_arena *arena,
                                     struct kg_document *document, struct kg_error *err)
{
    return kg_json_load(text->data, text->length, (struct kg_json_options){ .skip_bom = true },
                        arena, document, err);
}

void kg_noise_drop_zero_bytes(struct kg_buffer *text)
{
    size_t kept = 0;

    for (size_t i = 0; i < text->length; i++) {
        if (text->data[i])
            text->data[kept++] = text->data[i];
    }
    kg_buffer_truncate(text, kept);
}

/* Windows PowerShell writes a redirected output in UTF-16. */
const struct kg_noise_format *kg_noise_format_of_log(struct kg_buffer *text, struct kg_arena *arena)
{
    const struct kg_noise_format *const *format = kg_noise_formats;
    struct kg_buffer plain = *text;

    if (kg_text_starts_with(text->data, "\xff\xfe")) {
        plain = (struct kg_buffer){ 0 };
        kg_buffer_append(&plain, text->data + 2, text->length - 2);
        kg_noise_drop_zero_bytes(&plain);
    }
    while (*format && !((*format)->recognises && (*format)->recognises(&plain, arena)))
        format++;
    if (plain.data == text->data)
        return *format;
    if (*format) {
        kg_buffer_truncate(text, 0);
        kg_buffer_append(text, plain.data, plain.length);
    }
    kg_buffer_free(&plain);
    return *format;
}

/* Returns NULL for a file of no known format. */
static const struct kg_noise_format *format_of(const struct kg_node *top)
{
    const struct kg_noise_format *const *format = kg_noise_formats;

    for (; *format; format++) {
        if ((*format)->list_key && kg_node_get(top, (*format)->list_key) &&
            (!(*format)->shares_list_key || kg_node_get(top, (*format)->header_key)))
            break;
    }
    return *format;
}

bool kg_noise_format_is_certain(const struct kg_node *top)
{
    const struct kg_noise_format *format = format_of(top);

    if (!format)
        return false;
    const struct kg_node *list = kg_node_get(top, format->list_key), *entry;
    if (format->header_key && kg_node_get(top, format->header_key))
        return !kg_node_is_map(list);
    for (size_t i = 0; (entry = kg_node_item(list, i)); i++) {
        if (kg_node_get(entry, format->entry_keys[0]) && kg_node_get(entry, format->entry_keys[1]))
            return true;
    }
    /* A tool that writes no header leaves only an empty list of a run with no results. */
    return !format->header_key && top->size == 1 && kg_node_is_list(list) && list->size == 0;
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

/* A dry run, and a file whose entries all failed or are malformed, have their findings already. */
static void require_something_judged(struct kg_noise_file *file,
                                     const struct kg_noise_format *format)
{
    bool has_measurements = file->record.measurements.count > 0;

    if (file->is_dry || file->judged || (file->timed_once && !file->asks_for_noise) ||
        (file->faulty && !has_measurements))
        return;
    const char *cause = "every entry was skipped; run it where the benchmarks can run";
    if (has_measurements && file->without_time == file->record.measurements.count)
        cause = "every mean time is 0 or not finite; make the benchmarks time their work";
    else if (has_measurements)
        cause =
            kg_arena_printf(file->arena, "no entry has a noise figure; %s", format->how_to_repeat);
    kg_noise_file_report(file, KG_NOISE_NOTHING_JUDGED, NULL, "%s%s", cause,
                         kg_noise_file_accept_hint(file, KG_NOISE_NOTHING_JUDGED));
}

static void report_unknown_format(struct kg_noise_file *file)
{
    struct kg_buffer keys = { 0 };

    for (const struct kg_noise_format *const *each = kg_noise_formats; *each; each++) {
        const struct kg_noise_format *format = *each;
        if (!format->list_key)
            continue;
        if (keys.length)
            kg_buffer_puts(&keys, each[1] && each[1]->list_key ? ", " : " or ");
        kg_buffer_printf(&keys, "'%s'", format->list_key);
        if (format->shares_list_key)
            kg_buffer_printf(&keys, " and '%s'", format->header_key);
        if (format->title)
            kg_buffer_printf(&keys, " (%s)", format->title);
    }
    kg_noise_file_report(file, KG_NOISE_UNKNOWN_FORMAT, file->top,
                         "found %s; expected an object with %s",
                         kg_node_is_map(file->top) ? "other keys" : kg_node_type_name(file->top),
                         kg_buffer_finish(&keys, file->arena));
}

static bool open_json(struct kg_noise_file *file)
{
    const struct kg_noise_format *format = file->format = format_of(file->top);

    if (!format) {
        report_unknown_format(file);
        return false;
    }
    file->record.format = format->name;
    file->list_key = format->list_key;
    file->list = kg_node_get(file->top, format->list_key);
    return has_entries(file, format);
}

bool kg_noise_format_read(struct kg_noise_file *file)
{
    if (!file->format && !open_json(file))
        return false;
    file->format->read(file);
    kg_noise_file_finish(file);
    require_something_judged(file, file->format);
    return true;
}
