/* The walk from a master to a solution. Rows are tried in order, and one that yields nothing falls
 * through to the next. */
#include <stdlib.h>
#include <unistd.h>

#include "validators/checkers/device_library/model/read.h"
#include "validators/checkers/device_library/selection/private.h"

/* The shards are dropped once they hold this many rows, or their worth in solutions. */
enum { MAX_KEPT_ROWS = 400000, ROWS_IN_A_SOLUTION = 100 };

struct catalog {
    const struct kg_library_file *file;
    struct kg_arena *arena;
    struct kg_tree_node tree;
    struct kg_candidate **candidates; /* as its solutions are; NULL until one is read */
};

struct kg_selector {
    const struct kg_library *library;
    struct kg_arena arena, shard_arena;
    struct catalog *master;
    struct kg_map shards; /* by stem */
    size_t kept_rows;
    uint64_t walks;

    /* One file is open at a time. */
    const struct kg_library_file *open_file;
    int fd;
    bool is_compressed;
    struct kg_stream stream;
    struct kg_decoder_cache decoders;
    struct kg_tree_reader reader;
};

struct walk {
    struct kg_selector *selector;
    struct kg_query query;
    bool takes_any; /* a table offers every row, whatever its key */
    kg_watch_fn *watch;
    void *watcher;
    struct catalog *catalog; /* that is being walked */
    struct kg_answer answer;
};

static void close_file(struct kg_selector *selector)
{
    if (!selector->open_file)
        return;
    kg_stream_close(&selector->stream);
    close(selector->fd);
    selector->open_file = NULL;
}

/* Gives the reader at that place of the decoded file, or NULL. */
static struct kg_tree_reader *reader_at(struct kg_selector *selector, const struct catalog *catalog,
                                        uint64_t position)
{
    struct kg_content_source source;
    struct kg_error unused;

    if (selector->open_file != catalog->file) {
        close_file(selector);
        if (kg_library_open(selector->library, catalog->file, &source, &unused) != KG_OK)
            return NULL;
        source.cache = &selector->decoders;
        struct kg_byte_source bytes = kg_content_bytes(&source);
        kg_stream_open(&selector->stream, &bytes);
        selector->open_file = catalog->file;
        selector->fd = source.fd;
        selector->is_compressed = bytes.codec != KG_CODEC_NONE;
    }
    selector->reader.msgpack.failed = false;
    selector->reader.arena = catalog->arena;
    return kg_stream_seek(&selector->stream, position) ? &selector->reader : NULL;
}

static void read_candidate(struct kg_selector *selector, struct catalog *catalog,
                           const struct kg_solution *solution)
{
    struct kg_tree_reader *reader = reader_at(selector, catalog, solution->at);
    struct kg_candidate *candidate = reader ? kg_tree_read_candidate(reader) : NULL;

    if (candidate && !reader->msgpack.failed)
        catalog->candidates[solution - catalog->file->content.catalog.solutions.items] = candidate;
    selector->kept_rows += ROWS_IN_A_SOLUTION;
}

static int compare_positions(const void *left, const void *right)
{
    const struct kg_solution *a = *(const struct kg_solution *const *)left,
                             *b = *(const struct kg_solution *const *)right;
    return (a->at > b->at) - (a->at < b->at);
}

/* Going back in a compressed file decodes it from the start, so it is read in one go. */
static void read_every_candidate(struct kg_selector *selector, struct catalog *catalog)
{
    const struct kg_solutions *solutions = &catalog->file->content.catalog.solutions;
    KG_VECTOR(const struct kg_solution *) in_order = { 0 };

    for (size_t i = 0; i < solutions->count; i++)
        KG_PUSH(catalog->arena, &in_order, &solutions->items[i]);
    KG_SORT(&in_order, compare_positions);
    for (size_t i = 0; i < in_order.count; i++)
        read_candidate(selector, catalog, in_order.items[i]);
}

static struct catalog *read_catalog(struct kg_selector *selector,
                                    const struct kg_library_file *file, struct kg_arena *arena)
{
    const struct kg_catalog *content = &file->content.catalog;
    struct catalog *catalog = kg_arena_alloc(arena, 1, sizeof *catalog);

    *catalog = (struct catalog){ file,
                                 arena,
                                 { .name = "of a file that can no longer be read" },
                                 kg_arena_alloc(arena, content->solutions.count,
                                                sizeof(struct kg_candidate *)) };
    if (reader_at(selector, catalog, 0) && selector->is_compressed)
        read_every_candidate(selector, catalog);
    struct kg_tree_reader *reader = reader_at(selector, catalog, content->tree_at);
    struct kg_tree_node tree = reader ? kg_tree_read_node(reader, 0) : catalog->tree;
    if (reader && !reader->msgpack.failed)
        catalog->tree = tree;
    for (size_t i = 0; i < content->solutions.count; i++)
        selector->kept_rows += content->solutions.items[i].sizes;
    return catalog;
}

