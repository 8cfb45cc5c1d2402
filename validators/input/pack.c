#include "validators/input/pack.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "validators/base/parallel.h"
#include "validators/base/path.h"
#include "validators/base/text.h"

enum { BLOCK_BYTES = 256 * 1024 };

/* One thread reads the files, and cannot keep more compressors busy than this. */
enum { MAX_THREADS = 4 };

struct kg_pack_entry {
    const char *name;
    struct kg_tree source;
    mode_t type;
    const char *link; /* NULL for a link to a folder, until its place is known */
};

/* A folder that is packed with all below it. */
struct kg_pack_root {
    const char *real_path, *name;
};

/* The values in pack->names. A parent is a folder that is there only to hold something else. */
static const char is_parent[] = "parent", is_packed[] = "packed", is_link[] = "link";

/* Absolute, so outside any upload. */
static const char nowhere[] = "/dangling";

static const char *path_of(const struct kg_pack *pack, const struct kg_tree *tree)
{
    return kg_path_join(pack->arena, tree->boundary, tree->path);
}

static enum kg_result cannot_read(const struct kg_pack_entry *entry, struct kg_error *err)
{
    return kg_error_set(err, "cannot read %s: %s", entry->name, err->message);
}

/* A name at the top that nothing else uses. */
static const char *spare_name(struct kg_pack *pack)
{
    const char *name;

    do
        name = kg_arena_printf(pack->arena, ".elsewhere-%u", ++pack->spare_count);
    while (kg_map_get(&pack->names, name));
    return name;
}

static void push(struct kg_pack *pack, struct kg_pack_entry entry)
{
    kg_map_put(&pack->names, pack->arena, entry.name, entry.type == AE_IFLNK ? is_link : is_packed);
    KG_PUSH(pack->arena, &pack->entries, entry);
}

static enum kg_result add_folder(struct kg_pack *pack, struct kg_pack_entry folder,
                                 struct kg_error *err)
{
    struct kg_entries found;

    push(pack, folder);
    if (kg_tree_list(&folder.source, ".", pack->arena, &found, err) != KG_OK)
        return cannot_read(&folder, err);
    for (const struct kg_entry *item = found.items; found.count--; item++) {
        struct kg_pack_entry entry = { kg_path_join(pack->arena, folder.name, item->name),
                                       kg_tree_at(&folder.source, pack->arena, item->name),
                                       item->kind == KG_FILE ? AE_IFREG : AE_IFLNK,
                                       item->kind == KG_FOLDER ? NULL : nowhere };
        const char *taken = kg_map_get(&pack->names, entry.name);
        if (strcmp(item->name, ".git") == 0 || (taken && taken != is_parent))
            continue;
        if (item->kind == KG_FOLDER && (!item->is_link || taken))
            entry.type = AE_IFDIR;
        if (entry.type != AE_IFDIR)
            push(pack, entry);
        else if (add_folder(pack, entry, err) != KG_OK)
            return KG_FAILED;
    }
    return KG_OK;
}

static const char *real_path_of(struct kg_pack *pack, const struct kg_pack_entry *entry,
                                struct kg_error *err)
{
    char resolved[PATH_MAX];

    if (realpath(path_of(pack, &entry->source), resolved))
        return kg_arena_strdup(pack->arena, resolved);
    kg_error_set(err, "%m");
    cannot_read(entry, err);
    return NULL;
}

static enum kg_result add_root(struct kg_pack *pack, struct kg_pack_entry folder,
                               struct kg_error *err)
{
    const char *real_path = real_path_of(pack, &folder, err);

    if (!real_path)
        return KG_FAILED;
    KG_PUSH(pack->arena, &pack->roots, (struct kg_pack_root){ real_path, folder.name });
    return add_folder(pack, folder, err);
}

static bool passes_through_link(const struct kg_pack *pack, const char *name)
{
    for (; strcmp(name, ".") != 0; name = kg_path_folder(pack->arena, name)) {
        if (kg_map_get(&pack->names, name) == is_link)
            return true;
    }
    return false;
}

enum kg_result kg_pack_add(struct kg_pack *pack, const struct kg_tree *tree, const char **name,
                           struct kg_error *err)
{
    enum kg_kind kind = kg_tree_kind(tree, ".");

    if (!*name || passes_through_link(pack, *name))
        *name = kg_path_join(pack->arena, spare_name(pack), kg_tree_name(tree));
    if (kg_map_get(&pack->names, *name) == is_packed || kind == KG_ABSENT)
        return KG_OK;
    for (const char *above = *name; strchr(above, '/');) {
        above = kg_path_folder(pack->arena, above);
        if (!kg_map_get(&pack->names, above))
            kg_map_put(&pack->names, pack->arena, above, is_parent);
    }
    if (kind == KG_FOLDER)
        return add_root(pack, (struct kg_pack_entry){ *name, *tree, AE_IFDIR, NULL }, err);
    push(pack, (struct kg_pack_entry){ *name, *tree, AE_IFREG, NULL });
    return KG_OK;
}

/* Where in the archive the folder is that a link leads to; it is added if need be. */
static const char *destination_of(struct kg_pack *pack, struct kg_pack_entry link,
                                  struct kg_error *err)
{
    const char *real_path = real_path_of(pack, &link, err);
    bool takes_content = pack->takes_linked_folders;

