/* The machine factor of a stored run, against the earlier runs of its own branch. */
#ifndef KG_TRENDS_MACHINE_H
#define KG_TRENDS_MACHINE_H

#include "server/store/trends/alerts.h"
#include "validators/engine/model/timing.h"

/* Gives the testbeds that have a factor in time, with no judgement. */
struct kg_timed_suites kg_machine_of_run(struct kg_store *store, int64_t run,
                                         struct kg_arena *arena);

/* What the rest of an alert's run did, on the testbed and in the metric of most of its changes. */
struct kg_alert_machine {
    const char *text; /* "the whole machine moved" or "only these"; NULL if too few series tell */
    bool moved;
    const char *testbed;
    enum kg_metric metric;
    double factor; /* or NaN */
};

/* With a testbed, the alert's other changes are left out. */
struct kg_alert_machine kg_machine_of_alert(struct kg_store *store, const struct kg_alert *alert,
                                            const char *testbed, struct kg_arena *arena);

#endif
