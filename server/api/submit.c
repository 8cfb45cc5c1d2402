/* POST /runs: from a request to a queued run, and its verdict. */
#include <inttypes.h>
#include <string.h>

#include "server/api/runs.h"
#include "server/branch.h"
#include "server/http/access.h"
#include "server/http/parameters.h"
#include "server/http/upload.h"
#include "server/jobs/allowed.h"
#include "server/jobs/dispatcher.h"
#include "server/jobs/job_request.h"
#include "server/jobs/spool.h"
#include "server/store/state/default_branch.h"
#include "validators/base/clock.h"
#include "validators/base/path.h"
#include "validators/engine/model/checker_options.h"
#include "validators/engine/model/measurement.h"
#include "validators/engine/run/plan.h"

enum { DEFAULT_WAIT_SECONDS = 60 };

/* An unset variable in a CI script gives an empty label, which is no label. */
static const char *label(const struct kg_request *req, const char *name, const char *absent)
{
    const char *value = kg_request_text(req, name);
    return value && *value ? value : absent;
}

static const char *project_of(const struct kg_request *req)
{
    return req->caller.project ? req->caller.project : label(req, "project", "default");
}

static struct kg_reply place_on_server(struct kg_request *req, struct kg_setting *setting)
{
    if (req->daemon->config->allow_paths.count == 0)
        return kg_reply_problem(req, KG_FORBIDDEN, "path requests are off; see --allow-path");
    if (!kg_allowed_resolve(req->daemon->allowed, req->caller.project, setting->value, req->arena,
                            &setting->place))
        return kg_reply_problem(req, KG_FORBIDDEN,
                                "%s must be an absolute path inside an --allow-path folder",
                                setting->name);
    setting->place.excluded =
        kg_allowed_exclusions(req->daemon->config, setting->place.boundary, req->arena);
    if (kg_allowed_meets_exclusion(&setting->place, req->arena))
        return kg_reply_problem(req, KG_FORBIDDEN,
                                "%s must neither hold the daemon's data folder nor be one of its "
                                "files; name the folder to check",
                                setting->name);
    return kg_reply_empty(0);
}

static struct kg_reply require_inside_upload(struct kg_request *req, const char *name,
                                             const char *value)
{
    if (value && !kg_path_stays_below(value))
        return kg_reply_problem(req, KG_BAD_REQUEST, "%s must be a relative path with no '..'",
                                name);
    return kg_reply_empty(0);
}

static struct kg_reply place_files(struct kg_request *req, struct kg_job_request *request)
{
    struct kg_reply reply =
        request->path.value ? place_on_server(req, &request->path) : kg_reply_empty(0);

    for (size_t i = 0; i < request->settings.count && !reply.status; i++) {
        struct kg_setting *setting = &request->settings.items[i];
        if (kg_checker_option(NULL, setting->name)->kind == KG_OPTION_PATH)
            reply = request->path.value ? place_on_server(req, setting)
                                        : require_inside_upload(req, setting->name, setting->value);
    }
    return reply.status ? reply : require_inside_upload(req, "target", request->target);
}

static struct kg_reply read_request(struct kg_request *req, struct kg_job_request *request)
{
    const char *target = label(req, "target", NULL);
    const struct kg_checker *checker;
    struct kg_error err;

    *request =
        (struct kg_job_request){ .checker = label(req, "checker", "auto"),
                                 .target = target ? kg_path_normalise(req->arena, target) : NULL,
                                 .path = { .name = "path",
                                           .value = kg_request_text(req, "path") } };
    for (size_t i = 0; i < req->parameters.count; i++) {
        const struct kg_pair *given = &req->parameters.items[i];
        if (!kg_option_find(req->route->parameters, given->name))
            KG_PUSH(req->arena, &request->settings,
                    (struct kg_setting){ .name = given->name, .value = given->value });
    }
    if (kg_checker_find(request->checker, &checker, &err) != KG_OK ||
        kg_checker_validate(checker, &request->settings, false, &err) != KG_OK)
        return kg_reply_problem(req, KG_BAD_REQUEST, "%s", err.message);
    request->suite = kg_request_text(req, "suite");
    request->testbed = label(req, "testbed", NULL);
    return place_files(req, request);
}

