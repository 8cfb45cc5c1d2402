#include "validators/engine/compare/gate.h"

#include "validators/base/text.h"

static const char *const gate_names[] = {
    [KG_GATE_ERROR] = "error",
    [KG_GATE_WARNING] = "warning",
    [KG_GATE_NEW] = "new",
    [KG_GATE_NEW_WARNING] = "new-warning",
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

bool kg_gate_is_on_new(enum kg_gate gate)
{
    return gate == KG_GATE_NEW || gate == KG_GATE_NEW_WARNING;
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
    bool counts_warnings = gate == KG_GATE_WARNING || gate == KG_GATE_NEW_WARNING;
    /* This counts down from the totals, so findings that truncation cut off still fail the gate. */
    size_t against = report->errors + (counts_warnings ? report->warnings : 0);

    if (report->status > KG_STATUS_FAILED)
        return false;
    if (report->parts.count)
        return all_parts_pass(report, gate);
    for (size_t i = 0; i < report->findings.count && report->compared; i++) {
        const struct kg_finding *finding = &report->findings.items[i];
        if (finding->severity == KG_ERROR || counts_warnings)
            against -= finding->waived || (kg_gate_is_on_new(gate) && !finding->is_new);
    }
    return against == 0;
}
