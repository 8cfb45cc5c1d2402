#include "validators/report/json.h"

#include <string.h>

#include "validators/base/path.h"
#include "validators/engine/compare/gate.h"
#include "validators/engine/model/parts.h"
#include "validators/engine/model/totals.h"
#include "validators/formats/json/json.h"
#include "validators/formats/number.h"
#include "validators/report/json_timing.h"
#include "validators/report/private.h"

/* With all 17 digits, 0.1 would be written 0.10000000000000001. */
enum { DUMP_FLAGS = JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(15) };

static int append_piece(const char *piece, size_t length, void *out)
{
    kg_buffer_append(out, piece, length);
    return 0;
}

void kg_json_append(struct kg_buffer *out, json_t *value)
{
    json_dump_callback(value, append_piece, out, DUMP_FLAGS);
    json_decref(value);
}

json_t *kg_json_report_finding(const struct kg_finding *finding, bool compared)
{
    struct kg_buffer text = { 0 };

    kg_json_finding_write(finding, compared, &text);
    json_t *json = json_loadb(text.data, text.length, 0, NULL);
    kg_buffer_free(&text);
    return json;
}

json_t *kg_json_report_options(const struct kg_report *report)
{
    json_t *json = json_object();

    for (size_t i = 0; i < report->options.count; i++)
        json_object_set_new(json, report->options.items[i].name,
                            json_string(report->options.items[i].value));
    return json;
}

static json_t *counts_of(const struct kg_report *report)
{
    json_t *counts = json_pack("{sI sI}", "errors", (json_int_t)report->errors, "warnings",
                               (json_int_t)report->warnings);

    if (report->compared)
        json_object_update_new(counts, json_pack("{sI sI sI}", "new", (json_int_t)report->new_count,
                                                 "fixed", (json_int_t)report->fixed_count, "waived",
                                                 (json_int_t)report->waived_count));
    return counts;
}

/* Only a baseline's findings can move, so a report without any needs none. */
static json_t *presence_of(const struct kg_report *report)
{
    struct kg_arena arena = { 0 };
    json_t *json =
        report->findings.count
            ? json_string(kg_presence_encode(&report->presence, &report->findings, &arena))
            : NULL;

    kg_arena_free(&arena);
    return json;
}

/* These are the members that a report and an item of `parts` both have. */
static json_t *verdict_of(const struct kg_report *report, const char *target)
{
    return json_pack("{ss ss ss ss? so sO so sO* so* sO* so*}", "checker", report->checker,
                     "target", target, "status", kg_status_name(report->status), "error",
                     report->error, "options", kg_json_report_options(report), "summary",
                     report->summary, "counts", counts_of(report), "changes", report->changes,
                     "comparison", kg_json_timing_write(report->timing), "inventory",
                     report->inventory, "presence", presence_of(report));
}

static json_t *parts_of(const struct kg_report *whole)
{
    json_t *list = json_array();

    for (size_t i = 0; i < whole->parts.count; i++) {
        const struct kg_report *part = whole->parts.items[i];
        json_t *item =
            part->run ? json_pack("{sI ss}", "id", (json_int_t)part->run->id, "url", part->run->url)
                      : json_object();
        json_object_update_new(item, verdict_of(part, part->folder));
        json_array_append_new(list, item);
    }
    return list;
}

json_t *kg_json_report_head(const struct kg_report *report)
{
    json_t *head = report->run ? kg_json_run_members(report->run) : json_object();

    json_object_update_new(head, verdict_of(report, report->target));
    json_object_set_new(head, "truncated", json_boolean(report->truncated));
    if (report->parts.count)
        json_object_set_new(head, "parts", parts_of(report));
    return head;
}

/* Leaves the object open. The times are no part of a head, since a worker sends its daemon the
 * measurements themselves. */
static void open_with_times(json_t *head, const struct kg_report *report, struct kg_buffer *out)
{
    kg_json_append(out, head);
    kg_buffer_truncate(out, out->length - strlen("}"));
    if (report->result_files && report->parts.count == 0) {
        kg_buffer_puts(out, ",\"times\":");
        kg_json_times_write(report->result_files, out);
    }
}

