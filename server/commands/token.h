/* `kernelgated token ...`. Each works whether or not a daemon is serving the data folder. */
#ifndef KG_COMMANDS_TOKEN_H
#define KG_COMMANDS_TOKEN_H

#include "server/commands/command.h"

kg_command_fn kg_command_token_create, kg_command_token_list, kg_command_token_revoke;

#endif
