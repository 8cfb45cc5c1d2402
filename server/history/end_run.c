#include "server/history/end_run.h"

#include <string.h>

#include "server/branch.h"
#include "server/history/private.h"
#include "server/store/history/ledger.h"
#include "server/store/history/reports.h"
#include "server/store/runs/parts.h"
#include "server/store/runs/runs.h"
#include "server/store/runs/scopes.h"
#include "server/store/runs/waivers.h"
#include "server/store/state/default_branch.h"
#include "server/store/state/state.h"
#include "server/store/trends/measurements.h"
#include "server/trends/comparison.h"
#include "validators/base/clock.h"
#include "validators/engine/compare/compare.h"
#include "validators/engine/compare/gate.h"
#include "validators/engine/compare/losses.h"
#include "validators/engine/model/measurement.h"
#include "validators/engine/model/parts.h"

/* One part of the report, which is a run of its own. A report without parts is its only one. */
struct part {
    struct kg_run run;
    struct kg_report *report;
    int64_t arrival; /* in its scope; 0 if it has none */
    /* Each may be NULL, and they may be the same. `previous` is the run before it in its scope, or
     * for lack of both, any run of the same check. */
    struct kg_report *baseline, *previous;
    bool has_predecessor; /* `previous` is the run before it */
};

struct ending {
    struct kg_store *store;
    const struct kg_queued *request;
    struct kg_arena arena;
    struct kg_run whole;
    struct kg_report *report;
    KG_VECTOR(struct part) parts;
    struct kg_baselines baselines;
    /* The parts of its baseline, and those of the run before it. Either may be NULL. */
    struct kg_report *baseline_parts, *previous_parts;
    /* Whether it answers for all that the run before it had, whatever its baseline is. */
    bool follows_previous;
};

static const char *default_branch(struct ending *ending)
{
    return kg_store_default_branch(ending->store, ending->whole.project,
                                   ending->request->default_branch, &ending->arena);
}

/* The labels that the request left open come from the part's result files. */
static void label_part(const struct kg_queued *request, struct part *part)
{
    struct kg_run *run = &part->run;
    const char *branch = NULL, *commit = NULL;
    int64_t time = KG_NO_TIME;

    kg_measurements_labels(part->report->result_files, &branch, &commit, &time);
    run->checker = part->report->checker;
    run->branch = !request->branch_given && branch ? branch : run->branch;
    run->commit = run->commit ? run->commit : commit;
    /* A file dated in the future would make every run until then a late one. */
    if (!request->time_given && time != KG_NO_TIME && time < run->created)
        run->time = time;
}

/* A part that has moved within its package keeps its suite. `earlier` may be NULL. */
static const char *suite_of_part(struct ending *ending, size_t index,
                                 const struct kg_report *earlier)
{
    const struct kg_report *old = earlier && earlier->parts.count
                                      ? kg_parts_counterpart(ending->report, index, earlier)
                                      : NULL;

    return old ? kg_arena_strdup(&ending->arena, old->run->suite)
               : kg_store_suite_of_part(ending->store, &ending->whole, ending->report, index,
                                        &ending->arena);
}

static void file_part(struct ending *ending, size_t index, const struct kg_report *earlier)
{
    struct kg_store *store = ending->store;
    struct part part = { ending->whole, .report = kg_parts_at(ending->report, index) };

    if (ending->report->parts.count)
        part.run = kg_store_add_part(store, &ending->whole, part.report);
    part.run.suite = suite_of_part(ending, index, earlier);
    label_part(ending->request, &part);
    if (part.report->status != KG_STATUS_ERROR && !kg_branch_is_trial(part.run.branch))
        part.arrival = kg_store_enter_scope(store, &part.run,
                                            kg_report_narrowing(part.report, &ending->arena));
    if (part.arrival && kg_store_may_know_commit(store, &part.run))
        kg_order_update(store, part.run.scope, part.run.id);
    KG_PUSH(&ending->arena, &ending->parts, part);
}

