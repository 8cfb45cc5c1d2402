#include "server/store/trends/private.h"

#include <inttypes.h>

#include "server/branch.h"
#include "server/store/state/events.h"
#include "server/store/state/state.h"
#include "validators/report/html_text.h"

enum { NAME_BYTES = 80 };

static const char *at_commit(const char *commit, struct kg_arena *arena)
{
    return commit ? kg_arena_printf(arena, " at %s", kg_html_commit(arena, commit)) : "";
}

/* "1 series got worse at 4be1c0d in device_scan on MI300X (noise_percent from 0.2 to 1.4)" */
static const char *describe(struct kg_store *store, const struct kg_alert *alert,
                            struct kg_arena *arena)
{
    bool resolved = alert->state == KG_ALERT_RESOLVED;
    struct kg_alert_changes changes =
        kg_store_list_alert_changes(store, alert->id, &(struct kg_alert_filter){ .distinct = true },
                                    &(struct kg_page){ .limit = 1 }, arena);
    const struct kg_alert_change *worst = changes.items;

    if (changes.count == 0)
        return "";
    const char *where =
        kg_arena_printf(arena, "%s %s on %s", alert->series_count > 1 ? ", most of all in" : " in",
                        kg_html_clip(arena, worst->series.benchmark, NAME_BYTES),
                        kg_html_clip(arena, worst->series.testbed, NAME_BYTES));
    if (resolved)
        return kg_arena_printf(arena, "%" PRId64 " series recovered%s%s", alert->series_count,
                               at_commit(alert->recovery.commit, arena), where);
    return kg_arena_printf(arena, "%" PRId64 " series got worse%s%s (%s from %.3g to %.3g)",
                           alert->series_count, at_commit(alert->commit, arena), where,
                           kg_metric_names[worst->point.metric], worst->point.before,
                           worst->point.after);
}

void kg_alert_events_add(struct kg_store *store, int64_t alert, enum kg_alert_state state)
{
    struct kg_webhook_event event = { .alert = alert,
                                      .state = kg_alert_state_name(state),
                                      .detail = "The measurements no longer show it" };
    struct kg_arena arena = { 0 };
    struct kg_alerts listed = kg_store_list_alerts(store, &(struct kg_alert_filter){ .id = alert },
                                                   &(struct kg_page){ .limit = 1 }, &arena);

    for (struct kg_query row =
             KG_QUERY(store, "SELECT project, branch FROM alert WHERE id = ?", INT(alert));
         kg_sql_next(&row);) {
        event.project = kg_sql_text(&row, &arena);
        event.branch = kg_sql_text(&row, &arena);
    }
    if (listed.count) {
        event.run = listed.items->run;
        event.detail = describe(store, listed.items, &arena);
    }
    if (event.project && !kg_branch_is_pull_request(event.branch) &&
        !kg_store_is_being_removed(store, event.project))
        kg_store_add_webhook_event(store, &event);
    kg_arena_free(&arena);
}
