/* The rule and API references, made from the tables that the program runs on. */
#include <string.h>

#include "server/pages/pages.h"
#include "server/pages/view.h"
#include "validators/engine/checker.h"

/* The tables' help marks names with backticks. */
static void write_prose(const struct kg_view *view, const char *text)
{
    for (bool is_code = false; text && *text; is_code = !is_code) {
        size_t length = strcspn(text, "`");
        kg_markup(view->out, is_code ? "<code>%s</code>" : "%s",
                  kg_arena_strndup(view->arena, text, length));
        text += length + (text[length] == '`');
    }
}

static void write_rules(const struct kg_view *view, const char *owner, const struct kg_rule *rule)
{
    kg_markup(view->out, "<div class='card prose rules stacked'>");
    kg_html_table_begin(view->out, kg_arena_printf(view->arena, "Rules of %s", owner),
                        "Rule|Severity|Meaning and remedy");
    for (; rule->id; rule++) {
        kg_markup(view->out, "<tr id='%s'><td><code>%s</code></td><td>", rule->id, rule->id);
        kg_html_badge(view->out, rule->severity == KG_ERROR ? KG_TONE_BAD : KG_TONE_WARNING,
                      kg_severity_name(rule->severity));
        kg_markup(
            view->out,
            "<span class='second'>%s</span></td><td>%s<span class='second'>%s</span></td></tr>\n",
            rule->extra        ? "extra"
            : rule->unwaivable ? "no waivers"
                               : "",
            rule->summary, rule->remedy);
    }
    kg_html_table_end(view->out);
    kg_markup(view->out, "</div>");
}

struct kg_reply kg_pages_rules(struct kg_request *req)
{
    struct kg_view view = kg_view_begin(req, "/rules", "Rules");
    struct kg_rule_sets sets = kg_checker_rule_sets(NULL, req->arena);

    kg_view_heading(&view, "Rules",
                    "An extra rule goes beyond upstream’s script. The options extra-checks and "
                    "rule-severity change these severities.");
    kg_markup(view.out, "<div class='toolbar'><nav class='tabs' aria-label='Checkers'>");
    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++)
        kg_markup(view.out, "<a href='#%s'>%s</a>", (*checker)->name, (*checker)->name);
    kg_markup(view.out, "</nav></div>");
    for (const struct kg_rule_set *set = sets.items; set < sets.items + sets.count; set++) {
        if (set->checker)
            kg_markup(view.out,
                      "<div class='section'><h2 id='%s'>%s</h2><p class='note'>%s</p></div>",
                      set->title, set->title, set->checker->summary);
        else
            kg_markup(view.out, "<h2>Rules of %s</h2>", set->title);
        write_rules(&view, set->title, set->rules);
    }
    return kg_view_end(&view);
}

static void write_term(const struct kg_view *view, const char *term, const char *help,
                       const char *note)
{
    kg_markup(view->out, "<tr><td><code>%s</code></td><td>", term);
    write_prose(view, help);
    kg_markup(view->out, "<span class='second'>%s</span></td></tr>\n", note);
}

static void write_route(const struct kg_view *view, const struct kg_route *route)
{
    kg_markup(view->out,
              "<details class='card group prose'><summary><span class='tag method'>%s</span>"
              "<code class='rule'>%s</code><span class='about'>",
              route->method, route->path);
    write_prose(view, route->summary);
    kg_markup(view->out, "</span></summary><p class='remedy'><strong>Token</strong>%s</p>",
              route->access == KG_ANYONE ? "none" : kg_role_name(route->access));
    kg_html_table_begin(view->out,
                        kg_arena_printf(view->arena, "%s %s", route->method, route->path),
                        "Parameter or reply|Meaning");
    for (const struct kg_option *row = route->parameters; row && row->name; row++)
        write_term(view, row->name, row->help, row->required ? "Required" : row->value_name);
    if (route->body_schema)
        write_term(view, "body", "A JSON object.", route->body_schema);
    for (size_t i = 0; i < KG_COUNT(route->answers) && route->answers[i].status; i++) {
        const struct kg_answer *answer = &route->answers[i];
        write_term(view, kg_arena_printf(view->arena, "%u", answer->status), answer->description,
                   answer->is_list ? kg_arena_printf(view->arena, "A list of %s", answer->schema)
                                   : answer->schema);
    }
    kg_html_table_end(view->out);
    kg_markup(view->out, "</details>\n");
}

static void write_options(const struct kg_view *view, const struct kg_checker *checker)
{
    kg_markup(view->out,
              "<details class='card group prose'><summary><code class='rule'>%s</code>"
              "<span class='about'>%s</span></summary>",
              checker->name, checker->summary);
    kg_html_table_begin(view->out, kg_arena_printf(view->arena, "Options of %s", checker->name),
                        "Option|Meaning");
    for (const struct kg_option *option = kg_checker_options(checker, view->arena); option->name;
         option++)
        write_term(view,
                   kg_arena_printf(view->arena, "%s=%s", option->name,
                                   option->value_name ? option->value_name : "true|false"),
                   option->help,
                   option->default_value
                       ? kg_arena_printf(view->arena, "Default: %s", option->default_value)
                       : NULL);
    kg_html_table_end(view->out);
    kg_markup(view->out, "</details>\n");
}

struct kg_reply kg_pages_api(struct kg_request *req)
{
    struct kg_view view = kg_view_begin(req, "/api", "API");

    kg_view_heading(&view, "API", NULL);
    kg_markup(view.out,
              "<div class='card padded'><p>Errors are RFC 9457 problems, and times are RFC 3339. "
              "The <a href='" KG_API "/openapi.json'>OpenAPI description</a> has the schemas "
              "that are named below.</p>");
    kg_view_curl_command(&view);
    kg_markup(view.out, "</div><h2>Routes</h2>");
    for (const struct kg_route *const *table = req->site->tables; *table; table++) {
        for (const struct kg_route *route = *table; route->method; route++) {
            if (!route->is_page)
                write_route(&view, route);
        }
    }
    kg_markup(view.out,
              "<div class='section'><h2>Checkers’ options</h2>"
              "<p class='note'>More parameters of <code>POST " KG_API "/runs</code>.</p></div>");
    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++)
        write_options(&view, *checker);
    return kg_view_end(&view);
}
