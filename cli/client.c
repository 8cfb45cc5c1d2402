#include "cli/private.h"

#include <curl/curl.h>
#include <inttypes.h>
#include <openssl/rand.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "validators/base/clock.h"
#include "validators/report/json.h"

enum {
    CONNECT_SECONDS = 10,
    SILENCE_SECONDS = 120,      /* well above the longest wait that we ask of the daemon */
    FIRST_CONTACT_SECONDS = 15, /* a server never reached is more often mistyped than down */
    RETRY_SECONDS = 120,        /* enough for a restart */
    MAX_RETRY_SECONDS = 86400,
    MAX_REPLY_BYTES = 1 << 30, /* above a report with the most and longest findings */
    KEY_BYTES = 16,
};

static const double first_pause = 0.25, longest_pause = 8;

const struct kg_option kg_client_flags[] = {
    { "server", KG_OPTION_TEXT,
      .help = "The daemon. Default: $KERNELGATE_SERVER. Token: $KERNELGATE_TOKEN.",
      .value_name = "URL" },
    { "ca-file", KG_OPTION_TEXT,
      .help = "Trust these PEM certificates. Default: $KERNELGATE_CA_FILE.", .value_name = "FILE" },
    { "retry-seconds", KG_OPTION_TEXT,
      .help = "How long to retry. Default: 120, or 15 if never connected.", .value_name = "N" },
    { 0 },
};

struct kg_client {
    struct kg_arena arena;
    CURL *curl;
    const char *server, *authorization;
    int64_t retry_seconds; /* -1 for the defaults */
    bool has_connected;
    char failure[CURL_ERROR_SIZE];
};

struct request {
    struct curl_slist *headers;
    int fd; /* the body, or -1 */
    off_t sent;
    struct kg_progress progress;
    struct kg_buffer reply;
    CURLcode code;
    long status;
};

static const char *flag_or_variable(const struct kg_arguments *arguments, const char *flag,
                                    const char *variable)
{
    const char *value = kg_arguments_flag(arguments, flag);

    value = value ? value : getenv(variable);
    return value && *value ? value : NULL;
}

static const char *part_of(CURLU *url, CURLUPart which, struct kg_arena *arena)
{
    char *part = NULL;

    curl_url_get(url, which, &part, 0);
    const char *copy = kg_arena_strdup(arena, part);
    curl_free(part);
    return copy;
}

static bool is_loopback(const char *host)
{
    return kg_text_equal(host, "localhost") || kg_text_equal(host, "[::1]") ||
           (kg_text_starts_with(host, "127.") && !host[strspn(host, "0123456789.")]);
}

/* The URL is not quoted in these messages, as it may hold a password. */
static enum kg_result set_server(struct kg_client *client, const char *text, struct kg_error *err)
{
    if (!text)
        return kg_error_set(err, "no server: give --server URL or set KERNELGATE_SERVER");
    struct kg_arena *arena = &client->arena;
    CURLU *url = curl_url();
    bool parsed = curl_url_set(url, CURLUPART_URL, text, 0) == CURLUE_OK;
    const char *scheme = part_of(url, CURLUPART_SCHEME, arena);
    const char *host = part_of(url, CURLUPART_HOST, arena);
    bool has_user = part_of(url, CURLUPART_USER, arena);

    curl_url_cleanup(url);
    if (!parsed || !(kg_text_equal(scheme, "http") || kg_text_equal(scheme, "https")) ||
        strpbrk(text, "?#"))
        return kg_error_set(err, "bad value for server: expected http://HOST[:PORT][/PATH], or the "
                                 "same with https");
    if (has_user)
        return kg_error_set(err, "bad value for server: it holds a user name; put the token in "
                                 "KERNELGATE_TOKEN");
    size_t length = strlen(text);
    while (text[length - 1] == '/')
        length--;
    client->server = kg_arena_strndup(arena, text, length);
    /* A proxy's loopback is another machine's. */
    if (is_loopback(host))
        curl_easy_setopt(client->curl, CURLOPT_NOPROXY, "*");
    return KG_OK;
}

static enum kg_result set_token(struct kg_client *client, const char *text, struct kg_error *err)
{
    /* A secret pasted from a file often ends in a line break. */
    struct kg_texts words = kg_text_split(&client->arena, text ? text : "", " \r\n");