static void open_report(const struct kg_report *report, struct kg_buffer *out)
{
    json_t *head = kg_json_report_head(report);
    json_t *parts = json_incref(json_object_get(head, "parts"));

    json_object_del(head, "parts");
    open_with_times(head, report, out);
    for (size_t i = 0; i < report->parts.count; i++) {
        kg_buffer_puts(out, i ? "," : ",\"parts\":[");
        open_with_times(json_incref(json_array_get(parts, i)), report->parts.items[i], out);
        kg_buffer_puts(out, i + 1 < report->parts.count ? "}" : "}]");
    }
    json_decref(parts);
}

/* Each finding has a line of its own. */
void kg_json_report_write(const struct kg_report *report, const struct kg_format_options *options,
                          struct kg_buffer *out)
{
    struct kg_arena arena = { 0 };

    open_report(report, out);
    kg_buffer_puts(out, ",\"findings\":[");
    for (size_t i = 0; i < report->findings.count; i++) {
        struct kg_finding finding = report->findings.items[i];
        kg_arena_reset(&arena);
        finding.path = kg_format_finding_path(options, &finding, &arena);
        kg_buffer_puts(out, i ? ",\n" : "\n");
        kg_json_finding_write(&finding, report->compared, out);
    }
    kg_buffer_puts(out, "]}\n");
    kg_arena_free(&arena);
}

static uint32_t integer_at(const json_t *object, const char *key)
{
    return (uint32_t)json_integer_value(json_object_get(object, key));
}

static void read_counts(struct kg_report *report, const json_t *counts)
{
    report->errors = integer_at(counts, "errors");
    report->warnings = integer_at(counts, "warnings");
    report->compared = json_object_get(counts, "new") != NULL;
    report->new_count = integer_at(counts, "new");
    report->fixed_count = integer_at(counts, "fixed");
    report->waived_count = integer_at(counts, "waived");
}

void kg_json_report_read_options(struct kg_report *report, json_t *options)
{
    struct kg_arena *arena = &report->arena;
    const char *name;
    json_t *value;

    json_object_foreach(options, name, value)
    {
        if (json_is_string(value))
            kg_settings_add(&report->options, arena, kg_arena_strdup(arena, name),
                            kg_arena_strdup(arena, json_string_value(value)));
    }
}

static struct kg_report *read_verdict(json_t *json, struct kg_error *err)
{
    const char *checker, *target, *status_name;
    json_t *options, *summary, *counts;
    enum kg_status status;
    json_error_t failure;

    if (json_unpack_ex(json, &failure, 0, "{ss ss ss so so so}", "checker", &checker, "target",
                       &target, "status", &status_name, "options", &options, "summary", &summary,
                       "counts", &counts) != 0) {
        kg_error_set(err, "not a kernelgate report: %s", failure.text);
        return NULL;
    }
    if (!kg_status_named(status_name, &status)) {
        kg_error_set(err, "not a kernelgate report: unknown status");
        return NULL;
    }
    struct kg_report *report = kg_report_new(checker, target);
    const char *why = json_string_value(json_object_get(json, "error"));
    report->status = status;
    report->error =
        status == KG_STATUS_ERROR ? kg_arena_strdup(&report->arena, why ? why : "") : NULL;
    report->truncated = json_is_true(json_object_get(json, "truncated"));
    kg_json_report_read_options(report, options);
    json_object_update(report->summary, summary);
    read_counts(report, counts);
    kg_totals_add(&report->changes, json_incref(json_object_get(json, "changes")));
    kg_presence_decode(&report->presence, json_string_value(json_object_get(json, "presence")),
                       &report->arena);
    report->timing = kg_json_timing_read(json_object_get(json, "comparison"), &report->arena);
    report->result_files = kg_json_times_read(json_object_get(json, "times"), &report->arena);
    if (json_is_object(json_object_get(json, "inventory")))
        report->inventory = json_incref(json_object_get(json, "inventory"));
    return report;
}

