/* What only the files of this folder use. */
#ifndef KG_JOBS_PRIVATE_H
#define KG_JOBS_PRIVATE_H

#include "server/config.h"
#include "server/jobs/worker_report.h"
#include "validators/base/error.h"
#include "validators/input/tree.h"

/* landlock.c: which files a worker may open. */

struct kg_grants {
    const char *writable;               /* a folder */
    KG_VECTOR(struct kg_tree) readable; /* each one's whole boundary, but for its exclusions */
};

/* The kernel's version of Landlock; 0 if it has none. */
int kg_landlock_version(void);
/* For this thread and those that it starts. Needs PR_SET_NO_NEW_PRIVS. */
enum kg_result kg_landlock_restrict(const struct kg_grants *grants, struct kg_arena *arena,
                                    struct kg_error *err);

/* syscalls.c: which system calls a worker may make: none that reaches a network, a program or a
 * process. */

/* Whether the kernel has seccomp filters. */
bool kg_syscalls_can_filter(void);
/* For this thread and those that it starts. */
enum kg_result kg_syscalls_filter(struct kg_error *err);

/* supervisor.c: starts one worker process, holds it to its deadline, and reads what it hands back.
 */

/* Call from a thread that outlives the worker. The worker is killed when `cancel` becomes
 * readable. The caller frees the report. With NULL, *err says what became of the worker. */
struct kg_report *kg_supervisor_run(const struct kg_config *config, const char *folder, int cancel,
                                    struct kg_error *err);

#endif
