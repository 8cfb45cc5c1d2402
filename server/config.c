#include "server/config.h"

#include <getopt.h>
#include <string.h>

#include "validators/base/parallel.h"

enum kind { SWITCH, TEXT, TEXTS, NUMBER, BYTES };

#define FIELD(name) offsetof(struct kg_config, name)

static const struct flag {
    const char *name;
    enum kind kind;
    size_t field;
    const char *value_name, *default_value, *help;
} flags[] = {
    { "listen", TEXT, FIELD(listen), "HOST:PORT", "127.0.0.1:8080",
      "Where to listen; port 0 picks a free one." },
    { "data-dir", TEXT, FIELD(data_dir), "DIR", "data", "The database and the spool." },
    { "allow-path", TEXTS, FIELD(allow_paths), "[PROJECT=]DIR", NULL,
      "Let requests name paths below DIR. May be repeated." },
    { "workers", NUMBER, FIELD(workers), "N", NULL,
      "Runs checked at once. Default: half the cores, at least 2." },
    { "no-auth", SWITCH, FIELD(no_auth), NULL, NULL, "Ask for no token. Only on loopback." },
    { "public-read", SWITCH, FIELD(public_read), NULL, NULL, "Ask for no token to read." },
    { "tls-cert", TEXT, FIELD(tls_cert), "FILE", NULL, "Serve HTTPS with this PEM certificate." },
    { "tls-key", TEXT, FIELD(tls_key), "FILE", NULL, "The certificate's PEM key." },
    { "hygiene-file", TEXT, FIELD(hygiene_file), "FILE", NULL,
      "Forbidden patterns for every nki-dataset run." },
    { "registry-dir", TEXT, FIELD(registry_dir), "DIR", NULL,
      "Confidential names for every nki-dataset run." },
    { "keep-days", NUMBER, FIELD(keep_days), "N", NULL,
      "Remove runs older than N days. Default: keep them all." },
    { "max-upload-bytes", BYTES, FIELD(max_upload_bytes), "SIZE", "8GiB", "Largest upload." },
    { "max-unpacked-bytes", BYTES, FIELD(max_unpacked_bytes), "SIZE", "32GiB",
      "Most that an upload may unpack to." },
    { "max-entries", NUMBER, FIELD(max_entries), "N", "1000000",
      "Most files and folders in an upload." },
    { "max-run-seconds", NUMBER, FIELD(max_run_seconds), "N", "900", "Longest run." },
    { "max-run-memory", BYTES, FIELD(max_run_memory), "SIZE", "4GiB", "Most memory for one run." },
    { "max-queue", NUMBER, FIELD(max_queue), "N", "256", "Most runs queued or running." },
    { "max-spool-bytes", BYTES, FIELD(max_spool_bytes), "SIZE", "64GiB",
      "Most bytes of uploads on disk at once." },
    { "demo", SWITCH, FIELD(demo), NULL, NULL, "Label every page as showing generated data." },
    { "version", SWITCH, FIELD(version), NULL, NULL, "Print the version." },
    { "help", SWITCH, FIELD(help), NULL, NULL, "Show this help." },
};

static bool parse_bytes(const char *text, struct kg_arena *arena, int64_t *bytes)
{
    static const struct {
        const char *names;
        int64_t factor;
    } units[] = {
        { " B ", 1 },
        { " K KiB ", INT64_C(1) << 10 },
        { " M MiB ", INT64_C(1) << 20 },
        { " G GiB ", INT64_C(1) << 30 },
        { " T TiB ", INT64_C(1) << 40 },
        { " kB ", 1000 },
        { " MB ", 1000000 },
        { " GB ", 1000000000 },
    };
    size_t digits = strspn(text, "0123456789");
    const char *unit = text + digits + strspn(text + digits, " ");

    for (size_t i = 0; i < KG_COUNT(units); i++) {
        if (strcasestr(units[i].names, kg_arena_printf(arena, " %s ", *unit ? unit : "B")) &&
            kg_text_to_integer(kg_arena_strndup(arena, text, digits), 1,
                               INT64_MAX / 2 / units[i].factor, bytes)) {
            *bytes *= units[i].factor;
            return true;
        }
    }
    return false;
}

static enum kg_result set(struct kg_config *config, const struct flag *flag, const char *value,
                          struct kg_arena *arena, struct kg_error *err)
{
    void *field = (char *)config + flag->field;

    if (flag->kind == SWITCH)
        *(bool *)field = true;
    else if (!*value)
        return kg_error_set(err, "--%s needs a value", flag->name);
    else if (flag->kind == TEXT)
        *(const char **)field = value;
    else if (flag->kind == TEXTS)
        KG_PUSH(arena, (struct kg_texts *)field, value);
    else if (flag->kind == NUMBER && !kg_text_to_integer(value, 1, INT32_MAX, field))
        return kg_error_set(err, "--%s takes a whole number from 1, not '%s'", flag->name, value);
    else if (flag->kind == BYTES && !parse_bytes(value, arena, field))
        return kg_error_set(err, "--%s takes a size such as 1048576 or 512MiB, not '%s'",
                            flag->name, value);
    return KG_OK;
}

enum kg_result kg_config_parse(struct kg_config *config, int argc, char **argv,
                               struct kg_arena *arena, struct kg_error *err)
{
    struct option options[KG_COUNT(flags) + 1] = { 0 };
    unsigned half_the_cores = kg_parallel_cores() / 2;

    *config = (struct kg_config){ .workers = half_the_cores > 2 ? half_the_cores : 2 };
    for (int i = 1; i < argc; i++)
        KG_PUSH(arena, &config->arguments, argv[i]);
    for (size_t i = 0; i < KG_COUNT(flags); i++) {
        options[i] = (struct option){ flags[i].name, flags[i].kind != SWITCH, NULL, 0 };
        if (flags[i].default_value)
            set(config, &flags[i], flags[i].default_value, arena, err);
    }
    for (optind = 1; optind < argc;) {
        const char *word = argv[optind];
        int index, code = getopt_long(argc, argv, "+:", options, &index);
        if (code == ':')
            return kg_error_set(err, "%s needs a value", word);
        /* No abbreviations: a later flag could make a working one ambiguous. */
        if (code != 0 || strcspn(word + 2, "=") != strlen(flags[index].name))
            return kg_error_set(err, "unknown argument '%s'; see --help", word);
        if (set(config, &flags[index], optarg, arena, err) != KG_OK)
            return KG_FAILED;
    }
    if (!config->tls_cert != !config->tls_key)
        return kg_error_set(err, "--tls-cert and --tls-key go together");
    return KG_OK;
}

void kg_config_describe(struct kg_buffer *out)
{
    enum { NAME_WIDTH = 25 };

    for (const struct flag *flag = flags; flag < flags + KG_COUNT(flags); flag++) {
        kg_buffer_printf(out, "  --%s %-*s%s", flag->name, NAME_WIDTH - (int)strlen(flag->name),
                         flag->value_name ? flag->value_name : "", flag->help);
        if (flag->default_value)
            kg_buffer_printf(out, " Default: %s.", flag->default_value);
        kg_buffer_putc(out, '\n');
    }
}
