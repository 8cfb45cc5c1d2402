#include <inttypes.h>

#include "server/api/violations.h"
#include "server/api/waivers.h"
#include "server/pages/private.h"
#include "validators/engine/model/checker.h"

enum { WAIVERS_SHOWN = 10, RULES_SHOWN = 3 };

static void write_state(const struct kg_view *view, const struct kg_waiver *waiver)
{
    enum kg_tone tone = waiver->withdrawn != KG_NO_TIME    ? KG_TONE_PLAIN
                        : waiver->expired || waiver->stale ? KG_TONE_WARNING
                                                           : KG_TONE_GOOD;

    kg_html_badge(view->out, tone, kg_html_sentence(view->arena, kg_waivers_state(waiver)));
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

/* Withdrawing takes two steps, since it can turn a branch red. A `group` of 0 is left out. */
static void write_question(const struct kg_view *view, const char *label, const char *question,
                           const char *action, int64_t group)
{
    kg_markup(view->out, "<details class='confirm'><summary class='button'>%s…</summary>", label);
    struct kg_view form = kg_form_post_begin(view, action);
    kg_markup(view->out, "<p>%s</p>", question);
    if (group)
        kg_markup(view->out, "<input type='hidden' name='group' value='%" PRId64 "'>", group);
    kg_form_post_end(&form, "Yes, withdraw");
    kg_markup(view->out, "</details>");
}

static void write_withdraw(const struct kg_view *view, const struct kg_waiver *waiver)
{
    if (view->req->caller.role >= KG_ADMIN && waiver->withdrawn == KG_NO_TIME && !waiver->expired)
        write_question(
            view, "Withdraw", "The finding will count again. The waiver stays on record.",
            kg_arena_printf(view->arena, "/waivers/%" PRId64 "/withdraw", waiver->id), 0);
}

static void write_withdraw_group(const struct kg_view *view, int64_t group, size_t standing)
{
    if (view->req->caller.role >= KG_ADMIN && standing)
        write_question(view, "Withdraw all",
                       "Their findings will count again. The waivers stay on record.",
                       "/waivers/withdraw", group);
}

/* Writes the fields that end every form for waiving. */
static void end_form(const struct kg_view *form)
{
    const int64_t tomorrow = kg_clock_now() + 24 * 3600;

    kg_markup(form->out,
              "<label>Reason<textarea name='reason' rows='2' maxlength='1000' required>%s"
              "</textarea></label><div class='filters'>"
              "<label>Expires (optional)<input type='date' name='expires' min='%s' value='%s'>"
              "</label></div>",
              kg_form_value(form, "reason"), kg_html_date(form->arena, tomorrow),
              kg_form_value(form, "expires"));
    kg_form_post_end(form, "Waive");
}

static void write_already_waived(const struct kg_view *view, size_t count)
{
    if (count)
        kg_markup(view->out,
                  "<p class='notice warning'>%s more %s waived already. An earlier waiver keeps "
                  "its own expiry; to change that, withdraw it first.</p>",
                  kg_text_count(view->arena, count), count == 1 ? "finding is" : "findings are");
}

void kg_waivers_write_run_form(const struct kg_view *view, const struct kg_run *run,
                               const struct kg_findings *findings)
{
    const char *action = kg_arena_printf(view->arena, "/runs/%" PRId64 "/waive", run->id);
    size_t count = 0, waived = 0;

    if (view->req->caller.role < KG_ADMIN)
        return;
    bool has_waivers = kg_store_has_waivers(view->req->store, run->project);
    for (size_t i = 0; i < findings->count; i++) {
        if (has_waivers && kg_store_is_waived(view->req->store, run->project, &findings->items[i]))
            waived++;
        else
            count += kg_store_can_waive(&findings->items[i]);
    }
    if (!count)
        return;
    kg_markup(view->out, "<details class='card group'%s><summary>Waive %s finding%s</summary>",
              kg_form_is_refused(view, action) || kg_request_text(view->req, "fingerprint")
                  ? " open"
                  : "",
              kg_text_count(view->arena, count), kg_text_plural(count));
    struct kg_view form = kg_form_post_begin(view, action);
    kg_form_keep_parameters(view, "against");
    kg_markup(
        view->out,
        "<p class='note' id='waive'>This waives what the filters above have left, for later runs "
        "on any branch. A finding that is added or grows still fails.</p>");
    write_already_waived(view, waived);
    end_form(&form);
    kg_markup(view->out, "</details>\n");
}

static void write_form(const struct kg_view *view, const struct kg_violation *violation)
{
    if (!kg_store_can_waive(&violation->finding)) {
        kg_markup(view->out, "<p class='padded note'>Findings of this rule cannot be waived.</p>");
    } else if (view->req->caller.role < KG_ADMIN) {
        kg_markup(view->out, "<p class='padded note'>Not waived. That takes an admin token.</p>");
    } else {
        struct kg_view form = kg_form_post_begin(
            view, kg_arena_printf(view->arena, "/violations/%" PRId64 "/waive", violation->id));
        kg_markup(view->out,
                  "<p class='note'>A waived finding stays listed, and fails no gate of later runs "
                  "on any branch of this project, unless it grows.</p>");
        end_form(&form);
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
        kg_markup(view->out, " <span class='note'>%s", terms_of(view, waiver));
        if (waiver->group)
            kg_markup(view->out, " · <a href='/waivers?group=%" PRId64 "'>its group</a>",
                      waiver->group);
        kg_markup(view->out, "</span></p><p class='reason'>%s</p>", waiver->reason);
        write_withdraw(view, waiver);
        kg_markup(view->out, "</div>");
    }
    if (!violation->finding.waived)
        write_form(view, violation);
    kg_markup(view->out, "</section>\n");
}

static void write_finding(const struct kg_view *view, const struct kg_waiver *waiver)
{
    struct kg_violation_filter filter = { .project = waiver->project,
                                          .fingerprint = waiver->identity };
    struct kg_violations found = kg_store_list_violations(
        view->req->store, &filter, &(struct kg_page){ .limit = 1 }, view->arena);

    if (found.count) {
        kg_violations_write_link(view, found.items);
    } else if (waiver->rule) {
        const struct kg_rule *rule = kg_checker_rule(waiver->rule);
        kg_html_prose(view->out, rule ? rule->summary : NULL);
        kg_markup(view->out, "<code class='second'><a href='/rules#%s'>%s</a> %s %s</code>",
                  waiver->rule, waiver->rule,
                  kg_text_equal(waiver->path, ".") ? "" : kg_html_name(view->arena, waiver->path),
                  kg_html_name(view->arena, waiver->subject));
    } else {
        kg_markup(view->out, "No branch has had this finding yet.<code class='second'>%s</code>",
                  waiver->fingerprint);
    }
}

static void write_members(const struct kg_view *view, int64_t id,
                          const struct kg_waiver_group *group)
{
    size_t count = group->not_withdrawn ? group->not_withdrawn : group->all;

    kg_markup(view->out,
              "<a href='/waivers?group=%" PRId64 "'>%s finding%s, waived together</a>"
              "<code class='second'>",
              id, kg_text_count(view->arena, count), kg_text_plural(count));
    for (size_t i = 0; i < group->rules.count && i < RULES_SHOWN; i++)
        kg_markup(view->out, "%s<a href='/rules#%s'>%s</a>", i ? ", " : "", group->rules.items[i],
                  group->rules.items[i]);
    kg_markup(view->out, "%s</code>", group->rules.count > RULES_SHOWN ? ", …" : "");
}

/* In the list of all waivers, one row stands for a group, which may hold thousands. */
static void write_row(const struct kg_view *view, struct kg_waiver waiver, bool folds_groups)
{
    struct kg_waiver_group group = { 0 };

    if (folds_groups && waiver.group)
        group = kg_store_get_waiver_group(view->req->store, waiver.group, view->arena);
    bool is_group = group.all > 1;
    if (is_group) {
        waiver.withdrawn = group.withdrawn;
        waiver.withdrawn_by = group.withdrawn_by;
        waiver.stale = group.stale;
        waiver.count = 0;
    }
    kg_markup(view->out, "<tr><td>");
    write_state(view, &waiver);
    kg_markup(view->out, "</td><td class='name'>");
    if (is_group)
        write_members(view, waiver.group, &group);
    else
        write_finding(view, &waiver);
    kg_markup(view->out, "</td><td class='name'>%s<span class='second'>%s</span></td><td>%s</td>",
              kg_html_clip(view->arena, waiver.reason, KG_HTML_PROSE_BYTES),
              terms_of(view, &waiver), kg_html_clip(view->arena, waiver.project, 40));
    if (view->req->caller.role >= KG_ADMIN) {
        kg_markup(view->out, "<td class='number'>");
        if (is_group)
            write_withdraw_group(view, waiver.group, waiver.expired ? 0 : group.not_withdrawn);
        else
            write_withdraw(view, &waiver);
        kg_markup(view->out, "</td>");
    }
    kg_markup(view->out, "</tr>\n");
}

static void write_group(const struct kg_view *view, int64_t group)
{
    struct kg_waiver_group size = kg_store_get_waiver_group(view->req->store, group, view->arena);

    kg_markup(view->out, "<div class='card padded'><p>This group has %s waiver%s",
              kg_text_count(view->arena, size.all), kg_text_plural(size.all));
    if (size.not_withdrawn < size.all)
        kg_markup(view->out, " (%s withdrawn)",
                  kg_text_count(view->arena, size.all - size.not_withdrawn));
    kg_markup(view->out, ".%s</p>",
              size.not_withdrawn ? " A run that has ended keeps its verdict, so run its job again."
                                 : "");
    write_already_waived(view, (size_t)kg_request_integer(view->req, "already", 0));
    write_withdraw_group(view, group, size.not_withdrawn);
    kg_markup(view->out, "</div>");
}

struct kg_reply kg_pages_waivers(struct kg_request *req)
{
    struct kg_waiver_filter filter = { .project = kg_request_project(req),
                                       .group = kg_request_integer(req, "group", 0),
                                       .first_of_groups = !kg_request_text(req, "group") };
    struct kg_page page = kg_view_page(req, KG_ROWS_PER_PAGE);
    struct kg_waivers waivers = kg_store_list_waivers(req->store, &filter, &page, req->arena);
    struct kg_view view = kg_view_begin(req, "/violations", "Waivers");
    size_t shown = 0;

    kg_view_crumbs(&view, KG_LINK(req, "/violations", { "project", filter.project }), "Violations",
                   "Waivers");
    kg_markup(view.out, "<div class='toolbar'>");
    kg_view_heading(
        &view, "Waivers",
        "Findings that fail no gate. A waiver is stale while no branch has its finding.");
    if (!filter.group && !req->caller.project) {
        kg_form_filter_begin(&view, "project");
        kg_form_project(&view, NULL);
        kg_form_filter_end(&view, "Filter");
    }
    kg_markup(view.out, "</div>");
    if (waivers.count == 0) {
        kg_view_empty(&view, "No waivers",
                      "An admin can add one on the page of a violation or a run.");
        return kg_view_end(&view);
    }
    if (filter.group)
        write_group(&view, filter.group);
    kg_markup(view.out, "<div class='card stacked waivers'>");
    kg_html_table_begin(view.out, "Waivers",
                        req->caller.role >= KG_ADMIN ? "State|Finding|Reason|Project|#Action"
                                                     : "State|Finding|Reason|Project");
    while (kg_view_takes_row(&view, shown, waivers.count, page.limit))
        write_row(&view, waivers.items[shown++], filter.first_of_groups);
    kg_html_table_end(view.out);
    kg_markup(view.out, "</div>");
    kg_view_pager(&view, shown < waivers.count
                             ? kg_cursor_format(req->arena, waivers.items[shown - 1].id, 0)
                             : NULL);
    return kg_view_end(&view);
}

/* A double click posts a form twice, and the browser shows the second answer. So that one succeeds
 * too, and *waiver becomes what the first made. */
static bool repeats_last(struct kg_request *req, const struct kg_reply *refusal,
                         struct kg_waiver *waiver)
{
    struct kg_waiver_filter filter = { .project = waiver->project, .reason = waiver->reason };

    if (refusal->problem != KG_CONFLICT || !waiver->project)
        return false;
    struct kg_waivers last =
        kg_store_list_waivers(req->store, &filter, &(struct kg_page){ .limit = 1 }, req->arena);
    if (!last.count || !kg_text_equal(last.items->author, waiver->author) ||
        last.items->expires != waiver->expires || last.items->withdrawn != KG_NO_TIME)
        return false;
    *waiver = *last.items;
    return true;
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
    if (refusal.status && !repeats_last(req, &refusal, &waiver))
        return refusal;
    return kg_link_redirect(req, kg_link_id(req, "/violations", violation.id));
}

struct kg_reply kg_waivers_take_run_form(struct kg_request *req,
                                         const struct kg_finding_filter *filter)
{
    struct kg_waiver waiver = { .reason = kg_request_text(req, "reason"),
                                .expires = kg_request_time(req, "expires") };
    struct kg_reply refusal = kg_waivers_add_for_run(req, &waiver, req->id, filter);

    if (refusal.status && !(repeats_last(req, &refusal, &waiver) && waiver.group))
        return refusal;
    const char *already = kg_arena_printf(req->arena, "%zu", waiver.already_waived);
    return kg_link_redirect(
        req, KG_LINK(req, kg_arena_printf(req->arena, "/waivers?group=%" PRId64, waiver.group),
                     { "already", waiver.already_waived ? already : NULL }));
}

struct kg_reply kg_pages_withdraw_waivers(struct kg_request *req)
{
    struct kg_waiver_filter filter = { req->id, kg_request_integer(req, "group", 0),
                                       .project = req->caller.project };
    struct kg_reply reply = kg_waivers_withdraw(req);

    /* What exists and could not be withdrawn is withdrawn already, as after a double click. */
    if (reply.problem &&
        !kg_store_list_waivers(req->store, &filter, &(struct kg_page){ .limit = 1 }, req->arena)
             .count)
        return reply;
    return kg_link_redirect(req, kg_request_text(req, "next"));
}