/* Gives the run its branch and suite, and each part its scope and its rank there. */
static void file(struct ending *ending)
{
    const struct kg_queued *request = ending->request;
    struct kg_run *whole = &ending->whole;

    /* The runs that were ahead in the queue may have given the project its default branch. */
    if (!request->branch_given)
        whole->branch = default_branch(ending);
    whole->suite = request->suite_given ? whole->suite : ending->report->suite;
    if (request->finds_suite)
        whole->suite =
            kg_store_find_suite(ending->store, whole, ending->report->checker, &ending->arena);
    int64_t last_whole =
        ending->report->parts.count ? kg_store_find_earlier_whole(ending->store, whole) : 0;
    struct kg_report *earlier = kg_store_get_parts_report(ending->store, last_whole, whole->suite);

    for (size_t i = 0; i < kg_parts_count(ending->report); i++)
        file_part(ending, i, earlier);
    kg_report_free(earlier);
}

static bool has_other_base(const struct kg_run *run)
{
    return run->base && strcmp(run->base, run->branch) != 0;
}

/* The run before it on a branch that is no pull request, or NULL. */
static const struct kg_report *predecessor_of(const struct part *part)
{
    return part->has_predecessor && !kg_branch_is_pull_request(part->run.branch) ? part->previous
                                                                                 : NULL;
}

static struct kg_baseline gather_for_part(struct ending *ending, struct part *part)
{
    struct kg_store *store = ending->store;
    struct kg_baseline_runs runs =
        kg_store_choose_baseline(store, &part->run, part->report, &ending->arena);
    int64_t previous = kg_store_find_previous_run(store, &part->run);

    part->has_predecessor = previous != 0;
    if (!previous && runs.count == 0)
        previous = kg_store_find_similar_run(store, &part->run);
    part->baseline = kg_store_get_baseline_report(store, &runs);
    part->previous = previous == part->run.baseline ? part->baseline
                                                    : kg_store_get_report_by_id(store, previous);
    return (struct kg_baseline){ part->baseline, runs.is_of_other_check };
}

/* A whole's baseline is the latest whole in which a part found its own. */
static void gather_baselines(struct ending *ending)
{
    struct kg_baselines *baselines = &ending->baselines;
    struct kg_run *whole = &ending->whole;
    bool is_of_same_check = false;

    baselines->is_trial = kg_branch_is_trial(whole->branch);
    baselines->of_parts =
        kg_arena_alloc(&ending->arena, ending->parts.count, sizeof(struct kg_baseline));
    for (size_t i = 0; i < ending->parts.count; i++) {
        struct part *part = &ending->parts.items[i];
        if (part->report->status == KG_STATUS_ERROR)
            continue;
        baselines->of_parts[i] = gather_for_part(ending, part);
        int64_t its_whole = kg_store_find_whole(ending->store, part->run.baseline);
        bool is_own = its_whole && !baselines->of_parts[i].is_of_other_check;
        if (whole->baseline &&
            (is_own == is_of_same_check ? its_whole <= whole->baseline : !is_own))
            continue;
        whole->baseline = its_whole;
        whole->baseline_exact = part->run.baseline_exact;
        whole->baseline_note = part->run.baseline_note;
        is_of_same_check = is_own;
    }
    /* A checker that is named looks for no other part. */
    if (is_of_same_check && kg_text_equal(ending->request->run.checker, "auto"))
        baselines->whole = ending->baseline_parts =
            kg_store_get_parts_report(ending->store, whole->baseline, whole->suite);
}

/* Another branch with a base answers only for what that base has. */
static void gather_previous_parts(struct ending *ending)
{
    const struct kg_run *whole = &ending->whole;
    int64_t latest = 0;

    ending->follows_previous =
        !has_other_base(whole) || kg_text_equal(whole->branch, default_branch(ending));
    for (size_t i = 0; i < ending->parts.count; i++) {
        const struct kg_report *previous = predecessor_of(&ending->parts.items[i]);
        int64_t its_whole = previous ? kg_store_find_whole(ending->store, previous->run->id) : 0;
        latest = its_whole > latest ? its_whole : latest;
    }
    if (ending->follows_previous && kg_text_equal(ending->request->run.checker, "auto"))
        ending->previous_parts = kg_store_get_parts_report(ending->store, latest, whole->suite);
}

