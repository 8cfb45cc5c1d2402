/* One run: its verdict, then what is new and what to do about it. */
#include <inttypes.h>
#include <string.h>

#include "server/api/runs.h"
#include "server/background.h"
#include "server/branch.h"
#include "server/history/corrections.h"
#include "server/history/diff.h"
#include "server/pages/private.h"
#include "server/store/runs/waivers.h"
#include "validators/engine/model/checker.h"

enum { FINDINGS_PER_PAGE = 100 };

enum state { NEW, KNOWN, WAIVED, FIXED, STATES };

static const struct {
    const char *name, *label;
} states[STATES] = {
    { "new", "New" }, { "known", "Known" }, { "waived", "Waived" }, { "fixed", "Fixed" }
};

struct run_page {
    struct kg_view view;
    struct kg_run run;
    struct kg_run other;            /* what it is compared with; its id is 0 for nothing */
    bool other_is_chosen;           /* by `against`; else it is the baseline */
    struct kg_report *report;       /* as it was stored */
    struct kg_report *compared;     /* it holds `fixed`, or is NULL */
    const struct kg_report *listed; /* the one whose findings are listed */
    struct kg_findings fixed;
    bool has_waivers; /* its project has some today */
};

static enum state state_of(const struct kg_finding *finding)
{
    return finding->waived ? WAIVED : finding->is_new ? NEW : KNOWN;
}

static bool asks_for(const struct kg_request *req, enum state state)
{
    return kg_text_equal(kg_request_text(req, "state"), states[state].name);
}

/* The filters apart from the tabs. */
static struct kg_finding_filter filter_of(const struct kg_request *req)
{
    return (struct kg_finding_filter){ .rule = kg_request_text(req, "rule"),
                                       .path = kg_request_path(req, "path"),
                                       .severity = kg_request_text(req, "severity"),
                                       .text = kg_request_text(req, "q"),
                                       .fingerprint = kg_request_text(req, "fingerprint") };
}

static bool is_filtered(const struct kg_request *req)
{
    struct kg_finding_filter filter = filter_of(req);

    return filter.rule || filter.path || filter.severity || filter.text || filter.fingerprint;
}

/* A run that fixed everything opens on what it fixed. */
static bool has_only_fixed(const struct run_page *page)
{
    return page->other.id && page->listed->fixed_count && !page->listed->findings.count;
}

static bool shows(const struct run_page *page, enum state state)
{
    return kg_request_text(page->view.req, "state") ? asks_for(page->view.req, state)
                                                    : state == FIXED && has_only_fixed(page);
}

static struct kg_finding_filter filter_with_tab(const struct kg_request *req)
{
    struct kg_finding_filter filter = filter_of(req);

    if (asks_for(req, WAIVED)) {
        filter.waived = "true";
    } else if (asks_for(req, NEW) || asks_for(req, KNOWN)) {
        filter.waived = "false";
        filter.is_new = asks_for(req, NEW) ? "true" : "false";
    }
    return filter;
}

static struct kg_findings filtered(struct kg_arena *arena, const struct kg_findings *findings,
                                   struct kg_finding_filter filter)
{
    struct kg_findings kept = { .items =
                                    kg_arena_alloc(arena, findings->count, sizeof *kept.items) };

    for (size_t i = 0; i < findings->count; i++) {
        if (kg_finding_filter_matches(&findings->items[i], &filter))
            kept.items[kept.count++] = findings->items[i];
    }
    return kept;
}

static const char *group_link(const struct kg_html *html, const struct kg_group *group)
{
    const struct run_page *page = html->context;
    const struct kg_finding *first = group->findings[0];

    return KG_LINK_HERE(page->view.req, { "rule", kg_html_name(html->arena, first->rule) },
                        { "state", states[html->fixed ? FIXED : state_of(first)].name });
}

static bool is_waived_today(const struct run_page *page, const struct kg_finding *finding)
{
    return page->has_waivers &&
           kg_store_is_waived(page->view.req->store, page->run.project, finding);
}

