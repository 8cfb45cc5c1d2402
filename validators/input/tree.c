#include "validators/input/tree.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <linux/openat2.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "validators/base/path.h"

struct kg_tree kg_tree_local(struct kg_arena *arena, const char *path)
{
    const char *normal = kg_path_normalise(arena, path);
    char resolved[PATH_MAX];

    /* Links keep their names, unless ".." makes the meaning depend on where they lead. */
    bool keeps_name = strcmp(kg_path_name(normal), "..") != 0;
    if (kg_path_has_component(path, "..") &&
        realpath(keeps_name ? kg_path_folder(arena, normal) : normal, resolved))
        path = kg_path_join(arena, resolved, keeps_name ? kg_path_name(normal) : ".");
    else if (*path != '/' && getcwd(resolved, sizeof resolved))
        path = kg_path_join(arena, resolved, path);
    return (struct kg_tree){ "/", kg_path_normalise(arena, path + strspn(path, "/")), NULL };
}

struct kg_tree kg_tree_at(const struct kg_tree *tree, struct kg_arena *arena, const char *name)
{
    const char *path = kg_path_normalise(arena, kg_path_join(arena, tree->path, name));
    return (struct kg_tree){ tree->boundary, path, tree->excluded };
}

bool kg_tree_parent(const struct kg_tree *tree, struct kg_arena *arena, struct kg_tree *parent)
{
    if (strcmp(tree->path, ".") == 0)
        return false;
    *parent = (struct kg_tree){ tree->boundary, kg_path_folder(arena, tree->path), tree->excluded };
    return true;
}

const char *kg_tree_name(const struct kg_tree *tree)
{
    return strcmp(tree->path, ".") == 0 ? "" : kg_path_name(tree->path);
}

bool kg_tree_excludes(const struct kg_tree *tree, const char *real_path)
{
    for (size_t i = 0; tree->excluded && i < tree->excluded->count; i++) {
        if (kg_path_below(tree->excluded->items[i], real_path))
            return true;
    }
    return false;
}

static bool is_spelt_as_excluded(const struct kg_tree *tree, const char *path)
{
    struct kg_arena arena = { 0 };
    bool excluded = tree->excluded && kg_tree_excludes(tree, kg_path_normalise(&arena, path));

    kg_arena_free(&arena);
    return excluded;
}

static int open_without_links(const char *path, int flags)
{
    struct open_how how = { .flags = (uint64_t)flags, .resolve = RESOLVE_NO_SYMLINKS };
    return (int)syscall(__NR_openat2, AT_FDCWD, path, &how, sizeof how);
}

/* Like open(2). Most paths hold no link, and the kernel confirms that in one call. */
static int open_inside(const struct kg_tree *tree, const char *name, int flags)
{
    char path[PATH_MAX], resolved[PATH_MAX];
    bool is_self = strcmp(name, ".") == 0;

    flags |= O_CLOEXEC;
    if (snprintf(path, sizeof path, "%s/%s%s%s", tree->boundary, tree->path, is_self ? "" : "/",
                 is_self ? "" : name) >= (int)sizeof path) {
        errno = ENAMETOOLONG;
        return -1;
    }
    if (strcmp(tree->boundary, "/") == 0 && !tree->excluded)
        return open(path, flags);
    if (!kg_path_has_component(path, "..") && !is_spelt_as_excluded(tree, path)) {
        int fd = open_without_links(path, flags);
        if (fd >= 0 || (errno != ELOOP && errno != ENOSYS && errno != EPERM))
            return fd;
    }
    /* Every failure gets the same answer, so that a link cannot probe what lies outside. */
    if (!realpath(path, resolved) || !kg_path_below(tree->boundary, resolved) ||
        kg_tree_excludes(tree, resolved)) {
        errno = ENOENT;
        return -1;
    }
    int fd = open_without_links(resolved, flags);
    return fd < 0 && (errno == ENOSYS || errno == EPERM) ? open(resolved, flags | O_NOFOLLOW) : fd;
}

static enum kg_result failure_of(int code, struct kg_error *err)
{
    kg_error_set(err, "%s", strerror(code));
    return code == ENOENT || code == ENOTDIR ? KG_NOT_FOUND : KG_FAILED;
}

enum kg_kind kg_tree_kind(const struct kg_tree *tree, const char *name)
{
    struct stat status;
    int fd = open_inside(tree, name, O_PATH);

    if (fd < 0)
        return KG_ABSENT;
    int failed = fstat(fd, &status);
    close(fd);
    if (failed)
        return KG_ABSENT;
    if (S_ISDIR(status.st_mode))
        return KG_FOLDER;
    return S_ISREG(status.st_mode) ? KG_FILE : KG_SPECIAL;
}

bool kg_tree_has_entry(const struct kg_tree *tree, const char *name)
{
    struct kg_arena arena = { 0 };
    struct kg_tree entry = kg_tree_at(tree, &arena, name), folder = entry;
    struct stat status;

    kg_tree_parent(&entry, &arena, &folder);
    int fd = open_inside(&folder, ".", O_PATH | O_DIRECTORY);
    bool found =
        fd >= 0 && fstatat(fd, kg_path_name(entry.path), &status, AT_SYMLINK_NOFOLLOW) == 0;
    found = found || errno == EACCES;
    if (fd >= 0)
        close(fd);
    kg_arena_free(&arena);
    return found;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const struct kg_entry *)a)->name, ((const struct kg_entry *)b)->name);
}

