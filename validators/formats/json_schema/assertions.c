#include "validators/formats/json_schema/private.h"

#include <math.h>
#include <openssl/bn.h>
#include <string.h>

#include "validators/formats/equality.h"
#include "validators/formats/number.h"

/* Converting a number, or making a key, costs this many steps for a byte. */
enum { STEPS_PER_DIGIT = 16, STEPS_PER_KEY_BYTE = 4 };

bool kg_assert_type(const struct kg_visit *visit, const struct kg_schema_clause *clause)
{
    static const char *const formats[] = {
        [KG_NULL] = "expected type @, found @",
        [KG_BOOL] = "expected type @, found the boolean @",
        [KG_INT] = "expected type @, found the integer @",
        [KG_FLOAT] = "expected type @, found the number @",
        [KG_STRING] = "expected type @, found the string @",
        [KG_DATE] = "expected type @, found the date @; in quotes it would be a string",
        [KG_BINARY] = "expected type @, found @",
        [KG_LIST] = "expected type @, found the array @",
        [KG_MAP] = "expected type @, found the object @",
        [KG_SET] = "expected type @, found the set @",
    };

    if (clause->types >> visit->type & 1)
        return true;
    if (visit->type == KG_FLOAT && clause->types >> KG_INT & 1 &&
        kg_visit_count_steps(visit, visit->node->size) && kg_keyword_is_whole(visit->node))
        return true;
    return KG_VISIT_FAIL(visit, clause, formats[visit->type], { clause->value, visit->node });
}

static const struct kg_buffer *key_of(const struct kg_visit *visit, const struct kg_node *node)
{
    struct kg_buffer *key = &visit->validation->key;

    key->length = 0;
    kg_equality_key(key, node, KG_AS_JSON);
    kg_visit_count_steps(visit, STEPS_PER_KEY_BYTE * key->length);
    return key;
}

bool kg_assert_listed(const struct kg_visit *visit, const struct kg_schema_clause *clause)
{
    if (clause->types >> visit->type & 1) {
        const struct kg_buffer *key = key_of(visit, visit->node);
        const struct kg_node *listed = kg_map_find(&clause->index, key->data, key->length);
        /* Two NaNs share a key and are not equal. */
        if (listed && kg_equality_holds(listed, visit->node, KG_AS_JSON))
            return true;
    }
    return KG_VISIT_FAIL(visit, clause,
                         clause->keyword == KG_KEYWORD_ENUM ? "expected one of @, found @"
                                                            : "expected @, found @",
                         { clause->value, visit->node });
}

static bool count_number_steps(const struct kg_visit *visit, const struct kg_schema_clause *clause)
{
    return kg_visit_count_steps(visit, STEPS_PER_DIGIT *
                                           ((uint64_t)visit->node->size + clause->value->size));
}

bool kg_assert_bound(const struct kg_visit *visit, const struct kg_schema_clause *clause)
{
    static const struct {
        enum kg_order wrong_side;
        bool exclusive;
        const char *format;
    } bounds[] = {
        [KG_KEYWORD_MINIMUM] = { KG_LESS, false, "expected at least @, found @" },
        [KG_KEYWORD_MAXIMUM] = { KG_GREATER, false, "expected at most @, found @" },
        [KG_KEYWORD_EXCLUSIVE_MINIMUM] = { KG_LESS, true, "expected more than @, found @" },
        [KG_KEYWORD_EXCLUSIVE_MAXIMUM] = { KG_GREATER, true, "expected less than @, found @" },
    };

    count_number_steps(visit, clause);
    enum kg_order order = kg_number_compare(visit->node, clause->value);
    if (order != bounds[clause->keyword].wrong_side &&
        !(order == KG_SAME && bounds[clause->keyword].exclusive))
        return true;
    return KG_VISIT_FAIL(visit, clause, bounds[clause->keyword].format,
                         { clause->value, visit->node });
}

/* For an integer of any size. A divisor with a fraction is an odd number over a power of two, and
 * goes into an integer exactly when that odd number does. */
static bool divides_exactly(const struct kg_node *divisor, const struct kg_node *integer)
{
    struct kg_buffer top = { 0 }, bottom = { 0 };
    BIGNUM *rest = NULL, *modulus = NULL;
    BN_CTX *context = BN_CTX_new();

    kg_number_append(&top, integer);
    if (kg_node_type(divisor) == KG_INT) {
        kg_number_append(&bottom, divisor);
    } else {
        double whole = kg_number_double(divisor);
        while (whole != floor(whole))
            whole *= 2;
        kg_buffer_printf(&bottom, "%.0f", whole);
    }
    if (!context || !BN_dec2bn(&rest, top.data) || !BN_dec2bn(&modulus, bottom.data) ||
        !BN_mod(rest, rest, modulus, context))
        kg_memory_exhausted();
    bool divides = BN_is_zero(rest);
    BN_free(rest);
    BN_free(modulus);
    BN_CTX_free(context);
    kg_buffer_free(&top);
    kg_buffer_free(&bottom);
    return divides;
}

