/* What only the files of this folder use. */
#ifndef KG_PAGES_PRIVATE_H
#define KG_PAGES_PRIVATE_H

#include "server/http/request.h"
#include "server/routes.h"
#include "server/store/runs/findings.h"
#include "server/store/runs/runs.h"
#include "server/store/runs/violations.h"
#include "server/store/trends/series.h"
#include "server/trends/changes.h"
#include "validators/base/clock.h"
#include "validators/report/html.h"

/* link.c: addresses within the dashboard. Every view is a URL. */

#define KG_PAIRS(...) ((const struct kg_pair[]){ __VA_ARGS__, { 0 } })

/* A path with { name, value } parameters; one with a NULL value is left out. */
#define KG_LINK(req, path, ...) kg_link_to(req, path, KG_PAIRS(__VA_ARGS__))
/* This page from its first row, with those parameters changed. A NULL value drops one. */
#define KG_LINK_HERE(req, ...) kg_link_here(req, KG_PAIRS(__VA_ARGS__))

const char *kg_link_to(const struct kg_request *req, const char *path, const struct kg_pair *pairs);
const char *kg_link_here(const struct kg_request *req, const struct kg_pair *changes);
/* This page exactly, also when the request was refused before its parameters were read. */
const char *kg_link_asked(const struct kg_request *req);

/* "/runs/7" */
const char *kg_link_id(const struct kg_request *req, const char *folder, int64_t id);

/* A 303. Anything but a path on this site, NULL included, leads to the overview. */
struct kg_reply kg_link_redirect(struct kg_request *req, const char *link);

/* view.c: a page being written: the frame around every page, and what many of them show. */

enum { KG_ROWS_PER_PAGE = 50 };

struct kg_view {
    struct kg_request *req;
    struct kg_arena *arena;
    struct kg_buffer *out;
    const struct kg_pairs *values; /* what form fields show */
    size_t content_start;          /* where in `out` the frame ends */
};

/* `section` is the path of the menu's entry that the page belongs to. It is NULL for the sign-in
 * page and the page of a problem. */
struct kg_view kg_view_begin(struct kg_request *req, const char *section, const char *title);
/* A mistake that no form has shown goes at the top of the page. */
struct kg_reply kg_view_end(const struct kg_view *view);

/* Writes the request's mistake, which is then no longer pending. */
void kg_view_mistake(const struct kg_view *view);

/* `lead` may be NULL. */
void kg_view_heading(const struct kg_view *view, const char *title, const char *lead);
/* "Runs / Run 7", above a page of one thing. */
void kg_view_crumbs(const struct kg_view *view, const char *link, const char *list,
                    const char *here);
void kg_view_empty(const struct kg_view *view, const char *title, const char *advice);

/* The part of a list that the request's cursor asks for. */
struct kg_page kg_view_page(const struct kg_request *req, size_t limit);
/* Whether row `index` of the `found` rows goes on this page, which ends at `limit` rows or once it
 * has grown large. */
bool kg_view_takes_row(const struct kg_view *view, size_t index, size_t found, size_t limit);
/* `next` is a cursor, or NULL on the last page. */
void kg_view_pager(const struct kg_view *view, const char *next);
/* For a list whose cursor counts rows. */
void kg_view_offset_pager(const struct kg_view *view, size_t shown, size_t found);

/* One link of a <nav class='tabs'>. */
void kg_view_tab(const struct kg_view *view, const char *link, const char *label, bool current);
/* A tab for each { value, label } of one parameter. */
void kg_view_tabs(const struct kg_view *view, const char *parameter, const char *current,
                  const struct kg_pair *tabs);

/* A button that posts to `action`, with one value unless `name` is NULL, and `next` set to this
 * page. */
void kg_view_button(const struct kg_view *view, const char *action, const char *name,
                    const char *value, const char *label);

/* Says where a token comes from, unless the daemon asks for none. */
void kg_view_token_advice(const struct kg_view *view);
/* The command that sends a folder to this daemon. */
void kg_view_curl_command(const struct kg_view *view);
/* The command that reads a route below /api/v1. */
void kg_view_curl_query(const struct kg_view *view, const char *route);

