#include "server/store/runs/waivers.h"

#include "server/branch.h"
#include "server/store/db/sql.h"
#include "validators/engine/model/checker.h"

/* The shards of one commit are runs of one scope, so a change counts in any of them. */
#define IS_IN_USE                                                                                  \
    "(EXISTS (SELECT 1 FROM violation AS v CROSS JOIN scope ON scope.id = v.scope"                 \
    "  WHERE (v.fingerprint = identity OR alias = waiver.fingerprint)"                             \
    "  AND scope.project = waiver.project AND open)"                                               \
    " OR EXISTS (SELECT 1 FROM change_finding AS c CROSS JOIN run ON run.id = c.run"               \
    "  CROSS JOIN scope ON scope.id = run.scope CROSS JOIN run AS newest ON newest.id = "          \
    "current_run"                                                                                  \
    "  WHERE c.fingerprint = waiver.fingerprint AND scope.project = waiver.project"                \
    "  AND (run.id = newest.id OR run.commit_id = newest.commit_id)))"

static struct kg_waiver waiver_from(struct kg_query *row, struct kg_arena *arena)
{
    struct kg_waiver waiver = { .id = kg_sql_int(row) };
    const char **texts[] = { &waiver.project,  &waiver.fingerprint,  &waiver.reason,
                             &waiver.author,   &waiver.withdrawn_by, &waiver.severity,
                             &waiver.identity, &waiver.rule,         &waiver.path,
                             &waiver.subject };

    for (size_t i = 0; i < KG_COUNT(texts); i++)
        *texts[i] = kg_sql_text(row, arena);
    waiver.created = kg_sql_time(row);
    waiver.expires = kg_sql_time(row);
    waiver.withdrawn = kg_sql_time(row);
    waiver.count = kg_sql_int(row);
    waiver.group = kg_sql_int(row);
    waiver.stale = kg_sql_int(row);
    waiver.expired = waiver.expires != KG_NO_TIME && waiver.expires <= kg_clock_now();
    return waiver;
}

struct kg_waivers kg_store_list_waivers(struct kg_store *store,
                                        const struct kg_waiver_filter *filter,
                                        const struct kg_page *page, struct kg_arena *arena)
{
    struct kg_waivers waivers = { 0 };
    struct kg_clauses clauses = { 0 };

    KG_CLAUSE(&clauses,
              "SELECT id, project, fingerprint, reason, author, withdrawn_by, severity, identity,"
              " rule, path, subject, created, expires, withdrawn, count, group_id,"
              " NOT " IS_IN_USE " FROM waiver WHERE true",
              NO_VALUES);
    KG_CLAUSE(&clauses, " AND id = ?", ID(filter->id));
    KG_CLAUSE(&clauses, " AND group_id = ?", ID(filter->group));
    KG_CLAUSE(&clauses, " AND project = ?", TEXT(filter->project));
    KG_CLAUSE(&clauses, " AND reason = ?", TEXT(filter->reason));
    KG_CLAUSE(&clauses, " AND (fingerprint = ? OR identity = ?)", TEXT(filter->fingerprint),
              TEXT(filter->identity));
    if (filter->first_of_groups)
        KG_CLAUSE(&clauses, " AND id = coalesce(group_id, id)", NO_VALUES);
    if (page->has_cursor)
        KG_CLAUSE(&clauses, " AND id < ?", INT(page->cursor[0]));
    KG_CLAUSE(&clauses, " ORDER BY id DESC LIMIT ?", INT(page->limit + 1));
    for (struct kg_query row = kg_sql_query_clauses(store, &clauses); kg_sql_next(&row);) {
        struct kg_waiver waiver = waiver_from(&row, arena);
        KG_PUSH(arena, &waivers, waiver);
    }
    return waivers;
}

