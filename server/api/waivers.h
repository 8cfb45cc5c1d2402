#ifndef KG_API_WAIVERS_H
#define KG_API_WAIVERS_H

#include "server/routes.h"
#include "server/store/waivers.h"

/* Checks and stores a waiver by the caller, and sets its id. A reply with a status refuses it. */
struct kg_reply kg_waivers_add(struct kg_request *req, struct kg_waiver *waiver);

#endif
