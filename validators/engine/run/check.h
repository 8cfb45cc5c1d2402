/* What a checker works with during one run. The kg_check_ functions may be called from several
 * threads, except where noted. Paths are relative to the target; "." is the target itself. */
#ifndef KG_ENGINE_RUN_CHECK_H
#define KG_ENGINE_RUN_CHECK_H

#include "validators/base/parallel.h"
#include "validators/engine/model/report.h"
#include "validators/engine/run/job.h"
#include "validators/engine/run/mask.h"
#include "validators/engine/run/task.h"

struct kg_check {
    const struct kg_checker *checker;
    const struct kg_job *job;
    const struct kg_task *task;
    struct kg_tree target;
    const char *target_name; /* as the user gave it */
    struct kg_arena *arena;  /* lives as long as the report; for the calling thread only */
    json_t *summary;         /* the checker fills it; strings must be valid UTF-8 */
    struct kg_report *report;
    struct kg_check_state *state;
};

struct kg_where {
    const char *path;
    uint32_t line, column;
    /* What the finding is about within the file. It is part of the fingerprint, so it must not
     * change with lines, order or measured values. */
    const char *subject;
    uint32_t count; /* when one finding stands for several places */
    /* Give those too if it may be an error, even if there is only one. */
    const struct kg_places *places;
    /* Upstream's script has this rule but would not apply it here, so extra-checks governs it. */
    bool extra;
    /* The rule is a warning, but here its fault has the consequences of an error. */
    bool grave;
};

/* An option's normalised value, by its index in the checker's table; NULL if it has none. */
const char *kg_check_option(const struct kg_check *check, size_t option);
bool kg_check_flag(const struct kg_check *check, size_t option);
bool kg_check_was_given(const struct kg_check *check, size_t option);
/* Where a KG_OPTION_PATH option leads; NULL if it was not given. */
const struct kg_tree *kg_check_path(const struct kg_check *check, size_t option);

/* The texts may hold any bytes. They are masked, made valid UTF-8, shortened and copied here. Gives
 * the severity that it was reported at. */
KG_PRINTF(4)
enum kg_severity kg_check_report(struct kg_check *check, const struct kg_rule *rule,
                                 const struct kg_where *where, const char *format, ...);
/* Reports a failure to read or parse a file, at the failure's line and column. */
void kg_check_report_input(struct kg_check *check, enum kg_input_rule rule, const char *path,
                           const struct kg_error *failure);

enum kg_severity kg_check_severity(const struct kg_check *check, const struct kg_rule *rule);
/* Whether any extra rule is on, so that the work for them is worth doing. */
bool kg_check_has_extras(const struct kg_check *check);
/* Sets a rule's severity for an option that governs it, unless rule-severity names the rule. Call
 * it before any thread starts. */
void kg_check_set_severity(struct kg_check *check, const struct kg_rule *rule,
                           enum kg_severity severity);

/* Says that this rule was not applied at or below this path, or to this subject, so that history
 * does not take its silence for a fix. NULL means any. Rules that are off, and findings of rules
 * with `hides_path`, need no call. */
void kg_check_skipped(struct kg_check *check, const struct kg_rule *rule, const char *path,
                      const char *subject);
/* For a checker whose runs each see a part of the whole. After the first call, only the paths
 * and subjects given here count as seen. Either may be NULL. */
void kg_check_judged(struct kg_check *check, const char *path, const char *subject);

/* Adds to the report's inventory, by which a comparison tells what a change gained and lost, and
 * releases the entry; see totals.h. Its texts must be valid UTF-8. */
void kg_check_add_inventory(struct kg_check *check, json_t *entry);
/* Lists every subject that a file holds, with or without findings, so that a comparison can follow
 * a finding whose subject is renamed. A job that stands alone needs only the files with errors. */
void kg_check_list_subjects(struct kg_check *check, const char *path,
                            const struct kg_texts *subjects);

/* Hides secrets in every text of the report. Call it before any finding is reported, and before
 * any thread starts. Masks add up. */
void kg_check_add_mask(struct kg_check *check, struct kg_mask mask);
/* For texts that are published after the check. In a diff, they last as long as the files. */
const struct kg_masks *kg_check_masks(const struct kg_check *check);

/* kg_tree_walk of the target, with the files that were streamed from an archive. */
enum kg_result kg_check_walk(const struct kg_check *check, struct kg_arena *arena,
                             struct kg_entries *entries, struct kg_error *err);
/* kg_parallel_for with the run's thread count and progress line. */
void kg_check_for_each(struct kg_check *check, size_t count, kg_parallel_fn *fn, void *context);

/* For the engine: a check lives from kg_check_begin to kg_check_end, which completes the report.
 * `masks` may be NULL unless the checker masks. `failure` is NULL unless the run could not check.
 */
void kg_check_begin(struct kg_check *check, const struct kg_job *job, const struct kg_task *task,
                    struct kg_masks *masks, struct kg_report *report);
void kg_check_end(struct kg_check *check, const struct kg_error *failure);
/* All of that around the checker's `run` of each target. The caller frees the report. */
struct kg_report *kg_check_run_task(const struct kg_job *job, const struct kg_task *task,
                                    struct kg_masks *masks);

#endif
