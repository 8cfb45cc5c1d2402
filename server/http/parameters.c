#include "server/http/parameters.h"

#include <inttypes.h>
#include <microhttpd.h>
#include <string.h>

#include "validators/base/clock.h"
#include "validators/engine/checker.h"
#include "validators/report/format.h"

const struct kg_parameter *kg_parameters_find(const struct kg_route *route, const char *name)
{
    for (const struct kg_parameter *row = route->parameters; row && row->name; row++) {
        if (strcmp(row->name, name) == 0)
            return row;
    }
    return NULL;
}

bool kg_parameters_time(const char *text, struct kg_arena *arena, int64_t *seconds)
{
    char *restored = kg_arena_strdup(arena, text), *colon = strchr(restored, ':');
    char *space = colon ? strchr(colon, ' ') : NULL;

    /* The + of an offset that was not percent-encoded arrives as a space. */
    if (space && space[1] >= '0' && space[1] <= '9')
        *space = '+';
    return kg_clock_parse(restored, seconds);
}

bool kg_parameters_cursor(const char *text, struct kg_arena *arena, int64_t cursor[2])
{
    struct kg_texts parts = kg_text_split(arena, text, ".");

    return parts.count == 2 && kg_text_to_integer(parts.items[0], 0, INT64_MAX, &cursor[0]) &&
           kg_text_to_integer(parts.items[1], 0, INT64_MAX, &cursor[1]);
}

static enum kg_result check_choice(const struct kg_parameter *row, const char *value,
                                   struct kg_arena *arena, struct kg_error *err)
{
    struct kg_option option = {
        .name = row->name,
        .kind = row->kind == KG_PARAMETER_BOOLEAN ? KG_OPTION_BOOLEAN : KG_OPTION_CHOICE,
        .value_name = row->choices,
    };
    return kg_option_normalise(&option, value, arena, err) ? KG_OK : KG_FAILED;
}

static enum kg_result check_value(const struct kg_parameter *row, const char *value,
                                  struct kg_arena *arena, struct kg_error *err)
{
    int64_t min = row->max ? row->min : 1, max = row->max ? row->max : INT64_MAX, numbers[2];
    const char *expected = NULL;

    if (row->kind == KG_PARAMETER_BOOLEAN || row->kind == KG_PARAMETER_CHOICE)
        return check_choice(row, value, arena, err);
    if (row->kind == KG_PARAMETER_FORMAT)
        return kg_format_find(value, err) ? KG_OK : KG_FAILED;
    if (row->kind == KG_PARAMETER_LABEL && strlen(value) > KG_MAX_LABEL_BYTES)
        expected = kg_arena_printf(arena, "at most %d bytes", KG_MAX_LABEL_BYTES);
    else if (row->kind == KG_PARAMETER_INTEGER && !kg_text_to_integer(value, min, max, numbers))
        expected = row->max ? kg_arena_printf(arena, "a whole number from %" PRId64 " to %" PRId64,
                                              min, max)
                            : "an id";
    else if (row->kind == KG_PARAMETER_TIME && !kg_parameters_time(value, arena, numbers))
        expected = "a time such as 2026-03-01T12:00:00Z, a date, or Unix seconds";
    else if (row->kind == KG_PARAMETER_CURSOR && !kg_parameters_cursor(value, arena, numbers))
        expected = "the `next` of an earlier page";
    return expected ? kg_error_set(err, "bad value for %s: expected %s", row->name, expected)
                    : KG_OK;
}

enum kg_result kg_parameters_add(struct kg_request *req, const char *name, size_t name_length,
                                 const char *value, size_t value_length, struct kg_error *err)
{
    const struct kg_route *route = req->route;

    name = kg_text_sanitise(req->arena, name, name_length);
    const struct kg_parameter *row = kg_parameters_find(route, name);
    const struct kg_option *option = route->checker_options ? kg_checker_option(NULL, name) : NULL;
    if (!value && !*name)
        return KG_OK; /* a stray & */
    if (!row && !option)
        return kg_error_set(err, "unknown parameter '%.100s'", name);
    if (kg_request_text(req, name))
        return kg_error_set(err, "the parameter %s is given twice", name);
    if (!value) {
        bool is_boolean =
            row ? row->kind == KG_PARAMETER_BOOLEAN : option->kind == KG_OPTION_BOOLEAN;
        value = is_boolean ? "true" : "";
        value_length = strlen(value);
    }
    if (value_length == 0 && route->is_page)
        return KG_OK;
    if (value_length > KG_MAX_TEXT_BYTES || memchr(value, '\0', value_length) ||
        kg_text_require_utf8(value, value_length, err) != KG_OK)
        return kg_error_set(err, "bad value for %s: expected UTF-8 text of at most %d bytes", name,
                            KG_MAX_TEXT_BYTES);
    value = kg_arena_strndup(req->arena, value, value_length);
    if (row && check_value(row, value, req->arena, err) != KG_OK)
        return KG_FAILED;
    KG_PUSH(req->arena, &req->parameters, (struct kg_pair){ name, value });
    return KG_OK;
}

static size_t decode(char *text)
{
    for (char *plus = text; (plus = strchr(plus, '+'));)
        *plus = ' ';
    return MHD_http_unescape(text);
}

enum kg_result kg_parameters_add_form(struct kg_request *req, const char *body,
                                      struct kg_error *err)
{
    char *rest = kg_arena_strdup(req->arena, body);

    for (char *value; (value = strsep(&rest, "&"));) {
        char *name = strsep(&value, "=");
        if (kg_parameters_add(req, name, decode(name), value, value ? decode(value) : 0, err) !=
            KG_OK)
            return KG_FAILED;
    }
    return KG_OK;
}

enum kg_result kg_parameters_require(const struct kg_request *req, struct kg_error *err)
{
    for (const struct kg_parameter *row = req->route->parameters; row && row->name; row++) {
        if (row->required && !kg_request_text(req, row->name))
            return kg_error_set(err, "the parameter %s is missing", row->name);
    }
    return KG_OK;
}
