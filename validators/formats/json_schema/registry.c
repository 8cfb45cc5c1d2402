#include "validators/formats/json_schema/private.h"

#include <string.h>

#include "validators/base/text.h"

/* The base lies one level down, so that ../a.json is not taken for a.json. */
static const char folder_uri[] = "folder:/files/";

/* Each nested $id can repeat its parent's, so without a cap memory could grow quadratically. */
enum { MAX_URI_BYTES = 4096 };

struct claim {
    struct kg_schema_resource *resource;
    bool is_ambiguous;
};

static struct claim *claim_on(struct kg_schema_registry *registry, const char *uri)
{
    struct kg_buffer key = { 0 };

    kg_uri_append_decoded(&key, uri, strlen(uri));
    void **slot = kg_map_slot(&registry->by_uri, registry->arena, key.data, key.length);
    kg_buffer_free(&key);
    if (!*slot)
        *slot = kg_arena_alloc(registry->arena, 1, sizeof(struct claim));
    return *slot;
}

/* The main file comes first, and keeps its own names whatever its neighbours claim. */
static void add_uri(struct kg_schema_registry *registry, struct kg_schema_resource *resource)
{
    struct claim *claim = claim_on(registry, resource->uri);

    if (!claim->resource)
        claim->resource = resource;
    else if (claim->resource != resource && claim->resource->in_main_file == resource->in_main_file)
        claim->is_ambiguous = true;
}

static void add_anchor(struct kg_arena *arena, struct kg_schema_resource *resource,
                       const char *name, const struct kg_node *node, bool is_dynamic)
{
    if (!name)
        return;
    struct kg_schema_anchor *anchor = kg_map_get(&resource->anchors, name);
    if (!anchor) {
        anchor = kg_arena_alloc(arena, 1, sizeof *anchor);
        anchor->node = node;
        kg_map_put(&resource->anchors, arena, name, anchor);
    }
    anchor->is_ambiguous |= anchor->node != node;
    anchor->is_dynamic |= is_dynamic;
    if (is_dynamic)
        KG_PUSH(arena, &resource->dynamic_anchors, anchor);
}

static struct kg_schema_resource *add_id(struct kg_schema_registry *registry,
                                         struct kg_schema_resource *outer,
                                         const struct kg_node *node, const char *id)
{
    struct kg_schema_resource *resource = outer;

    if (node != outer->root) {
        const struct kg_node *dialect = kg_node_get(node, "$schema");
        resource = kg_arena_alloc(registry->arena, 1, sizeof *resource);
        *resource = (struct kg_schema_resource){ .file_name = outer->file_name,
                                                 .file_uri = outer->file_uri,
                                                 .in_main_file = outer->in_main_file,
                                                 .root = node,
                                                 .dialect = dialect ? dialect : outer->dialect };
        *kg_map_slot(&registry->by_root, registry->arena, &node, sizeof node) = resource;
    }
    const char *uri = outer->uri ? kg_uri_resolve(registry->arena, outer->uri, id) : NULL;
    resource->uri = uri && strlen(uri) <= MAX_URI_BYTES ? uri : NULL;
    if (resource->uri)
        add_uri(registry, resource);
    return resource;
}

static void add_schema(struct kg_schema_registry *registry, struct kg_schema_resource *resource,
                       const struct kg_node *node)
{
    struct kg_arena *arena = registry->arena;

    if (!kg_node_is_map(node))
        return;
    const char *id = kg_node_string(arena, kg_node_get(node, "$id"));
    if (id && *id == '#')
        add_anchor(arena, resource, id + 1, node, false); /* as earlier drafts wrote one */
    else if (id && *id)
        resource = add_id(registry, resource, node, id);
    add_anchor(arena, resource, kg_node_string(arena, kg_node_get(node, "$anchor")), node, false);
    add_anchor(arena, resource, kg_node_string(arena, kg_node_get(node, "$dynamicAnchor")), node,
               true);

    for (const struct kg_member *member = node->members;
         member && member < node->members + node->size; member++) {
        const struct kg_keyword_row *keyword = kg_keyword_find(&member->key);
        const struct kg_node *inner;
        for (size_t i = 0; keyword && (inner = kg_keyword_subschema(keyword, &member->value, i));
             i++)
            add_schema(registry, resource, inner);
    }
}

static struct kg_schema_resource *add_file(struct kg_schema_registry *registry,
                                           const struct kg_schema_file *file, bool is_main)
{
    struct kg_schema_resource *resource = kg_arena_alloc(registry->arena, 1, sizeof *resource);

    resource->file_name = kg_arena_strdup(registry->arena, file->name);
    resource->uri = resource->file_uri = kg_uri_resolve(registry->arena, folder_uri, file->name);
    resource->in_main_file = is_main;
    resource->root = file->root;
    resource->dialect = kg_node_get(file->root, "$schema");
    add_uri(registry, resource);
    add_schema(registry, resource, file->root);
    return resource;
}

