#include <inttypes.h>
#include <microhttpd.h>
#include <string.h>

#include "server/http/parameters.h"
#include "server/pages/private.h"

static void append_pair(struct kg_buffer *link, const char *name, const char *value)
{
    if (!value)
        return;
    kg_buffer_putc(link, strchr(link->data, '?') ? '&' : '?');
    kg_text_append_url(link, name, "");
    kg_buffer_putc(link, '=');
    kg_text_append_url(link, value, "/");
}

const char *kg_link_to(const struct kg_request *req, const char *path, const struct kg_pair *pairs)
{
    struct kg_buffer link = { 0 };

    kg_buffer_puts(&link, path);
    for (; pairs->name; pairs++)
        append_pair(&link, pairs->name, pairs->value);
    return kg_buffer_finish(&link, req->arena);
}

static bool is_among(const struct kg_pair *pairs, const char *name)
{
    while (pairs->name && strcmp(pairs->name, name) != 0)
        pairs++;
    return pairs->name;
}

const char *kg_link_here(const struct kg_request *req, const struct kg_pair *changes)
{
    struct kg_buffer link = { 0 };

    kg_text_append_url(&link, req->path, "/");
    for (size_t i = 0; i < req->parameters.count; i++) {
        const struct kg_pair *given = &req->parameters.items[i];
        if (!is_among(changes, given->name) && strcmp(given->name, "cursor") != 0)
            append_pair(&link, given->name, given->value);
    }
    return kg_link_to(req, kg_buffer_finish(&link, req->arena), changes);
}

static enum MHD_Result take_argument(void *link, enum MHD_ValueKind kind, const char *name,
                                     const char *value)
{
    (void)kind;
    append_pair(link, name, value && *value ? value : NULL);
    return MHD_YES;
}

const char *kg_link_asked(const struct kg_request *req)
{
    struct kg_buffer link = { 0 };

    if (req->mistake.page)
        return req->mistake.page;
    kg_text_append_url(&link, req->path, "/");
    size_t path_length = link.length;
    MHD_get_connection_values(req->connection, MHD_GET_ARGUMENT_KIND, take_argument, &link);
    /* Forms send this address back as `next`, and a longer one would be refused there. */
    if (link.length > KG_MAX_TEXT_BYTES)
        kg_buffer_truncate(&link, path_length);
    return kg_buffer_finish(&link, req->arena);
}

const char *kg_link_id(const struct kg_request *req, const char *folder, int64_t id)
{
    return kg_arena_printf(req->arena, "%s/%" PRId64, folder, id);
}

struct kg_reply kg_link_redirect(struct kg_request *req, const char *link)
{
    struct kg_buffer location = { 0 };

    /* Browsers read a backslash as a slash and skip tabs, so those are encoded too. */
    kg_text_append_url(&location, link && link[0] == '/' && link[1] != '/' ? link : "/", "/?&=%#+");
    kg_request_set_header(req, "Location", kg_buffer_finish(&location, req->arena));
    return kg_reply_empty(303);
}
