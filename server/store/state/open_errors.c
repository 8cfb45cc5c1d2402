#include "server/store/state/open_errors.h"

#include <string.h>

#include "server/store/db/sql.h"
#include "server/store/runs/findings.h"
#include "server/store/runs/waivers.h"
#include "validators/base/map.h"

struct count {
    struct kg_store *store;
    const char *project;
    bool has_waivers;
    struct kg_cause *cause;
    struct kg_arena *arena;
    struct kg_map by_rule, seen_runs;
    size_t most;
    KG_VECTOR(int64_t) runs; /* those that last saw an error */
};

static void count_error(struct count *count, const struct kg_finding *finding, int64_t run)
{
    if (count->has_waivers && kg_store_is_waived(count->store, count->project, finding)) {
        count->cause->waived++;
        return;
    }
    size_t *of_rule = kg_map_get(&count->by_rule, finding->rule);
    if (!of_rule)
        kg_map_put(&count->by_rule, count->arena, finding->rule,
                   of_rule = kg_arena_alloc(count->arena, 1, sizeof *of_rule));
    if (++*of_rule > count->most && !kg_text_equal(count->cause->rule, finding->rule))
        count->cause->rule = kg_arena_strdup(count->arena, finding->rule);
    count->most = *of_rule > count->most ? *of_rule : count->most;
    void **seen = kg_map_slot(&count->seen_runs, count->arena, &run, sizeof run);
    if (!*seen)
        KG_PUSH(count->arena, &count->runs, run);
    *seen = count;
    count->cause->errors++;
}

static void count_violations(struct count *count, int64_t scope)
{
    struct kg_query row = KG_QUERY(
        count->store,
        "SELECT coalesce(last_run, ?2), rule, count, origin, finding.fingerprint FROM violation"
        " CROSS JOIN finding ON finding.id = finding WHERE scope = ?1 AND open = 1"
        " AND severity = 'error'",
        INT(scope), INT(count->cause->run));

    while (kg_sql_next(&row)) {
        int64_t run = kg_sql_int(&row);
        struct kg_finding finding = { .severity = KG_ERROR, .rule = kg_sql_text(&row, NULL) };
        finding.count = (uint32_t)kg_sql_int(&row);
        finding.origin = kg_sql_text(&row, NULL);
        memccpy(finding.fingerprint, kg_sql_text(&row, NULL), '\0', sizeof finding.fingerprint - 1);
        count_error(count, &finding, run);
    }
    count->cause->violations = (size_t)KG_SELECT_INT(
        count->store, "SELECT count(*) FROM violation WHERE scope = ? AND open = 1", INT(scope));
}

/* A run can have errors that are no violations of its branch: those that it inherits from its base,
 * and those that truncation cut from its list. */
static void count_current_run(struct count *count, size_t errors)
{
    int64_t run = count->cause->run;
    struct kg_arena arena = { 0 };
    struct kg_findings findings = kg_store_get_findings(count->store, run, &arena).list;
    struct kg_finding_ids ids = kg_store_get_finding_ids(count->store, run, &arena);

    for (size_t i = 0; i < findings.count && i < ids.count; i++) {
        if (findings.items[i].severity != KG_ERROR)
            continue;
        errors -= errors > 0;
        if (!(ids.marks[i] & KG_MARK_CHANGE))
            count_error(count, &findings.items[i], run);
    }
    count->cause->errors += errors;
    kg_arena_free(&arena);
}

/* NULL unless each of the runs had one testbed. */
static const char *testbeds_of(const struct count *count)
{
    struct kg_texts names = { 0 };

    for (size_t i = 0; i < count->runs.count; i++) {
        struct kg_query row =
            KG_QUERY(count->store,
                     "SELECT coalesce(testbed, (SELECT min(testbed) FROM result JOIN benchmark"
                     "  ON benchmark.id = benchmark WHERE run = ?1 GROUP BY run"
                     "  HAVING min(testbed) = max(testbed))) FROM run WHERE id = ?1",
                     INT(count->runs.items[i]));
        const char *name = kg_sql_next(&row) ? kg_sql_text(&row, count->arena) : NULL;
        kg_sql_close(&row);
        if (!name)
            return NULL;
        KG_PUSH(count->arena, &names, name);
    }
    kg_text_sort_unique(&names);
    return names.count ? kg_text_join(count->arena, &names, ", ") : NULL;
}

