/* The background work of retention, and of giving unused pages back to the disk. */
#ifndef KG_SERVER_JANITOR_H
#define KG_SERVER_JANITOR_H

#include "server/background.h"

/* The context is the kg_daemon. */
kg_round_fn kg_janitor_round;

#endif