struct kg_schema_resource *kg_schema_registry_fill(struct kg_schema_registry *registry,
                                                   const struct kg_schema_file *files, size_t count,
                                                   size_t index)
{
    struct kg_schema_resource *resource = add_file(registry, &files[index], true);

    for (size_t i = 0; i < count; i++) {
        if (i != index)
            add_file(registry, &files[i], false);
    }
    return resource;
}

struct kg_schema_resource *kg_schema_registry_owner(const struct kg_schema_registry *registry,
                                                    const struct kg_node *node,
                                                    struct kg_schema_resource *outer)
{
    struct kg_schema_resource *own = kg_map_find(&registry->by_root, &node, sizeof node);
    return own ? own : outer;
}

static void **member_slot(struct kg_schema_registry *registry, const struct kg_node *map,
                          const char *name, size_t length)
{
    struct kg_buffer key = { 0 };

    kg_buffer_append(&key, &map, sizeof map);
    kg_buffer_append(&key, name, length);
    void **slot = kg_map_slot(&registry->members, registry->arena, key.data, key.length);
    kg_buffer_free(&key);
    return slot;
}

/* Keys go through an index, since each of thousands of definitions may be referred to. */
static const struct kg_node *child_of(struct kg_schema_registry *registry,
                                      const struct kg_node *node, const struct kg_buffer *token)
{
    int64_t index;

    if (kg_node_is_list(node) && kg_text_to_integer(token->data, 0, UINT32_MAX, &index))
        return kg_node_item(node, (size_t)index);
    if (!kg_node_is_map(node) || node->size == 0)
        return NULL;
    const struct kg_member *members = node->members;
    if (!*member_slot(registry, node, members->key.text, members->key.size)) {
        for (size_t i = 0; i < node->size; i++)
            *member_slot(registry, node, members[i].key.text, members[i].key.size) =
                (void *)&members[i].value;
    }
    return *member_slot(registry, node, token->data, token->length);
}

static void follow_pointer(struct kg_schema_registry *registry, const struct kg_buffer *pointer,
                           struct kg_schema_target *target)
{
    const char *at = pointer->data, *end = at + pointer->length;

    while (at < end && target->node) {
        struct kg_buffer token = { 0 };
        kg_buffer_puts(&token, "");
        for (at++; at < end && *at != '/'; at++) {
            if (*at == '~' && (at[1] == '0' || at[1] == '1'))
                kg_buffer_putc(&token, *++at == '0' ? '~' : '/');
            else
                kg_buffer_putc(&token, *at);
        }
        target->node = child_of(registry, target->node, &token);
        target->resource = kg_schema_registry_owner(registry, target->node, target->resource);
        kg_buffer_free(&token);
    }
}

static const char *find_resource(struct kg_schema_registry *registry, const char *reference,
                                 struct kg_schema_resource **resource)
{
    const struct kg_schema_resource *from = *resource;
    const char *uri = kg_uri_resolve(registry->arena, from->uri, reference);
    const struct claim *claim = claim_on(registry, uri);

    if (kg_text_equal(uri, from->uri))
        return NULL;
    if (!claim->resource) {
        struct kg_schema_file meta = { uri, kg_schema_meta(registry->arena, uri) };
        if (meta.root)
            add_file(registry, &meta, false);
        else /* a neighbour's name holds even under an $id that points elsewhere */
            claim = claim_on(registry, kg_uri_resolve(registry->arena, from->file_uri, reference));
    }
    if (!claim->resource)
        return "no schema in the folder has that name or $id, and nothing is fetched";
    if (claim->is_ambiguous)
        return "several schemas have that name or $id";
    *resource = claim->resource;
    if (!claim->resource->uri)
        return "that file's $id is too long";
    return claim->resource->root ? NULL : "that file could not be read as JSON";
}

static const char *find_anchor(struct kg_arena *arena, const char *name,
                               struct kg_schema_target *target)
{
    const struct kg_schema_anchor *anchor = kg_map_get(&target->resource->anchors, name);

    if (!anchor || anchor->is_ambiguous)
        return anchor ? "several schemas have that anchor" : "there is no such anchor";
    target->node = anchor->node;
    target->dynamic_anchor = anchor->is_dynamic ? kg_arena_strdup(arena, name) : NULL;
    return NULL;
}

const char *kg_schema_registry_resolve(struct kg_schema_registry *registry,
                                       struct kg_schema_resource *from, const char *reference,
                                       struct kg_schema_target *target)
{
    const char *hash = strchr(reference, '#');
    const char *fault = hash == reference ? NULL : find_resource(registry, reference, &from);
    struct kg_buffer fragment = { 0 };

    *target = (struct kg_schema_target){ .node = from->root, .resource = from };
    if (fault || !hash || !hash[1])
        return fault;
    kg_uri_append_decoded(&fragment, hash + 1, strlen(hash + 1));
    if (fragment.data[0] == '/')
        follow_pointer(registry, &fragment, target);
    else
        fault = find_anchor(registry->arena, fragment.data, target);
    kg_buffer_free(&fragment);
    return target->node ? fault : "there is nothing at that pointer";
}
