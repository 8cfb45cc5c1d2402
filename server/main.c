#include <stdio.h>
#include <string.h>

#include "server/daemon.h"
#include "server/jobs/worker.h"
#include "validators/base/process.h"

enum { EXIT_USAGE = 2 };

static int complain(const struct kg_error *err, int status, struct kg_arena *arena)
{
    fprintf(stderr, "kernelgated: %s\n", kg_text_printable(arena, err->message));
    return status;
}

static void show_help(void)
{
    struct kg_buffer help = { 0 };

    kg_buffer_puts(&help, "Usage: kernelgated [FLAG]...\n"
                          "Checks uploads over REST, keeps their history, and serves reports.\n\n");
    kg_config_describe(&help);
    fputs(help.data, stdout);
    kg_buffer_free(&help);
}

static int serve(int argc, char **argv, struct kg_arena *arena)
{
    struct kg_config config;
    struct kg_error err;

    if (kg_config_parse(&config, argc, argv, arena, &err) != KG_OK)
        return complain(&err, EXIT_USAGE, arena);
    if (config.help)
        show_help();
    else if (config.version)
        puts("kernelgated " PACKAGE_VERSION);
    else if (kg_daemon_serve(&config, arena, &err) != KG_OK)
        return complain(&err, 1, arena);
    return 0;
}

int main(int argc, char **argv)
{
    struct kg_arena arena = { 0 };

    kg_process_init();
    int status = argc > 2 && strcmp(argv[1], "worker") == 0
                     ? kg_worker_main(argc - 2, argv + 2, &arena)
                     : serve(argc, argv, &arena);
    kg_arena_free(&arena);
    return status;
}
