#ifndef KG_STORE_WAIVERS_H
#define KG_STORE_WAIVERS_H

#include "server/store/store.h"
#include "validators/engine/report.h"

struct kg_waiver {
    int64_t id;
    const char *project, *fingerprint, *reason;
    const char *author;       /* or NULL */
    int64_t created, expires; /* the second may be KG_NO_TIME */
    bool expired;
    bool stale; /* no open violation of the project has the fingerprint */
};

struct kg_waivers {
    struct kg_waiver *items;
    size_t count, capacity;
};

/* NULL and 0 match anything. */
struct kg_waiver_filter {
    int64_t id;
    const char *project, *fingerprint;
};

/* Newest first, with one more than the page's limit if there are more. The cursor is an id. */
struct kg_waivers kg_store_list_waivers(struct kg_store *store,
                                        const struct kg_waiver_filter *filter,
                                        const struct kg_page *page, struct kg_arena *arena);

/* One transaction each. Adding gives the id, or 0 if the violation's rule cannot be waived. */
int64_t kg_store_add_waiver(struct kg_store *store, const struct kg_waiver *waiver);
bool kg_store_delete_waiver(struct kg_store *store, int64_t id, const char *project);

bool kg_store_is_waived(struct kg_store *store, const char *project,
                        const struct kg_finding *finding);
/* Sets each finding's `waived`, and the report's count of them. */
void kg_store_apply_waivers(struct kg_store *store, const char *project, struct kg_report *report);

#endif
