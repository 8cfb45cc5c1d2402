/* The first page: how each project stands. */
#include "server/store/history/overview.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "server/api/projects.h"
#include "server/pages/chart.h"
#include "server/pages/private.h"
#include "server/store/state/default_branch.h"
#include "server/store/state/state.h"

enum { PROJECTS_PER_PAGE = 20, CAUSES_SHOWN = 12 };
enum { DAY = 24 * 3600, CHARTED_DAYS = 90 };

/* This many cards fit the first screen. With more, the red projects are listed above them. */
enum { CARDS_IN_VIEW = 3, RED_PROJECTS_LISTED = 50 };

struct states {
    struct kg_branch_state *items;
    size_t count, capacity;
    size_t in_state[KG_STATE_FAILING + 1];
};

static void write_welcome(const struct kg_view *view)
{
    kg_markup(view->out, "<div class='card padded'><h1>No runs yet</h1>"
                         "<p>Send a folder of logic files, a device library, benchmark results or "
                         "an NKI dataset:</p>");
    kg_view_curl_command(view);
    if (view->req->caller.role >= KG_WRITE)
        kg_markup(view->out, "<p>Or <a href='/upload'>upload files here</a>.</p>");
    kg_markup(view->out, "</div>\n");
}

static void write_state(const struct kg_view *view, enum kg_state state)
{
    static const struct {
        enum kg_tone tone;
        const char *label;
    } looks[] = {
        [KG_STATE_NO_RUNS] = { KG_TONE_PLAIN, "No runs" },
        [KG_STATE_PASSING] = { KG_TONE_GOOD, "Passing" },
        [KG_STATE_ERROR] = { KG_TONE_WARNING, "Error" },
        [KG_STATE_FAILING] = { KG_TONE_BAD, "Failing" },
    };

    kg_html_badge(view->out, looks[state].tone, looks[state].label);
}

static void write_alert_count(const struct kg_view *view, const char *project, const char *branch)
{
    size_t count = kg_store_count_open_alerts(view->req->store, project, branch);

    if (count == 0)
        return;
    kg_markup(view->out, "<a class='end' href='%s'>",
              KG_LINK(view->req, "/alerts", { "project", project }, { "branch", branch }));
    kg_html_badge(view->out, KG_TONE_WARNING,
                  kg_arena_printf(view->arena, "%s open alert%s", kg_text_count(view->arena, count),
                                  kg_text_plural(count)));
    kg_markup(view->out, "</a>");
}

static void write_findings(const struct kg_view *view, const struct kg_cause *cause)
{
    const char *fault = kg_cause_fault(cause, view->arena);
    size_t errors = cause->errors + cause->waived;
    size_t warnings = cause->violations > errors ? cause->violations - errors : 0;
    struct kg_texts rest = { 0 };

    if (cause->is_earlier_run)
        KG_PUSH(view->arena, &rest, "Later runs did not cover this");
    if (cause->inherits && cause->errors)
        KG_PUSH(view->arena, &rest, "With those of its base");
    if (cause->waived)
        KG_PUSH(
            view->arena, &rest,
            kg_arena_printf(view->arena, "%s waived", kg_text_count(view->arena, cause->waived)));
    if (warnings)
        KG_PUSH(view->arena, &rest,
                kg_arena_printf(view->arena, "%s warning%s", kg_text_count(view->arena, warnings),
                                kg_text_plural(warnings)));
    if (fault)
        kg_markup(view->out, "<p>%s</p>", fault);
    if (rest.count || !fault)
        kg_markup(view->out, "<span class='%s'>%s</span>", fault ? "second" : "note",
                  rest.count ? kg_text_join(view->arena, &rest, ", ") : "None");
}

static void write_cause(const struct kg_view *view, const struct kg_cause *cause)
{
    const char *labels[] = { cause->suite, cause->testbed };

    kg_markup(view->out, "<tr><td class='name'><a href='/runs/%" PRId64 "'>%s</a>", cause->run,
              kg_cause_name(cause, view->arena));
    kg_markup(view->out, "<span class='second'>%s", kg_html_time(view->arena, cause->time));
    for (size_t i = 0; i < KG_COUNT(labels); i++) {
        if (labels[i] && *labels[i])
            kg_markup(view->out, " · %s", kg_html_name(view->arena, labels[i]));
    }
    kg_markup(view->out, "</span></td><td>");
    if (cause->state == KG_STATE_ERROR)
        kg_html_badge(view->out, KG_TONE_WARNING, "Not checked");
    else
        write_state(view, cause->state);
    kg_markup(view->out, "</td><td class='name'>");
    write_findings(view, cause);
    kg_markup(view->out, "</td></tr>\n");
}

