#include "server/jobs/spool.h"

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/statvfs.h>

#include "server/files.h"
#include "validators/base/path.h"
#include "validators/base/text.h"
#include "validators/input/folder_writer.h"
#include "validators/input/tree.h"

/* Nothing with another name is ever removed: the folder may have had another use. */
#define FOLDER_PREFIX "run-"

/* Uploads must leave a twentieth of the disk free, up to this size. On a full disk the database
 * could not store the verdicts that let them be removed. */
enum { MAX_RESERVE_BYTES = 256 << 20, RESERVE_SHARE = 20 };

struct kg_spool {
    const char *path;
    int64_t max_bytes;
    _Atomic int64_t bytes;
};

struct kg_spool *kg_spool_new(const char *data_dir, int64_t max_bytes, struct kg_arena *arena,
                              struct kg_error *err)
{
    struct kg_spool *spool = kg_arena_alloc(arena, 1, sizeof *spool);
    const char *path = kg_path_join(arena, data_dir, "spool");

    /* The spool may be a link to another disk, and a boundary must be free of links. */
    char *real = (mkdir(path, 0700) == 0 || errno == EEXIST) && kg_files_sync(data_dir)
                     ? realpath(path, NULL)
                     : NULL;
    if (!real) {
        kg_error_set(err, "making %s: %m", path);
        return NULL;
    }
    spool->path = kg_arena_strdup(arena, real);
    spool->max_bytes = max_bytes;
    free(real);
    return spool;
}

void kg_spool_recover(struct kg_spool *spool, const struct kg_queued_runs *queue)
{
    struct kg_arena arena = { 0 };
    struct kg_map wanted = { 0 };
    struct kg_entries entries;
    struct kg_error unused;

    for (size_t i = 0; i < queue->count; i++) {
        kg_map_add(&wanted, &arena, queue->items[i].spool);
        spool->bytes += queue->items[i].spool_bytes;
    }
    kg_tree_list(&(struct kg_tree){ spool->path, ".", NULL }, ".", &arena, &entries, &unused);
    for (size_t i = 0; i < entries.count; i++) {
        const char *name = entries.items[i].name;
        if (kg_map_get(&wanted, name))
            kg_writer_remove(kg_spool_work(kg_spool_folder(spool, name, &arena), &arena));
        else if (kg_text_starts_with(name, FOLDER_PREFIX))
            kg_spool_remove(spool, name, 0);
    }
    kg_arena_free(&arena);
}

const char *kg_spool_add(struct kg_spool *spool, struct kg_arena *arena)
{
    const char *folder = mkdtemp(kg_path_join(arena, spool->path, FOLDER_PREFIX "XXXXXX"));
    return folder ? kg_path_name(folder) : NULL;
}

bool kg_spool_sync(const struct kg_spool *spool, const char *name, struct kg_arena *arena)
{
    return kg_files_sync(kg_spool_folder(spool, name, arena)) && kg_files_sync(spool->path);
}

void kg_spool_remove(struct kg_spool *spool, const char *name, int64_t bytes)
{
    struct kg_arena arena = { 0 };

    kg_writer_remove(kg_spool_folder(spool, name, &arena));
    spool->bytes -= bytes;
    kg_arena_free(&arena);
}

int64_t kg_spool_used(const struct kg_spool *spool)
{
    return spool->bytes;
}

bool kg_spool_disk_has_room(const struct kg_spool *spool, int64_t bytes)
{
    struct statvfs disk;

    /* Some file systems have no size. */
    if (statvfs(spool->path, &disk) != 0 || disk.f_blocks == 0)
        return true;
    uint64_t reserve = disk.f_blocks * disk.f_frsize / RESERVE_SHARE;
    if (reserve > MAX_RESERVE_BYTES)
        reserve = MAX_RESERVE_BYTES;
    errno = ENOSPC;
    return disk.f_bavail * disk.f_frsize >= reserve + (uint64_t)(bytes > 0 ? bytes : 0);
}

bool kg_spool_take(struct kg_spool *spool, int64_t bytes)
{
    if (atomic_fetch_add(&spool->bytes, bytes) + bytes <= spool->max_bytes)
        return true;
    spool->bytes -= bytes;
    return false;
}

const char *kg_spool_folder(const struct kg_spool *spool, const char *name, struct kg_arena *arena)
{
    return kg_path_join(arena, spool->path, name);
}

const char *kg_spool_request(const char *folder, struct kg_arena *arena)
{
    return kg_path_join(arena, folder, "order.json");
}

const char *kg_spool_file(const char *folder, size_t index, struct kg_arena *arena)
{
    return kg_arena_printf(arena, "%s/part-%zu", folder, index);
}

const char *kg_spool_work(const char *folder, struct kg_arena *arena)
{
    return kg_path_join(arena, folder, "work");
}