/* The report and the gate never change, so this says what today's waivers make of them. */
static void write_waivers_since(const struct run_page *page, struct kg_html *html)
{
    const struct kg_view *view = &page->view;
    const struct kg_findings *findings = &page->report->findings;
    size_t waived_since = 0, no_longer = 0, errors = page->report->errors;

    for (const struct kg_finding *finding = findings->items;
         finding < findings->items + findings->count; finding++) {
        bool is_waived = is_waived_today(page, finding);
        waived_since += is_waived && !finding->waived;
        no_longer += !is_waived && finding->waived;
        errors -= is_waived && finding->severity == KG_ERROR;
    }
    html->unfolds_waived = no_longer > 0;
    if (!waived_since && !no_longer)
        return;
    kg_markup(
        view->out,
        "<p class='notice %s'>Under today’s <a href='%s'>waivers</a> this run has %s open error%s.",
        errors ? "warning" : "plain",
        KG_LINK(view->req, "/waivers", { "project", page->run.project }),
        kg_text_count(view->arena, errors), kg_text_plural(errors));
    if (waived_since)
        kg_markup(view->out, " %s finding%s been waived since it ended.",
                  kg_text_count(view->arena, waived_since), waived_since == 1 ? " has" : "s have");
    if (no_longer)
        kg_markup(view->out, " %s waiver%s expired or been withdrawn.",
                  kg_text_count(view->arena, no_longer), no_longer == 1 ? " has" : "s have");
    kg_markup(view->out, "</p>\n");
}

static void write_action(const struct kg_html *html, const struct kg_finding *finding)
{
    const struct run_page *page = html->context;
    const struct kg_request *req = page->view.req;
    int64_t run = html->fixed ? page->other.id : page->run.id;

    if (finding->part)
        run = page->report->parts.items[finding->part - 1]->run->id;
    if (!html->fixed && is_waived_today(page, finding) != finding->waived)
        kg_html_badge(html->out, finding->waived ? KG_TONE_WARNING : KG_TONE_PLAIN,
                      finding->waived ? "No longer waived" : "Waived since");
    /* What may be no violation is waived on this page. */
    bool is_only_in_trial = kg_branch_is_trial(page->run.branch) && !html->fixed &&
                            (finding->is_new || page->other_is_chosen);
    if (!kg_finding_is_change(finding) && !is_only_in_trial)
        kg_markup(html->out, "<a href='/runs/%" PRId64 "/violation?fingerprint=%s'>Details</a>",
                  run, kg_finding_identity(finding));
    else if (req->caller.role >= KG_ADMIN && kg_store_can_waive(finding) &&
             !is_waived_today(page, finding) && !page->other_is_chosen)
        kg_markup(html->out, "<a href='%s#waive'>Waive</a>",
                  KG_LINK_HERE(req, { "fingerprint", finding->fingerprint }));
}

static void write_downloads(const struct run_page *page)
{
    const struct kg_request *req = page->view.req;
    struct kg_buffer *out = page->view.out;

    kg_markup(out, "<details class='dropdown'><summary class='button'>Download</summary><ul>");
    if (is_filtered(req) || kg_request_text(req, "state") || page->other_is_chosen)
        kg_markup(out, "<li class='note'>The whole run, without this page’s filters</li>");
    for (const struct kg_format *format = kg_formats; format->name; format++)
        kg_markup(out,
                  "<li><a href='" KG_API "/runs/%" PRId64 "?format=%s' download='run-%" PRId64
                  "-%s.%s'>%s</a></li>",
                  page->run.id, format->name, page->run.id, format->name, format->extension,
                  format->name);
    kg_markup(out, "</ul></details>");
}

