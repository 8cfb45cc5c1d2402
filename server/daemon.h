#ifndef KG_SERVER_DAEMON_H
#define KG_SERVER_DAEMON_H

#include "server/config.h"

/* The parts of a running daemon. The pointers do not change while it serves. */
struct kg_daemon {
    const struct kg_config *config;
    struct kg_database *database;
    struct kg_allowed *allowed;
    struct kg_spool *spool;
    struct kg_dispatcher *dispatcher;
    struct kg_analyst *analyst;
    struct kg_metrics *metrics;
};

/* Serves until SIGTERM or SIGINT, and then drains. */
enum kg_result kg_daemon_serve(const struct kg_config *config, struct kg_arena *arena,
                               struct kg_error *err);

#endif
