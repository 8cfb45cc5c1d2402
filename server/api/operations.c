/* For those who run the daemon. */
#include "server/routes.h"
#include "server/store/queue.h"

static struct kg_reply get_health(struct kg_request *req)
{
    /* Any query will do: if it fails, so does the request. */
    kg_store_queue_length(req->store);
    return kg_reply_json(200, json_pack("{ss}", "status", "ok"));
}

const struct kg_route kg_operation_routes[] = {
    { "GET", "/healthz", KG_ANYONE, "Whether the daemon can read its database",
      .answers = { { 200, "Health", "It can." } }, .handle = get_health },
    { 0 },
};
