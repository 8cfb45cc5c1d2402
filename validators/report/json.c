#include "validators/report/json.h"

#include <string.h>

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

static json_t *position(uint32_t value)
{
    return value ? json_integer(value) : json_null();
}

json_t *kg_json_report_finding(const struct kg_finding *finding, bool compared)
{
    json_t *json = json_pack("{ss ss ss so so sI ss ss ss}", "rule", finding->rule, "severity",
                             kg_severity_name(finding->severity), "path", finding->path, "line",
                             position(finding->line), "column", position(finding->column), "count",
                             (json_int_t)finding->count, "subject", finding->subject, "message",
                             finding->message, "fingerprint", finding->fingerprint);
    if (compared) {
        json_object_set_new(json, "new", json_boolean(finding->is_new));
        json_object_set_new(json, "waived", json_boolean(finding->waived));
    }
    return json;
}

json_t *kg_json_report_head(const struct kg_report *report)
{
    json_t *head = report->run ? json_copy(report->run) : json_object();
    json_t *counts = json_pack("{sI sI}", "errors", (json_int_t)report->errors, "warnings",
                               (json_int_t)report->warnings);

    if (report->compared)
        json_object_update_new(counts, json_pack("{sI sI sI}", "new", (json_int_t)report->new_count,
                                                 "fixed", (json_int_t)report->fixed_count, "waived",
                                                 (json_int_t)report->waived_count));
    json_object_update_new(head, json_pack("{ss ss ss ss? sO sO so sb}", "checker", report->checker,
                                           "target", report->target, "status",
                                           kg_status_name(report->status), "error", report->error,
                                           "options", report->options, "summary", report->summary,
                                           "counts", counts, "truncated", report->truncated));
    return head;
}

/* One finding at a time, a line each: as one tree they would take ten times the memory. */
void kg_json_report_write(const struct kg_report *report, const struct kg_format_options *options,
                          struct kg_buffer *out)
{
    struct kg_arena arena = { 0 };

    kg_json_append(out, kg_json_report_head(report));
    kg_buffer_truncate(out, out->length - strlen("}"));
    kg_buffer_puts(out, ",\"findings\":[");
    for (size_t i = 0; i < report->findings.count; i++) {
        struct kg_finding finding = report->findings.items[i];
        kg_arena_reset(&arena);
        finding.path = kg_format_path(options, finding.path, &arena);
        kg_buffer_puts(out, i ? ",\n" : "\n");
        kg_json_append(out, kg_json_report_finding(&finding, report->compared));
    }
    kg_buffer_puts(out, "]}\n");
    kg_arena_free(&arena);
}

static uint32_t integer_at(const json_t *object, const char *key)
{
    return (uint32_t)json_integer_value(json_object_get(object, key));
}

static enum kg_result read_finding(struct kg_report *report, json_t *json, struct kg_error *err)
{
    struct kg_finding finding = { .line = integer_at(json, "line"),
                                  .column = integer_at(json, "column"),
                                  .count = integer_at(json, "count"),
                                  .is_new = json_is_true(json_object_get(json, "new")),
                                  .waived = json_is_true(json_object_get(json, "waived")) };
    const char *severity, *fingerprint;
    json_error_t failure;

    if (json_unpack_ex(json, &failure, 0, "{ss ss ss ss ss ss}", "rule", &finding.rule, "severity",
                       &severity, "path", &finding.path, "subject", &finding.subject, "message",
                       &finding.message, "fingerprint", &fingerprint) != 0)
        return kg_error_set(err, "a finding is malformed: %s", failure.text);
    finding.severity = kg_severity_named(severity);
    if (finding.severity == KG_OFF || strlen(fingerprint) != sizeof finding.fingerprint - 1)
        return kg_error_set(err, "a finding has a bad severity or fingerprint");
    memcpy(finding.fingerprint, fingerprint, sizeof finding.fingerprint);
    KG_PUSH(&report->arena, &report->findings, kg_finding_copy(&finding, &report->arena));
    return KG_OK;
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

/* What a daemon adds is whatever a plain report lacks. */
static json_t *run_members(const struct kg_report *report, json_t *json)
{
    json_t *run = json_copy(json), *head = kg_json_report_head(report), *unused;
    const char *key;

    json_object_del(run, "findings");
    json_object_foreach(head, key, unused) json_object_del(run, key);
    json_decref(head);
    return run;
}

struct kg_report *kg_json_report_read(json_t *json, struct kg_error *err)
{
    const char *checker, *target, *status_name;
    json_t *options, *summary, *counts, *finding;
    enum kg_status status;
    json_error_t failure;
    int truncated;
    size_t i;

    if (json_unpack_ex(json, &failure, 0, "{ss ss ss so so so sb}", "checker", &checker, "target",
                       &target, "status", &status_name, "options", &options, "summary", &summary,
                       "counts", &counts, "truncated", &truncated) != 0) {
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
    report->truncated = truncated;
    json_object_update(report->options, options);
    json_object_update(report->summary, summary);
    read_counts(report, counts);
    if (json_object_get(json, "id"))
        report->run = run_members(report, json);
    json_array_foreach(json_object_get(json, "findings"), i, finding)
    {
        if (read_finding(report, finding, err) != KG_OK) {
            kg_report_free(report);
            return NULL;
        }
    }
    return report;
}
