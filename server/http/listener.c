#include "server/http/listener.h"

#include <malloc.h>
#include <netdb.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "server/http/access.h"
#include "server/http/private.h"
#include "server/log.h"
#include "validators/base/clock.h"

enum { GRACE_SECONDS = 10 };

/* Freed memory goes back to the system once the open connections have fallen from their peak by
 * this factor. */
enum { TRIM_FACTOR = 8 };

/* libmicrohttpd's limit is ours plus this many, since it also counts the connections that were
 * dropped and have not ended yet. */
enum { CLOSING_CONNECTIONS = 256 };

/* A body arrives in pieces of half this size, and larger pieces cost less processor time. */
enum { CONNECTION_MEMORY_BYTES = 128 * 1024 };

struct kg_listener {
    struct kg_arena arena;
    const char *url;
    int socket;
    struct kg_tls tls; /* NULL members for plain HTTP */
    struct kg_deadlines *deadlines;
    struct MHD_Daemon *server;
    struct kg_daemon *daemon;
    const struct kg_site *site;
    atomic_size_t requests; /* in progress */
    atomic_size_t connections, most_connections;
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

/* Returns HOST:PORT in numbers, which tells the port when 0 was asked for. */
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

static enum kg_result prepare(struct kg_listener *listener, const struct kg_config *config,
                              struct kg_error *err)
{
    struct kg_arena *arena = &listener->arena;

    if ((config->tls_cert && kg_tls_load(&listener->tls, config, arena, err) != KG_OK) ||
        bind_address(listener, config->listen, err) != KG_OK)
        return KG_FAILED;
    const char *address = bound_address(listener);
    listener->url = kg_arena_printf(arena, "%s://%s", config->tls_cert ? "https" : "http", address);
    if (kg_access_is_loopback(address, arena))
        return KG_OK;
    if (config->no_auth)
        return kg_error_set(err, "--no-auth is only for a loopback address, not %s", address);
    if (!config->tls_cert)
        kg_log(
            "tokens will cross the network in the clear, unless a proxy adds TLS; see --tls-cert");
    return KG_OK;
}

struct kg_listener *kg_listener_new(const struct kg_config *config, struct kg_error *err)
{
    struct kg_listener *listener = kg_memory_alloc(1, sizeof *listener);

    listener->socket = -1;
    if (prepare(listener, config, err) == KG_OK)
        return listener;
    kg_listener_free(listener);
    return NULL;
}

/* The C library would keep the memory of every connection's thread after a burst has passed. */
static void count_closed_connection(struct kg_listener *listener)
{
    size_t open = listener->connections--;

    if (open > listener->most_connections)
        listener->most_connections = open;
    if (open * TRIM_FACTOR <= listener->most_connections) {
        listener->most_connections = 0;
        malloc_trim(0);
    }
}

static void on_connection(void *context, struct MHD_Connection *connection, void **deadline,
                          enum MHD_ConnectionNotificationCode event)
{
    struct kg_listener *listener = context;

    if (event == MHD_CONNECTION_NOTIFY_STARTED) {
        listener->connections++;
        *deadline = kg_deadline_add(
            listener->deadlines,
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd);
    } else {
        kg_deadline_remove(*deadline);
        count_closed_connection(listener);
    }
}

static struct kg_deadline *deadline_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

static enum MHD_Result answer(struct kg_exchange *exchange, struct kg_deadline *deadline)
{
    kg_deadline_restart(deadline, kg_exchange_handle(exchange), kg_exchange_is_trusted(exchange));
    return kg_exchange_send(exchange);
}

static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *method, const char *version,
                                  const char *bytes, size_t *size, void **state)
{
    struct kg_deadline *deadline = deadline_of(connection);
    struct kg_listener *listener = context;
    size_t received = *size;

    (void)version;
    kg_deadline_pause(deadline);
    if (!*state) {
        listener->requests++;
        *state = kg_exchange_new(listener->daemon, listener->site, connection, method, path);
        if (kg_exchange_answers_early(*state))
            return answer(*state, deadline);
        kg_deadline_restart(deadline, 0, kg_exchange_is_trusted(*state));
        return MHD_YES;
    }
    if (!received)
        return answer(*state, deadline);
    *size = 0;
    enum MHD_Result result = kg_exchange_receive(*state, bytes, received);
    kg_deadline_resume(deadline, received);
    return result;
}

static void on_completed(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_RequestTerminationCode reason)
{
    struct kg_listener *listener = context;

    (void)reason;
    if (!*state)
        return;
    kg_exchange_free(*state);
    *state = NULL;
    kg_deadline_restart(deadline_of(connection), 0, false);
    listener->requests--;
}

static struct MHD_Daemon *start_server(struct kg_listener *listener, const struct kg_config *config)
{
    const struct kg_tls *tls = &listener->tls;
    const unsigned flags = MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD |
                           MHD_USE_ITC | (tls->key ? MHD_USE_TLS : 0);
    const struct MHD_OptionItem options[] = {
        { MHD_OPTION_LISTEN_SOCKET, listener->socket, NULL },
        { MHD_OPTION_NOTIFY_CONNECTION, (intptr_t)on_connection, listener },
        { MHD_OPTION_NOTIFY_COMPLETED, (intptr_t)on_completed, listener },
        { MHD_OPTION_CONNECTION_LIMIT, config->max_connections + CLOSING_CONNECTIONS, NULL },
        { MHD_OPTION_CONNECTION_TIMEOUT, config->max_client_seconds, NULL },
        { MHD_OPTION_CONNECTION_MEMORY_LIMIT, CONNECTION_MEMORY_BYTES, NULL },
        { tls->key ? MHD_OPTION_HTTPS_MEM_KEY : MHD_OPTION_END, 0, tls->key },
        { MHD_OPTION_HTTPS_MEM_CERT, 0, tls->certificate },
        { MHD_OPTION_HTTPS_PRIORITIES, 0, KG_TLS_PRIORITIES },
        { MHD_OPTION_END, 0, NULL },
    };

    return MHD_start_daemon(flags, 0, NULL, NULL, on_request, listener, MHD_OPTION_ARRAY, options,
                            MHD_OPTION_END);
}

enum kg_result kg_listener_start(struct kg_listener *listener, struct kg_daemon *daemon,
                                 const struct kg_site *site, struct kg_error *err)
{
    const struct kg_config *config = daemon->config;

    listener->daemon = daemon;
    listener->site = site;
    if (listen(listener->socket, SOMAXCONN) != 0)
        return kg_error_set(err, "listening on %s: %m", config->listen);
    listener->deadlines =
        kg_deadlines_start(config->max_client_seconds, (size_t)config->max_connections);
    if (listener->deadlines)
        listener->server = start_server(listener, config);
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
    kg_deadlines_stop(listener->deadlines);
    listener->deadlines = NULL;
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
