#include "validators/report/private.h"

#include <string.h>

#include "validators/base/path.h"
#include "validators/engine/model/parts.h"
#include "validators/report/json.h"
#include "validators/report/outcome.h"

struct list {
    const struct kg_report *report;
    const struct kg_format_options *options;
    struct kg_buffer *out;
    struct kg_arena arena;
    const char **origins;
    size_t count;
};

static const char *place_of(const struct list *list)
{
    const struct kg_format_options *options = list->options;
    const struct kg_run *run = list->report->run;

    if (options->path_prefix && *options->path_prefix)
        return options->path_prefix;
    if (options->place)
        return options->place;
    return run && run->suite && *run->suite ? run->suite : list->report->target;
}

/* GitLab merges the reports of all jobs and shows one entry for each fingerprint, while a finding's
 * own fingerprint is unique only in its target. The origin tells the targets apart. Options that
 * narrow a check are not in it, since two jobs that see the same fault should give one entry. */
static const char *origin_of(struct list *list, const struct kg_report *report, const char *part)
{
    const char *testbed = kg_settings_value(&report->options, "testbed");
    const char *place = kg_path_join(&list->arena, place_of(list), part);

    if (!testbed && report->run)
        testbed = report->run->testbed;
    return kg_arena_printf(&list->arena, "%s\n%s\n%s", report->checker,
                           kg_path_normalise(&list->arena, place), testbed ? testbed : "");
}

/* The result is indexed by a finding's `part`. */
static const char **origins_of(struct list *list)
{
    const struct kg_report *whole = list->report;
    const char **origins = kg_arena_alloc(&list->arena, whole->parts.count + 1, sizeof *origins);

    origins[0] = origin_of(list, whole, ".");
    for (size_t i = 0; i < whole->parts.count; i++)
        origins[i + 1] =
            origin_of(list, whole->parts.items[i], kg_parts_name(whole, i, &list->arena));
    return origins;
}

static void write_entry(struct list *list, const struct kg_finding *finding, const char *severity)
{
    const char *key = kg_arena_printf(&list->arena, "%s\n%s\n%s", finding->rule,
                                      finding->fingerprint, list->origins[finding->part]);
    char fingerprint[KG_SHA256_HEX_SIZE];

    kg_digest_sha256_hex(fingerprint, key, strlen(key));
    kg_buffer_puts(list->out, list->count++ ? ",\n" : "\n");
    kg_json_append(list->out,
                   json_pack("{ss ss ss ss s{ss s{sI}}}", "description", finding->message,
                             "check_name", finding->rule, "fingerprint", fingerprint, "severity",
                             severity, "location", "path",
                             kg_format_finding_path(list->options, finding, &list->arena), "lines",
                             "begin", (json_int_t)(finding->line ? finding->line : 1)));
}

/* The format has no place for a status, so what concerns the whole run is an entry too. */
static void write_whole_run(struct list *list, const char *name, const char *severity)
{
    struct kg_finding entry = { .rule = name,
                                .path = ".",
                                .message =
                                    kg_outcome_line(list->report, list->options, &list->arena) };
    const char *narrowing = kg_report_narrowing(list->report, &list->arena);

    kg_digest_sha256_hex(entry.fingerprint, narrowing, strlen(narrowing));
    write_entry(list, &entry, severity);
}

void kg_codequality_report_write(const struct kg_report *report,
                                 const struct kg_format_options *options, struct kg_buffer *out)
{
    struct list list = { .report = report, .options = options, .out = out };

    list.origins = origins_of(&list);
    kg_buffer_putc(out, '[');
    if (kg_outcome_failure(report))
        write_whole_run(&list, "kernelgate.could-not-check", "blocker");
    else if (report->truncated)
        write_whole_run(&list, "kernelgate.truncated", "info");
    for (size_t i = 0; i < report->findings.count; i++) {
        const struct kg_finding *finding = &report->findings.items[i];
        if (!finding->waived)
            write_entry(&list, finding, finding->severity == KG_ERROR ? "major" : "minor");
    }
    kg_buffer_puts(out, "]\n");
    kg_arena_free(&list.arena);
}
