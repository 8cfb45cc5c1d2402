#include "server/http/private.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "server/http/access.h"
#include "server/http/parameters.h"
#include "server/http/upload.h"
#include "server/log.h"
#include "server/metrics.h"
#include "validators/base/clock.h"

/* This is the limit for JSON and forms; uploads have their own. */
enum { MAX_BODY_BYTES = 64 * 1024 };

/* A refused body is still read, up to this size, since many clients see no answer otherwise. */
enum { MAX_DISCARDED_BYTES = 256 * 1024 * 1024 };

/* A handler may set another value for any of these. */
static const struct kg_pair default_headers[] = {
    { "Content-Security-Policy",
      "default-src 'none'; style-src 'self'; script-src 'self'; img-src 'self' data:; "
      "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'" },
    { "X-Content-Type-Options", "nosniff" },
    { "Referrer-Policy", "same-origin" },
    { "Cache-Control", "no-store" },
};

struct kg_exchange {
    struct kg_request req; /* first, so that a pointer to it can be cast to the exchange */
    struct kg_arena arena;
    struct kg_buffer body;
    struct kg_reply reply; /* once it has a status, the rest of the body is dropped */
    size_t discarded;
    bool handled;
    double start;
};

/* Runs a handler with a connection to the store, whose failure overrules the handler's answer. */
static struct kg_reply with_store(struct kg_request *req,
                                  struct kg_reply (*handler)(struct kg_request *req))
{
    struct kg_error err;

    req->store = kg_store_acquire(req->daemon->database);
    struct kg_reply reply = handler(req);
    bool full = kg_store_is_full(req->store);
    enum kg_result result = kg_store_release(req->store, &err);
    req->store = NULL;
    if (result == KG_OK)
        return reply;
    kg_buffer_free(&reply.body);
    req->reply_headers.count = 0;
    kg_log("database: %s", err.message);
    errno = full ? ENOSPC : EIO;
    return kg_reply_failure(req, "using the database");
}

static struct kg_reply bad_request(struct kg_request *req, const struct kg_error *err)
{
    return kg_reply_problem(req, KG_BAD_REQUEST, "%s", err->message);
}

static enum MHD_Result take_header(void *context, enum MHD_ValueKind kind, const char *name,
                                   const char *value)
{
    struct kg_request *req = context;

    (void)kind;
    KG_PUSH(req->arena, &req->headers, (struct kg_pair){ name, value ? value : "" });
    return MHD_YES;
}

static enum MHD_Result take_parameter(void *context, enum MHD_ValueKind kind, const char *name,
                                      size_t name_length, const char *value, size_t value_length)
{
    struct kg_exchange *exchange = context;
    struct kg_error err;

    (void)kind;
    if (kg_parameters_add(&exchange->req, name, name_length, value, value_length, &err) == KG_OK)
        return MHD_YES;
    exchange->reply = bad_request(&exchange->req, &err);
    return MHD_NO;
}

static struct kg_reply admit(struct kg_request *req)
{
    struct kg_exchange *exchange = (struct kg_exchange *)req;
    struct kg_reply reply = kg_access_admit(req);

    if (reply.status)
        return reply;
    MHD_get_connection_values_n(exchange->req.connection, MHD_GET_ARGUMENT_KIND, take_parameter,
                                exchange);
    if (exchange->reply.status)
        return exchange->reply;
    reply = kg_access_admit_project(req, kg_request_text(req, "project"));
    return reply.status || !req->route->begin ? reply : req->route->begin(req);
}

struct kg_exchange *kg_exchange_new(struct kg_daemon *daemon, const struct kg_site *site,
                                    struct MHD_Connection *connection, const char *method,
                                    const char *path)
{
    struct kg_exchange *exchange = kg_memory_alloc(1, sizeof *exchange);
    struct kg_request *req = &exchange->req;

    exchange->start = kg_clock_monotonic();
    *req = (struct kg_request){
        .daemon = daemon, .connection = connection, .site = site, .arena = &exchange->arena
    };
    req->method = kg_arena_strdup(req->arena, method);
    req->path = kg_text_sanitise(req->arena, path, strlen(path));
    MHD_get_connection_values(connection, MHD_HEADER_KIND, take_header, req);
    exchange->reply = kg_route_find(site, req);
    /* A form is admitted only once it has been read, since it may carry a token. */
    if (!exchange->reply.status && req->route->body != KG_FORM_BODY)
        exchange->reply = with_store(req, admit);
    return exchange;
}

