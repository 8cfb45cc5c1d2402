/* Style sheets, scripts and the icon. */
#include <string.h>

#include "server/pages/private.h"
#include "validators/base/digest.h"

static const struct {
    const char *ending, *media_type;
} kinds[] = {
    { ".css", "text/css; charset=utf-8" },
    { ".js", "text/javascript; charset=utf-8" },
    { ".svg", "image/svg+xml" },
};

static struct kg_reply reply_with_file(struct kg_request *req, const struct kg_asset *file,
                                       const char *media_type)
{
    char digest[KG_SHA256_HEX_SIZE];
    struct kg_buffer body = { 0 };

    kg_digest_sha256_hex(digest, file->bytes, file->size);
    const char *tag = kg_arena_printf(req->arena, "\"%.16s\"", digest);
    kg_request_set_header(req, "ETag", tag);
    /* A browser may keep the file but must ask about it, so that an upgrade shows at once. */
    kg_request_set_header(req, "Cache-Control", "no-cache");
    if (kg_text_equal(kg_request_header(req, "If-None-Match"), tag))
        return kg_reply_empty(304);
    kg_buffer_append(&body, file->bytes, file->size);
    return kg_reply_body(200, media_type, &body);
}

struct kg_reply kg_pages_static_file(struct kg_request *req)
{
    for (const struct kg_asset *file = kg_static_files; file->name; file++) {
        for (size_t i = 0; i < KG_COUNT(kinds) && strcmp(file->name, req->name) == 0; i++) {
            if (kg_text_ends_with(file->name, kinds[i].ending))
                return reply_with_file(req, file, kinds[i].media_type);
        }
    }
    return kg_reply_problem(req, KG_UNKNOWN_RESOURCE, "there is nothing at %s", req->path);
}
