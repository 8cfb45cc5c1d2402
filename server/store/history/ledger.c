/* The runs are replayed from the changed one on, until the result matches what is stored. That is
 * usually at the next run, so a correction costs what it changes. */
#include "server/store/history/ledger.h"

#include "server/store/db/content.h"
#include "server/store/db/sql.h"
#include "server/store/history/replay.h"
#include "server/store/runs/findings.h"
#include "server/store/runs/scopes.h"
#include "server/store/state/open_errors.h"
#include "validators/engine/compare/earlier_faults.h"
#include "validators/engine/model/coverage.h"

/* One run, as far as the ledger needs it. */
struct scope_run {
    int64_t id, arrival;
    bool counts; /* it is not excluded, and retention has left its report */
    bool truncated, relative;
    int64_t coverage_id;
};

/* What one run says of the violations. */
struct view {
    struct kg_replay *replay;
    const struct scope_run *run;
    struct kg_arena arena;
    struct kg_coverage coverage;
    struct kg_finding_ids findings;
    /* These are the coverages of runs that came earlier but rank higher. What they judged is not
     * this run's to move. */
    KG_VECTOR(struct kg_coverage) newer;

    /* These are loaded on first use. */
    bool has_details;
    struct kg_findings details;
    struct kg_map identities;
    struct kg_earlier_faults earlier_faults;
};

#define SELECT_RUN                                                                                 \
    "SELECT id, arrival, NOT excluded AND coverage IS NOT NULL, truncated, relative, coverage"     \
    " FROM run LEFT JOIN report ON report.run = id"

static struct scope_run run_from(struct kg_query *row)
{
    struct scope_run run = { .id = kg_sql_int(row) };

    run.arrival = kg_sql_int(row);
    run.counts = kg_sql_int(row);
    run.truncated = kg_sql_int(row);
    run.relative = kg_sql_int(row);
    run.coverage_id = kg_sql_int(row);
    return run;
}

static struct kg_coverage read_coverage(struct view *view, int64_t id)
{
    return kg_coverage_decode(kg_content_get(view->replay->store, id, &view->arena, NULL),
                              &view->arena);
}

/* False if a newer run has judged all that this one could, so that it moves no violation. */
static bool open_view(struct view *view)
{
    struct kg_store *store = view->replay->store;
    struct kg_query newer =
        KG_QUERY(store,
                 "SELECT DISTINCT coverage FROM run AS own CROSS JOIN run ON run.scope = own.scope"
                 " JOIN report ON report.run = run.id WHERE own.id = ? AND NOT run.excluded"
                 " AND +run.arrival < own.arrival AND " KG_RANK("run") " > " KG_RANK("own"),
                 INT(view->run->id));

    view->coverage = read_coverage(view, view->run->coverage_id);
    while (kg_sql_next(&newer)) {
        if (!kg_coverage_is_partial(&view->coverage)) {
            kg_sql_close(&newer);
            return false;
        }
        struct kg_coverage coverage = read_coverage(view, kg_sql_int(&newer));
        KG_PUSH(&view->arena, &view->newer, coverage);
    }
    view->findings = kg_store_get_finding_ids(store, view->run->id, &view->arena);
    return true;
}

static bool is_late_for(const struct view *view, const struct kg_finding *finding)
{
    for (size_t i = 0; i < view->newer.count; i++) {
        if (kg_coverage_reaches(&view->newer.items[i], finding))
            return true;
    }
    return false;
}

/* The violation of the finding at this position, or NULL if the run does not move it. A pull
 * request with a base moves only what is new in it. */
static struct kg_replayed_violation *violation_at(struct view *view, size_t position)
{
    uint8_t marks = view->findings.marks[position];
    int64_t id = view->findings.ids[position];
    struct kg_finding finding;

    if (view->run->relative && (marks & KG_MARK_CHANGE || !(marks & KG_MARK_NEW)))
        return NULL;
    if ((marks & KG_MARK_CHANGE || view->newer.count) &&
        kg_store_get_finding(view->replay->store, id, &view->arena, &finding) &&
        ((marks & KG_MARK_CHANGE && !kg_finding_is_loss(&finding)) || is_late_for(view, &finding)))
        return NULL;
    return kg_replay_violation_of(view->replay, id);
}

static struct view *in_detail(struct view *view)
{
    if (view->has_details)
        return view;
    view->has_details = true;
    view->details = kg_store_get_findings(view->replay->store, view->run->id, &view->arena);
    view->earlier_faults = (struct kg_earlier_faults){ &view->details, .arena = &view->arena };
    for (size_t i = 0; i < view->details.count && view->run->relative; i++)
        kg_map_add(&view->identities, &view->arena, kg_finding_identity(&view->details.items[i]));
    return view;
}

/* For an open violation that the run did not move. A pull request may still inherit it. */
static bool fixes(struct view *view, const struct kg_replayed_violation *violation)
{
    int64_t id = violation->last.finding ? violation->last.finding : violation->stored.finding;
    struct kg_finding finding;

    if (view->run->truncated ||
        (view->run->relative && kg_map_get(&in_detail(view)->identities, violation->identity)))
        return false;
    return kg_store_get_finding(view->replay->store, id, &view->arena, &finding) &&
           kg_coverage_reaches(&view->coverage, &finding) && !is_late_for(view, &finding) &&
           !(kg_earlier_fault_can_hide(&finding) &&
             kg_earlier_faults_hide(&in_detail(view)->earlier_faults, &finding));
}

