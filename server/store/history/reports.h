/* A run's report, on its way into the database and out. */
#ifndef KG_STORE_HISTORY_REPORTS_H
#define KG_STORE_HISTORY_REPORTS_H

#include "server/store/runs/findings.h"
#include "server/store/runs/runs.h"

enum kg_report_extent { KG_WITHOUT_FINDINGS, KG_WITH_FINDINGS };

/* The run's report, with `run` set and with its parts; with findings, its coverage too. It borrows
 * the run's texts. The caller frees it. */
struct kg_report *kg_store_get_report(struct kg_store *store, const struct kg_run *run,
                                      enum kg_report_extent extent);

/* The run's report, with is_new and the counts judged against the other run, or with 0 against
 * nothing. *fixed lives as long as the report, which the caller frees. */
struct kg_report *kg_store_compare_runs(struct kg_store *store, const struct kg_run *run,
                                        int64_t other, struct kg_findings *fixed);

/* A new reference, or NULL if the run has none. */
json_t *kg_store_get_inventory(struct kg_store *store, int64_t run);

/* Stores the report for that run, with these as its findings. */
void kg_store_put_report(struct kg_store *store, int64_t run, struct kg_report *report,
                         struct kg_stored_findings *findings, struct kg_arena *arena);

#endif
