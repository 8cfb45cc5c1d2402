#include <string.h>

#include "validators/base/map.h"
#include "validators/engine/compare/private.h"

/* The old places that are still unpaired. */
struct unpaired {
    struct kg_arena arena;
    struct kg_map by_key;  /* each is a list, since keys can repeat */
    struct kg_map by_line; /* and detail */
};

struct link {
    const struct kg_place *place;
    struct link *next;
};

static uint64_t line_and_detail(const struct kg_place *place)
{
    return (uint64_t)place->line << 32 | (uint32_t)place->key;
}

static void add_old_places(struct unpaired *unpaired, const struct kg_places *olds)
{
    for (size_t i = olds->count; i-- > 0;) {
        const struct kg_place *old = &olds->items[i];
        uint64_t position = line_and_detail(old);
        void **first = kg_map_slot(&unpaired->by_key, &unpaired->arena, &old->key, sizeof old->key);
        struct link *link = *first =
            kg_arena_copy(&unpaired->arena, &(struct link){ old, *first }, sizeof *link);
        *kg_map_slot(&unpaired->by_line, &unpaired->arena, &position, sizeof position) = link;
    }
}

static struct link *take_by_key(struct unpaired *unpaired, const struct kg_place *place)
{
    void **first = kg_map_slot(&unpaired->by_key, &unpaired->arena, &place->key, sizeof place->key);
    struct link *link = *first;

    *first = link ? link->next : NULL;
    return link;
}

static void point_at(struct kg_report *report, struct kg_finding *finding,
                     const struct kg_place *place)
{
    const char *message = place->message
                              ? place->message
                              : kg_arena_printf(&report->arena, "the same fault as at line %u: %s",
                                                finding->line, finding->message);

    if (place->line == finding->line && (!place->message || place == finding->places->items))
        return;
    finding->message = kg_arena_printf(&report->arena, "%s (new; one of %zu places in this file)",
                                       message, finding->places->count);
    finding->line = place->line;
    finding->column = 0;
}

bool kg_new_places_find(struct kg_report *report, struct kg_matches *matches,
                        const struct kg_finding *old, struct kg_finding *finding)
{
    const struct kg_place *first_new = NULL;
    struct unpaired unpaired = { 0 };

    if (!finding->places)
        return false;
    /* Of an old error without places, only the first is known, by its line and message. */
    if (!old->places)
        return old->severity == KG_ERROR &&
               (old->line != finding->line || strcmp(old->message, finding->message) != 0);
    add_old_places(&unpaired, old->places);
    for (size_t i = 0; i < finding->places->count; i++) {
        struct kg_place *place = &finding->places->items[i];
        uint64_t position = line_and_detail(place);
        struct link *link = take_by_key(&unpaired, place);
        /* A place is also the old one on its line, if its subject has been renamed. */
        if (!link && (link = kg_map_find(&unpaired.by_line, &position, sizeof position)) &&
            !kg_match_is_rename(report, matches, old->path, kg_place_subject(link->place->key),
                                finding->path, kg_place_subject(place->key)))
            link = NULL;
        if (link)
            place->origin = link->place->origin;
        else if (!first_new)
            first_new = place;
    }
    kg_arena_free(&unpaired.arena);
    if (first_new)
        point_at(report, finding, first_new);
    return first_new;
}
