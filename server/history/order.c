#include <string.h>

#include "server/history/private.h"
#include "server/store/runs/scopes.h"
#include "validators/base/map.h"
#include "validators/base/text.h"

static bool is_above(struct kg_rank a, struct kg_rank b)
{
    return a.time != b.time ? a.time > b.time : a.run > b.run;
}

static struct kg_rank higher(struct kg_rank a, struct kg_rank b)
{
    return is_above(a, b) ? a : b;
}

/* `known` is the last run of its commit, and `newest` the scope's newest so far. */
static struct kg_rank rank_of(const struct kg_ranked_run *run, const struct kg_ranked_run *known,
                              const struct kg_ranked_run *newest)
{
    if (!known)
        return (struct kg_rank){ run->time, run->id };
    if (!run->base_commit || !kg_text_equal(run->base_commit, newest->commit) ||
        kg_text_equal(run->commit, newest->commit))
        return known->rank;
    /* The run may be dated by its old commit. */
    struct kg_rank own = { run->time > newest->rank.time ? run->time : newest->rank.time, run->id };
    return is_above(own, newest->rank) ? own : (struct kg_rank){ own.time + 1, own.run };
}

/* Gives the highest rank that a changed run had or has. */
static struct kg_rank rank_all(struct kg_store *store, struct kg_ranked_runs *runs, int64_t changed,
                               struct kg_arrivals *affected, struct kg_arena *arena)
{
    struct kg_rank highest = { INT64_MIN, 0 };
    const struct kg_ranked_run *newest = NULL;
    struct kg_map by_commit = { 0 };

    for (struct kg_ranked_run *run = runs->items; run < runs->items + runs->count; run++) {
        struct kg_rank stored = run->rank;
        if (!run->excluded) {
            run->rank =
                rank_of(run, run->commit ? kg_map_get(&by_commit, run->commit) : NULL, newest);
            newest = newest && is_above(newest->rank, run->rank) ? newest : run;
        }
        if (!run->excluded && run->commit)
            kg_map_put(&by_commit, arena, run->commit, run);
        bool has_moved = memcmp(&stored, &run->rank, sizeof stored) != 0;
        if (has_moved)
            kg_store_set_rank(store, run->id, run->rank);
        if (!has_moved && changed && run->id != changed)
            continue;
        affected->first = affected->first ? affected->first : run->arrival;
        highest = higher(highest, higher(stored, run->rank));
    }
    return highest;
}

struct kg_arrivals kg_order_update(struct kg_store *store, int64_t scope, int64_t changed)
{
    struct kg_arena arena = { 0 };
    struct kg_ranked_runs runs = kg_store_list_ranks(store, scope, &arena);
    struct kg_arrivals affected = { 0 };
    struct kg_rank highest = rank_all(store, &runs, changed, &affected, &arena);

    /* A run that ranks no higher than a changed one may have been late because of it, or be so now.
     */
    for (size_t i = 0; i < runs.count; i++) {
        if (!is_above(runs.items[i].rank, highest))
            affected.last = runs.items[i].arrival;
    }
    kg_arena_free(&arena);
    return affected;
}
