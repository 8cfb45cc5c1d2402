#include "validators/engine/run/stream.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "validators/base/channel.h"
#include "validators/base/path.h"

/* A larger file is written, so that the queued texts stay small beside the run's memory. */
enum { MAX_TAKEN_BYTES = 64 << 20 };

/* The thread that unpacks queues texts for the others. With this many queued, it checks one itself.
 */
enum { QUEUED_TEXTS = 4 };

enum stage { WAITING, TAKING, OVER };

struct file {
    const char *path;
    struct kg_buffer text;
};

struct handler {
    kg_streamed_file_fn *fn;
    void *context;
};

struct kg_stream {
    const struct kg_job *job;
    struct kg_task task;
    struct kg_file_sink sink;

    /* These are for the thread that unpacks. */
    enum stage stage;
    struct kg_arena arena;
    struct kg_scratch scratch; /* its file is the one that is being read */
    struct kg_texts files;     /* those that were taken */
    struct kg_map taken;       /* the same, and all the folders that hold them */
    struct kg_texts changed;   /* the paths that were written since the task began */
    bool needs_taken_file;     /* a later entry links to one, or has its name */

    pthread_t thread;
    struct handler handler;
    struct kg_channel *ready; /* gets an item once `handler` is set, or is closed first */
    struct kg_channel *queue, *free_buffers;
    bool is_kept; /* set before `queue` is closed */
    struct kg_report *report;
};

static const struct kg_tree *target_of(const struct kg_stream *stream)
{
    return &stream->task.targets.items->tree;
}

static void *run_task(void *argument)
{
    struct kg_stream *stream = argument;

    stream->report = kg_check_run_task(stream->job, &stream->task, NULL);
    kg_channel_close(stream->ready);
    return NULL;
}

/* Waits for the task's thread. */
static void end(struct kg_stream *stream, bool is_kept)
{
    stream->is_kept = is_kept;
    kg_channel_close(stream->queue);
    pthread_join(stream->thread, NULL);
    stream->stage = OVER;
}

static void begin(struct kg_stream *stream)
{
    stream->stage = pthread_create(&stream->thread, NULL, run_task, stream) == 0 ? TAKING : OVER;
    if (stream->stage == TAKING && !kg_channel_receive(stream->ready, &(bool){ false }))
        end(stream, false);
}

static void note_change(void *context, const char *name)
{
    struct kg_stream *stream = context;

    if (stream->stage != TAKING)
        return;
    const char *sidecar_suffix = stream->task.checker->streams->sidecar_suffix;
    stream->needs_taken_file |= kg_map_get(&stream->taken, name) ||
                                (sidecar_suffix && kg_text_ends_with(name, sidecar_suffix));
    KG_PUSH(&stream->arena, &stream->changed, kg_arena_strdup(&stream->arena, name));
}

static struct kg_buffer *make_room(void *context, const char *entry_name, uint64_t size)
{
    struct kg_stream *stream = context;

    if (stream->stage == OVER || size > MAX_TAKEN_BYTES ||
        !kg_text_ends_with(entry_name, stream->task.checker->streams->suffix))
        return NULL;
    stream->scratch.file.length = 0;
    kg_buffer_reserve(&stream->scratch.file, size + KG_READ_PADDING);
    return &stream->scratch.file;
}

static void dispatch(struct kg_stream *stream, const char *path)
{
    struct file file = { path, stream->scratch.file };

    if (kg_channel_try_receive(stream->free_buffers, &stream->scratch.file)) {
        kg_channel_send(stream->queue, &file);
    } else {
        stream->handler.fn(stream->handler.context, path, &stream->scratch);
        kg_arena_reset(&stream->scratch.arena);
    }
}

static bool take(void *context, const char *name)
{
    struct kg_stream *stream = context;

    memset(kg_buffer_reserve(&stream->scratch.file, KG_READ_PADDING), 0, KG_READ_PADDING);
    if (!kg_path_below(target_of(stream)->path, kg_path_folder(&stream->arena, name)) ||
        !stream->task.checker->streams->recognises(&stream->scratch.file))
        return false;
    /* The first file is written, so that the search recognises the tree. */
    if (stream->stage == WAITING) {
        begin(stream);
        return false;
    }
    name = kg_arena_strdup(&stream->arena, name);
    KG_PUSH(&stream->arena, &stream->files, name);
    KG_PUSH(&stream->arena, &stream->changed, name);
    for (const char *above = name; kg_map_add(&stream->taken, &stream->arena, above);)
        above = kg_path_folder(&stream->arena, above);
    dispatch(stream, kg_path_below(target_of(stream)->path, name));
    return true;
}

struct kg_stream *kg_stream_new(const struct kg_job *job, const struct kg_task *expected)
{
    struct kg_stream *stream = kg_memory_alloc(1, sizeof *stream);
    unsigned handler_threads = kg_job_threads(job) - 1;
    size_t texts = handler_threads ? handler_threads + QUEUED_TEXTS : 0;