static bool is_multiple(const struct kg_visit *visit, const struct kg_schema_clause *clause)
{
    double value = kg_number_double(visit->node), quotient = value / clause->number;
    int64_t integer, divisor;

    if (kg_node_type(clause->value) == KG_FLOAT && isfinite(quotient))
        return quotient == floor(quotient);
    if (visit->type == KG_FLOAT)
        return fmod(value, clause->number) == 0;
    if (kg_number_int64(visit->node, &integer) && kg_number_int64(clause->value, &divisor))
        return integer % divisor == 0;
    return divides_exactly(clause->value, visit->node);
}

bool kg_assert_multiple(const struct kg_visit *visit, const struct kg_schema_clause *clause)
{
    return (count_number_steps(visit, clause) && is_multiple(visit, clause)) ||
           KG_VISIT_FAIL(visit, clause, "expected a multiple of @, found @",
                         { clause->value, visit->node });
}

bool kg_assert_size(const struct kg_visit *visit, const struct kg_schema_clause *clause)
{
    static const struct {
        bool is_least;
        const char *format;
    } limits[] = {
        [KG_KEYWORD_MIN_LENGTH] = { true, "expected a length of at least @, found # in @" },
        [KG_KEYWORD_MAX_LENGTH] = { false, "expected a length of at most @, found # in @" },
        [KG_KEYWORD_MIN_ITEMS] = { true, "expected @ or more items, found #" },
        [KG_KEYWORD_MAX_ITEMS] = { false, "expected @ or fewer items, found #" },
        [KG_KEYWORD_MIN_PROPERTIES] = { true, "expected @ or more properties, found #" },
        [KG_KEYWORD_MAX_PROPERTIES] = { false, "expected @ or fewer properties, found #" },
    };
    const struct kg_node *node = visit->node;
    size_t size = node->size;

    if (visit->type == KG_STRING && kg_visit_count_steps(visit, node->size)) {
        for (size_t i = 0; i < node->size; i++)
            size -= (node->text[i] & 0xc0) == 0x80;
    }
    if (limits[clause->keyword].is_least ? (double)size >= clause->number
                                         : (double)size <= clause->number)
        return true;
    return KG_VISIT_FAIL(visit, clause, limits[clause->keyword].format, { clause->value, node },
                         size);
}

bool kg_assert_pattern(const struct kg_visit *visit, const struct kg_schema_clause *clause)
{
    return kg_visit_search(visit, clause, 0, visit->node) ||
           KG_VISIT_FAIL(visit, clause, "expected a match for the pattern @, found @",
                         { clause->value, visit->node });
}

bool kg_assert_has_key(const struct kg_visit *visit, const struct kg_node *name)
{
    kg_visit_count_steps(visit, KG_VISIT_STEPS + (uint64_t)visit->node->size + name->size);
    for (size_t i = 0; i < visit->node->size; i++) {
        const struct kg_node *key = &visit->node->members[i].key;
        if (key->size == name->size && kg_node_type(key) == KG_STRING &&
            memcmp(key->text, name->text, name->size) == 0)
            return true;
    }
    return false;
}

static bool has_all(const struct kg_visit *visit, const struct kg_schema_clause *clause,
                    const struct kg_node *names, const struct kg_node *cause)
{
    const char *format = cause ? "the property @ is missing, and @ requires it"
                               : "the required property @ is missing";
    bool valid = true;

    for (size_t i = 0; i < names->size && kg_visit_goes_on(visit, valid); i++) {
        const struct kg_node *name = &names->items[i];
        if (!kg_assert_has_key(visit, name))
            valid = KG_VISIT_FAIL(visit, clause, format, { name, cause }, .absent = name);
    }
    return valid;
}

bool kg_assert_required(const struct kg_visit *visit, const struct kg_schema_clause *clause)
{
    return has_all(visit, clause, clause->value, NULL);
}

bool kg_assert_dependent_required(const struct kg_visit *visit,
                                  const struct kg_schema_clause *clause)
{
    bool valid = true;

    for (size_t i = 0; i < clause->value->size && kg_visit_goes_on(visit, valid); i++) {
        const struct kg_member *member = &clause->value->members[i];
        if (kg_assert_has_key(visit, &member->key))
            valid &= has_all(visit, clause, &member->value, &member->key);
    }
    return valid;
}

bool kg_assert_unique(const struct kg_visit *visit, const struct kg_schema_clause *clause)
{
    const struct kg_node *list = visit->node, *repeat = NULL;
    struct kg_arena arena = { 0 };
    struct kg_map seen = { 0 };

    if (clause->number == 0 || list->size < 2)
        return true;
    for (size_t i = 0; i < list->size && !repeat && kg_visit_count_steps(visit, KG_VISIT_STEPS);
         i++) {
        const struct kg_buffer *key = key_of(visit, &list->items[i]);
        void **slot = kg_map_slot(&seen, &arena, key->data, key->length);
        if (*slot && kg_equality_holds(*slot, &list->items[i], KG_AS_JSON))
            repeat = &list->items[i];
        *slot = (void *)&list->items[i];
    }
    kg_arena_free(&arena);
    return !repeat ||
           KG_VISIT_FAIL(visit, clause, "expected unique items, found @ again at index #",
                         { repeat }, (size_t)(repeat - list->items));
}
