#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "server/jobs/private.h"
#include "server/jobs/spool.h"
#include "server/jobs/worker.h"
#include "validators/base/clock.h"
#include "validators/base/parallel.h"
#include "validators/input/folder_writer.h"

/* The rest of the daemon's environment may hold secrets. */
static struct kg_texts environment_for_worker(struct kg_arena *arena)
{
    static const char *const names[] = { "HOME", "LD_LIBRARY_PATH", "ASAN_OPTIONS", "TSAN_OPTIONS",
                                         "UBSAN_OPTIONS" };
    struct kg_texts variables = { 0 };

    for (size_t i = 0; i < KG_COUNT(names); i++) {
        const char *value = getenv(names[i]);
        if (value)
            KG_PUSH(arena, &variables, kg_arena_printf(arena, "%s=%s", names[i], value));
    }
    KG_PUSH(arena, &variables, NULL);
    return variables;
}

static int spawn(const struct kg_config *config, const char *folder, int output, int lifeline,
                 pid_t *pid)
{
    struct kg_arena arena = { 0 };
    struct kg_texts argv = { 0 };
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none;

    KG_PUSH(&arena, &argv, "kernelgated");
    KG_PUSH(&arena, &argv, "worker");
    KG_PUSH(&arena, &argv, folder);
    for (size_t i = 0; i < config->arguments.count; i++)
        KG_PUSH(&arena, &argv, config->arguments.items[i]);
    KG_PUSH(&arena, &argv, NULL);

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, lifeline, KG_LIFELINE_FD);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addclosefrom_np(&actions, KG_LIFELINE_FD + 1);
    /* The worker gets its own process group, so that Ctrl-C reaches only the daemon. */
    sigemptyset(&none);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    /* This path names the running program, even after an upgrade has replaced its file. */
    int code = posix_spawn(pid, "/proc/self/exe", &actions, &attributes, (char *const *)argv.items,
                           (char *const *)environment_for_worker(&arena).items);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    kg_arena_free(&arena);
    return code;
}

/* True if the deadline passed first. */
static bool times_out(int lifeline, int cancel, int64_t seconds)
{
    struct pollfd events[] = { { .fd = lifeline }, { .fd = cancel, .events = POLLIN } };
    double deadline = kg_clock_monotonic() + (double)seconds;

    for (double left; (left = deadline - kg_clock_monotonic()) > 0;) {
        if (poll(events, KG_COUNT(events), left > 3600 ? 3600000 : (int)(left * 1000) + 1) > 0)
            return false;
    }
    return true;
}

static enum kg_result await_worker(const struct kg_config *config, pid_t pid, int lifeline,
                                   int cancel, struct kg_error *err)
{
    bool late = times_out(lifeline, cancel, config->max_run_seconds);
    int status = 0;

    /* The signal is harmless to a worker that is exiting already. */
    kill(pid, SIGKILL);
    while (waitpid(pid, &status, 0) < 0 && errno == EINTR)
        continue;
    if (late)
        return kg_error_set(err, "the run took more than %" PRId64 " s (--max-run-seconds)",
                            config->max_run_seconds);
    if (WIFSIGNALED(status))
        return kg_error_set(err, "the worker was killed by signal %d (SIG%s)", WTERMSIG(status),
                            sigabbrev_np(WTERMSIG(status)));
    if (WEXITSTATUS(status) == KG_EXIT_OUT_OF_MEMORY)
        return kg_error_set(
            err, "the run needs more than %" PRId64 " bytes of memory (--max-run-memory)",
            config->max_run_memory);
    if (WEXITSTATUS(status) != 0)
        return kg_error_set(err, "the worker failed with exit status %d", WEXITSTATUS(status));
    return KG_OK;
}

static enum kg_result run_worker(const struct kg_config *config, const char *folder, int cancel,
                                 int output, struct kg_error *err)
{
    int lifeline[2];
    pid_t pid;

    if (pipe2(lifeline, O_CLOEXEC) != 0)
        return kg_error_set(err, "starting the worker: %m");
    int code = spawn(config, folder, output, lifeline[1], &pid);
    close(lifeline[1]);
    enum kg_result result = code ? kg_error_set(err, "starting the worker: %s", strerror(code))
                                 : await_worker(config, pid, lifeline[0], cancel, err);
    close(lifeline[0]);
    return result;
}

static void remove_folder(void *folder, size_t index, struct kg_scratch *scratch)
{
    (void)index, (void)scratch;
    kg_writer_remove(folder);
}

/* Freeing the files' pages takes most of the time, so two threads walk the folder and each removes
 * what it reaches first. Either may stop at a folder that has gone, so a last walk makes sure. */
static void clear_away(const char *folder)
{
    kg_parallel_for(2, 2, remove_folder, (void *)folder);
    kg_writer_remove(folder);
}

struct kg_report *kg_supervisor_run(const struct kg_config *config, const char *folder, int cancel,
                                    struct kg_error *err)
{
    /* The outcome is kept in memory, so that a full disk cannot lose a verdict. */
    int fd = memfd_create("outcome", MFD_CLOEXEC);
    FILE *output = fd >= 0 ? fdopen(fd, "r") : NULL;
    struct kg_arena arena = { 0 };

    if (!output) {
        kg_error_set(err, "starting the worker: %m");
        return NULL;
    }
    const char *work = kg_spool_work(folder, &arena);
    kg_writer_remove(work);
    enum kg_result result = mkdir(work, 0700) == 0
                                ? run_worker(config, folder, cancel, fd, err)
                                : kg_error_set(err, "making the work folder: %m");
    clear_away(work);
    if (lseek(fd, 0, SEEK_END) >= KG_MAX_OUTCOME_BYTES)
        result = kg_error_set(err, "the report takes more than %d bytes; send less at once",
                              KG_MAX_OUTCOME_BYTES);
    lseek(fd, 0, SEEK_SET);
    struct kg_report *report = result == KG_OK ? kg_worker_report_read(output, err) : NULL;
    fclose(output);
    kg_arena_free(&arena);
    return report;
}
