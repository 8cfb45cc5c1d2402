#include "server/routes.h"

const struct kg_route kg_trend_routes[] = { { 0 } };
