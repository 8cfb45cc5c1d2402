#include "server/routes.h"

static const struct kg_route *const tables[] = {
    kg_submit_routes,
    kg_run_routes,
    kg_comparison_routes,
    kg_violation_routes,
    kg_waiver_routes,
    kg_trend_routes,
    kg_project_routes,
    kg_catalogue_routes,
    kg_openapi_routes,
    kg_badge_routes,
    kg_operation_routes,
    kg_page_routes,
    NULL,
};

const struct kg_site kg_site = { tables, kg_pages_write_problem };
