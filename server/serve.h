#ifndef KG_SERVER_SERVE_H
#define KG_SERVER_SERVE_H

#include "server/config.h"

/* Starts the daemon's parts, serves until SIGTERM or SIGINT, and then drains. */
enum kg_result kg_serve(const struct kg_config *config, struct kg_arena *arena,
                        struct kg_error *err);

#endif
