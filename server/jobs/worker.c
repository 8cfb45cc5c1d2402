#include "server/jobs/worker.h"

#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "server/jobs/allowed.h"
#include "server/jobs/confine.h"
#include "server/jobs/spool.h"
#include "server/jobs/worker_report.h"
#include "validators/base/path.h"
#include "validators/engine/model/checker.h"
#include "validators/engine/run/engine.h"

static struct kg_job job_of(const struct kg_job_request *request, const struct kg_config *config,
                            const char *folder, struct kg_arena *arena)
{
    struct kg_job job = { .checker = request->checker,
                          .target = request->target,
                          .settings = request->settings,
                          .operator_settings = config->operator_settings,
                          .suite = request->suite,
                          .work_folder = kg_spool_work(folder, arena),
                          .limits = { config->max_unpacked_bytes, config->max_entries } };

    if (request->path.value)
        KG_PUSH(arena, &job.paths,
                (struct kg_source){ request->path.place,
                                    kg_path_normalise(arena, request->path.value) });
    for (size_t i = 0; i < request->files.count; i++)
        KG_PUSH(arena, &job.uploads,
                (struct kg_source){ { folder, kg_spool_file(".", i, arena), NULL },
                                    request->files.items[i] });
    /* A run's testbed is also an option of the checkers that measure. */
    if (request->testbed)
        KG_PUSH(arena, &job.settings,
                (struct kg_setting){ "testbed", request->testbed, .implied = true });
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
                                 struct kg_job_request *request, struct kg_arena *arena,
                                 struct kg_error *err)
{
    if (kg_config_parse(config, argc, argv, arena, err) != KG_OK ||
        kg_job_request_load(request, kg_spool_request(argv[0], arena), arena, err) != KG_OK)
        return KG_FAILED;
    exclude_own_files(config, &request->path.place, arena);
    for (size_t i = 0; i < request->settings.count; i++)
        exclude_own_files(config, &request->settings.items[i].place, arena);
    settle_operator_files(config, request->checker, arena);
    return kg_confine(config, request, argv[0], arena, err);
}

void kg_worker_main(int argc, char **argv, struct kg_arena *arena)
{
    struct kg_config config = { 0 };
    struct kg_job_request request = { 0 };
    struct kg_error err;

    /* A worker that outlived a killed daemon would share its folder with the next attempt. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (poll(&(struct pollfd){ .fd = KG_LIFELINE_FD }, 1, 0) != 0)
        _exit(1);
    enum kg_result result = kg_worker_prepare(argc, argv, &config, &request, arena, &err);
    struct kg_job job = job_of(&request, &config, argv[0], arena);

    kg_worker_report_write(
        result == KG_OK ? kg_engine_run(&job) : kg_engine_refuse(&job, err.message), stdout);
    /* Exit handlers, such as a sanitizer's, may need what has been given up. */
    _exit(fflush(stdout) == 0 && !ferror(stdout) ? 0 : 1);
}
