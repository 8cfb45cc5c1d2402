#include "validators/input/pack.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "validators/base/path.h"
#include "validators/base/text.h"
#include "validators/input/compress.h"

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

static bool goes_first(const struct kg_pack *pack, const struct kg_pack_entry *entry)
{
    for (size_t i = 0; i < pack->first.count; i++) {
        if (kg_path_below(pack->first.items[i], entry->name))
            return true;
    }
    return false;
}

/* How far the tar has come. */
struct tar {
    const struct kg_pack *pack;
    KG_VECTOR(const struct kg_pack_entry *) entries;
    size_t begun_count;
    int fd;        /* of the last entry, or -1 */
    uint64_t left; /* of that file */
    struct archive *writer;
    struct kg_buffer *piece; /* where the writer's bytes go */
};

static la_ssize_t add_to_piece(struct archive *writer, void *argument, const void *bytes,
                               size_t size)
{
    struct kg_buffer *piece = ((struct tar *)argument)->piece;

    (void)writer;
    /* A file's data has been read into its place already. */
    if (piece->data && bytes == piece->data + piece->length)
        piece->length += size;
    else
        kg_buffer_append(piece, bytes, size);
    return (la_ssize_t)size;
}

static enum kg_result cannot_write(struct archive *writer, struct kg_error *err)
{
    return kg_error_set(err, "writing the archive: %s", archive_error_string(writer));
}

static enum kg_result begin_entry(struct tar *tar, struct kg_error *err)
{
    const struct kg_pack_entry *entry = tar->entries.items[tar->begun_count++];

    if (tar->fd >= 0)
        close(tar->fd);
    tar->fd = -1;
    if (entry->type == AE_IFREG &&
        kg_tree_open(&entry->source, ".", &tar->fd, &tar->left, err) != KG_OK)
        return cannot_read(entry, err);
    kg_watcher_tell(&tar->pack->watcher, "packing", tar->begun_count, tar->entries.count);

    struct archive_entry *header = archive_entry_new();
    archive_entry_copy_pathname(header, entry->name);
    archive_entry_set_mode(header, entry->type | (entry->type == AE_IFREG ? 0644 : 0755));
    archive_entry_set_size(header, (la_int64_t)tar->left);
    if (entry->type == AE_IFLNK)
        archive_entry_copy_symlink(header, entry->link);
    int code = archive_write_header(tar->writer, header);
    archive_entry_free(header);
    return code == ARCHIVE_OK ? KG_OK : cannot_write(tar->writer, err);
}

static enum kg_result add_data(struct tar *tar, struct kg_error *err)
{
    size_t size = MIN(tar->left, KG_COMPRESS_PIECE_BYTES - tar->piece->length);
    char *place = kg_buffer_reserve(tar->piece, size);
    ssize_t got = read(tar->fd, place, size);

    if (got <= 0) {
        kg_error_set(err, "%s", got ? strerror(errno) : "it shrank meanwhile");
        return cannot_read(tar->entries.items[tar->begun_count - 1], err);
    }
    tar->left -= (uint64_t)got;
    return archive_write_data(tar->writer, place, (size_t)got) == got
               ? KG_OK
               : cannot_write(tar->writer, err);
}

static enum kg_result fill_piece(void *argument, struct kg_buffer *piece, struct kg_error *err)
{
    struct tar *tar = argument;
    enum kg_result result = KG_OK;

    tar->piece = piece;
    while (result == KG_OK && piece->length < KG_COMPRESS_PIECE_BYTES) {
        /* Closing it again adds nothing. */
        if (tar->left == 0 && tar->begun_count == tar->entries.count)
            return archive_write_close(tar->writer) == ARCHIVE_OK ? KG_OK
                                                                  : cannot_write(tar->writer, err);
        result = tar->left ? add_data(tar, err) : begin_entry(tar, err);
    }
    return result;
}

static void order_entries(struct tar *tar)
{
    const struct kg_pack *pack = tar->pack;

    for (int round = 0; round < 2; round++) {
        for (size_t i = 0; i < pack->entries.count; i++) {
            if (goes_first(pack, &pack->entries.items[i]) == (round == 0))
                KG_PUSH(pack->arena, &tar->entries, &pack->entries.items[i]);
        }
    }
}

enum kg_result kg_pack_write(struct kg_pack *pack, int fd, struct kg_error *err)
{
    if (resolve_links(pack, err) != KG_OK)
        return KG_FAILED;
    struct tar tar = { pack, .fd = -1, .writer = archive_write_new() };
    order_entries(&tar);
    /* GNU's format keeps a name's bytes, where pax would convert them. */
    bool opened = archive_write_set_format_gnutar(tar.writer) == ARCHIVE_OK &&
                  archive_write_set_bytes_per_block(tar.writer, 0) == ARCHIVE_OK &&
                  archive_write_open(tar.writer, &tar, NULL, add_to_piece, NULL) == ARCHIVE_OK;
    enum kg_result result =
        opened ? kg_compress_pieces(fd, fill_piece, &tar, err) : cannot_write(tar.writer, err);
    /* After a failure, freeing the writer would otherwise write the rest. */
    archive_write_fail(tar.writer);
    archive_write_free(tar.writer);
    if (tar.fd >= 0)
        close(tar.fd);
    return result;
}
