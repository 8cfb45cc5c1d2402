/* A change to one run is retold from that run on, and only until the new telling agrees with the
 * stored one again. That is usually at the next run, so a correction costs what it changes. */
#include "server/store/history/ledger.h"

#include "server/store/db/content.h"
#include "server/store/db/sql.h"
#include "server/store/history/stories.h"
#include "server/store/runs/findings.h"
#include "server/store/runs/scopes.h"
#include "server/store/state/open_errors.h"
#include "validators/engine/compare/earlier_faults.h"
#include "validators/engine/model/coverage.h"

/* One run, as far as the ledger needs it. */
struct step {
    int64_t run, arrival;
    bool counts; /* it is not excluded, and retention has left its report */
    bool truncated, relative;
    int64_t coverage_id;
};

/* What one run says of the violations. */
struct view {
    struct kg_stories *stories;
    const struct step *step;
    struct kg_arena arena;
    struct kg_coverage coverage;
    struct kg_finding_ids findings;
    /* These are the coverages of runs that came earlier but stand later. What they judged is not
     * this run's to move. */
    KG_VECTOR(struct kg_coverage) newer;

    /* These are loaded on first use. */
    bool has_details;
    struct kg_findings details;
    struct kg_map identities;
    struct kg_earlier_faults earlier_faults;
};

#define SELECT_STEP                                                                                \
    "SELECT id, arrival, NOT excluded AND coverage IS NOT NULL, truncated, relative, coverage"     \
    " FROM run LEFT JOIN report ON report.run = id"

static struct step step_from(struct kg_query *row)
{
    struct step step = { .run = kg_sql_int(row) };

    step.arrival = kg_sql_int(row);
    step.counts = kg_sql_int(row);
    step.truncated = kg_sql_int(row);
    step.relative = kg_sql_int(row);
    step.coverage_id = kg_sql_int(row);
    return step;
}

static struct kg_coverage read_coverage(struct view *view, int64_t id)
{
    return kg_coverage_decode(kg_content_get(view->stories->store, id, &view->arena, NULL),
                              &view->arena);
}

