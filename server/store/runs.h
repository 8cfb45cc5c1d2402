/* Reading runs. Texts belong to the arena that is passed in. */
#ifndef KG_STORE_RUNS_H
#define KG_STORE_RUNS_H

#include "server/store/store.h"
#include "validators/engine/gate.h"

struct kg_run {
    int64_t id;
    const char *project, *branch, *suite, *checker, *target;
    const char *commit, *testbed, *build_url, *base, *base_commit, *error; /* each may be NULL */
    int64_t time, created, finished;                                       /* or KG_NO_TIME */
    enum kg_status status;
    enum kg_gate gate_on;
    bool excluded, truncated, gate_passed, baseline_exact;
    size_t errors, warnings, new_count, fixed_count, waived_count;
    int64_t baseline, scope; /* or 0 */
};

struct kg_runs {
    struct kg_run *items;
    size_t count, capacity;
};

static inline bool kg_run_has_ended(const struct kg_run *run)
{
    return run->status <= KG_STATUS_ERROR;
}

/* With a project, another project's run is not found. */
bool kg_store_get_run(struct kg_store *store, int64_t id, const char *project,
                      struct kg_arena *arena, struct kg_run *run);

/* NULL and KG_NO_TIME match anything. */
struct kg_run_filter {
    const char *project, *branch, *checker, *suite, *commit, *testbed, *status;
    int64_t from, to;
};

/* Newest first, with one more than the page's limit if there are more. The cursor is a run's
 * time and id. */
struct kg_runs kg_store_list_runs(struct kg_store *store, const struct kg_run_filter *filter,
                                  const struct kg_page *page, struct kg_arena *arena);

enum kg_report_part { KG_WITHOUT_FINDINGS, KG_WITH_FINDINGS };

/* The run's report; with findings, its coverage too. The caller frees it. */
struct kg_report *kg_store_get_report(struct kg_store *store, const struct kg_run *run,
                                      enum kg_report_part part);

/* The run's report, with is_new and the counts judged against `other`, which may be NULL. *fixed
 * lives as long as the report, which the caller frees. */
struct kg_report *kg_store_compare_runs(struct kg_store *store, const struct kg_run *run,
                                        const struct kg_run *other, struct kg_findings *fixed);

struct kg_project {
    const char *name;
    int64_t runs, last_run, open_violations;
};

struct kg_projects {
    struct kg_project *items;
    size_t count, capacity;
};

/* By name; all of them, or only the one given. */
struct kg_projects kg_store_list_projects(struct kg_store *store, const char *only,
                                          struct kg_arena *arena);

/* The run that stands for each scope of a branch: its newest that is not excluded. A newer run
 * that could not check, and so has no scope, is given too. */
struct kg_runs kg_store_latest_runs(struct kg_store *store, const char *project, const char *branch,
                                    struct kg_arena *arena);

#endif
