#include "server/api/runs.h"

#include <inttypes.h>

#include "server/background.h"
#include "server/history/corrections.h"
#include "server/history/diff.h"
#include "server/jobs/dispatcher.h"
#include "server/store/history/sweep.h"
#include "server/store/runs/findings.h"
#include "validators/report/json.h"

bool kg_runs_find(struct kg_request *req, int64_t id, struct kg_run *run, struct kg_reply *refusal)
{
    if (kg_store_get_run(req->store, id, req->caller.project, req->arena, run))
        return true;
    *refusal = kg_reply_problem(req, KG_UNKNOWN_RESOURCE, "there is no run %" PRId64, id);
    return false;
}

void kg_runs_wait(struct kg_request *req, int64_t run, int64_t seconds)
{
    struct kg_error unused;

    if (kg_store_failure(req->store))
        return;
    kg_store_release(req->store, &unused);
    if (seconds > 0)
        kg_dispatcher_wait(req->daemon->dispatcher, run, seconds);
    req->store = kg_store_acquire(req->daemon->database);
    kg_store_begin_read(req->store);
}

struct kg_reply kg_runs_reply(struct kg_request *req, unsigned status, const struct kg_run *run)
{
    struct kg_format_options options = { .path_prefix = kg_request_text(req, "path-prefix"),
                                         .checker_named = run->checker_named };
    /* In any other format, a run with no findings yet would read as clean. */
    const char *name = kg_run_has_ended(run) ? kg_request_text(req, "format") : NULL;
    struct kg_error unused;
    const struct kg_format *format = kg_format_find(name ? name : "json", &unused);
    struct kg_report *report = kg_store_get_report(req->store, run, KG_WITH_FINDINGS);
    struct kg_buffer body = { 0 };

    format->write(report, &options, &body);
    kg_report_free(report);
    /* The single-file report carries its own style. */
    if (kg_text_equal(name, "html"))
        kg_request_set_header(req, "Content-Security-Policy",
                              "default-src 'none'; style-src 'unsafe-inline'; img-src data:");
    return kg_reply_body(status, format->media_type, &body);
}

static json_t *head_of(struct kg_request *req, const struct kg_run *run)
{
    struct kg_report *report = kg_store_get_report(req->store, run, KG_WITHOUT_FINDINGS);
    json_t *head = kg_json_report_head(report);

    kg_report_free(report);
    return head;
}

struct kg_run_filter kg_runs_filter(const struct kg_request *req)
{
    return (struct kg_run_filter){
        .project = kg_request_project(req),
        .branch = kg_request_text(req, "branch"),
        .checker = kg_request_text(req, "checker"),
        .suite = kg_request_text(req, "suite"),
        .commit = kg_request_text(req, "commit"),
        .testbed = kg_request_text(req, "testbed"),
        .status = kg_request_text(req, "status"),
        .from = kg_request_time(req, "from"),
        .to = kg_request_time(req, "to"),
    };
}

static struct kg_reply list_runs(struct kg_request *req)
{
    struct kg_run_filter filter = kg_runs_filter(req);
    struct kg_page page = kg_request_page(req);
    struct kg_runs runs = kg_store_list_runs(req->store, &filter, &page, req->arena);
    json_t *items = json_array();

    for (size_t i = 0; i < runs.count && i < page.limit; i++)
        json_array_append_new(items, head_of(req, &runs.items[i]));
    const struct kg_run *last = runs.count > page.limit ? &runs.items[page.limit - 1] : NULL;
    return kg_reply_list(items, last ? kg_cursor_format(req->arena, last->time, last->id) : NULL);
}

static struct kg_reply get_run(struct kg_request *req)
{
    int64_t seconds = kg_request_integer(req, "wait", 0);
    struct kg_reply refusal;
    struct kg_run run;

    if (!kg_runs_find(req, req->id, &run, &refusal))
        return refusal;
    if (seconds > 0) {
        kg_runs_wait(req, run.id, seconds);
        if (!kg_runs_find(req, req->id, &run, &refusal))
            return refusal;
    }
    return kg_runs_reply(req, 200, &run);
}

