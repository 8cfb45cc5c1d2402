#include "cli/commands.h"

enum kg_exit kg_command_submit(int argc, char **argv, struct kg_arena *arena)
{
    (void)argc, (void)argv, (void)arena;
    return kg_terminal_complain("submit is not built yet");
}
