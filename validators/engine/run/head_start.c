#include "validators/engine/run/head_start.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "validators/base/channel.h"
#include "validators/base/path.h"

/* A larger file is written, so that the texts in waiting stay small beside the run's memory. */
enum { MAX_TAKEN_BYTES = 64 << 20 };

/* The thread that unpacks hands texts to helpers. With this many queued, it checks one itself. */
enum { QUEUED_TEXTS = 4 };

enum stage { WAITING, TAKING, OVER };

struct arrival {
    const char *path;
    struct kg_buffer text;
};

struct taker {
    kg_arrival_fn *fn;
    void *context;
};

struct kg_head_start {
    const struct kg_job *job;
    struct kg_step step;
    struct kg_intake intake;

    /* These are for the thread that unpacks. */
    enum stage stage;
    struct kg_arena arena;
    struct taker taker;
    struct kg_scratch scratch; /* its file is the one that is being read */
    struct kg_texts files;     /* those that were taken */
    struct kg_map taken;       /* the same, and all the folders that hold them */
    struct kg_texts touched;   /* the names since the step began */
    bool needs_taken_file;     /* a later entry links to one, or has its name */

    pthread_t thread;
    struct kg_channel *readiness; /* gets the taker, or is closed if the step fails first */
    struct kg_channel *arrivals, *used_texts;
    bool is_kept; /* set before `arrivals` is closed */
    struct kg_report *report;
};

static const struct kg_tree *target_of(const struct kg_head_start *start)
{
    return &start->step.targets.items->tree;
}

static void *run_step(void *argument)
{
    struct kg_head_start *start = argument;
    struct kg_masks none = { 0 };

    start->report = kg_check_run_step(start->job, &start->step, &none);
    kg_masks_release(&none);
    kg_channel_close(start->readiness);
    return NULL;
}

/* Waits for the step's thread. */
static void end(struct kg_head_start *start, bool is_kept)
{
    start->is_kept = is_kept;
    kg_channel_close(start->arrivals);
    pthread_join(start->thread, NULL);
    start->stage = OVER;
}

static void begin(struct kg_head_start *start)
{
    start->stage = pthread_create(&start->thread, NULL, run_step, start) == 0 ? TAKING : OVER;
    if (start->stage == TAKING && !kg_channel_receive(start->readiness, &start->taker))
        end(start, false);
}

static void touch(void *context, const char *name)
{
    struct kg_head_start *start = context;

    if (start->stage != TAKING)
        return;
    start->needs_taken_file |= kg_map_get(&start->taken, name) != NULL;
    KG_PUSH(&start->arena, &start->touched, kg_arena_strdup(&start->arena, name));
}

static struct kg_buffer *make_room(void *context, const char *entry_name, uint64_t size)
{
    struct kg_head_start *start = context;

    if (start->stage == OVER || size > MAX_TAKEN_BYTES ||
        !kg_text_ends_with(entry_name, start->step.checker->early->suffix))
        return NULL;
    start->scratch.file.length = 0;
    kg_buffer_reserve(&start->scratch.file, size + KG_READ_PADDING);
    return &start->scratch.file;
}

static void hand_over(struct kg_head_start *start, const char *path)
{
    struct arrival arrival = { path, start->scratch.file };

    if (kg_channel_try_receive(start->used_texts, &start->scratch.file)) {
        kg_channel_send(start->arrivals, &arrival);
    } else {
        start->taker.fn(start->taker.context, path, &start->scratch);
        kg_arena_reset(&start->scratch.arena);
    }
}

static bool take(void *context, const char *name)
{
    struct kg_head_start *start = context;

    memset(kg_buffer_reserve(&start->scratch.file, KG_READ_PADDING), 0, KG_READ_PADDING);
    if (!kg_path_below(target_of(start)->path, kg_path_folder(&start->arena, name)) ||
        !start->step.checker->early->recognises(&start->scratch.file))
        return false;
    /* The first file is written, so that the search recognises the tree. */
    if (start->stage == WAITING) {
        begin(start);
        return false;
    }
    name = kg_arena_strdup(&start->arena, name);
    KG_PUSH(&start->arena, &start->files, name);
    KG_PUSH(&start->arena, &start->touched, name);
    for (const char *above = name; kg_map_add(&start->taken, &start->arena, above);)
        above = kg_path_folder(&start->arena, above);
    hand_over(start, kg_path_below(target_of(start)->path, name));
    return true;
}

struct kg_head_start *kg_head_start_new(const struct kg_job *job, const struct kg_step *foreseen)
{
    struct kg_head_start *start = kg_memory_alloc(1, sizeof *start);
    unsigned helpers = kg_job_threads(job) - 1;
    size_t texts = helpers ? helpers + QUEUED_TEXTS : 0;

    *start = (struct kg_head_start){
        .job = job,
        .step = *foreseen,
        .intake = { make_room, take, touch, start },
        .readiness = kg_channel_new(1, sizeof(struct taker)),
        .arrivals = kg_channel_new(texts + 1, sizeof(struct arrival)),
        .used_texts = kg_channel_new(texts + 1, sizeof(struct kg_buffer)),
    };
    start->step.head_start = start;
    while (texts-- > 0)
        kg_channel_send(start->used_texts, &(struct kg_buffer){ 0 });
    return start;
}

