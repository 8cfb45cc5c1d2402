/* For those who run the daemon. */
#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "server/api/projects.h"
#include "server/jobs/dispatcher.h"
#include "server/jobs/spool.h"
#include "server/metrics.h"
#include "server/webhooks/webhooks.h"
#include "validators/base/path.h"

static struct kg_reply get_health(struct kg_request *req)
{
    if (kg_dispatcher_is_draining(req->daemon->dispatcher))
        return kg_reply_problem(req, KG_UNAVAILABLE, "the daemon is stopping");
    /* Any query will do: if it fails, so does the request. */
    kg_store_queue_length(req->store);
    return kg_reply_json(200, json_pack("{ss}", "status", "ok"));
}

static const char *in_data_dir(struct kg_request *req, const char *name)
{
    return kg_path_join(req->arena, req->daemon->config->data_dir, name);
}

static int64_t size_of(const char *file)
{
    struct stat status;
    return stat(file, &status) == 0 ? status.st_size : 0;
}

static int64_t free_bytes_at(const char *path)
{
    struct statvfs disk;
    return statvfs(path, &disk) == 0 ? (int64_t)(disk.f_bavail * disk.f_frsize) : 0;
}

static int64_t resident_bytes(void)
{
    FILE *file = fopen("/proc/self/statm", "re");
    char pages[128];
    const char *second = file && fgets(pages, sizeof pages, file) ? strchr(pages, ' ') : NULL;

    if (file)
        fclose(file);
    return second ? strtoll(second, NULL, 10) * sysconf(_SC_PAGESIZE) : 0;
}

static int64_t open_descriptors(void)
{
    DIR *folder = opendir("/proc/self/fd");
    int64_t count = 0;

    if (!folder)
        return 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += entry->d_name[0] != '.';
    closedir(folder);
    return count - 1; /* the folder's own */
}

static struct kg_reply get_metrics(struct kg_request *req)
{
    const struct kg_daemon *daemon = req->daemon;
    int64_t running = kg_store_count_running(req->store);
    const struct {
        const char *name, *help;
        int64_t value;
    } gauges[] = {
        { "kernelgate_build_info{version=\"" PACKAGE_VERSION "\"}", "The version.", 1 },
        { "kernelgate_runs_queued", "Runs that wait for a worker.",
          kg_store_queue_length(req->store) - running },
        { "kernelgate_runs_running", "Runs that a worker has.", running },
        { "kernelgate_workers", "--workers.", daemon->config->workers },
        { "kernelgate_queue_limit", "--max-queue.", daemon->config->max_queue },
        { "kernelgate_stalled", "1 while runs wait for room in the database.",
          kg_dispatcher_is_stalled(daemon->dispatcher) },
        { "kernelgate_spool_bytes", "Uploads on disk.", kg_spool_used(daemon->spool) },
        { "kernelgate_spool_limit_bytes", "--max-spool-bytes.", daemon->config->max_spool_bytes },
        { "kernelgate_spool_disk_free_bytes", "Room on the spool's disk.",
          free_bytes_at(kg_spool_folder(daemon->spool, ".", req->arena)) },
        { "kernelgate_database_bytes", "The database with its WAL.",
          size_of(in_data_dir(req, KG_DATABASE_NAME)) +
              size_of(in_data_dir(req, KG_DATABASE_NAME "-wal")) },
        { "kernelgate_database_disk_free_bytes", "Room on the database's disk.",
          free_bytes_at(in_data_dir(req, KG_DATABASE_NAME)) },
        { "process_resident_memory_bytes", "The daemon's memory, without its workers'.",
          resident_bytes() },
        { "process_open_fds", "Open file descriptors.", open_descriptors() },
    };
    struct kg_buffer body = { 0 };

    for (size_t i = 0; i < KG_COUNT(gauges); i++)
        kg_metrics_write_gauge(&body, gauges[i].name, gauges[i].help, gauges[i].value);
    kg_projects_write_metrics(req, &body);
    kg_webhooks_write_metrics(daemon->webhooks, req->store, &body);
    kg_metrics_write(daemon->metrics, &body);
    return kg_reply_body(200, "text/plain; version=0.0.4; charset=utf-8", &body);
}

const struct kg_route kg_operation_routes[] = {
    { "GET", "/healthz", KG_ANYONE, "Whether the daemon can read its database, and is not stopping",
      .answers = { { 200, "Health", "It is well." } }, .handle = get_health },
    { "GET", "/metrics", KG_READ, "Figures for Prometheus; not for a token with a project",
      .answers = { { 200, NULL, "Prometheus' text format." } }, .other_media_type = "text/plain",
      .every_project = true, .handle = get_metrics },
    { 0 },
};
