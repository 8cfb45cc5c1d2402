/* The daemon's flags. A worker is started with the same ones, apart from the secret ones. */
#ifndef KG_SERVER_CONFIG_H
#define KG_SERVER_CONFIG_H

#include "validators/engine/model/option.h"

struct kg_config {
    const char *listen, *data_dir;
    struct kg_texts allow_paths; /* as given: [PROJECT=]DIR */
    int64_t workers, webhook_rate;
    bool no_auth, public_read, demo, help, version;
    const char *tls_cert, *tls_key;        /* or NULL */
    struct kg_texts webhooks;              /* as given: [PROJECT=]URL */
    const char *webhook_file, *public_url; /* or NULL */
    struct kg_settings operator_settings;  /* the files that checkers read in every run */
    int64_t max_upload_bytes, max_unpacked_bytes, max_entries, max_run_seconds, max_run_memory;
    int64_t max_queue, max_spool_bytes, max_connections, max_client_seconds;
    int64_t keep_days; /* 0 keeps runs for ever */

    struct kg_texts arguments; /* the flags for a worker */
};

/* argv[0] is not read. */
enum kg_result kg_config_parse(struct kg_config *config, int argc, char **argv,
                               struct kg_arena *arena, struct kg_error *err);
void kg_config_describe(struct kg_buffer *out);

#endif
