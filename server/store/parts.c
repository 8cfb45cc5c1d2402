#include "server/store/parts.h"

#include <string.h>

#include "server/store/sql.h"
#include "validators/base/path.h"
#include "validators/engine/parts.h"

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
        " base_commit, gate_on, checker, target, time, created, status, part_of, folder)"
        " SELECT project, branch, commit_id, suite, testbed, build_url, base, base_commit,"
        " gate_on, checker, target, time, created, status, id, ? FROM run WHERE id = ?",
        TEXT(part->folder), INT(whole->id));
    return run;
}

/* Whether that suite's latest run of this checker, on any branch, was of the same target. */
static bool follows(struct kg_store *store, const char *project, const char *suite,
                    const struct kg_report *part, struct kg_arena *arena)
{
    struct kg_query row =
        KG_QUERY(store,
                 "SELECT target FROM run WHERE id = (SELECT max(current_run) FROM scope"
                 " WHERE project = ? AND checker = ? AND suite = ?)",
                 TEXT(project), TEXT(part->checker), TEXT(suite));
    bool same = false;

    while (kg_sql_next(&row))
        same = strcmp(kg_parts_place(kg_sql_text(&row, NULL), arena),
                      kg_parts_place(part->target, arena)) == 0;
    return same;
}

const char *kg_store_suite_of_part(struct kg_store *store, const struct kg_run *run,
                                   const struct kg_report *report, size_t index,
                                   struct kg_arena *arena)
{
    const struct kg_report *part = kg_parts_at(report, index);
    const char *place = kg_parts_place(part->folder, arena);
    const char *name = report->parts.count ? kg_parts_name(report, index, arena) : place;

    if (strcmp(name, ".") == 0)
        return run->suite;
    const char *own = kg_path_join(arena, run->suite, name);
    /* Two releases side by side would both seem to follow the same target. */
    if (strcmp(name, place) != 0)
        return own;
    if (follows(store, run->project, run->suite, part, arena))
        return run->suite;
    return report->parts.count || follows(store, run->project, own, part, arena) ? own : run->suite;
}
