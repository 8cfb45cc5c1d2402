/* Compares two stored runs. Neither changes. */
#ifndef KG_HISTORY_DIFF_H
#define KG_HISTORY_DIFF_H

#include "server/store/db/store.h"
#include "validators/engine/model/report.h"

/* The run's report, with is_new and the counts judged against the other run, or with 0 against
 * nothing. *fixed lives as long as the report, which the caller frees. */
struct kg_report *kg_history_diff(struct kg_store *store, const struct kg_run *run, int64_t other,
                                  struct kg_findings *fixed);

#endif
