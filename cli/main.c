#include <string.h>

#include "cli/private.h"
#include "validators/base/process.h"
#include "validators/engine/model/checker.h"

static const struct command {
    const char *name, *arguments, *summary;
    enum kg_exit (*run)(int argc, char **argv, struct kg_arena *arena);
} commands[] = {
    { "check", "[CHECKER] PATH [OPTION]...", "Check a folder, file or archive here.",
      kg_command_check },
    { "diff", "[CHECKER] OLD NEW | --rev REV PATH [OPTION]...",
      "Show what a change does, and fail on what it breaks.", kg_command_diff },
    { "fix", "[CHECKER] PATH [--dry-run] [OPTION]...", "Mend in place what is safe to mend.",
      kg_command_fix },
    { "submit", "[CHECKER] PATH --server URL [OPTION]...",
      "Have a daemon check it, and keep the history.", kg_command_submit },
    { "trends", "--server URL --project P [OPTION]...",
      "Show the noisiest benchmarks and the open alerts.", kg_command_trends },
    { "rules", "[RULE|CHECKER]", "List the rules, or explain one.", kg_command_rules },
};

static void describe(struct kg_buffer *out)
{
    kg_buffer_puts(out, "kernelgate: a release gate for accelerator-kernel libraries.\n\nUsage:\n");
    for (size_t i = 0; i < KG_COUNT(commands); i++)
        kg_buffer_printf(out, "  kernelgate %s %s\n      %s\n", commands[i].name,
                         commands[i].arguments, commands[i].summary);
    kg_buffer_puts(out, "  kernelgate COMMAND --help\n  kernelgate --version\n\nCheckers, which "
                        "are chosen by content unless one is named:\n");
    kg_arguments_describe_checkers(out);
    kg_buffer_puts(out, "\nExit status 0: the gate passed; 1: it failed; 2: could not check.\n");
}

int main(int argc, char **argv)
{
    struct kg_buffer text = { 0 };

    kg_process_init();
    if (argc < 2)
        return kg_terminal_complain("expected a command; see `kernelgate --help`");
    for (size_t i = 0; i < KG_COUNT(commands); i++) {
        if (strcmp(argv[1], commands[i].name) == 0) {
            struct kg_arena arena = { 0 };
            enum kg_exit status = commands[i].run(argc - 1, argv + 1, &arena);
            kg_arena_free(&arena);
            return (int)status;
        }
    }
    if (strcmp(argv[1], "--version") == 0)
        kg_buffer_puts(&text, "kernelgate " PACKAGE_VERSION "\n");
    else if (strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0)
        describe(&text);
    else
        return kg_terminal_complain("unknown command '%s'; see `kernelgate --help`", argv[1]);
    return kg_terminal_write(&text, NULL);
}
