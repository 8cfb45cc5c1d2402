#include "server/jobs/worker.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/prctl.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

#include "server/jobs/allowed.h"
#include "server/jobs/confine.h"
#include "server/jobs/outcome.h"
#include "server/jobs/spool.h"
#include "validators/base/path.h"
#include "validators/engine/checker.h"
#include "validators/engine/job.h"
#include "validators/input/archive.h"

struct worker {
    struct kg_arena *arena;
    const char *folder, *work;
    struct kg_config config;
    struct kg_order order;
    struct kg_writer *writer;
    const char *lone_file; /* the upload's name, if it is one file and no archive */
};

static enum kg_result copy_file(struct worker *worker, int from, const char *name,
                                struct kg_error *err)
{
    struct stat status = { 0 };
    ssize_t copied;
    int to;

    fstat(from, &status);
    if (kg_writer_spend(worker->writer, status.st_size, 0, err) != KG_OK ||
        kg_writer_file(worker->writer, name, NULL, &to, err) != KG_OK)
        return KG_FAILED;
    for (off_t offset = 0; (copied = sendfile(to, from, &offset, 1 << 30)) > 0;)
        continue;
    if (copied < 0)
        kg_error_set(err, "writing the file: %m");
    close(to);
    return copied < 0 ? KG_FAILED : KG_OK;
}

static enum kg_result place_part(struct worker *worker, size_t index, struct kg_error *err)
{
    int fd = open(kg_spool_part(worker->folder, index, worker->arena), O_RDONLY | O_CLOEXEC);
    const char *name = worker->order.parts.items[index];
    enum kg_result result;

    if (fd < 0)
        return kg_error_set(err, "it is no longer in the spool; send it again");
    if (kg_archive_recognises(fd)) {
        result = kg_archive_unpack(fd, worker->writer, err);
    } else if (!*name) {
        result = kg_error_set(err, "it is not a tar, zip, .deb or .rpm archive; "
                                   "to check a single file, give its `filename`");
    } else {
        result = copy_file(worker, fd, name, err);
        if (worker->order.parts.count == 1)
            worker->lone_file = kg_path_normalise(worker->arena, name);
    }
    close(fd);
    return result;
}

/* Unpacks a server-side path if it is an archive; KG_NOT_FOUND if it is not. */
static enum kg_result unpack_path(struct worker *worker, struct kg_error *err)
{
    uint64_t size;
    int fd;

    if (kg_tree_open(&worker->order.path.place, ".", &fd, &size, err) != KG_OK)
        return KG_NOT_FOUND;
    enum kg_result result =
        kg_archive_recognises(fd) ? kg_archive_unpack(fd, worker->writer, err) : KG_NOT_FOUND;
    close(fd);
    return result;
}

/* Fills the work folder; KG_NOT_FOUND if the files are to be checked where they lie. */
static enum kg_result unpack(struct worker *worker, struct kg_error *err)
{
    struct kg_unpack_limits limits = { worker->config.max_unpacked_bytes,
                                       worker->config.max_entries };

    if (!(worker->writer = kg_writer_new(worker->work, limits, err)))
        return KG_FAILED;
    if (kg_checker_may_mask(worker->order.checker))
        kg_writer_withhold_names(worker->writer);
    enum kg_result result = worker->order.path.value ? unpack_path(worker, err) : KG_OK;
    for (size_t i = 0; i < worker->order.parts.count && result == KG_OK; i++)
        result = place_part(worker, i, err);
    if (result == KG_OK)
        result = kg_writer_finish(worker->writer, err);
    kg_writer_free(worker->writer);
    return result == KG_FAILED ? kg_error_set(err, "cannot unpack the archive: %s", err->message)
                               : result;
}

static struct kg_outcome check(struct worker *worker, bool unpacked)
{
    struct kg_arena *arena = worker->arena;
    struct kg_order *order = &worker->order;
    struct kg_tree top = unpacked ? (struct kg_tree){ worker->work, ".", NULL } : order->path.place;

    if (!order->target)
        order->target = worker->lone_file;
    const char *name = kg_order_target_name(order, arena);
    struct kg_target target = { kg_tree_at(&top, arena, order->target ? order->target : "."),
                                *name ? name : "." };
    struct kg_job job = { .checker = order->checker,
                          .settings = order->settings,
                          .operator_settings = worker->config.operator_settings,
                          .testbed = order->testbed,
                          .suite = order->suite ? order->suite : name,
                          .find_target = unpacked && !order->target };
    KG_PUSH(arena, &job.targets, target);
    for (size_t i = 0; i < job.settings.count && !order->path.value; i++)
        job.settings.items[i].place = kg_tree_at(&top, arena, job.settings.items[i].value);

    struct kg_report *report = kg_job_run(&job);
    if (report->suite || !kg_checker_may_mask(report->checker))
        return (struct kg_outcome){ report, report->suite ? report->suite : job.suite };
    report->target = "";
    return (struct kg_outcome){ report, "" };
}

/* The target is left out, since no checker has masked it. */
static struct kg_outcome could_not_start(const struct worker *worker, const struct kg_error *err)
{
    struct kg_report *report =
        kg_report_new(worker->order.checker ? worker->order.checker : "auto", "");

    kg_report_fail(report, err->message);
    return (struct kg_outcome){ report, "" };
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
                                 struct kg_order *order, struct kg_arena *arena,
                                 struct kg_error *err)
{
    if (kg_config_parse(config, argc, argv, arena, err) != KG_OK ||
        kg_order_load(order, kg_spool_order(argv[0], arena), arena, err) != KG_OK)
        return KG_FAILED;
    exclude_own_files(config, &order->path.place, arena);
    for (size_t i = 0; i < order->settings.count; i++)
        exclude_own_files(config, &order->settings.items[i].place, arena);
    settle_operator_files(config, order->checker, arena);
    return kg_confine(config, order, argv[0], arena, err);
}

void kg_worker_main(int argc, char **argv, struct kg_arena *arena)
{
    struct worker worker = { arena, argv[0], kg_spool_work(argv[0], arena), .writer = NULL };
    struct kg_error err;

    /* A worker that outlived a killed daemon would share its folder with the next attempt. */
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    if (poll(&(struct pollfd){ .fd = KG_LIFELINE_FD }, 1, 0) != 0)
        _exit(1);
    enum kg_result result =
        kg_worker_prepare(argc, argv, &worker.config, &worker.order, arena, &err);
    if (result == KG_OK)
        result = unpack(&worker, &err);

    struct kg_outcome outcome =
        result == KG_FAILED ? could_not_start(&worker, &err) : check(&worker, result == KG_OK);
    kg_outcome_write(&outcome, stdout);
    /* Exit handlers, such as a sanitizer's, may need what has been given up. */
    _exit(fflush(stdout) == 0 && !ferror(stdout) ? 0 : 1);
}
