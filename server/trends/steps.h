/* Change points of a sequence of finite values; docs/trends.md describes the method. */
#ifndef KG_TRENDS_STEPS_H
#define KG_TRENDS_STEPS_H

#include "validators/base/arena.h"

/* With fewer values, too little is known of their scatter to trust a step. */
enum { KG_FEWEST_FOR_ALERT = 20 };

struct kg_step {
    size_t index;         /* of the first value of the new level */
    size_t length;        /* how many values that level has */
    double before, after; /* the medians of the segments on either side */
    double tolerance;     /* a level this near to the new one counts as the same */
    bool alert;           /* large and certain enough, in whichever direction */
};

struct kg_steps {
    struct kg_step *items;
    size_t count, capacity;
};

struct kg_steps kg_steps_find(const double *values, size_t count, struct kg_arena *arena);

#endif
