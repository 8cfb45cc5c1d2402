#include "server/api/waivers.h"

#include <inttypes.h>
#include <string.h>

#include "server/api/runs.h"
#include "server/http/access.h"
#include "server/http/parameters.h"
#include "server/store/state/waiving.h"
#include "validators/base/clock.h"
#include "validators/base/path.h"

const char *kg_waivers_state(const struct kg_waiver *waiver)
{
    if (waiver->withdrawn != KG_NO_TIME)
        return "withdrawn";
    return waiver->expired ? "expired" : waiver->stale ? "stale" : "active";
}

static json_t *waiver_to_json(const struct kg_waiver *waiver)
{
    return json_pack("{sI ss ss ss ss? so so ss sb sb so ss? so so ss? ss?}", "id",
                     (json_int_t)waiver->id, "project", waiver->project, "fingerprint",
                     waiver->fingerprint, "reason", waiver->reason, "author", waiver->author,
                     "created", kg_reply_time(waiver->created), "expires",
                     kg_reply_time(waiver->expires), "state", kg_waivers_state(waiver), "expired",
                     waiver->expired, "stale", waiver->stale, "count", kg_reply_id(waiver->count),
                     "severity", waiver->severity, "group", kg_reply_id(waiver->group), "withdrawn",
                     kg_reply_time(waiver->withdrawn), "withdrawn_by", waiver->withdrawn_by, "rule",
                     waiver->rule);
}

static json_t *waivers_to_json(const struct kg_waivers *waivers, size_t limit)
{
    json_t *items = json_array();

    for (size_t i = 0; i < waivers->count && i < limit; i++)
        json_array_append_new(items, waiver_to_json(&waivers->items[i]));
    return items;
}

static struct kg_reply list_waivers(struct kg_request *req)
{
    struct kg_waiver_filter filter = { .project = kg_request_project(req),
                                       .group = kg_request_integer(req, "group", 0),
                                       .fingerprint = kg_request_text(req, "fingerprint") };
    struct kg_page page = kg_request_page(req);
    struct kg_waivers found = kg_store_list_waivers(req->store, &filter, &page, req->arena);

