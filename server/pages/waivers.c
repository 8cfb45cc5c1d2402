#include "server/pages/waivers.h"

#include <ctype.h>
#include <inttypes.h>

#include "server/api/violations.h"
#include "server/api/waivers.h"
#include "server/pages/form.h"
#include "server/pages/pages.h"
#include "validators/engine/checker.h"

enum { WAIVERS_SHOWN = 10 };

static void write_state(const struct kg_view *view, const struct kg_waiver *waiver)
{
    char *state = kg_arena_strdup(view->arena, kg_waivers_state(waiver));
    enum kg_tone tone = waiver->withdrawn != KG_NO_TIME    ? KG_TONE_PLAIN
                        : waiver->expired || waiver->stale ? KG_TONE_WARNING
                                                           : KG_TONE_GOOD;

    *state = (char)toupper((unsigned char)*state);
    kg_html_badge(view->out, tone, state);
}

static const char *signature(const struct kg_view *view, const char *author, int64_t time)
{
    return kg_arena_printf(view->arena, "%s%s%s", author ? kg_html_name(view->arena, author) : "",
                           author ? ", " : "", kg_html_date(view->arena, time));
}

static const char *terms_of(const struct kg_view *view, const struct kg_waiver *waiver)
{
    struct kg_buffer text = { 0 };

    kg_buffer_puts(&text, signature(view, waiver->author, waiver->created));
    if (waiver->count > 1)
        kg_buffer_printf(&text, ", up to %" PRId64 " places", waiver->count);
    if (waiver->withdrawn != KG_NO_TIME)
        kg_buffer_printf(&text, "; withdrawn: %s",
                         signature(view, waiver->withdrawn_by, waiver->withdrawn));
    else if (waiver->expires != KG_NO_TIME)
        kg_buffer_printf(&text, ", until %s", kg_html_date(view->arena, waiver->expires));
    else
        kg_buffer_puts(&text, ", no expiry");
    return kg_buffer_finish(&text, view->arena);
}

static void write_withdraw(const struct kg_view *view, const struct kg_waiver *waiver)
{
    if (view->req->caller.role < KG_ADMIN || waiver->withdrawn != KG_NO_TIME)
        return;
    kg_view_button(view, kg_arena_printf(view->arena, "/waivers/%" PRId64 "/withdraw", waiver->id),
                   NULL, NULL, "Withdraw");
    if (waiver->group)
        kg_view_button(view, "/waivers/withdraw", "group",
                       kg_arena_printf(view->arena, "%" PRId64, waiver->group),
                       "Withdraw its group");
}

/* Writes the fields that end every form for waiving. */
static void write_terms(const struct kg_view *view)
{
    const int64_t tomorrow = kg_clock_now() + 24 * 3600;

    kg_markup(view->out,
              "<label>Reason<textarea name='reason' rows='2' maxlength='1000' required>"
              "</textarea></label><div class='filters'>"
              "<label>Expires (optional)<input type='date' name='expires' min='%s'></label>"
              "<button class='primary'>Waive</button></div></form>",
              kg_html_date(view->arena, tomorrow));
}

void kg_waivers_write_run_form(const struct kg_view *view, const struct kg_report *report)
{
    struct kg_texts rules = { 0 };
    struct kg_map seen = { 0 };

    for (size_t i = 0; i < report->findings.count && view->req->caller.role >= KG_ADMIN; i++) {
        const struct kg_finding *finding = &report->findings.items[i];
        if (!finding->waived && kg_map_add(&seen, view->arena, finding->rule))
            KG_PUSH(view->arena, &rules, finding->rule);
    }
    if (rules.count == 0)
        return;
    KG_SORT(&rules, kg_text_compare);
    kg_markup(
        view->out,
        "<details class='card group'><summary>Waive findings of this run</summary>"
        "<form class='padded' method='post' action='/runs/%" PRId64 "/waive'>"
        "<p class='note'>This waives the findings as they are now, for later runs on any branch. "
        "One that is added or grows still fails.</p><div class='filters'>",
        report->run->id);
    kg_form_select(view, "rule", "Of the rule", &rules, "Any", NULL);
    kg_form_text(view, "path", "In the file or folder");
    kg_markup(view->out, "</div>");
    write_terms(view);
    kg_markup(view->out, "</details>\n");
}

static void write_form(const struct kg_view *view, const struct kg_violation *violation)
{
    const struct kg_rule *rule = kg_checker_rule(violation->finding.rule);

    if (rule && rule->unwaivable) {
        kg_markup(view->out, "<p class='padded note'>Findings of this rule cannot be waived.</p>");
    } else if (view->req->caller.role < KG_ADMIN) {
        kg_markup(view->out, "<p class='padded note'>Not waived. That takes an admin token.</p>");
    } else {
        kg_markup(view->out,
                  "<form class='padded' method='post' action='/violations/%" PRId64 "/waive'>"
                  "<p class='note'>A waived finding stays listed, and fails no gate of later runs "
                  "on any branch of this project, unless it grows.</p>",
                  violation->id);
        write_terms(view);
    }
}

void kg_waivers_write_card(const struct kg_view *view, const struct kg_violation *violation)
{
    struct kg_waiver_filter filter = { .project = violation->project,
                                       .fingerprint = violation->finding.fingerprint,
                                       .identity = kg_finding_identity(&violation->finding) };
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
    struct kg_waiver_filter filter = { .project = kg_request_project(req),
                                       .group = kg_request_integer(req, "group", 0) };
    struct kg_page page = kg_view_page(req, KG_ROWS_PER_PAGE);
    struct kg_waivers waivers = kg_store_list_waivers(req->store, &filter, &page, req->arena);
    struct kg_view view = kg_view_begin(req, "/violations", "Waivers");
    size_t shown = 0;

    kg_view_crumbs(&view, KG_LINK(req, "/violations", { "project", filter.project }), "Violations",
                   "Waivers");
    kg_view_heading(&view, "Waivers",
                    "Findings that fail no gate. A stale waiver matches no open violation.");
    if (waivers.count == 0) {
        kg_view_empty(&view, "No waivers",
                      "An admin can add one on the page of a violation or a run.");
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
                                .reason = kg_request_text(req, "reason"),
                                .expires = kg_request_time(req, "expires") };
    refusal = kg_waivers_add_for_finding(req, &waiver, &violation.finding);
    return refusal.status ? refusal
                          : kg_link_redirect(req, kg_link_id(req, "/violations", violation.id));
}

struct kg_reply kg_pages_waive_run(struct kg_request *req)
{
    struct kg_waiver waiver = { .reason = kg_request_text(req, "reason"),
                                .expires = kg_request_time(req, "expires") };
    struct kg_finding_filter filter = { .rule = kg_request_text(req, "rule"),
                                        .path = kg_request_path(req, "path") };
    struct kg_reply refusal = kg_waivers_add_for_run(req, &waiver, req->id, &filter);

    return refusal.status
               ? refusal
               : kg_link_redirect(
                     req, kg_arena_printf(req->arena, "/waivers?group=%" PRId64, waiver.group));
}

struct kg_reply kg_pages_withdraw_waivers(struct kg_request *req)
{
    struct kg_reply reply = kg_waivers_withdraw(req);

    return reply.problem ? reply : kg_link_redirect(req, kg_request_text(req, "next"));
}
