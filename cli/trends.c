/* kernelgate trends: a daemon's worst series and open alerts. */
#include "cli/private.h"
#include "validators/base/clock.h"
#include "validators/report/json.h"

static const char usage[] =
    "Usage: kernelgate trends --server URL [FLAG]...\n"
    "Shows the noisiest benchmark series, those that have slowed most, and the open alerts.\n"
    "Exit status: 0; 1 for an open alert with --fail-on-alert; 2 when it could not ask.\n\n";

/* Alerts follow an upload by seconds, and a backfill by minutes. */
enum { MAX_ANALYSIS_SECONDS = 600 };

/* Each is also a query parameter. */
static const struct kg_option filter_flags[] = {
    { "project", KG_OPTION_TEXT, .help = "Only this project.", .value_name = "NAME" },
    { "branch", KG_OPTION_TEXT, .help = "Only this branch. Default: all but pull requests.",
      .value_name = "NAME" },
    { "testbed", KG_OPTION_TEXT, .help = "Only this GPU or CPU.", .value_name = "NAME" },
    { "benchmark", KG_OPTION_TEXT, .help = "Only this benchmark.", .value_name = "NAME" },
    { 0 },
};

static const struct kg_option own_flags[] = {
    { "limit", KG_OPTION_TEXT, .help = "How many series to show. Default: 20.", .value_name = "N",
      .letter = 'n' },
    { "format", KG_OPTION_TEXT, .help = "Default: text.", .value_name = "text|json" },
    { "fail-on-alert", KG_OPTION_SWITCH,
      .help = "Wait until all uploads are analysed, and fail on an open alert." },
    { "help", KG_OPTION_SWITCH, .help = "Show this help.", .letter = 'h' },
    { 0 },
};

static const struct kg_option *const flags[] = { kg_client_flags, filter_flags, own_flags, NULL };

struct command {
    struct kg_client *client;
    const struct kg_arguments *arguments;
    struct kg_arena *arena;
    bool gates, as_json;
};

/* `extra` ends with a NULL name. */
static json_t *get_list(const struct command *command, const char *route,
                        const struct kg_setting *extra, struct kg_error *err)
{
    struct kg_settings query = { 0 };

    for (const struct kg_option *flag = filter_flags; flag->name; flag++)
        KG_PUSH(command->arena, &query,
                (struct kg_setting){ .name = flag->name,
                                     .value = kg_arguments_flag(command->arguments, flag->name) });
    if (!kg_arguments_flag(command->arguments, "branch"))
        KG_PUSH(command->arena, &query,
                (struct kg_setting){ .name = "pull-requests", .value = "false" });
    for (; extra->name; extra++)
        KG_PUSH(command->arena, &query, *extra);
    json_t *page = kg_client_get(command->client, route, &query, err);
    if (page && !json_is_array(json_object_get(page, "items"))) {
        kg_error_set(err, "the server's answer to %s is not a list", route);
        json_decref(page);
        return NULL;
    }
    return page;
}

static enum kg_result fetch_list(const struct command *command, json_t *answer, const char *key,
                                 bool only_timed, struct kg_error *err)
{
    const char *limit = kg_arguments_flag(command->arguments, "limit");
    const struct kg_setting query[] = {
        { .name = "sort", .value = only_timed ? "time" : "noise" },
        { .name = "limit", .value = limit ? limit : "20" },
        { .name = "timed", .value = only_timed ? "true" : NULL },
        { 0 },
    };
    json_t *page = get_list(command, "/series", query, err);

    if (!page)
        return KG_FAILED;
    json_object_set(answer, key, json_object_get(page, "items"));
    json_decref(page);
    return KG_OK;
}

static enum kg_result fetch_series(const struct command *command, json_t *answer,
                                   struct kg_error *err)
{
    if (fetch_list(command, answer, "series", false, err) != KG_OK ||
        fetch_list(command, answer, "times", true, err) != KG_OK)
        return KG_FAILED;
    /* A misspelt name must not keep a nightly job green. */
    if (command->gates && json_array_size(json_object_get(answer, "series")) == 0)
        return kg_error_set(err, "no series matches, so no alert could be raised; check the names, "
                                 "and give --branch for a pull request");
    return KG_OK;
}

