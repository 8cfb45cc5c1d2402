/* A run's comparison in time. */
#ifndef KG_API_COMPARISON_H
#define KG_API_COMPARISON_H

#include "server/http/route.h"
#include "server/store/trends/timings.h"
#include "server/trends/machine.h"

/* The run's series that the request's `verdict` asks for, from its cursor on. */
struct kg_timed_list kg_comparison_series(struct kg_request *req, int64_t run);

#endif
