#include "validators/checkers/device_library/catalog/catalog.h"

#include <inttypes.h>
#include <stdlib.h>

#include "validators/base/map.h"
#include "validators/checkers/device_library/catalog/private.h"

/* These say how many arrays and maps surround the top map's members, and their items. */
enum { MEMBER = 1, ITEM = 2 };

/* In format 2, this says where in `solutions_blob` a solution lies. */
struct slice {
    int64_t index;
    uint64_t offset, length;
};

/* Each format has its own list of solutions, and the version may be stated after them. */
struct walk {
    struct kg_loader *loader;
    struct kg_msgpack *reader;
    struct kg_arena *scratch;
    struct kg_msgpack_token version, blob;
    uint64_t blob_at, tree_at;
    struct kg_solutions solutions;
    KG_VECTOR(struct slice) slices;
    const char *solutions_fault, *slices_fault; /* NULL when that list is sound */
    struct kg_selection selection;
};

static void read_solutions(struct walk *walk)
{
    uint32_t count;
    bool is_array = kg_msgpack_enter(walk->reader, MEMBER, KG_MSGPACK_ARRAY, &count);

    walk->solutions_fault = is_array ? NULL : "`solutions` is not an array";
    walk->solutions.count = 0;
    for (uint32_t i = 0; i < count && !walk->reader->failed; i++) {
        struct kg_solution solution = kg_solution_read(walk->loader, i);
        if (solution.has_index)
            KG_PUSH(walk->scratch, &walk->solutions, solution);
        else if (!walk->solutions_fault)
            walk->solutions_fault = kg_arena_printf(
                walk->scratch, "`solutions`[%u] is not a map with an integer `index`", i);
    }
}

static void read_slices(struct walk *walk)
{
    enum { INDEX, OFFSET, LENGTH, FIELDS };
    int64_t fields[FIELDS] = { 0 };
    uint32_t count;

    walk->slices_fault = NULL;
    walk->slices.count = 0;
    if (!kg_msgpack_enter(walk->reader, MEMBER, KG_MSGPACK_ARRAY, &count) || count % FIELDS != 0)
        walk->slices_fault = "`solutions_index` is not an array of index, offset, length triples";
    for (uint32_t i = 0; i < count && !walk->reader->failed; i++) {
        struct kg_msgpack_token field = kg_msgpack_value(walk->reader, ITEM);
        if (field.type != KG_MSGPACK_INTEGER || field.integer < 0)
            walk->slices_fault = "`solutions_index` holds something other than integers from 0 up";
        if (walk->slices_fault)
            continue;
        fields[i % FIELDS] = field.integer;
        if (i % FIELDS == LENGTH)
            KG_PUSH(walk->scratch, &walk->slices,
                    (struct slice){ fields[INDEX], (uint64_t)fields[OFFSET],
                                    (uint64_t)fields[LENGTH] });
    }
}

static void read_member(struct walk *walk)
{
    static const struct kg_loader_type string = { .kind = KG_LOAD_STRING };
    struct kg_msgpack *reader = walk->reader;
    struct kg_msgpack_token key = kg_msgpack_value(reader, MEMBER);

    if (kg_msgpack_is(key, "library")) {
        walk->tree_at = kg_stream_position(reader->stream);
        walk->selection = kg_selection_read(walk->loader);
    } else if (kg_msgpack_is(key, "solutions")) {
        read_solutions(walk);
    } else if (kg_msgpack_is(key, "solutions_index")) {
        read_slices(walk);
    } else if (kg_msgpack_is(key, "solutions_blob")) {
        walk->blob = kg_msgpack_next(reader, MEMBER);
        walk->blob_at = kg_stream_position(reader->stream);
        kg_msgpack_skip(reader, MEMBER, walk->blob);
    } else if (kg_msgpack_is(key, "version")) {
        kg_loader_read_at(walk->loader, "version", 0, &string);
    } else if (kg_msgpack_is(key, "format_version")) {
        walk->version = kg_msgpack_value(reader, MEMBER);
    } else {
        kg_msgpack_value(reader, MEMBER);
    }
}

bool kg_catalog_is_plain_name(const char *bytes, size_t length)
{
    return length > 0 && !memchr(bytes, '/', length) && !memchr(bytes, '\\', length) &&
           !memchr(bytes, '\0', length);
}

