/* Works out which vanished file became which new one, from the findings that each has. */
#ifndef KG_ENGINE_COMPARE_RENAMES_H
#define KG_ENGINE_COMPARE_RENAMES_H

#include "validators/engine/model/finding.h"

/* One file's findings that matched nothing by fingerprint, in report order. */
struct kg_leftovers {
    const char *path;
    KG_VECTOR(const struct kg_finding *) findings;
    struct kg_leftovers *partner; /* the same file on the other side, or NULL */
};

struct kg_leftover_files {
    struct kg_leftovers **items;
    size_t count, capacity;
};

/* Sets the partners, one to one. */
void kg_renames_find(const struct kg_leftover_files *vanished,
                     const struct kg_leftover_files *appeared, struct kg_arena *arena);

#endif
