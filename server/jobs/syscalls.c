#include <errno.h>
#include <fcntl.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <seccomp.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "server/jobs/private.h"

/* clang-format off */
static const char *const allowed[] = {
    /* Reading */
    "open", "openat", "openat2", "close", "dup", "read", "readv", "pread64", "lseek", "_llseek",
    "getdents64", "readlink", "readlinkat", "getcwd", "access", "faccessat", "faccessat2", "stat",
    "lstat", "fstat", "newfstatat", "statx", "stat64", "lstat64", "fstat64", "fstatat64",
    /* Unpacking */
    "write", "writev", "pwrite64", "sendfile", "sendfile64", "ftruncate", "ftruncate64", "mkdirat",
    "linkat", "symlinkat", "unlink", "unlinkat",
    /* Memory */
    "brk", "mmap", "mmap2", "mremap", "munmap", "mprotect", "madvise",
    /* Threads */
    "futex", "futex_time64", "rseq", "set_robust_list", "sched_getaffinity", "sched_yield",
    "rt_sigaction", "rt_sigprocmask", "rt_sigreturn", "sigaltstack", "restart_syscall", "exit",
    "exit_group",
    /* Time, chance and self */
    "clock_gettime", "clock_gettime64", "gettimeofday", "time", "nanosleep", "clock_nanosleep",
    "getrandom", "getpid", "gettid", "getuid", "geteuid", "getgid", "getegid", "getrusage", "sysinfo",
};
/* clang-format on */

bool kg_syscalls_can_filter(void)
{
    return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, NULL) != 0 && errno == EFAULT;
}

/* Like libseccomp, gives 0 or a negated errno. */
static int add_rules(scmp_filter_ctx filter)
{
    const struct {
        int call;
        struct scmp_arg_cmp condition;
    } restricted[] = {
        { SCMP_SYS(clone), SCMP_A0(SCMP_CMP_MASKED_EQ, CLONE_THREAD, CLONE_THREAD) },
        { SCMP_SYS(tgkill), SCMP_A0(SCMP_CMP_EQ, (scmp_datum_t)getpid(), 0) }, /* for abort */
        { SCMP_SYS(prlimit64), SCMP_A2(SCMP_CMP_EQ, 0, 0) },                   /* only to read */
        /* fcntl may go no further than F_GETFL, since higher commands take locks or send signals.
         */
        { SCMP_SYS(fcntl), SCMP_A1(SCMP_CMP_LE, F_GETFL, 0) },
        { SCMP_SYS(fcntl64), SCMP_A1(SCMP_CMP_LE, F_GETFL, 0) },
        { SCMP_SYS(fcntl), SCMP_A1(SCMP_CMP_EQ, F_DUPFD_CLOEXEC, 0) },
        { SCMP_SYS(fcntl64), SCMP_A1(SCMP_CMP_EQ, F_DUPFD_CLOEXEC, 0) },
    };
    int code = 0;

    for (size_t i = 0; i < KG_COUNT(allowed) && !code; i++)
        code =
            seccomp_rule_add(filter, SCMP_ACT_ALLOW, seccomp_syscall_resolve_name(allowed[i]), 0);
    for (size_t i = 0; i < KG_COUNT(restricted) && !code; i++)
        code = seccomp_rule_add(filter, SCMP_ACT_ALLOW, restricted[i].call, 1,
                                restricted[i].condition);
    return code;
}

enum kg_result kg_syscalls_filter(struct kg_error *err)
{
    /* ENOSYS makes the C library fall back on an older call, such as clone for clone3. */
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(ENOSYS));
    int code = filter ? add_rules(filter) : -ENOMEM;

    if (!code)
        code = seccomp_load(filter);
    seccomp_release(filter);
    return code ? kg_error_set(err, "seccomp: %s", strerror(-code)) : KG_OK;
}
