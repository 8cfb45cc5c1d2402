/* One entry of a benchmark on several testbeds or branches, on one chart. */
#ifndef KG_PAGES_OVERLAY_H
#define KG_PAGES_OVERLAY_H

#include "server/pages/view.h"
#include "server/store/trends/series.h"

/* The chart of the request's range, and a table that is its legend. */
void kg_overlay_write(const struct kg_view *view, const struct kg_series *series,
                      enum kg_across across);

#endif
