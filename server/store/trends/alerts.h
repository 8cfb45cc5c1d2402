/* Reading and acknowledging alerts. Texts belong to the arena. */
#ifndef KG_STORE_TRENDS_ALERTS_H
#define KG_STORE_TRENDS_ALERTS_H

#include "server/store/trends/series.h"

/* An alert is resolved when all its changes have recovered. Until then it is open while one that
 * has not is unacknowledged. */
enum kg_alert_state { KG_ALERT_ANY, KG_ALERT_OPEN, KG_ALERT_ACKNOWLEDGED, KG_ALERT_RESOLVED };

const char *kg_alert_state_name(enum kg_alert_state state);
/* KG_ALERT_ANY for NULL, and for any text that names no state. */
enum kg_alert_state kg_alert_state_named(const char *name);

/* The changes for the worse that began at one run. */
struct kg_alert {
    int64_t id, run, time;
    const char *project, *branch;
    const char *commit; /* or NULL */
    enum kg_alert_state state;
    bool stale; /* it is not resolved, and the series that keep it so are no longer measured */
    int64_t count, series_count; /* of its changes, and of the series that they are in */
    struct kg_moment last_good;  /* the latest at which one of them still had its old level */
    struct kg_moment recovery;   /* of the last to recover, if it is resolved */
};

struct kg_alerts {
    struct kg_alert *items;
    size_t count, capacity;
};

/* An alert counts, lists and takes its state from only its changes that match `of`; with none it
 * does not match. */
struct kg_alert_filter {
    int64_t id; /* or 0 */
    enum kg_alert_state state;
    struct kg_benchmark_filter of;
    bool distinct; /* leaves out a throughput that only repeats another change of its series */
};

/* Where a series took a new level. */
struct kg_change_point {
    enum kg_metric metric;
    int64_t time, run;
    int64_t result, previous_result; /* of the first value of the level, and of the one before */
    double before, after;
};

/* A change of one series that has raised an alert, or is to raise one. */
struct kg_raised_change {
    int64_t id, alert; /* 0 for a new one */
    struct kg_change_point point;
    int64_t reach_time, reach_run; /* the last of the new level's first few measurements */
    int64_t recovery;              /* the first result at the old level again; or 0 */
    bool vanished;
};

struct kg_alert_change {
    struct kg_series series;
    struct kg_change_point point;
    enum kg_alert_state state;
    struct kg_moment recovery;
};

struct kg_alert_changes {
    struct kg_alert_change *items;
    size_t count, capacity;
};

/* The latest raised first, with one more than the page's limit if there are more. The cursor is
 * an id. */
struct kg_alerts kg_store_list_alerts(struct kg_store *store, const struct kg_alert_filter *filter,
                                      const struct kg_page *page, struct kg_arena *arena);

/* Those that have recovered come last, and otherwise the largest first; again with one more. The
 * cursor is the number of changes before the page. The filter's id and state are not used. */
struct kg_alert_changes kg_store_list_alert_changes(struct kg_store *store, int64_t alert,
                                                    const struct kg_alert_filter *filter,
                                                    const struct kg_page *page,
                                                    struct kg_arena *arena);

/* One transaction. With a testbed or a benchmark in the filter, the other changes are left alone.
 */
void kg_store_acknowledge_alert(struct kg_store *store, int64_t id,
                                const struct kg_benchmark_filter *filter, bool acknowledged);

#endif