bool kg_exchange_answers_early(const struct kg_exchange *exchange)
{
    return exchange->reply.status &&
           (kg_request_header(&exchange->req, "Expect") ||
            kg_upload_declared_bytes(&exchange->req) > MAX_DISCARDED_BYTES);
}

bool kg_exchange_is_trusted(const struct kg_exchange *exchange)
{
    return exchange->req.caller.id || exchange->req.caller.role == KG_ADMIN;
}

enum MHD_Result kg_exchange_receive(struct kg_exchange *exchange, const char *bytes, size_t size)
{
    struct kg_request *req = &exchange->req;

    if (exchange->reply.status)
        return (exchange->discarded += size) <= MAX_DISCARDED_BYTES;
    if (req->upload)
        exchange->reply = kg_upload_receive(req, bytes, size);
    else if (exchange->body.length + size > MAX_BODY_BYTES)
        exchange->reply =
            kg_reply_problem(req, KG_TOO_LARGE, "the body may have %d bytes", MAX_BODY_BYTES);
    else
        kg_buffer_append(&exchange->body, bytes, size);
    if (exchange->reply.status)
        kg_upload_release(req);
    return MHD_YES;
}

static struct kg_reply finish_body(struct kg_exchange *exchange)
{
    struct kg_request *req = &exchange->req;
    size_t length = exchange->body.length;
    const char *body = kg_buffer_finish(&exchange->body, req->arena);
    json_error_t failure;
    struct kg_error err;

    if (req->route->body == KG_JSON_BODY) {
        req->json = json_loadb(body, length, JSON_REJECT_DUPLICATES, &failure);
        if (!json_is_object(req->json))
            return kg_reply_problem(req, KG_BAD_REQUEST, "the body must be a JSON object%s%s",
                                    req->json ? "" : ": ", req->json ? "" : failure.text);
    }
    if (req->route->body == KG_FORM_BODY) {
        struct kg_reply refusal = kg_parameters_add_form(req, body, &err) == KG_OK
                                      ? with_store(req, admit)
                                      : bad_request(req, &err);
        if (refusal.status)
            return refusal;
    }
    if (kg_parameters_require(req, &err) != KG_OK)
        return bad_request(req, &err);
    return req->upload ? kg_upload_finish(req) : kg_reply_empty(0);
}

static struct kg_reply handle(struct kg_request *req)
{
    if (strcmp(req->route->method, "GET") == 0)
        kg_store_begin_read(req->store);
    return req->route->handle(req);
}

/* Makes a request for the page that a refused form came from, which its field `next` names. */
static bool ask_for_page_of_form(const struct kg_request *form, const char *message,
                                 struct kg_request *page)
{
    const char *address = kg_request_text(form, "next");
    struct kg_error unused;

    if (form->route->body != KG_FORM_BODY || !address)
        return false;
    char *query = kg_arena_strndup(form->arena, address, strcspn(address, "#"));
    *page = *form;
    page->method = "GET";
    page->path = strsep(&query, "?");
    page->id = 0;
    page->parameters = page->typed = page->reply_headers = (struct kg_pairs){ 0 };
    page->mistake = (struct kg_mistake){ message, form->path, address, form->typed };
    return !kg_route_find(form->site, page).status && page->route->is_page &&
           page->route->access != KG_ANYONE && page->route->access <= page->caller.role &&
           !(page->route->every_project && page->caller.project) &&
           kg_parameters_add_form(page, query ? query : "", &unused) == KG_OK &&
           kg_parameters_require(page, &unused) == KG_OK &&
           !kg_access_admit_project(page, kg_request_text(page, "project")).status;
}

/* Gives a refused form's reply its page again, with what was typed and why it was refused. */
static bool show_form_again(const struct kg_request *req, struct kg_reply *reply)
{
    struct kg_request page;

    if (reply->problem == KG_UNAUTHORIZED || !ask_for_page_of_form(req, reply->detail, &page))
        return false;
    struct kg_reply again = with_store(&page, handle);
    reply->body = again.body;
    reply->media_type = again.media_type;
    return again.body.length;
}

