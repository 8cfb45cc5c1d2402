#include "server/api/projects.h"

#include <string.h>

#include "server/branch.h"
#include "server/jobs/dispatcher.h"
#include "server/metrics.h"
#include "server/store/history/projects.h"
#include "server/store/history/sweep.h"
#include "server/store/state/state.h"

const char *kg_projects_named(const struct kg_request *req)
{
    const char *name = kg_text_trim(req->arena, req->name);

    return !req->caller.project || strcmp(req->caller.project, name) == 0 ? name : NULL;
}

static json_t *project_to_json(struct kg_request *req, const char *name)
{
    struct kg_branch_state current = kg_store_get_state(req->store, name, NULL, req->arena);
    struct kg_project_counts counts = kg_store_count_project(req->store, name);

    return json_pack("{ss ss? ss? ss sI sI sI sI sI}", "name", name, "state",
                     current.state == KG_STATE_NO_RUNS ? NULL : kg_state_name(current.state),
                     "reason", kg_branch_state_reason(&current, req->arena), "default_branch",
                     current.branch, "runs", (json_int_t)counts.runs, "last_run",
                     (json_int_t)counts.last_run, "open_violations",
                     (json_int_t)counts.open_violations, "open_errors", (json_int_t)current.errors,
                     "open_alerts", (json_int_t)kg_store_count_open_alerts(req->store, name, NULL));
}

static struct kg_reply list_projects(struct kg_request *req)
{
    struct kg_texts names =
        kg_store_list_project_names(req->store, req->caller.project, req->arena);
    size_t start = (size_t)kg_request_page(req).cursor[0];
    size_t end = start + (size_t)kg_request_integer(req, "limit", KG_MAX_LIMIT);
    json_t *items = json_array();

    for (size_t i = start; i < end && i < names.count; i++)
        json_array_append_new(items, project_to_json(req, names.items[i]));
    return kg_reply_list(items,
                         end < names.count ? kg_cursor_format(req->arena, (int64_t)end, 0) : NULL);
}

/* NULL unless it has runs. */
static const char *find_project(struct kg_request *req)
{
    const char *name = kg_projects_named(req);

    return name && kg_store_list_project_names(req->store, name, req->arena).count ? name : NULL;
}

static struct kg_reply no_such_project(struct kg_request *req)
{
    return kg_reply_problem(req, KG_UNKNOWN_RESOURCE, "there is no such project");
}

static struct kg_reply get_project(struct kg_request *req)
{
    const char *name = find_project(req);

    return name ? kg_reply_json(200, project_to_json(req, name)) : no_such_project(req);
}

struct kg_reply kg_projects_choose_branch(struct kg_request *req, const char *project,
                                          const char *branch)
{
    if ((req->caller.project && strcmp(req->caller.project, project) != 0) ||
        kg_store_list_project_names(req->store, project, req->arena).count == 0)
        return no_such_project(req);
    if (branch && kg_branch_is_pull_request(branch))
        return kg_reply_problem(req, KG_BAD_REQUEST, "default_branch cannot be a pull request");
    kg_store_set_default_branch(req->store, project, branch);
    return kg_reply_empty(0);
}

static struct kg_reply patch_project(struct kg_request *req)
{
    const char *name = find_project(req);
    json_error_t failure;
    json_t *value;

    if (!name)
        return no_such_project(req);
    if (json_unpack_ex(req->json, &failure, JSON_STRICT, "{so}", "default_branch", &value) != 0)
        return kg_reply_problem(req, KG_BAD_REQUEST,
                                "expected {\"default_branch\": a name, or null}: %s", failure.text);
    const char *branch =
        json_is_string(value) ? kg_text_trim(req->arena, json_string_value(value)) : NULL;
    if (branch ? !*branch || strlen(branch) > KG_MAX_LABEL_BYTES : !json_is_null(value))
        return kg_reply_problem(req, KG_BAD_REQUEST,
                                "default_branch must be null, or a name of 1 to %d bytes",
                                KG_MAX_LABEL_BYTES);
    struct kg_reply refusal = kg_projects_choose_branch(req, name, branch);
    return refusal.status ? refusal : kg_reply_json(200, project_to_json(req, name));
}

