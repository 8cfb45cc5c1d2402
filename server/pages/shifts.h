/* How a change of level reads, on a series' page and in an alert. */
#ifndef KG_PAGES_SHIFTS_H
#define KG_PAGES_SHIFTS_H

#include "server/pages/view.h"
#include "server/trends/changes.h"

/* A series' benchmark, variant and specialization as a link, with its testbed below. */
void kg_shifts_write_series(const struct kg_view *view, const struct kg_series *series);

/* "run 7" and its commit. The run is a link unless --keep-days has removed it. */
void kg_shifts_write_run(const struct kg_view *view, int64_t run, const char *commit);
/* A run's address; NULL if --keep-days has removed it. */
const char *kg_shifts_run_link(const struct kg_view *view, int64_t run);

/* Three cells: the metric and by how much it moved; both levels; what else changed there. */
void kg_shifts_write_cells(const struct kg_view *view, const struct kg_shift *shift, bool worse);

#endif
