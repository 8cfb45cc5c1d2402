#include "server/store/state/open_errors.h"

#include <string.h>

#include "server/store/db/sql.h"
#include "server/store/runs/findings.h"
#include "server/store/runs/waivers.h"
#include "validators/base/clock.h"
#include "validators/base/map.h"

/* The errors that one run shows. */
struct sum {
    struct kg_cause cause;
    struct kg_map by_rule;
    size_t most;
};

struct count {
    struct kg_store *store;
    const char *project;
    bool has_waivers;
    struct kg_arena *arena;
    struct kg_map by_run, counted;
    KG_VECTOR(struct sum *) sums; /* the newest run's is first */
};

static struct sum *sum_of(struct count *count, int64_t run)
{
    void **slot = kg_map_slot(&count->by_run, count->arena, &run, sizeof run);

    if (!*slot) {
        *slot = kg_arena_copy(count->arena, &(struct sum){ .cause.run = run }, sizeof(struct sum));
        KG_PUSH(count->arena, &count->sums, *slot);
    }
    return *slot;
}

static void count_error(struct count *count, const struct kg_finding *finding, int64_t run)
{
    if (count->has_waivers && kg_store_is_waived(count->store, count->project, finding)) {
        count->sums.items[0]->cause.waived++;
        return;
    }
    struct sum *sum = sum_of(count, run);
    void **slot = kg_map_slot(&sum->by_rule, count->arena, finding->rule, strlen(finding->rule));
    size_t *of_rule = *slot = *slot ? *slot : kg_arena_alloc(count->arena, 1, sizeof *of_rule);

    if (++*of_rule > sum->most && !kg_text_equal(sum->cause.rule, finding->rule))
        sum->cause.rule = kg_arena_strdup(count->arena, finding->rule);
    sum->most = *of_rule > sum->most ? *of_rule : sum->most;
    sum->cause.errors++;
}

/* A run can have errors that are no violations of its branch: those that a pull request inherits
 * from its base, and those that truncation cut from the list. */
static void count_newest_run(struct count *count, int64_t run)
{
    size_t unlisted = (size_t)KG_SELECT_INT(
        count->store, "SELECT errors FROM run WHERE id = ? AND (relative OR truncated)", INT(run));
    struct kg_findings findings = unlisted ? kg_store_get_findings(count->store, run, count->arena)
                                           : (struct kg_findings){ 0 };

    for (size_t i = 0; i < findings.count; i++) {
        if (findings.items[i].severity != KG_ERROR)
            continue;
        unlisted -= unlisted > 0;
        kg_map_add(&count->counted, count->arena, kg_finding_identity(&findings.items[i]));
        count_error(count, &findings.items[i], run);
    }
    sum_of(count, run)->cause.errors += unlisted;
}

static void count_violations(struct count *count, int64_t scope, int64_t newest_run)
{
    struct kg_query row = KG_QUERY(
        count->store,
        "SELECT coalesce(last_run, ?2), rule, count, origin, finding.fingerprint, places"
        " FROM violation CROSS JOIN finding ON finding.id = finding WHERE scope = ?1 AND open = 1"
        " AND severity = 'error'",
        INT(scope), INT(newest_run));

    while (kg_sql_next(&row)) {
        int64_t run = kg_sql_int(&row);
        struct kg_finding finding = { .severity = KG_ERROR, .rule = kg_sql_text(&row, NULL) };
        finding.count = (uint32_t)kg_sql_int(&row);
        finding.origin = kg_sql_text(&row, NULL);
        memccpy(finding.fingerprint, kg_sql_text(&row, NULL), '\0', sizeof finding.fingerprint - 1);
        if (count->has_waivers)
            finding.places = kg_places_decode(kg_sql_text(&row, NULL), count->arena);
        if (!kg_map_get(&count->counted, kg_finding_identity(&finding)))
            count_error(count, &finding, run);
    }
}

static struct kg_causes count_scope(struct kg_store *store, const char *project, int64_t scope,
                                    struct kg_arena *arena)
{
    struct kg_arena scratch = { 0 };
    struct count count = { store, project, kg_store_has_waivers(store, project),
                           .arena = &scratch };
    int64_t newest_run =
        KG_SELECT_INT(store, "SELECT current_run FROM scope WHERE id = ?", INT(scope));
    struct kg_cause *newest = &sum_of(&count, newest_run)->cause;
    struct kg_causes causes = { 0 };

    count_newest_run(&count, newest_run);
    count_violations(&count, scope, newest_run);
    newest->violations = (size_t)KG_SELECT_INT(
        store, "SELECT count(*) FROM violation WHERE scope = ? AND open = 1", INT(scope));
    for (size_t i = count.sums.count; i-- > 0;) {
        struct kg_cause *cause = &count.sums.items[i]->cause;
        if (cause != newest)
            newest->violations -= cause->violations = cause->errors;
        cause->rule = kg_arena_strdup(arena, cause->rule);
        KG_PUSH(arena, &causes, *cause);
    }
    kg_arena_free(&scratch);
    return causes;
}

