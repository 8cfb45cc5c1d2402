/* A run's findings: rows that runs share, and per run a compressed list of their ids. */
#ifndef KG_STORE_FINDINGS_H
#define KG_STORE_FINDINGS_H

#include "server/store/store.h"
#include "validators/engine/report.h"

struct kg_stored_findings {
    struct kg_findings list;
    int64_t *ids; /* one for each in the list */
};

struct kg_stored_findings kg_store_get_findings(struct kg_store *store, int64_t run,
                                                struct kg_arena *arena);
bool kg_store_get_finding(struct kg_store *store, int64_t id, struct kg_arena *arena,
                          struct kg_finding *finding);

/* NULL matches anything. */
struct kg_finding_filter {
    const char *rule, *severity;
    const char *path;            /* a file, or a folder for all below it */
    const char *is_new, *waived; /* "true" or "false" */
};

bool kg_finding_filter_matches(const struct kg_finding *finding,
                               const struct kg_finding_filter *filter);

/* A page in report order. The cursor is a position; *next is 0 when there is no further page. */
struct kg_findings kg_store_list_findings(struct kg_store *store, int64_t run,
                                          const struct kg_finding_filter *filter,
                                          const struct kg_page *page, struct kg_arena *arena,
                                          int64_t *next);

/* Stores the report for that run, reusing the rows of equal findings among the earlier lists. */
struct kg_stored_findings kg_store_put_report(struct kg_store *store, int64_t run,
                                              struct kg_report *report,
                                              const struct kg_stored_findings *earlier,
                                              size_t earlier_count, struct kg_arena *arena);

/* Removes the reports of some runs of one project, and whatever only they used. */
void kg_store_drop_reports(struct kg_store *store, const char *project, const int64_t *runs,
                           size_t count);

#endif
