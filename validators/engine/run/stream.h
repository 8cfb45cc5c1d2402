/* Streaming from an archive: a task starts while the archive is still being unpacked, and takes
 * most files from memory. That is far cheaper than writing, reading and removing them.
 *
 * There is no plan yet at that time, so the task is only expected. It is kept if the plan has the
 * same task, and if nothing else needs the files that were not written. Otherwise it is dropped,
 * and the planner unpacks again. The report is the same either way. */
#ifndef KG_ENGINE_RUN_STREAM_H
#define KG_ENGINE_RUN_STREAM_H

#include "validators/engine/run/check.h"

struct kg_stream;

/* The task's one target lies in a folder that is about to be filled, which is its boundary. Its
 * checker has `streams`. The job and what the task points to must outlive the result. */
struct kg_stream *kg_stream_new(const struct kg_job *job, const struct kg_task *expected);
/* For the unpacking into that folder. The task starts when it meets a file for the checker. */
const struct kg_file_sink *kg_stream_sink(struct kg_stream *start);

/* The files that were not written, if this tree holds any; else NULL. It takes a NULL stream. */
const struct kg_texts *kg_stream_files(const struct kg_stream *stream, const struct kg_tree *tree);

/* Whether the planned tasks stand without those files. If so, the expected one gets its `stream`.
 * NULL stands for a failure to unpack, which has no tasks. */
bool kg_stream_fits(struct kg_stream *stream, struct kg_tasks *tasks);
/* Lets that task go on to its end. The caller frees the report. */
struct kg_report *kg_stream_finish(struct kg_stream *start);
/* Drops the task, unless it has finished. It takes NULL. */
void kg_stream_free(struct kg_stream *start);

/* The path is within the target, and is borrowed. The file's text is in scratch->file, as
 * kg_tree_read would give it. */
typedef void kg_streamed_file_fn(void *context, const char *path, struct kg_scratch *scratch);

/* For a checker with `streams`, before it lists its target. If check->task has a stream, this
 * calls fn, on several threads, for each file that is taken. It returns once the tree is whole,
 * and fails if the task is dropped. Until then, the checker may read only its companions and the
 * files that options name. If one of them is missing it should fail, and it is run again later. */
enum kg_result kg_stream_take_files(struct kg_check *check, kg_streamed_file_fn *fn, void *context,
                                    struct kg_error *err);

#endif