static enum kg_result read_parts(struct kg_report *whole, const json_t *list, struct kg_error *err)
{
    if (json_array_size(list) > KG_MAX_PARTS)
        return kg_error_set(err, "not a kernelgate report: it has too many parts");
    for (size_t i = 0; i < json_array_size(list); i++) {
        struct kg_report *part = read_verdict(json_array_get(list, i), err);
        if (!part)
            return KG_FAILED;
        part->folder = part->target;
        part->target = kg_path_join(&part->arena, whole->target, part->folder);
        KG_PUSH(&whole->arena, &whole->parts, part);
    }
    return KG_OK;
}

/* A part's run has its whole's labels. */
static void read_runs_of_parts(struct kg_report *whole, const json_t *list)
{
    for (size_t i = 0; whole->run && i < whole->parts.count; i++) {
        struct kg_report *part = whole->parts.items[i];
        const json_t *item = json_array_get(list, i);
        part->run = kg_arena_copy(&part->arena, whole->run, sizeof *whole->run);
        part->run->id = json_integer_value(json_object_get(item, "id"));
        part->run->url =
            kg_arena_strdup(&part->arena, json_string_value(json_object_get(item, "url")));
        part->run->gate_passed = kg_gate_passes(part, part->run->gate_on);
    }
}

/* Gives a new reference. The member `left_out` may be NULL. */
static json_t *value_of(const struct kg_node *node, const struct kg_node *left_out,
                        struct kg_arena *arena)
{
    json_t *json;
    int64_t integer;

    switch (kg_node_type(node)) {
    case KG_MAP:
        json = json_object();
        for (size_t i = 0; i < node->size; i++) {
            const struct kg_member *at = &node->members[i];
            if (&at->value != left_out)
                json_object_set_new(json, kg_node_text(arena, &at->key),
                                    value_of(&at->value, NULL, arena));
        }
        return json;
    case KG_LIST:
        json = json_array();
        for (size_t i = 0; i < node->size; i++)
            json_array_append_new(json, value_of(&node->items[i], NULL, arena));
        return json;
    case KG_STRING:
        return json_stringn(node->text, node->size);
    case KG_BOOL:
        return json_boolean(kg_node_truthy(node));
    case KG_INT:
    case KG_FLOAT:
        return kg_number_int64(node, &integer) ? json_integer(integer)
                                               : json_real(kg_number_double(node));
    default:
        return json_null();
    }
}

static struct kg_report *read_report(json_t *json, const struct kg_node *findings,
                                     struct kg_error *err)
{
    const json_t *parts = json_object_get(json, "parts");
    struct kg_report *report = read_verdict(json, err);
    enum kg_result result = report ? read_parts(report, parts, err) : KG_FAILED;

    for (size_t i = 0; kg_node_item(findings, i) && result == KG_OK; i++)
        result = kg_json_finding_read(kg_node_item(findings, i), report, err);
    if (result != KG_OK) {
        kg_report_free(report);
        return NULL;
    }
    kg_parts_scatter(report);
    kg_json_run_read(json, report);
    read_runs_of_parts(report, parts);
    return report;
}

struct kg_report *kg_json_report_read(const char *text, size_t length, struct kg_error *err)
{
    struct kg_arena arena = { 0 };
    struct kg_document document;
    struct kg_report *report = NULL;

    if (kg_json_load(text, length, (struct kg_json_options){ .skip_bom = true }, &arena, &document,
                     err) == KG_OK) {
        const struct kg_node *findings = kg_node_get(document.root, "findings");
        json_t *head = value_of(document.root, findings, &arena);
        report = read_report(head, findings, err);
        json_decref(head);
    } else {
        kg_error_set(err, "expected a report made with --format json, but at line %u: %s",
                     err->line, err->message);
    }
    kg_arena_free(&arena);
    return report;
}
