/* The subcommands. argv[0] is the subcommand's name. */
#ifndef KG_CLI_COMMANDS_H
#define KG_CLI_COMMANDS_H

#include "cli/terminal.h"

enum kg_exit kg_command_check(int argc, char **argv, struct kg_arena *arena);
enum kg_exit kg_command_fix(int argc, char **argv, struct kg_arena *arena);
enum kg_exit kg_command_submit(int argc, char **argv, struct kg_arena *arena);
enum kg_exit kg_command_trends(int argc, char **argv, struct kg_arena *arena);
enum kg_exit kg_command_rules(int argc, char **argv, struct kg_arena *arena);

#endif