struct kg_waiver_group kg_store_get_waiver_group(struct kg_store *store, int64_t id,
                                                 struct kg_arena *arena)
{
    struct kg_query row = KG_QUERY(
        store,
        "SELECT count(*), count(*) - count(withdrawn), NOT EXISTS (SELECT 1 FROM waiver"
        "  WHERE group_id = ?1 AND withdrawn IS NULL AND " IS_IN_USE "),"
        " iif(count(withdrawn) = count(*), max(withdrawn), NULL),"
        " (SELECT group_concat(withdrawn_by, ', ') FROM (SELECT DISTINCT withdrawn_by FROM waiver"
        "  WHERE group_id = ?1)) FROM waiver WHERE group_id = ?1",
        INT(id));
    struct kg_waiver_group group = { 0 };

    while (kg_sql_next(&row)) {
        group.all = (size_t)kg_sql_int(&row);
        group.not_withdrawn = (size_t)kg_sql_int(&row);
        group.stale = kg_sql_int(&row);
        group.withdrawn = kg_sql_time(&row);
        group.withdrawn_by = kg_sql_text(&row, arena);
    }
    group.rules = kg_sql_texts(
        KG_QUERY(store,
                 "SELECT rule FROM waiver WHERE group_id = ? AND rule IS NOT NULL"
                 " AND (withdrawn IS NULL OR NOT ?) GROUP BY rule ORDER BY count(*) DESC, rule",
                 INT(id), INT(group.not_withdrawn)),
        arena);
    return group;
}

bool kg_store_can_waive(const struct kg_finding *finding)
{
    const struct kg_rule *rule = kg_checker_rule(finding->rule);

    return !rule || !rule->unwaivable;
}

/* Reads a column of a `change.slower` finding: from its own row, or else from the latest with its
 * fingerprint. It gives NULL for any other finding. */
#define SLOWDOWN(column, message)                                                                  \
    "(SELECT " column " FROM slowdown CROSS JOIN run ON run.id = slowdown.run"                     \
    " WHERE slowdown.fingerprint = ?2 AND run.project = ?1"                                        \
    " ORDER BY slowdown.message IS " message " DESC, slowdown.id DESC)"

#define COVERS(column)                                                                             \
    "SELECT places FROM waiver WHERE project = ?1 AND " column " AND withdrawn IS NULL"            \
    " AND coalesce(expires > ?4, true) AND coalesce(count >= ?5, true)"                            \
    " AND coalesce(severity IN ('error', ?6), true)"                                               \
    " AND (seconds IS NULL OR coalesce(seconds >= " SLOWDOWN("least_seconds", "?7") ", true))"

/* The rule is asked here too, since a waiver can be made before its finding was ever seen. */
bool kg_store_is_waived(struct kg_store *store, const char *project,
                        const struct kg_finding *finding)
{
    struct kg_query row = KG_QUERY(
        store, COVERS("fingerprint = ?2") " UNION ALL " COVERS("identity = ?3"), TEXT(project),
        TEXT(finding->fingerprint), TEXT(kg_finding_identity(finding)), INT(kg_clock_now()),
        INT(finding->count), TEXT(kg_severity_name(finding->severity)), TEXT(finding->message));
    struct kg_arena arena = { 0 };
    bool is_covered = false;

    while (!is_covered && kg_sql_next(&row)) {
        const struct kg_places *places = kg_places_decode(kg_sql_text(&row, NULL), &arena);
        is_covered = !places || kg_places_are_among(finding->places, places);
    }
    kg_sql_close(&row);
    kg_arena_free(&arena);
    return is_covered && kg_store_can_waive(finding);
}

bool kg_store_has_waivers(struct kg_store *store, const char *project)
{
    return KG_SELECT_INT(store, "SELECT 1 FROM waiver WHERE project = ? AND withdrawn IS NULL",
                         TEXT(project));
}

