#include "server/store/runs/parts.h"

#include <string.h>

#include "server/branch.h"
#include "server/store/db/sql.h"
#include "validators/base/path.h"
#include "validators/engine/model/parts.h"

struct kg_run kg_store_add_part(struct kg_store *store, const struct kg_run *whole,
                                const struct kg_report *part)
{
    struct kg_run run = *whole;

    run.part_of = whole->id;
    run.baseline = 0;
    run.baseline_exact = false;
    run.baseline_note = NULL;
    run.id = KG_INSERT(
        store,
        "INSERT INTO run (project, branch, commit_id, suite, testbed, build_url, base,"
        " base_commit, gate_on, checker, target, time, created, status, job, narrowing,"
        " time_given, checker_named, part_of, folder)"
        " SELECT project, branch, commit_id, suite, testbed, build_url, base, base_commit,"
        " gate_on, checker, target, time, created, status, job, narrowing, time_given,"
        " checker_named, id, ? FROM run WHERE id = ?",
        TEXT(part->folder), INT(whole->id));
    return run;
}

static bool is_same_location(const char *stored, const char *path, struct kg_arena *arena)
{
    return stored && strcmp(kg_parts_location(stored, arena), kg_parts_location(path, arena)) == 0;
}

/* Whether that suite's latest run of this checker was of the same target, or of the same folder in
 * a package of another name. A pull request's run counts only for its own branch, since it must
 * not take another branch away from its history. */
static bool follows(struct kg_store *store, const struct kg_run *run, const char *suite,
                    const struct kg_report *part, struct kg_arena *arena)
{
    struct kg_query row = KG_QUERY(
        store,
        "SELECT target, folder FROM run WHERE id = (SELECT max(current_run) FROM scope"
        " WHERE project = ? AND checker = ? AND suite = ?"
        " AND (branch IN (?, ?) OR branch NOT" KG_IS_PULL_REQUEST "))",
        TEXT(run->project), TEXT(part->checker), TEXT(suite), TEXT(run->branch), TEXT(run->base));
    bool same = false;

    while (kg_sql_next(&row))
        same = is_same_location(kg_sql_text(&row, NULL), part->target, arena) ||
               is_same_location(kg_sql_text(&row, NULL), part->folder, arena);
    return same;
}

const char *kg_store_suite_of_part(struct kg_store *store, const struct kg_run *run,
                                   const struct kg_report *report, size_t index,
                                   struct kg_arena *arena)
{
    const struct kg_report *part = kg_parts_at(report, index);
    const char *location = kg_parts_location(part->folder, arena);
    const char *name = report->parts.count ? kg_parts_name(report, index, arena) : location;

    if (strcmp(name, ".") == 0)
        return run->suite;
    const char *own = kg_path_join(arena, run->suite, name);
    /* Two releases side by side would both seem to follow the same target. */
    if (strcmp(name, location) != 0)
        return own;
    if (follows(store, run, run->suite, part, arena))
        return run->suite;
    return report->parts.count || follows(store, run, own, part, arena) ? own : run->suite;
}

int64_t kg_store_find_earlier_whole(struct kg_store *store, const struct kg_run *run)
{
    return KG_SELECT_INT(
        store,
        "SELECT whole.id FROM scope CROSS JOIN run ON run.id = current_run"
        " CROSS JOIN run AS whole ON whole.id = run.part_of"
        " WHERE scope.project = ?1 AND scope.branch IN (?2, ?3) AND whole.suite = ?4"
        " ORDER BY scope.branch IS NOT ?2, whole.id DESC",
        TEXT(run->project), TEXT(run->base), TEXT(run->branch), TEXT(run->suite));
}

const char *kg_store_find_suite(struct kg_store *store, const struct kg_run *run,
                                const char *checker, struct kg_arena *arena)
{
    struct kg_query rows =
        KG_QUERY(store,
                 "SELECT suite, target, max(id) FROM run WHERE project = ? AND branch = ?"
                 " AND checker = ? AND status IN ('passed', 'failed') AND NOT excluded"
                 " AND NOT retired GROUP BY suite",
                 TEXT(run->project), TEXT(run->base ? run->base : run->branch), TEXT(checker));
    const char *name = kg_path_name(run->suite);
    struct kg_texts all = { 0 }, namesakes = { 0 };

    while (kg_sql_next(&rows)) {
        const char *suite = kg_sql_text(&rows, arena);
        const char *target = kg_sql_text(&rows, NULL);
        KG_PUSH(arena, &all, suite);
        if (strcmp(kg_path_name(suite), name) == 0 || strcmp(kg_path_name(target), name) == 0)
            KG_PUSH(arena, &namesakes, suite);
    }
    return namesakes.count == 1 ? namesakes.items[0] : all.count == 1 ? all.items[0] : run->suite;
}