static int compare_offsets(const void *left, const void *right)
{
    const struct slice *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

/* The stream only goes forward here, so a compressed blob is decoded once more in all. */
static struct kg_solution read_slice(struct walk *walk, size_t place)
{
    const struct slice *slice = &walk->slices.items[place];
    struct kg_msgpack reader = { .stream = walk->reader->stream };
    struct kg_solution solution = { .problem_type = "" };
    uint64_t start = walk->blob_at + slice->offset;

    walk->loader->reader = &reader;
    if (kg_stream_position(reader.stream) <= start && kg_stream_seek(reader.stream, start))
        solution = kg_solution_read(walk->loader, (uint32_t)place);
    walk->loader->reader = walk->reader;
    if (reader.failed || !solution.has_index ||
        kg_stream_position(reader.stream) != start + slice->length) {
        kg_loader_fault(walk->loader, KG_EFFECT_REFUSAL,
                        "the bytes of solution %" PRId64 " in solutions_blob are not one solution",
                        slice->index);
        solution = (struct kg_solution){ .problem_type = "" };
    }
    solution.index = slice->index;
    return solution;
}

/* Returns what is wrong with a catalog of format 2, or NULL. */
static const char *read_blob(struct walk *walk)
{
    struct kg_stream *stream = walk->reader->stream;
    uint64_t end = kg_stream_position(stream);

    if (walk->blob.type != KG_MSGPACK_BINARY)
        return "it has no binary `solutions_blob`";
    for (size_t i = 0; i < walk->slices.count; i++) {
        if (walk->slices.items[i].offset + walk->slices.items[i].length > walk->blob.length)
            return "`solutions_index` points past `solutions_blob`";
    }
    if (walk->slices_fault)
        return walk->slices_fault;
    KG_SORT(&walk->slices, compare_offsets);
    walk->solutions.count = 0;
    kg_stream_seek(stream, walk->blob_at);
    for (size_t i = 0; i < walk->slices.count; i++) {
        struct kg_solution solution = read_slice(walk, i);
        KG_PUSH(walk->scratch, &walk->solutions, solution);
    }
    kg_stream_seek(stream, end);
    return NULL;
}

static const char *finish_solutions(struct walk *walk)
{
    int64_t version = walk->version.type == KG_MSGPACK_INTEGER ? walk->version.integer : 0;

    if (version == 1)
        return walk->solutions_fault;
    return version == 2 ? read_blob(walk) : "`format_version` is neither 1 nor 2";
}

static int compare_indices(const void *left, const void *right)
{
    const struct kg_solution *a = left, *b = right;
    return (a->index > b->index) - (a->index < b->index);
}

static int compare_solutions(const void *left, const void *right)
{
    const struct kg_solution *a = left, *b = right;
    return a->index != b->index ? compare_indices(a, b)
                                : (a->name_at > b->name_at) - (a->name_at < b->name_at);
}

struct kg_solution *kg_catalog_find(const struct kg_solutions *solutions, int64_t index)
{
    /* A shard's indices are nearly always consecutive. */
    uint64_t guess = solutions->count ? (uint64_t)index - (uint64_t)solutions->items[0].index : 0;

    if (guess < solutions->count && solutions->items[guess].index == index)
        return &solutions->items[guess];
    return bsearch(&(struct kg_solution){ .index = index }, solutions->items, solutions->count,
                   sizeof *solutions->items, compare_indices);
}

static void resolve_indices(const struct walk *walk, struct kg_catalog *catalog)
{
    struct kg_solutions *solutions = &catalog->solutions;

    KG_SORT(solutions, compare_solutions);
    for (size_t i = 1; i < solutions->count; i++) {
        if (solutions->items[i].index == solutions->items[i - 1].index)
            KG_FAULTS_ADD(&catalog->faults[KG_FAULT_DUPLICATE_INDEX], walk->scratch,
                          "two solutions have index %" PRId64, solutions->items[i].index);
    }
    for (size_t i = 0; i < walk->selection.references.count; i++) {
        const struct kg_reference *reference = &walk->selection.references.items[i];
        struct kg_solution *solution = kg_catalog_find(solutions, reference->index);
        if (solution) {
            solution->archs |= reference->archs;
            solution->sizes++;
        } else {
            KG_FAULTS_ADD(&catalog->faults[KG_FAULT_DANGLING_INDEX], walk->scratch,
                          "row %u of a table selects index %d, which no solution in this file has",
                          reference->row, reference->index);
        }
    }
}

static void keep_placeholders(const struct walk *walk, struct kg_arena *arena,
                              struct kg_placeholders *kept)
{
    const struct kg_placeholders *all = &walk->selection.placeholders;
    struct kg_map first_of_name = { 0 };

    for (struct kg_placeholder *each = all->items; each != all->items + all->count; each++) {
        void **first = kg_map_slot(&first_of_name, walk->scratch, each->shard, strlen(each->shard));
        struct kg_placeholder *merged = *first = *first ? *first : each;
        merged->archs |= each->archs;
        merged->cu_count = merged->cu_count == each->cu_count ? each->cu_count : 0;
    }
    for (size_t i = 0; i < all->count; i++) {
        const struct kg_placeholder *each = &all->items[i];
        if (kg_map_get(&first_of_name, each->shard) == each)
            KG_PUSH(arena, kept,
                    (struct kg_placeholder){ kg_arena_strdup(arena, each->shard), each->archs,
                                             each->cu_count });
    }
}

static void keep_problem_types(const struct walk *walk, struct kg_arena *arena,
                               struct kg_solutions *solutions)
{
    struct kg_map kept = { 0 };

    for (size_t i = 0; i < solutions->count; i++) {
        const char *type = solutions->items[i].problem_type;
        void **slot = kg_map_slot(&kept, walk->scratch, type, strlen(type));
        solutions->items[i].problem_type = *slot = *slot ? *slot : kg_arena_strdup(arena, type);
    }
}

static void keep(const struct walk *walk, struct kg_arena *arena, struct kg_catalog *catalog)
{
    const struct kg_selection *selection = &walk->selection;
    size_t count = walk->solutions.count;

    *catalog = (struct kg_catalog){
        .solutions = { kg_arena_copy(arena, walk->solutions.items,
                                     count * sizeof(struct kg_solution)),
                       count, count },
        .faults = { [KG_FAULT_DANGLING_INDEX] = selection->empty_tables,
                    [KG_FAULT_KEY_ARITY] = selection->wrong_keys },
        .tree_at = walk->tree_at,
    };
    resolve_indices(walk, catalog);
    keep_problem_types(walk, arena, &catalog->solutions);
    if (walk->selection.placeholders.count > 0)
        keep_placeholders(walk, arena, &catalog->placeholders);
    for (size_t i = 0; i < selection->processors.count; i++)
        KG_PUSH(arena, &catalog->processors,
                kg_arena_strdup(arena, selection->processors.items[i]));
    for (size_t i = 0; i < KG_FAULT_KINDS; i++)
        kg_faults_keep(&catalog->faults[i], arena);
}

enum kg_result kg_catalog_read(struct kg_loader *loader, struct kg_arena *arena,
                               struct kg_catalog *catalog, struct kg_error *err)
{
    struct kg_msgpack *reader = loader->reader;
    struct walk walk = { loader,
                         reader,
                         loader->arena,
                         .version = { .type = KG_MSGPACK_INTEGER, .integer = 1 },
                         .solutions_fault = "it has no `solutions`",
                         .slices_fault = "it has no `solutions_index`",
                         .selection.fault = "it has no `library`" };
    uint32_t pairs;

    if (!kg_msgpack_enter(reader, 0, KG_MSGPACK_MAP, &pairs))
        return kg_error_set(err, "it is not a map");
    for (; pairs > 0 && !reader->failed; pairs--)
        read_member(&walk);
    if (reader->failed)
        return kg_error_set(err, "it is not MessagePack");
    const char *fault = walk.selection.fault ? walk.selection.fault : finish_solutions(&walk);
    if (fault)
        return kg_error_set(err, "%s", fault);
    keep(&walk, arena, catalog);
    return KG_OK;
}

static bool mentions(const struct kg_stream *bytes, const char *key)
{
    return memmem(bytes->next, (size_t)(bytes->end - bytes->next), key, strlen(key));
}

/* Two keys are looked for, so that a solution that has lost one is still told. */
static enum kg_runtime runtime_of_solution(struct kg_msgpack *reader)
{
    struct kg_buffer copy = { 0 };
    struct kg_stream bytes = kg_msgpack_content(reader, ITEM, kg_msgpack_next(reader, ITEM), &copy);
    enum kg_runtime runtime = 0;

    if (mentions(&bytes, "computeInputTypeA") || mentions(&bytes, "computeInputTypeB"))
        runtime = KG_HIPBLASLT_NEWER;
    else if (mentions(&bytes, "kernelName") || mentions(&bytes, "internalArgsSupport"))
        runtime = KG_HIPBLASLT_7;
    else if (mentions(&bytes, "sizeMapping"))
        runtime = KG_ROCBLAS;
    kg_buffer_free(&copy);
    return reader->failed ? 0 : runtime;
}

enum kg_runtime kg_catalog_runtime(struct kg_msgpack *reader)
{
    uint32_t pairs;

    for (kg_msgpack_enter(reader, 0, KG_MSGPACK_MAP, &pairs); pairs && !reader->failed; pairs--) {
        struct kg_msgpack_token key = kg_msgpack_value(reader, MEMBER);
        bool is_list = kg_msgpack_is(key, "solutions");
        bool is_blob = kg_msgpack_is(key, "solutions_blob");
        struct kg_msgpack_token value = kg_msgpack_next(reader, MEMBER);
        if (value.length > 0 && ((is_list && value.type == KG_MSGPACK_ARRAY) ||
                                 (is_blob && value.type == KG_MSGPACK_BINARY)))
            return runtime_of_solution(reader);
        kg_msgpack_skip(reader, MEMBER, value);
    }
    return 0;
}
