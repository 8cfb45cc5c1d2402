#ifndef KG_HTTP_TLS_H
#define KG_HTTP_TLS_H

#include "server/config.h"

/* Without this, GnuTLS would also accept TLS 1.0 and 1.1. */
#define KG_TLS_PRIORITIES "NORMAL:-VERS-ALL:+VERS-TLS1.3:+VERS-TLS1.2"

struct kg_tls {
    char *certificate, *key; /* PEM */
};

/* Reads --tls-cert and --tls-key into the arena, and checks that they belong together. */
enum kg_result kg_tls_load(struct kg_tls *tls, const struct kg_config *config,
                           struct kg_arena *arena, struct kg_error *err);

#endif
