#include "server/pages/private.h"

static const struct {
    const char *path, *label;
    bool by_project; /* it keeps the project that is being looked at */
    enum kg_role access;
} menu[] = {
    { "/", "Overview", false, KG_READ },
    { "/runs", "Runs", true, KG_READ },
    { "/violations", "Violations", true, KG_READ },
    { "/noise", "Benchmarks", true, KG_READ },
    { "/alerts", "Alerts", true, KG_READ },
    { "/rules", "Rules", false, KG_READ },
    { "/api", "API", false, KG_READ },
    { "/upload", "Upload", true, KG_WRITE },
};

static void write_menu(const struct kg_view *view, const char *section)
{
    const struct kg_request *req = view->req;
    const char *project = kg_request_text(req, "project");

    kg_markup(view->out, "<nav class='menu' aria-label='Sections'>");
    for (size_t i = 0; i < KG_COUNT(menu); i++) {
        if (req->caller.role >= menu[i].access)
            kg_view_tab(
                view,
                KG_LINK(req, menu[i].path, { "project", menu[i].by_project ? project : NULL }),
                menu[i].label, kg_text_equal(section, menu[i].path));
    }
    kg_markup(view->out, "</nav>");
}

void kg_view_button(const struct kg_view *view, const char *action, const char *name,
                    const char *value, const char *label)
{
    kg_markup(view->out, "<form method='post' action='%s'>", action);
    kg_markup(view->out, "<input type='hidden' name='next' value='%s'>", kg_link_asked(view->req));
    if (name)
        kg_markup(view->out, "<input type='hidden' name='%s' value='%s'>", name, value);
    kg_markup(view->out, "<button>%s</button></form>", label);
}

static void write_account(const struct kg_view *view)
{
    const struct kg_request *req = view->req;

    kg_markup(view->out, "<div class='account'>");
    if (req->caller.id) {
        kg_markup(view->out, "<span>%s <span class='tag'>%s</span></span>",
                  kg_html_clip(view->arena, req->caller.name, 24), kg_role_name(req->caller.role));
        kg_view_button(view, "/sign-out", NULL, NULL, "Sign out");
    } else if (req->caller.role == KG_READ && !kg_text_equal(req->path, "/sign-in")) {
        kg_markup(view->out, "<a class='button' href='%s'>Sign in</a>",
                  KG_LINK(req, "/sign-in", { "next", kg_link_asked(req) }));
    }
    if (!req->caller.id && req->caller.role < KG_ADMIN)
        kg_markup(view->out, "<script type='module' src='/static/sign-in.js'></script>");
    kg_markup(view->out, "</div>");
}

struct kg_view kg_view_begin(struct kg_request *req, const char *section, const char *title)
{
    struct kg_view view = { req, req->arena, kg_arena_alloc(req->arena, 1, sizeof *view.out),
                            .values = &req->typed };

    /* The page of a problem says what is wrong by itself. */
    if (!section)
        req->mistake.message = NULL;
    kg_html_begin_document(view.out, kg_html_name(req->arena, title));
    kg_markup(view.out, "<link rel='icon' href='/static/icon.svg'>"
                        "<link rel='stylesheet' href='/static/report.css'>"
                        "<link rel='stylesheet' href='/static/dashboard.css'>"
                        "<link rel='stylesheet' href='/static/charts.css'>"
                        "<script type='module' src='/static/menus.js'></script>"
                        "<script type='module' src='/static/tooltips.js'></script></head>\n"
                        "<body><header><a class='skip' href='#main'>Skip to the content</a>"
                        "<div class='bar'><a class='brand' href='/'>"
                        "<img src='/static/icon.svg' alt='' width='22' height='22'>kernelgate</a>");
    if (req->caller.role >= KG_READ)
        write_menu(&view, section);
    write_account(&view);
    kg_markup(view.out, "</div>");
    if (req->daemon->config->demo)
        kg_markup(view.out,
                  "<p class='demo'><strong>Demo.</strong> All data here is generated.</p>");
    kg_markup(view.out, "</header>\n<main id='main'>\n");
    view.content_start = view.out->length;
    return view;
}

void kg_view_mistake(const struct kg_view *view)
{
    /* The focus scrolls the page to it. */
    kg_markup(view->out, "<p class='notice bad' role='alert' tabindex='-1' autofocus>%s.</p>\n",
              kg_html_sentence(view->arena, view->req->mistake.message));
    view->req->mistake.message = NULL;
}

struct kg_reply kg_view_end(const struct kg_view *view)
{
    unsigned status = view->req->mistake.message ? 400 : 200;

    if (view->req->mistake.message) {
        const char *content = kg_arena_strdup(view->arena, view->out->data + view->content_start);
        kg_buffer_truncate(view->out, view->content_start);
        kg_view_mistake(view);
        kg_buffer_puts(view->out, content);
    }
    kg_markup(view->out, "</main><footer>kernelgate " PACKAGE_VERSION
                         " · Times are in UTC.</footer></body></html>\n");
    return kg_reply_body(status, "text/html; charset=utf-8", view->out);
}

void kg_view_heading(const struct kg_view *view, const char *title, const char *lead)
{
    kg_markup(view->out, "<div class='heading'><h1>%s</h1>", title);
    if (lead)
        kg_markup(view->out, "<p class='note'>%s</p>", lead);
    kg_markup(view->out, "</div>\n");
}

void kg_view_crumbs(const struct kg_view *view, const char *link, const char *list,
                    const char *here)
{
    kg_markup(view->out,
              "<nav class='crumbs' aria-label='Breadcrumbs'><a href='%s'>%s</a> / %s</nav>\n", link,
              list, here);
}