static struct kg_causes read_sums(struct kg_store *store, int64_t scope, struct kg_arena *arena)
{
    struct kg_query row = KG_QUERY(
        store, "SELECT run, violations, errors, waived, rule FROM scope_sum WHERE scope = ?",
        INT(scope));
    struct kg_causes causes = { 0 };

    while (kg_sql_next(&row)) {
        struct kg_cause cause = { .run = kg_sql_int(&row) };
        cause.violations = (size_t)kg_sql_int(&row);
        cause.errors = (size_t)kg_sql_int(&row);
        cause.waived = (size_t)kg_sql_int(&row);
        cause.rule = kg_sql_text(&row, arena);
        KG_PUSH(arena, &causes, cause);
    }
    return causes;
}

/* Where the request named no testbed, its result files may have named one. */
static void describe(struct kg_store *store, struct kg_cause *cause, struct kg_arena *arena)
{
    const char **texts[] = { &cause->checker, &cause->suite, &cause->narrowing, &cause->testbed };
    struct kg_query row =
        KG_QUERY(store,
                 "SELECT time, run.id != current_run, relative, s.checker, s.suite, s.narrowing,"
                 " coalesce(run.testbed, (SELECT min(testbed) FROM result JOIN benchmark ON "
                 "benchmark.id = benchmark"
                 "  WHERE ?2 AND run = ?1 GROUP BY run HAVING min(testbed) = max(testbed)))"
                 " FROM run JOIN scope AS s ON s.id = scope WHERE run.id = ?1",
                 INT(cause->run), INT(cause->errors));

    cause->state = cause->errors ? KG_STATE_FAILING : KG_STATE_PASSING;
    for (size_t i = 0; i < KG_COUNT(texts); i++)
        *texts[i] = "";
    while (kg_sql_next(&row)) {
        cause->time = kg_sql_int(&row);
        cause->is_earlier_run = kg_sql_int(&row);
        cause->inherits = kg_sql_int(&row);
        for (size_t i = 0; i < KG_COUNT(texts); i++)
            *texts[i] = kg_sql_text(&row, arena);
    }
}

#define SCOPES_OF_BRANCH "SELECT id FROM scope WHERE project = ? AND branch = ? AND current_run"

void kg_store_list_open_errors(struct kg_store *store, const char *project, const char *branch,
                               struct kg_causes *causes, struct kg_arena *arena)
{
    bool waiver_has_expired =
        KG_SELECT_INT(store, "SELECT review_at <= ? FROM project WHERE name = ?",
                      INT(kg_clock_now()), TEXT(project));

    for (struct kg_query row = KG_QUERY(store, SCOPES_OF_BRANCH, TEXT(project), TEXT(branch));
         kg_sql_next(&row);) {
        int64_t scope = kg_sql_int(&row);
        struct kg_causes sums = read_sums(store, scope, arena);
        if (waiver_has_expired || sums.count == 0)
            sums = count_scope(store, project, scope, arena);
        for (size_t i = 0; i < sums.count; i++) {
            describe(store, &sums.items[i], arena);
            KG_PUSH(arena, causes, sums.items[i]);
        }
    }
}

void kg_store_renew_sums(struct kg_store *store, const char *project, const char *branch)
{
    struct kg_query row = KG_QUERY(
        store, SCOPES_OF_BRANCH " AND NOT EXISTS (SELECT 1 FROM scope_sum WHERE scope = scope.id)",
        TEXT(project), TEXT(branch));
    struct kg_arena arena = { 0 };

    while (kg_sql_next(&row)) {
        int64_t scope = kg_sql_int(&row);
        struct kg_causes sums = count_scope(store, project, scope, &arena);
        for (const struct kg_cause *sum = sums.items; sum < sums.items + sums.count; sum++)
            KG_EXECUTE(store, "INSERT INTO scope_sum VALUES (?, ?, ?, ?, ?, ?)", INT(scope),
                       INT(sum->run), INT(sum->violations), INT(sum->errors), INT(sum->waived),
                       TEXT(sum->rule));
    }
    kg_arena_free(&arena);
}

void kg_store_forget_sums(struct kg_store *store, int64_t scope)
{
    KG_EXECUTE(store, "DELETE FROM scope_sum WHERE scope = ?", INT(scope));
}

void kg_store_forget_project_sums(struct kg_store *store, const char *project)
{
    KG_EXECUTE(store,
               "DELETE FROM scope_sum WHERE scope IN (SELECT id FROM scope WHERE project = ?)",
               TEXT(project));
    KG_EXECUTE(store,
               "UPDATE project SET review_at = (SELECT min(expires) FROM waiver WHERE project = ?1"
               " AND withdrawn IS NULL AND expires > ?2) WHERE name = ?1",
               TEXT(project), INT(kg_clock_now()));
}
