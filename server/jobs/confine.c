#include "server/jobs/confine.h"

#include <sys/resource.h>

/* A sanitizer's shadow memory counts as data. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { LIMITS_MEMORY = false };
#else
enum { LIMITS_MEMORY = true };
#endif

static bool limit(int resource, int64_t value)
{
    return setrlimit(resource, &(struct rlimit){ (rlim_t)value, (rlim_t)value }) == 0;
}

enum kg_result kg_confine(const struct kg_config *config, const struct kg_order *order,
                          const char *folder, struct kg_arena *arena, struct kg_error *err)
{
    (void)order, (void)folder, (void)arena;
    if (!limit(RLIMIT_CORE, 0) || (LIMITS_MEMORY && !limit(RLIMIT_DATA, config->max_run_memory)))
        return kg_error_set(err, "limiting the worker: %m");
    return KG_OK;
}
