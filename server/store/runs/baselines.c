#include "server/store/runs/baselines.h"

#include <string.h>

#include "server/store/db/content.h"
#include "server/store/db/sql.h"
#include "server/store/runs/order.h"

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
    int64_t scope;
    size_t wanted;
    struct kg_map coverages;
    KG_VECTOR(struct candidate) candidates;
};

#define USABLE                                                                                     \
    "SELECT id, coverage FROM run JOIN report ON report.run = id WHERE scope = ?1 AND id != ?2"    \
    " AND NOT excluded AND NOT truncated AND NOT retired"
#define BEFORE_IT_IF_ASKED                                                                         \
    " AND (NOT ?4 OR " KG_PLACE("run") " < (SELECT place_time, place_run, time, id FROM run"       \
                                       " WHERE id = ?2))"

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

/* A run is not held against its own commit, or a second try of a bad one would pass. */
static void find_candidates(struct search *search)
{
    const struct kg_run *run = search->run;
    struct kg_store *store = search->store;
    bool is_own_branch = !run->base || strcmp(run->base, run->branch) == 0;
    bool only_earlier = !run->base || (is_own_branch && is_repeat(search));

    if (run->base_commit && !(is_own_branch && kg_text_equal(run->base_commit, run->commit)))
        add_candidates(
            search,
            KG_QUERY(store, USABLE " AND commit_id = ?3" BEFORE_IT_IF_ASKED KG_NEWEST_FIRST,
                     INT(search->scope), INT(run->id), TEXT(run->base_commit), INT(!run->base)),
            true);
    bool has_other_commit = KG_SELECT_INT(store, USABLE " AND commit_id IS NOT ?3",
                                          INT(search->scope), INT(run->id), TEXT(run->commit));
    add_candidates(
        search,
        KG_QUERY(store,
                 USABLE
                 " AND (?3 IS NULL OR commit_id IS NOT ?3)" BEFORE_IT_IF_ASKED KG_NEWEST_FIRST,
                 INT(search->scope), INT(run->id), TEXT(has_other_commit ? run->commit : NULL),
                 INT(only_earlier)),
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

static struct kg_baseline_runs choose_in(struct kg_store *store, struct kg_run *run,
                                         const struct kg_report *report, const char *narrowing,
                                         struct kg_arena *arena)
{
    struct search search = { store, arena, run,
                             .scope = kg_store_find_scope(
                                 store, run, run->base ? run->base : run->branch, narrowing) };

    return choose(&search, &report->coverage, &run->baseline_exact);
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
    if (KG_SELECT_INT(store, "SELECT 1 FROM scope WHERE project = ? AND branch = ?",
                      TEXT(run->project), TEXT(run->base)))
        return note_on_suite(store, run, arena);
    struct kg_query rows = KG_QUERY(store,
                                    "SELECT branch FROM scope WHERE project = ? AND branch != ?"
                                    " AND branch NOT GLOB 'pr/*' GROUP BY branch"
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
                                                 struct kg_report *report, struct kg_arena *arena)
{
    const char *narrowing = kg_report_narrowing(report, arena);

    run->baseline_exact = false;
    struct kg_baseline_runs runs = choose_in(store, run, report, narrowing, arena);
    report->sees_less = runs.count == 0 && *narrowing;
    if (report->sees_less)
        runs = choose_in(store, run, report, "", arena);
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

static bool any_reaches(const struct kg_coverage *coverages, size_t count,
                        const struct kg_finding *finding)
{
    for (size_t i = 0; i < count; i++) {
        if (kg_coverage_reaches(&coverages[i], finding))
            return true;
    }
    return false;
}

struct kg_stored_findings kg_store_get_baseline_findings(struct kg_store *store,
                                                         const struct kg_baseline_runs *runs,
                                                         struct kg_arena *arena)
{
    struct kg_coverage *coverages = kg_arena_alloc(arena, runs->count, sizeof *coverages);
    struct kg_findings all = { 0 };
    struct kg_map ids = { 0 };

    if (runs->count <= 1)
        return kg_store_get_findings(store, runs->count ? runs->items[0] : 0, arena);
    for (size_t i = 0; i < runs->count; i++) {
        struct kg_stored_findings own = kg_store_get_findings(store, runs->items[i], arena);
        for (size_t j = 0; j < own.list.count; j++) {
            const struct kg_finding *finding = &own.list.items[j];
            if (kg_map_get(&ids, finding->fingerprint) || any_reaches(coverages, i, finding))
                continue;
            kg_map_put(&ids, arena, finding->fingerprint, &own.ids[j]);
            KG_PUSH(arena, &all, *finding);
        }
        coverages[i] = kg_store_get_coverage(store, runs->items[i], arena);
    }
    kg_findings_settle(&all);

    struct kg_stored_findings stored = { all, kg_arena_alloc(arena, all.count, sizeof(int64_t)) };
    for (size_t i = 0; i < all.count; i++)
        stored.ids[i] = *(const int64_t *)kg_map_get(&ids, all.items[i].fingerprint);
    return stored;
}
