#include "server/webhooks/receivers.h"

#include <curl/curl.h>
#include <string.h>
#include <strings.h>

#include "validators/input/tree.h"

/* A chat service's URL has about 100 bytes. */
enum { MAX_FILE_BYTES = 1 << 20 };

struct entry {
    const char *project, *url, *host;
};

static bool starts_as_url(const char *text)
{
    return strncasecmp(text, "http://", 7) == 0 || strncasecmp(text, "https://", 8) == 0;
}

static const char *host_of(const char *text, struct kg_arena *arena)
{
    CURLU *url = curl_url();
    char *host = NULL;

    if (curl_url_set(url, CURLUPART_URL, text, 0) == CURLUE_OK)
        curl_url_get(url, CURLUPART_HOST, &host, 0);
    const char *copy = kg_arena_strdup(arena, host);
    curl_free(host);
    curl_url_cleanup(url);
    return copy;
}

/* A URL may hold "=" too, so the project ends only where one follows. */
static bool parse(const char *text, struct entry *entry, struct kg_arena *arena,
                  struct kg_error *err)
{
    *entry = (struct entry){ .url = text };
    for (const char *equals = text; !starts_as_url(entry->url) && (equals = strchr(equals, '='));) {
        entry->project =
            kg_text_trim(arena, kg_arena_strndup(arena, text, (size_t)(equals - text)));
        entry->url = kg_text_trim(arena, ++equals);
    }
    if (starts_as_url(entry->url) && !kg_text_equal(entry->project, "") &&
        (entry->host = host_of(entry->url, arena)))
        return true;
    kg_error_set(err, "expected [PROJECT=]URL, with a URL that starts with https:// or http://");
    return false;
}

const char *kg_receivers_normalise(const char *value, struct kg_arena *arena, struct kg_error *err)
{
    struct entry unused;

    value = kg_text_trim(arena, value);
    return parse(value, &unused, arena, err) ? value : NULL;
}

static bool add(struct kg_receivers *receivers, const char *text, struct kg_arena *arena,
                struct kg_error *err)
{
    struct entry entry;
    size_t at = 0;

    if (!parse(text, &entry, arena, err))
        return false;
    while (at < receivers->count && strcmp(receivers->items[at].url, entry.url) != 0)
        at++;
    if (at == receivers->count)
        KG_PUSH(arena, receivers, (struct kg_receiver){ .url = entry.url, .host = entry.host });
    struct kg_receiver *receiver = &receivers->items[at];
    kg_digest_sha256_hex(receiver->digest, entry.url, strlen(entry.url));
    receiver->takes_all |= !entry.project;
    if (entry.project)
        KG_PUSH(arena, &receiver->projects,
                kg_text_sanitise(arena, entry.project, strlen(entry.project)));
    return true;
}

static enum kg_result add_file(struct kg_receivers *receivers, const char *path,
                               struct kg_arena *arena, struct kg_error *err)
{
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    struct kg_tree file = kg_tree_local(arena, path);
    struct kg_buffer text = { 0 };
    enum kg_result result = kg_tree_read(&file, ".", MAX_FILE_BYTES, &text, err);
    char *rest = kg_buffer_finish(&text, arena);

    /* The path is not quoted either, since a URL may have been given in its place. */
    if (result != KG_OK)
        return kg_error_set(err, "--webhook-file: %s", err->message);
    rest += kg_text_starts_with(rest, byte_order_mark) ? strlen(byte_order_mark) : 0;
    for (size_t number = 1; rest; number++) {
        const char *line = kg_text_trim(arena, strsep(&rest, "\n"));
        if (*line && *line != '#' && !add(receivers, line, arena, err))
            return kg_error_set(err, "--webhook-file, line %zu: %s", number, err->message);
    }
    return KG_OK;
}

enum kg_result kg_receivers_read(const struct kg_texts *flags, const char *file,
                                 struct kg_arena *arena, struct kg_receivers *receivers,
                                 struct kg_error *err)
{
    *receivers = (struct kg_receivers){ 0 };
    for (size_t i = 0; i < flags->count; i++) {
        if (!add(receivers, flags->items[i], arena, err))
            return KG_FAILED;
    }
    return file ? add_file(receivers, file, arena, err) : KG_OK;
}
