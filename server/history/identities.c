#include <string.h>

#include "server/history/private.h"
#include "server/store/runs/violations.h"
#include "validators/engine/compare/match.h"

static void continue_new_findings(struct kg_store *store, const struct kg_run *run,
                                  struct kg_report *report, const struct kg_report *previous,
                                  struct kg_arena *arena)
{
    struct kg_matches matches = kg_match_findings(report, previous, arena);
    bool has_moved = kg_store_has_moved_violations(store, run->scope);

    for (size_t i = 0; i < report->findings.count; i++) {
        struct kg_finding *finding = &report->findings.items[i];
        const char *identity = NULL;
        if (!finding->is_new || finding->origin)
            continue;
        if (matches.old_of[i])
            identity = kg_finding_identity(matches.old_of[i]);
        else if (has_moved)
            identity =
                kg_store_find_moved_violation(store, run->scope, finding->fingerprint, arena);
        if (identity && strcmp(identity, finding->fingerprint) != 0)
            finding->origin = kg_arena_strdup(&report->arena, identity);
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
static void make_distinct(struct kg_report *report, struct kg_arena *arena)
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

void kg_identities_continue(struct kg_store *store, const struct kg_run *run,
                            struct kg_report *report, const struct kg_report *previous)
{
    struct kg_arena arena = { 0 };

    if (report->new_count)
        continue_new_findings(store, run, report, previous, &arena);
    make_distinct(report, &arena);
    kg_arena_free(&arena);
}
