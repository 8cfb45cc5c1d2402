#ifndef KG_SERVER_DAEMON_H
#define KG_SERVER_DAEMON_H

#include "server/config.h"

/* The parts of a running daemon. The pointers do not change while it serves. */
struct kg_daemon {
    const struct kg_config *config;
    const char *cookie_name;
    struct kg_database *database;
    struct kg_allowed *allowed;
    struct kg_spool *spool;
    struct kg_dispatcher *dispatcher;
    struct kg_background *alerts_thread;
    struct kg_webhooks *webhooks;
    struct kg_metrics *metrics;
};

#endif