/* A browser can follow a link to the API, such as a download's. Some HTTP libraries also accept
 * HTML, but those send a token or need none. */
static bool wants_page(const struct kg_request *req, const struct kg_reply *reply)
{
    const char *accept = kg_request_header(req, "Accept");

    if (req->route && req->route->is_page)
        return true;
    if (!accept || !strstr(accept, "text/html"))
        return false;
    if (!req->route)
        return !kg_text_starts_with(req->path, "/api/");
    return strcmp(req->route->method, "GET") == 0 && !kg_request_header(req, "Authorization") &&
           (req->caller.id || reply->problem == KG_UNAUTHORIZED);
}

static void describe_problem(struct kg_request *req, struct kg_reply *reply)
{
    if (reply->problem == KG_UNAUTHORIZED)
        kg_request_set_header(req, "WWW-Authenticate", "Bearer");
    if (reply->problem == KG_UNAVAILABLE || reply->problem == KG_DISK_FULL)
        kg_request_set_header(req, "Retry-After", "5");
    if (!wants_page(req, reply)) {
        kg_reply_write_problem(req, reply);
        return;
    }
    if (!req->route)
        with_store(req, kg_access_identify);
    if (!req->route || !show_form_again(req, reply))
        req->site->write_problem_page(req, reply);
}

enum MHD_Result kg_exchange_send(struct kg_exchange *exchange)
{
    const struct kg_pairs *headers = &exchange->req.reply_headers;
    struct kg_reply *reply = &exchange->reply;
    struct MHD_Response *response = MHD_create_response_from_buffer(
        reply->body.length, reply->body.data, MHD_RESPMEM_MUST_FREE);

    if (!response)
        return MHD_NO;
    reply->body = (struct kg_buffer){ 0 };
    if (reply->media_type)
        MHD_add_response_header(response, "Content-Type", reply->media_type);
    for (size_t i = 0; i < headers->count; i++)
        MHD_add_response_header(response, headers->items[i].name, headers->items[i].value);
    for (size_t i = 0; i < KG_COUNT(default_headers); i++) {
        if (!MHD_get_response_header(response, default_headers[i].name))
            MHD_add_response_header(response, default_headers[i].name, default_headers[i].value);
    }
    enum MHD_Result result = MHD_queue_response(exchange->req.connection, reply->status, response);
    MHD_destroy_response(response);
    return result;
}

/* A query or a path may hold a secret, so the log gets nothing from the client but an id. */
static void log_request(const struct kg_exchange *exchange, const char *ending)
{
    const struct kg_request *req = &exchange->req;
    const struct kg_route *route = req->route;
    const char *path = !route ? "-" : strstr(route->path, "{id}") ? req->path : route->path;

    kg_log("%s %.200s %s %.0f ms %s", route ? req->method : "-", path, ending,
           (kg_clock_monotonic() - exchange->start) * 1000,
           req->caller.name ? req->caller.name : "-");
}

size_t kg_exchange_handle(struct kg_exchange *exchange)
{
    struct kg_request *req = &exchange->req;
    struct kg_reply *reply = &exchange->reply;

    if (!reply->status)
        *reply = finish_body(exchange);
    if (!reply->status)
        *reply = with_store(req, handle);
    kg_upload_release(req);
    if (reply->problem)
        describe_problem(req, reply);
    kg_metrics_count_request(req->daemon->metrics, req->route ? req->route->method : "",
                             req->route ? req->route->path : "", reply->status,
                             kg_clock_monotonic() - exchange->start);
    exchange->handled = true;
    log_request(exchange, kg_arena_printf(req->arena, "%u", reply->status));
    return reply->body.length;
}

void kg_exchange_free(struct kg_exchange *exchange)
{
    if (!exchange->handled)
        log_request(exchange, "dropped");
    kg_upload_release(&exchange->req);
    json_decref(exchange->req.json);
    kg_buffer_free(&exchange->body);
    kg_buffer_free(&exchange->reply.body);
    kg_arena_free(&exchange->arena);
    free(exchange);
}
