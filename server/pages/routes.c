#include "server/routes.h"

const struct kg_route kg_page_routes[] = { { 0 } };

void kg_pages_write_problem(struct kg_request *req, struct kg_reply *reply)
{
    kg_reply_write_problem(req, reply);
}
