#include "cli/private.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "validators/base/path.h"
#include "validators/base/text.h"

/* Returns the process, or 0. Git's complaints are dropped, since they would garble a report. */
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

/* Appends what a command prints. Both lists of its words end with NULL. False if it fails. */
static bool run(const char *const *first_words, const char *const *words, struct kg_buffer *output,
                struct kg_arena *arena)
{
    struct kg_texts argv = { 0 };
    char piece[BUFSIZ];
    int ends[2], status = 0;

    for (; *first_words; first_words++)
        KG_PUSH(arena, &argv, *first_words);
    for (; *words; words++)
        KG_PUSH(arena, &argv, *words);
    KG_PUSH(arena, &argv, NULL);
    if (pipe2(ends, O_CLOEXEC) != 0)
        return false;
    pid_t pid = start(argv.items, ends[1]);
    close(ends[1]);
    for (ssize_t length; (length = TEMP_FAILURE_RETRY(read(ends[0], piece, sizeof piece))) > 0;)
        kg_buffer_append(output, piece, (size_t)length);
    close(ends[0]);
    return pid && TEMP_FAILURE_RETRY(waitpid(pid, &status, 0)) == pid && status == 0;
}

/* Gives the lines that git prints, or none if it fails. `words` ends with NULL. The repository is
 * named, because git does not look for one of another user's, as a job's is in a container. */
static struct kg_texts ask(const char *checkout, const char *const *words, struct kg_arena *arena)
{
    const char *const git[] = { "git", "--git-dir", kg_path_join(arena, checkout, ".git"), NULL };
    struct kg_buffer output = { 0 };
    bool answered = run(git, words, &output, arena);
    const char *text = kg_buffer_finish(&output, arena);

    return kg_text_split(arena, answered ? text : "", "\n");
}

const char *kg_git_checkout(const char *path, struct kg_arena *arena)
{
    struct kg_tree folder = kg_tree_local(arena, path);

    while (!kg_tree_has_entry(&folder, ".git")) {
        if (!kg_tree_parent(&folder, arena, &folder))
            return NULL;
    }
    return kg_path_join(arena, folder.boundary, folder.path);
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

enum kg_result kg_git_find_tree(const char *checkout, const char *revision, struct kg_arena *arena,
                                const char **tree, struct kg_error *err)
{
    const char *const words[] = { "rev-parse", "--verify",
                                  kg_arena_printf(arena, "%s^{tree}", revision), NULL };

    /* Git would take a leading dash for an option. */
    *tree = *revision && *revision != '-' ? first_line(checkout, words, arena) : NULL;
    if (*tree)
        return KG_OK;
    if (!first_line(checkout, (const char *[]){ "--version", NULL }, arena))
        return kg_error_set(err, "--rev needs the git program, which cannot be run");
    return kg_error_set(err,
                        "bad value for rev: the checkout has no commit '%.100s'; in a shallow "
                        "clone, fetch it first",
                        revision);
}

/* Where `path` was, if a file at or below it has moved with it. The line is "R100\tOLD\tNEW". */
static const char *moved_from(const char *line, const char *path, struct kg_arena *arena)
{
    struct kg_texts fields = kg_text_split(arena, line, "\t");
    const char *below = fields.count == 3 ? kg_path_below(path, fields.items[2]) : NULL;

    if (!below)
        return NULL;
    const char *old = fields.items[1], *tail = fields.items[2] + strlen(path);
    return kg_text_ends_with(old, tail) ? kg_arena_strndup(arena, old, strlen(old) - strlen(tail))
                                        : NULL;
}

const char *kg_git_former_path(const char *checkout, const char *tree, const char *path,
                               struct kg_arena *arena)
{
    const char *const find[] = { "rev-parse", "--verify",
                                 kg_arena_printf(arena, "%s:%s", tree, path), NULL };
    const char *const list[] = { "-c", "core.quotePath=false", "diff-index",    "--cached",
                                 "-M", "--diff-filter=R",      "--name-status", tree,
                                 NULL };
    struct kg_tree top = kg_tree_local(arena, checkout);

    if (kg_text_equal(path, ".") || first_line(checkout, find, arena))
        return path;
    struct kg_texts renames = ask(checkout, list, arena);
    for (size_t i = 0; i < renames.count; i++) {
        const char *former = moved_from(renames.items[i], path, arena);
        /* A folder that is still there has only lost some files to this one. */
        if (former && !kg_tree_has_entry(&top, former))
            return former;
    }
    return path;
}

static bool has_dangling_link(const char *folder, struct kg_arena *arena)
{
    struct kg_tree tree = kg_tree_local(arena, folder);
    struct kg_entries entries = { 0 };
    struct kg_error unused;

    kg_tree_walk(&tree, arena, &entries, &unused);
    for (size_t i = 0; i < entries.count; i++) {
        if (entries.items[i].kind == KG_ABSENT)
            return true;
    }
    return false;
}

/* `git` has the tree in its index. It is no failure if that lacks the path. */
static bool copy_path(const char *const *git, const char *path, struct kg_arena *arena)
{
    struct kg_buffer files = { 0 };
    bool copied =
        run(git, (const char *[]){ "ls-files", "--", path, NULL }, &files, arena) &&
        (files.length == 0 ||
         run(git, (const char *[]){ "checkout", "--quiet", "--", path, NULL }, &files, arena));

    kg_buffer_free(&files);
    return copied;
}

/* `git archive` would leave out what is marked export-ignore, so this checks the files out, with an
 * index of its own and none of the settings that would make git do more or less than that. */
enum kg_result kg_git_copy(const char *checkout, const char *tree, const struct kg_texts *paths,
                           const char *folder, struct kg_arena *arena, const char **top,
                           struct kg_error *err)
{
    /* The checkout's own name may have a meaning, as gfx942 has. */
    *top = kg_arena_printf(arena, "%s/%s", folder, kg_path_name(checkout));
    const char *const git[] = { "env",
                                kg_arena_printf(arena, "GIT_INDEX_FILE=%s.index", *top),
                                "git",
                                "-C",
                                *top,
                                "--git-dir",
                                kg_path_join(arena, checkout, ".git"),
                                "--work-tree=.",
                                "--literal-pathspecs",
                                "-c",
                                "core.hooksPath=/dev/null",
                                "-c",
                                "core.sparseCheckout=false",
                                "-c",
                                "core.splitIndex=false",
                                "-c",
                                "core.fsmonitor=",
                                "-c",
                                "submodule.recurse=false",
                                NULL };
    struct kg_buffer unused = { 0 };
    bool copied = mkdir(*top, 0700) == 0 &&
                  run(git, (const char *[]){ "read-tree", tree, NULL }, &unused, arena);

    kg_buffer_free(&unused);
    for (size_t i = 0; i < paths->count && copied; i++)
        copied = copy_path(git, paths->items[i], arena);
    /* A link may lead anywhere in the checkout. */
    if (copied && has_dangling_link(*top, arena))
        copied = copy_path(git, ".", arena);
    return copied ? KG_OK
                  : kg_error_set(err,
                                 "git could not write the files of --rev to %s; is there room, "
                                 "and does the clone have them all?",
                                 folder);
}
