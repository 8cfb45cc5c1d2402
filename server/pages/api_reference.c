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

/* `help` and `note` may be NULL. */
static void write_term(const struct kg_view *view, const char *term, const char *help,
                       const char *note)
{
    kg_markup(view->out, "<div><dt><code>%s</code></dt><dd>", term);
    kg_html_prose(view->out, help);
    kg_markup(view->out, "<span class='second'>");
    kg_html_prose(view->out, note);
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

/* "string or null", "a list of `Finding`" or "`open` or `fixed`". */
static const char *type_of(const struct kg_view *view, const json_t *schema)
{
    const json_t *values = json_object_get(schema, "enum"),
                 *items = json_object_get(schema, "items");
    const json_t *types = values ? values : json_object_get(schema, "type");
    const char *reference = text_in(schema, "$ref");
    struct kg_texts names = { 0 };

    if (reference)
        return kg_arena_printf(view->arena, "`%s`", strrchr(reference, '/') + 1);
    if (items)
        return kg_arena_printf(view->arena, "a list of %s", type_of(view, items));
    for (size_t i = 0; i < json_array_size(types); i++) {
        const char *name = json_string_value(json_array_get(types, i));
        KG_PUSH(view->arena, &names,
                kg_arena_printf(view->arena, values ? "`%s`" : "%s", name ? name : "null"));
    }
    return json_is_string(types) ? json_string_value(types)
                                 : kg_text_join(view->arena, &names, " or ");
}

/* A member of a member is named as in `counts.new`. */
static void write_members(const struct kg_view *view, const json_t *schema, const char *prefix)
{
    const json_t *items = json_object_get(schema, "items");
    const json_t *alternatives = json_object_get(schema, "oneOf");
    const char *name;
    json_t *member;

    json_object_foreach(json_object_get(items ? items : schema, "properties"), name, member)
    {
        const char *path = kg_arena_printf(view->arena, "%s%s", prefix, name);
        write_term(view, path, text_in(member, "description"), type_of(view, member));
        write_members(view, member, kg_arena_printf(view->arena, "%s.", path));
    }
    for (size_t i = 0; i < json_array_size(alternatives); i++)
        write_members(view, json_array_get(alternatives, i), prefix);
}

static void write_body(const struct kg_view *view, const json_t *schema)
{
    begin_terms(view, json_object_get(schema, "oneOf") ? "Body, a JSON object with one of these"
                                                       : "Body, a JSON object");
    write_members(view, schema, "");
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
    kg_html_prose(view->out, route->summary);
    kg_markup(view->out, "</span></summary><p class='remedy'><strong>Role</strong>%s</p>",
              route->access == KG_ANYONE ? "none" : kg_role_name(route->access));
    if (route->body == KG_UPLOAD_BODY)
        write_upload(view, components);
    else if (route->body_schema)
        write_body(view,
                   json_object_get(json_object_get(components, "schemas"), route->body_schema));
    write_options(view, "Query", route->parameters);
    write_answers(view, route);
    kg_markup(view->out, "</details>\n");
}

static void write_routes(const struct kg_view *view, const json_t *components)
{
    kg_markup(view->out, "<h2>Routes</h2>");
    for (const struct kg_route *const *table = view->req->site->tables; *table; table++) {
        for (const struct kg_route *route = *table; route->method; route++) {
            if (!route->is_page)
                write_route(view, route, components);
        }
    }
}

static void write_schemas(const struct kg_view *view, const json_t *components)
{
    const char *name;
    json_t *schema;

    kg_markup(view->out, "<h2>Schemas</h2>");
    json_object_foreach(json_object_get(components, "schemas"), name, schema)
    {
        if (!json_object_get(schema, "properties"))
            continue;
        kg_markup(view->out,
                  "<details class='card group reference'><summary>"
                  "<code class='rule'>%s</code><span class='about'>",
                  name);
        kg_html_prose(view->out, text_in(schema, "description"));
        kg_markup(view->out, "</span></summary><dl class='terms'>");
        write_members(view, schema, "");
        kg_markup(view->out, "</dl></details>\n");
    }
}

static void write_examples(const struct kg_view *view)
{
    kg_markup(view->out, "<div class='card padded'>");
    kg_view_token_advice(view);
    kg_markup(view->out, "<p>Check a folder:</p>");
    kg_view_curl_command(view);
    kg_markup(view->out, "<p>List the errors that are open on main:</p>");
    kg_view_curl_query(view, "/violations?branch=main&state=open&severity=error");
    kg_markup(view->out, "<p>Fetch run 1 in another format:</p>");
    kg_view_curl_query(view, "/runs/1?format=sarif");
    kg_markup(view->out, "<p>Follow the benchmarks’ noise through time:</p>");
    kg_view_curl_query(view, "/trends?branch=main");
    kg_markup(view->out,
              "<p class='note'>A list has <code>items</code> and <code>next</code>, which is the "
              "<code>cursor</code> of its next page. Errors are RFC 9457 problems, and times are "
              "RFC 3339. The <a href='" KG_API
              "/openapi.json'>OpenAPI description</a> has all of this for programs.</p></div>");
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
    json_t *document = kg_openapi_document(req->site, req->arena);

    kg_view_heading(&view, "API", NULL);
    write_examples(&view);
    write_routes(&view, json_object_get(document, "components"));
    write_formats(&view);
    write_checkers(&view);
    write_schemas(&view, json_object_get(document, "components"));
    json_decref(document);
    return kg_view_end(&view);
}
