#ifndef KG_STORE_RUNS_WAIVERS_H
#define KG_STORE_RUNS_WAIVERS_H

#include "server/store/db/store.h"
#include "validators/engine/model/report.h"

struct kg_waiver {
    int64_t id;
    const char *project, *fingerprint, *reason;
    const char *identity; /* the fingerprint that its finding had before it first moved */
    const char *rule, *path, *subject;   /* of its finding; NULL until a run has had that */
    const char *author, *withdrawn_by;   /* each may be NULL */
    int64_t created, expires, withdrawn; /* the last two may be KG_NO_TIME */
    int64_t count;                       /* the most that it covers, or 0 for any */
    const char *severity;                /* the highest that it covers, or NULL for any */
    int64_t group;                       /* 0 unless it was made with others */
    size_t already_waived; /* once it is made: the findings that were left to earlier waivers */
    bool expired;
    bool stale; /* its finding is no open violation, and no change in a branch's newest commit */
};

struct kg_waivers {
    struct kg_waiver *items;
    size_t count, capacity;
};

/* NULL and 0 match anything. */
struct kg_waiver_filter {
    int64_t id, group;
    const char *project, *fingerprint, *reason;
    const char *identity; /* with a fingerprint: the waivers of that finding from before it moved */
    bool first_of_groups; /* each group is represented by its first waiver */
};

/* Newest first, with one more than the page's limit if there are more. The cursor is an id. */
struct kg_waivers kg_store_list_waivers(struct kg_store *store,
                                        const struct kg_waiver_filter *filter,
                                        const struct kg_page *page, struct kg_arena *arena);

/* Waivers that were made together. They share their project, reason, author and expiry. */
struct kg_waiver_group {
    size_t all, not_withdrawn;
    bool stale;               /* each that is not withdrawn is */
    int64_t withdrawn;        /* when the last one was, or KG_NO_TIME while any is left */
    const char *withdrawn_by; /* names separated by commas, or NULL */
    struct kg_texts rules;    /* of those that are left, or else of all */
};

struct kg_waiver_group kg_store_get_waiver_group(struct kg_store *store, int64_t group,
                                                 struct kg_arena *arena);

enum kg_waiving { KG_WAIVED, KG_ALREADY_WAIVED, KG_CANNOT_BE_WAIVED };

/* Inside a write transaction. Sets the waiver's id, unless it has one. */
enum kg_waiving kg_store_waive(struct kg_store *store, struct kg_waiver *waiver,
                               const struct kg_finding *finding);

/* False if the finding's rule allows no waiver. */
bool kg_store_can_waive(const struct kg_finding *finding);
/* Whether the project has a waiver that has not been withdrawn. */
bool kg_store_has_waivers(struct kg_store *store, const char *project);
bool kg_store_is_waived(struct kg_store *store, const char *project,
                        const struct kg_finding *finding);
/* Sets each finding's `waived`, and the report's count of them. */
void kg_store_apply_waivers(struct kg_store *store, const char *project, struct kg_report *report);

/* A waiver that was made before its finding was seen gets its bounds from this report. True if one
 * did. */
bool kg_store_bound_waivers(struct kg_store *store, const struct kg_run *run,
                            const struct kg_report *report);

#endif
