#include "validators/engine/compare/lost_parts.h"

#include "validators/engine/compare/inventory.h"
#include "validators/engine/model/parts.h"

void kg_lost_parts_note(const struct kg_report *report, const struct kg_report *baseline,
                        struct kg_report *part)
{
    /* With as many parts as before, one that has no counterpart has only moved. */
    if (kg_parts_count(report) >= baseline->parts.count || report->status > KG_STATUS_FAILED)
        return;
    for (size_t i = 0; i < baseline->parts.count; i++) {
        if (!kg_parts_counterpart(baseline, i, report))
            kg_inventory_lose(part, baseline->parts.items[i]->inventory,
                              kg_parts_name(baseline, i, &part->arena));
    }
}
