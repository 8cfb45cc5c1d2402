#include "validators/checkers/tensile_logic/document/key_scan.h"

static void note(struct kg_logic_faulty_keys *faulty, const struct kg_node *key)
{
    if (faulty->count++ == 0)
        faulty->first = *key;
}

static bool may_be_text(const struct kg_node *key)
{
    return key->tag == KG_UNTYPED || key->tag == KG_STRING;
}

static bool is_same_text(const struct kg_node *a, const struct kg_node *b)
{
    return a->size == b->size && memcmp(a->text, b->text, a->size) == 0 &&
           kg_node_type(a) == KG_STRING && kg_node_type(b) == KG_STRING;
}

static inline void check_assertion(struct kg_logic_key_scan *scan, const struct kg_node *key)
{
    static const char prefix[] = "Assert";

    if (key->size >= strlen(prefix) && memcmp(key->text, prefix, strlen(prefix)) == 0 &&
        !kg_logic_tables_has_text(&scan->tables->assert_keys, key))
        note(&scan->unknown_asserts, key);
}

static void scan_large(struct kg_logic_key_scan *scan, const struct kg_node *map,
                       const struct kg_node **values)
{
    struct kg_arena arena = { 0 };
    struct kg_map seen = { 0 };

    for (size_t i = 0; i < map->size; i++) {
        const struct kg_node *key = &map->members[i].key;
        if (kg_node_type(key) != KG_STRING)
            continue;
        void **slot = kg_map_slot(&seen, &arena, key->text, key->size);
        if (*slot)
            note(&scan->repeated, key);
        *slot = scan;
        if (values)
            check_assertion(scan, key);
    }
    if (values)
        kg_logic_keys_gather(&scan->tables->keys, map, values);
    kg_arena_free(&arena);
}

/* Each key is compared only with the earlier ones of its bucket, and nearly always there are none.
 */
static void read_layout(struct kg_logic_key_scan *scan, const struct kg_node *map,
                        struct kg_logic_layout *layout)
{
    const struct kg_logic_keys *keys = &scan->tables->keys;
    const struct kg_member *members = map->members;
    const uint32_t count = map->size, first = scan->keys_seen + 1;
    const bool is_solution = layout == &scan->solution;
    const size_t repeated = scan->repeated.count, unknown_asserts = scan->unknown_asserts.count;
    uint32_t earlier[KG_LOGIC_MAX_CHAINED_KEYS], slotted = 0;

    scan->keys_seen += count;
    for (uint32_t i = 0; i < count; i++) {
        const struct kg_node *key = &members[i].key;
        layout->keys[i].text = key->text;
        layout->keys[i].size = may_be_text(key) ? key->size : 0;
        layout->keys[i].tag = key->tag;
        if (!may_be_text(key))
            continue;
        size_t bucket = kg_logic_keys_hash(key->text, key->size);
        uint32_t other = earlier[i] = scan->last_in_bucket[bucket];
        scan->last_in_bucket[bucket] = first + i;
        while (other >= first && !is_same_text(&members[other - first].key, key))
            other = earlier[other - first];
        if (other >= first)
            note(&scan->repeated, key);
        if (!is_solution)
            continue;
        size_t found = keys->buckets[kg_logic_keys_bucket(keys, bucket, key->text, key->size)];
        layout->slotted[slotted].position = (uint16_t)i;
        layout->slotted[slotted].slot = (uint16_t)(found - 1);
        slotted += found != 0;
        check_assertion(scan, key);
    }
    layout->count = count;
    layout->slotted_count = slotted;
    layout->repeated = scan->repeated.count - repeated;
    layout->unknown_asserts = scan->unknown_asserts.count - unknown_asserts;
}

/* Keys are short, so a call to memcmp would cost more than comparing their words here. */
static inline bool has_same_bytes(const char *a, const char *b, size_t size)
{
    const size_t word = sizeof(uint64_t);

    if (size < word)
        return memcmp(a, b, size) == 0;
    for (size_t at = 0; at < size - word; at += word) {
        if (memcmp(a + at, b + at, word) != 0)
            return false;
    }
    return memcmp(a + size - word, b + size - word, word) == 0;
}

/* The fast reader gives a key that it has met before the same pointer. */
static bool has_layout(const struct kg_node *map, struct kg_logic_layout *layout)
{
    if (map->size != layout->count)
        return false;
    for (uint32_t i = 0; i < map->size; i++) {
        const struct kg_node *key = &map->members[i].key;
        if (key->size != layout->keys[i].size || key->tag != layout->keys[i].tag ||
            (key->text != layout->keys[i].text &&
             !has_same_bytes(key->text, layout->keys[i].text, key->size)))
            return false;
        layout->keys[i].text = key->text;
    }
    return true;
}

/* A problem type has no `values`. */
static void scan_map(struct kg_logic_key_scan *scan, const struct kg_node *map,
                     struct kg_logic_layout *layout, const struct kg_node **values)
{
    if (!kg_node_is_map(map))
        return;
    if (map->size > KG_LOGIC_MAX_CHAINED_KEYS) {
        scan_large(scan, map, values);
        return;
    }
    if (has_layout(map, layout)) {
        scan->repeated.count += layout->repeated;
        scan->unknown_asserts.count += layout->unknown_asserts;
    } else {
        read_layout(scan, map, layout);
    }
    for (uint32_t i = 0; values && i < layout->slotted_count; i++)
        values[layout->slotted[i].slot] = &map->members[layout->slotted[i].position].value;
}

void kg_logic_key_scan_problem_type(struct kg_logic_key_scan *scan,
                                    const struct kg_node *problem_type)
{
    scan_map(scan, problem_type, &scan->problem_type, NULL);
}

void kg_logic_key_scan_solution(struct kg_logic_key_scan *scan, const struct kg_node *solution,
                                const struct kg_node **values)
{
    scan_map(scan, solution, &scan->solution, values);
    kg_logic_key_scan_problem_type(scan, values[KG_KEY_PROBLEM_TYPE]);
    /* No rule reads a solution's own problem type, so it is not worth keeping. */
    values[KG_KEY_PROBLEM_TYPE] = NULL;
}
