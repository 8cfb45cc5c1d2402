#include "server/pages/waivers.h"

#include <inttypes.h>

#include "server/api/violations.h"
#include "server/api/waivers.h"
#include "server/pages/form.h"
#include "server/pages/pages.h"
#include "validators/engine/checker.h"

enum { WAIVERS_SHOWN = 10 };

static void write_state(const struct kg_view *view, const struct kg_waiver *waiver)
{
    if (waiver->expired || waiver->stale)
        kg_html_badge(view->out, KG_TONE_WARNING, waiver->expired ? "Expired" : "Stale");
    else
        kg_html_badge(view->out, KG_TONE_GOOD, "Active");
}

static const char *terms_of(const struct kg_view *view, const struct kg_waiver *waiver)
{
    return kg_arena_printf(
        view->arena, "%s%s%s, %s%s",
        waiver->author ? kg_html_name(view->arena, waiver->author) : "", waiver->author ? ", " : "",
        kg_html_date(view->arena, waiver->created),
        waiver->expires == KG_NO_TIME ? "no expiry" : "until ",
        waiver->expires == KG_NO_TIME ? "" : kg_html_date(view->arena, waiver->expires));
}

static void write_withdraw(const struct kg_view *view, const struct kg_waiver *waiver)
{
    if (view->req->caller.role >= KG_ADMIN)
        kg_view_button(view,
                       kg_arena_printf(view->arena, "/waivers/%" PRId64 "/withdraw", waiver->id),
                       NULL, NULL, "Withdraw");
}

static void write_form(const struct kg_view *view, const struct kg_violation *violation)
{
    const struct kg_rule *rule = kg_checker_rule(violation->finding.rule);
    const int64_t tomorrow = kg_clock_now() + 24 * 3600;

    if (rule && rule->unwaivable) {
        kg_markup(view->out, "<p class='padded note'>Findings of this rule cannot be waived.</p>");
    } else if (view->req->caller.role < KG_ADMIN) {
        kg_markup(view->out, "<p class='padded note'>Not waived. That takes an admin token.</p>");
    } else {
        kg_markup(view->out,
                  "<form class='padded' method='post' action='/violations/%" PRId64 "/waive'>"
                  "<p class='note'>A waived finding stays listed, and fails no gate of later runs "
                  "on any branch of this project.</p>"
                  "<label>Reason<textarea name='reason' rows='2' maxlength='1000' required>"
                  "</textarea></label><div class='filters'>"
                  "<label>Expires (optional)<input type='date' name='expires' min='%s'></label>"
                  "<button class='primary'>Waive</button></div></form>",
                  violation->id, kg_html_date(view->arena, tomorrow));
    }
}

void kg_waivers_write_card(const struct kg_view *view, const struct kg_violation *violation)
{
    struct kg_waiver_filter filter = { .project = violation->project,
                                       .fingerprint = violation->finding.fingerprint };
    struct kg_waivers waivers = kg_store_list_waivers(
        view->req->store, &filter, &(struct kg_page){ .limit = WAIVERS_SHOWN }, view->arena);

    kg_markup(view->out, "<section class='card'><div class='title'><h2>Waiver</h2></div>");
    for (size_t i = 0; i < waivers.count; i++) {
        const struct kg_waiver *waiver = &waivers.items[i];
        kg_markup(view->out, "<div class='padded'><p>");
        write_state(view, waiver);
        kg_markup(view->out, " <span class='note'>%s</span></p><p class='reason'>%s</p>",
                  terms_of(view, waiver), waiver->reason);
        write_withdraw(view, waiver);
        kg_markup(view->out, "</div>");
    }
    if (!violation->finding.waived)
        write_form(view, violation);
    kg_markup(view->out, "</section>\n");
}

static void write_row(const struct kg_view *view, const struct kg_waiver *waiver)
{
    struct kg_violation_filter filter = { .project = waiver->project,
                                          .fingerprint = waiver->fingerprint };
    struct kg_violations found = kg_store_list_violations(
        view->req->store, &filter, &(struct kg_page){ .limit = 1 }, view->arena);

    kg_markup(view->out, "<tr><td>");
    write_state(view, waiver);
    kg_markup(view->out, "</td><td class='name'>");
    if (found.count)
        kg_markup(view->out,
                  "<a href='/violations/%" PRId64 "'>%s</a><code class='second'>%s</code>",
                  found.items[0].id, found.items[0].finding.rule,
                  kg_html_name(view->arena, found.items[0].finding.path));
    else
        kg_markup(view->out, "<code>%s</code>", waiver->fingerprint);
    kg_markup(view->out, "</td><td class='name'>%s<span class='second'>%s</span></td><td>%s</td>",
              kg_html_clip(view->arena, waiver->reason, KG_HTML_PROSE_BYTES),
              terms_of(view, waiver), kg_html_name(view->arena, waiver->project));
    if (view->req->caller.role >= KG_ADMIN) {
        kg_markup(view->out, "<td class='number'>");
        write_withdraw(view, waiver);
        kg_markup(view->out, "</td>");
    }
    kg_markup(view->out, "</tr>\n");
}

struct kg_reply kg_pages_waivers(struct kg_request *req)
{
    struct kg_waiver_filter filter = { .project = kg_request_project(req) };
    struct kg_page page = kg_view_page(req, KG_ROWS_PER_PAGE);
    struct kg_waivers waivers = kg_store_list_waivers(req->store, &filter, &page, req->arena);
    struct kg_view view = kg_view_begin(req, "/violations", "Waivers");
    size_t shown = 0;

    kg_view_crumbs(&view, KG_LINK(req, "/violations", { "project", filter.project }), "Violations",
                   "Waivers");
    kg_view_heading(&view, "Waivers",
                    "Findings that fail no gate. A stale waiver matches no open violation.");
    if (waivers.count == 0) {
        kg_view_empty(&view, "No waivers", "An admin can add one on a violation’s page.");
        return kg_view_end(&view);
    }
    kg_markup(view.out, "<div class='card stacked'>");
    kg_html_table_begin(view.out, "Waivers",
                        req->caller.role >= KG_ADMIN ? "State|Finding|Reason|Project|#Action"
                                                     : "State|Finding|Reason|Project");
    while (kg_view_takes_row(&view, shown, waivers.count, page.limit))
        write_row(&view, &waivers.items[shown++]);
    kg_html_table_end(view.out);
    kg_markup(view.out, "</div>");
    kg_view_pager(&view, shown < waivers.count
                             ? kg_cursor_format(req->arena, waivers.items[shown - 1].id, 0)
                             : NULL);
    return kg_view_end(&view);
}

struct kg_reply kg_pages_waive(struct kg_request *req)
{
    struct kg_violation violation;
    struct kg_reply refusal;

    if (!kg_violations_find(req, &violation, &refusal))
        return refusal;
    struct kg_waiver waiver = { .project = violation.project,
                                .fingerprint = violation.finding.fingerprint,
                                .reason = kg_request_text(req, "reason"),
                                .expires = kg_request_time(req, "expires") };
    refusal = kg_waivers_add(req, &waiver);
    return refusal.status ? refusal
                          : kg_link_redirect(req, kg_link_id(req, "/violations", violation.id));
}

struct kg_reply kg_pages_withdraw_waiver(struct kg_request *req)
{
    if (!kg_store_delete_waiver(req->store, req->id, req->caller.project))
        return kg_reply_problem(req, KG_UNKNOWN_RESOURCE, "there is no waiver %" PRId64, req->id);
    return kg_link_redirect(req, kg_request_text(req, "next"));
}
