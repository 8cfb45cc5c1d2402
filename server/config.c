#include "server/config.h"

#include <string.h>

#include "server/webhooks/receivers.h"
#include "validators/base/parallel.h"
#include "validators/engine/model/checker.h"
#include "validators/engine/run/flags.h"

#define FIELD(name) .field = offsetof(struct kg_config, name)
#define COUNT(name) FIELD(name), .min = 1, .max = INT32_MAX

static const char *normalise_address(const char *value, struct kg_arena *arena,
                                     struct kg_error *err)
{
    size_t length = strlen(value);

    if ((kg_text_starts_with(value, "http://") || kg_text_starts_with(value, "https://")) &&
        !strpbrk(value, " ?#") && kg_text_require_utf8(value, length, err) == KG_OK) {
        while (value[length - 1] == '/')
            length--;
        return kg_arena_strndup(arena, value, length);
    }
    kg_error_set(err, "expected https://HOST[:PORT], or the same with http");
    return NULL;
}

static const struct kg_option flags[] = {
    { "listen", KG_OPTION_TEXT, .help = "Where to listen; port 0 picks a free one.",
      .value_name = "HOST:PORT", .default_value = "127.0.0.1:8080", FIELD(listen) },
    { "data-dir", KG_OPTION_TEXT, .help = "The database and the spool.", .value_name = "DIR",
      .default_value = "data", FIELD(data_dir) },
    { "allow-path", KG_OPTION_TEXT, .help = "Let requests name paths below DIR. May be repeated.",
      .value_name = "[PROJECT=]DIR", FIELD(allow_paths), .repeats = true },
    { "workers", KG_OPTION_INTEGER,
      .help = "Runs checked at once. Default: half the cores, at least 2.", .value_name = "N",
      COUNT(workers) },
    { "no-auth", KG_OPTION_SWITCH, .help = "Ask for no token. Only on loopback.", FIELD(no_auth) },
    { "public-read", KG_OPTION_SWITCH, .help = "Ask for no token to read.", FIELD(public_read) },
    { "tls-cert", KG_OPTION_TEXT, .help = "Serve HTTPS with this PEM certificate.",
      .value_name = "FILE", FIELD(tls_cert) },
    { "tls-key", KG_OPTION_TEXT, .help = "The certificate's PEM key.", .value_name = "FILE",
      FIELD(tls_key) },
    { "keep-days", KG_OPTION_INTEGER,
      .help = "Remove runs older than N days. Default: keep them all.", .value_name = "N",
      COUNT(keep_days) },
    { "webhook", KG_OPTION_TEXT,
      .help = "Post changes of state, and alerts, to URL. May be repeated.",
      .value_name = "[PROJECT=]URL", .normalise = kg_receivers_normalise, FIELD(webhooks),
      .repeats = true },
    { "webhook-file", KG_OPTION_TEXT, .help = "The same, from a file with one on each line.",
      .value_name = "FILE", FIELD(webhook_file) },
    { "webhook-rate", KG_OPTION_INTEGER,
      .help = "Most messages a second to each webhook. Slack allows one.", .value_name = "N",
      .default_value = "1", COUNT(webhook_rate) },
    { "public-url", KG_OPTION_TEXT,
      .help = "The daemon's address in a webhook's links. Default: where it listens.",
      .value_name = "URL", .normalise = normalise_address, FIELD(public_url) },
    { "max-upload-bytes", KG_OPTION_BYTES, .help = "Largest upload.", .value_name = "SIZE",
      .default_value = "8GiB", FIELD(max_upload_bytes) },
    { "max-unpacked-bytes", KG_OPTION_BYTES, .help = "Most that an upload may unpack to.",
      .value_name = "SIZE", .default_value = "32GiB", FIELD(max_unpacked_bytes) },
    { "max-entries", KG_OPTION_INTEGER, .help = "Most files and folders in an upload.",
      .value_name = "N", .default_value = "1000000", COUNT(max_entries) },
    { "max-run-seconds", KG_OPTION_INTEGER, .help = "Longest run.", .value_name = "N",
      .default_value = "900", COUNT(max_run_seconds) },
    { "max-run-memory", KG_OPTION_BYTES, .help = "Most memory for one run.", .value_name = "SIZE",
      .default_value = "4GiB", FIELD(max_run_memory) },
    { "max-queue", KG_OPTION_INTEGER, .help = "Most runs queued or running.", .value_name = "N",
      .default_value = "256", COUNT(max_queue) },
    { "max-spool-bytes", KG_OPTION_BYTES, .help = "Most bytes of uploads on disk at once.",
      .value_name = "SIZE", .default_value = "64GiB", FIELD(max_spool_bytes) },
    { "max-connections", KG_OPTION_INTEGER, .help = "Most open connections.", .value_name = "N",
      .default_value = "512", COUNT(max_connections) },
    { "max-client-seconds", KG_OPTION_INTEGER,
      .help = "Longest that a client may take over its headers, or stall.", .value_name = "N",
      .default_value = "60", COUNT(max_client_seconds) },
    { "demo", KG_OPTION_SWITCH, .help = "Label every page as showing generated data.",
      FIELD(demo) },
    { "version", KG_OPTION_SWITCH, .help = "Print the version.", FIELD(version) },
    { "help", KG_OPTION_SWITCH, .help = "Show this help.", FIELD(help) },
    { 0 },
};

