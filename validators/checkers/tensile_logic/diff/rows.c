#include "validators/checkers/tensile_logic/diff/private.h"

#include <math.h>

#include "validators/formats/number.h"

/* A speed must fall below this share to count. The excess keeps a fall of just 3% from counting. */
static const double slower_below = 0.97 - 1e-9;

/* Real tables give a size two or three rows at most. The limit keeps the cost linear. */
enum { MAX_TIED_ROWS = 8 };

const char *const kg_logic_row_change_names[] = {
    [KG_ROW_SLOWER] = "slower",
    [KG_ROW_REMOVED] = "removed",
    [KG_ROW_OTHER_KERNEL] = "other_kernel",
    [KG_ROW_ADDED] = "added",
    [KG_ROW_UNMEASURED] = "unmeasured",
};

/* One side's row, and the next one there that gives the same size the same speed. */
struct row {
    const struct kg_logic_document *document;
    const struct kg_logic_row *at;
    const struct row *tied;
};

/* Of the rows for one size, the library takes the fastest. Each side is NULL if it has none. */
struct size {
    const struct row *old, *new;
};

struct comparison {
    const struct kg_logic_pair *pair;
    struct kg_logic_kernel_pairs kernels;
    size_t *counts, *listed;
    json_t *rows;
};

static size_t number_of(const struct row *row)
{
    return (size_t)(row->at - row->document->rows.items);
}

static const int64_t *sizes_of(const struct row *row)
{
    return row->document->sizes + number_of(row) * row->document->kept_sizes;
}

static const struct kg_node *speed_node(const struct row *row)
{
    return row->at->has_speed ? &row->document->speeds[number_of(row)] : NULL;
}

static double speed_of(const struct row *row)
{
    double speed = kg_number_double(speed_node(row));
    return speed > 0 ? speed : 0;
}

static void keep_fastest(const struct row **fastest, struct row *row)
{
    if (*fastest && speed_of(row) < speed_of(*fastest))
        return;
    row->tied = *fastest && speed_of(row) == speed_of(*fastest) ? *fastest : NULL;
    *fastest = row;
}

/* An open hash table of the sizes of both sides. Each bucket is a size's number plus 1, or 0. */
struct sizes {
    struct size *items;
    size_t count;
    uint32_t *buckets;
    size_t bucket_count;
};

static bool has_same_size(const struct row *a, const struct row *b)
{
    return a->at->whole_count == b->at->whole_count &&
           memcmp(sizes_of(a), sizes_of(b), a->at->whole_count * sizeof(int64_t)) == 0;
}

static struct size *size_for(struct sizes *sizes, const struct row *row)
{
    for (size_t at = kg_map_hash(sizes_of(row), row->at->whole_count * sizeof(int64_t));; at++) {
        uint32_t *bucket = &sizes->buckets[at & (sizes->bucket_count - 1)];
        if (!*bucket)
            return &sizes->items[(*bucket = (uint32_t)++sizes->count) - 1];
        struct size *size = &sizes->items[*bucket - 1];
        if (has_same_size(size->new ? size->new : size->old, row))
            return size;
    }
}

/* They are in the order of NEW, and then those that only OLD has. */
static struct sizes pair_rows(const struct kg_logic_pair *pair)
{
    size_t new_count = pair->new.rows.count, count = new_count + pair->old.rows.count;
    struct row *rows = kg_arena_alloc(pair->arena, count, sizeof *rows);
    struct sizes sizes = { kg_arena_alloc(pair->arena, count, sizeof *sizes.items),
                           .bucket_count = 1 };

    while (sizes.bucket_count <= count + count / 4)
        sizes.bucket_count *= 2;
    sizes.buckets = kg_arena_alloc(pair->arena, sizes.bucket_count, sizeof *sizes.buckets);
    for (size_t i = 0; i < count; i++) {
        bool is_new = i < new_count;
        rows[i].document = is_new ? &pair->new : &pair->old;
        rows[i].at = &rows[i].document->rows.items[is_new ? i : i - new_count];
        if (rows[i].at->whole_count == 0)
            continue;
        struct size *size = size_for(&sizes, &rows[i]);
        keep_fastest(is_new ? &size->new : &size->old, &rows[i]);
    }
    return sizes;
}

