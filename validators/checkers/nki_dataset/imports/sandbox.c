#include "validators/checkers/nki_dataset/imports/private.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "validators/base/asset.h"
#include "validators/base/clock.h"
#include "validators/base/path.h"
#include "validators/base/text.h"

/* Importing numpy takes under a second. The driver sets the limits on memory and processor time. */
enum { MAX_SECONDS = 30, MAX_OUTPUT_BYTES = 64 * 1024 };

/* The child's descriptors 1, 2 and 3. */
enum { OUTPUT, ERRORS, FACTS, STREAMS };

extern const struct kg_asset kg_nki_dataset_assets[];

/* numpy finds its BLAS library through /etc/alternatives. */
static const char confinement[] =
    "bwrap --unshare-all --unshare-user --disable-userns --uid 65534 --gid 65534 --cap-drop ALL "
    "--die-with-parent --new-session --clearenv --setenv OPENBLAS_NUM_THREADS 1 "
    "--ro-bind /usr /usr --symlink usr/lib /lib --symlink usr/lib64 /lib64 "
    "--ro-bind-try /etc/alternatives /etc/alternatives --ro-bind FAMILY /family "
    "--remount-ro / --chdir / /usr/bin/python3 -I -B -c";

struct child {
    pid_t pid;
    struct pollfd pipes[STREAMS];
    struct kg_buffer streams[STREAMS];
    const char *limit; /* which one it passed, or NULL */
};

static char *const *command_for(const char *folder, struct kg_arena *arena)
{
    struct kg_texts words = kg_text_split(arena, confinement, " ");

    for (size_t i = 0; i < words.count; i++)
        words.items[i] = strcmp(words.items[i], "FAMILY") == 0 ? folder : words.items[i];
    KG_PUSH(arena, &words, kg_nki_dataset_assets->bytes);
    KG_PUSH(arena, &words, kg_nki_forbidden_packages);
    KG_PUSH(arena, &words, NULL);
    return (char *const *)words.items;
}

/* An inherited descriptor would be a way out. Only from version 2.34 can glibc close them all in
 * one call. Returns 0 or an errno value. */
static int close_the_rest(posix_spawn_file_actions_t *actions)
{
    DIR *descriptors = opendir("/proc/self/fd");
    int code = 0;

    if (!descriptors)
        return errno;
    for (const struct dirent *entry; code == 0 && (entry = readdir(descriptors));) {
        int64_t fd;
        if (kg_text_to_integer(entry->d_name, STREAMS + 1, INT_MAX, &fd))
            code = posix_spawn_file_actions_addclose(actions, (int)fd);
    }
    closedir(descriptors);
    return code;
}

/* Returns 0 or an errno value. */
static int start(struct child *child, char *const *command)
{
    posix_spawn_file_actions_t actions;
    int ends[STREAMS][2], code = 0;

    posix_spawn_file_actions_init(&actions);
    for (int i = 0; i < STREAMS; i++) {
        ends[i][0] = ends[i][1] = -1;
        if (pipe2(ends[i], O_CLOEXEC) != 0)
            code = errno;
        child->pipes[i] = (struct pollfd){ .fd = ends[i][0], .events = POLLIN };
        posix_spawn_file_actions_adddup2(&actions, ends[i][1], i + 1);
    }
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    code = code ? code : close_the_rest(&actions);
    if (code == 0)
        code = posix_spawnp(&child->pid, command[0], &actions, NULL, command, (char *[]){ NULL });
    posix_spawn_file_actions_destroy(&actions);
    for (int i = 0; i < STREAMS; i++) {
        if (ends[i][1] >= 0)
            close(ends[i][1]);
    }
    return code;
}

static void close_pipe(struct pollfd *pipe)
{
    if (pipe->fd >= 0)
        close(pipe->fd);
    pipe->fd = -1;
}

static size_t drain(struct pollfd *pipe, struct kg_buffer *stream)
{
    char bytes[4096];
    ssize_t got = read(pipe->fd, bytes, sizeof bytes);

    if (got <= 0) {
        close_pipe(pipe);
        return 0;
    }
    kg_buffer_append(stream, bytes, (size_t)got);
    return (size_t)got;
}