const struct kg_intake *kg_head_start_intake(struct kg_head_start *start)
{
    return &start->intake;
}

static bool holds_taken_file(const struct kg_head_start *start, const struct kg_tree *tree)
{
    return kg_text_equal(tree->boundary, target_of(start)->boundary) &&
           kg_map_get(&start->taken, tree->path);
}

void kg_head_start_list_files(const struct kg_head_start *start, const struct kg_tree *tree,
                              struct kg_arena *arena, struct kg_entries *entries)
{
    if (!start || !holds_taken_file(start, tree))
        return;
    for (size_t i = 0; i < start->files.count; i++) {
        const char *name = kg_path_below(tree->path, start->files.items[i]);
        if (name)
            KG_PUSH(arena, entries,
                    (struct kg_entry){ kg_arena_strdup(arena, name), .kind = KG_FILE });
    }
    KG_SORT(entries, kg_tree_compare_entries);
}

static bool was_touched(const struct kg_head_start *start, const char *path)
{
    for (size_t i = 0; i < start->touched.count; i++) {
        const char *name = start->touched.items[i];
        if (kg_path_below(path, name) || kg_path_below(name, path))
            return true;
    }
    return false;
}

/* Whether the files that the checker read first are what they were then. */
static bool has_read_whole_files(struct kg_head_start *start)
{
    const struct kg_step *step = &start->step;
    struct kg_texts paths = { 0 };

    if (step->checker->companions)
        step->checker->companions(step, &start->arena, &paths);
    for (size_t i = 0; i < step->settings.count; i++) {
        const struct kg_tree *place = &step->settings.items[i].place;
        if (kg_text_equal(place->boundary, target_of(start)->boundary))
            KG_PUSH(&start->arena, &paths, place->path);
    }
    for (size_t i = 0; i < paths.count; i++) {
        if (was_touched(start, paths.items[i]))
            return false;
    }
    return true;
}

static bool is_foreseen(const struct kg_head_start *start, const struct kg_step *step)
{
    const struct kg_tree *tree = &step->targets.items->tree;

    return step->checker == start->step.checker &&
           kg_text_equal(tree->boundary, target_of(start)->boundary) &&
           kg_text_equal(tree->path, target_of(start)->path);
}

/* A checker's masks would have had to hold for the findings that are made already. */
static bool stands_in_the_way(const struct kg_head_start *start, const struct kg_step *other)
{
    bool reads_taken_file = holds_taken_file(start, &other->targets.items->tree);

    for (size_t i = 0; i < other->settings.count; i++)
        reads_taken_file |= holds_taken_file(start, &other->settings.items[i].place);
    return reads_taken_file || other->checker->masks;
}

bool kg_head_start_suits(struct kg_head_start *start, struct kg_plan *plan, enum kg_result planned)
{
    struct kg_step *foreseen = NULL;

    if (start->taken.count == 0)
        return true;
    if (start->needs_taken_file)
        return false;
    /* The search may have failed for want of those files, but the unpacking has not. */
    if (planned != KG_OK)
        return !plan->unpacked;
    for (size_t i = 0; i < plan->steps.count; i++) {
        if (is_foreseen(start, &plan->steps.items[i]))
            foreseen = &plan->steps.items[i];
        else if (stands_in_the_way(start, &plan->steps.items[i]))
            return false;
    }
    if (!foreseen || !has_read_whole_files(start))
        return false;
    foreseen->head_start = start;
    return true;
}

struct kg_report *kg_head_start_finish(struct kg_head_start *start)
{
    end(start, true);
    struct kg_report *report = start->report;
    start->report = NULL;
    return report;
}

void kg_head_start_free(struct kg_head_start *start)
{
    if (!start)
        return;
    if (start->stage == TAKING)
        end(start, false);
    do
        kg_buffer_free(&start->scratch.file);
    while (kg_channel_try_receive(start->used_texts, &start->scratch.file));
    kg_arena_free(&start->scratch.arena);
    kg_channel_free(start->readiness);
    kg_channel_free(start->arrivals);
    kg_channel_free(start->used_texts);
    kg_report_free(start->report);
    kg_arena_free(&start->arena);
    free(start);
}

struct helping {
    struct kg_head_start *start;
    struct taker taker;
};

static void help(void *argument, size_t thread, struct kg_scratch *scratch)
{
    const struct helping *helping = argument;
    struct kg_buffer own = scratch->file;
    struct arrival arrival;

    (void)thread;
    while (kg_channel_receive(helping->start->arrivals, &arrival)) {
        scratch->file = arrival.text;
        helping->taker.fn(helping->taker.context, arrival.path, scratch);
        kg_channel_send(helping->start->used_texts, &scratch->file);
        kg_arena_reset(&scratch->arena);
    }
    scratch->file = own;
}

enum kg_result kg_head_start_take_files(struct kg_check *check, kg_arrival_fn *fn, void *context,
                                        struct kg_error *err)
{
    struct helping helping = { check->step->head_start, { fn, context } };
    /* A lone thread gets no texts here, and only waits. */
    unsigned threads = MAX(kg_job_threads(check->job) - 1, 1);

    if (!helping.start)
        return KG_OK;
    kg_channel_send(helping.start->readiness, &helping.taker);
    kg_parallel_for(threads, threads, help, &helping);
    return helping.start->is_kept ? KG_OK : kg_error_set(err, "the step was dropped");
}