    if (words.count > 1)
        return kg_error_set(err, "KERNELGATE_TOKEN holds several words; expected the token alone");
    if (words.count)
        client->authorization =
            kg_arena_printf(&client->arena, "Authorization: Bearer %s", words.items[0]);
    return KG_OK;
}

static size_t receive(char *bytes, size_t size, size_t count, void *context)
{
    struct kg_buffer *reply = context;

    if (reply->length + size * count > MAX_REPLY_BYTES)
        return 0;
    kg_buffer_append(reply, bytes, size * count);
    return size * count;
}

static size_t send_body(char *bytes, size_t size, size_t count, void *context)
{
    struct request *request = context;
    ssize_t got = pread(request->fd, bytes, size * count, request->sent);

    if (got < 0)
        return CURL_READFUNC_ABORT;
    request->sent += got;
    return (size_t)got;
}

/* libcurl starts again by itself when a kept connection turns out to be dead. */
static int rewind_body(void *context, curl_off_t offset, int origin)
{
    ((struct request *)context)->sent = offset;
    return origin == SEEK_SET ? CURL_SEEKFUNC_OK : CURL_SEEKFUNC_CANTSEEK;
}

static int show_progress(void *progress, curl_off_t to_receive, curl_off_t received,
                         curl_off_t to_send, curl_off_t sent)
{
    (void)to_receive, (void)received;
    kg_progress_update(progress, "uploading", (uint64_t)sent, (uint64_t)to_send);
    return 0;
}

static void set_transfer_options(struct kg_client *client, const char *ca_file)
{
    CURL *curl = client->curl;

    curl_easy_setopt(curl, CURLOPT_USERAGENT, "kernelgate/" PACKAGE_VERSION);
    curl_easy_setopt(curl, CURLOPT_ERRORBUFFER, client->failure);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT, (long)CONNECT_SECONDS);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_LIMIT, 1L);
    curl_easy_setopt(curl, CURLOPT_LOW_SPEED_TIME, (long)SILENCE_SECONDS);
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_READFUNCTION, send_body);
    curl_easy_setopt(curl, CURLOPT_SEEKFUNCTION, rewind_body);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, show_progress);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    if (ca_file)
        curl_easy_setopt(curl, CURLOPT_CAINFO, ca_file);
}

static enum kg_result configure(struct kg_client *client, const struct kg_arguments *arguments,
                                struct kg_error *err)
{
    const char *server = flag_or_variable(arguments, "server", "KERNELGATE_SERVER");
    const char *seconds = kg_arguments_flag(arguments, "retry-seconds");

    if (!client->curl)
        return kg_error_set(err, "libcurl could not start");
    if (seconds && !kg_text_to_integer(seconds, 0, MAX_RETRY_SECONDS, &client->retry_seconds))
        return kg_error_set(err, "bad value for retry-seconds: expected 0 to %d",
                            MAX_RETRY_SECONDS);
    set_transfer_options(client, flag_or_variable(arguments, "ca-file", "KERNELGATE_CA_FILE"));
    if (set_server(client, server, err) != KG_OK)
        return KG_FAILED;
    return set_token(client, getenv("KERNELGATE_TOKEN"), err);
}

struct kg_client *kg_client_new(const struct kg_arguments *arguments, struct kg_error *err)
{
    struct kg_client *client = kg_memory_alloc(1, sizeof *client);

    client->curl = curl_easy_init();
    client->retry_seconds = -1;
    if (configure(client, arguments, err) == KG_OK)
        return client;
    kg_client_free(client);
    return NULL;
}

void kg_client_free(struct kg_client *client)
{
    if (!client)
        return;
    curl_easy_cleanup(client->curl);
    kg_arena_free(&client->arena);
    free(client);
}

const char *kg_client_server(const struct kg_client *client)
{
    return client->server;
}

static void set_url(struct kg_client *client, const char *route, const struct kg_settings *query)
{
    struct kg_buffer url = { 0 };
    char separator = '?';

    kg_buffer_printf(&url, "%s/api/v1%s", client->server, route);
    for (size_t i = 0; query && i < query->count; i++) {
        if (!query->items[i].value)
            continue;
        kg_buffer_printf(&url, "%c%s=", separator, query->items[i].name);
        kg_text_append_url(&url, query->items[i].value, "");
        separator = '&';
    }
    curl_easy_setopt(client->curl, CURLOPT_URL, url.data);
    kg_buffer_free(&url);
}

