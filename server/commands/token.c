#include "server/commands/token.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "server/branch.h"
#include "server/data_dir.h"
#include "server/store/runs/tokens.h"
#include "validators/base/clock.h"

struct arguments {
    const char *data_dir, *name, *role, *project, *expires;
    bool pull_requests_only;
    int64_t id;
};

#define FLAG(name, member)                                                                         \
    {                                                                                              \
        name, KG_OPTION_TEXT, .field = offsetof(struct arguments, member)                          \
    }

typedef enum kg_result action_fn(struct kg_store *store, const struct arguments *given,
                                 struct kg_arena *arena, struct kg_error *err);

static int with_store(action_fn *action, const struct arguments *given, struct kg_arena *arena,
                      struct kg_error *err)
{
    const char *folder = kg_data_dir_find(given->data_dir, arena, err);
    struct kg_database *database = folder ? kg_database_open(folder, err) : NULL;

    if (!database)
        return KG_EXIT_FAILURE;
    struct kg_store *store = kg_store_acquire(database);
    enum kg_result result = action(store, given, arena, err);
    if (kg_store_release(store, err) != KG_OK)
        result = KG_FAILED;
    kg_database_close(database);
    if (result == KG_OK && fflush(stdout) != 0)
        result = kg_error_set(err, "writing to standard output: %m");
    return result == KG_OK ? 0 : KG_EXIT_FAILURE;
}

static bool parse(const struct kg_option *flags, struct arguments *given, int argc, char **argv,
                  struct kg_texts *operands, struct kg_arena *arena, struct kg_error *err)
{
    if (kg_flags_parse(flags, given, argc, argv, operands, arena, err) != KG_OK)
        return false;
    if (!given->data_dir)
        kg_error_set(err, "token %s needs --data-dir", argv[0]);
    return given->data_dir;
}

/* Names and projects go into logs, lists and pages, so they must be printable. */
static bool is_label(const char *text, struct kg_arena *arena)
{
    return *text && strlen(text) <= KG_MAX_LABEL_BYTES &&
           strcmp(kg_text_printable(arena, text), text) == 0;
}

/* A number of days becomes the time at which they end. */
static const char *normal_expiry(const char *value, struct kg_arena *arena, struct kg_error *err)
{
    enum { SECONDS_A_DAY = 24 * 3600, MAX_DAYS = 36500 };
    int64_t days, time;

    if (kg_text_ends_with(value, "d") &&
        kg_text_to_integer(kg_arena_strndup(arena, value, strlen(value) - 1), 1, MAX_DAYS, &days))
        return kg_clock_format(arena, kg_clock_now() + days * SECONDS_A_DAY);
    if (kg_clock_parse(value, &time) && time > kg_clock_now())
        return value;
    kg_error_set(err, "expected a number of days such as 90d, or a date or time in the future");
    return NULL;
}

static enum kg_result create(struct kg_store *store, const struct arguments *given,
                             struct kg_arena *arena, struct kg_error *err)
{
    struct kg_api_token token = { .name = given->name,
                                  .role = kg_role_named(given->role),
                                  .project = given->project,
                                  .pull_requests_only = given->pull_requests_only,
                                  .expires = KG_NO_TIME };
    const char *secret = kg_token_generate(arena);

    (void)err;
    if (given->expires)
        kg_clock_parse(given->expires, &token.expires);
    kg_store_add_token(store, &token, secret);
    if (!kg_store_failure(store))
        puts(secret);
    return KG_OK;
}

