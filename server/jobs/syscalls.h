/* Which system calls a worker may make: none that reaches a network, a program or a process. */
#ifndef KG_JOBS_SYSCALLS_H
#define KG_JOBS_SYSCALLS_H

#include "validators/base/error.h"

/* Whether the kernel has seccomp filters. */
bool kg_syscalls_can_filter(void);
/* For this thread and those that it starts. */
enum kg_result kg_syscalls_filter(struct kg_error *err);

#endif
