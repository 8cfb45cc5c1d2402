#include "server/jobs/confine.h"

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <time.h>

#include "server/jobs/allowed.h"
#include "server/jobs/private.h"
#include "server/jobs/spool.h"
#include "validators/base/digest.h"
#include "validators/base/path.h"

/* A sanitizer's shadow memory counts as data. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
enum { LIMITS_MEMORY = false };
#else
enum { LIMITS_MEMORY = true };
#endif

/* A lower limit that the daemon was started with stays. */
static bool limit(int resource, int64_t value)
{
    struct rlimit limits;

    if (getrlimit(resource, &limits) != 0)
        return false;
    limits.rlim_max = limits.rlim_cur =
        (rlim_t)value < limits.rlim_cur ? (rlim_t)value : limits.rlim_cur;
    return setrlimit(resource, &limits) == 0;
}

static bool set_limits(const struct kg_config *config)
{
    int64_t largest_file = config->max_unpacked_bytes > KG_MAX_OUTCOME_BYTES
                               ? config->max_unpacked_bytes
                               : KG_MAX_OUTCOME_BYTES;

    return limit(RLIMIT_CORE, 0) && limit(RLIMIT_FSIZE, largest_file) &&
           (!LIMITS_MEMORY || limit(RLIMIT_DATA, config->max_run_memory));
}

/* These libraries read files on first use, which a confined process cannot. */
static void warm_libraries(void)
{
    kg_digest_load();
    tzset();
}

static void grant_operator_path(struct kg_grants *grants, const struct kg_config *config,
                                const char *path, struct kg_arena *arena)
{
    char resolved[PATH_MAX];

    if (realpath(path, resolved))
        KG_PUSH(arena, &grants->readable,
                (struct kg_tree){ kg_arena_strdup(arena, resolved), ".",
                                  kg_allowed_exclusions(config, resolved, arena) });
}

/* The operator's path may be a folder of links. */
static void grant_with_links(struct kg_grants *grants, const struct kg_config *config,
                             const struct kg_setting *setting, struct kg_arena *arena)
{
    struct kg_entries entries;
    struct kg_error unused;

    grant_operator_path(grants, config, setting->value, arena);
    kg_tree_list(&setting->place, ".", arena, &entries, &unused);
    for (size_t i = 0; i < entries.count; i++) {
        if (entries.items[i].is_link && entries.items[i].kind == KG_FILE)
            grant_operator_path(grants, config,
                                kg_path_join(arena, setting->value, entries.items[i].name), arena);
    }
}

static struct kg_grants grants_for(const struct kg_config *config,
                                   const struct kg_job_request *request, const char *folder,
                                   struct kg_arena *arena)
{
    struct kg_grants grants = { .writable = kg_spool_work(folder, arena) };

    KG_PUSH(arena, &grants.readable, (struct kg_tree){ .boundary = folder });
    if (request->path.place.boundary)
        KG_PUSH(arena, &grants.readable, request->path.place);
    for (size_t i = 0; i < request->settings.count; i++) {
        if (request->settings.items[i].place.boundary)
            KG_PUSH(arena, &grants.readable, request->settings.items[i].place);
    }
    for (size_t i = 0; i < config->operator_settings.count; i++)
        grant_with_links(&grants, config, &config->operator_settings.items[i], arena);
    return grants;
}

enum kg_result kg_confine(const struct kg_config *config, const struct kg_job_request *request,
                          const char *folder, struct kg_arena *arena, struct kg_error *err)
{
    struct kg_grants grants = grants_for(config, request, folder, arena);

    warm_libraries();
    if (prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0) != 0 || !set_limits(config))
        return kg_error_set(err, "limiting the worker: %m");
    if ((kg_landlock_version() && kg_landlock_restrict(&grants, arena, err) != KG_OK) ||
        (kg_syscalls_can_filter() && kg_syscalls_filter(err) != KG_OK))
        return kg_error_set(err, "confining the worker: %s", err->message);
    return KG_OK;
}

const char *kg_confine_describe(const struct kg_config *config, struct kg_arena *arena)
{
    int landlock = kg_landlock_version();

    return kg_arena_printf(
        arena, "Landlock %s, seccomp %s, memory limit %s, deadline %" PRId64 " s",
        landlock ? kg_arena_printf(arena, "on (ABI %d)", landlock)
                 : "OFF (needs Linux 5.13 with it enabled)",
        kg_syscalls_can_filter() ? "on" : "OFF",
        LIMITS_MEMORY ? kg_arena_printf(arena, "%" PRId64 " bytes", config->max_run_memory) : "OFF",
        config->max_run_seconds);
}
