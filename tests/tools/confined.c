/* confined FOLDER FLAG... confines itself as the worker of that spool folder would. It then tries
 * each "ACTION PATH" line of standard input, and prints "ok" or the errno's name. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "server/jobs/worker.h"

static long try_process(const char *action, const char *path)
{
    struct rlimit limits;

    if (strcmp(action, "exec") == 0)
        return execl(path, path, NULL);
    if (strcmp(action, "signal") == 0)
        return kill(getppid(), 0);
    if (strcmp(action, "setrlimit") == 0)
        return getrlimit(RLIMIT_CORE, &limits) == 0 ? setrlimit(RLIMIT_CORE, &limits) : 0;
    if (strcmp(action, "fork") != 0)
        _exit(2);
    long pid = syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
    if (pid == 0)
        _exit(0);
    return pid;
}

static long try(const char *action, const char *path)
{
    if (strcmp(action, "read") == 0)
        return open(path, O_RDONLY);
    if (strcmp(action, "write") == 0)
        return open(path, O_WRONLY | O_CREAT, 0600);
    if (strcmp(action, "remove") == 0)
        return unlink(path);
    if (strcmp(action, "chmod") == 0)
        return chmod(path, 0600);
    if (strcmp(action, "socket") == 0)
        return socket(strcmp(path, "unix") == 0 ? AF_UNIX : AF_INET,
                      strcmp(path, "udp") == 0 ? SOCK_DGRAM : SOCK_STREAM, 0);
    return try_process(action, path);
}

int main(int argc, char **argv)
{
    struct kg_arena arena = { 0 };
    struct kg_config config;
    struct kg_job_request order;
    struct kg_error err;
    char line[4096];

    if (kg_worker_prepare(argc - 1, argv + 1, &config, &order, &arena, &err) != KG_OK) {
        fprintf(stderr, "%s\n", err.message);
        _exit(1);
    }
    while (fgets(line, sizeof line, stdin)) {
        char *rest = line;
        const char *action = strsep(&rest, " \n");
        puts(try(action, strsep(&rest, "\n")) >= 0 ? "ok" : strerrorname_np(errno));
    }
    _exit(fflush(stdout) != 0);
}
