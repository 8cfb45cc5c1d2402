#include "server/store/state/attempts.h"

#include <inttypes.h>

#include "server/branch.h"
#include "server/store/db/sql.h"

/* Attempts are in the order of their arrival, since a result file's date says nothing of when it
 * was sent. Only times that both requests gave overrule that. Running the job of an older commit
 * again is no attempt at a newer one, unless the branch was moved back from that. */
#define IS_LATER                                                                                   \
    " AND NOT later.excluded AND later.finished AND later.id > iif(own.time_given, 0, own.id)"     \
    " AND iif(own.time_given AND later.time_given, (later.time, later.id) > (own.time, own.id),"   \
    "  later.id > own.id) AND NOT coalesce(later.commit_id != own.commit_id"                       \
    "  AND later.base_commit IS NOT own.commit_id AND coalesce(later.place_run,"                   \
    "  (SELECT min(place_run) FROM run WHERE part_of = later.id)) < min(later.id, own.id), false)"

/* The same request can hold something else, so a checker that is known must be the same too. The
 * parts of one request share its job, so a part is replaced only by a whole or by a lone run. */
static bool was_sent_again(struct kg_store *store, int64_t run)
{
    return KG_SELECT_INT(store,
                         "SELECT 1 FROM run AS own CROSS JOIN run AS later ON later.job = own.job"
                         " WHERE own.id = ? AND +later.project = own.project" IS_LATER
                         " AND iif(own.part_of, later.part_of IS NULL"
                         "   AND (later.part_count OR later.checker = own.checker),"
                         "  own.checker IN (later.checker, 'auto')) ORDER BY later.id DESC",
                         INT(run));
}

/* A corrected request, such as one that now names its checker, reaches the same scope. Of a run
 * that has no `job`, less is known, so more replaces it. */
static bool was_checked_since(struct kg_store *store, int64_t run)
{
    return KG_SELECT_INT(store,
                         "SELECT 1 FROM run AS own CROSS JOIN scope ON scope.project = own.project"
                         "  AND scope.branch = own.branch WHERE own.id = ?"
                         " AND (scope.suite = own.suite OR (own.suite = '' AND own.job IS NULL))"
                         " AND (scope.checker = own.checker"
                         "  OR (own.checker = 'auto' AND (own.suite != '' OR own.job IS NULL)))"
                         " AND (SELECT 1 FROM run AS later WHERE later.scope = scope.id" IS_LATER
                         "  AND (own.job IS NULL OR (later.narrowing = own.narrowing"
                         "   AND later.testbed IS own.testbed)) ORDER BY later.arrival DESC)",
                         INT(run));
}

void kg_store_list_unchecked(struct kg_store *store, const char *project, const char *branch,
                             struct kg_causes *causes, struct kg_arena *arena)
{
    struct kg_query row = KG_QUERY(
        store,
        "SELECT id, time, checker, suite, coalesce(narrowing, ''), testbed, error FROM run"
        " WHERE id IN (SELECT first_value(id) OVER (PARTITION BY job, checker, suite"
        "   ORDER BY time DESC, id DESC) FROM run INDEXED BY run_unchecked WHERE status = 'error'"
        "  AND project = ? AND branch = ? AND NOT excluded AND NOT retired AND NOT part_count)",
        TEXT(project), TEXT(branch));

    while (kg_sql_next(&row)) {
        struct kg_cause cause = { KG_STATE_ERROR, .run = kg_sql_int(&row) };
        const char **texts[] = { &cause.checker, &cause.suite, &cause.narrowing, &cause.testbed,
                                 &cause.error };
        if (was_sent_again(store, cause.run) || was_checked_since(store, cause.run))
            continue;
        cause.time = kg_sql_int(&row);
        for (size_t i = 0; i < KG_COUNT(texts); i++)
            *texts[i] = kg_sql_text(&row, arena);
        KG_PUSH(arena, causes, cause);
    }
}

const char *kg_store_list_unchecked_runs(struct kg_store *store, struct kg_arena *arena)
{
    struct kg_query row =
        KG_QUERY(store,
                 "SELECT DISTINCT project, branch FROM run INDEXED BY run_unchecked"
                 " WHERE status = 'error' AND branch NOT" KG_IS_PULL_REQUEST,
                 NO_VALUES);
    struct kg_causes causes = { 0 };
    struct kg_texts ids = { 0 };

    while (kg_sql_next(&row)) {
        const char *project = kg_sql_text(&row, arena), *branch = kg_sql_text(&row, arena);
        kg_store_list_unchecked(store, project, branch, &causes, arena);
    }
    for (size_t i = 0; i < causes.count; i++)
        KG_PUSH(arena, &ids, kg_arena_printf(arena, "%" PRId64, causes.items[i].run));
    return kg_arena_printf(arena, "[%s]", kg_text_join(arena, &ids, ","));
}
