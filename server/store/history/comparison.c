#include "server/store/history/comparison.h"

#include <string.h>

#include "server/store/db/sql.h"
#include "server/store/history/reports.h"
#include "server/store/runs/baselines.h"
#include "server/store/runs/waivers.h"
#include "server/store/trends/timings.h"
#include "validators/engine/compare/inventory.h"
#include "validators/engine/compare/lost_parts.h"
#include "validators/engine/compare/match.h"
#include "validators/engine/model/parts.h"

static void enter_scope(struct kg_store *store, struct kg_run *run, const char *narrowing)
{
    run->scope = kg_store_find_scope(store, run, run->branch, narrowing);
    if (!run->scope)
        run->scope = KG_INSERT(store,
                               "INSERT INTO scope (project, checker, suite, narrowing, branch)"
                               " VALUES (?, ?, ?, ?, ?)",
                               TEXT(run->project), TEXT(run->checker), TEXT(run->suite),
                               TEXT(narrowing), TEXT(run->branch));
    KG_EXECUTE(store,
               "UPDATE run SET scope = ?1, time = ?2,"
               " arrival = 1 + coalesce((SELECT max(arrival) FROM run WHERE scope = ?1), 0),"
               " (place_time, place_run) = (SELECT place_time, place_run FROM (SELECT place_time,"
               "  place_run, id FROM run WHERE scope = ?1 AND commit_id = ?3"
               "  UNION ALL SELECT ?2, ?4, 1 << 62) ORDER BY id LIMIT 1) WHERE id = ?4",
               INT(run->scope), INT(run->time), TEXT(run->commit), INT(run->id));
}

/* The run whose findings are likeliest to be this one's too: the last of its scope, or for a new
 * branch the last of the same check on any. */
static int64_t neighbour_of(struct kg_store *store, const struct kg_run *run)
{
    int64_t previous =
        KG_SELECT_INT(store, "SELECT id FROM run WHERE scope = ? AND id != ? ORDER BY arrival DESC",
                      INT(run->scope), INT(run->id));

    if (previous || run->baseline)
        return previous == run->baseline ? 0 : previous;
    return KG_SELECT_INT(
        store, "SELECT max(current_run) FROM scope WHERE project = ? AND checker = ? AND suite = ?",
        TEXT(run->project), TEXT(run->checker), TEXT(run->suite));
}

static void continue_finding(struct kg_report *report, struct kg_finding *finding,
                             const char *identity)
{
    if (finding->is_new && !finding->origin && strcmp(identity, finding->fingerprint) != 0)
        finding->origin = kg_arena_strdup(&report->arena, identity);
}

/* What is new against the baseline may be known to the scope, perhaps under an earlier name. */
static void continue_own_history(struct kg_store *store, const struct kg_run *run,
                                 struct kg_report *report, const struct kg_findings *neighbours,
                                 struct kg_arena *arena)
{
    struct kg_matches matches = kg_match_findings(report, neighbours, arena);
    bool has_moved = KG_SELECT_INT(store,
                                   "SELECT 1 FROM violation INDEXED BY violation_by_alias"
                                   " WHERE alias IS NOT NULL AND scope = ?",
                                   INT(run->scope));

    for (size_t i = 0; i < report->findings.count; i++) {
        struct kg_finding *finding = &report->findings.items[i];
        if (matches.old_of[i])
            continue_finding(report, finding, kg_finding_identity(matches.old_of[i]));
        if (matches.old_of[i] || !finding->is_new || !has_moved)
            continue;
        struct kg_query row =
            KG_QUERY(store, "SELECT fingerprint FROM violation WHERE alias = ? AND scope = ?",
                     TEXT(finding->fingerprint), INT(run->scope));
        while (kg_sql_next(&row))
            continue_finding(report, finding, kg_sql_text(&row, NULL));
    }
}

static void claim_identity(struct kg_report *report, struct kg_finding *finding,
                           struct kg_map *taken, struct kg_arena *arena)
{
    while (!kg_map_add(taken, arena, kg_finding_identity(finding))) {
        char *another = kg_arena_alloc(&report->arena, KG_SHA256_HEX_SIZE, 1);
        kg_digest_sha256_hex(another, kg_finding_identity(finding), KG_SHA256_HEX_SIZE - 1);
        finding->origin = another;
    }
}

/* A new file may take a name that a renamed one left, and must not take its history too. */
static void part_identities(struct kg_report *report, struct kg_arena *arena)
{
    struct kg_map taken = { 0 };

    for (size_t i = 0; i < report->findings.count; i++) {
        if (report->findings.items[i].origin)
            claim_identity(report, &report->findings.items[i], &taken, arena);
    }
    for (size_t i = 0; i < report->findings.count && taken.count; i++) {
        if (!report->findings.items[i].origin)
            claim_identity(report, &report->findings.items[i], &taken, arena);
    }
}

static void compare_inventories(struct kg_store *store, const struct kg_run *run,
                                struct kg_report *report)
{
    json_t *before = report->inventory ? kg_store_get_inventory(store, run->baseline) : NULL;

    kg_inventory_compare(report, before);
    json_decref(before);
}

static void look_for_lost_parts(struct kg_store *store, const struct kg_run *run,
                                struct kg_report *report, const struct kg_report *whole,
                                struct kg_arena *arena)
{
    int64_t id = KG_SELECT_INT(store, "SELECT part_of FROM run WHERE id = ?", INT(run->baseline));
    struct kg_run earlier;

    if (!kg_store_get_run(store, id, NULL, arena, &earlier) ||
        earlier.part_count <= kg_parts_count(whole))
        return;
    struct kg_report *baseline = kg_store_get_report(store, &earlier, KG_WITH_FINDINGS);

    kg_lost_parts_note(whole, baseline, report);
    kg_report_free(baseline);
}

void kg_store_compare_and_keep(struct kg_store *store, const struct kg_queued *request,
                               struct kg_run *run, struct kg_report *report,
                               const struct kg_report *whole, struct kg_arena *arena)
{
    enter_scope(store, run, kg_report_narrowing(report, arena));
    struct kg_baseline_runs baseline = kg_store_choose_baseline(store, run, report, arena);
    struct kg_stored_findings before = kg_store_get_baseline_findings(store, &baseline, arena);
    struct kg_stored_findings neighbours = { 0 };

    kg_gate_compare(report, &before.list, NULL);
    if (report->new_count) {
        neighbours = kg_store_get_findings(store, neighbour_of(store, run), arena);
        continue_own_history(store, run, report, &neighbours.list, arena);
    }
    part_identities(report, arena);
    compare_inventories(store, run, report);
    if (whole && kg_text_equal(request->run.checker, "auto"))
        look_for_lost_parts(store, run, report, whole, arena);
    kg_store_compare_times(store, request, run, report);
    kg_store_apply_waivers(store, run->project, report);

    struct kg_stored_findings own = {
        report->findings, kg_arena_alloc(arena, report->findings.count, sizeof(int64_t))
    };
    if (kg_store_reuse_rows(&own, &before, arena) > 0 && !neighbours.ids)
        neighbours = kg_store_get_findings(store, neighbour_of(store, run), arena);
    kg_store_reuse_rows(&own, &neighbours, arena);
    kg_store_put_report(store, run->id, report, &own, arena);
}
