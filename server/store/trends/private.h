/* What the files of server/store/trends share. */
#ifndef KG_STORE_TRENDS_PRIVATE_H
#define KG_STORE_TRENDS_PRIVATE_H

#include "server/store/db/sql.h"
#include "server/store/trends/alerts.h"
#include "validators/base/text.h"

/* points.c: appends a span's conditions, order and limit. The rows are in order of `time`, and then
 * of the column `tie`. */
void kg_span_clauses(struct kg_clauses *clauses, const struct kg_span *span, const char *tie);

/* series.c: appends the filter's conditions on `benchmark AS b`. */
void kg_benchmark_filter_clauses(struct kg_clauses *clauses,
                                 const struct kg_benchmark_filter *filter);

/* When the branch of `benchmark AS b` was last measured. A series that was due before is stale. */
#define KG_BRANCH_TIME                                                                             \
    "(SELECT max(last_time) FROM benchmark WHERE project = b.project AND branch = b.branch)"

/* series_search.c: finds a series by a part of its name, as pages and findings show it. */
struct kg_series_names {
    const char *testbed, *benchmark, *variant, *specialization;
};

struct kg_series_search {
    struct kg_texts pieces; /* of the text that is sought, between its ellipses */
    struct kg_buffer name;
};

/* Letter case does not count, and neither does the punctuation that is shown between names. */
struct kg_series_search kg_series_search_begin(const char *text, struct kg_arena *arena);
bool kg_series_search_finds(struct kg_series_search *search, const struct kg_series_names *series);
void kg_series_search_end(struct kg_series_search *search);

/* measurements.c: these update the figures that are kept beside the measurements. `added` may be
 * negative. */
void kg_store_refresh_series(struct kg_store *store, int64_t series, int64_t added);
void kg_store_refresh_benchmark(struct kg_store *store, int64_t benchmark);

/* alerts.c: reads these columns of `alert_change AS c`. */
#define KG_CHANGE_POINT_COLUMNS                                                                    \
    "c.metric, c.time, c.run, c.result, c.previous_result, c.level_before, c.level_after"
struct kg_change_point kg_change_point_from(struct kg_query *row);

/* alert_groups.c: groups changes into alerts. Both functions run inside a transaction. */

/* Adds or updates a change. A new one joins the alert of its run, or starts it. */
void kg_alert_groups_put_change(struct kg_store *store, int64_t series,
                                const struct kg_raised_change *raised);

/* Regroups, opens and resolves the alerts whose changes have changed. An alert waits while its
 * branch has a series above `analysed_to` to analyse, so that it opens once, with all of them. */
void kg_alert_groups_settle(struct kg_store *store, int64_t analysed_to);

/* alert_events.c: tells the webhooks that an alert has opened or resolved, unless it is a pull
 * request's. It runs inside the transaction that changes the alert. */
void kg_alert_events_add(struct kg_store *store, int64_t alert, enum kg_alert_state state);

#endif
