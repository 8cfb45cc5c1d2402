#include "server/commands/token.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "server/data_dir.h"
#include "server/store/tokens.h"
#include "validators/base/clock.h"
#include "validators/base/path.h"

struct arguments {
    const char *data_dir, *name, *role, *project;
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
    const char *folder = kg_data_dir_make(given->data_dir, arena, err);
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

/* A mistyped folder must not look like one with no tokens. */
static int with_existing_store(action_fn *action, const struct arguments *given,
                               struct kg_arena *arena, struct kg_error *err)
{
    const char *path = kg_path_join(arena, given->data_dir, "kernelgate.db");

    if (access(path, F_OK) == 0)
        return with_store(action, given, arena, err);
    kg_error_set(err, "%s: %m", path);
    return KG_EXIT_FAILURE;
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
    return strlen(text) <= KG_MAX_LABEL_BYTES && strcmp(kg_text_printable(arena, text), text) == 0;
}

static enum kg_result create(struct kg_store *store, const struct arguments *given,
                             struct kg_arena *arena, struct kg_error *err)
{
    struct kg_api_token token = { .name = given->name,
                                  .role = kg_role_named(given->role),
                                  .project = given->project };
    const char *secret = kg_token_generate(arena);

    (void)err;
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
        { 0 },
    };
    struct arguments given = { 0 };

    if (!parse(flags, &given, argc, argv, NULL, arena, err))
        return KG_EXIT_USAGE;
    if (!given.name)
        kg_error_set(err, "token create needs --name");
    else if (kg_role_named(given.role) == KG_ANYONE)
        kg_error_set(err, "token create needs --role read, write or admin");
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

static enum kg_result list(struct kg_store *store, const struct arguments *given,
                           struct kg_arena *arena, struct kg_error *err)
{
    static const char row[] = "%-4s  %-*s  %-5s  %-*s  %-20s  %s\n";
    struct kg_tokens tokens = kg_store_list_tokens(store, arena);
    int name_width = wider(0, "NAME"), project_width = wider(0, "PROJECT");

    (void)given, (void)err;
    for (size_t i = 0; i < tokens.count; i++) {
        name_width = wider(name_width, tokens.items[i].name);
        project_width = wider(project_width, tokens.items[i].project);
    }
    printf(row, "ID", name_width, "NAME", "ROLE", project_width, "PROJECT", "CREATED", "REVOKED");
    for (size_t i = 0; i < tokens.count; i++) {
        const struct kg_api_token *token = &tokens.items[i];
        printf(row, kg_arena_printf(arena, "%" PRId64, token->id), name_width, token->name,
               kg_role_name(token->role), project_width, token->project ? token->project : "-",
               kg_clock_format(arena, token->created),
               token->revoked == KG_NO_TIME ? "-" : kg_clock_format(arena, token->revoked));
    }
    return KG_OK;
}

int kg_command_token_list(int argc, char **argv, struct kg_arena *arena, struct kg_error *err)
{
    static const struct kg_option flags[] = { FLAG("data-dir", data_dir), { 0 } };
    struct arguments given = { 0 };

    return parse(flags, &given, argc, argv, NULL, arena, err)
               ? with_existing_store(list, &given, arena, err)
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
        return with_existing_store(revoke_named, &given, arena, err);
    kg_error_set(err, "token revoke takes one id from `kernelgated token list`, or --name");
    return KG_EXIT_USAGE;
}