void kg_store_apply_waivers(struct kg_store *store, const char *project, struct kg_report *report)
{
    bool any = kg_store_has_waivers(store, project);

    report->waived_count = 0;
    for (size_t i = 0; i < report->findings.count; i++) {
        struct kg_finding *finding = &report->findings.items[i];
        finding->waived = any && kg_store_is_waived(store, project, finding);
        report->waived_count += finding->waived;
    }
}

bool kg_store_bound_waivers(struct kg_store *store, const struct kg_run *run,
                            const struct kg_report *report)
{
    const char *project = run->project;
    bool lacks_counts =
        report->waived_count &&
        KG_SELECT_INT(
            store, "SELECT 1 FROM waiver WHERE project = ? AND count IS NULL AND withdrawn IS NULL",
            TEXT(project));
    struct kg_arena arena = { 0 };
    int64_t bounded = 0;

    for (size_t i = 0; i < report->findings.count; i++) {
        const struct kg_finding *finding = &report->findings.items[i];
        /* A waiver from before places were kept is for the branch's, not for a pull request's new
         * ones. */
        bool gives_places =
            finding->places && !(finding->is_new && kg_branch_is_pull_request(run->branch));
        if (!finding->waived || (!lacks_counts && !gives_places))
            continue;
        bounded += KG_EXECUTE(
            store,
            "UPDATE waiver SET count = coalesce(count, ?4), severity = coalesce(severity, ?5),"
            " rule = ?9, path = ?10, subject = ?11,"
            " places = ?6, seconds = coalesce(seconds, " SLOWDOWN(
                "seconds",
                "?7") ")"
                      " WHERE id IN (SELECT id FROM waiver WHERE project = ?1 AND fingerprint = ?2"
                      "  UNION SELECT id FROM waiver WHERE project = ?1 AND identity = ?3)"
                      " AND withdrawn IS NULL AND (count IS NULL OR (places IS NULL AND ?8))",
            TEXT(project), TEXT(finding->fingerprint), TEXT(kg_finding_identity(finding)),
            INT(finding->count), TEXT(kg_severity_name(finding->severity)),
            TEXT(kg_places_encode(finding->places, &arena)), TEXT(finding->message),
            INT(gives_places), TEXT(finding->rule), TEXT(finding->path), TEXT(finding->subject));
    }
    kg_arena_free(&arena);
    return bounded;
}

/* A finding with a count of 0 has not been seen, so its waiver has no bounds yet. */
static int64_t insert(struct kg_store *store, const struct kg_waiver *terms,
                      const struct kg_finding *finding)
{
    struct kg_arena arena = { 0 };
    int64_t id = KG_INSERT(
        store,
        "INSERT INTO waiver (project, fingerprint, identity, count, severity, reason,"
        " author, created, expires, group_id, places, seconds, rule, path, subject)"
        " VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, " SLOWDOWN("seconds",
                                                              "?12") ", nullif(?13, ''), ?14, ?15)",
        TEXT(terms->project), TEXT(finding->fingerprint), TEXT(kg_finding_identity(finding)),
        ID(finding->count), TEXT(finding->count ? kg_severity_name(finding->severity) : NULL),
        TEXT(terms->reason), TEXT(terms->author), INT(kg_clock_now()), TIME(terms->expires),
        ID(terms->group), TEXT(kg_places_encode(finding->places, &arena)), TEXT(finding->message),
        TEXT(finding->rule), TEXT(finding->path), TEXT(finding->subject));

    kg_arena_free(&arena);
    return id;
}

enum kg_waiving kg_store_waive(struct kg_store *store, struct kg_waiver *waiver,
                               const struct kg_finding *finding)
{
    if (!kg_store_can_waive(finding))
        return KG_CANNOT_BE_WAIVED;
    if (kg_store_is_waived(store, waiver->project, finding))
        return KG_ALREADY_WAIVED;
    int64_t id = insert(store, waiver, finding);
    waiver->id = waiver->id ? waiver->id : id;
    return KG_WAIVED;
}
