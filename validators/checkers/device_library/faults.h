/* The faults of one kind in one file, which become one finding. */
#ifndef KG_DEVICE_LIBRARY_FAULTS_H
#define KG_DEVICE_LIBRARY_FAULTS_H

#include "validators/engine/model/places.h"

struct kg_faults {
    uint32_t count;
    const char *first;
    struct kg_places places; /* only those that were described */
};

/* A fault is known from run to run by its description. With NULL it is only counted. */
void kg_faults_add(struct kg_faults *faults, struct kg_arena *arena, const char *description);

static inline bool kg_faults_want_description(const struct kg_faults *faults)
{
    return faults->count < KG_MAX_DESCRIBED_PLACES;
}

/* The description's arguments are evaluated only if it is wanted. */
#define KG_FAULTS_ADD(faults, arena, ...)                                                          \
    kg_faults_add(faults, arena,                                                                   \
                  kg_faults_want_description(faults) ? kg_arena_printf(arena, __VA_ARGS__) : NULL)

/* Moves what it points to into that arena. */
void kg_faults_keep(struct kg_faults *faults, struct kg_arena *arena);

#endif