int kg_command_token_create(int argc, char **argv, struct kg_arena *arena, struct kg_error *err)
{
    static const struct kg_option flags[] = {
        FLAG("data-dir", data_dir),
        FLAG("name", name),
        FLAG("role", role),
        FLAG("project", project),
        { "expires", .normalise = normal_expiry, .field = offsetof(struct arguments, expires) },
        { "pull-requests-only", KG_OPTION_SWITCH,
          .field = offsetof(struct arguments, pull_requests_only) },
        { 0 },
    };
    struct arguments given = { 0 };

    if (!parse(flags, &given, argc, argv, NULL, arena, err))
        return KG_EXIT_USAGE;
    given.project = given.project ? kg_text_trim(arena, given.project) : NULL;
    if (!given.name)
        kg_error_set(err, "token create needs --name");
    else if (kg_role_named(given.role) == KG_ANYONE)
        kg_error_set(err, "token create needs --role read, write or admin");
    else if (given.pull_requests_only && kg_role_named(given.role) != KG_WRITE)
        kg_error_set(err, "--pull-requests-only needs --role write: an admin's waivers and "
                          "deletions reach every branch, and a reader sends no runs");
    else if (!is_label(given.name, arena) || (given.project && !is_label(given.project, arena)))
        kg_error_set(err, "--name and --project take printable UTF-8 of at most %d bytes",
                     KG_MAX_LABEL_BYTES);
    else
        return with_store(create, &given, arena, err);
    return KG_EXIT_USAGE;
}

static int wider(int width, const char *text)
{
    return text && (int)strlen(text) > width ? (int)strlen(text) : width;
}

static const char *time_cell(int64_t time, struct kg_arena *arena)
{
    return time == KG_NO_TIME ? "-" : kg_clock_format(arena, time);
}

static enum kg_result list(struct kg_store *store, const struct arguments *given,
                           struct kg_arena *arena, struct kg_error *err)
{
    static const char row[] = "%-4s  %-*s  %-5s  %-*s  %-20s  %-20s  %-20s  %s\n";
    struct kg_tokens tokens = kg_store_list_tokens(store, arena);
    int name_width = wider(0, "NAME"), project_width = wider(0, "PROJECT");

    (void)given, (void)err;
    for (size_t i = 0; i < tokens.count; i++) {
        name_width = wider(name_width, tokens.items[i].name);
        project_width = wider(project_width, tokens.items[i].project);
    }
    printf(row, "ID", name_width, "NAME", "ROLE", project_width, "PROJECT", "CREATED", "REVOKED",
           "EXPIRES", "BRANCHES");
    for (size_t i = 0; i < tokens.count; i++) {
        const struct kg_api_token *token = &tokens.items[i];
        printf(row, kg_arena_printf(arena, "%" PRId64, token->id), name_width, token->name,
               kg_role_name(token->role), project_width, token->project ? token->project : "-",
               kg_clock_format(arena, token->created), time_cell(token->revoked, arena),
               time_cell(token->expires, arena),
               token->pull_requests_only ? KG_PULL_REQUEST_PREFIX "*" : "-");
    }
    return KG_OK;
}

int kg_command_token_list(int argc, char **argv, struct kg_arena *arena, struct kg_error *err)
{
    static const struct kg_option flags[] = { FLAG("data-dir", data_dir), { 0 } };
    struct arguments given = { 0 };

    return parse(flags, &given, argc, argv, NULL, arena, err) ? with_store(list, &given, arena, err)
                                                              : KG_EXIT_USAGE;
}

static enum kg_result revoke_named(struct kg_store *store, const struct arguments *given,
                                   struct kg_arena *arena, struct kg_error *err)
{
    int64_t count = kg_store_revoke_tokens(store, given->id, given->name);

    (void)arena;
    if (count == 0)
        return kg_error_set(err, "no token in use has that %s; see `kernelgated token list`",
                            given->name ? "name" : "id");
    printf("revoked %" PRId64 " token%s\n", count, kg_text_plural((size_t)count));
    return KG_OK;
}

int kg_command_token_revoke(int argc, char **argv, struct kg_arena *arena, struct kg_error *err)
{
    static const struct kg_option flags[] = { FLAG("data-dir", data_dir),
                                              FLAG("name", name),
                                              { 0 } };
    struct arguments given = { 0 };
    struct kg_texts ids = { 0 };

    if (!parse(flags, &given, argc, argv, &ids, arena, err))
        return KG_EXIT_USAGE;
    if (given.name ? ids.count == 0
                   : ids.count == 1 && kg_text_to_integer(ids.items[0], 1, INT64_MAX, &given.id))
        return with_store(revoke_named, &given, arena, err);
    kg_error_set(err, "token revoke takes one id from `kernelgated token list`, or --name");
    return KG_EXIT_USAGE;
}