struct kg_selector *kg_selector_new(const struct kg_library *library,
                                    const struct kg_library_file *master)
{
    struct kg_selector *selector = kg_memory_alloc(1, sizeof *selector);

    selector->library = library;
    selector->reader.msgpack.stream = &selector->stream;
    selector->reader.runtime = kg_library_runtime(library, master->folder);
    selector->master = read_catalog(selector, master, &selector->arena);
    return selector;
}

void kg_selector_free(struct kg_selector *selector)
{
    close_file(selector);
    kg_decoder_cache_free(&selector->decoders);
    kg_arena_free(&selector->shard_arena);
    kg_arena_free(&selector->arena);
    free(selector);
}

const struct kg_tree_node *kg_selector_tree(const struct kg_selector *selector)
{
    return &selector->master->tree;
}

/* Ends the walk without a kernel. Like every step of the walk, it gives whether that has ended. */
static bool stop(struct walk *walk, enum kg_service service, const char *what, const char *name,
                 const char *ending)
{
    if (!walk->answer.obstacle)
        walk->answer = (struct kg_answer){ service, NULL,
                                           kg_arena_printf(&walk->selector->shard_arena, "%s%s%s",
                                                           what, name, ending) };
    return true;
}

static bool holds(struct walk *walk, const struct kg_predicate *predicate, bool is_solution)
{
    enum kg_service result = kg_predicate_test(predicate, &walk->query);

    if (result == KG_UNJUDGED)
        stop(walk, KG_UNJUDGED, "kernelgate cannot evaluate the predicate ", walk->query.unknown,
             "");
    if (result == KG_UNSERVED && walk->watch)
        walk->watch(walk->watcher, predicate, is_solution, &walk->query);
    return result == KG_SERVED;
}

static struct kg_candidate *candidate_at(struct walk *walk, int32_t index)
{
    struct catalog *catalog = walk->catalog;
    const struct kg_solutions *solutions = &catalog->file->content.catalog.solutions;
    const struct kg_solution *solution = kg_catalog_find(solutions, index);

    if (solution && !catalog->candidates[solution - solutions->items] && !walk->answer.obstacle)
        read_candidate(walk->selector, catalog, solution);
    if (solution && catalog->candidates[solution - solutions->items])
        return catalog->candidates[solution - solutions->items];
    stop(walk, KG_UNJUDGED, "kernelgate cannot follow a row of ", catalog->file->name, "");
    return NULL;
}

static bool accepts(void *context, int32_t index)
{
    struct walk *walk = context;
    struct kg_candidate *candidate = candidate_at(walk, index);

    if (!candidate || candidate->refused_in == walk->selector->walks)
        return false;
    walk->query.workspace_per_element = candidate->workspace_per_element;
    if (holds(walk, &candidate->predicate, true))
        return true;
    candidate->refused_in = walk->selector->walks;
    return false;
}

static bool walk_table(struct walk *walk, struct kg_tree_node *node)
{
    bool is_ranked = node->kind != KG_TREE_LIST && !walk->takes_any, is_found = false;
    int32_t index = 0;

    if (is_ranked && node->kind != KG_TREE_SINGLE) {
        is_found = kg_table_search(node, walk->query.facts, accepts, walk, &index);
    } else {
        for (size_t i = 0; i < node->table.count && !is_found && !walk->answer.obstacle; i++)
            is_found = accepts(walk, index = node->table.items[i].index);
    }
    if (is_found && !walk->answer.obstacle)
        walk->answer =
            (struct kg_answer){ KG_SERVED, is_ranked ? candidate_at(walk, index)->kernel : NULL,
                                NULL };
    return is_found || walk->answer.obstacle;
}

/* One bad place makes the runtime refuse the whole file. */
static bool loads(const struct kg_library_file *file)
{
    const struct kg_loader_notes *notes = &file->content.notes;

    return file->sound && file->content.catalog.faults[KG_FAULT_DANGLING_INDEX].count == 0 &&
           (notes->faults.count == 0 || notes->effect > KG_EFFECT_REFUSAL);
}

static bool walk_node(struct walk *walk, struct kg_tree_node *node);

