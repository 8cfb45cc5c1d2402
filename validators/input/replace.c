#include "validators/input/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "validators/base/descriptor.h"
#include "validators/base/path.h"

#define ACL_ATTRIBUTE "system.posix_acl_access"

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

/* A security label may be right already, and yet not be ours to set. */
static bool copy_attribute(const char *path, int fd, const char *name)
{
    char value[XATTR_SIZE_MAX], present[XATTR_SIZE_MAX];
    ssize_t size = getxattr(path, name, value, sizeof value);

    if (size < 0)
        return false;
    if (fgetxattr(fd, name, present, sizeof present) == size &&
        memcmp(present, value, (size_t)size) == 0)
        return true;
    return fsetxattr(fd, name, value, (size_t)size, 0) == 0;
}

/* An ACL is one of the extended attributes. */
static enum kg_result copy_attributes(const char *path, int fd, struct kg_error *err)
{
    char names[XATTR_LIST_MAX];
    ssize_t size = listxattr(path, names, sizeof names);

    if (size < 0 && errno != ENOTSUP)
        return kg_error_set(err, "listing its extended attributes: %m");
    if (fremovexattr(fd, ACL_ATTRIBUTE) != 0 && errno != ENODATA && errno != ENOTSUP)
        return kg_error_set(err, "it would gain its folder's default ACL: %m");
    for (ssize_t at = 0; at < size; at += (ssize_t)strlen(names + at) + 1) {
        if (!copy_attribute(path, fd, names + at))
            return kg_error_set(err, "its extended attribute %s cannot be kept: %m", names + at);
    }
    return KG_OK;
}

/* The new file starts with mode 0600, which also disables an ACL that it inherits. The mode comes
 * last, because its group bits would open the file to the wrong group until the owner and the ACL
 * are in place. */
static enum kg_result fill(int fd, const char *path, const struct stat *old,
                           const struct kg_buffer *text, struct kg_error *err)
{
    struct stat filled;

    if (!kg_descriptor_write(fd, text->data, text->length))
        return kg_error_set(err, "writing its new text: %m");
    if (fchown(fd, old->st_uid, old->st_gid) != 0)
        return kg_error_set(err, "its owner and group cannot be kept: %m");
    if (copy_attributes(path, fd, err) != KG_OK)
        return KG_FAILED;
    /* For a user outside the file's group, fchmod drops the set-group-ID bit and succeeds. */
    if (fchmod(fd, old->st_mode & ALLPERMS) != 0 || fstat(fd, &filled) != 0 ||
        filled.st_mode != old->st_mode)
        return kg_error_set(err, "its mode cannot be kept");
    return fsync(fd) == 0 ? KG_OK : kg_error_set(err, "writing its new text: %m");
}

static int create(const char *path)
{
    return open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
}

static enum kg_result write_over(const char *path, const struct kg_buffer *text,
                                 struct kg_arena *arena, struct kg_error *err)
{
    struct stat old;

    if (stat(path, &old) != 0)
        return kg_error_set(err, "finding it: %m");
    if (!(old.st_mode & S_IWUSR) || faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0)
        return kg_error_set(err, "it is read-only");
    if (old.st_nlink > 1)
        return kg_error_set(err, "it has other hard links, which would keep the old text");

    /* The name follows from the file, so the next run removes what a killed one left. */
    const char *temporary =
        kg_arena_printf(arena, "%.*s.kernelgate-fix-%ju", (int)(kg_path_name(path) - path), path,
                        (uintmax_t)old.st_ino);
    int fd = create(temporary);
    if (fd < 0 && errno == EEXIST && unlink(temporary) == 0)
        fd = create(temporary);
    if (fd < 0)
        return kg_error_set(err, "making a file beside it: %m");
    enum kg_result result = fill(fd, path, &old, text, err);
    close(fd);
    if (result == KG_OK && rename(temporary, path) != 0)
        result = kg_error_set(err, "putting its new text in place: %m");
    if (result != KG_OK)
        unlink(temporary);
    return result;
}

static enum kg_result replace(const char *path, const struct kg_replacement *replacement,
                              struct kg_arena *arena, struct kg_error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    enum kg_result result = KG_NOT_FOUND;

    if (fd < 0)
        return kg_error_set(err, "opening it: %m");
    /* Another run, or another thread by way of a link, may be at the same file. */
    flock(fd, LOCK_EX);
    if (holds(path, replacement->old_text))
        result = write_over(path, replacement->new_text, arena, err);
    else if (!holds(path, replacement->new_text))
        result = kg_error_set(err, "it was changed meanwhile");
    close(fd);
    return result;
}

enum kg_result kg_replace_text(const struct kg_tree *tree, const char *name,
                               const struct kg_replacement *replacement, struct kg_error *err)
{
    struct kg_arena arena = { 0 };
    const char *top = kg_arena_printf(&arena, "%s/%s", tree->boundary, tree->path);
    char real_top[PATH_MAX], real_path[PATH_MAX];
    enum kg_result result;

    if (!realpath(top, real_top) || !realpath(kg_path_join(&arena, top, name), real_path))
        result = kg_error_set(err, "finding it: %m");
    else if (!kg_path_below(real_top, real_path))
        result = kg_error_set(err, "it is a link to a file outside the target");
    else
        result = replace(real_path, replacement, &arena, err);
    kg_arena_free(&arena);
    return result;
}
