/* A run's report, on its way into the database and out. */
#ifndef KG_STORE_HISTORY_REPORTS_H
#define KG_STORE_HISTORY_REPORTS_H

#include "server/store/runs/baselines.h"
#include "server/store/runs/findings.h"
#include "server/store/runs/runs.h"

enum kg_report_extent { KG_WITHOUT_FINDINGS, KG_WITH_INVENTORY, KG_WITH_FINDINGS };

/* The run's report, with `run` set and with its parts; with findings, its coverage and presence
 * too. It borrows the run's texts. The caller frees it. */
struct kg_report *kg_store_get_report(struct kg_store *store, const struct kg_run *run,
                                      enum kg_report_extent extent);

/* With findings; NULL if the run is gone. The caller frees each of these. */
struct kg_report *kg_store_get_report_by_id(struct kg_store *store, int64_t run);
/* One report with the findings of them all, each from the first run that could have seen it. */
struct kg_report *kg_store_get_baseline_report(struct kg_store *store,
                                               const struct kg_baseline_runs *runs);
/* The parts of a whole that still count, with their inventories. NULL unless it has that suite. */
struct kg_report *kg_store_get_parts_report(struct kg_store *store, int64_t whole,
                                            const char *suite);

/* Stores a part's report for that run; of a whole, all but the findings. `earlier` ends with NULL,
 * and has the reports whose rows it may share. */
void kg_store_put_report(struct kg_store *store, int64_t run, struct kg_report *report,
                         const struct kg_report *const *earlier);

#endif
