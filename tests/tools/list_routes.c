/* Prints the daemon's route table as JSON, so that a test can walk every row. */
#include <stdio.h>

#include "server/routes.h"

static json_t *parameters_of(const struct kg_route *route)
{
    json_t *names = json_array();

    for (const struct kg_option *row = route->parameters; row && row->name; row++)
        json_array_append_new(names, json_string(row->name));
    return names;
}

int main(void)
{
    json_t *rows = json_array();

    for (const struct kg_route *const *table = kg_site.tables; *table; table++) {
        for (const struct kg_route *route = *table; route->method; route++)
            json_array_append_new(
                rows, json_pack("{ss ss ss sb so}", "method", route->method, "path", route->path,
                                "access", kg_role_name(route->access), "every_project",
                                route->every_project, "parameters", parameters_of(route)));
    }
    int status = json_dumpf(rows, stdout, 0);
    json_decref(rows);
    return status != 0;
}