    return kg_reply_list(waivers_to_json(&found, page.limit),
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

static struct kg_reply check_terms(struct kg_request *req, struct kg_waiver *waiver)
{
    waiver->author = req->caller.name;
    if (!*waiver->project || strlen(waiver->project) > KG_MAX_LABEL_BYTES)
        return kg_reply_problem(req, KG_BAD_REQUEST, "project must have 1 to %d bytes",
                                KG_MAX_LABEL_BYTES);
    if (!waiver->reason[strspn(waiver->reason, " \t\r\n")] ||
        strlen(waiver->reason) > KG_MAX_TEXT_BYTES)
        return kg_reply_problem(req, KG_BAD_REQUEST, "reason must say why, in at most %d bytes",
                                KG_MAX_TEXT_BYTES);
    if (waiver->expires != KG_NO_TIME && waiver->expires <= kg_clock_now())
        return kg_reply_problem(req, KG_BAD_REQUEST,
                                "expires lies in the past, so the waiver would never apply");
    return kg_access_admit_project(req, waiver->project);
}

static struct kg_reply refusal_for(struct kg_request *req, enum kg_waiving outcome)
{
    if (outcome == KG_ALREADY_WAIVED)
        return kg_reply_problem(
            req, KG_CONFLICT,
            "that is waived already; to change the terms, withdraw its waiver first");
    if (outcome == KG_CANNOT_BE_WAIVED)
        return kg_reply_problem(req, KG_BAD_REQUEST,
                                "findings of this rule cannot be waived; remove the cause");
    return kg_reply_empty(0);
}

static struct kg_reply waive_fingerprint(struct kg_request *req, struct kg_waiver *waiver)
{
    size_t hex_digits = strspn(waiver->fingerprint, "0123456789abcdef");
    struct kg_reply refusal = check_terms(req, waiver);

    if (refusal.status)
        return refusal;
    if (hex_digits != KG_SHA256_HEX_SIZE - 1 || waiver->fingerprint[hex_digits])
        return kg_reply_problem(req, KG_BAD_REQUEST,
                                "fingerprint must be a finding's 64 hexadecimal digits");
    return refusal_for(req, kg_store_add_waiver(req->store, waiver));
}

struct kg_reply kg_waivers_add_for_finding(struct kg_request *req, struct kg_waiver *waiver,
                                           struct kg_finding *finding)
{
    struct kg_reply refusal = check_terms(req, waiver);

    return refusal.status
               ? refusal
               : refusal_for(req, kg_store_waive_findings(req->store, waiver,
                                                          &(struct kg_findings){ finding, 1, 1 },
                                                          false));
}

struct kg_reply kg_waivers_add_for_run(struct kg_request *req, struct kg_waiver *waiver, int64_t id,
                                       const struct kg_finding_filter *filter)
{
    struct kg_findings matching = { 0 };
    struct kg_reply refusal;
    struct kg_run run;

    if (!kg_runs_find_ended(req, id, &run, &refusal))
        return refusal;
    if (waiver->project && strcmp(waiver->project, run.project) != 0)
        return kg_reply_problem(req, KG_BAD_REQUEST, "run %" PRId64 " is of another project", id);
    waiver->project = run.project;
    if ((refusal = check_terms(req, waiver)).status)
        return refusal;

    struct kg_report *report = kg_store_get_report(req->store, &run, KG_WITH_FINDINGS);
    for (size_t i = 0; i < report->findings.count; i++) {
        if (kg_finding_filter_matches(&report->findings.items[i], filter))
            KG_PUSH(req->arena, &matching, report->findings.items[i]);
    }
    refusal = matching.count
                  ? refusal_for(req, kg_store_waive_findings(req->store, waiver, &matching, true))
                  : kg_reply_problem(req, KG_BAD_REQUEST,
                                     "no finding of run %" PRId64 " has that rule and path", id);
    kg_report_free(report);
    return refusal;
}

static bool read_expiry(struct kg_request *req, const json_t *given, int64_t *expires)
{
    const char *text = json_is_integer(given)
                           ? kg_arena_printf(req->arena, "%lld", json_integer_value(given))
                           : json_string_value(given);

    *expires = KG_NO_TIME;
    return !given || json_is_null(given) || (text && kg_clock_parse(text, expires));
}

static struct kg_reply reply_with_group(struct kg_request *req, const struct kg_waiver *made)
{
    int64_t group = made->group;
    struct kg_waivers found =
        kg_store_list_waivers(req->store, &(struct kg_waiver_filter){ .group = group },
                              &(struct kg_page){ .limit = KG_MAX_FINDINGS }, req->arena);

    kg_request_set_header(req, "Location",
                          kg_arena_printf(req->arena, KG_API "/waivers?group=%" PRId64, group));
    return kg_reply_json(201, json_pack("{sI sI so}", "group", (json_int_t)group, "already_waived",
                                        (json_int_t)made->already_waived, "items",
                                        waivers_to_json(&found, found.count)));
}

/* A script does not see what it waives, so its path is never taken for a short form. */
static const char *from_the_top(struct kg_request *req, const char *given)
{
    const char *path = kg_path_normalise(req->arena, given ? given : ".");

    return strcmp(path, ".") == 0 ? NULL : kg_arena_printf(req->arena, "./%s", path);
}

static struct kg_reply post_waiver(struct kg_request *req)
{
    struct kg_waiver waiver = { 0 };
    struct kg_finding_filter filter = { 0 };
    json_t *expires = NULL;
    json_error_t failure;
    json_int_t run = 0;

    if (json_unpack_ex(req->json, &failure, JSON_STRICT, "{s?s s?s s?I s?s s?s ss s?o}", "project",
                       &waiver.project, "fingerprint", &waiver.fingerprint, "run", &run, "rule",
                       &filter.rule, "path", &filter.path, "reason", &waiver.reason, "expires",
                       &expires) != 0)
        return kg_reply_problem(req, KG_BAD_REQUEST,
                                "expected reason, and fingerprint or run; optionally project, "
                                "expires, rule and path: %s",
                                failure.text);
    waiver.project = waiver.project ? kg_text_trim(req->arena, waiver.project) : NULL;
    if (waiver.fingerprint ? run || filter.rule || filter.path : !run)
        return kg_reply_problem(req, KG_BAD_REQUEST,
                                "give either fingerprint, or run with an optional rule and path");
    if (!read_expiry(req, expires, &waiver.expires))
        return kg_reply_problem(req, KG_BAD_REQUEST,
                                "expires must be a time, a date or Unix seconds");
    if (run) {
        filter.path = from_the_top(req, filter.path);
        struct kg_reply refusal = kg_waivers_add_for_run(req, &waiver, run, &filter);
        return refusal.status ? refusal : reply_with_group(req, &waiver);
    }
    if (!waiver.project)
        waiver.project = req->caller.project ? req->caller.project : "default";
    struct kg_reply refusal = waive_fingerprint(req, &waiver);
    if (refusal.status)
        return refusal;
    kg_request_set_header(req, "Location",
                          kg_arena_printf(req->arena, KG_API "/waivers/%" PRId64, waiver.id));
    return reply_with_waiver(req, 201, waiver.id);
}

struct kg_reply kg_waivers_withdraw(struct kg_request *req)
{
    struct kg_waiver_filter filter = { req->id, kg_request_integer(req, "group", 0),
                                       .project = req->caller.project };

    if (kg_store_withdraw_waivers(req->store, &filter, req->caller.name))
        return kg_reply_empty(204);
    return kg_reply_problem(req, KG_UNKNOWN_RESOURCE, "there is no %s %" PRId64 " to withdraw",
                            req->id ? "waiver" : "group", req->id ? req->id : filter.group);
}

static const struct kg_option group_parameters[] = {
    { "group", KG_OPTION_INTEGER, "The `group` of waivers that were made together.",
      .required = true },
    { 0 },
};

static const struct kg_option parameters[] = {
    KG_PROJECT_PARAMETER,
    { "fingerprint", .help = "Only this fingerprint." },
    { "group", KG_OPTION_INTEGER, .help = "Only those that were made together." },
    KG_LIMIT_PARAMETER,
    KG_CURSOR_PARAMETER,
    { 0 },
};

const struct kg_route kg_waiver_routes[] = {
    { "GET", KG_API "/waivers", KG_READ, "List waivers", parameters,
      .answers = { { 200, "Waiver", "Newest first.", true } }, .handle = list_waivers },
    { "POST", KG_API "/waivers", KG_ADMIN,
      "Waive a finding, or those of a run, on every branch of a project", .body = KG_JSON_BODY,
      .body_schema = "NewWaiver",
      .answers = { { 201, "NewWaivers", "It applies to runs that end from now on." } },
      .handle = post_waiver },
    { "GET", KG_API "/waivers/{id}", KG_READ, "Read a waiver",
      .answers = { { 200, "Waiver", "The waiver." } }, .handle = get_waiver },
    { "DELETE", KG_API "/waivers/{id}", KG_ADMIN, "Withdraw a waiver",
      .answers = { { 204, NULL, "It no longer applies, and stays on record." } },
      .handle = kg_waivers_withdraw },
    { "DELETE", KG_API "/waivers", KG_ADMIN, "Withdraw a group of waivers", group_parameters,
      .answers = { { 204, NULL, "They no longer apply, and stay on record." } },
      .handle = kg_waivers_withdraw },
    { 0 },
};