static bool walk_catalog(struct walk *walk, struct catalog *catalog)
{
    struct catalog *outer = walk->catalog;

    if (!loads(catalog->file))
        return stop(walk, KG_UNSERVED, "the runtime cannot load ", catalog->file->name, "");
    walk->catalog = catalog;
    bool has_ended = walk_node(walk, &catalog->tree);
    walk->catalog = outer;
    return has_ended;
}

static bool walk_shard(struct walk *walk, const char *stem)
{
    struct kg_selector *selector = walk->selector;
    struct catalog *shard = kg_map_get(&selector->shards, stem);

    if (walk->catalog != selector->master)
        return stop(walk, KG_UNJUDGED, "kernelgate cannot follow a shard to another, ", stem, "");
    if (!shard) {
        const struct kg_library_file *file =
            kg_library_find_dat(selector->master->file->folder, stem);
        if (!file)
            return stop(walk, KG_UNSERVED, "the shard ", stem, " is missing");
        if (!file->sound &&
            (file->damage == KG_DAMAGE_NONE || file->damage == KG_DAMAGE_UNREADABLE ||
             file->damage == KG_DAMAGE_TOO_LARGE))
            return stop(walk, KG_UNJUDGED, "", file->name, " was not read");
        if (!file->sound)
            return stop(walk, KG_UNSERVED, "the runtime cannot load ", file->name, "");
        shard = read_catalog(selector, file, &selector->shard_arena);
        kg_map_put(&selector->shards, &selector->shard_arena, stem, shard);
    }
    return walk_catalog(walk, shard);
}

static bool walk_node(struct walk *walk, struct kg_tree_node *node)
{
    switch (node->kind) {
    case KG_TREE_UNKNOWN:
        return stop(walk, KG_UNJUDGED, "kernelgate cannot evaluate the node ", node->name, "");
    case KG_TREE_SHARD:
        return walk_shard(walk, node->name);
    case KG_TREE_ROWS:
        for (size_t i = 0; i < node->rows.count; i++) {
            struct kg_tree_row *row = &node->rows.items[i];
            if ((holds(walk, &row->predicate, false) && walk_node(walk, &row->node)) ||
                walk->answer.obstacle)
                return true;
        }
        return false;
    default:
        return walk_table(walk, node);
    }
}

static bool try_with(struct walk *walk, int64_t math, bool takes_any)
{
    walk->selector->walks++;
    walk->query.facts[KG_FACT_MATH] = math;
    walk->takes_any = takes_any;
    return walk_catalog(walk, walk->selector->master);
}

/* Both runtimes try TF32 again as f32. If the tables give nothing, hipBLASLt takes any solution
 * that fits, but without that second try. Whatever a table gives is among those. */
static struct kg_answer answer(struct walk walk, const struct kg_device *device,
                               const struct kg_problem *problem, bool names_kernel)
{
    struct kg_selector *selector = walk.selector;
    const char *refusal = kg_query_refusal(problem, selector->reader.runtime);

    walk.query = kg_query_of(problem, device, selector->reader.runtime);
    int64_t math = walk.query.facts[KG_FACT_MATH];
    bool falls_back = !walk.query.is_rocblas;

    if (refusal)
        return (struct kg_answer){ KG_UNSERVED, NULL, refusal };
    if (kg_query_is_idle(&walk.query))
        return (struct kg_answer){ .service = KG_SERVED };
    if (try_with(&walk, math, falls_back && !names_kernel) ||
        (math != KG_WORD_F32 && try_with(&walk, KG_WORD_F32, false)))
        return walk.answer;
    if (falls_back && names_kernel)
        try_with(&walk, math, true);
    return walk.answer;
}

void kg_selector_trim(struct kg_selector *selector)
{
    if (selector->kept_rows < MAX_KEPT_ROWS)
        return;
    kg_arena_reset(&selector->shard_arena);
    selector->shards = (struct kg_map){ 0 };
    selector->kept_rows = 0;
}

struct kg_answer kg_select(struct kg_selector *selector, const struct kg_device *device,
                           const struct kg_problem *problem)
{
    return answer((struct walk){ .selector = selector }, device, problem, true);
}

enum kg_service kg_select_any(struct kg_selector *selector, const struct kg_device *device,
                              const struct kg_problem *problem)
{
    return answer((struct walk){ .selector = selector }, device, problem, false).service;
}

struct kg_answer kg_select_watched(struct kg_selector *selector, const struct kg_device *device,
                                   const struct kg_problem *problem, kg_watch_fn *watch,
                                   void *context)
{
    return answer((struct walk){ selector, .watch = watch, .watcher = context }, device, problem,
                  false);
}
