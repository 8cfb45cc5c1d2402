#include "server/store/state/state.h"

#include <string.h>

#include "server/branch.h"
#include "server/store/db/sql.h"
#include "server/store/state/attempts.h"
#include "server/store/state/default_branch.h"
#include "server/store/state/events.h"
#include "server/store/state/open_errors.h"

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

struct kg_branch_state kg_store_get_state(struct kg_store *store, const char *project,
                                          const char *branch, struct kg_arena *arena)
{
    struct kg_branch_state current = {
        project, .branch = branch ? branch : kg_store_default_branch(store, project, NULL, arena)
    };

    kg_store_list_open_errors(store, project, current.branch, &current.causes, arena);
    if (!kg_branch_is_trial(current.branch))
        kg_store_list_unchecked(store, project, current.branch, &current.causes, arena);
    KG_SORT(&current.causes, worst_first);
    for (size_t i = 0; i < current.causes.count; i++) {
        current.violations += current.causes.items[i].violations;
        current.errors += current.causes.items[i].errors;
    }
    current.state = current.causes.count ? current.causes.items->state : KG_STATE_NO_RUNS;
    return current;
}

/* A new project that passes gets no event. */
static void add_event_if_changed(struct kg_store *store, const struct kg_branch_state *now,
                                 struct kg_arena *arena)
{
    const char *state = kg_state_name(now->state), *reason = kg_branch_state_reason(now, arena);
    const char *told = kg_sql_first_text(
        KG_QUERY(store, "SELECT told FROM project WHERE name = ?", TEXT(now->project)), arena);

    if (kg_text_equal(told, state) || (!told && now->state == KG_STATE_NO_RUNS))
        return;
    KG_EXECUTE(store, "UPDATE project SET told = ? WHERE name = ?", TEXT(state),
               TEXT(now->project));
    if (told || reason)
        kg_store_add_webhook_event(
            store, &(struct kg_webhook_event){ .project = now->project,
                                               .branch = now->branch,
                                               .state = state,
                                               .run = reason ? now->causes.items->run : 0,
                                               .detail = reason ? reason : "" });
}

bool kg_store_is_being_removed(struct kg_store *store, const char *project)
{
    return KG_SELECT_INT(store, "SELECT removing FROM project WHERE name = ?", TEXT(project));
}

static void update(struct kg_store *store, const char *project, bool waivers_changed)
{
    struct kg_arena arena = { 0 };

    KG_EXECUTE(store, "INSERT OR IGNORE INTO project (name, review_at) VALUES (?, 0)",
               TEXT(project));
    if (waivers_changed || KG_SELECT_INT(store, "SELECT review_at <= ? FROM project WHERE name = ?",
                                         INT(kg_clock_now()), TEXT(project))) {
        kg_store_forget_project_sums(store, project);
        store->wakes_webhooks = true;
    }
    if (kg_store_is_being_removed(store, project))
        return;
    const char *branch = kg_store_default_branch(store, project, NULL, &arena);
    kg_store_renew_sums(store, project, branch);
    struct kg_branch_state now = kg_store_get_state(store, project, branch, &arena);
    add_event_if_changed(store, &now, &arena);
    kg_arena_free(&arena);
}

void kg_store_update_state(struct kg_store *store, const char *project)
{
    update(store, project, false);
}

void kg_store_update_state_and_waivers(struct kg_store *store, const char *project)
{
    update(store, project, true);
}

static int64_t next_review(struct kg_store *store)
{
    struct kg_query row = KG_QUERY(store, "SELECT min(review_at) FROM project", NO_VALUES);
    int64_t time = kg_sql_next(&row) ? kg_sql_time(&row) : KG_NO_TIME;

    kg_sql_close(&row);
    return time;
}

int64_t kg_store_update_expired_waivers(struct kg_store *store)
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
        update(store, project, true);
    kg_store_commit(store);
    kg_arena_free(&arena);
    return next_review(store);
}
