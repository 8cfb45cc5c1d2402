#include "server/history/diff.h"

#include "server/branch.h"
#include "server/store/history/reports.h"
#include "validators/engine/compare/compare.h"
#include "validators/engine/model/parts.h"

/* The comparison is repeated on a copy, since the run's own verdict stays as it was. */
static struct kg_findings fixed_since_baseline(struct kg_store *store, struct kg_report *part)
{
    struct kg_baseline_runs runs = kg_store_get_baseline(store, part->run, &part->arena);
    struct kg_report *before = kg_store_get_baseline_report(store, &runs);
    struct kg_report *copy = kg_store_get_report(store, part->run, KG_WITH_FINDINGS);
    struct kg_baselines baselines = { &(struct kg_baseline){ .report = before },
                                      .is_trial = kg_branch_is_trial(part->run->branch) };
    struct kg_findings fixed = { 0 };

    kg_compare(copy, &baselines, &fixed);
    kg_arena_absorb(&part->arena, &copy->arena);
    kg_report_free(copy);
    kg_report_free(before);
    return fixed;
}

struct kg_report *kg_history_diff(struct kg_store *store, const struct kg_run *run, int64_t other,
                                  struct kg_findings *fixed)
{
    struct kg_report *report = kg_store_get_report(store, run, KG_WITH_FINDINGS);

    if (other != run->baseline) {
        struct kg_report *before = kg_store_get_report_by_id(store, other);
        struct kg_baselines baselines = kg_baselines_in(before, report, &report->arena);
        baselines.is_trial = kg_branch_is_trial(run->branch);
        kg_compare(report, &baselines, fixed);
        kg_report_free(before);
        return report;
    }
    for (size_t i = 0; i < kg_parts_count(report); i++) {
        struct kg_report *part = kg_parts_at(report, i);
        struct kg_findings gone =
            part->fixed_count ? fixed_since_baseline(store, part) : (struct kg_findings){ 0 };
        for (size_t j = 0; j < gone.count; j++)
            kg_parts_lift(report, i, &gone.items[j], fixed, &report->arena);
    }
    return report;
}
