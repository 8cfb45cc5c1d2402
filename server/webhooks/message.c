#include "server/webhooks/private.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "server/branch_state.h"
#include "server/http/reply.h"
#include "validators/base/clock.h"
#include "validators/report/html_text.h"
#include "validators/report/json.h"

enum { NAME_BYTES = 100 };

/* Whether neither Slack nor Mattermost reads a meaning into this byte, where it stands. */
static bool is_inert(const unsigned char *text, size_t at)
{
    unsigned char next = text[at + 1];

    switch (text[at]) {
    case '_':
        return at > 0 && isalnum(text[at - 1]) && isalnum(next);
    case ':':
        return next == ' ';
    case '.': /* Both turn a host's name into a link. */
        return !next || next == ' ' || (at > 0 && isdigit(text[at - 1]) && isdigit(next));
    default:
        return text[at] >= 0x80 || isalnum(text[at]) || strchr(" ,;'\"()+-/=%?", text[at]);
    }
}

/* The two have no escape in common, so a sign that could mention, link or format is replaced by
 * one that looks like it: a one-dot leader, or else its full-width form. */
static const char *neutralise(const char *text, struct kg_arena *arena)
{
    const unsigned char *bytes = (const unsigned char *)kg_text_printable(arena, text);
    struct kg_buffer out = { 0 };

    for (size_t i = 0; bytes[i]; i++) {
        unsigned sign = bytes[i] == '.' ? 0x2024 : 0xfee0U + bytes[i];
        if (is_inert(bytes, i))
            kg_buffer_putc(&out, (char)bytes[i]);
        else
            kg_buffer_printf(&out, "%c%c%c", 0xe0 | sign >> 12, 0x80 | (sign >> 6 & 0x3f),
                             0x80 | (sign & 0x3f));
    }
    return kg_buffer_finish(&out, arena);
}

static const char *url_of(const struct kg_webhook_event *event, const char *address,
                          struct kg_arena *arena)
{
    struct kg_buffer url = { 0 };

    if (event->alert && event->run)
        return kg_arena_printf(arena, "%s/alerts/%" PRId64, address, event->alert);
    if (event->run)
        return kg_arena_printf(arena, "%s/runs/%" PRId64, address, event->run);
    /* Only letters and digits stay, so that no part of the name can end the link or start one. */
    kg_buffer_printf(&url, "%s/%s?project=", address, event->alert ? "alerts" : "");
    for (const unsigned char *byte = (const unsigned char *)event->project; *byte; byte++)
        kg_buffer_printf(&url, isalnum(*byte) || *byte == '-' ? "%c" : "%%%02X", *byte);
    return kg_buffer_finish(&url, arena);
}

static const char *summary_of(const struct kg_webhook_event *event, struct kg_arena *arena)
{
    if (event->alert)
        return kg_arena_printf(arena,
                               kg_text_equal(event->state, "open") ? "has a new alert, %" PRId64
                                                                   : "has resolved alert %" PRId64,
                               event->alert);
    if (kg_text_equal(event->state, kg_state_name(KG_STATE_ERROR)))
        return "has an error";
    if (kg_text_equal(event->state, kg_state_name(KG_STATE_NO_RUNS)))
        return "has no runs";
    return kg_arena_printf(arena, "is %s", event->state);
}

static const char *text_of(const struct kg_webhook_event *event, const char *url,
                           struct kg_arena *arena)
{
    return kg_arena_printf(arena, "kernelgate: %s (%s) %s.%s%s %s",
                           neutralise(kg_html_clip(arena, event->project, NAME_BYTES), arena),
                           neutralise(kg_html_clip(arena, event->branch, NAME_BYTES), arena),
                           summary_of(event, arena), *event->detail ? " " : "",
                           neutralise(event->detail, arena), url);
}

const char *kg_webhook_message(const struct kg_webhook_event *event, const char *address,
                               struct kg_arena *arena)
{
    const char *url = url_of(event, address, arena);
    bool has_state = !kg_text_equal(event->state, kg_state_name(KG_STATE_NO_RUNS));
    struct kg_buffer body = { 0 };

    kg_json_append(
        &body, json_pack("{sI ss so ss ss ss? so so ss ss}", "id", (json_int_t)event->id, "event",
                         event->alert ? "alert" : "state", "time", kg_reply_time(event->created),
                         "project", event->project, "branch", event->branch, "state",
                         has_state ? event->state : NULL, "alert", kg_reply_id(event->alert), "run",
                         kg_reply_id(event->run), "url", url, "text", text_of(event, url, arena)));
    return kg_buffer_finish(&body, arena);
}