/* A run's verdict in a word or two. */
void kg_view_run_status(const struct kg_view *view, const struct kg_run *run);
/* "2 errors, 1 warning", and what is new; or why there is no such count. */
void kg_view_run_counts(const struct kg_view *view, const struct kg_run *run);

/* form.c: forms. Each works without a script. */

/* A form that loads this page with other parameters. Between the two go its fields; parameters of
 * the request that have no field are kept. `fields` names those that do, separated by spaces. */
void kg_form_filter_begin(const struct kg_view *view, const char *fields);
void kg_form_filter_end(const struct kg_view *view, const char *button);

/* A form that posts to the path `action`, whose route must take `next`. When the handler refuses
 * it, this page comes back with the problem's detail and what was typed. Write its fields to the
 * view that is returned. */
struct kg_view kg_form_post_begin(const struct kg_view *view, const char *action);
void kg_form_post_end(const struct kg_view *form, const char *button);
/* Whether this page is coming back with that form, which must then not be folded away. */
bool kg_form_is_refused(const struct kg_view *view, const char *action);

/* Hidden fields for the page's parameters, apart from those named, separated by spaces. */
void kg_form_keep_parameters(const struct kg_view *view, const char *except);

/* What was typed into a field, or else the page's parameter of that name, or NULL. */
const char *kg_form_value(const struct kg_view *view, const char *name);

/* Each shows that value. */
void kg_form_text(const struct kg_view *view, const char *name, const char *label);
void kg_form_date(const struct kg_view *view, const char *name, const char *label);
/* `none` labels an empty choice, unless it is NULL. `chosen` is selected when there is no value. */
void kg_form_select(const struct kg_view *view, const char *name, const char *label,
                    const struct kg_texts *choices, const char *none, const char *chosen);
/* The choices are those of the route's parameter. */
void kg_form_choice(const struct kg_view *view, const char *name, const char *label);
void kg_form_checker(const struct kg_view *view, const char *none);
/* Writes nothing for a token that has a project. With `chosen`, there is no choice of "All". */
void kg_form_project(const struct kg_view *view, const char *chosen);

/* The handlers of the dashboard's routes. */

struct kg_reply kg_pages_overview(struct kg_request *req);
struct kg_reply kg_pages_choose_default_branch(struct kg_request *req);

struct kg_reply kg_pages_runs(struct kg_request *req);
struct kg_reply kg_pages_run(struct kg_request *req);
struct kg_reply kg_pages_comparison(struct kg_request *req);
struct kg_reply kg_pages_exclude_run(struct kg_request *req);

struct kg_reply kg_pages_violations(struct kg_request *req);
struct kg_reply kg_pages_violation(struct kg_request *req);
/* Leads from a finding of a run to its violation. */
struct kg_reply kg_pages_violation_of_run(struct kg_request *req);
struct kg_reply kg_pages_waive(struct kg_request *req);
struct kg_reply kg_pages_waivers(struct kg_request *req);
struct kg_reply kg_pages_waive_run(struct kg_request *req);
struct kg_reply kg_pages_withdraw_waivers(struct kg_request *req);

struct kg_reply kg_pages_noise(struct kg_request *req);
struct kg_reply kg_pages_series_list(struct kg_request *req);
struct kg_reply kg_pages_series(struct kg_request *req);
struct kg_reply kg_pages_exclude_points(struct kg_request *req);
struct kg_reply kg_pages_alerts(struct kg_request *req);
struct kg_reply kg_pages_alert(struct kg_request *req);
struct kg_reply kg_pages_set_alert_state(struct kg_request *req);

struct kg_reply kg_pages_rules(struct kg_request *req);
struct kg_reply kg_pages_api(struct kg_request *req);

struct kg_reply kg_pages_upload(struct kg_request *req);

struct kg_reply kg_pages_sign_in_form(struct kg_request *req);
struct kg_reply kg_pages_sign_in(struct kg_request *req);
struct kg_reply kg_pages_sign_out(struct kg_request *req);

struct kg_reply kg_pages_static_file(struct kg_request *req);

/* violations.c */
void kg_violations_write_state(const struct kg_view *view, const struct kg_violation *violation);
const char *kg_violations_place(const struct kg_view *view, const struct kg_finding *finding);
/* For a table's cell: the message as a link to the violation, above its rule and place. */
void kg_violations_write_link(const struct kg_view *view, const struct kg_violation *violation);