/* bubblewrap itself holds the pipes, so they stay open for as long as the code runs. */
static void collect(struct child *child, struct kg_arena *arena)
{
    double deadline = kg_clock_monotonic() + MAX_SECONDS;
    struct pollfd *pipes = child->pipes;
    size_t total = 0;

    while (!child->limit &&
           (pipes[OUTPUT].fd >= 0 || pipes[ERRORS].fd >= 0 || pipes[FACTS].fd >= 0)) {
        double left = deadline - kg_clock_monotonic();
        int ready = left > 0 ? poll(pipes, STREAMS, (int)(left * 1000) + 1) : 0;
        for (int i = 0; ready > 0 && i < STREAMS; i++)
            total += pipes[i].revents ? drain(&pipes[i], &child->streams[i]) : 0;
        if (ready == 0)
            child->limit = kg_arena_printf(arena, "took over %d seconds", MAX_SECONDS);
        else if (total > MAX_OUTPUT_BYTES)
            child->limit = kg_arena_printf(arena, "wrote over %d bytes", MAX_OUTPUT_BYTES);
    }
    kill(child->pid, SIGKILL);
    waitpid(child->pid, NULL, 0);
}

static void read_facts(const struct kg_texts *facts, struct kg_arena *arena,
                       struct kg_nki_sandbox_result *sandbox)
{
    for (size_t i = 0; i < facts->count; i++) {
        const char *fact = facts->items[i], *detail = strchr(fact, ' ');
        if (kg_text_starts_with(fact, "forbidden ") && !sandbox->forbidden)
            sandbox->forbidden = detail + 1;
        else if (kg_text_starts_with(fact, "absent "))
            kg_map_add(&sandbox->absent, arena, detail + 1);
    }
}

static enum kg_result judge(const struct child *child, char *const texts[STREAMS],
                            const char *folder, struct kg_arena *arena,
                            struct kg_nki_sandbox_result *sandbox, struct kg_error *err)
{
    struct kg_texts facts = kg_text_split(arena, texts[FACTS], "\n");
    struct kg_texts errors = kg_text_split(arena, texts[ERRORS], "\r\n");
    const char *last_error = errors.count ? errors.items[errors.count - 1] : NULL;

    if (facts.count == 0 || strcmp(facts.items[0], "started") != 0)
        return kg_error_set(err, "imports=execute: the sandbox does not start: %s",
                            last_error && !strstr(last_error, folder)
                                ? last_error
                                : "bubblewrap did not run /usr/bin/python3 on the family");
    *sandbox = (struct kg_nki_sandbox_result){ .ran = true };
    read_facts(&facts, arena, sandbox);
    /* Output that a limit cut short is not quoted: half an identifier would escape the mask. */
    if (child->limit)
        sandbox->failure = kg_arena_printf(arena, "the import %s", child->limit);
    else if (strcmp(facts.items[facts.count - 1], "finished") != 0)
        sandbox->failure = kg_arena_printf(arena, "the import failed: %s",
                                           last_error ? last_error
                                                      : "the interpreter exited, or ran out of "
                                                        "processor time");
    return KG_OK;
}

enum kg_result kg_nki_sandbox_import(const struct kg_tree *family, struct kg_arena *arena,
                                     struct kg_nki_sandbox_result *sandbox, struct kg_error *err)
{
    const char *folder = kg_path_join(arena, family->boundary, family->path);
    struct child child = { 0 };
    char *texts[STREAMS];

    int code = start(&child, command_for(folder, arena));
    if (code == 0)
        collect(&child, arena);
    for (int i = 0; i < STREAMS; i++) {
        close_pipe(&child.pipes[i]);
        texts[i] = kg_buffer_finish(&child.streams[i], arena);
    }
    if (code != 0)
        return kg_error_set(err, "imports=execute needs bubblewrap, but bwrap does not start: %s",
                            strerror(code));
    return judge(&child, texts, folder, arena, sandbox, err);
}
