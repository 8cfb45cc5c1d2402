#include "server/commands/backup.h"

#include <signal.h>

#include "server/data_dir.h"
#include "server/store/db/backup.h"

int kg_command_backup(int argc, char **argv, struct kg_arena *arena, struct kg_error *err)
{
    static const struct kg_option flags[] = { { "data-dir", KG_OPTION_TEXT, .field = 0 }, { 0 } };
    struct kg_texts files = { 0 };
    const char *data_dir = NULL;

    if (kg_flags_parse(flags, &data_dir, argc, argv, &files, arena, err) != KG_OK)
        return KG_EXIT_USAGE;
    if (!data_dir || files.count != 1 || !*files.items[0]) {
        kg_error_set(err, "backup takes --data-dir DIR and one FILE");
        return KG_EXIT_USAGE;
    }
    if (!(data_dir = kg_data_dir_find(data_dir, arena, err)))
        return KG_EXIT_FAILURE;
    /* The signal for a limit on file size would leave half a copy and no message. */
    signal(SIGXFSZ, SIG_IGN);
    return kg_backup_folder(data_dir, files.items[0], arena, err) == KG_OK ? 0 : KG_EXIT_FAILURE;
}
