#include "server/store/state/default_branch.h"

#include "server/branch.h"
#include "server/store/db/sql.h"

const char *kg_store_default_branch(struct kg_store *store, const char *project, const char *named,
                                    struct kg_arena *arena)
{
    const char *stored = kg_sql_first_text(
        KG_QUERY(store,
                 "SELECT coalesce(default_branch, ?, named_branch, usual_branch, oldest_branch)"
                 " FROM project WHERE name = ?",
                 TEXT(named), TEXT(project)),
        arena);

    return stored ? stored : named ? named : "main";
}

const char *kg_store_chosen_branch(struct kg_store *store, const char *project,
                                   struct kg_arena *arena)
{
    return kg_sql_first_text(
        KG_QUERY(store, "SELECT default_branch FROM project WHERE name = ?", TEXT(project)), arena);
}

static void add_project(struct kg_store *store, const char *project)
{
    KG_EXECUTE(store, "INSERT OR IGNORE INTO project (name, review_at) VALUES (?, 0)",
               TEXT(project));
}

void kg_store_choose_default_branch(struct kg_store *store, const char *project, const char *branch)
{
    add_project(store, project);
    KG_EXECUTE(store, "UPDATE project SET default_branch = ? WHERE name = ?", TEXT(branch),
               TEXT(project));
}

void kg_store_note_branch(struct kg_store *store, const char *project, const char *branch,
                          const char *named)
{
    add_project(store, project);
    KG_EXECUTE(store,
               "UPDATE project SET named_branch = coalesce(?3, named_branch),"
               " usual_branch = coalesce(usual_branch, iif(?2 IN ('main', 'master', 'develop'), "
               "?2, NULL)),"
               " oldest_branch = coalesce(oldest_branch,"
               "  iif(?2" KG_IS_PULL_REQUEST " OR ?2" KG_IS_TAG ", NULL, ?2)) WHERE name = ?1",
               TEXT(project), TEXT(branch), TEXT(named));
}

void kg_store_forget_branches_if_empty(struct kg_store *store, const char *project)
{
    KG_EXECUTE(
        store,
        "UPDATE project SET named_branch = NULL, usual_branch = NULL, oldest_branch = NULL"
        " WHERE name = ?1 AND NOT EXISTS (SELECT 1 FROM run WHERE project = ?1 AND NOT retired)"
        " AND NOT EXISTS (SELECT 1 FROM scope WHERE project = ?1)",
        TEXT(project));
}