static json_t *differences_of(struct comparison *comparison, const struct row *old,
                              const struct row *new)
{
    return kg_logic_kernel_differences(&comparison->kernels, old->at->position, new->at->position);
}

static bool has_kernel(struct comparison *comparison, const struct row *olds, const struct row *new)
{
    for (size_t i = 0; olds && i < MAX_TIED_ROWS; i++, olds = olds->tied) {
        if (json_object_size(differences_of(comparison, olds, new)) == 0)
            return true;
    }
    return false;
}

/* Among tied rows the library may take any, so their order means nothing. */
static const struct row *row_with_other_kernel(struct comparison *comparison, struct size size)
{
    for (size_t i = 0; size.new &&i < MAX_TIED_ROWS; i++, size.new = size.new->tied) {
        if (!has_kernel(comparison, size.old, size.new))
            return size.new;
    }
    return NULL;
}

static bool has_same_speed_text(struct size size)
{
    const struct kg_node *a = speed_node(size.old), *b = speed_node(size.new);
    return a && b && a->size == b->size && memcmp(a->text, b->text, a->size) == 0;
}

/* JSON has no infinity, which real tables do have. */
static json_t *side_of(const struct kg_logic_pair *pair, const struct row *row)
{
    if (!row)
        return json_null();
    const char *kernel = kg_logic_kernel_name(row->document, row->at->position, pair->arena);
    return json_pack("{so so}", "kernel", kg_logic_side_text(pair, kernel), "speed",
                     isinf(speed_of(row)) ? json_null() : json_real(speed_of(row)));
}

static void list_row(struct comparison *comparison, struct size size, const bool *is)
{
    const struct kg_logic_pair *pair = comparison->pair;
    const struct row *row = size.new ? size.new : size.old;
    json_t *numbers = json_array(), *changes = json_array();

    for (size_t i = 0; i < row->at->whole_count; i++)
        json_array_append_new(numbers, json_integer(sizes_of(row)[i]));
    for (enum kg_logic_row_change change = 0; change < KG_ROW_CHANGES; change++) {
        if (is[change])
            json_array_append_new(changes, json_string(kg_logic_row_change_names[change]));
    }
    json_array_append_new(
        comparison->rows,
        json_pack("{so so so? so so sO*}", "size", numbers, "changes", changes, "line",
                  size.new ? json_integer(size.new->at->line) : NULL, "before",
                  side_of(pair, size.old), "after", side_of(pair, size.new), "differences",
                  is[KG_ROW_OTHER_KERNEL] ? differences_of(comparison, size.old, size.new) : NULL));
}

static void compare_size(struct comparison *comparison, struct size size)
{
    bool is[KG_ROW_CHANGES] = { [KG_ROW_REMOVED] = !size.new, [KG_ROW_ADDED] = !size.old };
    enum kg_logic_row_change worst = KG_ROW_CHANGES;

    if (size.old && size.new) {
        const struct row *other = row_with_other_kernel(comparison, size);
        is[KG_ROW_OTHER_KERNEL] = other;
        size.new = other ? other : size.new;
    }
    if (size.old && size.new && !has_same_speed_text(size)) {
        double before = speed_of(size.old), after = speed_of(size.new);
        is[KG_ROW_SLOWER] = after > 0 && after < before * slower_below;
        is[KG_ROW_UNMEASURED] = before > 0 && after == 0;
    }
    for (enum kg_logic_row_change change = KG_ROW_CHANGES; change-- > 0;) {
        comparison->counts[change] += is[change];
        worst = is[change] ? change : worst;
    }
    if (worst < KG_ROW_CHANGES && comparison->listed[worst]++ < KG_LOGIC_MAX_LISTED_ROWS)
        list_row(comparison, size, is);
}

json_t *kg_logic_rows_compare(const struct kg_logic_pair *pair, size_t counts[KG_ROW_CHANGES],
                              size_t listed[KG_ROW_CHANGES])
{
    struct comparison comparison = {
        pair, { pair, .differences = json_array() }, counts, listed, json_array()
    };
    struct sizes sizes = pair_rows(pair);

    for (size_t i = 0; i < sizes.count; i++)
        compare_size(&comparison, sizes.items[i]);
    json_decref(comparison.kernels.differences);
    return comparison.rows;
}
