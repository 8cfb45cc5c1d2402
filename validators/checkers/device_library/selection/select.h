/* Chooses a kernel for a problem as the runtime does, from the catalogs that one master leads to.
 * The model keeps too little for that, so the parts that a problem reaches are read again. */
#ifndef KG_DEVICE_LIBRARY_SELECTION_SELECT_H
#define KG_DEVICE_LIBRARY_SELECTION_SELECT_H

#include "validators/checkers/device_library/model/library.h"
#include "validators/checkers/device_library/selection/problem.h"

struct kg_selector;

enum kg_service { KG_UNSERVED, KG_SERVED, KG_UNJUDGED };

/* A GPU, and the master that the runtime would load for it. */
struct kg_device {
    const struct kg_library_arch *arch; /* NULL if the library has nothing for it */
    const char *processor;
    uint32_t cu_count;        /* 0 passes over the rows that ask for one */
    const char *name, *given; /* its one spelling, and the user's */
};

struct kg_devices {
    struct kg_device *items;
    size_t count, capacity;
};

/* Those that `architecture` names, or else each that has a master. */
struct kg_devices kg_select_devices(const struct kg_library *library);

/* The texts last until the selector is trimmed. */
struct kg_answer {
    enum kg_service service;
    const char *kernel;   /* NULL where the runtime may take any that fits, or needs none */
    const char *obstacle; /* what could not be evaluated or loaded, as a clause; or NULL */
};

/* Calls `ask` once for each device that has a sound master, on several threads. Devices of one
 * master share a selector. What `ask` puts in the arena lives as long as the check. */
typedef void kg_ask_fn(void *context, size_t device, struct kg_selector *selector,
                       struct kg_arena *arena);
void kg_select_for_each(const struct kg_library *library, const struct kg_devices *devices,
                        kg_ask_fn *ask, void *context);

/* Drops the shards if they have grown large. Call it between problems of different types. */
void kg_selector_trim(struct kg_selector *selector);

struct kg_answer kg_select(struct kg_selector *selector, const struct kg_device *device,
                           const struct kg_problem *problem);
/* Gives the same service sooner, since it need not find the very kernel. */
enum kg_service kg_select_any(struct kg_selector *selector, const struct kg_device *device,
                              const struct kg_problem *problem);

struct kg_problems {
    struct kg_problem *items;
    size_t count, capacity;
};

/* Gives a plain problem of that size for each set of types that the master names. If the master has
 * only sparse kernels, as hipSPARSELt has, their A is sparse. */
struct kg_problems kg_select_types(const struct kg_selector *selector, int64_t size,
                                   struct kg_arena *arena);

/* Why an unserved problem has no kernel. The texts are in the arena. */
struct kg_refusal {
    const char *sizes;        /* those at fault, as "m = 1"; or NULL */
    const char *condition;    /* "it needs m of 4 or more" */
    bool is_of_size;          /* a kernel of its kind is there, but not for its size */
    struct kg_problem mended; /* it meets the conditions on sizes, where they say how */
};

struct kg_refusal kg_select_refusal(struct kg_selector *selector, const struct kg_device *device,
                                    const struct kg_problem *problem, struct kg_arena *arena);
/* Says in sentences, each after a space, which problems that are much like it are served. */
const char *kg_select_nearest(struct kg_selector *selector, const struct kg_device *device,
                              const struct kg_problem *problem, const struct kg_refusal *refusal,
                              struct kg_arena *arena);

#endif
