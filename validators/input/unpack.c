#include "validators/input/unpack.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/sendfile.h>
#include <unistd.h>

#include "validators/base/path.h"
#include "validators/input/archive.h"

char *kg_unpack_temporary_name(struct kg_arena *arena)
{
    const char *folder = getenv("TMPDIR");
    return kg_path_join(arena, folder && *folder ? folder : P_tmpdir, "kernelgate-XXXXXX");
}

bool kg_unpack_recognises(const struct kg_tree *file)
{
    struct kg_error unused;
    uint64_t size;
    int fd;

    if (kg_tree_open(file, ".", &fd, &size, &unused) != KG_OK)
        return false;
    bool is_archive = kg_archive_recognises(fd);
    close(fd);
    return is_archive;
}

static enum kg_result copy_file(struct kg_writer *writer, int from, uint64_t size, const char *name,
                                struct kg_error *err)
{
    ssize_t copied;
    int to;

    if (kg_writer_spend(writer, (int64_t)size, 0, err) != KG_OK ||
        kg_writer_file(writer, name, NULL, &to, err) != KG_OK)
        return KG_FAILED;
    for (off_t offset = 0; (copied = sendfile(to, from, &offset, 1 << 30)) > 0;)
        continue;
    if (copied < 0)
        kg_error_set(err, "writing the file: %m");
    close(to);
    return copied < 0 ? KG_FAILED : KG_OK;
}

static enum kg_result place(struct kg_writer *writer, const struct kg_source *source,
                            bool *is_archive, struct kg_error *err)
{
    enum kg_result result;
    uint64_t size;
    int fd;

    if (kg_tree_open(&source->tree, ".", &fd, &size, err) != KG_OK)
        return kg_error_set(err, "it is no longer there; send it again");
    *is_archive = kg_archive_recognises(fd);
    if (*is_archive)
        result = kg_archive_unpack(fd, writer, err);
    else if (*source->name)
        result = copy_file(writer, fd, size, source->name, err);
    else
        result = kg_error_set(err, "it is not a tar, zip, .deb or .rpm archive; "
                                   "to check a single file, give its `filename`");
    close(fd);
    return result;
}

enum kg_result kg_unpack(const struct kg_unpacking *unpacking, const struct kg_sources *sources,
                         struct kg_arena *arena, const char **lone_file, struct kg_error *err)
{
    const struct kg_unpack_limits defaults = { KG_DEFAULT_MAX_UNPACKED_BYTES,
                                               KG_DEFAULT_MAX_ENTRIES };
    struct kg_writer *writer = kg_writer_new(
        unpacking->folder, unpacking->limits.max_bytes ? unpacking->limits : defaults, err);
    enum kg_result result = writer ? KG_OK : KG_FAILED;
    bool is_archive = true;

    if (writer && unpacking->withholds_names)
        kg_writer_withhold_names(writer);
    for (size_t i = 0; i < sources->count && result == KG_OK; i++)
        result = place(writer, &sources->items[i], &is_archive, err);
    if (result == KG_OK)
        result = kg_writer_finish(writer, err);
    kg_writer_free(writer);
    *lone_file =
        sources->count == 1 && !is_archive ? kg_path_normalise(arena, sources->items->name) : NULL;
    return result;
}
