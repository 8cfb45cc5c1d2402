#include "server/http/request.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>

#include "validators/base/clock.h"
#include "validators/base/path.h"

static const char *find(const struct kg_pairs *pairs, const char *name,
                        int (*compare)(const char *, const char *))
{
    for (size_t i = 0; i < pairs->count; i++) {
        if (compare(pairs->items[i].name, name) == 0)
            return pairs->items[i].value;
    }
    return NULL;
}

const char *kg_pairs_find(const struct kg_pairs *pairs, const char *name)
{
    return find(pairs, name, strcmp);
}

const char *kg_request_header(const struct kg_request *req, const char *name)
{
    return find(&req->headers, name, strcasecmp);
}

const char *kg_request_text(const struct kg_request *req, const char *name)
{
    return kg_pairs_find(&req->parameters, name);
}

const char *kg_request_path(const struct kg_request *req, const char *name)
{
    const char *text = kg_request_text(req, name);
    const char *path = kg_path_normalise(req->arena, text ? text : ".");

    if (!text || strcmp(path, ".") == 0)
        return NULL;
    return kg_text_starts_with(text, "./") ? kg_arena_printf(req->arena, "./%s", path) : path;
}

int64_t kg_request_integer(const struct kg_request *req, const char *name, int64_t absent)
{
    const char *text = kg_request_text(req, name);
    int64_t value;

    return text && kg_text_to_integer(text, 0, INT64_MAX, &value) ? value : absent;
}

int64_t kg_request_time(const struct kg_request *req, const char *name)
{
    const int64_t last_second_of_day = 24 * 3600 - 1;
    const char *text = kg_request_text(req, name);
    int64_t seconds;

    if (!text || !kg_clock_parse(text, &seconds))
        return KG_NO_TIME;
    return seconds + (kg_clock_is_date(text) && strcmp(name, "to") == 0 ? last_second_of_day : 0);
}

const char *kg_request_project(const struct kg_request *req)
{
    return req->caller.project ? req->caller.project : kg_request_text(req, "project");
}

const char *kg_cursor_format(struct kg_arena *arena, int64_t first, int64_t second)
{
    return kg_arena_printf(arena, "%" PRId64 ".%" PRId64, first, second);
}

static bool parse_cursor(const char *text, struct kg_arena *arena, int64_t cursor[2])
{
    struct kg_texts parts = kg_text_split(arena, text, ".");

    return parts.count == 2 && kg_text_to_integer(parts.items[0], 0, INT64_MAX, &cursor[0]) &&
           kg_text_to_integer(parts.items[1], 0, INT64_MAX, &cursor[1]);
}

const char *kg_cursor_normalise(const char *text, struct kg_arena *arena, struct kg_error *err)
{
    int64_t unused[2];

    if (parse_cursor(text, arena, unused))
        return text;
    kg_error_set(err, "expected the `next` of an earlier page");
    return NULL;
}

struct kg_page kg_request_page(const struct kg_request *req)
{
    const char *cursor = kg_request_text(req, "cursor");
    struct kg_page page = { .limit = (size_t)kg_request_integer(req, "limit", KG_DEFAULT_LIMIT) };

    page.has_cursor = cursor && parse_cursor(cursor, req->arena, page.cursor);
    return page;
}

bool kg_request_is_encrypted(const struct kg_request *req)
{
    return req->daemon->config->tls_cert ||
           kg_text_equal(kg_request_header(req, "X-Forwarded-Proto"), "https");
}

void kg_request_set_header(struct kg_request *req, const char *name, const char *value)
{
    KG_PUSH(req->arena, &req->reply_headers, (struct kg_pair){ name, value });
}