/* One pass over all pages. Sets "alerts", and "pending" as the first page has it. */
static enum kg_result fetch_alerts(const struct command *command, json_t *answer,
                                   struct kg_error *err)
{
    json_t *alerts = json_array();
    const char *cursor = NULL;

    json_object_set_new(answer, "alerts", alerts);
    do {
        const struct kg_setting query[] = {
            { .name = "state", .value = "open" },
            { .name = "wait", .value = command->gates && !cursor ? "20" : NULL },
            { .name = "distinct", .value = command->as_json ? NULL : "true" },
            { .name = "cursor", .value = cursor },
            { 0 },
        };
        json_t *page = get_list(command, "/alerts", query, err);
        if (!page)
            return KG_FAILED;
        if (!cursor)
            json_object_set(answer, "pending", json_object_get(page, "pending"));
        json_array_extend(alerts, json_object_get(page, "items"));
        cursor = kg_arena_strdup(command->arena, json_string_value(json_object_get(page, "next")));
        json_decref(page);
    } while (cursor);
    return KG_OK;
}

static enum kg_result fetch(const struct command *command, json_t *answer, struct kg_error *err)
{
    double deadline = kg_clock_monotonic() + MAX_ANALYSIS_SECONDS;

    if (fetch_series(command, answer, err) != KG_OK)
        return KG_FAILED;
    while (fetch_alerts(command, answer, err) == KG_OK) {
        if (!command->gates || json_integer_value(json_object_get(answer, "pending")) == 0)
            return KG_OK;
        if (kg_clock_monotonic() > deadline)
            return kg_error_set(err, "the server is still analysing uploads after %d seconds",
                                MAX_ANALYSIS_SECONDS);
    }
    return KG_FAILED;
}

static enum kg_exit show(const struct command *command, json_t *answer)
{
    struct kg_buffer text = { 0 };

    if (command->as_json) {
        kg_json_append(&text, json_incref(answer));
        kg_buffer_putc(&text, '\n');
    } else {
        kg_trends_text_write(answer, &text, command->arena);
    }
    enum kg_exit status = kg_terminal_write(&text, NULL);
    bool fails = command->gates && json_array_size(json_object_get(answer, "alerts")) > 0;
    return status == KG_EXIT_PASSED && fails ? KG_EXIT_FAILED : status;
}

enum kg_exit kg_command_trends(int argc, char **argv, struct kg_arena *arena)
{
    struct kg_arguments arguments = kg_arguments_parse_flags(argc, argv, flags, arena);
    const char *format = kg_arguments_flag(&arguments, "format");
    struct command command = { .arguments = &arguments,
                               .arena = arena,
                               .gates = kg_arguments_flag(&arguments, "fail-on-alert"),
                               .as_json = kg_text_equal(format, "json") };
    struct kg_error err;

    if (kg_arguments_flag(&arguments, "help")) {
        struct kg_buffer text = { 0 };
        kg_buffer_puts(&text, usage);
        kg_arguments_describe_flags(flags, &text);
        return kg_terminal_write(&text, NULL);
    }
    if (arguments.mistake)
        return kg_terminal_complain("%s; see `kernelgate trends --help`", arguments.mistake);
    if (format && !kg_text_equal(format, "text") && !kg_text_equal(format, "json"))
        return kg_terminal_complain("unknown format '%s'; expected text or json", format);
    command.client = kg_client_new(&arguments, &err);
    if (!command.client)
        return kg_terminal_complain("%s", err.message);

    json_t *answer = json_object();
    enum kg_exit status = fetch(&command, answer, &err) == KG_OK
                              ? show(&command, answer)
                              : kg_terminal_complain("%s", err.message);
    json_decref(answer);
    kg_client_free(command.client);
    return status;
}
