/* A report's comparison in time as JSON: its member `comparison`. */
#ifndef KG_REPORT_JSON_TIMING_H
#define KG_REPORT_JSON_TIMING_H

#include "validators/engine/model/timing.h"

/* With the digest of its series as `items`. */
json_t *kg_json_timing_write(const struct kg_timing *timing);
/* NULL unless it is an object. */
struct kg_timing *kg_json_timing_read(const json_t *json, struct kg_arena *arena);

/* json_times.c: the member `times`, by which a report can be a baseline. NULL gives NULL. */
void kg_json_times_write(const struct kg_result_files *files, struct kg_buffer *out);
/* NULL if it is not there. */
struct kg_result_files *kg_json_times_read(const json_t *json, struct kg_arena *arena);

json_t *kg_json_timed_series(const struct kg_timed_series *series);
/* A time or ratio to six digits, since later ones mean nothing. NaN gives null. */
json_t *kg_json_figure(double value);

#endif
