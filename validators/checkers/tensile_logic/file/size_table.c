#include "validators/checkers/tensile_logic/file/private.h"

#include <inttypes.h>
#include <sys/auxv.h>

#include "validators/checkers/tensile_logic/document/value.h"

/* In the index order, 0 stands for the batch. */
enum { BATCH = 0 };
enum { OPEN_END = -1 };

struct table {
    struct kg_logic_context *ctx;
    const struct kg_logic_document *document;
    bool is_range, needs_speed;
    size_t order_length, width; /* the width is how many of a row's sizes are looked at */
    bool in_key[KG_LOGIC_RANGE_SIZES];
    bool *is_used; /* by position */

    /* This is an open hash table of the rows so far; each item is a row's number plus 1, or 0. */
    uint32_t *buckets;
    unsigned bucket_bits;
    uint64_t seed;
};

static bool has_type(const struct kg_logic_document *document, const char *type)
{
    return kg_node_is_text(document->library_type, type);
}

static bool has_rows(const struct kg_logic_document *document)
{
    if (document->is_rocblas && kg_node_is_list(document->root))
        return document->size_table;
    return kg_node_truthy(document->library_type) && !has_type(document, "FreeSize") &&
           !has_type(document, "Prediction") && !has_type(document, "DecisionTree") &&
           !has_type(document, "MLPClassification");
}

static const int64_t *sizes_of(const struct table *table, size_t row)
{
    return table->document->sizes + row * table->document->kept_sizes;
}

/* A row is known by its sizes, since its line and its solution's position shift. */
static uint64_t key_of(const struct table *table, const struct kg_logic_row *row)
{
    const int64_t *sizes = sizes_of(table, (size_t)(row - table->document->rows.items));
    return kg_place_key(NULL, kg_logic_value_spell(table->ctx->arena, sizes, row->whole_count));
}

static bool is_list(struct table *table, const struct kg_node *node, const char *what)
{
    struct kg_logic_context *ctx = table->ctx;
    const struct kg_node *type = table->document->library_type;

    if (kg_node_is_list(node))
        return true;
    KG_LOGIC_ADD_PLACE(ctx, KG_LOGIC_SIZE_TABLE, kg_place_key(NULL, what), node ? node->line : 0,
                       "the %s is %s; expected a list in a file of type %s", what,
                       kg_node_type_name(node),
                       kg_node_truthy(type) ? kg_node_describe(ctx->arena, type) : "'Euclidean'");
    return false;
}

static bool is_range_order(const struct kg_node *order)
{
    for (size_t i = 0; i < order->size; i++) {
        if (!kg_logic_value_equals(&order->items[i], (int64_t)i))
            return false;
    }
    return order->size == KG_LOGIC_RANGE_SIZES;
}

static void read_order(struct table *table, const struct kg_node *order)
{
    const struct kg_logic_document *document = table->document;
    struct kg_logic_context *ctx = table->ctx;
    bool keeps_batch = table->is_range || has_type(document, "Equality") ||
                       (has_type(document, "GridBased") && !document->is_rocblas);

    table->order_length = order->size;
    table->width = order->size < document->kept_sizes ? order->size : document->kept_sizes;
    for (size_t i = 0; i < table->width; i++)
        table->in_key[i] = keeps_batch || !kg_logic_value_equals(&order->items[i], BATCH);
    if (!table->is_range || is_range_order(order))
        return;
    table->is_range = false;
    KG_LOGIC_ADD_PLACE(ctx, KG_LOGIC_RANGE_BOUNDS, kg_place_key(NULL, "index order"), order->line,
                       "the index order is %s; expected [0, 1, 2, 3, 4, 5, 6, 7] in a Range file",
                       kg_node_describe(ctx->arena, order));
}

static bool is_well_formed(const struct table *table, const struct kg_logic_row *row)
{
    return row->has_position && row->size_count >= table->order_length &&
           row->whole_count >= table->width && (row->has_speed || !table->needs_speed);
}

static const char *malformation(const struct table *table, const struct kg_logic_row *row)
{
    if (!row->has_position)
        return "the row has no solution's position; expected [sizes, [position, speed]]";
    if (row->size_count < table->order_length)
        return kg_arena_printf(
            table->ctx->arena, "the row has %u size%s; expected %zu, as the index order has",
            row->size_count, kg_text_plural(row->size_count), table->order_length);
    if (row->whole_count < table->width)
        return "a size of the row is not a whole number";
    return "the row has no speed; expected [sizes, [position, speed]]";
}

static void check_position(struct table *table, const struct kg_logic_row *row)
{
    struct kg_logic_context *ctx = table->ctx;
    size_t count = table->document->solutions.count;

    if ((uint64_t)row->position < count)
        table->is_used[row->position] = true;
    else
        KG_LOGIC_ADD_PLACE(ctx, KG_LOGIC_DANGLING_INDEX, key_of(table, row), row->position_line,
                           "the row names the solution at position %s; the file has %zu, and "
                           "positions count from 0",
                           row->position == INT64_MAX
                               ? "2^63 or more"
                               : kg_arena_printf(ctx->arena, "%" PRId64, row->position),
                           count);
}

