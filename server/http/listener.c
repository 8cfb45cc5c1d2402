#include "server/http/listener.h"

#include <netdb.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "server/http/access.h"
#include "server/http/exchange.h"
#include "validators/base/clock.h"

enum { MAX_CONNECTIONS = 512, IDLE_SECONDS = 60, GRACE_SECONDS = 10 };

/* Body pieces are half of this; larger ones cost less processor time per byte. */
enum { CONNECTION_MEMORY_BYTES = 128 * 1024 };

struct kg_listener {
    struct kg_arena arena;
    const char *url;
    int socket;
    struct MHD_Daemon *server;
    struct kg_daemon *daemon;
    const struct kg_site *site;
    atomic_size_t requests; /* in progress */
};

static enum kg_result bind_address(struct kg_listener *listener, const char *address,
                                   struct kg_error *err)
{
    const char *colon = strrchr(address, ':');
    struct addrinfo hints = { .ai_socktype = SOCK_STREAM, .ai_flags = AI_PASSIVE }, *found;
    size_t bracket = *address == '[';
    int64_t port;
    int yes = 1;

    if (!colon || !kg_text_to_integer(colon + 1, 0, UINT16_MAX, &port) ||
        (bracket && colon[-1] != ']'))
        return kg_error_set(err, "--listen takes HOST:PORT, not '%s'", address);
    const char *host = kg_arena_strndup(&listener->arena, address + bracket,
                                        (size_t)(colon - address) - 2 * bracket);
    int code = getaddrinfo(*host ? host : NULL, colon + 1, &hints, &found);
    if (code != 0)
        return kg_error_set(err, "--listen %s: %s", address, gai_strerror(code));
    listener->socket = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    enum kg_result result = KG_OK;
    if (listener->socket < 0 ||
        setsockopt(listener->socket, SOL_SOCKET, SO_REUSEADDR, &yes, sizeof yes) != 0 ||
        bind(listener->socket, found->ai_addr, found->ai_addrlen) != 0)
        result = kg_error_set(err, "listening on %s: %m", address);
    freeaddrinfo(found);
    return result;
}

/* HOST:PORT, in numbers. */
static const char *bound_address(struct kg_listener *listener)
{
    struct sockaddr_storage address = { 0 };
    socklen_t size = sizeof address;
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";

    getsockname(listener->socket, (struct sockaddr *)&address, &size);
    getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    return kg_arena_printf(&listener->arena, strchr(host, ':') ? "[%s]:%s" : "%s:%s", host, port);
}

struct kg_listener *kg_listener_new(const struct kg_config *config, struct kg_error *err)
{
    struct kg_listener *listener = kg_memory_alloc(1, sizeof *listener);

    listener->socket = -1;
    if (bind_address(listener, config->listen, err) == KG_OK) {
        const char *address = bound_address(listener);
        listener->url = kg_arena_printf(&listener->arena, "http://%s", address);
        if (config->tls_cert)
            kg_error_set(err, "TLS is not built yet");
        else if (config->no_auth && !kg_access_is_loopback(address, &listener->arena))
            kg_error_set(err, "--no-auth is only for a loopback address, not %s", address);
        else
            return listener;
    }
    kg_listener_free(listener);
    return NULL;
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *bytes, size_t *size, void **state)
{
    struct kg_listener *listener = context;
    size_t received = *size;

    (void)version;
    if (!*state) {
        listener->requests++;
        *state = kg_exchange_new(listener->daemon, listener->site, connection, method, path);
        return kg_exchange_answers_early(*state) ? kg_exchange_answer(*state) : MHD_YES;
    }
    *size = 0;
    return received ? kg_exchange_receive(*state, bytes, received) : kg_exchange_answer(*state);
}

static void on_completed(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode reason)
{
    struct kg_listener *listener = context;

    (void)connection, (void)reason;
    if (!*state)
        return;
    kg_exchange_free(*state);
    *state = NULL;
    listener->requests--;
}

enum kg_result kg_listener_start(struct kg_listener *listener, struct kg_daemon *daemon,
                                 const struct kg_site *site, struct kg_error *err)
{
    const unsigned flags =
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC;
    const struct MHD_OptionItem options[] = {
        { MHD_OPTION_LISTEN_SOCKET, listener->socket, NULL },
        { MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_completed, listener },
        { MHD_OPTION_CONNECTION_LIMIT, MAX_CONNECTIONS, NULL },
        { MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, NULL },
        { MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_MEMORY_BYTES, NULL },
        { MHD_OPTION_END, 0, NULL },
    };

    listener->daemon = daemon;
    listener->site = site;
    if (listen(listener->socket, SOMAXCONN) != 0)
        return kg_error_set(err, "listening on %s: %m", daemon->config->listen);
    listener->server = MHD_start_daemon(flags, 0, NULL, NULL, on_request, listener,
                                        MHD_OPTION_ARRAY, options, MHD_OPTION_END);
    return listener->server ? KG_OK : kg_error_set(err, "the HTTP server did not start");
}

const char *kg_listener_url(const struct kg_listener *listener)
{
    return listener->url;
}

void kg_listener_quiesce(struct kg_listener *listener)
{
    if (listener->server)
        MHD_quiesce_daemon(listener->server);
    /* Otherwise a client would connect, and hang until the daemon exits. */
    shutdown(listener->socket, SHUT_RDWR);
}

void kg_listener_stop(struct kg_listener *listener)
{
    double deadline = kg_clock_monotonic() + GRACE_SECONDS;

    while (listener->requests > 0 && kg_clock_monotonic() < deadline)
        usleep(5000);
    if (listener->server)
        MHD_stop_daemon(listener->server);
    listener->server = NULL;
}

void kg_listener_free(struct kg_listener *listener)
{
    if (!listener)
        return;
    if (listener->socket >= 0)
        close(listener->socket);
    kg_arena_free(&listener->arena);
    free(listener);
}
