#include "validators/input/unpack.h"

#include <string.h>
#include <unistd.h>

#include "validators/base/path.h"
#include "validators/input/archive.h"
#include "validators/input/packing.h"

/* A request's Content-Encoding may add a layer of compression to a file that has one. */
enum { MAX_LAYERS = 2 };

struct placing {
    struct kg_writer *writer;
    struct kg_arena *arena;
    bool has_one_source;
    const char *last_file; /* the name of the last source that was no archive */
    struct kg_error *err;
};

const char *kg_sources_name(const struct kg_sources *sources, struct kg_arena *arena)
{
    struct kg_texts names = { 0 };

    for (size_t i = 0; i < sources->count; i++)
        KG_PUSH(arena, &names, sources->items[i].name);
    return kg_text_join(arena, &names, " ");
}

static enum kg_result copy_file(struct placing *placing, int from, const char *name)
{
    int to;

    if (!*name)
        return kg_error_set(placing->err, "it is not a tar, zip, 7z, .deb or .rpm archive; "
                                          "to check a single file, give its `filename`");
    if (kg_writer_file(placing->writer, name, NULL, &to, placing->err) != KG_OK)
        return KG_FAILED;
    enum kg_result result = kg_writer_copy(placing->writer, from, to, placing->err);
    close(to);
    placing->last_file = kg_path_normalise(placing->arena, name);
    return result;
}

/* A name with a folder belongs to a tree that was sent file by file, and that is searched as any
 * folder is. A zstd catalog or a NumPy .npz among other files is to be checked as it is. */
static bool stays_packed(const struct placing *placing, enum kg_packing packing, const char *name)
{
    return !placing->has_one_source &&
           (strchr(kg_path_normalise(placing->arena, name), '/') || kg_packing_names_data(name) ||
            (packing == KG_PACKED_ALONE && !name[kg_packing_stem_length(name)]));
}

static enum kg_result place(struct placing *placing, int fd, const char *name, int layers)
{
    enum kg_packing packing = kg_packing_of(fd);
    int expanded;

    if (packing == KG_NOT_PACKED || stays_packed(placing, packing, name))
        return copy_file(placing, fd, name);
    if (packing != KG_PACKED_ALONE)
        return kg_archive_unpack(fd, placing->writer, placing->err);
    if (layers == MAX_LAYERS)
        return kg_error_set(placing->err, "it is compressed more than %d times over", MAX_LAYERS);
    if (kg_writer_temporary(placing->writer, &expanded, placing->err) != KG_OK)
        return KG_FAILED;
    const char *stem = kg_arena_strndup(placing->arena, name, kg_packing_stem_length(name));
    enum kg_result result = kg_archive_expand(fd, expanded, placing->writer, placing->err);
    if (result == KG_OK)
        result = place(placing, expanded, stem, layers + 1);
    close(expanded);
    return result;
}

static enum kg_result place_source(struct placing *placing, const struct kg_source *source)
{
    uint64_t size;
    int fd;

    if (kg_tree_open(&source->tree, ".", &fd, &size, placing->err) != KG_OK)
        return kg_error_set(placing->err, "it is no longer there; send it again");
    kg_writer_begin_source(placing->writer);
    enum kg_result result = place(placing, fd, source->name, 0);
    close(fd);
    return result;
}

enum kg_result kg_unpack(struct kg_unpacking *unpacking, const struct kg_sources *sources,
                         const char *folder, struct kg_arena *arena, struct kg_unpacked *unpacked,
                         struct kg_error *err)
{
    struct placing placing = { kg_writer_new(folder, unpacking, err), arena, sources->count == 1,
                               .err = err };
    enum kg_result result = KG_OK;

    if (!placing.writer)
        return KG_FAILED;
    for (size_t i = 0; i < sources->count && result == KG_OK; i++) {
        const char *name = sources->items[i].name;
        result = place_source(&placing, &sources->items[i]);
        if (result != KG_OK && !placing.has_one_source)
            kg_error_set(err, "file %zu of the upload, %s: %s", i + 1,
                         kg_writer_show(placing.writer, name), err->message);
    }
    if (result == KG_OK)
        result = kg_writer_finish(placing.writer, err);
    const char *clash = kg_writer_clash(placing.writer);
    *unpacked = (struct kg_unpacked){ placing.has_one_source ? placing.last_file : NULL,
                                      clash ? kg_arena_strdup(arena, clash) : NULL };
    kg_writer_free(placing.writer);
    return result;
}
