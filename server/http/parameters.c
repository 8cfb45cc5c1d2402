#include "server/http/parameters.h"

#include <microhttpd.h>
#include <string.h>

#include "validators/engine/model/checker_options.h"

static enum kg_result add_checked(struct kg_request *req, const char *name, const char *value,
                                  size_t value_length, struct kg_error *err)
{
    const struct kg_route *route = req->route;
    const struct kg_option *row = kg_option_find(route->parameters, name);
    const struct kg_option *option = route->checker_options ? kg_checker_option(NULL, name) : NULL;

    if (!value && !*name)
        return KG_OK; /* a stray & */
    if (!row && !option)
        return kg_error_set(err, "unknown parameter '%.100s'", name);
    if (kg_request_text(req, name))
        return kg_error_set(err, "the parameter %s is given twice", name);
    if (!value) {
        value = (row ? row : option)->kind == KG_OPTION_BOOLEAN ? "true" : "";
        value_length = strlen(value);
    }
    if (value_length > KG_MAX_TEXT_BYTES || memchr(value, '\0', value_length) ||
        kg_text_require_utf8(value, value_length, err) != KG_OK)
        return kg_error_set(err, "bad value for %s: expected UTF-8 text of at most %d bytes", name,
                            KG_MAX_TEXT_BYTES);
    value = kg_arena_strndup(req->arena, value, value_length);
    /* A stray space or line end in a CI variable must not make a second project, nor one that was
     * pasted into a filter hide everything. */
    if (strcmp(name, "project") == 0 || (route->is_page && route->body == KG_NO_BODY))
        value = kg_text_trim(req->arena, value);
    if (!*value && route->is_page)
        return KG_OK;
    if (row && !(value = kg_option_normalise(row, value, req->arena, err)))
        return KG_FAILED;
    KG_PUSH(req->arena, &req->parameters, (struct kg_pair){ name, value });
    return KG_OK;
}

enum kg_result kg_parameters_add(struct kg_request *req, const char *name, size_t name_length,
                                 const char *value, size_t value_length, struct kg_error *err)
{
    name = kg_text_sanitise(req->arena, name, name_length);
    if (!req->route->is_page)
        return add_checked(req, name, value, value_length, err);
    if (req->route->body == KG_NO_BODY && !kg_option_find(req->route->parameters, name))
        return KG_OK;
    if (req->route->body == KG_FORM_BODY && strcmp(name, "token") == 0) {
        req->form_token = kg_text_sanitise(req->arena, value ? value : "", value_length);
        return KG_OK;
    }
    if (value_length)
        KG_PUSH(req->arena, &req->typed,
                (struct kg_pair){ name, kg_text_sanitise(req->arena, value, value_length) });
    if (add_checked(req, name, value, value_length, err) != KG_OK && !req->mistake.message)
        req->mistake.message = kg_arena_strdup(req->arena, err->message);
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
    if (req->mistake.message && req->route->body != KG_NO_BODY)
        return kg_error_set(err, "%s", req->mistake.message);
    for (const struct kg_option *row = req->route->parameters; row && row->name; row++) {
        if (row->required && !kg_request_text(req, row->name))
            return kg_error_set(err, "the parameter %s is missing", row->name);
    }
    return KG_OK;
}