static void apply(struct kg_replay *replay, const struct scope_run *run)
{
    struct view view = { .replay = replay, .run = run };
    bool counts = run->counts && open_view(&view);

    for (size_t i = 0; i < view.findings.count; i++) {
        struct kg_replayed_violation *violation = violation_at(&view, i);
        if (!violation)
            continue;
        violation->last = (struct kg_last_seen){ run->id, run->arrival, view.findings.ids[i] };
        if (!violation->open)
            kg_replay_toggle(replay, violation, run->id);
    }
    for (size_t i = 0; i < replay->all.count && counts; i++) {
        struct kg_replayed_violation *violation = replay->all.items[i];
        if (violation->open && violation->last.run != run->id && fixes(&view, violation))
            kg_replay_toggle(replay, violation, run->id);
    }
    kg_arena_free(&view.arena);
}

/* Gives the arrival at which it stopped. */
static int64_t replay_runs(struct kg_replay *replay, int64_t at_least)
{
    struct kg_query rows =
        KG_QUERY(replay->store, SELECT_RUN " WHERE scope = ? AND arrival >= ? ORDER BY arrival",
                 INT(replay->scope), INT(replay->start));
    struct scope_run run = { 0 };

    while ((run.arrival < at_least || replay->differing) && kg_sql_next(&rows)) {
        run = run_from(&rows);
        apply(replay, &run);
        kg_replay_advance(replay, run.arrival);
    }
    kg_sql_close(&rows);
    kg_replay_finish(replay);
    return run.arrival;
}

/* The arrival before which a violation was last seen, if the run that saw it last no longer counts.
 */
static int64_t seen_before(struct kg_replay *replay, const struct kg_replayed_violation *violation)
{
    if (violation->open_at_start)
        return replay->start;
    return KG_SELECT_INT(replay->store,
                         "SELECT max(arrival) FROM event JOIN run ON run.id = event.run"
                         " WHERE violation = ? AND arrival < ?",
                         INT(violation->id), INT(replay->start));
}

static void look_back_at(struct kg_replay *replay, const struct scope_run *run)
{
    struct view view = { .replay = replay, .run = run };

    if (run->counts)
        open_view(&view);
    for (size_t i = 0; i < view.findings.count; i++) {
        struct kg_replayed_violation *violation = violation_at(&view, i);
        if (violation && violation->first_run && !violation->last.run && violation->last.arrival)
            violation->last = (struct kg_last_seen){ run->id, run->arrival, view.findings.ids[i] };
    }
    kg_arena_free(&view.arena);
}

/* While a violation's last run is 0, its last arrival bounds the search for one. */
static int64_t latest_bound(const struct kg_replay *replay, int64_t below)
{
    int64_t latest = 0;

    for (size_t i = 0; i < replay->all.count; i++) {
        const struct kg_last_seen *last = &replay->all.items[i]->last;
        latest = !last->run && last->arrival > latest ? last->arrival : latest;
    }
    return latest < below ? latest : below;
}

/* The stored last run holds unless it is among those that were replayed. */
static void find_last_seen(struct kg_replay *replay, int64_t end)
{
    for (size_t i = 0; i < replay->all.count; i++) {
        struct kg_replayed_violation *violation = replay->all.items[i];
        int64_t stored = violation->stored_last.arrival;
        if (stored > end || (!violation->last.run && stored < replay->start))
            violation->last = violation->stored_last;
        else if (!violation->last.run && violation->first_run)
            violation->last.arrival = seen_before(replay, violation);
    }
    for (int64_t below = replay->start; (below = latest_bound(replay, below)) > 0;) {
        struct kg_query row = KG_QUERY(
            replay->store, SELECT_RUN " WHERE scope = ? AND arrival < ? ORDER BY arrival DESC",
            INT(replay->scope), INT(below));
        struct scope_run run = kg_sql_next(&row) ? run_from(&row) : (struct scope_run){ 0 };
        kg_sql_close(&row);
        look_back_at(replay, &run);
        below = run.arrival;
    }
    /* The search may have loaded more, and retention may have taken what it looked for. */
    for (size_t i = 0; i < replay->all.count; i++) {
        if (!replay->all.items[i]->last.run)
            replay->all.items[i]->last = replay->all.items[i]->stored_last;
    }
}

/* Most runs of a healthy project repeat the one before, and then no violation changes. */
static bool repeats_current_run(struct kg_store *store, int64_t run, int64_t arrival)
{
    return KG_SELECT_INT(
        store,
        "SELECT 1 FROM run AS own JOIN scope ON scope.id = own.scope JOIN run ON run.id = "
        "current_run"
        " JOIN report AS a ON a.run = own.id JOIN report AS b ON b.run = run.id"
        " WHERE own.id = ?1 AND own.arrival = ?2 AND run.arrival = ?2 - 1 AND NOT run.excluded"
        " AND ?2 = (SELECT max(arrival) FROM run WHERE scope = own.scope)"
        " AND NOT own.relative AND NOT run.relative AND own.truncated = run.truncated"
        " AND a.findings = b.findings AND a.coverage = b.coverage",
        INT(run), INT(arrival));
}

void kg_ledger_update(struct kg_store *store, int64_t scope, int64_t first, int64_t last)
{
    int64_t current_run = KG_SELECT_INT(store,
                                        "SELECT id FROM run JOIN report ON report.run = id"
                                        " WHERE scope = ? AND NOT excluded" KG_NEWEST_FIRST,
                                        INT(scope));
    struct kg_replay replay;

    if (!repeats_current_run(store, current_run, first)) {
        kg_replay_load(&replay, store, scope, first);
        find_last_seen(&replay, replay_runs(&replay, last));
        kg_replay_save(&replay, current_run);
    }
    KG_EXECUTE(store, "UPDATE scope SET current_run = ? WHERE id = ?", ID(current_run), INT(scope));
    kg_store_forget_sums(store, scope);
}
