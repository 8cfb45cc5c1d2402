#include <stdio.h>
#include <string.h>

#include "server/commands/backup.h"
#include "server/commands/token.h"
#include "server/jobs/worker.h"
#include "server/serve.h"
#include "validators/base/process.h"

static const struct command {
    const char *name, *verb; /* the verb may be NULL */
    const char *arguments, *help;
    kg_command_fn *run;
} commands[] = {
    { "token", "create",
      "--data-dir DIR --name NAME --role read|write|admin [--project P] [--expires 90d|DATE] "
      "[--pull-requests-only]",
      "Print a new token. It cannot be shown again. The last flag holds it to pr/ branches.",
      kg_command_token_create },
    { "token", "list", "--data-dir DIR", "List the tokens, without their secrets.",
      kg_command_token_list },
    { "token", "revoke", "--data-dir DIR ID | --name NAME",
      "Revoke one token, or all of that name.", kg_command_token_revoke },
    { "backup", NULL, "--data-dir DIR FILE", "Copy the database, as of one moment, to FILE.",
      kg_command_backup },
};

/* With a NULL name, all of them. */
static void describe_commands(const char *name)
{
    for (const struct command *row = commands; row < commands + KG_COUNT(commands); row++) {
        if (!name || strcmp(name, row->name) == 0)
            printf("  kernelgated %s%s%s %s\n      %s\n", row->name, row->verb ? " " : "",
                   row->verb ? row->verb : "", row->arguments, row->help);
    }
}

static void show_help(void)
{
    struct kg_buffer flags = { 0 };

    kg_config_describe(&flags);
    printf("Usage: kernelgated [FLAG]...\n"
           "Checks uploads over REST, keeps their history, and serves reports.\n\n"
           "%s\nThese also work while the daemon is serving:\n",
           flags.data);
    describe_commands(NULL);
    kg_buffer_free(&flags);
}

static int serve(int argc, char **argv, struct kg_arena *arena, struct kg_error *err)
{
    struct kg_config config;

    if (kg_config_parse(&config, argc, argv, arena, err) != KG_OK)
        return KG_EXIT_USAGE;
    if (config.help)
        show_help();
    else if (config.version)
        puts("kernelgated " PACKAGE_VERSION);
    else if (kg_serve(&config, arena, err) != KG_OK)
        return KG_EXIT_FAILURE;
    return 0;
}

static int dispatch(int argc, char **argv, struct kg_arena *arena, struct kg_error *err)
{
    struct kg_texts verbs = { 0 };

    for (const struct command *row = commands; row < commands + KG_COUNT(commands); row++) {
        if (!kg_text_equal(argv[1], row->name))
            continue;
        if (strcmp(argv[argc - 1], "--help") == 0) {
            puts("Usage:");
            describe_commands(row->name);
            return 0;
        }
        int words = row->verb ? 2 : 1;
        if (!row->verb || kg_text_equal(argv[2], row->verb))
            return row->run(argc - words, argv + words, arena, err);
        KG_PUSH(arena, &verbs, row->verb);
    }
    if (verbs.count == 0)
        return serve(argc, argv, arena, err);
    kg_error_set(err, "%s takes one of: %s", argv[1], kg_text_join(arena, &verbs, ", "));
    return KG_EXIT_USAGE;
}

int main(int argc, char **argv)
{
    struct kg_arena arena = { 0 };
    struct kg_error err;

    kg_process_init();
    if (argc > 2 && strcmp(argv[1], "worker") == 0)
        kg_worker_main(argc - 2, argv + 2, &arena);
    int status = dispatch(argc, argv, &arena, &err);
    if (status != 0)
        fprintf(stderr, "kernelgated: %s\n", kg_text_printable(&arena, err.message));
    kg_arena_free(&arena);
    return status;
}
