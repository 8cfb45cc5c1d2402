#include "server/trends/machine.h"

#include <math.h>

#include "server/store/trends/shifts.h"
#include "validators/base/statistics.h"
#include "validators/engine/compare/machine_factor.h"

/* This many values make an alert's new level. */
enum { VALUES_AFTER_STEP = 5 };

struct kg_timed_suites kg_machine_of_run(struct kg_store *store, int64_t run,
                                         struct kg_arena *arena)
{
    struct kg_shifts_query query = { run, KG_NO_TIME, NULL, KG_TIME_SECONDS, 1 };
    struct kg_shifts_list testbeds = kg_store_list_shifts(store, &query, arena);
    struct kg_timed_suites suites = { 0 };

    for (size_t i = 0; i < testbeds.count; i++) {
        const struct kg_shifts *shifts = &testbeds.items[i];
        double factor = exp(kg_machine_factor(shifts->items, shifts->count));
        if (!isnan(factor))
            KG_PUSH(arena, &suites, (struct kg_timed_suite){ shifts->testbed, .factor = factor });
    }
    return suites;
}

struct kg_alert_machine kg_machine_of_alert(struct kg_store *store, const struct kg_alert *alert,
                                            const char *testbed, struct kg_arena *arena)
{
    struct kg_shifts changed = kg_store_get_alert_shifts(store, alert->id, testbed, arena);
    struct kg_shifts_query query = { alert->run, alert->time, changed.testbed, changed.metric,
                                     VALUES_AFTER_STEP };
    const struct kg_shifts *all =
        changed.testbed ? kg_store_list_shifts(store, &query, arena).items : NULL;
    double factor = all ? kg_machine_factor(all->items, all->count) : NAN;

    /* A few series give no factor, but one that stayed as it was still clears the machine. */
    if (!all || (isnan(factor) && all->count <= changed.count))
        return (struct kg_alert_machine){ .factor = NAN };
    bool moved = kg_machine_explains(factor, kg_statistics_median(changed.items, changed.count));
    return (struct kg_alert_machine){ moved ? "the whole machine moved" : "only these", moved,
                                      changed.testbed, changed.metric, exp(factor) };
}
