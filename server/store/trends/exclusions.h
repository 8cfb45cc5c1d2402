/* Taking measurements out of their series: with their run, with their night, or on their own. */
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

/* The rest run inside a write transaction too. */

/* Excludes the points or takes them back: on their own if the choice has a series, and else as a
 * night. A night leaves the points of a run that is excluded already as they are. */
void kg_store_exclude_points(struct kg_store *store, const struct kg_point_choice *choice,
                             bool excluded);

struct kg_run_ids {
    int64_t *items;
    size_t count, capacity;
};

/* Gives the runs of the choice whose points are all excluded with their night, and the runs that
 * only sent their files again. */
struct kg_run_ids kg_store_list_runs_of_night(struct kg_store *store,
                                              const struct kg_point_choice *choice,
                                              struct kg_arena *arena);
/* Gives how many points of the choice are in their series. */
int64_t kg_store_count_points(struct kg_store *store, const struct kg_point_choice *choice);

/* Whether a run belongs to a night that has been excluded, and measures none of its series again.
 */
bool kg_store_is_late_shard(struct kg_store *store, int64_t run);

/* What excluding a run takes out of the series. */
struct kg_contribution {
    int64_t days;            /* 0 if it has no measurements */
    int64_t first_run;       /* which had sent its files before; or 0 */
    int64_t excluded_points; /* those that are out on their own, or with their night */
    int64_t excluded_by;     /* another run with the same files, which is excluded; or 0 */
};

struct kg_contribution kg_store_get_contribution(struct kg_store *store, int64_t run);

#endif
