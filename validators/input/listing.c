#include "validators/input/listing.h"

#include <archive.h>
#include <archive_entry.h>
#include <unistd.h>

enum { BLOCK_BYTES = 64 * 1024 };

struct archive *kg_listing_new_reader(void)
{
    struct archive *reader = archive_read_new();

    archive_read_support_filter_gzip(reader);
    archive_read_support_filter_bzip2(reader);
    archive_read_support_filter_xz(reader);
    archive_read_support_filter_zstd(reader);
    archive_read_support_filter_lz4(reader);
    archive_read_support_format_tar(reader);
    archive_read_support_format_zip(reader);
    return reader;
}

static void read_names(struct archive *reader, struct kg_unpack_limits limits,
                       struct kg_arena *arena, struct kg_entries *entries)
{
    struct archive_entry *header;
    uint64_t bytes = 0;

    while (entries->count < (uint64_t)limits.max_entries && bytes <= (uint64_t)limits.max_bytes) {
        int code = archive_read_next_header(reader, &header);
        if (code != ARCHIVE_OK && code != ARCHIVE_WARN)
            return;
        const char *name = archive_entry_pathname(header);
        bytes += (uint64_t)archive_entry_size(header);
        KG_PUSH(arena, entries,
                (struct kg_entry){ .name = kg_arena_strdup(arena, name ? name : ""),
                                   .kind = archive_entry_filetype(header) == AE_IFDIR ? KG_FOLDER
                                                                                      : KG_FILE });
    }
}

void kg_listing_read(const struct kg_tree *archive, struct kg_unpack_limits limits,
                     struct kg_arena *arena, struct kg_entries *entries)
{
    struct kg_error unused;
    uint64_t size;
    int fd;

    if (kg_tree_open(archive, ".", &fd, &size, &unused) != KG_OK)
        return;
    struct archive *reader = kg_listing_new_reader();
    if (archive_read_open_fd(reader, fd, BLOCK_BYTES) == ARCHIVE_OK)
        read_names(reader, limits, arena, entries);
    archive_read_free(reader);
    close(fd);
}
