#include "server/api/alerts.h"

#include <inttypes.h>
#include <time.h>

#include "server/api/private.h"
#include "server/api/series.h"
#include "server/store/trends/analyses.h"
#include "server/trends/machine.h"
#include "validators/report/json_timing.h"

enum { CHANGES_SHOWN = 10, DEFAULT_WAIT_SECONDS = 2 };

static json_t *changes_to_json(struct kg_request *req, const struct kg_alert_changes *changes,
                               size_t limit)
{
    json_t *items = json_array();

    for (size_t i = 0; i < changes->count && i < limit; i++) {
        const struct kg_alert_change *change = &changes->items[i];
        struct kg_change_context why =
            kg_changes_explain(req->store, change->series.id, &change->point, req->arena);
        json_array_append_new(items, kg_alert_change_to_json(change, &why, req->arena));
    }
    return items;
}

static json_t *machine_to_json(struct kg_alert_machine machine)
{
    if (!machine.text)
        return json_null();
    return json_pack("{sb ss ss ss so}", "moved", machine.moved, "text", machine.text, "testbed",
                     machine.testbed, "metric", kg_metric_names[machine.metric], "factor",
                     kg_json_figure(machine.factor));
}

static json_t *describe(struct kg_request *req, const struct kg_alert *alert)
{
    struct kg_alert_filter filter = kg_alerts_filter(req);
    struct kg_alert_changes largest = kg_store_list_alert_changes(
        req->store, alert->id, &filter, &(struct kg_page){ .limit = CHANGES_SHOWN }, req->arena);
    json_t *json =
        kg_alert_to_json(alert, changes_to_json(req, &largest, CHANGES_SHOWN), req->arena);

    json_object_set_new(
        json, "machine",
        machine_to_json(kg_machine_of_alert(req->store, alert, filter.of.testbed, req->arena)));
    return json;
}

struct kg_alert_filter kg_alerts_filter(const struct kg_request *req)
{
    return (struct kg_alert_filter){
        .of = kg_series_filter(req),
        .distinct = req->route->is_page || kg_text_equal(kg_request_text(req, "distinct"), "true"),
    };
}

int64_t kg_alerts_await_analysis(struct kg_request *req, const struct kg_benchmark_filter *filter)
{
    static const struct timespec pause = { .tv_nsec = 20000000 };
    double deadline =
        kg_clock_monotonic() + (double)kg_request_integer(req, "wait", DEFAULT_WAIT_SECONDS);

    for (;;) {
        int64_t pending = kg_store_count_unanalysed(req->store, filter);
        if (pending == 0 || kg_clock_monotonic() >= deadline)
            return pending;
        kg_store_commit(req->store);
        nanosleep(&pause, NULL);
        kg_store_begin_read(req->store);
    }
}

struct kg_reply kg_alerts_list(struct kg_request *req)
{
    struct kg_alert_filter filter = kg_alerts_filter(req);
    struct kg_page page = kg_request_page(req);

    filter.state = kg_alert_state_named(kg_request_text(req, "state"));
    int64_t pending = kg_alerts_await_analysis(req, &filter.of);
    struct kg_alerts found = kg_store_list_alerts(req->store, &filter, &page, req->arena);
    const char *next = found.count > page.limit
                           ? kg_cursor_format(req->arena, found.items[page.limit - 1].id, 0)
                           : NULL;
    json_t *items = json_array();

    for (size_t i = 0; i < found.count && i < page.limit; i++)
        json_array_append_new(items, describe(req, &found.items[i]));
    return kg_reply_json(200, json_pack("{so ss? sI}", "items", items, "next", next, "pending",
                                        (json_int_t)pending));
}

const struct kg_alert *kg_alerts_find(struct kg_request *req)
{
    struct kg_alert_filter filter = kg_alerts_filter(req);
    struct kg_page page = { .limit = 1 };

    filter.id = req->id;
    /* In a filter, 0 would match any. */
    return req->id ? kg_store_list_alerts(req->store, &filter, &page, req->arena).items : NULL;
}

struct kg_reply kg_alerts_unknown(struct kg_request *req)
{
    return kg_reply_problem(req, KG_UNKNOWN_RESOURCE, "there is no alert %" PRId64 "%s", req->id,
                            kg_request_text(req, "testbed") || kg_request_text(req, "benchmark")
                                ? " with a change that matches the filters"
                                : "");
}

struct kg_reply kg_alerts_get(struct kg_request *req)
{
    const struct kg_alert *alert = kg_alerts_find(req);
    return alert ? kg_reply_json(200, describe(req, alert)) : kg_alerts_unknown(req);
}

struct kg_reply kg_alerts_changes(struct kg_request *req)
{
    struct kg_alert_filter filter = kg_alerts_filter(req);
    struct kg_alert_filter whole = { .id = req->id, .of.project = req->caller.project };
    struct kg_page page = kg_request_page(req);

    if (!req->id ||
        !kg_store_list_alerts(req->store, &whole, &(struct kg_page){ 0 }, req->arena).count)
        return kg_alerts_unknown(req);
    struct kg_alert_changes found =
        kg_store_list_alert_changes(req->store, req->id, &filter, &page, req->arena);
    return kg_reply_list(changes_to_json(req, &found, page.limit),
                         kg_series_next_offset(req, &page, found.count));
}

struct kg_reply kg_alerts_patch(struct kg_request *req)
{
    enum kg_alert_state state =
        kg_alert_state_named(json_string_value(json_object_get(req->json, "state")));
    struct kg_benchmark_filter filter = kg_series_filter(req);
    const json_t *flag = json_object_get(req->json, "acknowledged");

    if (!kg_alerts_find(req))
        return kg_alerts_unknown(req);
    if (json_object_size(req->json) != 1 || state == KG_ALERT_RESOLVED ||
        (state == KG_ALERT_ANY && !json_is_boolean(flag)))
        return kg_reply_problem(req, KG_BAD_REQUEST,
                                "expected {\"state\": \"acknowledged\" or \"open\"}, "
                                "or {\"acknowledged\": true or false}");
    kg_store_acknowledge_alert(req->store, req->id, &filter,
                               state == KG_ALERT_ACKNOWLEDGED || json_is_true(flag));
    return kg_alerts_get(req);
}
