#include "validators/formats/json_schema/private.h"

#include <stdlib.h>

bool kg_subschema_fault(const struct kg_subschema *subschema, const struct kg_node *node,
                        struct kg_error *err, const char *format, ...)
{
    const struct kg_node *place = subschema->entry_reference ? subschema->entry_reference : node;
    struct kg_buffer message = { 0 };
    va_list arguments;

    if (subschema->entry_reference)
        kg_buffer_printf(&message, "in %s, line %u: ", subschema->resource->file_name, node->line);
    va_start(arguments, format);
    kg_buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    /* A long text is not cut, since that could leave part of a secret that masking would no longer
     * know. */
    kg_error_at(err, place->line, place->column, "%s",
                message.length < sizeof err->message ? message.data
                                                     : "the schema is unusable here");
    kg_buffer_free(&message);
    return false;
}

void kg_schema_free(struct kg_schema *schema)
{
    if (!schema)
        return;
    for (size_t i = 0; i < schema->patterns.count; i++)
        kg_regex_free(schema->patterns.items[i]);
    kg_arena_free(&schema->arena);
    free(schema);
}
