#include "server/store/state/state.h"

#include <string.h>

#include "server/store/db/sql.h"
#include "server/store/state/attempts.h"
#include "server/store/state/notices.h"
#include "server/store/state/open_errors.h"

/* This many runs are enough to tell what pull requests target, and to follow a change of that. */
enum { RUNS_WITH_BASE = 1000 };

static bool has_state(struct kg_store *store, const char *project, const char *branch,
                      struct kg_arena *arena)
{
    struct kg_causes unchecked = { 0 };

    if (KG_SELECT_INT(store, "SELECT 1 FROM scope WHERE project = ? AND branch = ? AND current_run",
                      TEXT(project), TEXT(branch)))
        return true;
    kg_store_list_unchecked(store, project, branch, &unchecked, arena);
    return unchecked.count;
}

/* The first of the branches that has a state, or NULL. */
static const char *first_with_state(struct kg_query row, const char *project,
                                    struct kg_arena *arena)
{
    const char *found = NULL;

    while (!found && kg_sql_next(&row)) {
        const char *branch = kg_sql_text(&row, arena);
        found = has_state(row.store, project, branch, arena) ? branch : NULL;
    }
    kg_sql_close(&row);
    return found;
}

/* Each pull request has one vote, however many runs it has, and the upload page's trial has none.
 * Other branches with a base come next. */
static struct kg_query list_targets(struct kg_store *store, const char *project)
{
    return KG_QUERY(
        store,
        "SELECT base FROM (SELECT DISTINCT base, branch FROM (SELECT base, branch"
        "  FROM run INDEXED BY run_with_base WHERE project = ? AND base != branch"
        "  AND finished IS NOT NULL AND NOT excluded ORDER BY time DESC LIMIT ?))"
        " WHERE base NOT GLOB 'pr/*' AND base NOT GLOB 'tag/*'"
        " AND branch NOT GLOB 'tag/*' AND branch NOT IN ('main', 'pr/trial') GROUP BY base"
        " ORDER BY sum(branch GLOB 'pr/*') DESC, count(*) DESC, base != 'main', base",
        TEXT(project), INT(RUNS_WITH_BASE));
}

static struct kg_query list_oldest_first(struct kg_store *store, const char *project)
{
    return KG_QUERY(store,
                    "SELECT branch FROM (SELECT branch, (SELECT min(place_time) FROM run"
                    "   WHERE run.scope = scope.id) AS time FROM scope WHERE project = ?1"
                    "  UNION ALL SELECT branch, time FROM run INDEXED BY run_unchecked"
                    "  WHERE project = ?1 AND status = 'error')"
                    " GROUP BY branch ORDER BY branch GLOB 'pr/*', branch GLOB 'tag/*',"
                    " branch != 'master', min(time), branch",
                    TEXT(project));
}

static const char *chosen_branch(struct kg_store *store, const char *project,
                                 struct kg_arena *arena)
{
    return kg_sql_first_text(
        KG_QUERY(store, "SELECT default_branch FROM project WHERE name = ?", TEXT(project)), arena);
}

/* A target that has no runs comes after `main`, so that a mistyped base cannot hide a red one. */
const char *kg_store_default_branch(struct kg_store *store, const char *project,
                                    struct kg_arena *arena)
{
    const char *branch = chosen_branch(store, project, arena);

    if (!branch)
        branch = first_with_state(list_targets(store, project), project, arena);
    if (!branch && has_state(store, project, "main", arena))
        branch = "main";
    if (branch)
        return branch;
    const char *oldest = first_with_state(list_oldest_first(store, project), project, arena);
    const char *target = kg_sql_first_text(list_targets(store, project), arena);
    if (oldest && (!target || !kg_store_is_pull_request(store, project, oldest)))
        return oldest;
    return target ? target : "main";
}

static int worst_first(const void *left, const void *right)
{
    const struct kg_cause *a = left, *b = right;
    int order = (int)b->state - (int)a->state;

    order = order ? order : (a->errors < b->errors) - (a->errors > b->errors);
    order = order ? order : strcmp(a->checker, b->checker);
    order = order ? order : strcmp(a->suite, b->suite);
    order = order ? order : strcmp(a->narrowing, b->narrowing);
    return order ? order : (a->run < b->run) - (a->run > b->run);
}

