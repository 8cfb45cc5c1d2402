#include "server/trends/comparison.h"

#include "server/store/trends/base_history.h"
#include "server/store/trends/timings.h"
#include "validators/engine/compare/times.h"

void kg_trends_compare(struct kg_store *store, const struct kg_queued *request,
                       const struct kg_run *run, struct kg_report *report)
{
    struct kg_changes changes = { .report = report };
    struct kg_arena arena = { 0 };

    if (!report->result_files)
        return;
    struct kg_testbeds_times times =
        kg_store_gather_times(store, request, run, report->result_files, &arena);
    struct kg_map slowdowns = kg_times_compare(&changes, run->base, &times, &arena);

    kg_change_add(&changes);
    for (size_t i = 0; i < changes.findings.count; i++) {
        const struct kg_finding *finding = &changes.findings.items[i];
        const struct kg_slowdown *slowdown = kg_map_get(&slowdowns, finding->subject);
        if (kg_text_equal(finding->rule, kg_change_rules[KG_CHANGE_SLOWER].id))
            kg_store_put_slowdown(store, run->id, finding, slowdown->seconds,
                                  slowdown->seconds / slowdown->limit);
    }
    kg_arena_free(&arena);
}