/* False if the run is late for everything, and so says nothing. */
static bool open_view(struct view *view)
{
    struct kg_store *store = view->stories->store;
    struct kg_query newer =
        KG_QUERY(store,
                 "SELECT DISTINCT coverage FROM run AS own CROSS JOIN run ON run.scope = own.scope"
                 " JOIN report ON report.run = run.id WHERE own.id = ? AND NOT run.excluded"
                 " AND +run.arrival < own.arrival AND " KG_RANK("run") " > " KG_RANK("own"),
                 INT(view->step->run));

    view->coverage = read_coverage(view, view->step->coverage_id);
    while (kg_sql_next(&newer)) {
        if (!kg_coverage_is_partial(&view->coverage)) {
            kg_sql_close(&newer);
            return false;
        }
        struct kg_coverage coverage = read_coverage(view, kg_sql_int(&newer));
        KG_PUSH(&view->arena, &view->newer, coverage);
    }
    view->findings = kg_store_get_finding_ids(store, view->step->run, &view->arena);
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

/* The story of the finding at this position, or NULL if the run does not speak for it. A run that
 * is relative to another branch speaks only for what is new. */
static struct kg_story *sighted(struct view *view, size_t position)
{
    uint8_t marks = view->findings.marks[position];
    int64_t id = view->findings.ids[position];
    struct kg_finding finding;

    if (view->step->relative && (marks & KG_MARK_CHANGE || !(marks & KG_MARK_NEW)))
        return NULL;
    if ((marks & KG_MARK_CHANGE || view->newer.count) &&
        kg_store_get_finding(view->stories->store, id, &view->arena, &finding) &&
        ((marks & KG_MARK_CHANGE && !kg_finding_is_loss(&finding)) || is_late_for(view, &finding)))
        return NULL;
    return kg_stories_of_finding(view->stories, id);
}

static struct view *in_detail(struct view *view)
{
    if (view->has_details)
        return view;
    view->has_details = true;
    view->details = kg_store_get_findings(view->stories->store, view->step->run, &view->arena);
    view->earlier_faults = (struct kg_earlier_faults){ &view->details, .arena = &view->arena };
    for (size_t i = 0; i < view->details.count && view->step->relative; i++)
        kg_map_add(&view->identities, &view->arena, kg_finding_identity(&view->details.items[i]));
    return view;
}

/* For an open story that the run has not sighted. A relative run may still inherit it. */
static bool fixes(struct view *view, const struct kg_story *story)
{
    int64_t id = story->last.finding ? story->last.finding : story->stored.finding;
    struct kg_finding finding;

    if (view->step->truncated ||
        (view->step->relative && kg_map_get(&in_detail(view)->identities, story->identity)))
        return false;
    return kg_store_get_finding(view->stories->store, id, &view->arena, &finding) &&
           kg_coverage_reaches(&view->coverage, &finding) && !is_late_for(view, &finding) &&
           !(kg_earlier_fault_can_hide(&finding) &&
             kg_earlier_faults_hide(&in_detail(view)->earlier_faults, &finding));
}

static void apply(struct kg_stories *stories, const struct step *step)
{
    struct view view = { .stories = stories, .step = step };
    bool speaks = step->counts && open_view(&view);

    for (size_t i = 0; i < view.findings.count; i++) {
        struct kg_story *story = sighted(&view, i);
        if (!story)
            continue;
        story->last = (struct kg_sighting){ step->run, step->arrival, view.findings.ids[i] };
        if (!story->open)
            kg_stories_turn(stories, story, step->run);
    }
    for (size_t i = 0; i < stories->all.count && speaks; i++) {
        struct kg_story *story = stories->all.items[i];
        if (story->open && story->last.run != step->run && fixes(&view, story))
            kg_stories_turn(stories, story, step->run);
    }
    kg_arena_free(&view.arena);
}

/* Gives the arrival at which it stopped. */
static int64_t retell(struct kg_stories *stories, int64_t at_least)
{
    struct kg_query rows =
        KG_QUERY(stories->store, SELECT_STEP " WHERE scope = ? AND arrival >= ? ORDER BY arrival",
                 INT(stories->scope), INT(stories->start));
    struct step step = { 0 };

    while ((step.arrival < at_least || stories->differing) && kg_sql_next(&rows)) {
        step = step_from(&rows);
        apply(stories, &step);
        kg_stories_pass(stories, step.arrival);
    }
    kg_sql_close(&rows);
    kg_stories_join(stories);
    return step.arrival;
}

/* The arrival before which a story that has lost its last sighting was last seen. */
static int64_t seen_before(struct kg_stories *stories, const struct kg_story *story)
{
    if (story->open_at_start)
        return stories->start;
    return KG_SELECT_INT(stories->store,
                         "SELECT max(arrival) FROM event JOIN run ON run.id = event.run"
                         " WHERE violation = ? AND arrival < ?",
                         INT(story->id), INT(stories->start));
}

static void look_back_at(struct kg_stories *stories, const struct step *step)
{
    struct view view = { .stories = stories, .step = step };

    if (step->counts)
        open_view(&view);
    for (size_t i = 0; i < view.findings.count; i++) {
        struct kg_story *story = sighted(&view, i);
        if (story && story->first_run && !story->last.run && story->last.arrival)
            story->last = (struct kg_sighting){ step->run, step->arrival, view.findings.ids[i] };
    }
    kg_arena_free(&view.arena);
}

/* While a story's last run is 0, its last arrival bounds the search for one. */
static int64_t latest_bound(const struct kg_stories *stories, int64_t below)
{
    int64_t latest = 0;

    for (size_t i = 0; i < stories->all.count; i++) {
        const struct kg_sighting *last = &stories->all.items[i]->last;
        latest = !last->run && last->arrival > latest ? last->arrival : latest;
    }
    return latest < below ? latest : below;
}

/* A stored last sighting holds unless it lies among the runs that were retold. */
static void settle_last_sightings(struct kg_stories *stories, int64_t end)
{
    for (size_t i = 0; i < stories->all.count; i++) {
        struct kg_story *story = stories->all.items[i];
        int64_t stored = story->stored_last.arrival;
        if (stored > end || (!story->last.run && stored < stories->start))
            story->last = story->stored_last;
        else if (!story->last.run && story->first_run)
            story->last.arrival = seen_before(stories, story);
    }
    for (int64_t below = stories->start; (below = latest_bound(stories, below)) > 0;) {
        struct kg_query row = KG_QUERY(
            stories->store, SELECT_STEP " WHERE scope = ? AND arrival < ? ORDER BY arrival DESC",
            INT(stories->scope), INT(below));
        struct step step = kg_sql_next(&row) ? step_from(&row) : (struct step){ 0 };
        kg_sql_close(&row);
        look_back_at(stories, &step);
        below = step.arrival;
    }
    /* The search may have loaded more, and retention may have taken what it looked for. */
    for (size_t i = 0; i < stories->all.count; i++) {
        if (!stories->all.items[i]->last.run)
            stories->all.items[i]->last = stories->all.items[i]->stored_last;
    }
}

void kg_ledger_update(struct kg_store *store, int64_t scope, int64_t first, int64_t last)
{
    int64_t current_run = KG_SELECT_INT(store,
                                        "SELECT id FROM run JOIN report ON report.run = id"
                                        " WHERE scope = ? AND NOT excluded" KG_NEWEST_FIRST,
                                        INT(scope));
    struct kg_stories stories;

    kg_stories_load(&stories, store, scope, first);
    settle_last_sightings(&stories, retell(&stories, last));
    kg_stories_save(&stories, current_run);
    KG_EXECUTE(store, "UPDATE scope SET current_run = ? WHERE id = ?", ID(current_run), INT(scope));
    kg_store_forget_sums(store, scope);
}
