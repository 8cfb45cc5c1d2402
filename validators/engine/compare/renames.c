#include <string.h>

#include "validators/base/map.h"
#include "validators/base/path.h"
#include "validators/base/text.h"
#include "validators/engine/compare/private.h"

/* A file is held against this many that share a key with it, so that the cost stays linear. */
enum { MAX_CANDIDATES = 64 };

/* The vanished files that have one key, and how many new files have asked for it. */
struct holders {
    struct kg_leftover_files files;
    size_t asked;
};

struct pairing {
    struct kg_leftovers *old, *new;
    size_t shared_keys, similarity, order;
};

struct finder {
    struct kg_arena *arena;
    struct kg_map holders;
    KG_VECTOR(struct pairing) pairings;
};

typedef struct kg_texts keys_fn(const struct kg_leftovers *file, struct kg_arena *arena);

/* A pure rename leaves every finding where it was. */
static struct kg_texts all_findings(const struct kg_leftovers *file, struct kg_arena *arena)
{
    struct kg_buffer text = { 0 };
    struct kg_texts keys = { 0 };

    for (size_t i = 0; i < file->findings.count; i++)
        kg_buffer_printf(&text, "%s\n", kg_similarity_position(file->findings.items[i], arena));
    KG_PUSH(arena, &keys, kg_buffer_finish(&text, arena));
    return keys;
}

/* An edited file keeps some findings' subjects or places, or a moved one its name. */
static struct kg_texts single_findings(const struct kg_leftovers *file, struct kg_arena *arena)
{
    struct kg_texts keys = { 0 };

    for (size_t i = 0; i < file->findings.count; i++) {
        const struct kg_finding *finding = file->findings.items[i];
        KG_PUSH(arena, &keys, kg_similarity_position(finding, arena));
        KG_PUSH(arena, &keys,
                kg_arena_printf(arena, "%s/%s", kg_path_name(file->path), finding->rule));
        if (*finding->subject)
            KG_PUSH(arena, &keys, kg_similarity_subject(finding, arena));
    }
    return keys;
}

static void add_holder(struct finder *finder, const char *key, struct kg_leftovers *file)
{
    void **slot = kg_map_slot(&finder->holders, finder->arena, key, strlen(key));
    struct holders *holders = *slot =
        *slot ? *slot : kg_arena_alloc(finder->arena, 1, sizeof *holders);

    if (holders->files.count == 0 || holders->files.items[holders->files.count - 1] != file)
        KG_PUSH(finder->arena, &holders->files, file);
}

static void count_shared_key(struct finder *finder, struct kg_map *pairing_of,
                             struct kg_leftovers *old, struct kg_leftovers *new)
{
    void **slot = kg_map_slot(pairing_of, finder->arena, &old, sizeof old);

    if (!*slot) {
        *slot = kg_arena_copy(finder->arena, &finder->pairings.count, sizeof(size_t));
        KG_PUSH(finder->arena, &finder->pairings,
                (struct pairing){ old, new, 0, kg_similarity_of_names(old->path, new->path),
                                  finder->pairings.count });
    }
    finder->pairings.items[*(const size_t *)*slot].shared_keys++;
}

/* Both sides are in path order, so a rename of many files keeps its pairs near each other. */
static void count_shared_keys(struct finder *finder, struct kg_leftovers *new,
                              const struct kg_texts *keys)
{
    struct kg_map pairing_of = { 0 };

    for (size_t i = 0; i < keys->count; i++) {
        struct holders *holders = kg_map_get(&finder->holders, keys->items[i]);
        if (!holders)
            continue;
        size_t count = holders->files.count, met = holders->asked++ % count;
        size_t start = met > MAX_CANDIDATES / 2 ? met - MAX_CANDIDATES / 2 : 0;
        for (size_t at = count > MAX_CANDIDATES ? start : 0, end = at + MAX_CANDIDATES;
             at < count && at < end; at++)
            count_shared_key(finder, &pairing_of, holders->files.items[at], new);
    }
}

static int likeliest_first(const void *left, const void *right)
{
    const struct pairing *a = left, *b = right;

    if (a->shared_keys != b->shared_keys)
        return a->shared_keys < b->shared_keys ? 1 : -1;
    if (a->similarity != b->similarity)
        return a->similarity < b->similarity ? 1 : -1;
    return a->order < b->order ? -1 : 1;
}

static void pair_by(keys_fn *keys_of, const struct kg_leftover_files *vanished,
                    const struct kg_leftover_files *appeared, struct kg_arena *arena)
{
    struct finder finder = { .arena = arena };

    for (size_t i = 0; i < vanished->count; i++) {
        struct kg_texts keys = vanished->items[i]->partner ? (struct kg_texts){ 0 }
                                                           : keys_of(vanished->items[i], arena);
        for (size_t j = 0; j < keys.count; j++)
            add_holder(&finder, keys.items[j], vanished->items[i]);
    }
    for (size_t i = 0; i < appeared->count && finder.holders.count; i++) {
        if (appeared->items[i]->partner)
            continue;
        struct kg_texts keys = keys_of(appeared->items[i], arena);
        count_shared_keys(&finder, appeared->items[i], &keys);
    }
    KG_SORT(&finder.pairings, likeliest_first);
    for (size_t i = 0; i < finder.pairings.count; i++) {
        const struct pairing *pairing = &finder.pairings.items[i];
        if (pairing->old->partner || pairing->new->partner)
            continue;
        pairing->old->partner = pairing->new;
        pairing->new->partner = pairing->old;
    }
}

void kg_renames_find(const struct kg_leftover_files *vanished,
                     const struct kg_leftover_files *appeared, struct kg_arena *arena)
{
    pair_by(all_findings, vanished, appeared, arena);
    pair_by(single_findings, vanished, appeared, arena);
}