static struct kg_standing standing_of(struct kg_store *store, const char *project,
                                      const char *branch, enum kg_tallying tallying,
                                      struct kg_arena *arena)
{
    struct kg_standing standing = {
        project, .branch = branch ? branch : kg_store_default_branch(store, project, arena)
    };

    kg_store_list_tallies(store, project, standing.branch, tallying, &standing.causes, arena);
    kg_store_list_unchecked(store, project, standing.branch, &standing.causes, arena);
    KG_SORT(&standing.causes, worst_first);
    for (size_t i = 0; i < standing.causes.count; i++) {
        standing.violations += standing.causes.items[i].violations;
        standing.errors += standing.causes.items[i].errors;
    }
    standing.state = standing.causes.count ? standing.causes.items->state : KG_STATE_NO_RUNS;
    return standing;
}

struct kg_standing kg_store_get_standing(struct kg_store *store, const char *project,
                                         const char *branch, struct kg_arena *arena)
{
    return standing_of(store, project, branch, KG_ONLY_READ, arena);
}

/* A project that starts well is no news, and neither is one that has only had a pull request. */
static void tell_of(struct kg_store *store, const struct kg_standing *now, struct kg_arena *arena)
{
    const char *state = kg_state_name(now->state), *reason = kg_standing_reason(now, arena);
    const char *told = kg_sql_first_text(
        KG_QUERY(store, "SELECT told FROM project WHERE name = ?", TEXT(now->project)), arena);

    if (kg_text_equal(told, state) || (!told && now->state == KG_STATE_NO_RUNS) ||
        (kg_text_starts_with(now->branch, "pr/") && !chosen_branch(store, now->project, arena)))
        return;
    KG_EXECUTE(store, "UPDATE project SET told = ? WHERE name = ?", TEXT(state),
               TEXT(now->project));
    if (told || reason)
        kg_store_add_notice(store, &(struct kg_notice){ .project = now->project,
                                                        .branch = now->branch,
                                                        .state = state,
                                                        .run = reason ? now->causes.items->run : 0,
                                                        .detail = reason ? reason : "" });
}

bool kg_store_is_being_removed(struct kg_store *store, const char *project)
{
    return KG_SELECT_INT(store, "SELECT removing FROM project WHERE name = ?", TEXT(project));
}

static void settle(struct kg_store *store, const char *project, bool waivers_changed)
{
    struct kg_arena arena = { 0 };

    KG_EXECUTE(store, "INSERT OR IGNORE INTO project (name, review_at) VALUES (?, 0)",
               TEXT(project));
    if (waivers_changed || KG_SELECT_INT(store, "SELECT review_at <= ? FROM project WHERE name = ?",
                                         INT(kg_clock_now()), TEXT(project))) {
        kg_store_forget_tallies(store, project);
        store->has_news = true;
    }
    if (kg_store_is_being_removed(store, project))
        return;
    struct kg_standing now = standing_of(store, project, NULL, KG_KEEP_TALLIES, &arena);
    tell_of(store, &now, &arena);
    kg_arena_free(&arena);
}

void kg_store_settle_state(struct kg_store *store, const char *project)
{
    settle(store, project, false);
}

void kg_store_settle_waivers(struct kg_store *store, const char *project)
{
    settle(store, project, true);
}

static int64_t next_review(struct kg_store *store)
{
    struct kg_query row = KG_QUERY(store, "SELECT min(review_at) FROM project", NO_VALUES);
    int64_t time = kg_sql_next(&row) ? kg_sql_time(&row) : KG_NO_TIME;

    kg_sql_close(&row);
    return time;
}

int64_t kg_store_review_state(struct kg_store *store)
{
    struct kg_arena arena = { 0 };
    int64_t due = next_review(store);

    if (due == KG_NO_TIME || due > kg_clock_now())
        return due;
    kg_store_begin_write(store);
    const char *project = kg_sql_first_text(
        KG_QUERY(store, "SELECT name FROM project WHERE review_at <= ?", INT(kg_clock_now())),
        &arena);
    if (project)
        settle(store, project, true);
    kg_store_commit(store);
    kg_arena_free(&arena);
    return next_review(store);
}

bool kg_store_is_pull_request(struct kg_store *store, const char *project, const char *branch)
{
    return KG_SELECT_INT(
        store,
        "SELECT " KG_IS_PULL_REQUEST("given") " FROM (SELECT ? AS project, ? AS branch) AS given",
        TEXT(project), TEXT(branch));
}