static void send_once(struct kg_client *client, struct request *request)
{
    curl_off_t connected_after = 0;

    request->sent = 0;
    request->reply.length = 0;
    request->progress = kg_progress_start();
    request->code = curl_easy_perform(client->curl);
    kg_progress_clear(&request->progress);
    curl_easy_getinfo(client->curl, CURLINFO_RESPONSE_CODE, &request->status);
    curl_easy_getinfo(client->curl, CURLINFO_CONNECT_TIME_T, &connected_after);
    client->has_connected |= connected_after > 0;
}

static void explain_refusal(struct kg_client *client, long status, const json_t *problem,
                            struct kg_error *err)
{
    const char *detail = json_string_value(json_object_get(problem, "detail"));
    const char *title = json_string_value(json_object_get(problem, "title"));
    char *elsewhere = NULL;

    kg_error_set(err, "%s answered %ld", client->server, status);
    curl_easy_getinfo(client->curl, CURLINFO_REDIRECT_URL, &elsewhere);
    if (elsewhere)
        kg_error_set(err, "%s, a redirect to %.*s; give --server the daemon's own URL",
                     err->message, (int)strcspn(elsewhere, "?"), elsewhere);
    else if (detail || title)
        kg_error_set(err, "%s: %s", err->message, detail ? detail : title);
    else
        kg_error_set(err, "%s, and not as a kernelgate daemon does", err->message);
    if (status == 401)
        kg_error_set(err, "%s (%s KERNELGATE_TOKEN)", err->message,
                     client->authorization ? "check" : "set");
}

/* A run that fails its gate comes with 422. */
static bool is_answer(struct kg_client *client, const struct request *request, struct kg_error *err)
{
    const struct kg_buffer *reply = &request->reply;

    if (request->code != CURLE_OK) {
        kg_error_set(err, "cannot reach %s: %s%s", client->server,
                     *client->failure ? client->failure : curl_easy_strerror(request->code),
                     request->code == CURLE_PEER_FAILED_VERIFICATION
                         ? "; for a private authority, give --ca-file"
                         : "");
        return false;
    }
    if ((request->status / 100 == 2 || request->status == 422) && reply->length &&
        *reply->data == '{')
        return true;
    json_t *problem = json_loadb(reply->data, reply->length, 0, NULL);
    explain_refusal(client, request->status, problem, err);
    json_decref(problem);
    return false;
}

static bool is_transient(const struct request *request)
{
    switch (request->code) {
    case CURLE_OK:
        return request->status == 408 || request->status == 429 ||
               (request->status >= 502 && request->status <= 504);
    case CURLE_COULDNT_RESOLVE_HOST:
    case CURLE_COULDNT_CONNECT:
    case CURLE_OPERATION_TIMEDOUT:
    case CURLE_SEND_ERROR:
    case CURLE_RECV_ERROR:
    case CURLE_GOT_NOTHING:
    case CURLE_PARTIAL_FILE:
    case CURLE_SSL_CONNECT_ERROR:
    case CURLE_HTTP2:
    case CURLE_HTTP2_STREAM:
        return true;
    default:
        return false;
    }
}

/* Up to a quarter longer by chance, so that jobs that failed together do not return together. */
static double pause_after(struct kg_client *client, double back_off)
{
    curl_off_t asked = 0;
    uint8_t chance = 0;

    curl_easy_getinfo(client->curl, CURLINFO_RETRY_AFTER, &asked);
    RAND_bytes(&chance, 1);
    return ((double)asked > back_off ? (double)asked : back_off) * (1 + chance / 1024.0);
}

static double retry_seconds(const struct kg_client *client)
{
    if (client->retry_seconds >= 0)
        return (double)client->retry_seconds;
    return client->has_connected ? RETRY_SECONDS : FIRST_CONTACT_SECONDS;
}

static bool send_with_retries(struct kg_client *client, struct request *request,
                              struct kg_error *err)
{
    double back_off = first_pause, failing_since = 0;

