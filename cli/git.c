#include "cli/private.h"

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

/* Gives the lines that git prints, or none if it fails. `words` ends with NULL. The repository is
 * named, because git does not look for one of another user's, as a job's is in a container. */
static struct kg_texts ask(const char *checkout, const char *const *words, struct kg_arena *arena)
{
    struct kg_texts argv = kg_text_split(arena, "git --git-dir", " ");
    struct kg_buffer output = { 0 };
    char piece[BUFSIZ];
    int ends[2], status = 0;

    KG_PUSH(arena, &argv, kg_path_join(arena, checkout, ".git"));
    for (; *words; words++)
        KG_PUSH(arena, &argv, *words);
    KG_PUSH(arena, &argv, NULL);
    if (pipe2(ends, O_CLOEXEC) != 0)
        return (struct kg_texts){ 0 };
    pid_t pid = start(argv.items, ends[1]);
    close(ends[1]);
    for (ssize_t length; (length = TEMP_FAILURE_RETRY(read(ends[0], piece, sizeof piece))) > 0;)
        kg_buffer_append(&output, piece, (size_t)length);
    close(ends[0]);
    bool answered = pid && TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) == pid && status == 0;
    const char *text = kg_buffer_finish(&output, arena);
    return kg_text_split(arena, answered ? text : "", "\n");
}

static const char *first_line(const char *checkout, const char *const *words,
                              struct kg_arena *arena)
{
    struct kg_texts lines = ask(checkout, words, arena);

    return lines.count ? lines.items[0] : NULL;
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
    const char *const words[] = { "rev-parse", "--verify", "HEAD", NULL };
    const char *id = first_line(checkout, words, arena);

    if (!id)
        return (struct kg_git_head){ 0 };
    /* A shallow clone hides the parents from HEAD^1, but the commit's text still names them. */
    struct kg_texts commit =
        ask(checkout, (const char *[]){ "cat-file", "commit", id, NULL }, arena);
    return (struct kg_git_head){ id, parent_in(&commit, 1), parent_in(&commit, 2) };
}

const char *kg_git_branch(const char *checkout, struct kg_arena *arena)
{
    static const char prefix[] = "refs/heads/";
    const char *ref = first_line(checkout, (const char *[]){ "symbolic-ref", "HEAD", NULL }, arena);

    return ref && kg_text_starts_with(ref, prefix) ? ref + strlen(prefix) : NULL;
}

const char *kg_git_pull_ref(const char *checkout, struct kg_arena *arena)
{
    const char *const words[] = { "for-each-ref", "--points-at=HEAD",  "--format=%(refname)",
                                  "refs/pull",    "refs/remotes/pull", NULL };

    return first_line(checkout, words, arena);
}

const char *kg_git_merge_base(const char *checkout, const char *commit, const char *tip,
                              const char *other_tip, struct kg_arena *arena)
{
    const char *const words[] = { "merge-base", "--", commit, tip, other_tip, NULL };

    return first_line(checkout, words, arena);
}
