/* `kernelgated backup`. It neither migrates the database nor holds up a daemon that is using it. */
#ifndef KG_COMMANDS_BACKUP_H
#define KG_COMMANDS_BACKUP_H

#include "server/commands/command.h"

kg_command_fn kg_command_backup;

#endif