/* The cause's run is the scope's current one. Gives the run to blame, or 0 if that is the same. */
static int64_t count_scope(struct kg_store *store, const char *project, int64_t scope,
                           struct kg_cause *cause, struct kg_arena *arena)
{
    struct count count = { store, project, kg_store_has_waivers(store, project), cause,
                           .arena = arena };
    struct kg_cause of_run = *cause;
    struct count run_count = count;
    int64_t blamed = 0;
    int64_t errors = KG_SELECT_INT(
        store, "SELECT errors FROM run WHERE id = ? AND (relative OR truncated)", INT(cause->run));

    count_violations(&count, scope);
    run_count.cause = &of_run;
    if (errors)
        count_current_run(&run_count, (size_t)errors);
    if (of_run.errors > cause->errors) {
        of_run.violations = cause->violations;
        *cause = of_run;
        count.runs = run_count.runs;
    }
    cause->testbeds = testbeds_of(&count);
    for (size_t i = 0; i < count.runs.count; i++)
        blamed = count.runs.items[i] > blamed ? count.runs.items[i] : blamed;
    return blamed == cause->run ? 0 : blamed;
}

static bool read_tally(struct kg_store *store, int64_t scope, struct kg_cause *cause,
                       int64_t *blamed, struct kg_arena *arena)
{
    struct kg_query row = KG_QUERY(
        store, "SELECT violations, errors, waived, run, rule, testbeds FROM tally WHERE scope = ?",
        INT(scope));

    if (!kg_sql_next(&row))
        return false;
    cause->violations = (size_t)kg_sql_int(&row);
    cause->errors = (size_t)kg_sql_int(&row);
    cause->waived = (size_t)kg_sql_int(&row);
    *blamed = kg_sql_int(&row);
    cause->rule = kg_sql_text(&row, arena);
    cause->testbeds = kg_sql_text(&row, arena);
    kg_sql_close(&row);
    return true;
}

static void keep_tally(struct kg_store *store, int64_t scope, const struct kg_cause *cause,
                       int64_t blamed)
{
    KG_EXECUTE(store, "REPLACE INTO tally VALUES (?, ?, ?, ?, ?, ?, ?)", INT(scope),
               INT(cause->violations), INT(cause->errors), INT(cause->waived), ID(blamed),
               TEXT(cause->rule), TEXT(cause->testbeds));
}

/* Retention may have hidden the run that last saw an error, and then the current one stays. */
static void point_at(struct kg_store *store, struct kg_cause *cause, int64_t blamed)
{
    if (blamed && KG_SELECT_INT(store, "SELECT NOT retired FROM run WHERE id = ?", INT(blamed)))
        cause->run = blamed;
    cause->time = KG_SELECT_INT(store, "SELECT time FROM run WHERE id = ?", INT(cause->run));
}

void kg_store_list_tallies(struct kg_store *store, const char *project, const char *branch,
                           enum kg_tallying tallying, struct kg_causes *causes,
                           struct kg_arena *arena)
{
    bool outdated = KG_SELECT_INT(store, "SELECT review_at <= ? FROM project WHERE name = ?",
                                  INT(kg_clock_now()), TEXT(project));
    struct kg_query row = KG_QUERY(store,
                                   "SELECT id, current_run, checker, suite, narrowing FROM scope"
                                   " WHERE project = ? AND branch = ? AND current_run",
                                   TEXT(project), TEXT(branch));

    while (kg_sql_next(&row)) {
        int64_t scope = kg_sql_int(&row), blamed;
        struct kg_cause cause = { .run = kg_sql_int(&row) };
        cause.checker = kg_sql_text(&row, arena);
        cause.suite = kg_sql_text(&row, arena);
        cause.narrowing = kg_sql_text(&row, arena);
        if (outdated || !read_tally(store, scope, &cause, &blamed, arena)) {
            blamed = count_scope(store, project, scope, &cause, arena);
            if (tallying == KG_KEEP_TALLIES)
                keep_tally(store, scope, &cause, blamed);
        }
        point_at(store, &cause, blamed);
        cause.state = cause.errors ? KG_STATE_FAILING : KG_STATE_PASSING;
        KG_PUSH(arena, causes, cause);
    }
}

void kg_store_forget_tally(struct kg_store *store, int64_t scope)
{
    KG_EXECUTE(store, "DELETE FROM tally WHERE scope = ?", INT(scope));
}

void kg_store_forget_tallies(struct kg_store *store, const char *project)
{
    KG_EXECUTE(store, "DELETE FROM tally WHERE scope IN (SELECT id FROM scope WHERE project = ?)",
               TEXT(project));
    KG_EXECUTE(store,
               "UPDATE project SET review_at = (SELECT min(expires) FROM waiver WHERE project = ?1"
               " AND withdrawn IS NULL AND expires > ?2) WHERE name = ?1",
               TEXT(project), INT(kg_clock_now()));
}
