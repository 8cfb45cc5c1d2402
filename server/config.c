#include "server/config.h"

#include "server/flags.h"
#include "validators/base/parallel.h"

#define FIELD(name) offsetof(struct kg_config, name)

static const struct kg_flag flags[] = {
    { "listen", KG_FLAG_TEXT, FIELD(listen), "HOST:PORT", "127.0.0.1:8080",
      "Where to listen; port 0 picks a free one." },
    { "data-dir", KG_FLAG_TEXT, FIELD(data_dir), "DIR", "data", "The database and the spool." },
    { "allow-path", KG_FLAG_TEXTS, FIELD(allow_paths), "[PROJECT=]DIR", NULL,
      "Let requests name paths below DIR. May be repeated." },
    { "workers", KG_FLAG_NUMBER, FIELD(workers), "N", NULL,
      "Runs checked at once. Default: half the cores, at least 2." },
    { "no-auth", KG_FLAG_SWITCH, FIELD(no_auth), NULL, NULL,
      "Ask for no token. Only on loopback." },
    { "public-read", KG_FLAG_SWITCH, FIELD(public_read), NULL, NULL, "Ask for no token to read." },
    { "tls-cert", KG_FLAG_TEXT, FIELD(tls_cert), "FILE", NULL,
      "Serve HTTPS with this PEM certificate." },
    { "tls-key", KG_FLAG_TEXT, FIELD(tls_key), "FILE", NULL, "The certificate's PEM key." },
    { "hygiene-file", KG_FLAG_TEXT, FIELD(hygiene_file), "FILE", NULL,
      "Forbidden patterns for every nki-dataset run." },
    { "registry-dir", KG_FLAG_TEXT, FIELD(registry_dir), "DIR", NULL,
      "Confidential names for every nki-dataset run." },
    { "keep-days", KG_FLAG_NUMBER, FIELD(keep_days), "N", NULL,
      "Remove runs older than N days. Default: keep them all." },
    { "max-upload-bytes", KG_FLAG_BYTES, FIELD(max_upload_bytes), "SIZE", "8GiB",
      "Largest upload." },
    { "max-unpacked-bytes", KG_FLAG_BYTES, FIELD(max_unpacked_bytes), "SIZE", "32GiB",
      "Most that an upload may unpack to." },
    { "max-entries", KG_FLAG_NUMBER, FIELD(max_entries), "N", "1000000",
      "Most files and folders in an upload." },
    { "max-run-seconds", KG_FLAG_NUMBER, FIELD(max_run_seconds), "N", "900", "Longest run." },
    { "max-run-memory", KG_FLAG_BYTES, FIELD(max_run_memory), "SIZE", "4GiB",
      "Most memory for one run." },
    { "max-queue", KG_FLAG_NUMBER, FIELD(max_queue), "N", "256", "Most runs queued or running." },
    { "max-spool-bytes", KG_FLAG_BYTES, FIELD(max_spool_bytes), "SIZE", "64GiB",
      "Most bytes of uploads on disk at once." },
    { "max-connections", KG_FLAG_NUMBER, FIELD(max_connections), "N", "512",
      "Most open connections." },
    { "max-client-seconds", KG_FLAG_NUMBER, FIELD(max_client_seconds), "N", "60",
      "Longest that a client may take over its headers, or stall." },
    { "demo", KG_FLAG_SWITCH, FIELD(demo), NULL, NULL,
      "Label every page as showing generated data." },
    { "version", KG_FLAG_SWITCH, FIELD(version), NULL, NULL, "Print the version." },
    { "help", KG_FLAG_SWITCH, FIELD(help), NULL, NULL, "Show this help." },
    { 0 },
};

enum kg_result kg_config_parse(struct kg_config *config, int argc, char **argv,
                               struct kg_arena *arena, struct kg_error *err)
{
    unsigned half_the_cores = kg_parallel_cores() / 2;

    *config = (struct kg_config){ .workers = half_the_cores > 2 ? half_the_cores : 2 };
    for (int i = 1; i < argc; i++)
        KG_PUSH(arena, &config->arguments, argv[i]);
    if (kg_flags_parse(flags, config, argc, argv, NULL, arena, err) != KG_OK)
        return KG_FAILED;
    if (!config->tls_cert != !config->tls_key)
        return kg_error_set(err, "--tls-cert and --tls-key go together");
    return KG_OK;
}

void kg_config_describe(struct kg_buffer *out)
{
    kg_flags_describe(flags, out);
}
