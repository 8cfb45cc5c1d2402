#include "server/store/history/history.h"

#include <string.h>

#include "server/store/db/sql.h"
#include "server/store/history/comparison.h"
#include "server/store/history/ledger.h"
#include "server/store/history/reports.h"
#include "server/store/history/sweep.h"
#include "server/store/runs/parts.h"
#include "server/store/state/state.h"
#include "server/store/trends/exclusions.h"
#include "server/store/trends/measurements.h"
#include "validators/engine/model/measurement.h"
#include "validators/engine/model/parts.h"

/* Settles the labels that the request left open, from the run's result files. */
static struct kg_run settle(const struct kg_queued *queued, struct kg_run run,
                            const struct kg_report *report)
{
    const char *branch = NULL, *commit = NULL;
    int64_t time = KG_NO_TIME;

    kg_measurements_labels(report->result_files, &branch, &commit, &time);
    run.checker = report->checker;
    run.branch = !queued->branch_given && branch ? branch : run.branch;
    run.commit = run.commit ? run.commit : commit;
    /* A file dated in the future would make every run until then a late one. */
    if (!queued->time_given && time != KG_NO_TIME && time < run.created)
        run.time = time;
    return run;
}

static void store_verdict(struct kg_store *store, const struct kg_run *run,
                          const struct kg_report *report)
{
    bool is_relative = run->baseline && run->base && strcmp(run->base, run->branch) != 0;

    KG_EXECUTE(store,
               "UPDATE run SET checker = ?, target = ?, branch = ?, commit_id = ?, suite = ?,"
               " time = ?, finished = ?, status = ?, error = ?, errors = ?, warnings = ?,"
               " truncated = ?, new_count = ?, fixed_count = ?, waived_count = ?, gate_passed = ?,"
               " baseline = ?, baseline_exact = ?, baseline_note = ?, relative = ?, part_count = ?,"
               " folder = ? WHERE id = ?",
               TEXT(run->checker), TEXT(report->target), TEXT(run->branch), TEXT(run->commit),
               TEXT(run->suite), INT(run->time), INT(kg_clock_now()),
               TEXT(kg_status_name(report->status)), TEXT(report->error), INT(report->errors),
               INT(report->warnings), INT(report->truncated), INT(report->new_count),
               INT(report->fixed_count), INT(report->waived_count),
               INT(kg_gate_passes(report, run->gate_on)), ID(run->baseline),
               INT(run->baseline_exact), TEXT(run->baseline_note), INT(is_relative),
               INT(report->parts.count), TEXT(report->folder), INT(run->id));
}

static void finish_part(struct kg_store *store, const struct kg_queued *queued, struct kg_run *run,
                        struct kg_report *report, const struct kg_report *whole,
                        struct kg_arena *arena)
{
    *run = settle(queued, *run, report);
    if (report->status == KG_STATUS_ERROR) {
        report->new_count = report->fixed_count = report->waived_count = 0;
        kg_store_put_report(store, run->id, report, &(struct kg_stored_findings){ 0 }, arena);
        store_verdict(store, run, report);
        return;
    }
    kg_store_compare_and_keep(store, queued, run, report, whole, arena);
    store_verdict(store, run, report);
    kg_ledger_update(store, run->id);
    if (report->result_files)
        kg_store_add_measurements(store, queued, run, report->result_files);
}

/* A whole's baseline is the whole that its first compared part found its own in. */
static void finish_whole(struct kg_store *store, const struct kg_queued *queued,
                         struct kg_run *whole, struct kg_report *report, struct kg_arena *arena)
{
    for (size_t i = 0; i < report->parts.count; i++) {
        struct kg_run part = kg_store_add_part(store, whole, report->parts.items[i]);
        part.suite = kg_store_suite_of_part(store, whole, report, i, arena);
        finish_part(store, queued, &part, report->parts.items[i], whole->baseline ? NULL : report,
                    arena);
        if (whole->baseline)
            continue;
        whole->baseline = KG_SELECT_INT(store, "SELECT coalesce(part_of, id) FROM run WHERE id = ?",
                                        INT(part.baseline));
        whole->baseline_exact = part.baseline_exact;
        whole->baseline_note = part.baseline_note;
    }
    whole->checker = report->checker;
    /* Only its options are stored, since its findings are read from its parts. */
    kg_store_put_report(store, whole->id, report, &(struct kg_stored_findings){ 0 }, arena);
    kg_parts_gather(report);
    store_verdict(store, whole, report);
}

