#include "validators/input/folder_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "validators/base/map.h"
#include "validators/base/path.h"
#include "validators/base/text.h"

/* Leaves room for the folder's own path within PATH_MAX, so all that is made can be removed. */
enum { MAX_NAME_BYTES = 2048 };

struct link {
    const char *name, *target;
};

struct kg_writer {
    int fd;
    const char *folder;
    struct kg_unpacking *unpacking;
    const char *source;    /* stands for the current source, by its address alone */
    struct kg_map sources; /* the source that gave each file and link */
    const char *clash;
    struct kg_arena arena, scratch;
    KG_VECTOR(struct link) symlinks;
    struct kg_map targets; /* by name, the target of a symbolic link that is its last entry */
    /* Empty files that stand for refused hard links. They are filled late, because in a cpio it is
     * the last name of a file that brings its data. */
    KG_VECTOR(struct link) copies;
    struct kg_map originals; /* the target of each of those, by its name */
};

struct kg_writer *kg_writer_new(const char *folder, struct kg_unpacking *unpacking,
                                struct kg_error *err)
{
    int fd = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (fd < 0) {
        kg_error_set(err, "opening the folder to unpack into: %m");
        return NULL;
    }
    struct kg_writer *writer = kg_memory_alloc(1, sizeof *writer);
    *writer = (struct kg_writer){ .fd = fd, .unpacking = unpacking };
    writer->source = writer->folder = kg_arena_strdup(&writer->arena, folder);
    return writer;
}

const struct kg_unpacking *kg_writer_unpacking(const struct kg_writer *writer)
{
    return writer->unpacking;
}

void kg_writer_begin_source(struct kg_writer *writer)
{
    writer->source = kg_arena_alloc(&writer->arena, 1, 1);
}

const char *kg_writer_clash(const struct kg_writer *writer)
{
    return writer->clash;
}

const char *kg_writer_show(const struct kg_writer *writer, const char *name)
{
    return writer->unpacking->withholds_names ? KG_REDACTED : name;
}

void kg_writer_free(struct kg_writer *writer)
{
    if (!writer)
        return;
    close(writer->fd);
    kg_arena_free(&writer->arena);
    kg_arena_free(&writer->scratch);
    free(writer);
}

enum kg_result kg_writer_require_room(const struct kg_writer *writer, int64_t bytes,
                                      int64_t entries, struct kg_error *err)
{
    const struct kg_unpacking *unpacking = writer->unpacking;

    if (bytes > unpacking->limits.max_bytes - unpacking->bytes)
        return kg_error_set(err, "it unpacks to more than %" PRId64 " bytes (--max-unpacked-bytes)",
                            unpacking->limits.max_bytes);
    if (entries > unpacking->limits.max_entries - unpacking->entries)
        return kg_error_set(err, "it has more than %" PRId64 " entries (--max-entries)",
                            unpacking->limits.max_entries);
    return KG_OK;
}

enum kg_result kg_writer_count(struct kg_writer *writer, int64_t bytes, int64_t entries,
                               struct kg_error *err)
{
    if (kg_writer_require_room(writer, bytes, entries, err) != KG_OK)
        return KG_FAILED;
    writer->unpacking->bytes += bytes;
    writer->unpacking->entries += entries;
    return KG_OK;
}

static enum kg_result cannot_create(const struct kg_writer *writer, const char *name,
                                    struct kg_error *err)
{
    return kg_error_set(err, "the entry %s cannot be created: %m", kg_writer_show(writer, name));
}

static enum kg_result check_name(const struct kg_writer *writer, const char *name,
                                 struct kg_error *err)
{
    if (strlen(name) > MAX_NAME_BYTES)
        return kg_error_set(err, "an entry's name is longer than %d bytes", MAX_NAME_BYTES);
    if (!kg_path_stays_below(name))
        return kg_error_set(err, "the entry %s would land outside the archive's folder",
                            kg_writer_show(writer, name));
    return KG_OK;
}

static void note_change(const struct kg_writer *writer, const char *name)
{
    const struct kg_file_sink *sink = writer->unpacking->sink;

    if (sink && name)
        sink->note_change(sink->context, name);
}

static bool make_folder(const struct kg_writer *writer, const char *name)
{
    if (mkdirat(writer->fd, name, 0700) != 0)
        return false;
    note_change(writer, name);
    return true;
}

/* Folders that the archive does not list count as entries too. */
static enum kg_result make_parents(struct kg_writer *writer, const char *name, struct kg_error *err)
{
    char *parent = kg_path_folder(&writer->scratch, name);
    struct stat status;

    if (fstatat(writer->fd, parent, &status, 0) == 0 && S_ISDIR(status.st_mode))
        return KG_OK;
    if (make_parents(writer, parent, err) != KG_OK || kg_writer_count(writer, 0, 1, err) != KG_OK)
        return KG_FAILED;
    return make_folder(writer, parent) ? KG_OK : cannot_create(writer, name, err);
}

