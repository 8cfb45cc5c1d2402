/* The rows of runs. Texts belong to the arena that is passed in. */
#ifndef KG_STORE_RUNS_RUNS_H
#define KG_STORE_RUNS_RUNS_H

#include "server/store/db/store.h"
#include "validators/engine/compare/gate.h"
#include "validators/engine/model/report.h"

struct kg_runs {
    struct kg_run *items;
    size_t count, capacity;
};

/* With a project, another project's run is not found. */
bool kg_store_get_run(struct kg_store *store, int64_t id, const char *project,
                      struct kg_arena *arena, struct kg_run *run);

/* In the order that they were checked. */
struct kg_runs kg_store_list_parts(struct kg_store *store, int64_t whole, struct kg_arena *arena);

/* These run inside a write transaction. The first stores a run's final labels and its verdict. */
void kg_store_put_verdict(struct kg_store *store, const struct kg_run *run,
                          const struct kg_report *report, bool holds_difference);
/* Excludes a run or includes it again. Gives whether that changed anything. */
bool kg_store_set_excluded(struct kg_store *store, int64_t run, bool excluded);
/* For a run that is excluded, and has no report or measurements any more. */
void kg_store_delete_run(struct kg_store *store, const struct kg_run *run);

/* What a run could have seen. */
struct kg_coverage kg_store_get_coverage(struct kg_store *store, int64_t run,
                                         struct kg_arena *arena);

/* NULL and KG_NO_TIME match anything. */
struct kg_run_filter {
    const char *project, *branch, *checker, *suite, *commit, *testbed, *status;
    int64_t from, to;
    bool by_gate; /* the statuses `passed` and `failed` mean the gate's verdict */
};

/* Newest first, with one more than the page's limit if there are more. The cursor is a run's
 * time and id. */
struct kg_runs kg_store_list_runs(struct kg_store *store, const struct kg_run_filter *filter,
                                  const struct kg_page *page, struct kg_arena *arena);

#endif
