/* Optimal partitioning with functional pruning. For each level that the last segment might have,
 * one start is cheapest, and stays ahead of the starts before it whatever values follow. A start
 * that is cheapest for no level is forgotten. That leaves about ten to try at each step, on flat
 * series too, where PELT prunes nothing. The result is that of trying them all. */
#include "server/trends/private.h"

#include <math.h>

/* The start that is cheapest for levels up to `highest`, from where the piece before ends. */
struct piece {
    double highest;
    size_t start;
};

struct pieces {
    struct piece *items;
    size_t count, capacity;
};

struct search {
    struct kg_arena *arena;
    double *sums, *squares; /* of the values before each index */
    double *least;          /* the cost of the best split of the values before each index */
    struct pieces pieces, spare;
};

static double cost_through(const struct search *search, size_t start, size_t end)
{
    double sum = search->sums[end] - search->sums[start];
    return search->least[start] +
           (search->squares[end] - search->squares[start] - sum * sum / (double)(end - start));
}

static void extend(struct search *search, double highest, size_t start)
{
    struct pieces *pieces = &search->spare;

    if (pieces->count && pieces->items[pieces->count - 1].start == start)
        pieces->items[pieces->count - 1].highest = highest;
    else if (pieces->count < pieces->capacity)
        pieces->items[pieces->count++] = (struct piece){ highest, start };
    else
        KG_PUSH(search->arena, pieces, (struct piece){ highest, start });
}

/* An earlier start keeps the levels near the mean of the values between it and the new one. */
static void admit(struct search *search, size_t start)
{
    const double rounding = 1e-9; /* a tie goes to the earlier start */
    struct pieces old = search->pieces;
    double lowest = -INFINITY;

    search->spare.count = 0;
    for (const struct piece *piece = old.items; piece < old.items + old.count; piece++) {
        double length = (double)(start - piece->start);
        double mean = (search->sums[start] - search->sums[piece->start]) / length;
        double lead = search->least[start] - cost_through(search, piece->start, start) + rounding;
        double reach = sqrt(lead > 0 ? lead / length : 0);
        if (lead > 0 && mean - reach <= piece->highest && mean + reach >= lowest) {
            if (mean - reach > lowest)
                extend(search, mean - reach, start);
            extend(search, mean + reach < piece->highest ? mean + reach : piece->highest,
                   piece->start);
            if (mean + reach < piece->highest)
                extend(search, piece->highest, start);
        } else {
            extend(search, piece->highest, start);
        }
        lowest = piece->highest;
    }
    search->pieces = search->spare;
    search->spare = old;
}

static size_t best_start(const struct search *search, size_t end)
{
    size_t best = search->pieces.items[0].start;
    double least = INFINITY;

    for (size_t i = 0; i < search->pieces.count; i++) {
        size_t start = search->pieces.items[i].start;
        double cost = cost_through(search, start, end);
        if (cost < least || (cost == least && start < best)) {
            least = cost;
            best = start;
        }
    }
    return best;
}

static struct kg_bounds trace_back(const size_t *last_starts, size_t count, struct kg_arena *arena)
{
    struct kg_bounds bounds = { .count = 1 };

    for (size_t end = count; end > 0; end = last_starts[end])
        bounds.count++;
    bounds.capacity = bounds.count;
    bounds.items = kg_arena_alloc(arena, bounds.count, sizeof *bounds.items);
    for (size_t end = count, i = bounds.count; end > 0; end = last_starts[end])
        bounds.items[--i] = end;
    return bounds;
}

struct kg_bounds kg_partition(const double *values, size_t count, double penalty,
                              struct kg_arena *arena)
{
    struct search search = { .arena = arena,
                             .sums = kg_arena_alloc(arena, count + 1, sizeof(double)),
                             .squares = kg_arena_alloc(arena, count + 1, sizeof(double)),
                             .least = kg_arena_alloc(arena, count + 1, sizeof(double)) };
    size_t *last_starts = kg_arena_alloc(arena, count + 1, sizeof *last_starts);

    for (size_t i = 0; i < count; i++) {
        search.sums[i + 1] = search.sums[i] + values[i];
        search.squares[i + 1] = search.squares[i] + values[i] * values[i];
    }
    KG_PUSH(arena, &search.pieces, (struct piece){ INFINITY, 0 });
    for (size_t end = KG_SHORTEST_SEGMENT; end <= count; end++) {
        size_t start = end - KG_SHORTEST_SEGMENT;
        if (start >= KG_SHORTEST_SEGMENT)
            admit(&search, start);
        last_starts[end] = best_start(&search, end);
        search.least[end] = cost_through(&search, last_starts[end], end) + penalty;
    }
    return trace_back(last_starts, count, arena);
}