/* A token for pull requests cannot set it. */
static const char *named_default_branch(const struct kg_request *req)
{
    return req->caller.pull_requests_only ? NULL : label(req, "default-branch", NULL);
}

static const char *default_branch(struct kg_request *req)
{
    return kg_store_default_branch(req->store, project_of(req), named_default_branch(req),
                                   req->arena);
}

static const char *branch_of(struct kg_request *req)
{
    return label(req, "branch", default_branch(req));
}

static bool gates_on_new(const struct kg_request *req)
{
    enum kg_gate gate;

    return kg_gate_named(kg_request_text(req, "gate"), &gate) && kg_gate_is_on_new(gate);
}

static const char *base_of(struct kg_request *req)
{
    bool needs_one = gates_on_new(req) || kg_branch_is_trial(branch_of(req));
    return label(req, "base", needs_one ? default_branch(req) : NULL);
}

static struct kg_reply check_labels(struct kg_request *req)
{
    const char *branch = branch_of(req);
    struct kg_reply refusal = kg_access_admit_branch(req, branch);

    if (refusal.status)
        return refusal;
    if (gates_on_new(req) && kg_text_equal(base_of(req), branch) && !label(req, "commit", NULL))
        return kg_reply_problem(req, KG_BAD_REQUEST,
                                "gate=new against the run's own branch needs `commit`, or a second "
                                "try would pass; give that, or another `branch` or `base`");
    if (named_default_branch(req) && kg_branch_is_pull_request(named_default_branch(req)))
        return kg_reply_problem(req, KG_BAD_REQUEST, "default-branch cannot be a pull request");
    if (kg_request_time(req, "time") > kg_clock_now() + KG_MAX_SECONDS_AHEAD)
        return kg_reply_problem(req, KG_BAD_REQUEST, "time is more than an hour ahead");
    return refusal;
}

static const char *digest_of(struct kg_request *req, const char *text)
{
    char *hex = kg_arena_alloc(req->arena, KG_SHA256_HEX_SIZE, 1);

    kg_digest_sha256_hex(hex, text, strlen(text));
    return hex;
}

/* A token for pull requests has keys of its own, so that it cannot use up one of main's job. No
 * header holds a line break. */
static const char *key_of(const struct kg_request *req)
{
    const char *key = kg_request_header(req, "Idempotency-Key");

    if (!key || !*key)
        return NULL;
    return req->caller.pull_requests_only ? kg_arena_printf(req->arena, "%s\n", key) : key;
}

/* Parameters that only shape the answer are left out, since a retry may change them. */
static struct kg_idempotency idempotency_of(struct kg_request *req)
{
    const char *key = key_of(req);
    struct kg_texts parts = { 0 };

    if (!key)
        return (struct kg_idempotency){ 0 };
    for (size_t i = 0; i < req->parameters.count; i++) {
        const struct kg_pair *given = &req->parameters.items[i];
        if (!strstr(" wait format path-prefix ", kg_arena_printf(req->arena, " %s ", given->name)))
            KG_PUSH(req->arena, &parts,
                    kg_arena_printf(req->arena, "%s=%zu:%s", given->name, strlen(given->value),
                                    given->value));
    }
    KG_SORT(&parts, kg_text_compare);
    KG_PUSH(req->arena, &parts, req->upload->digest);
    KG_PUSH(req->arena, &parts, key);
    return (struct kg_idempotency){ digest_of(req, key),
                                    digest_of(req, kg_text_join(req->arena, &parts, "&")) };
}

static struct kg_reply queue_full(struct kg_request *req)
{
    return kg_reply_problem(req, KG_UNAVAILABLE, "the queue is full (--max-queue)");
}

static struct kg_reply both_path_and_body(struct kg_request *req)
{
    return kg_reply_problem(req, KG_BAD_REQUEST, "give `path` or a body, not both");
}

/* Refuses what can be refused before the body is sent. */
static struct kg_reply begin(struct kg_request *req)
{
    const char *key = key_of(req), *filename = label(req, "filename", NULL);
    struct kg_job_request request;
    struct kg_reply reply = read_request(req, &request);

