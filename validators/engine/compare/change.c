#include "validators/engine/compare/change.h"

#include "validators/engine/model/severity.h"

bool kg_change_is(const struct kg_finding *finding)
{
    return kg_text_starts_with(finding->rule, "change.");
}

void kg_change_note(struct kg_report *report, struct kg_findings *changes, enum kg_change_rule rule,
                    const char *path, const char *subject, const char *format, ...)
{
    struct kg_arena scratch = { 0 };
    enum kg_severity severity = kg_severities_get(
        kg_severities_new(&report->options, true, &scratch), &kg_change_rules[rule], false, false);
    va_list arguments;

    kg_arena_free(&scratch);
    if (severity == KG_OFF)
        return;
    va_start(arguments, format);
    const char *message = kg_arena_vprintf(&report->arena, format, arguments);
    va_end(arguments);
    KG_PUSH(&report->arena, changes,
            (struct kg_finding){ .rule = kg_change_rules[rule].id,
                                 .path = kg_arena_strdup(&report->arena, path),
                                 .subject = kg_arena_strdup(&report->arena, subject),
                                 .message = message,
                                 .severity = severity,
                                 .count = 1,
                                 .is_new = true });
}

void kg_change_add(struct kg_report *report, struct kg_findings *changes)
{
    if (changes->count == 0)
        return;
    kg_findings_settle(changes);
    kg_findings_fingerprint(changes, 1);
    for (size_t i = 0; i < changes->count; i++) {
        KG_PUSH(&report->arena, &report->findings, changes->items[i]);
        ++*(changes->items[i].severity == KG_ERROR ? &report->errors : &report->warnings);
    }
    report->new_count += changes->count;
    kg_findings_settle(&report->findings);
    report->truncated = report->findings.count < report->errors + report->warnings;
}

void kg_change_drop(struct kg_report *report)
{
    size_t kept = 0;

    for (size_t i = 0; i < report->findings.count; i++) {
        const struct kg_finding *finding = &report->findings.items[i];
        if (!kg_change_is(finding)) {
            report->findings.items[kept++] = *finding;
            continue;
        }
        --*(finding->severity == KG_ERROR ? &report->errors : &report->warnings);
        report->waived_count -= finding->waived;
    }
    report->findings.count = kept;
    report->timing = NULL;
}
