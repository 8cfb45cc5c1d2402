/* The machine factor of a stored run, against the earlier runs of its own branch. A large suite is
 * sampled, so that it stays cheap. */
#ifndef KG_STORE_TRENDS_MACHINE_H
#define KG_STORE_TRENDS_MACHINE_H

#include "server/store/trends/alerts.h"

struct kg_machine {
    const char *testbed;
    double shift;  /* the factor's logarithm; NaN with too few series */
    size_t series; /* how many it is from */
};

struct kg_machines {
    struct kg_machine *items;
    size_t count, capacity;
};

/* In time, for each testbed of a run or its parts; of a backfill, for the last night. */
struct kg_machines kg_store_list_machines(struct kg_store *store, int64_t run,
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
struct kg_alert_machine kg_store_get_alert_machine(struct kg_store *store,
                                                   const struct kg_alert *alert,
                                                   const char *testbed, struct kg_arena *arena);

#endif
