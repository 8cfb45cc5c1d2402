/* A step that starts while its archive is still being unpacked. Its checker takes most files from
 * memory, which is far cheaper than writing them out, reading them and removing them.
 *
 * There is no plan yet at that time, so the step is only foreseen. It is kept if the plan has the
 * same step, and if nothing else could need the bytes that were not written. Otherwise it is
 * dropped, and the planner unpacks again. The report is the same either way. */
#ifndef KG_ENGINE_RUN_HEAD_START_H
#define KG_ENGINE_RUN_HEAD_START_H

#include "validators/engine/run/check.h"

struct kg_head_start;

/* The step's one target lies in a folder that is about to be filled, which is its boundary. Its
 * checker has `early`. The job and what the step points to must outlive the result. */
struct kg_head_start *kg_head_start_new(const struct kg_job *job, const struct kg_step *foreseen);
/* For the unpacking into that folder. The step starts when it meets a file for the checker. */
const struct kg_intake *kg_head_start_intake(struct kg_head_start *start);

/* Adds the files that were taken to a walk of any tree. It takes NULL. */
void kg_head_start_list_files(const struct kg_head_start *start, const struct kg_tree *tree,
                              struct kg_arena *arena, struct kg_entries *entries);

/* Whether the plan, or the failure to make it, stands without the files that were taken. If a plan
 * does, the step that was foreseen gets its `head_start`. */
bool kg_head_start_suits(struct kg_head_start *start, struct kg_plan *plan, enum kg_result planned);
/* Lets that step go on to its end. The caller frees the report. */
struct kg_report *kg_head_start_finish(struct kg_head_start *start);
/* Drops the step, unless it has finished. It takes NULL. */
void kg_head_start_free(struct kg_head_start *start);

/* The path is within the target, and is borrowed. The file's text is in scratch->file, as
 * kg_tree_read would give it. */
typedef void kg_arrival_fn(void *context, const char *path, struct kg_scratch *scratch);

/* For a checker with `early`, before it lists its target. If check->step has a head start, this
 * calls fn, on several threads, for each file that is taken. It returns once the tree is whole,
 * and fails if the step is dropped. Until then, the checker may read only its companions and the
 * files that options name. If one of them is missing it should fail, and it is run again later. */
enum kg_result kg_head_start_take_files(struct kg_check *check, kg_arrival_fn *fn, void *context,
                                        struct kg_error *err);

#endif
