/* A run's findings: rows that runs share, and for each run a compressed list of their ids. */
#ifndef KG_STORE_RUNS_FINDINGS_H
#define KG_STORE_RUNS_FINDINGS_H

#include "server/store/db/store.h"
#include "validators/engine/model/report.h"

enum { KG_MARK_NEW = 1, KG_MARK_WAIVED = 2, KG_MARK_CHANGE = 4 };

/* A run's list, without the rows. */
struct kg_finding_ids {
    int64_t *ids;
    const uint8_t *marks;
    size_t count;
};

struct kg_finding_ids kg_store_get_finding_ids(struct kg_store *store, int64_t run,
                                               struct kg_arena *arena);
/* The ids in a stored list, by its content id. */
int64_t *kg_store_decode_ids(struct kg_store *store, int64_t content, struct kg_arena *arena,
                             size_t *count);

struct kg_findings kg_store_get_findings(struct kg_store *store, int64_t run,
                                         struct kg_arena *arena);
bool kg_store_get_finding(struct kg_store *store, int64_t id, struct kg_arena *arena,
                          struct kg_finding *finding);

/* NULL matches anything. */
struct kg_finding_filter {
    const char *rule, *path; /* see search.h */
    const char *severity, *fingerprint;
    const char *text;            /* part of the path, subject or message, in any letter case */
    const char *is_new, *waived; /* "true" or "false" */
};

bool kg_finding_filter_matches(const struct kg_finding *finding,
                               const struct kg_finding_filter *filter);

/* A page in report order. The cursor is a position; *next is 0 when there is no further page. */
struct kg_findings kg_store_list_findings(struct kg_store *store, int64_t run,
                                          const struct kg_finding_filter *filter,
                                          const struct kg_page *page, struct kg_arena *arena,
                                          int64_t *next);

/* Each finding takes the row of an equal one among the `earlier` reports, which end with NULL, or
 * else gets a new row. Gives the content ids of the list and of its marks. */
void kg_store_put_findings(struct kg_store *store, struct kg_findings *findings,
                           const struct kg_report *const *earlier, int64_t *list, int64_t *marks);

#endif