static void finish(struct kg_store *store, const struct kg_queued *queued, struct kg_report *report,
                   struct kg_arena *arena)
{
    struct kg_run run = queued->run;

    run.suite = queued->suite_given ? run.suite : report->suite;
    if (queued->finds_suite)
        run.suite = kg_store_find_suite(store, &run, report->checker, arena);
    if (report->parts.count) {
        finish_whole(store, queued, &run, report, arena);
        return;
    }
    run.suite = kg_store_suite_of_part(store, &run, report, 0, arena);
    finish_part(store, queued, &run, report, report, arena);
}

void kg_store_finish_run(struct kg_store *store, const struct kg_queued *queued,
                         struct kg_report *report)
{
    struct kg_arena arena = { 0 };

    kg_store_begin_write(store);
    if (KG_EXECUTE(store, "DELETE FROM queue WHERE run = ?", INT(queued->run.id))) {
        finish(store, queued, report, &arena);
        kg_store_settle_state(store, queued->run.project);
    }
    kg_store_commit(store);
    kg_arena_free(&arena);
}

static void exclude(struct kg_store *store, int64_t id, bool excluded)
{
    if (!KG_EXECUTE(store, "UPDATE run SET excluded = ?1 WHERE id = ?2 AND excluded != ?1",
                    INT(excluded), INT(id)))
        return;
    kg_ledger_update(store, id);
    kg_store_exclude_measurements(store, id);
}

void kg_store_exclude_run(struct kg_store *store, int64_t id, bool excluded)
{
    struct kg_arena arena = { 0 };
    struct kg_run run;

    kg_store_begin_write(store);
    struct kg_runs parts = kg_store_list_parts(store, id, &arena);
    for (size_t i = 0; i < parts.count; i++)
        exclude(store, parts.items[i].id, excluded);
    exclude(store, id, excluded);
    if (kg_store_get_run(store, id, NULL, &arena, &run))
        kg_store_settle_state(store, run.project);
    kg_store_commit(store);
    kg_arena_free(&arena);
}

static void remove_run(struct kg_store *store, const struct kg_run *run)
{
    exclude(store, run->id, true);
    kg_store_delete_measurements(store, run->id);
    kg_store_drop_report(store, run->project, run->id);
    /* A part that retention has hidden stays, as a label in its own history. */
    KG_EXECUTE(store, "UPDATE run SET part_of = NULL WHERE part_of = ?", INT(run->id));
    KG_EXECUTE(store, "DELETE FROM run WHERE id = ?", INT(run->id));
    KG_EXECUTE(store,
               "DELETE FROM violation WHERE first_run = 0 AND +scope = ?1"
               " AND NOT EXISTS (SELECT 1 FROM run WHERE scope = ?1 AND excluded)",
               INT(run->scope));
    KG_EXECUTE(store,
               "DELETE FROM scope WHERE id = ?1"
               " AND NOT EXISTS (SELECT 1 FROM run WHERE scope = ?1)",
               INT(run->scope));
}

void kg_store_delete_run(struct kg_store *store, int64_t id, struct kg_arena *arena,
                         struct kg_queued *cancelled)
{
    *cancelled = (struct kg_queued){ 0 };
    kg_store_begin_write(store);
    if (kg_store_get_run(store, id, NULL, arena, &cancelled->run)) {
        struct kg_runs parts = kg_store_list_parts(store, id, arena);
        kg_store_get_queued(store, id, arena, cancelled);
        for (size_t i = 0; i < parts.count; i++)
            remove_run(store, &parts.items[i]);
        remove_run(store, &cancelled->run);
        kg_store_settle_state(store, cancelled->run.project);
    }
    if (!kg_store_commit(store))
        cancelled->spool = NULL;
}
