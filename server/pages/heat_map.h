/* Benchmarks down, runs across, and in each cell how many entries were too noisy. */
#ifndef KG_PAGES_HEAT_MAP_H
#define KG_PAGES_HEAT_MAP_H

#include "server/pages/view.h"
#include "server/store/trends/series.h"

/* Each row is one benchmark's trend rows, oldest first, and not empty. */
void kg_heat_map_write(const struct kg_view *view, const struct kg_trends *rows, size_t count);

#endif