static void write_causes(const struct kg_view *view, const struct kg_branch_state *current)
{
    const struct kg_causes *causes = &current->causes;
    bool is_alone = kg_request_text(view->req, "project");
    size_t shown = 0;

    kg_markup(view->out, "<div>");
    kg_html_table_begin(
        view->out,
        kg_arena_printf(view->arena, "Checks of %s", kg_html_name(view->arena, current->project)),
        "Check|State|Open findings");
    while (kg_view_takes_row(view, shown, causes->count, is_alone ? SIZE_MAX : CAUSES_SHOWN))
        write_cause(view, &causes->items[shown++]);
    kg_html_table_end(view->out);
    const char *more = kg_text_count(view->arena, causes->count - shown);
    if (shown < causes->count && is_alone)
        kg_markup(view->out, "<p class='more'>and %s more</p>", more);
    else if (shown < causes->count)
        kg_markup(view->out, "<p class='more'><a href='%s'>and %s more</a></p>",
                  KG_LINK_HERE(view->req, { "project", current->project }), more);
    kg_markup(view->out, "</div>");
}

/* There is at least one count. */
static void write_chart(const struct kg_view *view, const struct kg_open_counts *counts)
{
    struct kg_chart chart = { view, counts->items[0].day - 7 * (int64_t)DAY, kg_clock_now(), 104 };
    struct kg_panel panel = { .top = 12, .height = 92, .unit = KG_UNIT_COUNT };
    struct kg_curve curve = { 0 };
    double high = 1;

    if (chart.from < chart.to - CHARTED_DAYS * (int64_t)DAY)
        chart.from = chart.to - CHARTED_DAYS * (int64_t)DAY;
    KG_PUSH(view->arena, &curve, (struct kg_vertex){ chart.from, 0 });
    for (size_t i = 0; i < counts->count; i++) {
        struct kg_vertex vertex = { counts->items[i].day, (double)counts->items[i].count };
        if (vertex.time <= chart.from)
            curve.items[0].value = vertex.value;
        else
            KG_PUSH(view->arena, &curve, vertex);
    }
    struct kg_vertex now = { chart.to, curve.items[curve.count - 1].value };
    KG_PUSH(view->arena, &curve, now);
    for (size_t i = 0; i < curve.count; i++)
        high = fmax(high, curve.items[i].value);
    kg_chart_begin(&chart, "Open violations over time");
    kg_chart_scale(&chart, &panel, 0, high);
    kg_chart_curve(&chart, &panel, &curve, KG_CURVE_AREA_BELOW_STEPS, "area");
    kg_chart_curve(&chart, &panel, &curve, KG_CURVE_STEPS, "curve");
    kg_chart_end(&chart);
}

static void write_violations(const struct kg_view *view, const struct kg_branch_state *current)
{
    struct kg_open_counts counts =
        kg_store_list_open_counts(view->req->store, current->project, current->branch, view->arena);

    kg_markup(view->out, "<div class='trend'><h3>Open violations <a href='%s'>%s</a></h3>",
              KG_LINK(view->req, "/violations", { "project", current->project },
                      { "branch", current->branch }),
              kg_text_count(view->arena, current->violations));
    if (counts.count)
        write_chart(view, &counts);
    kg_markup(view->out, "</div>");
}

static void write_branch_choice(const struct kg_view *view, const char *project)
{
    struct kg_store *store = view->req->store;
    struct kg_texts branches = kg_store_list_branches(store, project, view->arena);
    const char *chosen = kg_store_chosen_branch(store, project, view->arena);
    const char *now = kg_store_default_branch(store, project, NULL, view->arena);

    if (!chosen &&
        (branches.count == 0 || (branches.count == 1 && kg_text_equal(branches.items[0], now))))
        return;
    kg_markup(
        view->out, "<details class='choice'><summary class='more'>Default branch: %s, %s</summary>",
        kg_html_name(view->arena, now), chosen ? "chosen by an admin" : "as the runs indicate");
    struct kg_view form = kg_form_post_begin(view, "/default-branch");
    kg_markup(view->out,
              "<p class='note'>It gives the project its state, and takes the runs that name no "
              "branch.</p>"
              "<input type='hidden' name='project' value='%s'>",
              project);
    kg_form_select(&form, "choice", "Default branch", &branches, "As the runs indicate", chosen);
    kg_form_post_end(&form, "Save");
    kg_markup(view->out, "</details>");
}

static void write_project(const struct kg_view *view, const struct kg_branch_state *current)
{
    kg_markup(view->out, "<section class='card'><div class='title'><h2><a href='%s'>%s</a></h2>",
              KG_LINK(view->req, "/runs", { "project", current->project }),
              kg_html_name(view->arena, current->project));
    kg_markup(view->out, "<span class='note'>%s</span>",
              kg_html_name(view->arena, current->branch));
    write_state(view, current->state);
    write_alert_count(view, current->project, current->branch);
    kg_markup(view->out, "</div>");
    if (current->causes.count) {
        kg_markup(view->out, "<div class='project'>");
        write_causes(view, current);
        write_violations(view, current);
        kg_markup(view->out, "</div>");
    }
    if (view->req->caller.role >= KG_ADMIN)
        write_branch_choice(view, current->project);
    kg_markup(view->out, "</section>\n");
}

