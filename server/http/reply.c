#include "server/http/reply.h"

#include <errno.h>
#include <string.h>

#include "server/log.h"
#include "validators/base/clock.h"
#include "validators/report/json.h"

static const struct {
    unsigned status;
    const char *type, *title;
} problems[] = {
    [KG_BAD_REQUEST] = { 400, "/problems/bad-request", "Bad request" },
    [KG_UNAUTHORIZED] = { 401, "/problems/unauthorized", "A valid token is needed" },
    [KG_FORBIDDEN] = { 403, "/problems/forbidden", "Not allowed" },
    [KG_UNKNOWN_RESOURCE] = { 404, "/problems/not-found", "Not found" },
    [KG_WRONG_METHOD] = { 405, "/problems/wrong-method", "Wrong method" },
    [KG_CONFLICT] = { 409, "/problems/conflict", "Conflict" },
    [KG_TOO_LARGE] = { 413, "/problems/too-large", "Too large" },
    [KG_INTERNAL_FAILURE] = { 500, "/problems/internal", "Internal failure" },
    [KG_UNAVAILABLE] = { 503, "/problems/unavailable", "Try again later" },
    [KG_DISK_FULL] = { 507, "/problems/disk-full", "The server's disk is full" },
};

struct kg_reply kg_reply_empty(unsigned status)
{
    return (struct kg_reply){ .status = status };
}

struct kg_reply kg_reply_body(unsigned status, const char *media_type, struct kg_buffer *body)
{
    struct kg_reply reply = { .status = status, .media_type = media_type, .body = *body };

    *body = (struct kg_buffer){ 0 };
    return reply;
}

struct kg_reply kg_reply_json(unsigned status, json_t *json)
{
    struct kg_buffer body = { 0 };

    kg_json_append(&body, json);
    kg_buffer_putc(&body, '\n');
    return kg_reply_body(status, "application/json", &body);
}

struct kg_reply kg_reply_list(json_t *items, const char *next)
{
    return kg_reply_json(200, json_pack("{so ss?}", "items", items, "next", next));
}

struct kg_reply kg_reply_problem(struct kg_request *req, enum kg_problem problem,
                                 const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *detail = kg_arena_vprintf(req->arena, format, arguments);
    va_end(arguments);
    return (struct kg_reply){ .status = problems[problem].status,
                              .problem = problem,
                              .detail = kg_text_sanitise(req->arena, detail, strlen(detail)) };
}

struct kg_reply kg_reply_failure(struct kg_request *req, const char *doing)
{
    int code = errno;

    kg_log("%s: %s", doing, strerrordesc_np(code));
    if (code == ENOSPC || code == EDQUOT || code == EFBIG)
        return kg_reply_problem(req, KG_DISK_FULL, "the server's disk is full; nothing was stored");
    return kg_reply_problem(req, KG_INTERNAL_FAILURE, "%s failed; see the daemon's log", doing);
}

const char *kg_reply_title(const struct kg_reply *reply)
{
    return problems[reply->problem].title;
}

void kg_reply_write_problem(const struct kg_request *req, struct kg_reply *reply)
{
    struct kg_buffer instance = { 0 };

    kg_text_append_url(&instance, req->path, "/");
    kg_json_append(&reply->body,
                   json_pack("{ss ss si ss ss}", "type", problems[reply->problem].type, "title",
                             kg_reply_title(reply), "status", (int)reply->status, "detail",
                             reply->detail, "instance", kg_buffer_finish(&instance, req->arena)));
    kg_buffer_putc(&reply->body, '\n');
    reply->media_type = "application/problem+json";
}

json_t *kg_reply_id(int64_t id)
{
    return id ? json_integer(id) : json_null();
}

json_t *kg_reply_time(int64_t seconds)
{
    struct kg_arena arena = { 0 };
    json_t *time =
        seconds == KG_NO_TIME ? json_null() : json_string(kg_clock_format(&arena, seconds));

    kg_arena_free(&arena);
    return time;
}
