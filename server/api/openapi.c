#include "server/api/openapi.h"

#include <ctype.h>
#include <string.h>

#include "validators/base/map.h"
#include "validators/engine/model/checker_options.h"

static json_t *schema_named(const char *name)
{
    return json_pack("{so}", "$ref", json_sprintf("#/components/schemas/%s", name));
}

struct kg_texts kg_openapi_choices(const struct kg_option *option, struct kg_arena *arena)
{
    struct kg_texts all =
        kg_text_split(arena, option->kind == KG_OPTION_CHOICE ? option->value_name : "", "|");
    struct kg_texts taken = { 0 };

    for (size_t i = 0; i < all.count; i++) {
        if (!kg_text_equal(all.items[i], option->command_only))
            KG_PUSH(arena, &taken, all.items[i]);
    }
    return taken;
}

static json_t *choice_schema(const struct kg_option *option, struct kg_arena *arena)
{
    struct kg_texts choices = kg_openapi_choices(option, arena);
    json_t *values = json_array();

    for (size_t i = 0; i < choices.count; i++)
        json_array_append_new(values, json_string(choices.items[i]));
    return json_pack("{ss so}", "type", "string", "enum", values);
}

static json_t *parameter_schema(const struct kg_option *parameter, struct kg_arena *arena)
{
    switch (parameter->kind) {
    case KG_OPTION_INTEGER:
        return parameter->max
                   ? json_pack("{ss sI sI}", "type", "integer", "minimum",
                               (json_int_t)parameter->min, "maximum", (json_int_t)parameter->max)
                   : json_pack("{ss si}", "type", "integer", "minimum", 1);
    case KG_OPTION_BOOLEAN:
        return json_pack("{ss}", "type", "boolean");
    case KG_OPTION_CHOICE:
        return choice_schema(parameter, arena);
    case KG_OPTION_TIME:
        return schema_named("TimeInput");
    default:
        return json_pack("{ss}", "type", "string");
    }
}

static void add_parameter(json_t *list, const char *name, const char *place, const char *help,
                          bool required, json_t *schema)
{
    json_array_append_new(list,
                          json_pack("{ss ss ss* sb so}", "name", name, "in", place, "description",
                                    help, "required", required, "schema", schema));
}

static void add_checker_options(json_t *list, struct kg_map *seen, struct kg_arena *arena)
{
    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++) {
        for (const struct kg_option *option = kg_checker_options(*checker, arena); option->name;
             option++) {
            if (kg_map_add(seen, arena, option->name))
                add_parameter(list, option->name, "query",
                              kg_arena_printf(arena, "A checker's option. %s", option->help), false,
                              parameter_schema(option, arena));
        }
    }
}

static json_t *parameters_of(const struct kg_route *route, struct kg_arena *arena)
{
    const char *open = strchr(route->path, '{');
    json_t *list = json_array();
    struct kg_map seen = { 0 };

    if (open) {
        const char *name = kg_arena_strndup(arena, open + 1, strcspn(open + 1, "}"));
        add_parameter(list, name, "path", NULL, true,
                      json_pack("{ss}", "type", strcmp(name, "id") == 0 ? "integer" : "string"));
    }
    for (const struct kg_option *row = route->parameters; row && row->name; row++) {
        kg_map_add(&seen, arena, row->name);
        add_parameter(list, row->name, "query", row->help, row->required,
                      parameter_schema(row, arena));
    }
    if (route->checker_options)
        add_checker_options(list, &seen, arena);
    if (route->body == KG_UPLOAD_BODY) {
        json_array_append_new(list,
                              json_pack("{ss}", "$ref", "#/components/parameters/IdempotencyKey"));
        json_array_append_new(list, json_pack("{ss}", "$ref", "#/components/parameters/Prefer"));
    }
    return list;
}

static json_t *response_of(const struct kg_route *route, const struct kg_answer *answer)
{
    json_t *content = json_object(), *schema = answer->schema ? schema_named(answer->schema) : NULL;

    if (answer->is_list)
        schema = json_pack("{ss s[ss] s{s{ss so} s{s[ss]}}}", "type", "object", "required", "items",
                           "next", "properties", "items", "type", "array", "items", schema, "next",
                           "type", "string", "null");
    if (schema)
        json_object_set_new(content, "application/json", json_pack("{so}", "schema", schema));
    if (route->other_media_type)
        json_object_set_new(content, route->other_media_type, json_object());
    return json_pack("{ss so}", "description", answer->description, "content", content);
}

static json_t *responses_of(const struct kg_route *route, struct kg_arena *arena)
{
    json_t *responses = json_pack("{s{ss} s{ss}}", "4XX", "$ref", "#/components/responses/Problem",
                                  "5XX", "$ref", "#/components/responses/Problem");

    for (size_t i = 0; i < KG_COUNT(route->answers) && route->answers[i].status; i++)
        json_object_set_new(responses, kg_arena_printf(arena, "%u", route->answers[i].status),
                            response_of(route, &route->answers[i]));
    return responses;
}

static json_t *body_of(const struct kg_route *route)
{
    if (route->body == KG_UPLOAD_BODY)
        return json_pack("{ss}", "$ref", "#/components/requestBodies/Upload");
    if (route->body != KG_JSON_BODY)
        return NULL;
    return json_pack("{sb s{s{so}}}", "required", true, "content", "application/json", "schema",
                     schema_named(route->body_schema));
}

static void add_operation(json_t *paths, const struct kg_route *route, struct kg_arena *arena)
{
    char *method = kg_arena_strdup(arena, route->method);
    json_t *security = route->access == KG_ANYONE
                           ? json_array()
                           : json_pack("[{s[s]}]", "token", kg_role_name(route->access));

    for (char *c = method; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    json_t *operation =
        json_pack("{ss so so so* so}", "summary", route->summary, "security", security,
                  "parameters", parameters_of(route, arena), "requestBody", body_of(route),
                  "responses", responses_of(route, arena));
    json_t *addition = json_pack("{s{so}}", route->path, method, operation);
    json_object_update_recursive(paths, addition);
    json_decref(addition);
}

json_t *kg_openapi_document(const struct kg_site *site, struct kg_arena *arena)
{
    json_t *paths = json_object();
    json_t *document = json_pack("{ss s{ss} so}", "openapi", "3.1.0", "info", "version",
                                 PACKAGE_VERSION, "paths", paths);

    for (const struct kg_asset *file = kg_static_files; file->name; file++) {
        json_t *part =
            kg_text_starts_with(file->name, "openapi") ? json_loads(file->bytes, 0, NULL) : NULL;
        json_object_update_recursive(document, part);
        json_decref(part);
    }
    for (const struct kg_route *const *table = site->tables; *table; table++) {
        for (const struct kg_route *route = *table; route->method; route++) {
            if (!route->is_page)
                add_operation(paths, route, arena);
        }
    }
    return document;
}

static struct kg_reply get_openapi(struct kg_request *req)
{
    return kg_reply_json(200, kg_openapi_document(req->site, req->arena));
}

const struct kg_route kg_openapi_routes[] = {
    { "GET", KG_API "/openapi.json", KG_READ, "This description",
      .answers = { { 200, "OpenApi", "OpenAPI 3.1." } }, .handle = get_openapi },
    { 0 },
};
