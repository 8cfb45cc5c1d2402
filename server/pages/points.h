/* A series' measurements one by one, and excluding them. */
#ifndef KG_PAGES_POINTS_H
#define KG_PAGES_POINTS_H

#include "server/pages/view.h"
#include "server/store/trends/series.h"

/* The table of the range's newest points up to the request's `at`, excluded ones among them. */
void kg_points_write_table(const struct kg_view *view, const struct kg_series *series);

/* Where a point of a chart leads: to its run, or without one to its row in that table. */
const char *kg_points_link(const struct kg_view *view, int64_t series,
                           const struct kg_sample *sample);

/* For a benchmark run's page: says what excluding the run would do, unless that is plain. */
void kg_points_write_contribution(const struct kg_view *view, const struct kg_run *run);

#endif
