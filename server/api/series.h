/* The handlers of series, their points and changes, and the trend table. */
#ifndef KG_API_SERIES_H
#define KG_API_SERIES_H

#include "server/routes.h"
#include "server/store/trends/series.h"

/* From the `project`, `branch`, `testbed` and `benchmark` parameters, and the token. */
struct kg_benchmark_filter kg_series_filter(const struct kg_request *req);
/* From those and the parameters of a list of series. `usual` is the order without `sort`. */
struct kg_series_query kg_series_query(const struct kg_request *req, enum kg_series_order usual);
/* The series of the path's id; or false, for which the other gives the 404. */
bool kg_series_find(struct kg_request *req, struct kg_series *series);
struct kg_reply kg_series_unknown(struct kg_request *req);
/* For a list whose cursor counts items: `next`, given how many the store found. */
const char *kg_series_next_offset(const struct kg_request *req, const struct kg_page *page,
                                  size_t found);

struct kg_reply kg_series_list(struct kg_request *req);
struct kg_reply kg_series_get(struct kg_request *req);
struct kg_reply kg_series_points(struct kg_request *req);
struct kg_reply kg_series_changes(struct kg_request *req);
struct kg_reply kg_series_trends(struct kg_request *req);
struct kg_reply kg_series_patch_points(struct kg_request *req);
struct kg_reply kg_series_patch_trends(struct kg_request *req);

#endif
