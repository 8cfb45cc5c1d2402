#ifndef KG_API_PROJECTS_H
#define KG_API_PROJECTS_H

#include "server/routes.h"

/* The project that the path names; NULL if the caller's token is for another. */
const char *kg_projects_named(const struct kg_request *req);

/* The gauges of every project, in Prometheus' text format. */
void kg_projects_write_metrics(struct kg_request *req, struct kg_buffer *out);

/* With NULL, it takes the choice back. Gives a refusal, or a reply of status 0. */
struct kg_reply kg_projects_choose_branch(struct kg_request *req, const char *project,
                                          const char *branch);

#endif