void kg_view_empty(const struct kg_view *view, const char *title, const char *advice)
{
    kg_markup(view->out, "<div class='card empty'><strong>%s</strong><p>%s</p></div>\n", title,
              advice);
}

struct kg_page kg_view_page(const struct kg_request *req, size_t limit)
{
    struct kg_page page = kg_request_page(req);

    page.limit = limit;
    return page;
}

bool kg_view_takes_row(const struct kg_view *view, size_t index, size_t found, size_t limit)
{
    return index < found && index < limit && (index == 0 || view->out->length < KG_HTML_FULL_BYTES);
}

void kg_view_pager(const struct kg_view *view, const char *next)
{
    bool is_first = !kg_request_text(view->req, "cursor");

    if (is_first && !next)
        return;
    kg_markup(view->out, "<nav class='pager' aria-label='Pages'>");
    if (!is_first)
        kg_markup(view->out, "<a class='button' href='%s'>First page</a>",
                  KG_LINK_HERE(view->req, { "cursor", NULL }));
    if (next)
        kg_markup(view->out, "<a class='button' rel='next' href='%s'>Next page</a>",
                  KG_LINK_HERE(view->req, { "cursor", next }));
    kg_markup(view->out, "</nav>\n");
}

void kg_view_offset_pager(const struct kg_view *view, size_t shown, size_t found)
{
    int64_t start = kg_request_page(view->req).cursor[0];

    kg_view_pager(
        view, shown < found ? kg_cursor_format(view->req->arena, start + (int64_t)shown, 0) : NULL);
}

void kg_view_tab(const struct kg_view *view, const char *link, const char *label, bool current)
{
    kg_markup(view->out, "<a href='%s' aria-current='%s'>%s</a>", link, current ? "true" : "false",
              label);
}

void kg_view_tabs(const struct kg_view *view, const char *parameter, const char *current,
                  const struct kg_pair *tabs)
{
    kg_markup(view->out, "<nav class='tabs' aria-label='By %s'>", parameter);
    for (; tabs->name; tabs++)
        kg_view_tab(view, KG_LINK_HERE(view->req, { parameter, tabs->name }), tabs->value,
                    kg_text_equal(current, tabs->name));
    kg_markup(view->out, "</nav>");
}

void kg_view_token_advice(const struct kg_view *view)
{
    if (!view->req->daemon->config->no_auth)
        kg_markup(
            view->out,
            "<p class='note'>The daemon’s operator makes a token with <code>kernelgated token "
            "create</code>. The first one is in <code>admin.token</code> in its data folder.</p>");
}

static void write_curl(const struct kg_view *view, const char *command, const char *route)
{
    const struct kg_request *req = view->req;
    const char *host = kg_request_header(req, "Host");
    struct kg_buffer address = { 0 };

    /* It will be pasted into a shell. */
    kg_text_append_url(&address, host ? host : "localhost", ":[]");
    kg_markup(view->out, "<pre>%s %s'%s://%s" KG_API "%s'</pre>", command,
              req->daemon->config->no_auth
                  ? ""
                  : "-H \"Authorization: Bearer $KERNELGATE_TOKEN\" \\\n    ",
              kg_request_is_encrypted(req) ? "https" : "http",
              kg_buffer_finish(&address, view->arena), route);
}

void kg_view_curl_command(const struct kg_view *view)
{
    write_curl(view, "tar -C FOLDER -cz . | curl -T -", "/runs?format=text");
}

void kg_view_curl_query(const struct kg_view *view, const char *route)
{
    write_curl(view, "curl", route);
}

void kg_view_run_status(const struct kg_view *view, const struct kg_run *run)
{
    bool passed = run->status == KG_STATUS_PASSED;

    if (!kg_run_has_ended(run))
        kg_html_badge(view->out, KG_TONE_WAITING,
                      run->status == KG_STATUS_QUEUED ? "Queued" : "Running");
    else if (run->status == KG_STATUS_ERROR)
        kg_html_badge(view->out, KG_TONE_BAD, "Not checked");
    else if (run->gate_passed)
        kg_html_badge(view->out, passed ? KG_TONE_GOOD : KG_TONE_WARNING,
                      passed ? "Passed" : "Gate passed");
    else
        kg_html_badge(view->out, KG_TONE_BAD, passed ? "Gate failed" : "Failed");
}

void kg_view_run_counts(const struct kg_view *view, const struct kg_run *run)
{
    struct kg_buffer *out = view->out;

    if (run->status > KG_STATUS_FAILED) {
        kg_markup(out, "<span class='note'>%s</span>", kg_html_clip(view->arena, run->error, 60));
        return;
    }
    if (run->errors)
        kg_markup(out, "%s error%s%s", kg_text_count(view->arena, run->errors),
                  kg_text_plural(run->errors), run->warnings ? ", " : "");
    if (run->warnings)
        kg_markup(out, "%s warning%s", kg_text_count(view->arena, run->warnings),
                  kg_text_plural(run->warnings));
    if (!run->errors && !run->warnings)
        kg_markup(out, "<span class='note'>No findings</span>");
    if (run->new_count)
        kg_markup(out, " <span class='tag new'>%s new</span>",
                  kg_text_count(view->arena, run->new_count));
    if (run->fixed_count)
        kg_markup(out, " <span class='tag'>%s fixed</span>",
                  kg_text_count(view->arena, run->fixed_count));
}