    *stream = (struct kg_stream){
        .job = job,
        .task = *expected,
        .sink = { make_room, take, note_change, stream },
        .ready = kg_channel_new(1, sizeof(bool)),
        .queue = kg_channel_new(texts + 1, sizeof(struct file)),
        .free_buffers = kg_channel_new(texts + 1, sizeof(struct kg_buffer)),
    };
    stream->task.stream = stream;
    stream->task.streamed_files = &stream->files;
    while (texts-- > 0)
        kg_channel_send(stream->free_buffers, &(struct kg_buffer){ 0 });
    return stream;
}

const struct kg_file_sink *kg_stream_sink(struct kg_stream *stream)
{
    return &stream->sink;
}

static bool holds_taken_file(const struct kg_stream *stream, const struct kg_tree *tree)
{
    return kg_text_equal(tree->boundary, target_of(stream)->boundary) &&
           kg_map_get(&stream->taken, tree->path);
}

const struct kg_texts *kg_stream_files(const struct kg_stream *stream, const struct kg_tree *tree)
{
    return stream && holds_taken_file(stream, tree) ? &stream->files : NULL;
}

static bool was_changed(const struct kg_stream *stream, const char *path)
{
    for (size_t i = 0; i < stream->changed.count; i++) {
        const char *name = stream->changed.items[i];
        if (kg_path_below(path, name) || kg_path_below(name, path))
            return true;
    }
    return false;
}

/* Whether the files that the checker read at its start have not changed since. */
static bool inputs_are_unchanged(struct kg_stream *stream)
{
    const struct kg_task *task = &stream->task;
    struct kg_texts paths = { 0 };

    if (task->checker->companions)
        task->checker->companions(task, &stream->arena, &paths);
    for (size_t i = 0; i < task->settings.count; i++) {
        const struct kg_tree *place = &task->settings.items[i].place;
        if (kg_text_equal(place->boundary, target_of(stream)->boundary))
            KG_PUSH(&stream->arena, &paths, place->path);
    }
    for (size_t i = 0; i < paths.count; i++) {
        if (was_changed(stream, paths.items[i]))
            return false;
    }
    return true;
}

static bool is_expected(const struct kg_stream *stream, const struct kg_task *task)
{
    const struct kg_tree *tree = &task->targets.items->tree;

    return task->checker == stream->task.checker &&
           kg_text_equal(tree->boundary, target_of(stream)->boundary) &&
           kg_text_equal(tree->path, target_of(stream)->path);
}

/* Another task conflicts if it needs a file that was not written. */
static bool conflicts_with(const struct kg_stream *stream, const struct kg_task *other)
{
    bool reads_taken_file = holds_taken_file(stream, &other->targets.items->tree);

    for (size_t i = 0; i < other->settings.count; i++)
        reads_taken_file |= holds_taken_file(stream, &other->settings.items[i].place);
    return reads_taken_file;
}

bool kg_stream_fits(struct kg_stream *stream, struct kg_tasks *tasks)
{
    struct kg_task *expected = NULL;

    if (stream->taken.count == 0)
        return true;
    if (stream->needs_taken_file)
        return false;
    if (!tasks)
        return true;
    for (size_t i = 0; i < tasks->count; i++) {
        if (is_expected(stream, &tasks->items[i]))
            expected = &tasks->items[i];
        else if (conflicts_with(stream, &tasks->items[i]))
            return false;
    }
    if (!expected || !inputs_are_unchanged(stream))
        return false;
    expected->stream = stream;
    return true;
}

struct kg_report *kg_stream_finish(struct kg_stream *stream)
{
    end(stream, true);
    struct kg_report *report = stream->report;
    stream->report = NULL;
    return report;
}

void kg_stream_free(struct kg_stream *stream)
{
    if (!stream)
        return;
    if (stream->stage == TAKING)
        end(stream, false);
    do
        kg_buffer_free(&stream->scratch.file);
    while (kg_channel_try_receive(stream->free_buffers, &stream->scratch.file));
    kg_arena_free(&stream->scratch.arena);
    kg_channel_free(stream->ready);
    kg_channel_free(stream->queue);
    kg_channel_free(stream->free_buffers);
    kg_report_free(stream->report);
    kg_arena_free(&stream->arena);
    free(stream);
}

static void handle_files(void *argument, size_t thread, struct kg_scratch *scratch)
{
    const struct kg_stream *stream = argument;
    struct kg_buffer own = scratch->file;
    struct file file;

    (void)thread;
    while (kg_channel_receive(stream->queue, &file)) {
        scratch->file = file.text;
        stream->handler.fn(stream->handler.context, file.path, scratch);
        kg_channel_send(stream->free_buffers, &scratch->file);
        kg_arena_reset(&scratch->arena);
    }
    scratch->file = own;
}

enum kg_result kg_stream_take_files(struct kg_check *check, kg_streamed_file_fn *fn, void *context,
                                    struct kg_error *err)
{
    struct kg_stream *stream = check->task->stream;
    /* A lone thread gets no texts here, and only waits. */
    unsigned threads = MAX(kg_job_threads(check->job) - 1, 1);

    if (!stream)
        return KG_OK;
    stream->handler = (struct handler){ fn, context };
    kg_channel_send(stream->ready, &(bool){ true });
    kg_parallel_for(threads, threads, handle_files, stream);
    return stream->is_kept ? KG_OK : kg_error_set(err, "the task was dropped");
}
