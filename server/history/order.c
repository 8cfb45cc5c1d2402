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

/* The runs so far that are not excluded. */
struct earlier_runs {
    const struct kg_ranked_run *newest;
    struct kg_map by_commit;      /* the last of each */
    struct kg_map by_base_commit; /* the first of each */
};

/* It is zero for a commit that is not known. A request's own time outweighs the weaker evidence. */
static struct kg_rank rank_of_commit(const struct kg_ranked_run *run,
                                     const struct earlier_runs *earlier)
{
    const struct kg_ranked_run *same = kg_map_get(&earlier->by_commit, run->commit);
    const struct kg_ranked_run *next = kg_map_get(&earlier->by_base_commit, run->commit);

    if (same || run->time_given)
        return same ? same->rank : (struct kg_rank){ 0 };
    return next && !run->attempt.run ? (struct kg_rank){ next->rank.time, next->rank.run - 1 }
                                     : run->attempt;
}

static struct kg_rank rank_of(const struct kg_ranked_run *run, const struct earlier_runs *earlier)
{
    const struct kg_ranked_run *newest = earlier->newest;
    struct kg_rank known = run->commit ? rank_of_commit(run, earlier) : (struct kg_rank){ 0 };

    if (!known.time && !known.run)
        return (struct kg_rank){ run->time, run->id };
    if (!newest || !run->base_commit || !kg_text_equal(run->base_commit, newest->commit) ||
        kg_text_equal(run->commit, newest->commit))
        return known;
    /* The run may be dated by its old commit. */
    struct kg_rank own = { run->time > newest->rank.time ? run->time : newest->rank.time, run->id };
    return is_above(own, newest->rank) ? own : (struct kg_rank){ own.time + 1, own.run };
}

static void add_run(struct earlier_runs *earlier, const struct kg_ranked_run *run,
                    struct kg_arena *arena)
{
    if (!earlier->newest || !is_above(earlier->newest->rank, run->rank))
        earlier->newest = run;
    if (run->commit)
        kg_map_put(&earlier->by_commit, arena, run->commit, run);
    if (run->base_commit && !kg_map_get(&earlier->by_base_commit, run->base_commit))
        kg_map_put(&earlier->by_base_commit, arena, run->base_commit, run);
}

/* Gives the highest rank that a changed run had or has. */
static struct kg_rank rank_all(struct kg_store *store, struct kg_ranked_runs *runs, int64_t changed,
                               struct kg_arrivals *affected, struct kg_arena *arena)
{
    struct kg_rank highest = { INT64_MIN, 0 };
    struct earlier_runs earlier = { 0 };

    for (struct kg_ranked_run *run = runs->items; run < runs->items + runs->count; run++) {
        struct kg_rank stored = run->rank;
        if (!run->excluded) {
            run->rank = rank_of(run, &earlier);
            add_run(&earlier, run, arena);
        }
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
