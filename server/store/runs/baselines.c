#include "server/store/runs/baselines.h"

#include <string.h>

#include "server/branch.h"
#include "server/store/db/content.h"
#include "server/store/db/sql.h"
#include "server/store/runs/scopes.h"
#include "validators/engine/model/checker.h"

/* This is room for every testbed and shard of a suite, and bounds a search for what none measured.
 */
enum { MAX_CANDIDATES = 256, MAX_NAMED = 10 };

struct candidate {
    int64_t run;
    bool is_at_base_commit;
    struct kg_coverage coverage;
};

struct search {
    struct kg_store *store;
    struct kg_arena *arena;
    const struct kg_run *run;
    const char *narrowing;
    const char *testbed; /* NULL for any */
    size_t wanted;
    struct kg_map coverages;
    KG_VECTOR(struct candidate) candidates;
};

#define BEFORE_RUN                                                                                 \
    " AND " KG_RANK("run") " < (SELECT place_time, place_run, time, id FROM run WHERE id = ?)"

/* The runs that could be the baseline, newest first. A NULL commit is no condition. */
static struct kg_query list_usable(const struct search *search, const char *commit,
                                   const char *other_than, bool only_earlier)
{
    const struct kg_run *run = search->run;
    struct kg_clauses clauses = { 0 };

    KG_CLAUSE(&clauses,
              "SELECT id, coverage FROM run JOIN report ON report.run = id"
              " WHERE NOT excluded AND NOT truncated AND NOT retired AND scope",
              NO_VALUES);
    /* One scope's runs come in order from the index. */
    KG_CLAUSE(&clauses, search->testbed ? " =" : " IN", NO_VALUES);
    KG_CLAUSE(&clauses,
              " (SELECT id FROM scope WHERE project = ? AND checker = ? AND suite = ?"
              " AND narrowing = ? AND branch = ? AND testbed = coalesce(?, testbed))",
              TEXT(run->project), TEXT(run->checker), TEXT(run->suite), TEXT(search->narrowing),
              TEXT(run->base ? run->base : run->branch), TEXT(search->testbed));
    KG_CLAUSE(&clauses, " AND commit_id = ?", TEXT(commit));
    KG_CLAUSE(&clauses, " AND commit_id IS NOT ?", TEXT(other_than));
    KG_CLAUSE(&clauses, BEFORE_RUN, ID(only_earlier ? run->id : 0));
    KG_CLAUSE(&clauses, KG_NEWEST_FIRST, NO_VALUES);
    return kg_sql_query_clauses(search->store, &clauses);
}

/* Of runs that saw the same things, only the first can be wanted. */
static void add_candidates(struct search *search, struct kg_query rows, bool is_at_base_commit)
{
    while (search->candidates.count < search->wanted && kg_sql_next(&rows)) {
        struct candidate candidate = { kg_sql_int(&rows), .is_at_base_commit = is_at_base_commit };
        int64_t coverage = kg_sql_int(&rows);
        void **seen = kg_map_slot(&search->coverages, search->arena, &coverage, sizeof coverage);
        if (*seen)
            continue;
        *seen = search;
        if (search->wanted > 1)
            candidate.coverage = kg_coverage_decode(
                kg_content_get(search->store, coverage, search->arena, NULL), search->arena);
        KG_PUSH(search->arena, &search->candidates, candidate);
    }
    kg_sql_close(&rows);
}

static bool is_repeat(const struct search *search)
{
    return KG_SELECT_INT(search->store, "SELECT place_run != id FROM run WHERE id = ?",
                         INT(search->run->id));
}

/* On its own branch a run avoids its own commit, or a second try of a bad one would pass. With no
 * commit, any run there may be such a first try. */
static void find_candidates(struct search *search)
{
    const struct kg_run *run = search->run;
    bool is_own_branch = !run->base || strcmp(run->base, run->branch) == 0;
    const char *avoided = is_own_branch ? run->commit : NULL;

    if (is_own_branch && !run->commit && kg_gate_is_on_new(run->gate_on))
        return;
    if (run->base_commit)
        add_candidates(search, list_usable(search, run->base_commit, avoided, !run->base), true);
    add_candidates(
        search,
        list_usable(search, NULL, avoided, !run->base || (is_own_branch && is_repeat(search))),
        false);
}

static void take(struct search *search, struct kg_baseline_runs *runs,
                 const struct candidate *candidate, bool *is_exact)
{
    for (size_t i = 0; i < runs->count; i++) {
        if (runs->items[i] == candidate->run)
            return;
    }
    *is_exact = (runs->count == 0 || *is_exact) && candidate->is_at_base_commit;
    KG_PUSH(search->arena, runs, candidate->run);
}

/* Each thing that the run judged gets the first candidate that judged it too. Files are looked for
 * only after some entry has been found, since another GPU's files have the same names. */
static struct kg_baseline_runs choose(struct search *search, const struct kg_coverage *coverage,
                                      bool *is_exact)
{
    struct kg_texts things[] = { kg_coverage_included(coverage, true, search->arena),
                                 kg_coverage_included(coverage, false, search->arena) };
    bool has_entries = things[0].count > 0;
    struct kg_baseline_runs runs = { 0 };

    search->wanted = has_entries || things[1].count ? MAX_CANDIDATES : 1;
    find_candidates(search);
    if (search->wanted == 1 && search->candidates.count)
        take(search, &runs, search->candidates.items, is_exact);
    for (size_t kind = 0; kind < KG_COUNT(things); kind++) {
        for (size_t i = 0; i < search->candidates.count && things[kind].count; i++) {
            if (kg_coverage_strike(&search->candidates.items[i].coverage, &things[kind]))
                take(search, &runs, &search->candidates.items[i], is_exact);
        }
        if (has_entries && runs.count == 0)
            break;
    }
    return runs;
}

