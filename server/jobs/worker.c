#include "server/jobs/worker.h"

#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "server/jobs/allowed.h"
#include "server/jobs/confine.h"
#include "server/jobs/outcome.h"
#include "server/jobs/spool.h"
#include "validators/base/path.h"
#include "validators/engine/model/checker.h"
#include "validators/engine/run/engine.h"

static struct kg_job job_of(const struct kg_job_order *order, const struct kg_config *config,
                            const char *folder, struct kg_arena *arena)
{
    struct kg_job job = { .checker = order->checker,
                          .target = order->target,
                          .settings = order->settings,
                          .operator_settings = config->operator_settings,
                          .suite = order->suite,
                          .work_folder = kg_spool_work(folder, arena),
                          .limits = { config->max_unpacked_bytes, config->max_entries } };

    if (order->path.value)
        KG_PUSH(
            arena, &job.paths,
            (struct kg_source){ order->path.place, kg_path_normalise(arena, order->path.value) });
    for (size_t i = 0; i < order->files.count; i++)
        KG_PUSH(arena, &job.uploads,
                (struct kg_source){ { folder, kg_spool_file(".", i, arena), NULL },
                                    order->files.items[i] });
    /* A run's testbed is also an option of the checkers that measure. */
    if (order->testbed)
        KG_PUSH(arena, &job.settings,
                (struct kg_setting){ "testbed", order->testbed, .implied = true });
    return job;
}

static void exclude_own_files(const struct kg_config *config, struct kg_tree *place,
                              struct kg_arena *arena)
{
    if (place->boundary)
        place->excluded = kg_allowed_exclusions(config, place->boundary, arena);
}

/* The worker gets the operator's files only for a checker that may run. Those that they name are
 * found now, since a confined process cannot look up a home folder. */
static void settle_operator_files(struct kg_config *config, const char *name,
                                  struct kg_arena *arena)
{
    const struct kg_checker *named = kg_checker_named(name);
    struct kg_settings kept = { 0 };

    for (size_t i = 0; i < config->operator_settings.count; i++) {
        const struct kg_setting *setting = &config->operator_settings.items[i];
        if (!named || kg_option_find(named->operator_options, setting->name))
            KG_PUSH(arena, &kept, *setting);
    }
    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++) {
        if ((*checker)->complete_operator_settings)
            (*checker)->complete_operator_settings(&kept, arena);
    }
    config->operator_settings = kept;
}

enum kg_result kg_worker_prepare(int argc, char **argv, struct kg_config *config,
                                 struct kg_job_order *order, struct kg_arena *arena,
                                 struct kg_error *err)
{
    if (kg_config_parse(config, argc, argv, arena, err) != KG_OK ||
        kg_job_order_load(order, kg_spool_order(argv[0], arena), arena, err) != KG_OK)
        return KG_FAILED;
    exclude_own_files(config, &order->path.place, arena);
    for (size_t i = 0; i < order->settings.count; i++)
        exclude_own_files(config, &order->settings.items[i].place, arena);
    settle_operator_files(config, order->checker, arena);
    return kg_confine(config, order, argv[0], arena, err);
}

void kg_worker_main(int argc, char **argv, struct kg_arena *arena)
{
    struct kg_config config = { 0 };
    struct kg_job_order order = { 0 };
    struct kg_error err;

    /* A worker that outlived a killed daemon would share its folder with the next attempt. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (poll(&(struct pollfd){ .fd = KG_LIFELINE_FD }, 1, 0) != 0)
        _exit(1);
    enum kg_result result = kg_worker_prepare(argc, argv, &config, &order, arena, &err);
    struct kg_job job = job_of(&order, &config, argv[0], arena);

    kg_outcome_write(result == KG_OK ? kg_engine_run(&job) : kg_engine_refuse(&job, err.message),
                     stdout);
    /* Exit handlers, such as a sanitizer's, may need what has been given up. */
    _exit(fflush(stdout) == 0 && !ferror(stdout) ? 0 : 1);
}
