/* A client of the daemon's REST API. It follows no redirect, so the token goes nowhere else. */
#ifndef KG_CLI_CLIENT_H
#define KG_CLI_CLIENT_H

#include <jansson.h>

#include "cli/arguments.h"
#include "validators/engine/model/report.h"

/* --server, --ca-file and --retry-seconds. */
extern const struct kg_option kg_client_flags[];

struct kg_client;

/* From those flags and the environment; it does not connect yet. NULL on failure. */
struct kg_client *kg_client_new(const struct kg_arguments *arguments, struct kg_error *err);
void kg_client_free(struct kg_client *client);

/* The server's URL with no slash at its end, to put before a page's path. */
const char *kg_client_server(const struct kg_client *client);

/* `route` lies under /api/v1, as "/series" does. `query` may be NULL, and a setting with a NULL
 * value is left out. Failures that may pass are retried. Returns a new reference to the reply's
 * object, or NULL and a message for the user. */
json_t *kg_client_get(struct kg_client *client, const char *route, const struct kg_settings *query,
                      struct kg_error *err);

/* These give a report with a `run`, which the caller frees. The run may not have ended, or may have
 * failed its gate. */
struct kg_report *kg_client_get_run(struct kg_client *client, int64_t id,
                                    const struct kg_settings *query, struct kg_error *err);
/* Sends the whole of a regular file, under one Idempotency-Key however often it is retried. */
struct kg_report *kg_client_post_run(struct kg_client *client, const struct kg_settings *query,
                                     int fd, struct kg_error *err);

#endif
