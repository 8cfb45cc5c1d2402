/* The order of a scope's runs, as SQL. A run of a commit that the scope has seen takes that
 * commit's place, so that repeating an old job moves nothing. */
#ifndef KG_STORE_RUNS_ORDER_H
#define KG_STORE_RUNS_ORDER_H

#define KG_PLACE(run) "(" run ".place_time, " run ".place_run, " run ".time, " run ".id)"
#define KG_NEWEST_FIRST " ORDER BY place_time DESC, place_run DESC, time DESC, id DESC"

#endif
