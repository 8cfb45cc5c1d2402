/* One series' whole story on one chart: noise and time, and what changed when. */
#ifndef KG_PAGES_SERIES_CHART_H
#define KG_PAGES_SERIES_CHART_H

#include "server/pages/view.h"
#include "server/trends/changes.h"

/* Where the driver, the compiler or the runtime is another than at the point before. */
struct kg_upgrade {
    const struct kg_point *point;
    enum kg_attribute attribute;
    const char *before;
};

struct kg_upgrades {
    struct kg_upgrade *items;
    size_t count, capacity;
};

struct kg_upgrades kg_series_chart_upgrades(const struct kg_points *points, struct kg_arena *arena);

/* There is at least one point, and the changes lie among the points. */
void kg_series_chart_write(const struct kg_view *view, const struct kg_points *points,
                           const struct kg_changes *changes, const struct kg_upgrades *upgrades);

#endif
