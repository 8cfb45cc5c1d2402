/* A page being written: the frame around every page, and what many of them show. */
#ifndef KG_PAGES_VIEW_H
#define KG_PAGES_VIEW_H

#include "server/pages/link.h"
#include "server/store/runs/runs.h"
#include "validators/base/clock.h"
#include "validators/report/html.h"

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

/* The command that sends a folder to this daemon. */
void kg_view_curl_command(const struct kg_view *view);
/* The command that reads a route below /api/v1. */
void kg_view_curl_query(const struct kg_view *view, const char *route);

/* A run's verdict in a word or two. */
void kg_view_run_status(const struct kg_view *view, const struct kg_run *run);
/* "2 errors, 1 warning", and what is new; or why there is no such count. */
void kg_view_run_counts(const struct kg_view *view, const struct kg_run *run);

#endif
