/* The input is a method, a path and a query, NUL between, for the daemon's own route table.
 * Whatever is let through, the handlers' getters must be able to use. */
#include <string.h>

#include "server/http/parameters.h"
#include "server/routes.h"
#include "tests/fuzz/target.h"
#include "validators/base/clock.h"
#include "validators/engine/model/checker_options.h"

static const char *next_text(struct bytes *rest, struct kg_arena *arena)
{
    struct bytes part = next_part(rest, arena);
    return kg_arena_strndup(arena, part.data, part.size);
}

static void require_usable(const struct kg_request *req, const struct kg_option *row)
{
    int64_t seconds, again;

    if (row->kind == KG_OPTION_INTEGER) {
        int64_t value = kg_request_integer(req, row->name, -1);
        REQUIRE(row->max ? row->min <= value && value <= row->max : value > 0);
    } else if (row->kind == KG_OPTION_TIME) {
        seconds = kg_request_time(req, row->name);
        REQUIRE(kg_clock_parse(kg_clock_format(req->arena, seconds), &again) && again == seconds);
    } else if (row->normalise == kg_cursor_normalise) {
        REQUIRE(kg_request_page(req).has_cursor);
    } else {
        kg_request_path(req, row->name);
    }
}

bool fuzz(struct bytes input, struct kg_arena *arena)
{
    struct kg_request req = { .site = &kg_site, .arena = arena };
    struct kg_settings options = { 0 };
    struct kg_error err;

    req.method = next_text(&input, arena);
    req.path = next_text(&input, arena);
    if (kg_route_find(&kg_site, &req).status ||
        kg_parameters_add_form(&req, next_text(&input, arena), &err) != KG_OK ||
        kg_parameters_require(&req, &err) != KG_OK)
        return false;
    for (size_t i = 0; i < req.parameters.count; i++) {
        const struct kg_pair *given = &req.parameters.items[i];
        const struct kg_option *row = kg_option_find(req.route->parameters, given->name);
        REQUIRE(kg_text_require_utf8(given->value, strlen(given->value), &err) == KG_OK);
        REQUIRE(kg_request_text(&req, given->name) == given->value);
        if (row)
            require_usable(&req, row);
        else
            KG_PUSH(arena, &options, (struct kg_setting){ given->name, .value = given->value });
    }
    return kg_checker_validate(NULL, &options, false, &err) == KG_OK;
}
