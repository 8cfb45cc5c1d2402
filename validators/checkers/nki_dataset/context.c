#include "validators/checkers/nki_dataset/context.h"

#include "validators/base/path.h"
#include "validators/formats/equality.h"

struct kg_where kg_nki_where(struct kg_nki_family *family, const char *name,
                             const struct kg_node *node)
{
    return (struct kg_where){ .path = kg_path_join(family->arena, family->path, name),
                              .line = node ? node->line : 0,
                              .column = node ? node->column : 0 };
}

void kg_nki_report(struct kg_nki_family *family, enum kg_nki_rule rule, const char *name,
                   const struct kg_node *node, const char *format, ...)
{
    struct kg_where where = kg_nki_where(family, name, node);
    struct kg_buffer message = { 0 };
    va_list arguments;

    va_start(arguments, format);
    kg_buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    kg_check_report(family->check, &kg_nki_rules[rule], &where, "%s", message.data);
    kg_buffer_free(&message);
}

void kg_nki_skip(struct kg_nki_family *family, const char *name, enum kg_nki_rule first,
                 enum kg_nki_rule last)
{
    const char *path = kg_path_join(family->arena, family->path, name);

    for (size_t rule = first; rule <= last; rule++)
        kg_check_skipped(family->check, &kg_nki_rules[rule], path, NULL);
}

bool kg_nki_is_scalar(const struct kg_node *node)
{
    enum kg_type type = kg_node_type(node);
    return type != KG_LIST && type != KG_MAP && type != KG_SET;
}

void **kg_nki_slot(struct kg_nki_family *family, struct kg_map *map, const struct kg_node *scalar)
{
    struct kg_buffer key = { 0 };

    kg_equality_key(&key, scalar, KG_AS_PYTHON);
    void **slot = kg_map_slot(map, family->arena, key.data, key.length);
    kg_buffer_free(&key);
    return slot;
}
