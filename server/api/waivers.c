#include "server/api/waivers.h"

#include <inttypes.h>
#include <string.h>

#include "server/http/access.h"
#include "server/http/parameters.h"
#include "validators/base/clock.h"

static json_t *waiver_to_json(const struct kg_waiver *waiver)
{
    return json_pack("{sI ss ss ss ss? so so ss sb sb}", "id", (json_int_t)waiver->id, "project",
                     waiver->project, "fingerprint", waiver->fingerprint, "reason", waiver->reason,
                     "author", waiver->author, "created", kg_reply_time(waiver->created), "expires",
                     kg_reply_time(waiver->expires), "state",
                     waiver->expired ? "expired"
                     : waiver->stale ? "stale"
                                     : "active",
                     "expired", waiver->expired, "stale", waiver->stale);
}

static struct kg_reply list_waivers(struct kg_request *req)
{
    struct kg_waiver_filter filter = { .project = kg_request_project(req),
                                       .fingerprint = kg_request_text(req, "fingerprint") };
    struct kg_page page = kg_request_page(req);
    struct kg_waivers found = kg_store_list_waivers(req->store, &filter, &page, req->arena);
    json_t *items = json_array();

    for (size_t i = 0; i < found.count && i < page.limit; i++)
        json_array_append_new(items, waiver_to_json(&found.items[i]));
    return kg_reply_list(items,
                         found.count > page.limit
                             ? kg_cursor_format(req->arena, found.items[page.limit - 1].id, 0)
                             : NULL);
}

static struct kg_reply no_such_waiver(struct kg_request *req, int64_t id)
{
    return kg_reply_problem(req, KG_UNKNOWN_RESOURCE, "there is no waiver %" PRId64, id);
}

static struct kg_reply reply_with_waiver(struct kg_request *req, unsigned status, int64_t id)
{
    struct kg_waiver_filter filter = { .id = id, .project = req->caller.project };
    struct kg_waivers found =
        kg_store_list_waivers(req->store, &filter, &(struct kg_page){ .limit = 1 }, req->arena);

    return found.count ? kg_reply_json(status, waiver_to_json(&found.items[0]))
                       : no_such_waiver(req, id);
}

static struct kg_reply get_waiver(struct kg_request *req)
{
    return reply_with_waiver(req, 200, req->id);
}

struct kg_reply kg_waivers_add(struct kg_request *req, struct kg_waiver *waiver)
{
    size_t hex_digits = strspn(waiver->fingerprint, "0123456789abcdef");
    struct kg_reply refusal = kg_access_admit_project(req, waiver->project);

    if (refusal.status)
        return refusal;
    if (!*waiver->project || strlen(waiver->project) > KG_MAX_LABEL_BYTES)
        return kg_reply_problem(req, KG_BAD_REQUEST, "project must have 1 to %d bytes",
                                KG_MAX_LABEL_BYTES);
    if (hex_digits != KG_SHA256_HEX_SIZE - 1 || waiver->fingerprint[hex_digits])
        return kg_reply_problem(req, KG_BAD_REQUEST,
                                "fingerprint must be a finding's 64 hexadecimal digits");
    if (!waiver->reason[strspn(waiver->reason, " \t\r\n")] ||
        strlen(waiver->reason) > KG_MAX_TEXT_BYTES)
        return kg_reply_problem(req, KG_BAD_REQUEST, "reason must say why, in at most %d bytes",
                                KG_MAX_TEXT_BYTES);
    waiver->author = req->caller.name;
    waiver->id = kg_store_add_waiver(req->store, waiver);
    return waiver->id
               ? kg_reply_empty(0)
               : kg_reply_problem(req, KG_BAD_REQUEST,
                                  "findings of this rule cannot be waived; remove the cause");
}

static bool read_expiry(struct kg_request *req, const json_t *given, int64_t *expires)
{
    const char *text = json_is_integer(given)
                           ? kg_arena_printf(req->arena, "%lld", json_integer_value(given))
                           : json_string_value(given);

    *expires = KG_NO_TIME;
    return !given || json_is_null(given) || (text && kg_clock_parse(text, expires));
}

static struct kg_reply post_waiver(struct kg_request *req)
{
    struct kg_waiver waiver = { .project = req->caller.project ? req->caller.project : "default" };
    json_t *expires = NULL;
    json_error_t failure;

    if (json_unpack_ex(req->json, &failure, JSON_STRICT, "{s?s ss ss s?o}", "project",
                       &waiver.project, "fingerprint", &waiver.fingerprint, "reason",
                       &waiver.reason, "expires", &expires) != 0)
        return kg_reply_problem(req, KG_BAD_REQUEST,
                                "expected project, fingerprint, reason and optionally expires: %s",
                                failure.text);
    if (!read_expiry(req, expires, &waiver.expires))
        return kg_reply_problem(req, KG_BAD_REQUEST,
                                "expires must be a time, a date or Unix seconds");
    struct kg_reply refusal = kg_waivers_add(req, &waiver);
    if (refusal.status)
        return refusal;
    kg_request_set_header(req, "Location",
                          kg_arena_printf(req->arena, KG_API "/waivers/%" PRId64, waiver.id));
    return reply_with_waiver(req, 201, waiver.id);
}

static struct kg_reply delete_waiver(struct kg_request *req)
{
    return kg_store_delete_waiver(req->store, req->id, req->caller.project)
               ? kg_reply_empty(204)
               : no_such_waiver(req, req->id);
}

static const struct kg_option parameters[] = {
    KG_PROJECT_PARAMETER,
    { "fingerprint", .help = "Only this fingerprint." },
    KG_LIMIT_PARAMETER,
    KG_CURSOR_PARAMETER,
    { 0 },
};

const struct kg_route kg_waiver_routes[] = {
    { "GET", KG_API "/waivers", KG_READ, "List waivers", parameters,
      .answers = { { 200, "Waiver", "Newest first.", true } }, .handle = list_waivers },
    { "POST", KG_API "/waivers", KG_ADMIN, "Waive a finding on every branch of a project",
      .body = KG_JSON_BODY, .body_schema = "NewWaiver",
      .answers = { { 201, "Waiver", "It applies to runs that end from now on." } },
      .handle = post_waiver },
    { "GET", KG_API "/waivers/{id}", KG_READ, "Read a waiver",
      .answers = { { 200, "Waiver", "The waiver." } }, .handle = get_waiver },
    { "DELETE", KG_API "/waivers/{id}", KG_ADMIN, "Withdraw a waiver",
      .answers = { { 204, NULL, "It is gone." } }, .handle = delete_waiver },
    { 0 },
};
