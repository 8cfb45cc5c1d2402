#include "server/serve.h"

#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <systemd/sd-daemon.h>
#include <unistd.h>

#include "server/cleanup.h"
#include "server/data_dir.h"
#include "server/history/corrections.h"
#include "server/http/listener.h"
#include "server/http/session.h"
#include "server/jobs/allowed.h"
#include "server/jobs/confine.h"
#include "server/jobs/dispatcher.h"
#include "server/jobs/spool.h"
#include "server/log.h"
#include "server/metrics.h"
#include "server/routes.h"
#include "server/trends/alerts_thread.h"
#include "server/webhooks/webhooks.h"

/* Every thread that starts later inherits the blocked signals. */
static sigset_t block_stop_signals(void)
{
    sigset_t signals;

    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    sigemptyset(&signals);
    sigaddset(&signals, SIGTERM);
    sigaddset(&signals, SIGINT);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    return signals;
}

/* Dying at once is as safe as a crash, and spares a person at a terminal the wait for a long run.
 */
static void let_ctrl_c_kill(void)
{
    sigset_t interrupt;

    sigemptyset(&interrupt);
    sigaddset(&interrupt, SIGINT);
    pthread_sigmask(SIG_UNBLOCK, &interrupt, NULL);
}

/* An upload takes two descriptors, so the usual 1,024 are too few for all connections. */
static void allow_all_descriptors(void)
{
    struct rlimit limit;

    if (getrlimit(RLIMIT_NOFILE, &limit) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){ limit.rlim_max, limit.rlim_max });
}

/* A link must lead somewhere, which an address that stands for every interface does not. */
static const char *public_url(const struct kg_config *config, const char *listening,
                              struct kg_arena *arena)
{
    char host[HOST_NAME_MAX + 1] = "";

    if (config->public_url)
        return config->public_url;
    if ((!strstr(listening, "//0.0.0.0:") && !strstr(listening, "//[::]:")) ||
        gethostname(host, HOST_NAME_MAX) != 0)
        return listening;
    return kg_arena_printf(arena, "%.*s://%s%s", (int)strcspn(listening, ":"), listening, host,
                           strrchr(listening, ':'));
}

static enum kg_result run_until_stopped(struct kg_daemon *daemon, struct kg_listener *listener,
                                        const struct kg_receivers *receivers,
                                        struct kg_arena *arena, struct kg_error *err)
{
    sigset_t signals = block_stop_signals();
    enum kg_result result = KG_FAILED;
    int received;

    daemon->metrics = kg_metrics_new();
    daemon->webhooks = kg_webhooks_start(
        daemon->database, receivers, public_url(daemon->config, kg_listener_url(listener), arena),
        daemon->config->webhook_rate);
    daemon->alerts_thread = kg_background_start(kg_alerts_thread_round, daemon->database);
    struct kg_background *cleanup = kg_background_start(kg_cleanup_round, daemon);
    if (!daemon->alerts_thread || !cleanup)
        kg_memory_exhausted();
    daemon->dispatcher = kg_dispatcher_start(daemon, err);
    if (daemon->dispatcher && kg_listener_start(listener, daemon, &kg_site, err) == KG_OK) {
        printf("listening on %s\n", kg_listener_url(listener));
        fflush(stdout);
        sd_notify(0, "READY=1");
        sigwait(&signals, &received);
        kg_log("draining: running runs will finish, and queued ones wait for the next start");
        let_ctrl_c_kill();
        result = KG_OK;
    }
    /* The listener stops after the runs, so that reads are answered for as long as those take. */
    kg_dispatcher_drain(daemon->dispatcher);
    kg_listener_quiesce(listener);
    kg_listener_stop(listener);
    kg_dispatcher_free(daemon->dispatcher);
    kg_background_stop(cleanup);
    kg_background_stop(daemon->alerts_thread);
    kg_webhooks_stop(daemon->webhooks);
    kg_metrics_free(daemon->metrics);
    return result;
}

static enum kg_result serve_data_dir(struct kg_daemon *daemon, const char *folder,
                                     const struct kg_receivers *receivers, struct kg_arena *arena,
                                     struct kg_error *err)
{
    struct kg_listener *listener = NULL;
    enum kg_result result = KG_FAILED;

    if ((listener = kg_listener_new(daemon->config, err)) &&
        (daemon->database = kg_database_open(folder, err)) &&
        kg_history_upgrade(daemon->database, err) == KG_OK &&
        kg_data_dir_issue_token(folder, daemon->database, err) == KG_OK &&
        (daemon->cookie_name = kg_session_cookie_name(daemon->database, folder, arena, err)) &&
        (daemon->spool = kg_spool_new(folder, daemon->config->max_spool_bytes, arena, err)))
        result = run_until_stopped(daemon, listener, receivers, arena, err);
    kg_listener_free(listener);
    kg_database_close(daemon->database);
    return result;
}

enum kg_result kg_serve(const struct kg_config *config, struct kg_arena *arena,
                        struct kg_error *err)
{
    struct kg_daemon daemon = { .config = config };
    struct kg_receivers receivers;
    int lock;

    allow_all_descriptors();
    for (size_t i = 0; i < config->operator_settings.count; i++) {
        const char *path = config->operator_settings.items[i].value;
        if (access(path, R_OK) != 0)
            return kg_error_set(err, "%s: %m", path);
    }
    if (!(daemon.allowed = kg_allowed_new(&config->allow_paths, arena, err)) ||
        kg_receivers_read(&config->webhooks, config->webhook_file, arena, &receivers, err) != KG_OK)
        return KG_FAILED;
    const char *folder = kg_data_dir_claim(config->data_dir, &lock, arena, err);
    if (!folder)
        return KG_FAILED;
    kg_log("workers: %s", kg_confine_describe(config, arena));
    enum kg_result result = serve_data_dir(&daemon, folder, &receivers, arena, err);
    close(lock);
    return result;
}