static struct kg_reply delete_project(struct kg_request *req)
{
    const char *name = kg_projects_named(req);
    struct kg_queued_runs cancelled;

    if (!name || !kg_store_begin_removal(req->store, name, req->arena, &cancelled))
        return no_such_project(req);
    for (size_t i = 0; i < cancelled.count; i++)
        kg_dispatcher_cancel(req->daemon->dispatcher, &cancelled.items[i]);
    while (kg_store_continue_removal(req->store, name)) {
        if (kg_dispatcher_is_draining(req->daemon->dispatcher))
            return kg_reply_problem(req, KG_UNAVAILABLE,
                                    "the daemon is stopping; its next start ends the removal");
    }
    kg_store_sweep(req->store);
    return kg_reply_empty(204);
}

static void write_sample(struct kg_buffer *out, const char *name, const char *project,
                         const char *state, size_t value)
{
    kg_buffer_printf(out, "%s{project=\"", name);
    kg_metrics_append_label(out, project);
    kg_buffer_printf(out, "%s%s\"} %zu\n", state ? "\",state=\"" : "", state ? state : "", value);
}

void kg_projects_write_metrics(struct kg_request *req, struct kg_buffer *out)
{
    enum { STATE, VIOLATIONS, ERRORS, ALERTS };
    static const struct kg_pair gauges[] = {
        [STATE] = { "kernelgate_project_state", "1 for the state of a project's default branch." },
        [VIOLATIONS] = { "kernelgate_project_open_violations", "On its default branch." },
        [ERRORS] = { "kernelgate_project_open_errors", "Those that are errors without a waiver." },
        [ALERTS] = { "kernelgate_project_open_alerts", "On all its branches." },
    };
    struct kg_texts names = kg_store_list_project_names(req->store, NULL, req->arena);
    struct kg_buffer samples[KG_COUNT(gauges)] = { 0 };

    for (size_t i = 0; i < names.count; i++) {
        const char *name = names.items[i];
        struct kg_branch_state current = kg_store_get_state(req->store, name, NULL, req->arena);
        const size_t values[] = { [VIOLATIONS] = current.violations,
                                  [ERRORS] = current.errors,
                                  [ALERTS] = kg_store_count_open_alerts(req->store, name, NULL) };
        for (enum kg_state state = KG_STATE_PASSING; state <= KG_STATE_FAILING; state++)
            write_sample(&samples[STATE], gauges[STATE].name, name, kg_state_name(state),
                         current.state == state);
        for (size_t gauge = VIOLATIONS; gauge < KG_COUNT(gauges); gauge++)
            write_sample(&samples[gauge], gauges[gauge].name, name, NULL, values[gauge]);
    }
    for (size_t gauge = 0; gauge < KG_COUNT(gauges) && names.count; gauge++) {
        kg_metrics_begin_gauge(out, gauges[gauge].name, gauges[gauge].value);
        kg_buffer_puts(out, samples[gauge].data);
        kg_buffer_free(&samples[gauge]);
    }
}

static const struct kg_option list_parameters[] = {
    { "limit", KG_OPTION_INTEGER, "Most items. Default: 1000.", .min = 1, .max = KG_MAX_LIMIT },
    KG_CURSOR_PARAMETER,
    { 0 },
};

const struct kg_route kg_project_routes[] = {
    { "GET", KG_API "/projects", KG_READ, "List projects, each with its state", list_parameters,
      .answers = { { 200, "Project", "By name.", true } }, .handle = list_projects },
    { "GET", KG_API "/projects/{name}", KG_READ, "Read a project",
      .answers = { { 200, "Project", "The project." } }, .handle = get_project },
    { "PATCH", KG_API "/projects/{name}", KG_ADMIN, "Set a project's default branch",
      .body = KG_JSON_BODY, .body_schema = "ProjectPatch",
      .answers = { { 200, "Project", "The project, with that branch's state." } },
      .handle = patch_project },
    { "DELETE", KG_API "/projects/{name}", KG_ADMIN,
      "Remove a project, with its runs, violations, waivers, series and alerts",
      .answers = { { 204, NULL, "It is gone." } }, .handle = delete_project },
    { 0 },
};