static enum kg_result begin_entry(struct kg_writer *writer, const char **name, struct kg_error *err)
{
    if (kg_writer_count(writer, 0, 1, err) != KG_OK || check_name(writer, *name, err) != KG_OK)
        return KG_FAILED;
    kg_arena_reset(&writer->scratch);
    *name = kg_path_normalise(&writer->scratch, *name);
    return make_parents(writer, *name, err);
}

enum kg_result kg_writer_folder(struct kg_writer *writer, const char *name, struct kg_error *err)
{
    if (begin_entry(writer, &name, err) != KG_OK)
        return KG_FAILED;
    return make_folder(writer, name) || errno == EEXIST ? KG_OK : cannot_create(writer, name, err);
}

/* Records that the current source writes to this normalised name. */
static void note_source(struct kg_writer *writer, const char *name)
{
    const char *earlier = kg_map_get(&writer->sources, name);

    note_change(writer, name);
    if (!earlier)
        kg_map_put(&writer->sources, &writer->arena, name, writer->source);
    else if (earlier != writer->source && !writer->clash)
        writer->clash = kg_arena_strdup(&writer->arena, name);
}

static const char *relative_target(struct kg_writer *writer, const char *name, const char *target)
{
    struct kg_buffer path = { 0 };

    if (*target != '/')
        return kg_arena_strdup(&writer->arena, target);
    kg_buffer_puts(&path, ".");
    for (const char *slash = name; (slash = strchr(slash, '/')); slash++)
        kg_buffer_puts(&path, "/..");
    kg_buffer_puts(&path, target);
    target = kg_arena_strdup(&writer->arena, path.data);
    kg_buffer_free(&path);
    return target;
}

enum kg_result kg_writer_copy(struct kg_writer *writer, int from, int to, struct kg_error *err)
{
    ssize_t copied;

    if (kg_writer_count(writer, lseek(from, 0, SEEK_END), 0, err) != KG_OK)
        return KG_FAILED;
    for (off_t offset = 0; (copied = sendfile(to, from, &offset, 1 << 30)) > 0;)
        continue;
    return copied < 0 ? kg_error_set(err, "writing the file: %m") : KG_OK;
}

static enum kg_result fill_copy(struct kg_writer *writer, const struct link *copy,
                                struct kg_error *err)
{
    int from = openat(writer->fd, copy->target, O_RDONLY | O_CLOEXEC);

    if (from < 0)
        return cannot_create(writer, copy->name, err);
    note_change(writer, copy->name);
    int to = openat(writer->fd, copy->name, O_WRONLY | O_CLOEXEC);
    enum kg_result result =
        to < 0 ? cannot_create(writer, copy->name, err) : kg_writer_copy(writer, from, to, err);
    close(from);
    close(to);
    return result;
}

static enum kg_result fill_copies(struct kg_writer *writer, struct kg_error *err)
{
    for (size_t i = 0; i < writer->copies.count; i++) {
        if (fill_copy(writer, &writer->copies.items[i], err) != KG_OK)
            return KG_FAILED;
    }
    writer->copies.count = 0;
    writer->originals = (struct kg_map){ 0 };
    return KG_OK;
}

enum kg_result kg_writer_symlink(struct kg_writer *writer, const char *name, const char *target,
                                 struct kg_error *err)
{
    if (begin_entry(writer, &name, err) != KG_OK)
        return KG_FAILED;
    if (kg_map_get(&writer->sources, name)) {
        if (fill_copies(writer, err) != KG_OK)
            return KG_FAILED;
        unlinkat(writer->fd, name, 0);
    }
    note_source(writer, name);
    struct link link = { kg_arena_strdup(&writer->arena, name),
                         relative_target(writer, name, target) };
    KG_PUSH(&writer->arena, &writer->symlinks, link);
    kg_map_put(&writer->targets, &writer->arena, name, link.target);
    return KG_OK;
}