/* The flags that are not the daemon's own are those that checkers offer to its operator. */
static enum kg_result take_operator_settings(struct kg_config *config,
                                             const struct kg_settings *given,
                                             struct kg_arena *arena, struct kg_error *err)
{
    for (size_t i = 0; i < given->count; i++) {
        struct kg_setting setting = given->items[i];
        if (kg_option_find(flags, setting.name) ||
            kg_settings_find(given, setting.name) != &given->items[i])
            continue;
        if (!*setting.value)
            return kg_error_set(err, "--%s needs a value", setting.name);
        setting.place = kg_tree_local(arena, setting.value);
        KG_PUSH(arena, &config->operator_settings, setting);
    }
    return KG_OK;
}

/* A worker parses hostile files, so it is not told a webhook's URL. */
static struct kg_texts arguments_for_worker(const struct kg_settings *given, struct kg_arena *arena)
{
    struct kg_texts arguments = { 0 };

    for (size_t i = 0; i < given->count; i++) {
        const struct kg_setting *flag = &given->items[i];
        const struct kg_option *row = kg_option_find(flags, flag->name);
        if (row && row->kind == KG_OPTION_SWITCH)
            KG_PUSH(arena, &arguments, kg_arena_printf(arena, "--%s", flag->name));
        else if (strcmp(flag->name, "webhook") != 0)
            KG_PUSH(arena, &arguments, kg_arena_printf(arena, "--%s=%s", flag->name, flag->value));
    }
    return arguments;
}

enum kg_result kg_config_parse(struct kg_config *config, int argc, char **argv,
                               struct kg_arena *arena, struct kg_error *err)
{
    unsigned half_the_cores = kg_parallel_cores() / 2;
    struct kg_flag_tables tables = { 0 };

    *config = (struct kg_config){ .workers = half_the_cores > 2 ? half_the_cores : 2 };
    KG_PUSH(arena, &tables, flags);
    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++)
        KG_PUSH(arena, &tables, (*checker)->operator_options);

    struct kg_command_line line = kg_flags_read(&tables, argc, argv, arena);
    if (!line.mistake && line.words.count && strstr(line.words.items[0], "://"))
        return kg_error_set(err, "a URL stands without a flag; give --webhook [PROJECT=]URL");
    if (kg_flags_require_no_mistake(&line, 0, err) != KG_OK ||
        kg_flags_fill(flags, &line.flags, config, arena, err) != KG_OK ||
        take_operator_settings(config, &line.flags, arena, err) != KG_OK)
        return KG_FAILED;
    if (!config->tls_cert != !config->tls_key)
        return kg_error_set(err, "--tls-cert and --tls-key go together");
    config->arguments = arguments_for_worker(&line.flags, arena);
    return KG_OK;
}

void kg_config_describe(struct kg_buffer *out)
{
    kg_flags_describe(flags, out);
    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++)
        kg_flags_describe((*checker)->operator_options, out);
}
