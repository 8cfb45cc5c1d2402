/* Which files a worker may open. */
#ifndef KG_JOBS_LANDLOCK_H
#define KG_JOBS_LANDLOCK_H

#include "validators/input/tree.h"

struct kg_grants {
    const char *writable;               /* a folder */
    KG_VECTOR(struct kg_tree) readable; /* each one's whole boundary, but for its exclusions */
};

/* The kernel's version of Landlock; 0 if it has none. */
int kg_landlock_version(void);
/* For this thread and those that it starts. Needs PR_SET_NO_NEW_PRIVS. */
enum kg_result kg_landlock_restrict(const struct kg_grants *grants, struct kg_arena *arena,
                                    struct kg_error *err);

#endif