static void judge(struct ending *ending)
{
    kg_compare(ending->report, &ending->baselines, NULL);
    for (size_t i = 0; i < ending->parts.count; i++) {
        const struct part *part = &ending->parts.items[i];
        if (predecessor_of(part))
            kg_losses_continue(ending->report, part->report, part->previous,
                               ending->follows_previous && part->previous != part->baseline);
    }
    if (ending->previous_parts)
        kg_losses_note_parts(ending->report, ending->previous_parts);
    for (size_t i = 0; i < ending->parts.count; i++) {
        struct part *part = &ending->parts.items[i];
        struct kg_run *run = &part->run;
        kg_identities_continue(ending->store, run, part->report, part->previous);
        if (has_other_base(run))
            kg_trends_compare(ending->store, ending->request, run, part->report);
        kg_store_apply_waivers(ending->store, run->project, part->report);
        run->gate_passed = kg_gate_passes(part->report, run->gate_on);
    }
    kg_parts_gather(ending->report);
    ending->whole.gate_passed = kg_gate_passes(ending->report, ending->whole.gate_on);
}

/* True if a waiver has got its bounds. */
static bool store_part(struct ending *ending, const struct part *part)
{
    struct kg_store *store = ending->store;
    const struct kg_run *run = &part->run;
    const struct kg_report *earlier[] = { part->baseline ? part->baseline : part->previous,
                                          part->previous, NULL };
    /* Pull requests are many, so each holds only what it adds to its base. */
    bool holds_difference =
        run->baseline && has_other_base(run) && kg_branch_is_pull_request(run->branch);

    kg_store_put_report(store, run->id, part->report, earlier);
    kg_store_put_verdict(store, run, part->report, holds_difference);
    if (ending->baselines.is_trial)
        return false;
    /* A run that could not check may have been meant for its result files' branch. */
    kg_store_note_branch(store, run->project,
                         part->arrival || ending->request->branch_given ? run->branch : NULL,
                         ending->request->default_branch);
    if (part->arrival)
        kg_ledger_update(store, run->scope, part->arrival, part->arrival);
    if (part->report->result_files) {
        kg_store_add_measurements(store, ending->request, run, part->report->result_files);
        kg_corrections_exclude_late_shard(store, run);
    }
    return kg_store_bound_waivers(store, run, part->report);
}

static void store_all(struct ending *ending)
{
    struct kg_store *store = ending->store;
    bool waivers_changed = false;

    for (size_t i = 0; i < ending->parts.count; i++)
        waivers_changed |= store_part(ending, &ending->parts.items[i]);
    if (ending->report->parts.count) {
        kg_store_put_report(store, ending->whole.id, ending->report,
                            (const struct kg_report *[]){ NULL });
        kg_store_put_verdict(store, &ending->whole, ending->report, false);
    }
    (waivers_changed ? kg_store_update_state_and_waivers
                     : kg_store_update_state)(store, ending->whole.project);
}

static void release(struct ending *ending)
{
    for (size_t i = 0; i < ending->parts.count; i++) {
        if (ending->parts.items[i].previous != ending->parts.items[i].baseline)
            kg_report_free(ending->parts.items[i].previous);
        kg_report_free(ending->parts.items[i].baseline);
    }
    kg_report_free(ending->baseline_parts);
    kg_report_free(ending->previous_parts);
    kg_arena_free(&ending->arena);
}

void kg_history_end_run(struct kg_store *store, const struct kg_queued *request,
                        struct kg_report *report)
{
    struct ending ending = { store, request, .whole = request->run, .report = report };

    kg_store_begin_write(store);
    if (kg_store_dequeue(store, request->run.id)) {
        file(&ending);
        gather_baselines(&ending);
        gather_previous_parts(&ending);
        judge(&ending);
        store_all(&ending);
    }
    kg_store_commit(store);
    release(&ending);
}