    if (!reply.status)
        reply = check_labels(req);
    if (!reply.status)
        reply = require_inside_upload(req, "filename", filename);
    if (reply.status)
        return reply;
    if (request.path.value && (filename || kg_upload_declared_bytes(req) > 0))
        return both_path_and_body(req);
    if (kg_dispatcher_is_draining(req->daemon->dispatcher))
        return kg_reply_problem(req, KG_UNAVAILABLE, "the daemon is stopping; nothing was stored");
    if (kg_store_queue_length(req->store) >= req->daemon->config->max_queue &&
        !(key && kg_store_knows_key(req->store, project_of(req), digest_of(req, key))))
        return queue_full(req);
    return kg_upload_begin(req, filename, key != NULL);
}

static struct kg_queued queue_entry(struct kg_request *req, const struct kg_job_request *request)
{
    bool may_mask = kg_plan_withholds_names(request->checker, false);
    /* Until a checker that masks has run, or might, the target stays out of the database. */
    const char *named = may_mask ? "" : kg_job_request_target_name(request, req->arena);
    /* So does the suite, which `kernelgate submit` makes from a path, if that checker is named. */
    const char *suite = may_mask && kg_checker_named(request->checker) ? NULL : request->suite;
    struct kg_queued queued = {
        .run = { .project = project_of(req),
                 .branch = branch_of(req),
                 .commit = label(req, "commit", NULL),
                 .suite = suite ? suite : named,
                 .testbed = request->testbed,
                 .build_url = label(req, "build-url", NULL),
                 .base = base_of(req),
                 .base_commit = label(req, "base-commit", NULL),
                 .checker = request->checker,
                 .target = named,
                 .time = kg_request_time(req, "time") },
        .spool = req->upload->spool,
        .spool_bytes = req->upload->bytes,
        .branch_given = label(req, "branch", NULL),
        .suite_given = suite && !may_mask,
        .time_given = kg_request_text(req, "time"),
        .default_branch = named_default_branch(req),
        .finds_suite = !request->suite && kg_text_equal(kg_request_text(req, "find-suite"), "true"),
        .narrowing = kg_job_request_narrowing(request, req->arena),
    };
    queued.job =
        kg_job_request_identity(request, queued.run.project, queued.run.branch, req->arena);
    kg_gate_named(kg_request_text(req, "gate"), &queued.run.gate_on);
    return queued;
}

static struct kg_reply answer(struct kg_request *req, int64_t id)
{
    const char *preference = kg_request_header(req, "Prefer");
    bool gated = kg_request_text(req, "gate");
    /* With a gate, curl must see no success until there is a verdict, unless the client polls. */
    bool to_the_end = gated && !(preference && strstr(preference, "respond-async"));
    struct kg_reply refusal;
    struct kg_run run;

    kg_runs_wait(req, id,
                 to_the_end ? INT32_MAX : kg_request_integer(req, "wait", DEFAULT_WAIT_SECONDS));
    if (!kg_runs_find(req, id, &run, &refusal))
        return kg_reply_problem(req, KG_CONFLICT, "run %" PRId64 " was cancelled", id);
    kg_request_set_header(req, "Location",
                          kg_arena_printf(req->arena, KG_API "/runs/%" PRId64, id));
    if (kg_run_has_ended(&run))
        return kg_runs_reply(req, gated && !run.gate_passed ? 422 : 201, &run);
    if (to_the_end && kg_dispatcher_is_stalled(req->daemon->dispatcher))
        return kg_reply_problem(req, KG_DISK_FULL,
                                "the server's disk is full; run %" PRId64 " waits for room", id);
    if (to_the_end)
        return kg_reply_problem(req, KG_UNAVAILABLE,
                                "run %" PRId64 " is queued, but the daemon cannot wait for it now",
                                id);
    return kg_runs_reply(req, 202, &run);
}

static struct kg_reply submit(struct kg_request *req)
{
    struct kg_spool *spool = req->daemon->spool;
    struct kg_job_request request;
    struct kg_reply reply = read_request(req, &request);

