/* A whole and its parts. Each part is the report that its target would have had alone. */
#ifndef KG_ENGINE_MODEL_PARTS_H
#define KG_ENGINE_MODEL_PARTS_H

#include "validators/engine/model/report.h"

/* Each part is a run of its own in a daemon. A ROCm install has about five. */
enum { KG_MAX_PARTS = 1000 };

/* A report with no parts counts as its own only part. */
size_t kg_parts_count(const struct kg_report *report);
struct kg_report *kg_parts_at(const struct kg_report *report, size_t index);

/* Sets a whole's status, counts and findings from its parts. Any other report stays as it is. */
void kg_parts_gather(struct kg_report *whole);
/* Appends a part's finding to a list of the whole's, with its path from the top. */
void kg_parts_lift(const struct kg_report *whole, size_t index, const struct kg_finding *finding,
                   struct kg_findings *list, struct kg_arena *arena);
/* Gives each part its share of the findings of a whole that was read from JSON. */
void kg_parts_scatter(struct kg_report *whole);

/* A path without its version numbers, so that opt/rocm-7.1 is the same location as opt/rocm-7.2. */
const char *kg_parts_location(const char *path, struct kg_arena *arena);
/* What tells this part from the whole's others, from one release to the next. */
const char *kg_parts_name(const struct kg_report *whole, size_t index, struct kg_arena *arena);
/* The part of `other` that checked the same thing as this part of `report`, or NULL. It is in the
 * same location; or each is the only one whose folder ends alike, or beside a lone report, the only
 * one of its checker. */
struct kg_report *kg_parts_counterpart(const struct kg_report *report, size_t index,
                                       const struct kg_report *other);

#endif
