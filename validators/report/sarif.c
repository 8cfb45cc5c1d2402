#include "validators/report/private.h"

#include <string.h>

#include "validators/report/groups.h"
#include "validators/report/json.h"
#include "validators/report/outcome.h"

/* GitHub refuses a run with more results, and a file over 10 MB gzipped. What varies between
 * results is held below that; the rest repeats, and compresses to almost nothing. */
enum { MAX_RESULTS = 25000, MAX_VARYING_BYTES = 9 * 1000 * 1000 };

struct log {
    const struct kg_report *report;
    const struct kg_format_options *options;
    struct kg_buffer *out;
    struct kg_arena arena;
    json_t *rules;
    size_t results, varying_bytes;
};

/* In a message, single braces stand for arguments. */
static json_t *message_of(const char *text)
{
    struct kg_buffer doubled = { 0 };

    for (const char *c = *text ? text : "(no message)"; *c; c++) {
        if (*c == '{' || *c == '}')
            kg_buffer_putc(&doubled, *c);
        kg_buffer_putc(&doubled, *c);
    }
    json_t *message = json_pack("{ss}", "text", doubled.data);
    kg_buffer_free(&doubled);
    return message;
}

static json_t *descriptor_of(const struct kg_group *group)
{
    const struct kg_rule *rule = group->rule;

    if (!rule)
        return json_pack("{ss}", "id", group->findings[0]->rule);
    return json_pack("{ss so so so s{ss}}", "id", rule->id, "shortDescription",
                     message_of(rule->summary), "fullDescription", message_of(rule->summary),
                     "help", message_of(rule->remedy), "defaultConfiguration", "level",
                     rule->severity == KG_OFF ? "none" : kg_severity_name(rule->severity));
}

static size_t index_of_rule(struct log *log, const struct kg_group *group)
{
    size_t count = json_array_size(log->rules);

    for (size_t i = 0; i < count; i++) {
        const json_t *id = json_object_get(json_array_get(log->rules, i), "id");
        if (kg_text_equal(json_string_value(id), group->findings[0]->rule))
            return i;
    }
    json_array_append_new(log->rules, descriptor_of(group));
    return count;
}

/* A finding with no line is about its whole file or folder, and so has no region. */
static json_t *location_of(const struct kg_finding *finding, const char *path)
{
    json_t *region =
        finding->line ? json_pack("{sI}", "startLine", (json_int_t)finding->line) : NULL;
    struct kg_buffer uri = { 0 };

    if (region && finding->column)
        json_object_set_new(region, "startColumn", json_integer(finding->column));
    kg_text_append_url(&uri, *path ? path : ".", "/");
    json_t *location = json_pack("{s{s{ss} so*}}", "physicalLocation", "artifactLocation", "uri",
                                 uri.data, "region", region);
    kg_buffer_free(&uri);
    return location;
}

/* GitHub follows an alert by primaryLocationLineHash. Its upload action computes that for a result
 * with a line, and warns of any other value there; for the rest it computes none. */
static json_t *fingerprints_of(const struct kg_finding *finding)
{
    return json_pack("{ss ss*}", "kernelgate/v1", finding->fingerprint, "primaryLocationLineHash",
                     finding->line ? NULL : finding->fingerprint);
}

static bool is_full(const struct log *log)
{
    return log->results == MAX_RESULTS || log->varying_bytes > MAX_VARYING_BYTES;
}

static void write_result(struct log *log, const struct kg_finding *finding, size_t rule_index)
{
    const char *path = kg_format_finding_path(log->options, finding, &log->arena);
    json_t *result = json_pack("{ss sI ss so so s[o]}", "ruleId", finding->rule, "ruleIndex",
                               (json_int_t)rule_index, "level", kg_severity_name(finding->severity),
                               "message", message_of(finding->message), "partialFingerprints",
                               fingerprints_of(finding), "locations", location_of(finding, path));

    if (finding->count > 1)
        json_object_set_new(result, "occurrenceCount", json_integer(finding->count));
    if (*finding->subject)
        json_object_set_new(result, "properties", json_pack("{ss}", "subject", finding->subject));
    if (log->report->compared)
        json_object_set_new(result, "baselineState",
                            json_string(finding->is_new ? "new" : "unchanged"));
    kg_buffer_puts(log->out, log->results++ ? ",\n" : "\n");
    kg_json_append(log->out, result);
    log->varying_bytes += strlen(path) + strlen(finding->message) + strlen(finding->subject) +
                          sizeof finding->fingerprint;
}

/* GitHub reads no suppressions, so waived findings are left out. */
static void write_results(struct log *log)
{
    struct kg_groups groups = kg_groups_of(&log->report->findings, &log->arena);

    kg_buffer_puts(log->out, "\"results\":[");
    for (size_t i = 0; i < groups.count && !groups.items[i].findings[0]->waived; i++) {
        const struct kg_group *group = &groups.items[i];
        size_t rule_index = index_of_rule(log, group);
        for (size_t j = 0; j < group->count && !is_full(log); j++)
            write_result(log, group->findings[j], rule_index);
    }
    kg_buffer_puts(log->out, "],\n");
}

static json_t *invocation_of(struct log *log)
{
    const char *failure = kg_outcome_failure(log->report), *note = failure;
    size_t unlisted = kg_outcome_unlisted(log->report, log->results);
    json_t *invocation = json_pack("{sb}", "executionSuccessful", !failure);

    if (!failure && unlisted)
        note = kg_arena_printf(&log->arena, "%zu more findings are not listed; in all: %s",
                               unlisted, kg_outcome_detail(log->report, &log->arena));
    if (note)
        json_object_set_new(invocation, "toolExecutionNotifications",
                            json_pack("[{ss so}]", "level", failure ? "error" : "warning",
                                      "message", message_of(note)));
    return invocation;
}

void kg_sarif_report_write(const struct kg_report *report, const struct kg_format_options *options,
                           struct kg_buffer *out)
{
    struct log log = { .report = report, .options = options, .out = out, .rules = json_array() };
    const char *category = kg_arena_printf(&log.arena, "kernelgate/%s/",
                                           kg_outcome_identity(report, options, &log.arena));

    kg_buffer_puts(out, "{\"$schema\":\"https://json.schemastore.org/sarif-2.1.0.json\","
                        "\"version\":\"2.1.0\",\"runs\":[{\"columnKind\":\"unicodeCodePoints\",");
    /* An empty list would say that all is well, and close every alert. */
    if (!kg_outcome_failure(report))
        write_results(&log);
    kg_buffer_puts(out, "\"automationDetails\":");
    kg_json_append(out, json_pack("{ss}", "id", category));
    kg_buffer_puts(out, ",\"invocations\":");
    kg_json_append(out, json_pack("[o]", invocation_of(&log)));
    kg_buffer_puts(out, ",\"tool\":");
    kg_json_append(out, json_pack("{s{ss ss so}}", "driver", "name", "kernelgate",
                                  "semanticVersion", PACKAGE_VERSION, "rules", log.rules));
    kg_buffer_puts(out, "}]}\n");
    kg_arena_free(&log.arena);
}
