#include "validators/engine/compare/gate.h"

#include <string.h>

#include "validators/engine/compare/change.h"
#include "validators/engine/compare/earlier_faults.h"
#include "validators/engine/compare/inventory.h"
#include "validators/engine/compare/match.h"
#include "validators/engine/model/parts.h"

static const char *const gate_names[] = {
    [KG_GATE_ERROR] = "error",
    [KG_GATE_WARNING] = "warning",
    [KG_GATE_NEW] = "new",
};

const char *kg_gate_name(enum kg_gate gate)
{
    return gate_names[gate];
}

bool kg_gate_named(const char *name, enum kg_gate *gate)
{
    for (size_t i = 0; i < KG_COUNT(gate_names); i++) {
        if (kg_text_equal(gate_names[i], name)) {
            *gate = (enum kg_gate)i;
            return true;
        }
    }
    return false;
}

static void judge_finding(struct kg_report *report, struct kg_finding *finding,
                          const struct kg_finding *old)
{
    finding->is_new = !old || old->severity < finding->severity || old->count < finding->count;
    report->new_count += finding->is_new;
    if (old && strcmp(kg_finding_identity(old), finding->fingerprint) != 0)
        finding->origin = kg_arena_strdup(&report->arena, kg_finding_identity(old));
}

void kg_gate_compare(struct kg_report *report, const struct kg_findings *baseline,
                     struct kg_findings *fixed)
{
    const struct kg_findings none = { 0 };
    struct kg_arena arena = { 0 };

    baseline = baseline ? baseline : &none;
    kg_change_drop(report);
    struct kg_matches matches = kg_match_findings(report, baseline, &arena);
    report->compared = true;
    report->new_count = report->fixed_count = 0;
    for (size_t i = 0; i < report->findings.count; i++)
        judge_finding(report, &report->findings.items[i], matches.old_of[i]);
    struct kg_earlier_faults earlier_faults = { &report->findings, .arena = &arena };
    bool saw_all = report->status <= KG_STATUS_FAILED && !report->truncated && !report->sees_less;
    for (size_t i = 0; i < baseline->count && saw_all; i++) {
        if (matches.is_matched[i] || !kg_coverage_reaches(&report->coverage, &baseline->items[i]) ||
            kg_earlier_faults_hide(&earlier_faults, &baseline->items[i]))
            continue;
        report->fixed_count++;
        if (fixed)
            KG_PUSH(&report->arena, fixed, baseline->items[i]);
    }
    kg_arena_free(&arena);
}

static bool is_narrower(struct kg_report *report, const struct kg_report *baseline)
{
    const char *narrowing = kg_report_narrowing(report, &report->arena);
    return *narrowing && strcmp(narrowing, kg_report_narrowing(baseline, &report->arena)) != 0;
}

bool kg_gate_compare_parts(struct kg_report *report, const struct kg_report *baseline,
                           struct kg_findings *fixed)
{
    bool any = false;

    for (size_t i = 0; i < kg_parts_count(report); i++) {
        const struct kg_report *old = baseline ? kg_parts_counterpart(report, i, baseline) : NULL;
        struct kg_report *part = kg_parts_at(report, i);
        struct kg_findings gone = { 0 };
        part->sees_less = old && is_narrower(part, old);
        kg_gate_compare(part, old ? &old->findings : NULL, fixed ? &gone : NULL);
        kg_inventory_compare(part, old ? old->inventory : NULL);
        for (size_t j = 0; fixed && j < gone.count; j++) {
            struct kg_finding copy = kg_finding_copy(&gone.items[j], &report->arena);
            kg_parts_lift(report, i, &copy, fixed, &report->arena);
        }
        any |= old != NULL;
    }
    kg_parts_gather(report);
    return any;
}

static bool all_parts_pass(const struct kg_report *whole, enum kg_gate gate)
{
    for (size_t i = 0; i < whole->parts.count; i++) {
        if (!kg_gate_passes(whole->parts.items[i], gate))
            return false;
    }
    return true;
}

bool kg_gate_passes(const struct kg_report *report, enum kg_gate gate)
{
    /* This counts down from the totals, so findings that truncation cut off still fail the gate. */
    size_t against = report->errors + (gate == KG_GATE_WARNING ? report->warnings : 0);

    if (report->status > KG_STATUS_FAILED)
        return false;
    if (report->parts.count)
        return all_parts_pass(report, gate);
    for (size_t i = 0; i < report->findings.count && report->compared; i++) {
        const struct kg_finding *finding = &report->findings.items[i];
        if (finding->severity == KG_ERROR || gate == KG_GATE_WARNING)
            against -= finding->waived || (gate == KG_GATE_NEW && !finding->is_new);
    }
    return against == 0;
}
