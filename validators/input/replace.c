#include "validators/input/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "validators/base/channel.h"
#include "validators/base/descriptor.h"
#include "validators/base/path.h"

/* Closing a replaced file frees its blocks, which can mean waiting for the disk. Threads of their
 * own do that, so that the others keep the cores busy. */
enum { CLOSERS = 8, MAX_UNCLOSED = 32 };

struct kg_replacer {
    const struct kg_tree *tree;
    struct timespec started; /* by the coarse clock, which stamps files */
    struct kg_channel *unclosed;
    pthread_t closers[CLOSERS];
    size_t closer_count;
};

static void *close_files(void *unclosed)
{
    for (int fd; kg_channel_receive(unclosed, &fd);)
        close(fd);
    return NULL;
}

struct kg_replacer *kg_replacer_new(const struct kg_tree *tree)
{
    struct kg_replacer *replacer = kg_memory_alloc(1, sizeof *replacer);

    replacer->tree = tree;
    clock_gettime(CLOCK_REALTIME_COARSE, &replacer->started);
    replacer->unclosed = kg_channel_new(MAX_UNCLOSED, sizeof(int));
    while (replacer->closer_count < CLOSERS &&
           pthread_create(&replacer->closers[replacer->closer_count], NULL, close_files,
                          replacer->unclosed) == 0)
        replacer->closer_count++;
    return replacer;
}

void kg_replacer_free(struct kg_replacer *replacer)
{
    kg_channel_close(replacer->unclosed);
    while (replacer->closer_count > 0)
        pthread_join(replacer->closers[--replacer->closer_count], NULL);
    kg_channel_free(replacer->unclosed);
    free(replacer);
}

static bool holds(const char *path, const struct kg_buffer *text)
{
    char piece[64 * 1024];
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    size_t done = 0;
    ssize_t got = -1;

    while (fd >= 0 && (got = read(fd, piece, sizeof piece)) > 0 &&
           (size_t)got <= text->length - done && memcmp(piece, text->data + done, (size_t)got) == 0)
        done += (size_t)got;
    if (fd >= 0)
        close(fd);
    return got == 0 && done == text->length;
}

static bool fill(int fd, const struct kg_buffer *text, const struct stat *old)
{
    if (!kg_descriptor_write(fd, text->data, text->length))
        return false;
    /* Only root may give a file away, but its owner may keep its group. */
    if (fchown(fd, old->st_uid, old->st_gid) != 0 && fchown(fd, (uid_t)-1, old->st_gid) != 0 &&
        errno != EPERM && errno != EINVAL)
        return false;
    return fchmod(fd, old->st_mode & ALLPERMS) == 0;
}

static int create(const char *path)
{
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

/* The temporary name follows from the file, so the next run removes what a killed one left. */
static enum kg_result write_over(const char *path, const struct stat *old,
                                 const struct kg_buffer *text, struct kg_arena *arena,
                                 struct kg_error *err)
{
    const char *temporary =
        kg_arena_printf(arena, "%.*s.kernelgate-fix-%ju", (int)(kg_path_name(path) - path), path,
                        (uintmax_t)old->st_ino);

    int fd = create(temporary);
    if (fd < 0 && errno == EEXIST && unlink(temporary) == 0)
        fd = create(temporary);
    if (fd < 0)
        return kg_error_set(err, "making a file beside it: %m");
    enum kg_result result =
        fill(fd, text, old) ? KG_OK : kg_error_set(err, "writing its new text: %m");
    if (close(fd) != 0 && result == KG_OK)
        result = kg_error_set(err, "writing its new text: %m");
    if (result == KG_OK && rename(temporary, path) != 0)
        result = kg_error_set(err, "putting its new text in place: %m");
    if (result != KG_OK)
        unlink(temporary);
    return result;
}

static bool is_before(struct timespec a, struct timespec b)
{
    return a.tv_sec < b.tv_sec || (a.tv_sec == b.tv_sec && a.tv_nsec < b.tv_nsec);
}

static enum kg_result replace(struct kg_replacer *replacer, const char *path,
                              const struct kg_replacement *replacement, struct kg_arena *arena,
                              struct kg_error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    enum kg_result result;
    struct stat old;

    if (fd < 0)
        return kg_error_set(err, "opening it: %m");
    /* Another run, or another thread by way of a link, may be at the same file. */
    flock(fd, LOCK_EX);
    if (stat(path, &old) == 0 &&
        (is_before(old.st_ctim, replacer->started) || holds(path, replacement->old_text)))
        result = write_over(path, &old, replacement->new_text, arena, err);
    else
        result = holds(path, replacement->new_text) ? KG_NOT_FOUND
                                                    : kg_error_set(err, "it was changed meanwhile");
    if (replacer->closer_count)
        kg_channel_send(replacer->unclosed, &fd);
    else
        close(fd);
    return result;
}

enum kg_result kg_replacer_replace(struct kg_replacer *replacer, const char *name,
                                   const struct kg_replacement *replacement, struct kg_error *err)
{
    const struct kg_tree *tree = replacer->tree;
    struct kg_arena arena = { 0 };
    const char *top = kg_arena_printf(&arena, "%s/%s", tree->boundary, tree->path);
    const char *path = kg_path_join(&arena, top, name);
    char real_top[PATH_MAX], real_path[PATH_MAX];
    enum kg_result result;
    struct stat status;

    if (lstat(path, &status) == 0 && !S_ISLNK(status.st_mode))
        result = replace(replacer, path, replacement, &arena, err);
    else if (!realpath(top, real_top) || !realpath(path, real_path))
        result = kg_error_set(err, "finding it: %m");
    else if (!kg_path_below(real_top, real_path))
        result = kg_error_set(err, "it is a link to a file outside the target");
    else
        result = replace(replacer, real_path, replacement, &arena, err);
    kg_arena_free(&arena);
    return result;
}