/* waivers.c */

/* A violation's waivers, and the form for another if the caller may add one. */
void kg_waivers_write_card(const struct kg_view *view, const struct kg_violation *violation);

/* For an admin, a form that waives the findings that the filters of a run's page have left. It
 * posts those filters too. */
void kg_waivers_write_run_form(const struct kg_view *view, const struct kg_run *run,
                               const struct kg_findings *findings);
struct kg_reply kg_waivers_take_run_form(struct kg_request *req,
                                         const struct kg_finding_filter *filter);

/* comparison.c: a run's times on its page. */

/* Its comparison with the base branch; or for a run that has none, its machine factor. */
void kg_comparison_write_section(const struct kg_view *view, const struct kg_html *html);

/* points.c: a series' measurements one by one, and excluding them. */

/* The table of the range's newest points up to the request's `at`, excluded ones among them. */
void kg_points_write_table(const struct kg_view *view, const struct kg_series *series);

/* The address of that table, from the points of one time. */
const char *kg_points_link_to_row(const struct kg_view *view, int64_t series, int64_t time);
/* Where a point of a chart leads: to its run, or without one to its row in that table. */
const char *kg_points_link(const struct kg_view *view, int64_t series,
                           const struct kg_sample *sample);

/* Says which of the recent measurements that match are excluded, if any are. */
void kg_points_write_left_out(const struct kg_view *view, const struct kg_benchmark_filter *filter);

/* For a benchmark run's page: says what excluding the run would do, unless that is plain. */
void kg_points_write_contribution(const struct kg_view *view, const struct kg_run *run);

/* changes.c: how a change of level reads, on a series' page and in an alert. */

/* A series' benchmark, variant and specialization as a link, with its testbed below. */
void kg_changes_write_series(const struct kg_view *view, const struct kg_series *series);

/* "run 7" and its commit. The run is a link unless --keep-days has removed it. */
void kg_changes_write_run(const struct kg_view *view, int64_t run, const char *commit);
/* A run's address; NULL if --keep-days has removed it. */
const char *kg_changes_run_link(const struct kg_view *view, int64_t run);

/* Gives an attribute's value for a page. A kernel is shortened to where it differs from the other.
 */
const char *kg_changes_attribute(const struct kg_view *view, enum kg_attribute attribute,
                                 const char *value, const char *other);

/* Three cells: the metric and by how much it moved; both levels; what else changed there. */
void kg_changes_write_cells(const struct kg_view *view, const struct kg_series *series,
                            const struct kg_change_point *point, bool worse);

/* series_list.c: writes up to `limit` series as tables, and gives how many it has written. */
size_t kg_series_list_write(const struct kg_view *view, const struct kg_series_list *list,
                            enum kg_series_order order, size_t limit);

/* heat_map.c: benchmarks down, runs across, and in each cell how many entries were too noisy. */

/* Each row is one benchmark's trend rows, oldest first, and not empty. */
void kg_heat_map_write(const struct kg_view *view, const struct kg_trends *rows, size_t count);

/* overlay.c: one entry of a benchmark on several testbeds or branches, on one chart. */

/* The chart of the request's range, and a table that is its legend. */
void kg_overlay_write(const struct kg_view *view, const struct kg_series *series,
                      enum kg_across across);

/* series_chart.c: a chart of one series' noise and time, and of what changed when. */

/* Where the driver, the compiler, the runtime or the kernel is another than at the point before. */
struct kg_upgrade {
    const struct kg_point *point;
    enum kg_attribute attribute;
    const char *before;
};

struct kg_upgrades {
    struct kg_upgrade *items;
    size_t count, capacity;
};

/* `previous` is the point before these, or NULL. */
struct kg_upgrades kg_series_chart_upgrades(const struct kg_point *previous,
                                            const struct kg_points *points, struct kg_arena *arena);

/* There is at least one point, and the changes lie among the points. */
void kg_series_chart_write(const struct kg_view *view, const struct kg_series *series,
                           const struct kg_points *points, const struct kg_found_changes *changes,
                           const struct kg_upgrades *upgrades);

#endif
