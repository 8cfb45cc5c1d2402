#include "validators/checkers/tensile_logic/diff/private.h"

#include <inttypes.h>

#include "validators/base/path.h"
#include "validators/checkers/tensile_logic/document/problem.h"
#include "validators/checkers/tensile_logic/document/value.h"

/* What can show that two files are one. */
enum fact { PATH, NAME, CONTENT, GPU, HEADER, TYPES, FEATURES, SIZES, FACTS };

#define BY(fact) (1U << (fact))

/* Each way pairs the files that are left and agree in these facts. The surest comes first. */
static const unsigned ways_without_reading[] = { BY(PATH), BY(CONTENT) | BY(NAME), BY(CONTENT) };
static const unsigned ways_after_reading[] = {
    BY(GPU) | BY(HEADER) | BY(TYPES) | BY(FEATURES) | BY(SIZES),
    BY(GPU) | BY(HEADER) | BY(NAME),
    BY(GPU) | BY(HEADER) | BY(TYPES) | BY(FEATURES),
    BY(GPU) | BY(NAME),
    BY(GPU) | BY(TYPES) | BY(SIZES),
};

struct candidate {
    struct kg_logic_side_file *file;
    const char *facts[FACTS]; /* NULL for what is not known */
    struct candidate *next;   /* of those with the same key, in path order */
};

struct candidates {
    struct candidate *items;
    size_t count;
};

static struct candidates candidates_of(struct kg_logic_side *side, struct kg_arena *arena)
{
    struct candidates all = { kg_arena_alloc(arena, side->files.count, sizeof *all.items),
                              side->files.count };

    for (size_t i = 0; i < all.count; i++) {
        struct kg_logic_side_file *file = all.items[i].file = &side->files.items[i];
        /* Two lone files are both named ".", so they are a pair whatever their paths. */
        all.items[i].facts[PATH] = file->name;
        all.items[i].facts[NAME] = kg_path_name(file->path);
        all.items[i].facts[CONTENT] = kg_arena_printf(arena, "%" PRIx64, file->content);
    }
    return all;
}

/* It is the same in any order of the rows. */
static const char *digest_of_sizes(const struct kg_logic_document *document, struct kg_arena *arena)
{
    uint64_t sum = 0;

    for (size_t i = 0; i < document->rows.count; i++)
        sum += kg_map_hash(document->sizes + i * document->kept_sizes,
                           document->rows.items[i].whole_count * sizeof *document->sizes);
    return document->rows.count ? kg_arena_printf(arena, "%" PRIx64, sum) : NULL;
}

static void read_facts(const struct kg_logic_side *side, const struct candidates *candidates,
                       struct kg_arena *arena)
{
    struct kg_scratch scratch = { 0 };
    struct kg_logic_document document;

    for (size_t i = 0; i < candidates->count; i++) {
        struct candidate *candidate = &candidates->items[i];
        if (candidate->file->partner ||
            !kg_logic_side_load(side, candidate->file, &scratch, &document))
            continue;
        const char **facts = candidate->facts;
        facts[GPU] = kg_node_text(arena, document.architecture);
        facts[HEADER] =
            kg_arena_printf(arena, "%s %s", kg_logic_value_describe(document.cu_count, arena),
                            kg_logic_value_describe(document.library_type, arena));
        facts[TYPES] = kg_logic_problem_types_in_words(side->tables, document.problem_type, arena);
        facts[FEATURES] = kg_logic_problem_name(side->tables, document.problem_type, arena);
        facts[SIZES] = digest_of_sizes(&document, arena);
    }
    kg_scratch_free(&scratch);
}

/* NULL if the file has a partner, or one of the facts is not known. */
static const char *key_of(const struct candidate *candidate, unsigned way, struct kg_arena *arena)
{
    const char *key = candidate->file->partner ? NULL : "";

    for (enum fact fact = 0; fact < FACTS && key; fact++) {
        const char *value = candidate->facts[fact];
        if (way & BY(fact))
            key = value ? kg_arena_printf(arena, "%s%s\n", key, value) : NULL;
    }
    return key;
}

/* A renamed folder keeps the order of its files, so those with one key are paired in order. */
static void pair_by(unsigned way, const struct candidates *olds, const struct candidates *news,
                    struct kg_arena *arena)
{
    struct kg_map first_with_key = { 0 };

    for (size_t i = olds->count; i-- > 0;) {
        const char *key = key_of(&olds->items[i], way, arena);
        if (!key)
            continue;
        olds->items[i].next = kg_map_get(&first_with_key, key);
        kg_map_put(&first_with_key, arena, key, &olds->items[i]);
    }
    for (size_t i = 0; i < news->count; i++) {
        const char *key = key_of(&news->items[i], way, arena);
        struct candidate *old = key ? kg_map_get(&first_with_key, key) : NULL;
        if (!old)
            continue;
        kg_map_put(&first_with_key, arena, key, old->next);
        old->file->partner = news->items[i].file;
        news->items[i].file->partner = old->file;
    }
}

static bool has_unpaired_file(const struct kg_logic_side *side)
{
    for (size_t i = 0; i < side->files.count; i++) {
        if (!side->files.items[i].partner)
            return true;
    }
    return false;
}

void kg_logic_pairing_find(struct kg_logic_side *old, struct kg_logic_side *new)
{
    struct kg_arena arena = { 0 };
    struct candidates olds = candidates_of(old, &arena), news = candidates_of(new, &arena);

    for (size_t i = 0; i < KG_COUNT(ways_without_reading); i++)
        pair_by(ways_without_reading[i], &olds, &news, &arena);
    if (has_unpaired_file(old) && has_unpaired_file(new)) {
        read_facts(old, &olds, &arena);
        read_facts(new, &news, &arena);
    }
    for (size_t i = 0; i < KG_COUNT(ways_after_reading); i++)
        pair_by(ways_after_reading[i], &olds, &news, &arena);
    kg_arena_free(&arena);
}
