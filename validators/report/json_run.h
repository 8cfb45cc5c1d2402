/* The members that a daemon adds to a JSON report. */
#ifndef KG_REPORT_JSON_RUN_H
#define KG_REPORT_JSON_RUN_H

#include "validators/engine/model/report.h"

/* A new object. */
json_t *kg_json_run_members(const struct kg_run *run);
/* Sets report->run, if the JSON is a daemon's. The rest of the report must have been read. */
void kg_json_run_read(const json_t *json, struct kg_report *report);

#endif
