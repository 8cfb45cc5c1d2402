#include "validators/checkers/device_library/faults.h"

void kg_faults_add(struct kg_faults *faults, struct kg_arena *arena, const char *description)
{
    if (faults->count++ == 0)
        faults->first = description;
    if (description)
        kg_places_add(&faults->places, arena, kg_place_key(NULL, description), 0, description);
}

void kg_faults_keep(struct kg_faults *faults, struct kg_arena *arena)
{
    faults->first = kg_arena_strdup(arena, faults->first);
    if (faults->places.count)
        faults->places = *kg_places_copy(&faults->places, arena);
}