    if (reply.status)
        return reply;
    request.files = req->upload->parts;
    if (request.path.value && request.files.count > 0)
        return both_path_and_body(req);
    if (!request.path.value && request.files.count == 0)
        return kg_reply_problem(req, KG_BAD_REQUEST,
                                "send an archive or a file as the body, or give `path`");
    const char *folder = kg_spool_folder(spool, req->upload->spool, req->arena);
    if (!kg_job_request_save(&request, kg_spool_request(folder, req->arena), req->arena) ||
        !kg_spool_sync(spool, req->upload->spool, req->arena))
        return kg_reply_failure(req, "saving the request");

    struct kg_queued queued = queue_entry(req, &request);
    enum kg_admission admission =
        kg_store_enqueue(req->store, &queued, idempotency_of(req), req->daemon->config->max_queue);
    req->upload->kept = admission == KG_ADMITTED && !kg_store_failure(req->store);
    kg_upload_release(req);
    if (admission == KG_QUEUE_FULL)
        return queue_full(req);
    if (admission == KG_PROJECT_CLOSED)
        return kg_reply_problem(req, KG_UNAVAILABLE, "the project is being removed");
    if (admission == KG_KEY_CONFLICT)
        return kg_reply_problem(
            req, KG_CONFLICT, "run %" PRId64 " came with this Idempotency-Key and another request",
            queued.run.id);
    kg_dispatcher_wake(req->daemon->dispatcher);
    return answer(req, queued.run.id);
}

static const struct kg_option parameters[] = {
    { "checker", .help = "A checker's name. Default: auto." },
    { "path", .help = "Check this server-side path in place of a body." },
    { "target", .help = "What to check inside the upload. Default: found by content." },
    { "filename", .help = "The name of a body that is one file and no archive." },
    { "project", KG_OPTION_LABEL, .help = "Default: the token's project, else `default`." },
    { "branch", KG_OPTION_LABEL, .help = "Default: a result file's own, else the default branch." },
    { "default-branch", KG_OPTION_LABEL,
      .help = "Sets the project's default branch, unless an admin has chosen one." },
    { "commit", KG_OPTION_LABEL, .help = "Default: a result file's own." },
    { "suite", KG_OPTION_LABEL,
      .help = "Keeps histories apart within a branch. Default: the path, target or filename." },
    { "find-suite", KG_OPTION_BOOLEAN,
      .help = "With no `suite`, take the base's or branch's suite of that name, or its only one." },
    { "testbed", KG_OPTION_LABEL, .help = "The GPU or machine; replaces a result file's own." },
    { "build-url", KG_OPTION_LABEL, .help = "A link to the CI job." },
    { "time", KG_OPTION_TIME,
      .help = "When it was built or measured. Default: a result file's date, else now." },
    { "base", KG_OPTION_LABEL,
      .help = "The branch that `new` is judged against. Default: with gate=new the default branch, "
              "else this branch's preceding run." },
    { "base-commit", KG_OPTION_LABEL, .help = "The commit on that branch." },
    { "wait", KG_OPTION_INTEGER, "Seconds to wait for the verdict. Default: 60.",
      .max = KG_MAX_WAIT_SECONDS },
    { "gate", KG_OPTION_CHOICE, "Wait to the end, and answer 422 if this gate fails.",
      .value_name = KG_GATE_CHOICES },
    KG_FORMAT_PARAMETERS,
    { 0 },
};

#define SUBMIT_ROUTE(method, summary)                                                              \
    {                                                                                              \
        method, KG_API "/runs", KG_WRITE, summary, parameters,                                     \
            .checker_options = true, .body = KG_UPLOAD_BODY,                                       \
            .answers = { { 201, "Run", "The run has ended, whatever its verdict." },               \
                         { 202, "Run", "It is queued or running; poll `Location`." },              \
                         { 422, "Run", "The `gate` failed, or the run could not check." } },       \
            .other_media_type = "*/*", .begin = begin, .handle = submit                            \
    }

const struct kg_route kg_submit_routes[] = {
    SUBMIT_ROUTE("POST", "Check an upload or a server-side path"),
    SUBMIT_ROUTE("PUT", "The same as POST, for `curl -T`"),
    { 0 },
};
