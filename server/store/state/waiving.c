#include "server/store/state/waiving.h"

#include <string.h>

#include "server/store/db/sql.h"
#include "server/store/runs/findings.h"
#include "server/store/state/state.h"

/* Where branches differ, the first waiver is for the one that others are compared with, and a
 * second for what a pull request has made of it. */
enum kg_waiving kg_store_add_waiver(struct kg_store *store, struct kg_waiver *waiver)
{
    struct kg_finding finding = { .rule = "", .severity = KG_WARNING };
    enum kg_waiving outcome = KG_ALREADY_WAIVED;
    struct kg_arena arena = { 0 };
    bool is_known = false;

    kg_store_begin_write(store);
    struct kg_query rows =
        KG_QUERY(store,
                 "SELECT finding FROM violation AS v CROSS JOIN scope ON scope.id = v.scope"
                 " JOIN run ON run.id = current_run WHERE first_run AND scope.project = ?1"
                 " AND (alias = ?2 OR (fingerprint = ?2 AND alias IS NULL))"
                 " ORDER BY open DESC, relative, current_run DESC",
                 TEXT(waiver->project), TEXT(waiver->fingerprint));
    while (outcome == KG_ALREADY_WAIVED && kg_sql_next(&rows) &&
           (is_known = kg_store_get_finding(store, kg_sql_int(&rows), &arena, &finding)))
        outcome = kg_store_waive(store, waiver, &finding);
    kg_sql_close(&rows);
    if (!is_known) {
        int64_t change =
            KG_SELECT_INT(store,
                          "SELECT finding FROM change_finding CROSS JOIN run ON id = run"
                          " WHERE project = ? AND fingerprint = ? ORDER BY run DESC",
                          TEXT(waiver->project), TEXT(waiver->fingerprint));
        if (!change || !kg_store_get_finding(store, change, &arena, &finding))
            memccpy(finding.fingerprint, waiver->fingerprint, '\0', sizeof finding.fingerprint - 1);
        outcome = kg_store_waive(store, waiver, &finding);
    }
    if (outcome == KG_WAIVED)
        kg_store_update_state_and_waivers(store, waiver->project);
    kg_store_commit(store);
    kg_arena_free(&arena);
    return outcome;
}

enum kg_waiving kg_store_waive_findings(struct kg_store *store, struct kg_waiver *waiver,
                                        const struct kg_findings *findings, bool as_group)
{
    enum kg_waiving best = KG_CANNOT_BE_WAIVED;

    kg_store_begin_write(store);
    if (as_group)
        waiver->group =
            1 + KG_SELECT_INT(store, "SELECT seq FROM sqlite_sequence WHERE name = 'waiver'",
                              NO_VALUES);
    for (size_t i = 0; i < findings->count; i++) {
        enum kg_waiving outcome = kg_store_waive(store, waiver, &findings->items[i]);
        waiver->already_waived += outcome == KG_ALREADY_WAIVED;
        best = outcome < best ? outcome : best;
    }
    if (best == KG_WAIVED)
        kg_store_update_state_and_waivers(store, waiver->project);
    kg_store_commit(store);
    return best;
}

bool kg_store_withdraw_waivers(struct kg_store *store, const struct kg_waiver_filter *filter,
                               const char *author)
{
    struct kg_arena arena = { 0 };

    kg_store_begin_write(store);
    /* The waivers of a group are all of one project. */
    struct kg_texts projects = kg_sql_texts(
        KG_QUERY(store,
                 "UPDATE waiver SET withdrawn = ?, withdrawn_by = ? WHERE (id = ? OR group_id = ?)"
                 " AND project = coalesce(?, project) AND withdrawn IS NULL RETURNING project",
                 INT(kg_clock_now()), TEXT(author), ID(filter->id), ID(filter->group),
                 TEXT(filter->project)),
        &arena);
    if (projects.count)
        kg_store_update_state_and_waivers(store, projects.items[0]);
    kg_arena_free(&arena);
    return kg_store_commit(store) && projects.count;
}