/* The base has runs, so it may be the suite that is mistaken. */
static const char *note_on_suite(struct kg_store *store, const struct kg_run *run,
                                 struct kg_arena *arena)
{
    struct kg_texts suites = { 0 };
    struct kg_query rows = KG_QUERY(
        store,
        "SELECT suite FROM scope WHERE project = ?1 AND checker = ?2 AND branch = ?3"
        " GROUP BY suite ORDER BY suite != ?4, max(current_run) DESC LIMIT ?5",
        TEXT(run->project), TEXT(run->checker), TEXT(run->base), TEXT(run->suite), INT(MAX_NAMED));

    while (kg_sql_next(&rows))
        KG_PUSH(arena, &suites, kg_sql_text(&rows, arena));
    if (suites.count == 0 || strcmp(suites.items[0], run->suite) == 0)
        return NULL;
    return kg_arena_printf(
        arena, "The branch '%s' has no run of the suite '%s'. Its suites for %s are: '%s'.",
        run->base, run->suite, run->checker, kg_text_join(arena, &suites, "', '"));
}

/* A mistyped base would otherwise only make every finding new. */
static const char *note_on_base(struct kg_store *store, const struct kg_run *run,
                                struct kg_arena *arena)
{
    struct kg_texts branches = { 0 };

    if (!run->base)
        return NULL;
    if (KG_SELECT_INT(store, "SELECT 1 FROM scope WHERE project = ? AND branch = ? AND current_run",
                      TEXT(run->project), TEXT(run->base)) ||
        strcmp(run->base, run->branch) == 0)
        return note_on_suite(store, run, arena);
    struct kg_query rows = KG_QUERY(store,
                                    "SELECT branch FROM scope WHERE project = ? AND branch != ?"
                                    " AND branch NOT" KG_IS_PULL_REQUEST " GROUP BY branch"
                                    " ORDER BY max(current_run) DESC LIMIT ?",
                                    TEXT(run->project), TEXT(run->branch), INT(MAX_NAMED));
    while (kg_sql_next(&rows))
        KG_PUSH(arena, &branches, kg_sql_text(&rows, arena));
    return kg_arena_printf(arena, "The project %s has no run on '%s'. %s%s.", run->project,
                           run->base,
                           branches.count ? "Its branches are: " : "It has no other branch yet",
                           kg_text_join(arena, &branches, ", "));
}

struct kg_baseline_runs kg_store_choose_baseline(struct kg_store *store, struct kg_run *run,
                                                 const struct kg_report *report,
                                                 struct kg_arena *arena)
{
    const char *narrowing = kg_report_narrowing(report, arena),
               *testbed = run->testbed ? run->testbed : "";
    const struct {
        const char *narrowing, *testbed;
    } scopes[] = { { narrowing, testbed }, { "", testbed }, { narrowing, NULL }, { "", NULL } };
    /* One testbed's measurements say nothing of another's. */
    size_t tries = kg_checker_named(report->checker)->measures ? 2 : KG_COUNT(scopes);
    struct kg_baseline_runs runs = { 0 };

    run->baseline_exact = false;
    for (size_t i = 0; i < tries && runs.count == 0; i++) {
        struct search search = { store, arena, run, scopes[i].narrowing,
                                 .testbed = scopes[i].testbed };
        runs = choose(&search, &report->coverage, &run->baseline_exact);
        runs.is_of_other_check = i > 0;
    }
    run->baseline = runs.count ? runs.items[0] : 0;
    run->baseline_note = runs.count ? NULL : note_on_base(store, run, arena);
    for (size_t i = 1; i < runs.count; i++)
        KG_EXECUTE(store, "INSERT INTO further_baseline VALUES (?, ?, ?)", INT(run->id), INT(i),
                   INT(runs.items[i]));
    return runs;
}

struct kg_baseline_runs kg_store_get_baseline(struct kg_store *store, const struct kg_run *run,
                                              struct kg_arena *arena)
{
    struct kg_query rows = KG_QUERY(
        store, "SELECT baseline FROM further_baseline WHERE run = ? ORDER BY rank", INT(run->id));
    struct kg_baseline_runs runs = { 0 };

    if (run->baseline)
        KG_PUSH(arena, &runs, run->baseline);
    while (kg_sql_next(&rows))
        KG_PUSH(arena, &runs, kg_sql_int(&rows));
    return runs;
}

int64_t kg_store_find_previous_run(struct kg_store *store, const struct kg_run *run)
{
    return KG_SELECT_INT(
        store,
        "SELECT id FROM run WHERE scope = ? AND NOT excluded AND NOT retired" BEFORE_RUN
            KG_NEWEST_FIRST,
        INT(run->scope), INT(run->id));
}

int64_t kg_store_find_similar_run(struct kg_store *store, const struct kg_run *run)
{
    return KG_SELECT_INT(
        store, "SELECT max(current_run) FROM scope WHERE project = ? AND checker = ? AND suite = ?",
        TEXT(run->project), TEXT(run->checker), TEXT(run->suite));
}

int64_t kg_store_find_whole(struct kg_store *store, int64_t run)
{
    return KG_SELECT_INT(store, "SELECT coalesce(part_of, id) FROM run WHERE id = ?", INT(run));
}