    for (;;) {
        send_once(client, request);
        bool answered = is_answer(client, request, err);
        if (answered || !is_transient(request))
            return answered;
        double now = kg_clock_monotonic(), pause = pause_after(client, back_off);
        failing_since = failing_since > 0 ? failing_since : now;
        if (now + pause > failing_since + retry_seconds(client))
            return false;
        kg_terminal_complain("%s; trying again in %.1f s", err->message, pause);
        time_t whole = (time_t)pause;
        nanosleep(&(struct timespec){ whole, (long)((pause - (double)whole) * 1e9) }, NULL);
        back_off = back_off < longest_pause ? 2 * back_off : back_off;
    }
}

static void add_header(struct request *request, const char *line)
{
    request->headers = curl_slist_append(request->headers, line);
    if (!request->headers)
        kg_memory_exhausted();
}

/* Gives the reply's text in the client's arena, or NULL. It releases what the request holds. */
static const char *send_request(struct kg_client *client, struct request *request,
                                struct kg_error *err)
{
    add_header(request, "Accept: application/json");
    if (client->authorization)
        add_header(request, client->authorization);
    curl_easy_setopt(client->curl, CURLOPT_HTTPHEADER, request->headers);
    curl_easy_setopt(client->curl, CURLOPT_WRITEDATA, &request->reply);
    curl_easy_setopt(client->curl, CURLOPT_READDATA, request);
    curl_easy_setopt(client->curl, CURLOPT_SEEKDATA, request);
    curl_easy_setopt(client->curl, CURLOPT_XFERINFODATA, &request->progress);
    bool answered = send_with_retries(client, request, err);
    const char *text = kg_buffer_finish(&request->reply, &client->arena);
    curl_slist_free_all(request->headers);
    return answered ? text : NULL;
}

static const char *get(struct kg_client *client, const char *route, const struct kg_settings *query,
                       struct kg_error *err)
{
    struct request request = { .fd = -1 };

    set_url(client, route, query);
    curl_easy_setopt(client->curl, CURLOPT_HTTPGET, 1L);
    return send_request(client, &request, err);
}

json_t *kg_client_get(struct kg_client *client, const char *route, const struct kg_settings *query,
                      struct kg_error *err)
{
    const char *text = get(client, route, query, err);
    json_error_t failure;
    json_t *json = text ? json_loads(text, 0, &failure) : NULL;

    if (text && !json)
        kg_error_set(err, "the answer of %s is not JSON: %s", client->server, failure.text);
    return json;
}

static struct kg_report *read_run(const char *text, struct kg_error *err)
{
    struct kg_report *report = text ? kg_json_report_read(text, strlen(text), err) : NULL;

    if (!report || report->run)
        return report;
    kg_report_free(report);
    kg_error_set(err, "the server's answer is not a run");
    return NULL;
}

struct kg_report *kg_client_get_run(struct kg_client *client, int64_t id,
                                    const struct kg_settings *query, struct kg_error *err)
{
    return read_run(get(client, kg_arena_printf(&client->arena, "/runs/%" PRId64, id), query, err),
                    err);
}

struct kg_report *kg_client_post_run(struct kg_client *client, const struct kg_settings *query,
                                     int fd, struct kg_error *err)
{
    struct request request = { .fd = fd };
    uint8_t random[KEY_BYTES];
    char key[2 * KEY_BYTES + 1];
    struct stat body;

    if (fstat(fd, &body) != 0 || RAND_bytes(random, sizeof random) != 1) {
        kg_error_set(err, "preparing the upload: %m");
        return NULL;
    }
    kg_text_hex(key, random, sizeof random);
    add_header(&request, kg_arena_printf(&client->arena, "Idempotency-Key: %s", key));
    add_header(&request, "Content-Type: application/octet-stream");
    /* A refusal then comes before the body is sent. */
    add_header(&request, "Expect: 100-continue");
    /* Otherwise a gated run is answered only at its end, long after a proxy has given up. */
    add_header(&request, "Prefer: respond-async");
    set_url(client, "/runs", query);
    curl_easy_setopt(client->curl, CURLOPT_POST, 1L);
    curl_easy_setopt(client->curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)body.st_size);
    return read_run(send_request(client, &request, err), err);
}
