#include "server/store/runs/violations.h"

#include "server/store/db/sql.h"
#include "server/store/runs/findings.h"
#include "server/store/runs/waivers.h"

static struct kg_violation violation_from(struct kg_query *row, struct kg_arena *arena)
{
    struct kg_violation violation = { .id = kg_sql_int(row) };
    const char **texts[] = { &violation.project, &violation.branch,    &violation.checker,
                             &violation.suite,   &violation.narrowing, &violation.testbed };
    int64_t *numbers[] = { &violation.first_run, &violation.last_run, &violation.first_seen,
                           &violation.last_seen, &violation.reopened };

    for (size_t i = 0; i < KG_COUNT(texts); i++)
        *texts[i] = kg_sql_text(row, arena);
    for (size_t i = 0; i < KG_COUNT(numbers); i++)
        *numbers[i] = kg_sql_int(row);
    violation.open = kg_sql_int(row);
    if (kg_store_get_finding(row->store, kg_sql_int(row), arena, &violation.finding))
        violation.finding.waived =
            kg_store_is_waived(row->store, violation.project, &violation.finding);
    return violation;
}

/* The ids of one page. They are chosen first, so that only they are joined to their runs. */
static void select_page(struct kg_clauses *clauses, const struct kg_violation_filter *filter,
                        const struct kg_page *page)
{
    KG_CLAUSE(clauses, "SELECT v.id FROM violation AS v JOIN scope ON scope.id = v.scope",
              NO_VALUES);
    if (filter->rule || filter->severity || filter->path)
        KG_CLAUSE(clauses, " JOIN finding ON finding.id = v.finding", NO_VALUES);
    KG_CLAUSE(clauses, " WHERE +first_run", NO_VALUES);
    KG_CLAUSE(clauses, " AND v.id = ?", ID(filter->id));
    KG_CLAUSE(clauses, " AND project = ?", TEXT(filter->project));
    KG_CLAUSE(clauses, " AND branch = ?", TEXT(filter->branch));
    KG_CLAUSE(clauses, " AND checker = ?", TEXT(filter->checker));
    KG_CLAUSE(clauses, " AND suite = ?", TEXT(filter->suite));
    KG_CLAUSE(clauses, " AND testbed = ?", TEXT(filter->testbed));
    KG_CLAUSE(clauses, " AND (v.fingerprint = ? OR alias = ?)", TEXT(filter->fingerprint),
              TEXT(filter->fingerprint));
    KG_CLAUSE(clauses, " AND open = (? = 'open')", TEXT(filter->state));
    KG_CLAUSE(clauses, " AND names_rule(?, rule)", TEXT(filter->rule));
    KG_CLAUSE(clauses, " AND severity = ?", TEXT(filter->severity));
    KG_CLAUSE(clauses, " AND names_path(?, path)", TEXT(filter->path));
    if (page->has_cursor)
        KG_CLAUSE(clauses, " AND v.id < ?", INT(page->cursor[0]));
    KG_CLAUSE(clauses, " ORDER BY v.id DESC LIMIT ?", INT(page->limit + 1));
}

struct kg_violations kg_store_list_violations(struct kg_store *store,
                                              const struct kg_violation_filter *filter,
                                              const struct kg_page *page, struct kg_arena *arena)
{
    struct kg_violations violations = { 0 };
    struct kg_clauses clauses = { 0 };

    KG_CLAUSE(&clauses,
              "SELECT violation.id, s.project, s.branch, s.checker, s.suite, s.narrowing,"
              " nullif(s.testbed, ''), first.id, last.id, first.time, last.time, reopened, open, "
              "finding FROM violation"
              " JOIN scope AS s ON s.id = violation.scope JOIN run AS first ON first.id = first_run"
              " JOIN run AS last ON last.id = coalesce(last_run, s.current_run)"
              " WHERE violation.id IN (",
              NO_VALUES);
    select_page(&clauses, filter, page);
    KG_CLAUSE(&clauses, ") ORDER BY violation.id DESC", NO_VALUES);
    for (struct kg_query row = kg_sql_query_clauses(store, &clauses); kg_sql_next(&row);)
        KG_PUSH(arena, &violations, violation_from(&row, arena));
    return violations;
}

const char *kg_store_find_moved_violation(struct kg_store *store, int64_t scope,
                                          const char *fingerprint, struct kg_arena *arena)
{
    return kg_sql_first_text(
        KG_QUERY(store,
                 "SELECT fingerprint FROM violation WHERE alias = ? AND scope = ? AND +first_run",
                 TEXT(fingerprint), INT(scope)),
        arena);
}

bool kg_store_has_moved_violations(struct kg_store *store, int64_t scope)
{
    return KG_SELECT_INT(store,
                         "SELECT 1 FROM violation INDEXED BY violation_by_alias"
                         " WHERE alias IS NOT NULL AND scope = ?",
                         INT(scope));
}

struct kg_events kg_store_list_events(struct kg_store *store, int64_t violation,
                                      struct kg_arena *arena)
{
    struct kg_events events = { 0 };
    struct kg_query row =
        KG_QUERY(store,
                 "SELECT kind, run.id, time, commit_id FROM"
                 " (SELECT 'opened' AS kind, first_run AS run FROM violation WHERE id = ?1"
                 "  UNION ALL SELECT kind, run FROM event WHERE violation = ?1) AS events"
                 " JOIN run ON run.id = events.run ORDER BY arrival",
                 INT(violation));

    while (kg_sql_next(&row)) {
        struct kg_event event = { .kind = kg_sql_text(&row, arena) };
        event.run = kg_sql_int(&row);
        event.time = kg_sql_int(&row);
        event.commit = kg_sql_text(&row, arena);
        KG_PUSH(arena, &events, event);
    }
    return events;
}
