/* Taking measurements out of their series: with their run, or on their own. */
#ifndef KG_STORE_TRENDS_EXCLUSIONS_H
#define KG_STORE_TRENDS_EXCLUSIONS_H

#include "server/store/trends/series.h"

/* These two run inside the transaction that changes the run. The first follows a change of
 * run.excluded, and the second comes before the run's row goes. */
void kg_store_exclude_measurements(struct kg_store *store, int64_t run);
void kg_store_delete_measurements(struct kg_store *store, int64_t run);

struct kg_point_choice {
    struct kg_benchmark_filter of;
    int64_t series, run; /* 0 for any */
    int64_t from, to;    /* inclusive */
};

/* One transaction. Gives how many points have left their series or returned; a point returns only
 * if its run is not excluded. */
int64_t kg_store_exclude_points(struct kg_store *store, const struct kg_point_choice *choice,
                                bool excluded);

/* What excluding a run takes out of the series. */
struct kg_contribution {
    int64_t days;        /* 0 if it has no measurements */
    int64_t first_run;   /* which had sent its files before; or 0 */
    int64_t excluded_by; /* another run with the same files, which is excluded; or 0 */
};

struct kg_contribution kg_store_get_contribution(struct kg_store *store, int64_t run);

#endif
