/* Whether a library will run the GEMMs of a log. The summary gains:
 *   workload      [{"line", "architecture", "served", "kernel"}]
 *   workload_log  {"problems": {LINE: TEXT}, "gpus": {GPU: {"served", "unserved", "unjudged"}},
 *                  "library", "gemms", "other_lines", "other_library"}
 * A comparison gives `changes.workload`, with the problems whose kernel has changed. */
#ifndef KG_DEVICE_LIBRARY_WORKLOAD_WORKLOAD_H
#define KG_DEVICE_LIBRARY_WORKLOAD_WORKLOAD_H

#include "validators/checkers/device_library/model/library.h"
#include "validators/engine/compare/change.h"

/* It fails if the log cannot be read, or has no GEMM. With no log, it only says what was skipped.
 */
enum kg_result kg_workload_judge(struct kg_library *library, struct kg_error *err);

/* These serve the members of a checker's row. The review fails a run that has judged nothing. */
extern const char *const kg_workload_keys[];
void kg_workload_review(struct kg_report *report, const struct kg_report *whole);
void kg_workload_compare(struct kg_changes *changes, const struct kg_report *before,
                         const struct kg_report *after);
void kg_workload_describe(const struct kg_report *report, struct kg_contents *contents,
                          struct kg_arena *arena);
void kg_workload_describe_changes(const json_t *changes, struct kg_change_tables *tables,
                                  struct kg_arena *arena);

#endif
