/* Files and folders in $TMPDIR. */
#ifndef KG_INPUT_TEMPORARY_H
#define KG_INPUT_TEMPORARY_H

#include <sys/types.h>

#include "validators/base/arena.h"
#include "validators/base/error.h"

/* A zeroed struct is no folder. */
struct kg_temporary_folder {
    const char *path; /* absolute and free of links */
    pid_t cleaner;    /* a process that removes the folder once `cleaner_pipe` is closed */
    int cleaner_pipe;
};

/* The folder goes away even if this process is interrupted or killed, since it can hold gigabytes.
 * This forks, so call it before any thread starts. */
enum kg_result kg_temporary_folder_make(struct kg_temporary_folder *folder, struct kg_arena *arena,
                                        struct kg_error *err);
void kg_temporary_folder_remove(const struct kg_temporary_folder *folder);

/* A template for mkstemp or mkdtemp. */
char *kg_temporary_name(struct kg_arena *arena);

#endif