static int create_empty(const struct kg_writer *writer, const char *name)
{
    return openat(writer->fd, name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
}

static bool plan_copy(struct kg_writer *writer, const char *name, const char *target)
{
    int fd = create_empty(writer, name);

    if (fd < 0)
        return false;
    close(fd);
    struct link copy = { kg_arena_strdup(&writer->arena, name),
                         kg_arena_strdup(&writer->arena, target) };
    KG_PUSH(&writer->arena, &writer->copies, copy);
    kg_map_put(&writer->originals, &writer->arena, name, copy.target);
    return true;
}

static int create(struct kg_writer *writer, const char *name, const char *same_as)
{
    if (!same_as)
        return create_empty(writer, name);
    const char *original = kg_map_get(&writer->originals, same_as);
    const char *target = original ? original : same_as;
    /* tar stores a file that it was given twice as a link to itself. The first version of Landlock
     * refuses a link between folders with EXDEV. */
    if (strcmp(same_as, name) == 0 || linkat(writer->fd, target, writer->fd, name, 0) == 0 ||
        (errno == EXDEV && plan_copy(writer, name, target)))
        return openat(writer->fd, target, O_WRONLY | O_CLOEXEC);
    return -1;
}

/* The entry has begun. */
static enum kg_result open_file(struct kg_writer *writer, const char *name, const char *same_as,
                                int *fd, struct kg_error *err)
{
    note_source(writer, name);
    if (kg_map_get(&writer->targets, name))
        kg_map_put(&writer->targets, &writer->arena, name, NULL);
    /* A hard link can carry data, which would replace that of its other name. */
    if (same_as)
        note_source(writer, same_as = kg_path_normalise(&writer->scratch, same_as));
    *fd = create(writer, name, same_as);
    /* As in tar, a repeated name replaces the earlier file, whose other names keep its data. */
    if (*fd < 0 && errno == EEXIST) {
        if (fill_copies(writer, err) != KG_OK)
            return KG_FAILED;
        if (unlinkat(writer->fd, name, 0) == 0)
            *fd = create(writer, name, same_as);
    }
    return *fd >= 0 ? KG_OK : cannot_create(writer, name, err);
}

enum kg_result kg_writer_file(struct kg_writer *writer, const char *name, const char *same_as,
                              int *fd, struct kg_error *err)
{
    if (begin_entry(writer, &name, err) != KG_OK ||
        (same_as && check_name(writer, same_as, err) != KG_OK))
        return KG_FAILED;
    return open_file(writer, name, same_as, fd, err);
}

/* Whether a file of this name could be made, and would replace nothing. */
static bool is_free(const struct kg_writer *writer, const char *name)
{
    struct stat status;

    return !kg_map_get(&writer->sources, name) && fstatat(writer->fd, name, &status, 0) != 0 &&
           errno == ENOENT;
}

enum kg_result kg_writer_offer(struct kg_writer *writer, const char *name, int *fd,
                               struct kg_error *err)
{
    const struct kg_file_sink *sink = writer->unpacking->sink;

    if (begin_entry(writer, &name, err) != KG_OK)
        return KG_FAILED;
    if (!is_free(writer, name) || !sink->take(sink->context, name))
        return open_file(writer, name, NULL, fd, err);
    kg_map_put(&writer->sources, &writer->arena, name, writer->source);
    *fd = -1;
    return KG_OK;
}

enum kg_result kg_writer_temporary(struct kg_writer *writer, int *fd, struct kg_error *err)
{
    char *path = kg_path_join(&writer->arena, writer->folder, "inner-XXXXXX");

    *fd = mkostemp(path, O_CLOEXEC);
    if (*fd < 0)
        return kg_error_set(err, "making a temporary file: %m");
    unlink(path);
    return KG_OK;
}

/* A link to a file that the sink has taken dangles, so then only its folder can be resolved. */
static const char *destination_of(struct kg_writer *writer, const struct link *link)
{
    struct kg_arena *arena = &writer->scratch;
    const char *folder = kg_path_join(arena, writer->folder, kg_path_folder(arena, link->name));
    const char *path = kg_path_normalise(arena, kg_path_join(arena, folder, link->target));
    char resolved[PATH_MAX];

    if (realpath(path, resolved))
        return kg_path_below(writer->folder, kg_arena_strdup(arena, resolved));
    if (realpath(kg_path_folder(arena, path), resolved))
        return kg_path_below(writer->folder, kg_path_join(arena, resolved, kg_path_name(path)));
    return NULL;
}

/* One link may lead through another, so all must have been made. */
static void note_links(struct kg_writer *writer)
{
    for (size_t i = 0; writer->unpacking->sink && i < writer->symlinks.count; i++) {
        kg_arena_reset(&writer->scratch);
        note_change(writer, writer->symlinks.items[i].name);
        note_change(writer, destination_of(writer, &writer->symlinks.items[i]));
    }
}

enum kg_result kg_writer_finish(struct kg_writer *writer, struct kg_error *err)
{
    if (fill_copies(writer, err) != KG_OK)
        return KG_FAILED;
    for (size_t i = 0; i < writer->symlinks.count; i++) {
        const struct link *link = &writer->symlinks.items[i];
        if (kg_map_get(&writer->targets, link->name) == link->target &&
            symlinkat(link->target, writer->fd, link->name) != 0)
            return cannot_create(writer, link->name, err);
    }
    note_links(writer);
    return KG_OK;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    remove(path);
    return 0;
}

void kg_writer_remove(const char *folder)
{
    enum { OPEN_FOLDERS = 16 };
    nftw(folder, remove_entry, OPEN_FOLDERS, FTW_DEPTH | FTW_PHYS);
}
