/* A kind of fault that one file may have many times: how often, and the first of them. */
#ifndef KG_DEVICE_LIBRARY_CATALOG_FAULTS_H
#define KG_DEVICE_LIBRARY_CATALOG_FAULTS_H

#include "validators/base/arena.h"

struct kg_flaw {
    uint32_t count;
    const char *first;
};

/* The message's arguments are evaluated for the first only. */
#define KG_FLAW_ADD(flaw, arena, ...)                                                              \
    ((flaw)->count++ == 0 ? (void)((flaw)->first = kg_arena_printf(arena, __VA_ARGS__)) : (void)0)

#endif
