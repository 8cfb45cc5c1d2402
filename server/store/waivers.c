#include "server/store/waivers.h"

#include "server/store/sql.h"
#include "validators/engine/checker.h"

#define IN_FORCE "(expires IS NULL OR expires > unixepoch())"

struct kg_waivers kg_store_list_waivers(struct kg_store *store,
                                        const struct kg_waiver_filter *filter,
                                        const struct kg_page *page, struct kg_arena *arena)
{
    struct kg_waivers waivers = { 0 };
    struct kg_clauses clauses = { 0 };

    KG_CLAUSE(
        &clauses,
        "SELECT id, project, fingerprint, reason, author, created, expires, NOT " IN_FORCE ","
        " NOT EXISTS (SELECT 1 FROM violation CROSS JOIN scope ON scope.id = violation.scope"
        "  WHERE fingerprint = waiver.fingerprint AND scope.project = waiver.project AND open)"
        " FROM waiver WHERE true",
        NO_VALUES);
    KG_CLAUSE(&clauses, " AND id = ?", ID(filter->id));
    KG_CLAUSE(&clauses, " AND project = ?", TEXT(filter->project));
    KG_CLAUSE(&clauses, " AND fingerprint = ?", TEXT(filter->fingerprint));
    if (page->has_cursor)
        KG_CLAUSE(&clauses, " AND id < ?", INT(page->cursor[0]));
    KG_CLAUSE(&clauses, " ORDER BY id DESC LIMIT ?", INT(page->limit + 1));
    for (struct kg_query row = kg_sql_query_clauses(store, &clauses); kg_sql_next(&row);) {
        struct kg_waiver waiver = { .id = kg_sql_int(&row) };
        waiver.project = kg_sql_text(&row, arena);
        waiver.fingerprint = kg_sql_text(&row, arena);
        waiver.reason = kg_sql_text(&row, arena);
        waiver.author = kg_sql_text(&row, arena);
        waiver.created = kg_sql_time(&row);
        waiver.expires = kg_sql_time(&row);
        waiver.expired = kg_sql_int(&row);
        waiver.stale = kg_sql_int(&row);
        KG_PUSH(arena, &waivers, waiver);
    }
    return waivers;
}

static bool can_be_waived(const char *rule_id)
{
    const struct kg_rule *rule = kg_checker_rule(rule_id);
    return !rule || !rule->unwaivable;
}

int64_t kg_store_add_waiver(struct kg_store *store, const struct kg_waiver *waiver)
{
    int64_t id = 0;

    kg_store_begin_write(store);
    struct kg_query row = KG_QUERY(store,
                                   "SELECT rule FROM violation AS v CROSS JOIN scope ON scope.id ="
                                   " v.scope JOIN finding ON finding.id = v.finding"
                                   " WHERE v.fingerprint = ? AND project = ?",
                                   TEXT(waiver->fingerprint), TEXT(waiver->project));
    bool allowed = !kg_sql_next(&row) || can_be_waived(kg_sql_text(&row, NULL));
    kg_sql_close(&row);
    if (allowed)
        id = KG_INSERT(store,
                       "INSERT INTO waiver (project, fingerprint, reason, author, created, expires)"
                       " VALUES (?, ?, ?, ?, unixepoch(), ?)",
                       TEXT(waiver->project), TEXT(waiver->fingerprint), TEXT(waiver->reason),
                       TEXT(waiver->author), TIME(waiver->expires));
    kg_store_commit(store);
    return id;
}

bool kg_store_delete_waiver(struct kg_store *store, int64_t id, const char *project)
{
    kg_store_begin_write(store);
    bool found =
        KG_EXECUTE(store, "DELETE FROM waiver WHERE id = ? AND project = coalesce(?, project)",
                   INT(id), TEXT(project));
    return kg_store_commit(store) && found;
}

/* The rule is asked here too: a waiver can be made before its finding was ever seen. */
bool kg_store_is_waived(struct kg_store *store, const char *project,
                        const struct kg_finding *finding)
{
    return KG_SELECT_INT(store,
                         "SELECT 1 FROM waiver WHERE project = ? AND fingerprint = ? AND " IN_FORCE,
                         TEXT(project), TEXT(finding->fingerprint)) &&
           can_be_waived(finding->rule);
}

void kg_store_apply_waivers(struct kg_store *store, const char *project, struct kg_report *report)
{
    bool any = KG_SELECT_INT(store, "SELECT 1 FROM waiver WHERE project = ?", TEXT(project));

    report->waived_count = 0;
    for (size_t i = 0; i < report->findings.count; i++) {
        struct kg_finding *finding = &report->findings.items[i];
        finding->waived = any && kg_store_is_waived(store, project, finding);
        report->waived_count += finding->waived;
    }
}
