/* A thread that works in rounds and rests between them. It is the daemon's one way to wait. */
#ifndef KG_SERVER_BACKGROUND_H
#define KG_SERVER_BACKGROUND_H

#include <math.h>

#include "validators/base/memory.h"

#define KG_UNTIL_WOKEN INFINITY

struct kg_background;

/* Does one round, and gives the seconds to rest before the next. */
typedef double kg_round_fn(struct kg_background *thread, void *context);

/* The first round starts at once. NULL if the thread cannot start. */
struct kg_background *kg_background_start(kg_round_fn *round, void *context);
/* Ends its rest. If it is in a round, another follows at once. */
void kg_background_wake(struct kg_background *thread);
/* Waits for the round to end, and frees the thread. It takes NULL. */
void kg_background_stop(struct kg_background *thread);

/* A long round calls this between its steps. False means that the round should end. */
bool kg_background_pause(struct kg_background *thread, double seconds);

#endif