static void write_toolbar(const struct run_page *page, const char *title)
{
    const struct kg_view *view = &page->view;
    const struct kg_run *run = &page->run;
    const struct kg_checker *checker = kg_checker_named(run->checker);
    const struct kg_pair project = { "project", run->project }, branch = { "branch", run->branch };
    bool has_measured = checker && checker->measures && run->status <= KG_STATUS_FAILED;

    kg_markup(view->out, "<div class='toolbar'>");
    kg_view_crumbs(view, KG_LINK(view->req, "/runs", project), "Runs", title);
    if (has_measured)
        kg_markup(view->out, "<a class='button' href='%s'>Noise over time</a>",
                  KG_LINK(view->req, "/noise", project, branch));
    if (kg_run_has_ended(run) && view->req->caller.role >= KG_ADMIN)
        kg_view_button(view, kg_arena_printf(view->arena, "/runs/%" PRId64 "/exclude", run->id),
                       "excluded", run->excluded ? "false" : "true",
                       run->excluded ? "Include in history" : "Exclude from history");
    if (kg_run_has_ended(run))
        write_downloads(page);
    kg_markup(view->out, "</div>\n");
    if (run->part_of)
        kg_markup(view->out,
                  "<p class='note'>This is a part of <a href='/runs/%" PRId64 "'>run %" PRId64
                  "</a>.</p>\n",
                  run->part_of, run->part_of);
    if (run->excluded)
        kg_markup(view->out, "<p class='notice warning'>This run is excluded: it is no baseline, "
                             "and violations and trends leave it out.</p>\n");
    if (has_measured)
        kg_points_write_contribution(view, run);
}

static void write_comparison(const struct run_page *page)
{
    const struct kg_view *view = &page->view;
    const struct kg_run *run = &page->run;
    int64_t other = page->other_is_chosen ? page->other.id : run->baseline;

    kg_markup(view->out, "<p class='note'>");
    if (!other)
        kg_markup(view->out, "There is no baseline, so every finding is new. %s",
                  run->baseline_note);
    else if (!page->other.id)
        kg_markup(view->out, "Compared with run %" PRId64 ", which is gone.", other);
    else
        kg_markup(view->out,
                  "Compared with <a href='/runs/%" PRId64 "'>run %" PRId64 "</a> on %s%s.", other,
                  other, kg_html_name(view->arena, page->other.branch),
                  page->other_is_chosen ? "; the verdict is still the one against its baseline"
                  : run->base_commit && !run->baseline_exact ? ", as the base commit has no run"
                                                             : "");
    kg_markup(view->out, "</p>");
}

/* Findings of unlike runs differ for no fault of either. */
static void warn_of_unlike_run(const struct run_page *page)
{
    const struct kg_run *run = &page->run, *other = &page->other;
    const struct {
        const char *label, *own, *theirs;
    } labels[] = { { "project", run->project, other->project },
                   { "checker", run->checker, other->checker },
                   { "suite", run->suite, other->suite } };

    for (size_t i = 0; i < KG_COUNT(labels); i++) {
        if (kg_text_equal(labels[i].own, labels[i].theirs))
            continue;
        kg_markup(page->view.out,
                  "<p class='notice warning'>Run %" PRId64 " is of another %s%s%s, so what is "
                  "called new or fixed below may be neither.</p>",
                  other->id, labels[i].label, *labels[i].theirs ? ", " : "",
                  kg_html_name(page->view.arena, labels[i].theirs));
        return;
    }
}

