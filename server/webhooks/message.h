/* What a webhook is sent. */
#ifndef KG_WEBHOOKS_MESSAGE_H
#define KG_WEBHOOKS_MESSAGE_H

#include "server/store/notices.h"

/* The JSON body. `address` is the daemon's own, with no slash at its end. */
const char *kg_message_write(const struct kg_notice *notice, const char *address,
                             struct kg_arena *arena);

#endif
