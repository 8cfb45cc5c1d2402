#include "server/api/comparison.h"

#include "server/api/runs.h"
#include "validators/report/json_timing.h"

struct kg_timed_list kg_comparison_series(struct kg_request *req, int64_t run)
{
    struct kg_timed_list all = kg_store_list_timed_series(
        req->store, run, kg_verdict_named(kg_request_text(req, "verdict")), req->arena);
    size_t skipped = (size_t)kg_request_page(req).cursor[0];

    if (skipped >= all.count)
        return (struct kg_timed_list){ 0 };
    return (struct kg_timed_list){ all.items + skipped, .count = all.count - skipped };
}

static json_t *without_base(struct kg_request *req, int64_t run)
{
    struct kg_timed_suites machines = kg_machine_of_run(req->store, run, req->arena);
    json_t *json = kg_json_timing_write(&(struct kg_timing){ 0 });

    json_object_set_new(json, "note",
                        json_string("Only a run that has times, and whose base is another "
                                    "branch, is compared."));
    for (size_t i = 0; i < machines.count; i++)
        json_array_append_new(json_object_get(json, "machines"),
                              json_pack("{ss so}", "testbed", machines.items[i].testbed, "factor",
                                        kg_json_figure(machines.items[i].factor)));
    return json;
}

static struct kg_reply get_comparison(struct kg_request *req)
{
    struct kg_page page = kg_request_page(req);
    struct kg_reply refusal;
    struct kg_run run;

    if (!kg_runs_find_ended(req, req->id, &run, &refusal))
        return refusal;
    struct kg_report *report = kg_store_get_report(req->store, &run, KG_WITHOUT_FINDINGS);
    struct kg_timed_list series = kg_comparison_series(req, run.id);
    json_t *json =
        report->timing ? kg_json_timing_write(report->timing) : without_base(req, run.id);
    json_t *items = json_array();
    const char *next = series.count > page.limit
                           ? kg_cursor_format(req->arena, page.cursor[0] + (int64_t)page.limit, 0)
                           : NULL;

    kg_report_free(report);
    for (size_t i = 0; i < series.count && i < page.limit; i++)
        json_array_append_new(items, kg_json_timed_series(&series.items[i]));
    json_object_update_new(json, json_pack("{so ss?}", "items", items, "next", next));
    return kg_reply_json(200, json);
}

static const struct kg_option parameters[] = {
    { "verdict", KG_OPTION_CHOICE, "Only series with this verdict.",
      .value_name = "slower|faster|same|new" },
    KG_LIMIT_PARAMETER,
    KG_CURSOR_PARAMETER,
    { 0 },
};

const struct kg_route kg_comparison_routes[] = {
    { "GET", KG_API "/runs/{id}/comparison", KG_READ, "Compare a run's times with its base branch",
      parameters, .answers = { { 200, "Comparison", "Each series, slowest first." } },
      .handle = get_comparison },
    { 0 },
};
