/* The order in which a Matching table offers its rows. */
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "validators/checkers/device_library/selection/private.h"

struct search {
    const struct kg_table_row *begin, *end;
    int64_t key[KG_MAX_KEY];
    unsigned length;
    kg_accepts_fn *accepts;
    void *context;
};

/* Some rows that follow each other. */
struct span {
    const struct kg_table_row *begin, *end;
};

static int compare_keys(const int64_t *a, const int64_t *b)
{
    for (size_t i = 0; i < KG_MAX_KEY; i++) {
        if (a[i] != b[i])
            return a[i] < b[i] ? -1 : 1;
    }
    return 0;
}

static int compare_rows(const void *left, const void *right)
{
    const struct kg_table_row *a = left, *b = right;
    int order = compare_keys(a->key, b->key);

    return order ? order : (a->speed < b->speed) - (a->speed > b->speed);
}

/* The runtime sorts a table as it loads it. Most are in order already. */
static void sort_once(struct kg_tree_node *node)
{
    for (size_t i = 1; !node->is_sorted && i < node->table.count; i++) {
        if (compare_rows(&node->table.items[i - 1], &node->table.items[i]) > 0) {
            KG_SORT(&node->table, compare_rows);
            break;
        }
    }
    node->is_sorted = true;
}

/* The first row whose size in that place is at least the value, or with `above` more than it. */
static const struct kg_table_row *bound(struct span span, unsigned place, int64_t value, bool above)
{
    while (span.begin < span.end) {
        const struct kg_table_row *middle = span.begin + (span.end - span.begin) / 2;
        if (middle->key[place] < value || (above && middle->key[place] == value))
            span.begin = middle + 1;
        else
            span.end = middle;
    }
    return span.begin;
}

/* The first row whose key is not below the problem's. */
static const struct kg_table_row *place_of_key(const struct search *search)
{
    struct span span = { search->begin, search->end };

    for (unsigned i = 0; i < search->length; i++)
        span = (struct span){ bound(span, i, search->key[i], false),
                              bound(span, i, search->key[i], true) };
    return span.begin;
}

static const struct kg_table_row *search_equal(const struct search *search)
{
    const struct kg_table_row *row = place_of_key(search);

    return row < search->end && compare_keys(row->key, search->key) == 0 &&
                   search->accepts(search->context, row->index)
               ? row
               : NULL;
}

static double square_of_gap(const struct search *search, const struct kg_table_row *row,
                            unsigned place)
{
    double gap = (double)row->key[place] - (double)search->key[place];
    return gap * gap;
}

struct nearest {
    const struct kg_table_row *row;
    double distance;
};

/* Gives false once the first size alone is further away than the nearest row. */
static bool consider(const struct search *search, const struct kg_table_row *row,
                     struct nearest *nearest)
{
    double distance = square_of_gap(search, row, 0);

    if (distance > nearest->distance)
        return false;
    for (unsigned i = 1; i < search->length; i++)
        distance += square_of_gap(search, row, i);
    bool is_better = !nearest->row || distance < nearest->distance ||
                     (distance <= nearest->distance && row->speed > nearest->row->speed);
    if (is_better && search->accepts(search->context, row->index))
        *nearest = (struct nearest){ row, distance };
    return true;
}

static const struct kg_table_row *search_nearest(const struct search *search)
{
    const struct kg_table_row *start = place_of_key(search), *row = start;
    struct nearest nearest = { NULL, INFINITY };

    while (row < search->end && consider(search, row, &nearest))
        row++;
    for (row = start; row > search->begin && consider(search, row - 1, &nearest);)
        row--;
    return nearest.row;
}

/* Keeps the rows whose size in that place is the next one up in the grid, or else its largest. */
static struct span round_up(const struct search *search, struct span span, unsigned place)
{
    span.begin = bound(span, place, MIN(search->key[place], span.end[-1].key[place]), false);
    span.end = bound(span, place, span.begin->key[place], true);
    return span;
}

/* The row with the nearest k; of two, the later. */
static const struct kg_table_row *search_cell(const struct search *search, struct span cell)
{
    struct nearest nearest = { NULL, INFINITY };

    for (const struct kg_table_row *row = cell.begin; row < cell.end; row++) {
        double distance = square_of_gap(search, row, search->length - 1);
        if (distance <= nearest.distance && search->accepts(search->context, row->index))
            nearest = (struct nearest){ row, distance };
    }
    return nearest.row;
}

static void fold_batch(int64_t *key)
{
    int64_t *larger = &key[key[0] > key[1] ? 0 : 1];

    if (__builtin_mul_overflow(*larger, key[2], larger))
        *larger = INT64_MAX;
    key[2] = 1;
}

/* If a cell has no row that fits, the later cells are tried, and then the earlier rows. */
static const struct kg_table_row *search_grid(struct search *search)
{
    const struct kg_table_row *start = search->begin, *found = NULL;
    struct span cell = { start, start };

    while (!found && start < search->end) {
        cell = round_up(search, round_up(search, (struct span){ start, search->end }, 0), 1);
        start = cell.end;
        bool has_batch = search->length == KG_MAX_KEY;
        cell = has_batch ? round_up(search, cell, 2) : cell;
        found = search_cell(search, cell);
        if (!has_batch || search->key[2] == 1)
            continue;
        fold_batch(search->key);
        if ((found ? found : search->begin)->key[2] == 1) {
            start = search->begin;
            found = NULL;
        }
    }
    for (const struct kg_table_row *row = cell.begin; !found && row > search->begin; row--)
        found = search->accepts(search->context, row[-1].index) ? row - 1 : NULL;
    return found;
}

bool kg_table_search(struct kg_tree_node *node, const int64_t *facts, kg_accepts_fn *accepts,
                     void *context, int32_t *index)
{
    if (node->table.count == 0)
        return false;
    struct search search = { node->table.items, node->table.items + node->table.count,
                             .length = node->property_count, accepts, context };

    for (unsigned i = 0; i < node->property_count; i++)
        search.key[i] = facts[node->properties[i]];
    sort_once(node);
    const struct kg_table_row *row = node->kind == KG_TREE_EQUALITY ? search_equal(&search)
                                     : node->kind == KG_TREE_GRID   ? search_grid(&search)
                                                                    : search_nearest(&search);
    *index = row ? row->index : 0;
    return row;
}
