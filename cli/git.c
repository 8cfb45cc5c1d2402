#include "cli/git.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "validators/base/path.h"
#include "validators/base/text.h"

/* Returns the process, or 0. Git's complaints are dropped, since every caller has a fallback. */
static pid_t start(const char *const *argv, int output)
{
    posix_spawn_file_actions_t actions;
    pid_t pid;

    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    int failure = posix_spawnp(&pid, argv[0], &actions, NULL, (char *const *)argv, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure ? 0 : pid;
}

/* Gives the lines that `git COMMAND FIRST SECOND` prints, or none if it fails. The repository is
 * named, because git does not look for one of another user's, as a job's is in a container. */
static struct kg_texts ask(const char *checkout, const char *command, const char *first,
                           const char *second, struct kg_arena *arena)
{
    const char *const argv[] = { "git",   "--git-dir", kg_path_join(arena, checkout, ".git"),
                                 command, first,       second,
                                 NULL };
    struct kg_buffer output = { 0 };
    char piece[BUFSIZ];
    int ends[2], status = 0;

    if (pipe2(ends, O_CLOEXEC) != 0)
        return (struct kg_texts){ 0 };
    pid_t pid = start(argv, ends[1]);
    close(ends[1]);
    for (ssize_t length; (length = TEMP_FAILURE_RETRY(read(ends[0], piece, sizeof piece))) > 0;)
        kg_buffer_append(&output, piece, (size_t)length);
    close(ends[0]);
    bool answered = pid && TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) == pid && status == 0;
    const char *text = kg_buffer_finish(&output, arena);
    return kg_text_split(arena, answered ? text : "", "\n");
}

/* A commit's text starts with its tree, then a line for each parent, then its author. */
static const char *parent_in(const struct kg_texts *commit, size_t number)
{
    static const char key[] = "parent ";

    return number < commit->count && kg_text_starts_with(commit->items[number], key)
               ? commit->items[number] + strlen(key)
               : NULL;
}

struct kg_git_head kg_git_read_head(const char *checkout, struct kg_arena *arena)
{
    struct kg_texts id = ask(checkout, "rev-parse", "--verify", "HEAD", arena);

    if (id.count == 0)
        return (struct kg_git_head){ 0 };
    /* A shallow clone hides the parents from HEAD^1, but the commit's text still names them. */
    struct kg_texts commit = ask(checkout, "cat-file", "commit", id.items[0], arena);
    return (struct kg_git_head){ id.items[0], parent_in(&commit, 1), parent_in(&commit, 2) };
}

const char *kg_git_merge_base(const char *checkout, const char *branch, struct kg_arena *arena)
{
    const char *ref = kg_arena_printf(arena, "refs/remotes/origin/%s", branch);
    struct kg_texts id = ask(checkout, "merge-base", "HEAD", ref, arena);

    return id.count ? id.items[0] : NULL;
}
