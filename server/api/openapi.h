/* OpenAPI 3.1: the paths come from the route table, the rest from static/openapi*.json. */
#ifndef KG_API_OPENAPI_H
#define KG_API_OPENAPI_H

#include "server/routes.h"

/* The caller owns the reference. */
json_t *kg_openapi_document(const struct kg_site *site, struct kg_arena *arena);

/* The values of a choice that the daemon takes; none for any other kind of option. */
struct kg_texts kg_openapi_choices(const struct kg_option *option, struct kg_arena *arena);

#endif