static json_t *findings_to_json(const struct kg_findings *findings, bool only_new)
{
    json_t *items = json_array();

    for (size_t i = 0; i < findings->count; i++) {
        if (!only_new || findings->items[i].is_new)
            json_array_append_new(items, kg_json_report_finding(&findings->items[i], true));
    }
    return items;
}

bool kg_runs_find_ended(struct kg_request *req, int64_t id, struct kg_run *run,
                        struct kg_reply *refusal)
{
    if (!kg_runs_find(req, id, run, refusal))
        return false;
    *refusal = kg_reply_problem(req, KG_CONFLICT, "run %" PRId64 " has not ended yet", id);
    return kg_run_has_ended(run);
}

/* A whole stores no findings of its own, so a page of them is cut from its report. */
static struct kg_reply list_findings_of_parts(struct kg_request *req, const struct kg_run *whole,
                                              const struct kg_finding_filter *filter,
                                              struct kg_page page)
{
    struct kg_report *report = kg_store_get_report(req->store, whole, KG_WITH_FINDINGS);
    json_t *items = json_array();
    const char *next = NULL;

    for (size_t at = (size_t)page.cursor[0]; at < report->findings.count && !next; at++) {
        if (!kg_finding_filter_matches(&report->findings.items[at], filter))
            continue;
        if (json_array_size(items) == page.limit)
            next = kg_cursor_format(req->arena, (int64_t)at, 0);
        else
            json_array_append_new(items, kg_json_report_finding(&report->findings.items[at], true));
    }
    kg_report_free(report);
    return kg_reply_list(items, next);
}

static struct kg_reply list_findings(struct kg_request *req)
{
    struct kg_finding_filter filter = {
        .rule = kg_request_text(req, "rule"),
        .severity = kg_request_text(req, "severity"),
        .path = kg_request_path(req, "path"),
        .is_new = kg_request_text(req, "new"),
        .waived = kg_request_text(req, "waived"),
    };
    struct kg_page page = kg_request_page(req);
    struct kg_reply refusal;
    struct kg_run run;
    int64_t next;

    if (!kg_runs_find_ended(req, req->id, &run, &refusal))
        return refusal;
    if (run.part_count)
        return list_findings_of_parts(req, &run, &filter, page);
    struct kg_findings findings =
        kg_store_list_findings(req->store, run.id, &filter, &page, req->arena, &next);
    return kg_reply_list(findings_to_json(&findings, false),
                         next ? kg_cursor_format(req->arena, next, 0) : NULL);
}

static struct kg_reply get_diff(struct kg_request *req)
{
    struct kg_findings fixed = { 0 };
    struct kg_reply refusal;
    struct kg_run run, other = { 0 };

    if (!kg_runs_find_ended(req, req->id, &run, &refusal))
        return refusal;
    int64_t against = kg_request_integer(req, "against", run.baseline);
    if (against && !kg_runs_find_ended(req, against, &other, &refusal))
        return refusal;
    struct kg_report *report = kg_history_diff(req->store, &run, against, &fixed);
    json_t *diff = json_pack("{so so so}", "against", kg_reply_id(against), "new",
                             findings_to_json(&report->findings, true), "fixed",
                             findings_to_json(&fixed, false));
    kg_report_free(report);
    return kg_reply_json(200, diff);
}

static struct kg_reply patch_run(struct kg_request *req)
{
    struct kg_reply refusal;
    json_error_t failure;
    struct kg_run run;
    int excluded;

    if (!kg_runs_find_ended(req, req->id, &run, &refusal))
        return refusal;
    if (json_unpack_ex(req->json, &failure, JSON_STRICT, "{sb}", "excluded", &excluded) != 0)
        return kg_reply_problem(req, KG_BAD_REQUEST, "expected {\"excluded\": true or false}: %s",
                                failure.text);
    kg_history_exclude_run(req->store, run.id, excluded);
    kg_background_wake(req->daemon->alerts_thread);
    run.excluded = excluded;
    return kg_reply_json(200, head_of(req, &run));
}

