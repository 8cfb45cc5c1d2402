/* Charts through time, as inline SVG. Positions across are percentages and those down are pixels,
 * so a chart fits any width and its text keeps its size. */
#ifndef KG_PAGES_CHART_H
#define KG_PAGES_CHART_H

#include "server/pages/private.h"
#include "server/store/trends/points.h"

struct kg_chart {
    const struct kg_view *view;
    int64_t from, to;
    int height; /* down to the time axis */
};

enum kg_unit { KG_UNIT_COUNT, KG_UNIT_PERCENT, KG_UNIT_SECONDS, KG_UNIT_FLOPS };

/* A band of a chart with a scale of its own. */
struct kg_panel {
    int top, height;
    enum kg_unit unit;
    double low, high, interval;
};

struct kg_vertex {
    int64_t time;
    double value;
};

struct kg_curve {
    struct kg_vertex *items;
    size_t count, capacity;
};

/* `label` says what it shows to one who cannot see it. */
void kg_chart_begin(const struct kg_chart *chart, const char *label);
/* Draws the time axis. */
void kg_chart_end(const struct kg_chart *chart);

/* Gives the panel a scale with round figures that holds `low` to `high`, and draws it. */
void kg_chart_scale(const struct kg_chart *chart, struct kg_panel *panel, double low, double high);

/* Names a panel of noise, of time, or for items of FLOPS, and gives it such a scale. False if
 * `high` is NaN: then the metric was not measured. */
bool kg_chart_metric_panel(const struct kg_chart *chart, struct kg_panel *panel,
                           enum kg_metric metric, double low, double high);

double kg_chart_x(const struct kg_chart *chart, int64_t time);
double kg_chart_y(const struct kg_panel *panel, double value);

enum kg_curve_shape { KG_CURVE_LINE, KG_CURVE_STEPS, KG_CURVE_AREA_BELOW_STEPS };

/* Values that are NaN are left out. `style` is a CSS class. */
void kg_chart_curve(const struct kg_chart *chart, const struct kg_panel *panel,
                    const struct kg_curve *curve, enum kg_curve_shape shape, const char *style);

struct kg_chart_mark {
    int64_t time;
    const char *link, *tip;
};

struct kg_chart_marks {
    struct kg_chart_mark *items;
    size_t count, capacity;
};

/* Cuts the chart into a strip around each mark, which shows its tip and leads to its link. */
void kg_chart_write_marks(const struct kg_chart *chart, const struct kg_chart_marks *marks);

/* The points that a chart shows: the newest of the request's range. */
enum { KG_CHARTED_POINTS = 5000 };
struct kg_span kg_chart_span(const struct kg_view *view);

/* A small line from zero up, for a table's cell. */
void kg_chart_sparkline(const struct kg_view *view, enum kg_metric metric, const double *values,
                        size_t count);

#endif
