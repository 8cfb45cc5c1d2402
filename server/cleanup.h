/* The background work of retention, and of giving unused pages back to the disk. */
#ifndef KG_CLEANUP_H
#define KG_CLEANUP_H

#include "server/background.h"

/* The context is the kg_daemon. */
kg_round_fn kg_cleanup_round;

#endif
