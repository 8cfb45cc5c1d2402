/* The API's reference, made from the tables that the daemon runs on and from OpenAPI's schemas. */
#include <string.h>

#include "server/api/openapi.h"
#include "server/pages/private.h"
#include "validators/engine/model/checker_options.h"
#include "validators/report/format.h"

static const struct kg_pair bodies[] = {
    { "-T logic.tar.zst", "An archive or a package, known by its content. `-T -` reads a pipe." },
    { "-T copy.json", "One file, with `filename=copy.json` in the query." },
    { "-F f=@a.json -F f=@b.json", "Several files or archives, as `multipart/form-data`." },
    { "-X POST", "None, with a `path` on the server in the query." },
};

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

/* `help` and `note` may be NULL. */
static void write_term(const struct kg_view *view, const char *term, const char *help,
                       const char *note)
{
    kg_markup(view->out, "<div><dt><code>%s</code></dt><dd>", term);
    write_prose(view, help);
    kg_markup(view->out, "<span class='second'>");
    write_prose(view, note);
    kg_markup(view->out, "</span></dd></div>\n");
}

static void begin_terms(const struct kg_view *view, const char *title)
{
    kg_markup(view->out, "<h3>%s</h3><dl class='terms'>", title);
}

static void end_terms(const struct kg_view *view)
{
    kg_markup(view->out, "</dl>");
}

/* What the daemon takes for an option, or NULL for any text. */
static const char *values_of(const struct kg_view *view, const struct kg_option *option)
{
    struct kg_texts choices = kg_openapi_choices(option, view->arena);

    if (choices.count)
        return kg_arena_printf(view->arena, "One of `%s`",
                               kg_text_join(view->arena, &choices, "`, `"));
    if (option->kind == KG_OPTION_TIME)
        return "A time, a date or Unix seconds";
    return kg_option_bare_value(option) && !option->value_name ? "`true` or `false`"
                                                               : option->value_name;
}

static void write_options(const struct kg_view *view, const char *title,
                          const struct kg_option *option)
{
    if (!option)
        return;
    begin_terms(view, title);
    for (; option->name; option++) {
        const char *values = values_of(view, option);
        struct kg_texts notes = { 0 };
        if (option->required)
            KG_PUSH(view->arena, &notes, "Required");
        if (values)
            KG_PUSH(view->arena, &notes, values);
        if (option->default_value)
            KG_PUSH(view->arena, &notes,
                    kg_arena_printf(view->arena, "Default: `%s`", option->default_value));
        write_term(view, option->name, option->help, kg_text_join(view->arena, &notes, " · "));
    }
    end_terms(view);
}

static const char *text_in(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

static void write_members(const struct kg_view *view, const json_t *schema)
{
    const char *name;
    json_t *member;

    begin_terms(view, "Body, a JSON object");
    json_object_foreach(json_object_get(schema, "properties"), name, member)
    {
        write_term(view, name, text_in(member, "description"), text_in(member, "type"));
    }
    end_terms(view);
}

static void write_upload(const struct kg_view *view, const json_t *components)
{
    const char *key;
    json_t *header;

    begin_terms(view, "Body, with curl’s flags");
    for (size_t i = 0; i < KG_COUNT(bodies); i++)
        write_term(view, bodies[i].name, bodies[i].value, NULL);
    end_terms(view);
    begin_terms(view, "Headers");
    json_object_foreach(json_object_get(components, "parameters"), key, header)
    {
        write_term(view, text_in(header, "name"), text_in(header, "description"), NULL);
    }
    end_terms(view);
}

static void write_answers(const struct kg_view *view, const struct kg_route *route)
{
    begin_terms(view, "Replies");
    for (size_t i = 0; i < KG_COUNT(route->answers) && route->answers[i].status; i++) {
        const struct kg_answer *answer = &route->answers[i];
        write_term(view, kg_arena_printf(view->arena, "%u", answer->status), answer->description,
                   answer->schema
                       ? kg_arena_printf(view->arena, "%s `%s`",
                                         answer->is_list ? "A list of" : "Schema", answer->schema)
                       : NULL);
    }
    end_terms(view);
}

static void write_route(const struct kg_view *view, const struct kg_route *route,
                        const json_t *components)
{
    kg_markup(view->out,
              "<details class='card group reference'><summary><span class='tag method'>%s</span>"
              "<code class='rule'>%s</code><span class='about'>",
              route->method, route->path);
    write_prose(view, route->summary);
    kg_markup(view->out, "</span></summary><p class='remedy'><strong>Role</strong>%s</p>",
              route->access == KG_ANYONE ? "none" : kg_role_name(route->access));
    if (route->body == KG_UPLOAD_BODY)
        write_upload(view, components);
    else if (route->body_schema)
        write_members(view,
                      json_object_get(json_object_get(components, "schemas"), route->body_schema));
    write_options(view, "Query", route->parameters);
    write_answers(view, route);
    kg_markup(view->out, "</details>\n");
}

static void write_routes(const struct kg_view *view)
{
    json_t *document = kg_openapi_document(view->req->site, view->arena);

    kg_markup(view->out, "<h2>Routes</h2>");
    for (const struct kg_route *const *table = view->req->site->tables; *table; table++) {
        for (const struct kg_route *route = *table; route->method; route++) {
            if (!route->is_page)
                write_route(view, route, json_object_get(document, "components"));
        }
    }
    json_decref(document);
}

static void write_examples(const struct kg_view *view)
{
    kg_markup(view->out, "<div class='card padded'><p>Check a folder:</p>");
    kg_view_curl_command(view);
    kg_markup(view->out, "<p>List the errors that are open on main:</p>");
    kg_view_curl_query(view, "/violations?branch=main&state=open&severity=error");
    kg_markup(view->out, "<p>Fetch run 1 in another format:</p>");
    kg_view_curl_query(view, "/runs/1?format=sarif");
    kg_markup(view->out,
              "<p class='note'>A list has <code>items</code> and <code>next</code>, which is the "
              "<code>cursor</code> of its next page. Errors are RFC 9457 problems, and times are "
              "RFC 3339. The <a href='" KG_API "/openapi.json'>OpenAPI description</a> has the "
              "schemas that are named below.</p></div>");
}

static void write_formats(const struct kg_view *view)
{
    kg_markup(view->out, "<div class='section'><h2>Formats</h2><p class='note'>The values of "
                         "<code>format</code>, when sending or reading a run.</p></div>"
                         "<div class='card'><dl class='terms'>");
    for (const struct kg_format *format = kg_formats; format->name; format++)
        write_term(view, format->name, format->purpose, NULL);
    kg_markup(view->out, "</dl></div>");
}

static void write_checkers(const struct kg_view *view)
{
    kg_markup(view->out,
              "<div class='section'><h2>Checkers’ options</h2>"
              "<p class='note'>More parameters of <code>POST " KG_API "/runs</code>.</p></div>");
    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++) {
        kg_markup(view->out,
                  "<details class='card group reference'><summary><code class='rule'>%s</code>"
                  "<span class='about'>%s</span></summary>",
                  (*checker)->name, (*checker)->summary);
        write_options(view, "Query", kg_checker_options(*checker, view->arena));
        kg_markup(view->out, "</details>\n");
    }
}

struct kg_reply kg_pages_api(struct kg_request *req)
{
    struct kg_view view = kg_view_begin(req, "/api", "API");

    kg_view_heading(&view, "API", NULL);
    write_examples(&view);
    write_routes(&view);
    write_formats(&view);
    write_checkers(&view);
    return kg_view_end(&view);
}
