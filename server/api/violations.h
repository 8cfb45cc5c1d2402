#ifndef KG_API_VIOLATIONS_H
#define KG_API_VIOLATIONS_H

#include "server/routes.h"
#include "server/store/runs/violations.h"

/* False for one that does not exist or is another project's; *refusal is then the 404. */
bool kg_violations_find(struct kg_request *req, struct kg_violation *violation,
                        struct kg_reply *refusal);

/* From the parameters of GET /violations. */
struct kg_violation_filter kg_violations_filter(const struct kg_request *req);

#endif
