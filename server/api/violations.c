#include "server/api/violations.h"

#include <inttypes.h>

#include "server/api/runs.h"
#include "validators/report/json.h"

static json_t *violation_to_json(const struct kg_violation *violation)
{
    json_t *json = json_pack(
        "{sI ss ss ss ss ss ss? ss sb sI sI so so sI}", "id", (json_int_t)violation->id, "project",
        violation->project, "branch", violation->branch, "checker", violation->checker, "suite",
        violation->suite, "narrowing", violation->narrowing, "testbed", violation->testbed, "state",
        violation->open ? "open" : "fixed", "waived", violation->finding.waived, "first_run",
        (json_int_t)violation->first_run, "last_run", (json_int_t)violation->last_run, "first_seen",
        kg_reply_time(violation->first_seen), "last_seen", kg_reply_time(violation->last_seen),
        "reopened", (json_int_t)violation->reopened);

    json_object_update_new(json, kg_json_report_finding(&violation->finding, false));
    return json;
}

struct kg_violation_filter kg_violations_filter(const struct kg_request *req)
{
    return (struct kg_violation_filter){
        .project = kg_request_project(req),
        .branch = kg_request_text(req, "branch"),
        .checker = kg_request_text(req, "checker"),
        .suite = kg_request_text(req, "suite"),
        .testbed = kg_request_text(req, "testbed"),
        .rule = kg_request_text(req, "rule"),
        .severity = kg_request_text(req, "severity"),
        .fingerprint = kg_request_text(req, "fingerprint"),
        .path = kg_request_path(req, "path"),
        .state = kg_request_text(req, "state"),
    };
}

static struct kg_reply list_violations(struct kg_request *req)
{
    struct kg_violation_filter filter = kg_violations_filter(req);
    struct kg_page page = kg_request_page(req);
    struct kg_violations found = kg_store_list_violations(req->store, &filter, &page, req->arena);
    json_t *items = json_array();

    for (size_t i = 0; i < found.count && i < page.limit; i++)
        json_array_append_new(items, violation_to_json(&found.items[i]));
    return kg_reply_list(items,
                         found.count > page.limit
                             ? kg_cursor_format(req->arena, found.items[page.limit - 1].id, 0)
                             : NULL);
}

bool kg_violations_find(struct kg_request *req, struct kg_violation *violation,
                        struct kg_reply *refusal)
{
    struct kg_violation_filter filter = { .id = req->id, .project = req->caller.project };
    struct kg_violations found =
        kg_store_list_violations(req->store, &filter, &(struct kg_page){ .limit = 1 }, req->arena);

    if (found.count)
        *violation = found.items[0];
    else
        *refusal =
            kg_reply_problem(req, KG_UNKNOWN_RESOURCE, "there is no violation %" PRId64, req->id);
    return found.count;
}

static struct kg_reply get_violation(struct kg_request *req)
{
    struct kg_violation violation;
    struct kg_reply refusal;

    if (!kg_violations_find(req, &violation, &refusal))
        return refusal;
    struct kg_events events = kg_store_list_events(req->store, violation.id, req->arena);
    json_t *json = violation_to_json(&violation), *items = json_array();
    for (size_t i = 0; i < events.count; i++) {
        const struct kg_event *event = &events.items[i];
        json_array_append_new(
            items, json_pack("{ss sI so ss?}", "kind", event->kind, "run", (json_int_t)event->run,
                             "time", kg_reply_time(event->time), "commit", event->commit));
    }
    json_object_set_new(json, "events", items);
    return kg_reply_json(200, json);
}

static const struct kg_option parameters[] = {
    KG_PROJECT_PARAMETER,
    { "branch", .help = "Only this branch." },
    { "checker", .help = "Only this checker." },
    { "suite", .help = "Only this suite." },
    { "testbed", .help = "Only this testbed." },
    KG_FINDING_PARAMETERS,
    { "fingerprint", .help = "Only this fingerprint." },
    { "state", KG_OPTION_CHOICE, "Only this state.", .value_name = "open|fixed" },
    KG_LIMIT_PARAMETER,
    KG_CURSOR_PARAMETER,
    { 0 },
};

const struct kg_route kg_violation_routes[] = {
    { "GET", KG_API "/violations", KG_READ, "List violations", parameters,
      .answers = { { 200, "Violation", "Newest first, without events.", true } },
      .handle = list_violations },
    { "GET", KG_API "/violations/{id}", KG_READ, "Read a violation's history",
      .answers = { { 200, "Violation", "The violation with its events." } },
      .handle = get_violation },
    { 0 },
};