    if (!real_path)
        return NULL;
    for (size_t i = 0; i < pack->roots.count; i++) {
        const char *below = kg_path_below(pack->roots.items[i].real_path, real_path);
        if (below)
            return kg_path_join(pack->arena, pack->roots.items[i].name, below);
    }
    /* A link to what lies above the target could bring the whole disk. */
    if (kg_path_below(real_path, pack->roots.items[0].real_path))
        takes_content = false;
    struct kg_pack_entry folder = { spare_name(pack), link.source, AE_IFDIR, NULL };
    if (!takes_content)
        push(pack, folder);
    return !takes_content || add_root(pack, folder, err) == KG_OK ? folder.name : NULL;
}

static enum kg_result resolve_links(struct kg_pack *pack, struct kg_error *err)
{
    for (size_t i = 0; i < pack->entries.count; i++) {
        struct kg_pack_entry entry = pack->entries.items[i];
        if (entry.type != AE_IFLNK || entry.link)
            continue;
        const char *link = destination_of(pack, entry, err);
        if (!link)
            return KG_FAILED;
        for (const char *slash = entry.name; (slash = strchr(slash, '/')); slash++)
            link = kg_path_join(pack->arena, "..", link);
        pack->entries.items[i].link = link;
    }
    return KG_OK;
}

static enum kg_result cannot_write(struct archive *writer, struct kg_error *err)
{
    int code = archive_errno(writer);
    return kg_error_set(err, "writing the archive: %s",
                        code > 0 ? strerror(code) : archive_error_string(writer));
}

static enum kg_result write_header(struct archive *writer, const struct kg_pack_entry *entry,
                                   uint64_t size, struct kg_error *err)
{
    struct archive_entry *header = archive_entry_new();

    archive_entry_copy_pathname(header, entry->name);
    archive_entry_set_mode(header, entry->type | (entry->type == AE_IFREG ? 0644 : 0755));
    archive_entry_set_size(header, (la_int64_t)size);
    if (entry->type == AE_IFLNK)
        archive_entry_copy_symlink(header, entry->link);
    int code = archive_write_header(writer, header);
    archive_entry_free(header);
    return code == ARCHIVE_OK ? KG_OK : cannot_write(writer, err);
}

static enum kg_result write_file(struct archive *writer, const struct kg_pack_entry *entry,
                                 char *block, struct kg_error *err)
{
    uint64_t left;
    int fd;

    if (kg_tree_open(&entry->source, ".", &fd, &left, err) != KG_OK)
        return cannot_read(entry, err);
    enum kg_result result = write_header(writer, entry, left, err);
    while (result == KG_OK && left > 0) {
        ssize_t got = read(fd, block, left < BLOCK_BYTES ? left : BLOCK_BYTES);
        if (got <= 0) {
            kg_error_set(err, "%s", got ? strerror(errno) : "it shrank meanwhile");
            result = cannot_read(entry, err);
        } else if (archive_write_data(writer, block, (size_t)got) != got) {
            result = cannot_write(writer, err);
        }
        left -= (uint64_t)got;
    }
    close(fd);
    return result;
}

static enum kg_result write_entries(const struct kg_pack *pack, struct archive *writer,
                                    struct kg_error *err)
{
    char *block = kg_arena_alloc(pack->arena, BLOCK_BYTES, 1);

    for (size_t i = 0; i < pack->entries.count; i++) {
        const struct kg_pack_entry *entry = &pack->entries.items[i];
        if ((entry->type == AE_IFREG ? write_file(writer, entry, block, err)
                                     : write_header(writer, entry, 0, err)) != KG_OK)
            return KG_FAILED;
        kg_watcher_tell(&pack->watcher, "packing", i + 1, pack->entries.count);
    }
    return archive_write_close(writer) == ARCHIVE_OK ? KG_OK : cannot_write(writer, err);
}

/* On logic files, level 1 takes a third less time than the default, for a sixth more bytes. Older
 * libraries refuse threads, and are then only slower. */
static bool add_compressor(struct archive *writer, struct kg_arena *arena)
{
    const char *threads = kg_arena_printf(arena, "%u", MIN(kg_parallel_cores(), MAX_THREADS));

    if (archive_write_add_filter_zstd(writer) != ARCHIVE_OK)
        return false;
    archive_write_set_filter_option(writer, "zstd", "compression-level", "1");
    archive_write_set_filter_option(writer, "zstd", "threads", threads);
    return true;
}

enum kg_result kg_pack_write(struct kg_pack *pack, int fd, struct kg_error *err)
{
    if (resolve_links(pack, err) != KG_OK)
        return KG_FAILED;
    struct archive *writer = archive_write_new();
    /* GNU's format keeps a name's bytes, where pax would convert them. */
    bool opened = archive_write_set_format_gnutar(writer) == ARCHIVE_OK &&
                  add_compressor(writer, pack->arena) &&
                  archive_write_open_fd(writer, fd) == ARCHIVE_OK;
    enum kg_result result = opened ? write_entries(pack, writer, err) : cannot_write(writer, err);
    archive_write_free(writer);
    return result;
}
