#include "validators/checkers/tensile_logic/file/value_types.h"

#include <stdlib.h>

#include "validators/checkers/tensile_logic/document/value.h"

/* Trees of version 4 shipped with mistyped values; the crashes were reported from version 5 on. */
enum { FIRST_STRICT_VERSION = 5 };

struct finder {
    kg_logic_mistyped_fn *fn;
    void *context;
    const struct kg_logic_typed_key *const *key_of; /* by slot */
    bool *is_wrong_by_default;                      /* by slot */
    size_t wrong_defaults;
};

static inline bool pass_on_if_wrong(const struct finder *finder,
                                    const struct kg_logic_typed_key *key,
                                    const struct kg_node *value,
                                    const struct kg_logic_entry *solution)
{
    if (!value || kg_logic_value_type(value) == key->type)
        return false;
    finder->fn(finder->context, (struct kg_logic_mistyped){ key, value, solution });
    return true;
}

static bool find_in_solution(const struct finder *finder, const struct kg_logic_entry *entry)
{
    size_t wrong = finder->wrong_defaults;

    for (const struct kg_logic_setting *own = entry->settings; own < entry->settings + entry->count;
         own++) {
        if (!finder->key_of[own->slot])
            continue;
        wrong += pass_on_if_wrong(finder, finder->key_of[own->slot], &own->value, entry);
        wrong -= finder->is_wrong_by_default[own->slot];
    }
    return wrong > 0;
}

size_t kg_logic_value_types_find(const struct kg_logic_document *document,
                                 const struct kg_logic_tables *tables, struct kg_arena *arena,
                                 kg_logic_mistyped_fn *fn, void *context)
{
    struct finder finder = { .fn = fn, .context = context, .key_of = tables->typed_key_of };
    size_t solutions = 0;

    finder.is_wrong_by_default = kg_arena_alloc(arena, tables->keys.count, sizeof(bool));
    for (size_t i = 0; i < tables->problem_typed_keys.count; i++) {
        const struct kg_logic_typed_key *key = &tables->problem_typed_keys.items[i];
        pass_on_if_wrong(&finder, key, kg_node_get(document->problem_type, key->name), NULL);
    }
    for (size_t i = 0; i < tables->typed_keys.count; i++) {
        const struct kg_logic_typed_key *key = &tables->typed_keys.items[i];
        if (finder.key_of[key->slot] != key)
            continue;
        finder.is_wrong_by_default[key->slot] = pass_on_if_wrong(
            &finder, key, kg_node_get(document->default_solution, key->name), NULL);
        finder.wrong_defaults += finder.is_wrong_by_default[key->slot];
    }
    for (size_t i = 0; i < document->solutions.count; i++)
        solutions += find_in_solution(&finder, &document->solutions.items[i]);
    return solutions;
}

const char *kg_logic_value_types_expectation(struct kg_logic_mistyped mistyped,
                                             struct kg_arena *arena)
{
    return kg_arena_printf(arena, "%s, not %s",
                           kg_node_type_name(&(struct kg_node){ .tag = mistyped.key->type }),
                           kg_node_type_name(mistyped.value));
}

/* What one finding says of all of a file's wrong values. */
struct summary {
    struct kg_arena *arena;
    size_t count;
    struct kg_logic_mistyped shown; /* the first null, else the first of all */
    bool has_null;
    struct kg_texts keys;
    bool *is_listed; /* by the key's number */
};

static void add(void *context, struct kg_logic_mistyped mistyped)
{
    struct summary *summary = context;
    bool is_null = !kg_logic_value_is_given(mistyped.value);

    if (summary->count++ == 0 || (is_null && !summary->has_null))
        summary->shown = mistyped;
    summary->has_null |= is_null;
    if (!summary->is_listed[mistyped.key->number])
        KG_PUSH(summary->arena, &summary->keys, mistyped.key->name);
    summary->is_listed[mistyped.key->number] = true;
}

static const char *describe(struct kg_logic_mistyped mistyped, struct kg_arena *arena)
{
    return kg_arena_printf(arena, "%s is %s; expected %s", mistyped.key->name,
                           kg_node_describe(arena, mistyped.value),
                           kg_logic_value_types_expectation(mistyped, arena));
}

static void add_place(void *context, struct kg_logic_mistyped mistyped)
{
    struct kg_logic_context *ctx = context;
    struct kg_places *places = &ctx->places[KG_LOGIC_VALUE_TYPE].list;
    /* A null is worse than another wrong value of the same key. */
    const char *detail = kg_arena_printf(ctx->arena, "%s %d", mistyped.key->name,
                                         kg_logic_value_is_given(mistyped.value));
    const char *subject = NULL;

    if (mistyped.solution) {
        struct kg_logic_solution solution =
            kg_logic_solution_at(ctx, (size_t)(mistyped.solution - ctx->document.solutions.items));
        subject = kg_logic_solution_subject(&solution);
    }
    kg_places_add(places, ctx->arena, kg_place_key(subject, detail), mistyped.value->line,
                  places->count < KG_MAX_DESCRIBED_PLACES ? describe(mistyped, ctx->arena) : NULL);
}

static const char *message_of(struct summary *summary)
{
    struct kg_buffer text = { 0 };

    kg_buffer_puts(&text, describe(summary->shown, summary->arena));
    kg_text_sort_unique(&summary->keys);
    if (summary->count > 1)
        kg_buffer_printf(&text, " (one of %zu mistyped values in this file, of %s)", summary->count,
                         kg_text_join(summary->arena, &summary->keys, ", "));
    return kg_buffer_finish(&text, summary->arena);
}

void kg_logic_value_types_check(struct kg_logic_context *ctx)
{
    struct summary summary = { .arena = ctx->arena,
                               .is_listed = kg_arena_alloc(ctx->arena, ctx->tables->typed_key_count,
                                                           sizeof(bool)) };
    size_t solutions =
        kg_logic_value_types_find(&ctx->document, ctx->tables, ctx->arena, add, &summary);
    const char *version = kg_node_text(ctx->arena, ctx->document.version);

    if (summary.count == 0)
        return;
    /* These places have no message, so they give the counter and no second finding. */
    ctx->places[KG_LOGIC_VALUE_TYPE].count = solutions;
    struct kg_where where = { .count = (uint32_t)solutions,
                              .places = &ctx->places[KG_LOGIC_VALUE_TYPE].list,
                              .grave = summary.has_null || (version && strtol(version, NULL, 10) >=
                                                                           FIRST_STRICT_VERSION) };
    if (where.grave ||
        kg_check_severity(ctx->check, &kg_logic_rules[KG_LOGIC_VALUE_TYPE]) == KG_ERROR)
        kg_logic_value_types_find(&ctx->document, ctx->tables, ctx->arena, add_place, ctx);
    kg_logic_report(ctx,
                    (struct kg_logic_fault){ KG_LOGIC_VALUE_TYPE, message_of(&summary),
                                             summary.shown.value->line },
                    where);
}