/* Which tabs there are depends on the run; what they count depends on the filters. */
static void write_tabs(const struct run_page *page)
{
    const struct kg_view *view = &page->view;
    const struct kg_findings *findings = &page->listed->findings;
    struct kg_finding_filter filter = filter_of(view->req);
    size_t all[STATES] = { [FIXED] = page->other.id ? page->listed->fixed_count : 0 };
    size_t matching[STATES] = { [FIXED] = is_filtered(view->req)
                                              ? filtered(view->arena, &page->fixed, filter).count
                                              : all[FIXED] };

    for (size_t i = 0; i < findings->count; i++) {
        all[state_of(&findings->items[i])]++;
        matching[state_of(&findings->items[i])] +=
            kg_finding_filter_matches(&findings->items[i], &filter);
    }
    kg_markup(view->out, "<nav class='tabs' aria-label='Findings by state'>");
    if (!has_only_fixed(page))
        kg_view_tab(view, KG_LINK_HERE(view->req, { "state", NULL }),
                    kg_arena_printf(view->arena, "All %s",
                                    kg_text_count(view->arena, matching[NEW] + matching[KNOWN] +
                                                                   matching[WAIVED])),
                    !kg_request_text(view->req, "state"));
    for (enum state state = NEW; state < STATES; state++) {
        if (all[state] || asks_for(view->req, state))
            kg_view_tab(view, KG_LINK_HERE(view->req, { "state", states[state].name }),
                        kg_arena_printf(view->arena, "%s %s", states[state].label,
                                        kg_text_count(view->arena, matching[state])),
                        shows(page, state));
    }
    kg_markup(view->out, "</nav>");
}

static void write_filters(const struct run_page *page, const struct kg_findings *findings)
{
    const struct kg_view *view = &page->view;
    struct kg_texts rules = { 0 };
    struct kg_map seen = { 0 };

    for (size_t i = 0; i < findings->count; i++) {
        if (kg_map_add(&seen, view->arena, findings->items[i].rule))
            KG_PUSH(view->arena, &rules, findings->items[i].rule);
    }
    KG_SORT(&rules, kg_text_compare);
    kg_markup(view->out, "<div class='toolbar'>");
    write_tabs(page);
    kg_form_filter_begin(view, "rule severity path q against");
    kg_form_select(view, "rule", "Rule", &rules, "Any", NULL);
    kg_form_choice(view, "severity", "Severity");
    kg_form_text(view, "path", "File or folder");
    kg_form_text(view, "q", "Text");
    kg_markup(
        view->out,
        "<label>Compare with run<input type='number' min='1' name='against' value='%s'></label>",
        kg_form_value(view, "against"));
    kg_form_filter_end(view, "Apply");
    kg_markup(view->out, "</div>\n");
}

/* Every rule with a few findings; or, once a rule, path or text is given, all of them in pages. */
static void write_findings(const struct run_page *page, struct kg_html *html)
{
    const struct kg_view *view = &page->view;
    const struct kg_request *req = view->req;
    struct kg_finding_filter filter = filter_with_tab(req);
    size_t skipped = (size_t)kg_request_page(req).cursor[0];

    html->fixed = shows(page, FIXED);
    const struct kg_findings *all = html->fixed ? &page->fixed : &page->listed->findings;
    struct kg_findings findings = filtered(view->arena, all, filter);
    struct kg_groups groups = kg_groups_of(&findings, view->arena);

    kg_markup(view->out, "<div class='section'><h2>Findings</h2>");
    write_comparison(page);
    kg_markup(view->out, "</div>");
    if (page->other_is_chosen)
        warn_of_unlike_run(page);
    write_filters(page, all);
    if (skipped >= findings.count) {
        kg_view_empty(view, "No findings",
                      all->count    ? "None matches these filters."
                      : html->fixed ? "This run fixed none."
                                    : "This run found no fault.");
    } else if (filter.rule || filter.path || filter.text) {
        size_t shown = kg_html_listing(html, &groups, skipped, FINDINGS_PER_PAGE);
        if (shown < findings.count)
            kg_markup(view->out, "<p class='note'>Showing %s to %s of %s.</p>",
                      kg_text_count(view->arena, skipped + 1),
                      kg_text_count(view->arena, skipped + shown),
                      kg_text_count(view->arena, findings.count));
        kg_view_offset_pager(view, shown, findings.count - skipped);
    } else {
        kg_html_digest(html, &groups);
    }
    if (!html->fixed && !page->other_is_chosen)
        kg_waivers_write_run_form(view, &page->run, &findings);
}

/* Against a run that is asked for, `new` is judged afresh. Against the baseline it stays as it was
 * when the run ended, and a comparison is needed only to list or filter what was fixed. */
