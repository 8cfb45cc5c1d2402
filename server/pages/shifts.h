/* How a change of level reads, on a series' page and in an alert. */
#ifndef KG_PAGES_SHIFTS_H
#define KG_PAGES_SHIFTS_H

#include "server/pages/view.h"
#include "server/trends/changes.h"

/* A series' benchmark, variant and specialization as a link, with its testbed below. */
void kg_shifts_write_series(const struct kg_view *view, const struct kg_series *series);

/* Three cells: the metric and by how much it moved; both levels; what else changed there. */
void kg_shifts_write_cells(const struct kg_view *view, const struct kg_shift *shift, bool worse);

#endif
