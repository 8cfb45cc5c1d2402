/* One violation, with its timeline and waivers. */
#include <inttypes.h>
#include <string.h>

#include "server/api/runs.h"
#include "server/api/violations.h"
#include "server/pages/private.h"
#include "server/store/history/overview.h"
#include "validators/engine/model/checker.h"

enum { EVENTS_SHOWN = 100 };

static void write_finding(const struct kg_view *view, const struct kg_violation *violation)
{
    const struct kg_finding *finding = &violation->finding;
    const struct kg_rule *rule = kg_checker_rule(finding->rule);
    struct kg_buffer *out = view->out;

    kg_markup(out, "<section class='card'><div class='title'><h1>%s</h1>", finding->rule);
    kg_violations_write_state(view, violation);
    kg_markup(out, "<span class='note'>");
    kg_html_prose(out, rule ? rule->summary : NULL);
    kg_markup(out, "</span></div><div class='padded'>");
    kg_markup(out, "<code class='path'>%s</code><p class='reason'>%s</p>",
              kg_violations_place(view, finding),
              kg_html_clip(view->arena, finding->message, KG_MAX_NAME_BYTES));
    if (*finding->subject)
        kg_markup(out, "<code class='subject'>%s</code>",
                  kg_html_clip(view->arena, finding->subject, KG_MAX_NAME_BYTES));
    kg_markup(out, "</div>");
    if (rule)
        kg_html_remedy(out, rule, "/rules");
    kg_markup(out, "<dl class='facts file'>");
    kg_html_fact(out, "Project", violation->project, NULL);
    kg_html_fact(out, "Branch", violation->branch, NULL);
    kg_html_fact(out, "Checker", violation->checker, NULL);
    kg_html_fact(out, "Suite", kg_html_name(view->arena, violation->suite), NULL);
    kg_html_fact(out, "Testbed", violation->testbed, NULL);
    kg_html_fact(out, "Options", kg_html_name(view->arena, violation->narrowing), NULL);
    kg_html_fact(out, "Fingerprint", finding->fingerprint, NULL);
    kg_html_fact(out, "Elsewhere", "On all branches",
                 KG_LINK(view->req, "/violations", { "project", violation->project },
                         { "fingerprint", kg_finding_identity(finding) }, { "state", "all" }));
    kg_markup(out, "</dl></section>\n");
}

static void write_event(const struct kg_view *view, enum kg_tone tone, const char *label,
                        const struct kg_event *event)
{
    kg_markup(view->out, "<li><span class='step'>");
    kg_html_badge(view->out, tone, label);
    kg_markup(view->out,
              "</span><a href='/runs/%" PRId64 "'>Run %" PRId64 "</a><code>%s</code>"
              "<span class='end'>%s</span></li>\n",
              event->run, event->run, kg_html_commit(view->arena, event->commit),
              kg_html_time(view->arena, event->time));
}

static void write_timeline(const struct kg_view *view, const struct kg_violation *violation)
{
    struct kg_events events = kg_store_list_events(view->req->store, violation->id, view->arena);

    kg_markup(view->out, "<section class='card'><div class='title'><h2>Timeline</h2>"
                         "<span class='note'>Newest first</span></div><ol class='timeline'>");
    if (violation->open && events.count &&
        events.items[events.count - 1].run != violation->last_run)
        write_event(view, KG_TONE_PLAIN, "Last seen",
                    &(struct kg_event){ .run = violation->last_run, .time = violation->last_seen });
    for (size_t i = events.count; i-- > 0;) {
        const struct kg_event *event = &events.items[i];
        if (events.count - i > EVENTS_SHOWN && i > 0) {
            kg_markup(view->out, "<li class='note'>%zu more</li>", i);
            i = 1;
        } else if (strcmp(event->kind, "fixed") == 0) {
            write_event(view, KG_TONE_GOOD, "Fixed", event);
        } else {
            write_event(view, KG_TONE_BAD, i ? "Reopened" : "Opened", event);
        }
    }
    kg_markup(view->out, "</ol></section>\n");
}

struct kg_reply kg_pages_violation(struct kg_request *req)
{
    const char *title = kg_arena_printf(req->arena, "Violation %" PRId64, req->id);
    struct kg_violation violation;
    struct kg_reply refusal;

    if (!kg_violations_find(req, &violation, &refusal))
        return refusal;
    struct kg_view view = kg_view_begin(req, "/violations", title);
    kg_view_crumbs(&view, KG_LINK(req, "/violations", { "project", violation.project }),
                   "Violations", title);
    write_finding(&view, &violation);
    kg_markup(view.out, "<div class='columns'>");
    write_timeline(&view, &violation);
    kg_waivers_write_card(&view, &violation);
    kg_markup(view.out, "</div>");
    return kg_view_end(&view);
}

struct kg_reply kg_pages_violation_of_run(struct kg_request *req)
{
    const char *fingerprint = kg_request_text(req, "fingerprint");
    struct kg_reply refusal;
    struct kg_run run;

    if (!kg_runs_find(req, req->id, &run, &refusal))
        return refusal;
    int64_t id = kg_store_find_violation(req->store, &run, fingerprint);
    /* A late or excluded run opens no violation, but another branch may have this one. */
    return kg_link_redirect(req, id ? kg_link_id(req, "/violations", id)
                                    : KG_LINK(req, "/violations", { "project", run.project },
                                              { "fingerprint", fingerprint }, { "state", "all" }));
}