static void read_reports(struct run_page *page)
{
    struct kg_request *req = page->view.req;

    page->listed = page->report = kg_store_get_report(req->store, &page->run, KG_WITH_FINDINGS);
    bool needs_fixed =
        page->other.id && page->run.fixed_count && (shows(page, FIXED) || is_filtered(req));
    if (page->other_is_chosen || needs_fixed)
        page->compared = kg_history_diff(req->store, &page->run, page->other.id, &page->fixed);
    if (page->other_is_chosen)
        page->listed = page->compared;
}

/* Returns the refusal of an `against` that will not do. The baseline then takes its place. */
static struct kg_reply find_other(struct kg_request *req, struct run_page *page)
{
    int64_t against = kg_request_integer(req, "against", 0);
    struct kg_reply refusal = { 0 };

    if (against && kg_runs_find(req, against, &page->other, &refusal) &&
        page->other.status > KG_STATUS_FAILED)
        refusal = kg_reply_problem(req, KG_CONFLICT,
                                   "run %" PRId64 " has no report to compare with", against);
    page->other_is_chosen = against && !refusal.status;
    if (!page->other_is_chosen) {
        page->other = (struct kg_run){ 0 };
        kg_store_get_run(req->store, page->run.baseline, page->run.project, req->arena,
                         &page->other);
    }
    return refusal;
}

struct kg_reply kg_pages_run(struct kg_request *req)
{
    const char *title = kg_arena_printf(req->arena, "Run %" PRId64, req->id);
    struct run_page page = { 0 };
    struct kg_reply refusal;

    if (!kg_runs_find(req, req->id, &page.run, &refusal))
        return refusal;
    refusal = find_other(req, &page);
    if (refusal.status && !req->mistake.message)
        req->mistake.message = refusal.detail;
    page.view = kg_view_begin(req, "/runs", title);
    read_reports(&page);
    page.has_waivers = kg_store_has_waivers(req->store, page.run.project);

    struct kg_html html = { page.view.out,
                            req->arena,
                            page.report,
                            &(struct kg_format_options){ 0 },
                            .context = &page,
                            .rules_page = "/rules",
                            .group_link = group_link,
                            .write_action = write_action };
    write_toolbar(&page, title);
    kg_html_verdict(&html);
    write_waivers_since(&page, &html);
    kg_html_parts(&html);
    if (page.run.status <= KG_STATUS_FAILED || page.report->findings.count) {
        if (!page.other_is_chosen)
            kg_comparison_write_section(&page.view, &html);
        write_findings(&page, &html);
        kg_html_contents(&html);
        kg_html_summary_table(&html);
    } else if (!kg_run_has_ended(&page.run)) {
        kg_markup(html.out, "<p class='note'>This page updates by itself.</p>");
        kg_request_set_header(req, "Refresh", "2");
    }
    kg_report_free(page.compared);
    kg_report_free(page.report);
    struct kg_reply reply = kg_view_end(&page.view);
    reply.status = refusal.status ? refusal.status : reply.status;
    return reply;
}

struct kg_reply kg_pages_waive_run(struct kg_request *req)
{
    struct kg_finding_filter filter = filter_with_tab(req);

    if (asks_for(req, FIXED))
        return kg_reply_problem(req, KG_BAD_REQUEST, "a fixed finding needs no waiver");
    return kg_waivers_take_run_form(req, &filter);
}

struct kg_reply kg_pages_exclude_run(struct kg_request *req)
{
    struct kg_reply refusal;
    struct kg_run run;

    if (!kg_runs_find_ended(req, req->id, &run, &refusal))
        return refusal;
    kg_history_exclude_run(req->store, run.id,
                           kg_text_equal(kg_request_text(req, "excluded"), "true"));
    kg_background_wake(req->daemon->alerts_thread);
    return kg_link_redirect(req, kg_link_id(req, "/runs", run.id));
}
