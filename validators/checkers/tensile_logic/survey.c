#include "validators/checkers/tensile_logic/survey.h"

/* Real mappings have half as many keys. A larger one could be written to fill one bucket. */
enum { MAX_CHAINED_KEYS = 640 };

static void note(struct kg_logic_odd_keys *odd, const struct kg_node *key)
{
    if (odd->count++ == 0)
        odd->first = *key;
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

static inline void check_assertion(struct kg_logic_survey *survey, const struct kg_node *key)
{
    static const char prefix[] = "Assert";

    if (key->size >= strlen(prefix) && memcmp(key->text, prefix, strlen(prefix)) == 0 &&
        !kg_logic_tables_has_text(&survey->tables->assert_keys, key))
        note(&survey->unknown_asserts, key);
}

static void survey_large(struct kg_logic_survey *survey, const struct kg_node *map,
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
            note(&survey->repeated, key);
        *slot = survey;
        if (values)
            check_assertion(survey, key);
    }
    if (values)
        kg_logic_keys_gather(&survey->tables->keys, map, values);
    kg_arena_free(&arena);
}

/* A problem type has no `values`. Each key is compared only with the earlier ones of its bucket,
 * and nearly always there are none. */
static inline __attribute__((always_inline)) void
survey_map(struct kg_logic_survey *survey, const struct kg_node *map, const struct kg_node **values)
{
    const struct kg_logic_keys *keys = &survey->tables->keys;
    const struct kg_member *members = map->members;
    const uint32_t count = map->size, first = survey->keys_seen + 1;
    uint32_t earlier[MAX_CHAINED_KEYS];

    survey->keys_seen += count;
    for (uint32_t i = 0; i < count; i++) {
        const struct kg_node *key = &members[i].key;
        if (!may_be_text(key))
            continue;
        size_t bucket = kg_logic_keys_hash(key->text, key->size);
        uint32_t other = earlier[i] = survey->last_in_bucket[bucket];
        survey->last_in_bucket[bucket] = first + i;
        while (other >= first && !is_same_text(&members[other - first].key, key))
            other = earlier[other - first];
        if (other >= first)
            note(&survey->repeated, key);
        if (!values)
            continue;
        size_t found = keys->buckets[kg_logic_keys_bucket(keys, bucket, key->text, key->size)];
        if (found)
            values[found - 1] = &members[i].value;
        check_assertion(survey, key);
    }
}

void kg_logic_survey_problem_type(struct kg_logic_survey *survey,
                                  const struct kg_node *problem_type)
{
    if (kg_node_is_map(problem_type) && problem_type->size > MAX_CHAINED_KEYS)
        survey_large(survey, problem_type, NULL);
    else if (kg_node_is_map(problem_type))
        survey_map(survey, problem_type, NULL);
}

void kg_logic_survey_solution(struct kg_logic_survey *survey, const struct kg_node *solution,
                              const struct kg_node **values)
{
    if (!kg_node_is_map(solution))
        return;
    if (solution->size > MAX_CHAINED_KEYS)
        survey_large(survey, solution, values);
    else
        survey_map(survey, solution, values);
    kg_logic_survey_problem_type(survey, values[KG_KEY_PROBLEM_TYPE]);
    /* No rule reads a solution's own problem type, so it is not worth keeping. */
    values[KG_KEY_PROBLEM_TYPE] = NULL;
}