static void check_bounds(struct table *table, size_t number)
{
    static const char *const names[] = { "M", "N", "batch", "K" };
    const struct kg_logic_row *row = &table->document->rows.items[number];
    const int64_t *sizes = sizes_of(table, number);

    for (size_t i = 0; i < KG_COUNT(names); i++) {
        int64_t min = sizes[2 * i], max = sizes[2 * i + 1];
        if (min <= max || min == OPEN_END || max == OPEN_END)
            continue;
        KG_LOGIC_ADD_PLACE(table->ctx, KG_LOGIC_RANGE_BOUNDS, key_of(table, row), row->line,
                           "the row's %s goes from %" PRId64 " to %" PRId64
                           ", so no size matches it",
                           names[i], min, max);
        return;
    }
}

static bool has_same_key(const struct table *table, const int64_t *a, const int64_t *b)
{
    for (size_t i = 0; i < table->width; i++) {
        if (table->in_key[i] && a[i] != b[i])
            return false;
    }
    return true;
}

/* Gives the first row with this row's key, which may be the row itself. */
static size_t first_with_key(struct table *table, size_t number)
{
    const int64_t *sizes = sizes_of(table, number);
    uint64_t hash = 0;

    for (size_t i = 0; i < table->width; i++)
        hash = table->in_key[i] ? ((hash ^ hash >> 32) + (uint64_t)sizes[i]) * table->seed : hash;
    hash = (hash ^ hash >> 32) * 0x9e3779b97f4a7c15U;
    for (size_t at = hash >> (64 - table->bucket_bits);; at++) {
        uint32_t *bucket = &table->buckets[at & (((size_t)1 << table->bucket_bits) - 1)];
        if (!*bucket)
            *bucket = (uint32_t)number + 1;
        if (*bucket == number + 1 || has_same_key(table, sizes, sizes_of(table, *bucket - 1)))
            return *bucket - 1;
    }
}

static void check_row(struct table *table, size_t number)
{
    struct kg_logic_context *ctx = table->ctx;
    const struct kg_logic_row *rows = table->document->rows.items, *row = &rows[number];

    if (row->has_position)
        check_position(table, row);
    if (!is_well_formed(table, row)) {
        KG_LOGIC_ADD_PLACE(ctx, KG_LOGIC_SIZE_TABLE, key_of(table, row), row->line, "%s",
                           malformation(table, row));
        return;
    }
    if (table->is_range)
        check_bounds(table, number);
    const struct kg_logic_row *first = &rows[first_with_key(table, number)];
    if (first->position != row->position)
        KG_LOGIC_ADD_PLACE(
            ctx, KG_LOGIC_REPEATED_SIZE, key_of(table, row), row->line,
            "the row gives %s to position %" PRId64 ", and the row at line %u gives it to %" PRId64
            "%s",
            kg_logic_value_spell(ctx->arena, sizes_of(table, number), table->width), row->position,
            first->line, first->position,
            memcmp(sizes_of(table, number), sizes_of(table, (size_t)(first - rows)),
                   table->width * sizeof(int64_t)) == 0
                ? ""
                : " (its batch differs, but a table of this type ignores the batch)");
}

static void make_buckets(struct table *table)
{
    /* The kernel's random bytes keep a file from being written to collide. */
    memcpy(&table->seed, (const void *)getauxval(AT_RANDOM), sizeof table->seed);
    table->seed |= 1;
    for (table->bucket_bits = 1; (size_t)1 << table->bucket_bits < 2 * table->document->rows.count;)
        table->bucket_bits++;
    table->buckets =
        kg_arena_alloc(table->ctx->arena, (size_t)1 << table->bucket_bits, sizeof *table->buckets);
}

void kg_logic_size_table_check(struct kg_logic_context *ctx)
{
    const struct kg_logic_document *document = &ctx->document;
    struct table table = { ctx, document,
                           .is_range = has_type(document, "Range") && !document->is_rocblas,
                           .needs_speed =
                               !has_type(document, "GridBased") && !document->sidecar_content };

    if (!has_rows(document) || !is_list(&table, document->size_table, "size table") ||
        !is_list(&table, document->index_order, "index order"))
        return;
    read_order(&table, document->index_order);
    make_buckets(&table);
    table.is_used = kg_arena_alloc(ctx->arena, document->solutions.count, sizeof *table.is_used);
    for (size_t i = 0; i < document->rows.count; i++)
        check_row(&table, i);
    for (size_t i = 0; i < document->solutions.count; i++) {
        if (!table.is_used[i])
            KG_LOGIC_ADD_PLACE(ctx, KG_LOGIC_UNUSED_SOLUTION, kg_logic_solution_key(ctx, i),
                               document->solutions.items[i].line,
                               "no row of the size table names the solution at position %zu", i);
    }
}