static struct kg_reply delete_run(struct kg_request *req)
{
    struct kg_queued cancelled;
    struct kg_reply refusal;
    struct kg_run run, whole;

    if (!kg_runs_find(req, req->id, &run, &refusal))
        return refusal;
    if (run.part_of && kg_store_get_run(req->store, run.part_of, NULL, req->arena, &whole))
        return kg_reply_problem(req, KG_CONFLICT,
                                "run %" PRId64 " is a part of run %" PRId64
                                "; remove that, or exclude this one",
                                run.id, whole.id);
    kg_history_delete_run(req->store, run.id, req->arena, &cancelled);
    if (cancelled.spool)
        kg_dispatcher_cancel(req->daemon->dispatcher, &cancelled);
    kg_store_sweep(req->store);
    kg_background_wake(req->daemon->alerts_thread);
    return kg_reply_empty(204);
}

static const struct kg_option list_parameters[] = {
    KG_PROJECT_PARAMETER,
    { "branch", .help = "Only this branch." },
    { "checker", .help = "Only this checker." },
    { "suite", .help = "Only this suite." },
    { "commit", .help = "Only this commit. The first digits of a digest will do." },
    { "testbed", .help = "Only this testbed." },
    { "status", KG_OPTION_CHOICE, "Only this status.",
      .value_name = "passed|failed|error|queued|running" },
    { "from", KG_OPTION_TIME, .help = "Not before this time." },
    { "to", KG_OPTION_TIME, .help = "Not after this time, or this day." },
    KG_LIMIT_PARAMETER,
    KG_CURSOR_PARAMETER,
    { 0 },
};

static const struct kg_option get_parameters[] = {
    { "wait", KG_OPTION_INTEGER, "Seconds to wait for the run to end. Default: 0.",
      .max = KG_MAX_WAIT_SECONDS },
    KG_FORMAT_PARAMETERS,
    { 0 },
};

static const struct kg_option finding_parameters[] = {
    KG_FINDING_PARAMETERS,
    { "new", KG_OPTION_BOOLEAN, .help = "Only new findings, or only the others." },
    { "waived", KG_OPTION_BOOLEAN, .help = "Only waived findings, or only the others." },
    KG_LIMIT_PARAMETER,
    KG_CURSOR_PARAMETER,
    { 0 },
};

static const struct kg_option diff_parameters[] = {
    { "against", KG_OPTION_INTEGER, .help = "The other run. Default: this run's baseline." },
    { 0 },
};

const struct kg_route kg_run_routes[] = {
    { "GET", KG_API "/runs", KG_READ, "List runs", list_parameters,
      .answers = { { 200, "Run", "Newest first by `time`, without findings.", true } },
      .handle = list_runs },
    { "GET", KG_API "/runs/{id}", KG_READ, "Read a run", get_parameters,
      .answers = { { 200, "Run", "The run with its findings; always JSON until it has ended." } },
      .other_media_type = "*/*", .handle = get_run },
    { "PATCH", KG_API "/runs/{id}", KG_ADMIN,
      "Leave a run out of history and trends, or take it back", .body = KG_JSON_BODY,
      .body_schema = "RunPatch", .answers = { { 200, "Run", "The run, without findings." } },
      .handle = patch_run },
    { "DELETE", KG_API "/runs/{id}", KG_ADMIN, "Cancel or remove a run",
      .answers = { { 204, NULL, "It is gone." } }, .handle = delete_run },
    { "GET", KG_API "/runs/{id}/findings", KG_READ, "List a run's findings", finding_parameters,
      .answers = { { 200, "Finding", "In report order.", true } }, .handle = list_findings },
    { "GET", KG_API "/runs/{id}/diff", KG_READ, "Compare a run with another", diff_parameters,
      .answers = { { 200, "Diff", "What this run added, and what it fixed." } },
      .handle = get_diff },
    { 0 },
};