static void write_red_projects(const struct kg_view *view, const struct states *all)
{
    size_t red = all->in_state[KG_STATE_FAILING] + all->in_state[KG_STATE_ERROR];

    if (red == 0 || all->count <= CARDS_IN_VIEW || kg_request_text(view->req, "cursor"))
        return;
    kg_markup(view->out, "<div class='card stacked reasons'>");
    kg_html_table_begin(view->out, "Projects that are not passing", "Project|State|Why");
    for (size_t i = 0; i < red && i < RED_PROJECTS_LISTED; i++) {
        const struct kg_branch_state *current = &all->items[i];
        kg_markup(view->out, "<tr><td><a href='%s'>%s</a></td><td>",
                  KG_LINK_HERE(view->req, { "project", current->project }),
                  kg_html_clip(view->arena, current->project, 40));
        write_state(view, current->state);
        kg_markup(view->out, "</td><td class='name'>%s</td></tr>\n",
                  kg_branch_state_reason(current, view->arena));
    }
    kg_html_table_end(view->out);
    if (red > RED_PROJECTS_LISTED)
        kg_markup(view->out, "<p class='more'>and %s more</p>",
                  kg_text_count(view->arena, red - RED_PROJECTS_LISTED));
    kg_markup(view->out, "</div>\n");
}

/* "50 projects: 7 failing, 2 with an error, 41 passing." */
static const char *count_in_words(const struct states *all, struct kg_arena *arena)
{
    static const char *const words[] = {
        [KG_STATE_NO_RUNS] = "with no runs",
        [KG_STATE_PASSING] = "passing",
        [KG_STATE_ERROR] = "with an error",
        [KG_STATE_FAILING] = "failing",
    };
    struct kg_texts parts = { 0 };

    for (size_t state = KG_COUNT(words); state-- > 0;) {
        if (all->in_state[state])
            KG_PUSH(arena, &parts,
                    kg_arena_printf(arena, "%s %s", kg_text_count(arena, all->in_state[state]),
                                    words[state]));
    }
    return kg_arena_printf(arena, "%s project%s: %s.", kg_text_count(arena, all->count),
                           kg_text_plural(all->count), kg_text_join(arena, &parts, ", "));
}

static void write_top(const struct kg_view *view, const struct states *all)
{
    struct kg_texts branches =
        kg_store_list_branches(view->req->store, kg_request_project(view->req), view->arena);

    kg_markup(view->out, "<div class='toolbar'>");
    kg_view_heading(view, "Overview", count_in_words(all, view->arena));
    kg_form_filter_begin(view, "branch");
    kg_form_select(view, "branch", "Branch", &branches, "Default branch", NULL);
    kg_form_filter_end(view, "Show");
    kg_markup(view->out, "</div>\n");
}

static int worst_first(const void *left, const void *right)
{
    const struct kg_branch_state *a = left, *b = right;

    return a->state != b->state ? (int)b->state - (int)a->state : strcmp(a->project, b->project);
}

static struct states list_states(struct kg_request *req)
{
    struct kg_texts names =
        kg_store_list_project_names(req->store, kg_request_project(req), req->arena);
    struct states all = { 0 };

    for (size_t i = 0; i < names.count; i++) {
        struct kg_branch_state current = kg_store_get_state(
            req->store, names.items[i], kg_request_text(req, "branch"), req->arena);
        all.in_state[current.state]++;
        KG_PUSH(req->arena, &all, current);
    }
    KG_SORT(&all, worst_first);
    return all;
}

struct kg_reply kg_pages_overview(struct kg_request *req)
{
    struct states all = list_states(req);
    size_t skipped = (size_t)kg_request_page(req).cursor[0], shown = 0;
    size_t found = skipped < all.count ? all.count - skipped : 0;

    if (all.count == 0 &&
        kg_store_list_project_names(req->store, req->caller.project, req->arena).count)
        return kg_reply_problem(req, KG_UNKNOWN_RESOURCE, "there is no project called “%s”",
                                kg_request_project(req));
    struct kg_view view = kg_view_begin(req, "/", "Overview");
    if (all.count == 0) {
        write_welcome(&view);
        return kg_view_end(&view);
    }
    write_top(&view, &all);
    write_red_projects(&view, &all);
    while (kg_view_takes_row(&view, shown, found, PROJECTS_PER_PAGE))
        write_project(&view, &all.items[skipped + shown++]);
    kg_view_offset_pager(&view, shown, found);
    return kg_view_end(&view);
}

struct kg_reply kg_pages_choose_default_branch(struct kg_request *req)
{
    const char *project = kg_request_text(req, "project");
    struct kg_reply refusal =
        kg_projects_choose_branch(req, project, kg_request_text(req, "choice"));

    return refusal.status ? refusal
                          : kg_link_redirect(req, KG_LINK(req, "/", { "project", project }));
}