static struct kg_entry entry_of(const struct kg_tree *tree, DIR *folder, const struct dirent *found,
                                const char *path)
{
    struct stat status;
    int type = found->d_type;

    if (type == DT_UNKNOWN &&
        fstatat(dirfd(folder), found->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0)
        type = IFTODT(status.st_mode);
    if (type == DT_REG || type == DT_DIR)
        return (struct kg_entry){ .name = path, .kind = type == DT_REG ? KG_FILE : KG_FOLDER };
    return (struct kg_entry){ path, kg_tree_kind(tree, path), .is_link = type == DT_LNK };
}

/* Appends a folder's entries, named relative to the tree. */
static enum kg_result append_entries(const struct kg_tree *tree, const char *name,
                                     struct kg_arena *arena, struct kg_entries *entries,
                                     struct kg_error *err)
{
    int fd = open_inside(tree, name, O_RDONLY | O_DIRECTORY);
    if (fd < 0)
        return failure_of(errno, err);
    DIR *folder = fdopendir(fd);
    if (!folder)
        kg_memory_exhausted();

    for (;;) {
        errno = 0;
        const struct dirent *found = readdir(folder);
        if (!found)
            break;
        if (strcmp(found->d_name, ".") != 0 && strcmp(found->d_name, "..") != 0)
            KG_PUSH(arena, entries,
                    entry_of(tree, folder, found, kg_path_join(arena, name, found->d_name)));
    }
    int code = errno;
    closedir(folder);
    return code ? failure_of(code, err) : KG_OK;
}

enum kg_result kg_tree_list(const struct kg_tree *tree, const char *name, struct kg_arena *arena,
                            struct kg_entries *entries, struct kg_error *err)
{
    struct kg_tree folder = kg_tree_at(tree, arena, name);

    *entries = (struct kg_entries){ 0 };
    enum kg_result result = append_entries(&folder, ".", arena, entries, err);
    KG_SORT(entries, by_name);
    return result;
}

enum kg_result kg_tree_walk(const struct kg_tree *tree, struct kg_arena *arena,
                            struct kg_entries *entries, struct kg_error *err)
{
    return kg_tree_walk_with(tree, NULL, arena, entries, err);
}

enum kg_result kg_tree_walk_with(const struct kg_tree *tree, const struct kg_texts *files,
                                 struct kg_arena *arena, struct kg_entries *entries,
                                 struct kg_error *err)
{
    struct kg_error failure;

    *entries = (struct kg_entries){ 0 };
    enum kg_result result = append_entries(tree, ".", arena, entries, err);
    for (size_t i = 0; i < entries->count; i++) {
        struct kg_entry entry = entries->items[i];
        if (entry.kind == KG_FOLDER && !entry.is_link &&
            append_entries(tree, entry.name, arena, entries, &failure) != KG_OK)
            entries->items[i].failure = kg_arena_strdup(arena, failure.message);
    }
    for (size_t i = 0; files && i < files->count; i++) {
        const char *name = kg_path_below(tree->path, files->items[i]);
        if (name)
            KG_PUSH(arena, entries,
                    (struct kg_entry){ kg_arena_strdup(arena, name), .kind = KG_FILE });
    }
    KG_SORT(entries, by_name);
    return result;
}

enum kg_result kg_tree_open(const struct kg_tree *tree, const char *name, int *fd, uint64_t *size,
                            struct kg_error *err)
{
    struct stat status;

    *size = 0;
    /* Without O_NONBLOCK, opening a FIFO waits for a writer. */
    *fd = open_inside(tree, name, O_RDONLY | O_NONBLOCK | O_NOCTTY);
    if (*fd < 0)
        return failure_of(errno, err);
    if (fstat(*fd, &status) != 0 || !S_ISREG(status.st_mode)) {
        close(*fd);
        *fd = -1;
        return kg_error_set(err, "Not a regular file");
    }
    *size = (uint64_t)status.st_size;
    return KG_OK;
}

static enum kg_result read_and_close(int fd, size_t size, struct kg_buffer *content,
                                     struct kg_error *err)
{
    ssize_t got = 1;

    content->length = 0;
    char *bytes = kg_buffer_reserve(content, size + KG_READ_PADDING);
    while (content->length < size &&
           (got = read(fd, bytes + content->length, size - content->length)) > 0)
        content->length += (size_t)got;
    enum kg_result result = got < 0 ? failure_of(errno, err) : KG_OK;
    memset(bytes + content->length, 0, KG_READ_PADDING);
    close(fd);
    return result;
}

enum kg_result kg_tree_read(const struct kg_tree *tree, const char *name, uint64_t max_bytes,
                            struct kg_buffer *content, struct kg_error *err)
{
    uint64_t size;
    int fd;

    enum kg_result result = kg_tree_open(tree, name, &fd, &size, err);
    if (result != KG_OK)
        return result;
    if (size > max_bytes) {
        close(fd);
        return kg_error_set(err, "The file has %" PRIu64 " bytes; the limit is %" PRIu64, size,
                            max_bytes);
    }
    return read_and_close(fd, size, content, err);
}

enum kg_result kg_tree_read_start(const struct kg_tree *tree, const char *name, uint64_t max_bytes,
                                  struct kg_buffer *content, struct kg_error *err)
{
    uint64_t size;
    int fd;

    enum kg_result result = kg_tree_open(tree, name, &fd, &size, err);
    if (result != KG_OK)
        return result;
    return read_and_close(fd, size < max_bytes ? size : max_bytes, content, err);
}
