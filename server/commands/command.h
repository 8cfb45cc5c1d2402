/* A subcommand of kernelgated. Each is a row of the table in main.c. */
#ifndef KG_COMMANDS_COMMAND_H
#define KG_COMMANDS_COMMAND_H

#include "validators/engine/run/flags.h"

enum { KG_EXIT_FAILURE = 1, KG_EXIT_USAGE = 2 };

/* argv[0] is the subcommand's last word. Gives the exit status; unless that is 0, *err says why. */
typedef int kg_command_fn(int argc, char **argv, struct kg_arena *arena, struct kg_error *err);

#endif
