/* Sentences on how far a check went. Each is NULL where there is nothing to say. */
#ifndef KG_REPORT_EXTENT_H
#define KG_REPORT_EXTENT_H

#include "validators/engine/model/report.h"

/* For a report that is no whole. */
const char *kg_extent_checked(const struct kg_report *report, struct kg_arena *arena);

/* Covers the parts of a whole too. It holds users' text. */
const char *kg_extent_passed_over(const struct kg_report *report, struct kg_arena *arena);

#endif
