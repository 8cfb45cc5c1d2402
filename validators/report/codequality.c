#include "validators/report/codequality.h"

#include <string.h>

#include "validators/report/json.h"
#include "validators/report/outcome.h"

struct list {
    const struct kg_report *report;
    const struct kg_format_options *options;
    struct kg_buffer *out;
    struct kg_arena arena;
    size_t count;
};

static void write_entry(struct list *list, const struct kg_finding *finding, const char *severity)
{
    kg_buffer_puts(list->out, list->count++ ? ",\n" : "\n");
    kg_json_append(list->out,
                   json_pack("{ss ss ss ss s{ss s{sI}}}", "description", finding->message,
                             "check_name", finding->rule, "fingerprint", finding->fingerprint,
                             "severity", severity, "location", "path",
                             kg_format_path(list->options, finding->path, &list->arena), "lines",
                             "begin", (json_int_t)(finding->line ? finding->line : 1)));
}

/* GitLab shows one entry for each fingerprint, and findings of two parts can share one. */
static void write_finding(struct list *list, struct kg_finding finding)
{
    if (finding.part) {
        const char *key = kg_arena_printf(&list->arena, "%s %s", finding.fingerprint, finding.path);
        kg_digest_sha256_hex(finding.fingerprint, key, strlen(key));
    }
    write_entry(list, &finding, finding.severity == KG_ERROR ? "major" : "minor");
}

/* The format has no place for a status, so what concerns the whole run is an entry too. */
static void write_whole_run(struct list *list, const char *name, const char *severity)
{
    struct kg_finding entry = { .rule = name,
                                .path = ".",
                                .message =
                                    kg_outcome_line(list->report, list->options, &list->arena) };
    const char *key =
        kg_arena_printf(&list->arena, "%s %s", name,
                        kg_outcome_identity(list->report, list->options, &list->arena));

    kg_digest_sha256_hex(entry.fingerprint, key, strlen(key));
    write_entry(list, &entry, severity);
}

void kg_codequality_report_write(const struct kg_report *report,
                                 const struct kg_format_options *options, struct kg_buffer *out)
{
    struct list list = { .report = report, .options = options, .out = out };

    kg_buffer_putc(out, '[');
    if (kg_outcome_failure(report))
        write_whole_run(&list, "kernelgate.could-not-check", "blocker");
    else if (report->truncated)
        write_whole_run(&list, "kernelgate.truncated", "info");
    for (size_t i = 0; i < report->findings.count; i++) {
        if (!report->findings.items[i].waived)
            write_finding(&list, report->findings.items[i]);
    }
    kg_buffer_puts(out, "]\n");
    kg_arena_free(&list.arena);
}
