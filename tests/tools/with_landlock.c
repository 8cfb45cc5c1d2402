/* with_landlock VERSION PROGRAM ARGUMENT... runs it as on a kernel whose Landlock has that version,
 * or with 0 as on one that has none. A kernel gives a program the behaviour of the version whose
 * rights it names, so only the answer to "which version?" has to change. */
#include <errno.h>
#include <linux/landlock.h>
#include <seccomp.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

/* A filter can only make a call fail, so a child gives the answers for as long as the program runs.
 */
static void start_answering(int listener, long version)
{
    struct seccomp_notif *question;
    struct seccomp_notif_resp *answer;

    if (fork() != 0)
        return;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    close(STDOUT_FILENO);
    close(STDERR_FILENO);
    seccomp_notify_alloc(&question, &answer);
    for (;;) {
        memset(question, 0, sizeof *question);
        if (seccomp_notify_receive(listener, question) != 0)
            continue;
        *answer = (struct seccomp_notif_resp){ .id = question->id, .val = version };
        seccomp_notify_respond(listener, answer);
    }
}

int main(int argc, char **argv)
{
    if (argc < 3)
        return 1;
    long version = strtol(argv[1], NULL, 10);
    long real = syscall(SYS_landlock_create_ruleset, NULL, 0, LANDLOCK_CREATE_RULESET_VERSION);
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);

    if (version < real) {
        if (seccomp_rule_add(filter, version ? SCMP_ACT_NOTIFY : SCMP_ACT_ERRNO(ENOSYS),
                             SCMP_SYS(landlock_create_ruleset), 1,
                             SCMP_A2(SCMP_CMP_EQ, LANDLOCK_CREATE_RULESET_VERSION, 0)) != 0 ||
            seccomp_load(filter) != 0)
            return 1;
        if (version)
            start_answering(seccomp_notify_fd(filter), version);
    }
    seccomp_release(filter);
    execv(argv[2], argv + 2);
    return 1;
}
