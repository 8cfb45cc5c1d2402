/* Every route of the daemon, a table for each resource. */
#ifndef KG_SERVER_ROUTES_H
#define KG_SERVER_ROUTES_H

#include "server/http/route.h"
#include "validators/base/asset.h"

#define KG_API "/api/v1"

extern const struct kg_site kg_site;

extern const struct kg_route kg_submit_routes[], kg_run_routes[], kg_comparison_routes[],
    kg_violation_routes[], kg_waiver_routes[], kg_trend_routes[], kg_project_routes[],
    kg_catalogue_routes[], kg_openapi_routes[], kg_badge_routes[], kg_operation_routes[],
    kg_page_routes[];

void kg_pages_write_problem(struct kg_request *req, struct kg_reply *reply);

/* The files of static/. */
extern const struct kg_asset kg_static_files[];

#endif
