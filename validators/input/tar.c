#include "validators/input/tar.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "validators/input/private.h"

enum kg_result kg_tar_cannot_read(const struct kg_tar_entry *entry, struct kg_error *err)
{
    return kg_error_set(err, "cannot read %s: %s", entry->name, err->message);
}

/* How far the tar has come. */
struct tar {
    struct kg_tar_entries entries;
    const struct kg_watcher *watcher;
    size_t begun_count;
    int fd;        /* of the last entry, or -1 */
    uint64_t left; /* of that file */
    struct archive *writer;
    struct kg_buffer *piece; /* where the writer's bytes go; NULL at the end */
};

static la_ssize_t add_to_piece(struct archive *writer, void *argument, const void *bytes,
                               size_t size)
{
    struct kg_buffer *piece = ((struct tar *)argument)->piece;

    (void)writer;
    if (!piece)
        return ARCHIVE_FATAL;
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
    const struct kg_tar_entry *entry = &tar->entries.items[tar->begun_count++];

    if (tar->fd >= 0)
        close(tar->fd);
    tar->fd = -1;
    tar->left = entry->content_length;
    if (S_ISREG(entry->type) && !entry->content &&
        kg_tree_open(&entry->source, ".", &tar->fd, &tar->left, err) != KG_OK)
        return kg_tar_cannot_read(entry, err);
    kg_watcher_tell(tar->watcher, "packing", tar->begun_count, tar->entries.count);

    struct archive_entry *header = archive_entry_new();
    archive_entry_copy_pathname(header, entry->name);
    archive_entry_set_mode(header, entry->type | (S_ISREG(entry->type) ? 0644 : 0755));
    archive_entry_set_size(header, (la_int64_t)tar->left);
    if (S_ISLNK(entry->type))
        archive_entry_copy_symlink(header, entry->link);
    int code = archive_write_header(tar->writer, header);
    archive_entry_free(header);
    return code == ARCHIVE_OK ? KG_OK : cannot_write(tar->writer, err);
}

static enum kg_result add_data(struct tar *tar, struct kg_error *err)
{
    const struct kg_tar_entry *entry = &tar->entries.items[tar->begun_count - 1];
    size_t size = MIN(tar->left, KG_COMPRESS_PIECE_BYTES - tar->piece->length);
    char *place = kg_buffer_reserve(tar->piece, size);
    ssize_t got = entry->content ? (ssize_t)size : read(tar->fd, place, size);

    if (entry->content)
        memcpy(place, entry->content + entry->content_length - tar->left, size);
    if (got <= 0) {
        kg_error_set(err, "%s", got ? strerror(errno) : "it shrank meanwhile");
        return kg_tar_cannot_read(entry, err);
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

enum kg_result kg_tar_write(struct kg_tar_entries entries, const struct kg_watcher *watcher, int fd,
                            struct kg_error *err)
{
    struct tar tar = { entries, watcher, .fd = -1, .writer = archive_write_new() };

    /* GNU's format keeps a name's bytes, where pax would convert them. */
    bool opened = archive_write_set_format_gnutar(tar.writer) == ARCHIVE_OK &&
                  archive_write_set_bytes_per_block(tar.writer, 0) == ARCHIVE_OK &&
                  archive_write_open(tar.writer, &tar, NULL, add_to_piece, NULL) == ARCHIVE_OK;
    enum kg_result result =
        opened ? kg_compress_pieces(fd, fill_piece, &tar, err) : cannot_write(tar.writer, err);
    /* After a failure, freeing the writer makes it try to write the rest. */
    tar.piece = NULL;
    archive_write_free(tar.writer);
    if (tar.fd >= 0)
        close(tar.fd);
    return result;
}
