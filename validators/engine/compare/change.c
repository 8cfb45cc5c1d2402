#include "validators/engine/compare/change.h"

#include <string.h>

#include "validators/engine/model/severity.h"
#include "validators/engine/model/totals.h"

static const char in_part[] = " in ";

struct kg_finding *kg_change_note(struct kg_changes *changes, const struct kg_rule *rule,
                                  const char *subject, const char *format, ...)
{
    struct kg_report *report = changes->report;
    struct kg_arena scratch = { 0 };
    enum kg_severity severity =
        kg_severities_get(kg_severities_new(&report->options, true, &scratch), rule, false, false);
    va_list arguments;

    kg_arena_free(&scratch);
    if (severity == KG_OFF)
        return NULL;
    va_start(arguments, format);
    const char *message = kg_arena_vprintf(&report->arena, format, arguments);
    va_end(arguments);
    KG_PUSH(&report->arena, &changes->findings,
            (struct kg_finding){ .rule = rule->id,
                                 .path = ".",
                                 .subject = kg_arena_strdup(&report->arena, subject),
                                 .message = message,
                                 .severity = severity,
                                 .count = 1,
                                 .is_new = true });
    return &changes->findings.items[changes->findings.count - 1];
}

void kg_change_place(struct kg_changes *changes, struct kg_finding *finding, const char *path,
                     uint32_t line)
{
    if (!finding)
        return;
    finding->path = kg_arena_strdup(&changes->report->arena, path);
    finding->line = line;
}

const char *kg_change_subject(const struct kg_changes *changes, const char *thing)
{
    return changes->lost_part ? kg_arena_printf(&changes->report->arena, "%s%s%s", thing, in_part,
                                                changes->lost_part)
                              : thing;
}

const char *kg_change_part_of(const char *subject, const char **thing, struct kg_arena *arena)
{
    const char *rest = strstr(subject, in_part);

    *thing = rest ? kg_arena_strndup(arena, subject, (size_t)(rest - subject)) : subject;
    return rest ? rest + strlen(in_part) : NULL;
}

void kg_change_add(struct kg_changes *changes)
{
    struct kg_report *report = changes->report;
    struct kg_findings *findings = &changes->findings;

    kg_totals_add(&report->changes, changes->figures);
    if (findings->count == 0)
        return;
    kg_findings_sort(findings);
    kg_findings_fingerprint(findings, 1);
    for (size_t i = 0; i < findings->count; i++) {
        KG_PUSH(&report->arena, &report->findings, findings->items[i]);
        ++*(findings->items[i].severity == KG_ERROR ? &report->errors : &report->warnings);
        report->new_count += findings->items[i].is_new;
    }
    kg_findings_sort(&report->findings);
    report->truncated = report->findings.count < report->errors + report->warnings;
}

void kg_change_drop(struct kg_report *report)
{
    size_t kept = 0;

    for (size_t i = 0; i < report->findings.count; i++) {
        const struct kg_finding *finding = &report->findings.items[i];
        if (!kg_finding_is_change(finding)) {
            report->findings.items[kept++] = *finding;
            continue;
        }
        --*(finding->severity == KG_ERROR ? &report->errors : &report->warnings);
        report->waived_count -= finding->waived;
    }
    report->findings.count = kept;
    report->timing = NULL;
    json_decref(report->changes);
    report->changes = NULL;
}
