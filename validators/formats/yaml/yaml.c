#include "validators/formats/yaml/yaml.h"

#include <inttypes.h>
#include <string.h>
#include <yaml.h>

#include "validators/base/map.h"
#include "validators/base/text.h"
#include "validators/formats/yaml/private.h"

/* A plain << key, until its mapping closes. */
enum { MERGE_KEY = KG_UNTYPED + 1 };

struct anchor {
    struct kg_node node;
    uint64_t nodes; /* what each alias of it counts as */
    unsigned height;
    bool complete;
};

/* An open collection; the outermost is the stream. */
struct level {
    struct kg_node node;
    size_t start;
    uint64_t weight_before;
    unsigned height;
    const char *tag;
    struct anchor *anchor;
    bool has_merge;
};

struct loader {
    struct kg_yaml_options options;
    struct kg_builder builder;
    struct kg_error *err;
    struct kg_map anchors;
    uint64_t nodes;
    uint64_t weight; /* the nodes, and what long scalars add when they are repeated */
    unsigned depth;
    struct level levels[KG_MAX_DEPTH + 1];
};

static enum kg_result refuse(struct loader *loader, const struct kg_node *node, const char *reason)
{
    return kg_error_at(loader->err, node->line, node->column, "%s", reason);
}

static enum kg_result refuse_depth(struct loader *loader, const struct kg_node *node)
{
    return kg_error_at(loader->err, node->line, node->column, "nested more than %d deep",
                       KG_MAX_DEPTH);
}

static struct kg_node node_at(const yaml_event_t *event, enum kg_type type)
{
    return (struct kg_node){ .tag = type,
                             .line = (uint32_t)event->start_mark.line + 1,
                             .column = (uint32_t)event->start_mark.column + 1 };
}

static bool expects_key(const struct loader *loader)
{
    const struct level *level = &loader->levels[loader->depth];
    return level->node.tag == KG_MAP && (loader->builder.count - level->start) % 2 == 0;
}

/* Accounts for a node that is about to join the open collection. */
static enum kg_result admit(struct loader *loader, const struct kg_node *node, uint64_t nodes,
                            unsigned height)
{
    struct level *level = &loader->levels[loader->depth];

    if (expects_key(loader) && height > 0)
        return refuse(loader, node, "a list or mapping cannot be a key");
    if (node->tag == MERGE_KEY && !expects_key(loader))
        return refuse(loader, node, "a plain << can only be a key; quote it");
    if (loader->depth + height > KG_MAX_DEPTH)
        return refuse_depth(loader, node);
    if ((loader->nodes += nodes) > loader->options.max_nodes)
        return kg_error_at(loader->err, node->line, node->column,
                           "more than %" PRIu64 " nodes, with aliases expanded",
                           loader->options.max_nodes);
    loader->weight += nodes;
    level->height = height > level->height ? height : level->height;
    level->has_merge |= node->tag == MERGE_KEY;
    return KG_OK;
}

/* *anchor stays NULL when the node has none. */
static enum kg_result define_anchor(struct loader *loader, const yaml_char_t *name,
                                    const struct kg_node *node, struct anchor **anchor)
{
    struct kg_arena *arena = loader->builder.arena;

    if (!name)
        return KG_OK;
    if (kg_map_get(&loader->anchors, (const char *)name))
        return kg_error_at(loader->err, node->line, node->column, "the anchor &%s is defined twice",
                           name);
    *anchor = kg_arena_alloc(arena, 1, sizeof **anchor);
    kg_map_put(&loader->anchors, arena, (const char *)name, *anchor);
    return KG_OK;
}

static enum kg_result add_alias(struct loader *loader, const yaml_event_t *event)
{
    const char *name = (const char *)event->data.alias.anchor;
    const struct anchor *anchor = kg_map_get(&loader->anchors, name);
    struct kg_node place = node_at(event, KG_NULL);

    if (!anchor || !anchor->complete)
        return kg_error_at(loader->err, place.line, place.column, "the alias *%s %s", name,
                           anchor ? "is inside its own anchor" : "has no anchor before it");
    struct kg_node node = anchor->node;
    node.line = place.line;
    node.column = place.column;
    if (admit(loader, &node, anchor->nodes, anchor->height) != KG_OK)
        return KG_FAILED;
    kg_builder_push(&loader->builder, node);
    return KG_OK;
}

static enum kg_result type_plain(struct loader *loader, struct kg_node *node)
{
    if (kg_node_is_text(node, "=") && !expects_key(loader))
        return refuse(loader, node, "a plain = cannot be a value; quote it");
    if (kg_node_is_text(node, "<<")) {
        node->tag = MERGE_KEY;
        return KG_OK;
    }
    node->tag = kg_yaml_scalar_type(node->text, node->size, loader->options.dialect);
    const char *fault = kg_yaml_scalar_fault(node->text, node->size, node->tag);
    if (fault)
        return kg_error_at(loader->err, node->line, node->column, "%s: %s",
                           kg_node_describe(loader->builder.arena, node), fault);
    return KG_OK;
}

static enum kg_result add_scalar(struct loader *loader, const yaml_event_t *event)
{
    const char *tag = (const char *)event->data.scalar.tag;
    struct kg_arena *arena = loader->builder.arena;
    struct kg_node node = node_at(event, KG_STRING);
    struct anchor *anchor = NULL;
    enum kg_result result = KG_OK;

    node.size = (uint32_t)event->data.scalar.length;
    node.text = kg_arena_copy(arena, event->data.scalar.value, node.size);
    if (event->data.scalar.plain_implicit)
        result = type_plain(loader, &node);
    else if (tag)
        result = kg_yaml_tag_apply(&node, tag, arena, loader->err);
    if (result != KG_OK || admit(loader, &node, 1, 0) != KG_OK ||
        define_anchor(loader, event->data.scalar.anchor, &node, &anchor) != KG_OK)
        return KG_FAILED;
    uint32_t extra = node.size / KG_YAML_NODE_BYTES;
    loader->weight += extra;
    if (anchor)
        *anchor = (struct anchor){ .node = node, .nodes = 1 + extra, .complete = true };
    kg_builder_push(&loader->builder, node);
    return KG_OK;
}

static enum kg_result open_collection(struct loader *loader, struct kg_node node,
                                      const yaml_char_t *anchor, const yaml_char_t *tag)
{
    struct level level = { .node = node,
                           .start = loader->builder.count,
                           .weight_before = loader->weight };

    if (admit(loader, &node, 1, 1) != KG_OK ||
        define_anchor(loader, anchor, &node, &level.anchor) != KG_OK)
        return KG_FAILED;
    if (tag && strcmp((const char *)tag, "!") != 0)
        level.tag = kg_arena_strdup(loader->builder.arena, (const char *)tag);
    loader->levels[++loader->depth] = level;
    return KG_OK;
}

static void push_members(struct kg_builder *builder, const struct kg_member *members, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (members[i].key.tag != MERGE_KEY) {
            kg_builder_push(builder, members[i].key);
            kg_builder_push(builder, members[i].value);
        }
    }
}

static bool keeps_repeats(const struct loader *loader)
{
    return loader->options.keeps_repeats && loader->depth > 0;
}

/* Lays the members out so that the last of each key is the one that wins: later merge sources
 * first, the mapping's own members last. */
static enum kg_result merge(struct loader *loader, size_t start)
{
    struct kg_builder *builder = &loader->builder;
    size_t count = (builder->count - start) / 2;
    const struct kg_member *written =
        kg_arena_copy(builder->arena, builder->stack + start, count * sizeof *written);

    builder->count = start;
    push_members(builder, written, count);
    kg_builder_drop_duplicates(builder, start);
    const struct kg_node *own_duplicate = builder->duplicate_key;

    /* Own keys that stay on the stack hold the first places, and so can be found again below. */
    size_t own = keeps_repeats(loader) ? builder->count - start : 0;
    builder->count = start + own;
    for (size_t i = 0; i < count; i++) {
        const struct kg_node *value = &written[i].value;
        if (written[i].key.tag != MERGE_KEY)
            continue;
        for (size_t j = kg_node_is_list(value) ? value->size : 1; j-- > 0;) {
            const struct kg_node *source = kg_node_is_list(value) ? &value->items[j] : value;
            if (!kg_node_is_map(source))
                return refuse(loader, source, "<< takes a mapping or a list of mappings");
            push_members(builder, source->members, source->size);
        }
    }
    push_members(builder, written, count);
    kg_builder_drop_duplicates(builder, start);
    builder->duplicate_key = own_duplicate;
    if (own) {
        builder->count -= own;
        memmove(builder->stack + start, builder->stack + start + own,
                (builder->count - start) * sizeof *builder->stack);
        push_members(builder, written, count);
    }
    return KG_OK;
}

static enum kg_result close_collection(struct loader *loader)
{
    const struct level *level = &loader->levels[loader->depth];
    struct level *parent = &loader->levels[--loader->depth];
    struct kg_builder *builder = &loader->builder;

    if (level->has_merge && merge(loader, level->start) != KG_OK)
        return KG_FAILED;
    if (!level->has_merge && level->node.tag == KG_MAP && !keeps_repeats(loader))
        kg_builder_drop_duplicates(builder, level->start);
    kg_builder_close(builder, level->start, level->node);

    struct kg_node *node = &builder->stack[builder->count - 1];
    if (level->tag && kg_yaml_tag_apply(node, level->tag, builder->arena, loader->err) != KG_OK)
        return KG_FAILED;
    if (level->height + 1 > parent->height)
        parent->height = level->height + 1;
    if (level->anchor)
        *level->anchor = (struct anchor){ *node, loader->weight - level->weight_before,
                                          level->height + 1, true };
    return KG_OK;
}

static enum kg_result handle(struct loader *loader, const yaml_event_t *event)
{
    struct kg_node place = node_at(event, KG_NULL);

    switch (event->type) {
    case YAML_DOCUMENT_START_EVENT:
        loader->anchors = (struct kg_map){ 0 };
        if (loader->builder.count > 0 && !loader->options.all_documents)
            return refuse(loader, &place, "a second document starts here; only one is allowed");
        return KG_OK;
    case YAML_ALIAS_EVENT:
        return add_alias(loader, event);
    case YAML_SCALAR_EVENT:
        return add_scalar(loader, event);
    case YAML_SEQUENCE_START_EVENT:
        return open_collection(loader, node_at(event, KG_LIST), event->data.sequence_start.anchor,
                               event->data.sequence_start.tag);
    case YAML_MAPPING_START_EVENT:
        return open_collection(loader, node_at(event, KG_MAP), event->data.mapping_start.anchor,
                               event->data.mapping_start.tag);
    case YAML_SEQUENCE_END_EVENT:
    case YAML_MAPPING_END_EVENT:
        return close_collection(loader);
    default:
        return KG_OK;
    }
}

static enum kg_result syntax_error(const yaml_parser_t *parser, const char *text,
                                   struct kg_error *err)
{
    uint32_t line = (uint32_t)parser->problem_mark.line + 1;
    uint32_t column = (uint32_t)parser->problem_mark.column + 1;

    if (parser->error == YAML_MEMORY_ERROR)
        kg_memory_exhausted();
    /* For a forbidden character libyaml gives only an offset. */
    if (parser->error == YAML_READER_ERROR)
        kg_text_locate(text, parser->problem_offset, &line, &column);
    /* libyaml names a tab in some places, but not where it indents a key or an item. */
    if (kg_text_ends_with(parser->problem, "start any token") && *parser->buffer.pointer == '\t')
        return kg_error_at(err, line, column, "found a tab; expected spaces");
    if (!parser->context)
        return kg_error_at(err, line, column, "%s", parser->problem);
    return kg_error_at(err, line, column, "%s (%s that starts at line %zu)", parser->problem,
                       parser->context, parser->context_mark.line + 1);
}

struct source {
    const char *at, *end;
};

/* libyaml refuses a bad character as soon as it is handed one. Line by line, that happens only to a
 * reader that gets so far. */
static int read_line(void *context, unsigned char *buffer, size_t size, size_t *given)
{
    struct source *source = context;
    size_t left = (size_t)(source->end - source->at);
    const char *line_end = memchr(source->at, '\n', left < size ? left : size);

    *given = line_end ? (size_t)(line_end - source->at) + 1 : left < size ? left : size;
    memcpy(buffer, source->at, *given);
    source->at += *given;
    return 1;
}

static bool has_read_enough(const struct loader *loader)
{
    const struct kg_builder *builder = &loader->builder;

    if (!loader->options.last_key || loader->depth != 1 || builder->count == 0)
        return false;
    if (loader->levels[1].node.tag == KG_LIST)
        return builder->count == loader->options.max_items;
    return expects_key(loader) &&
           kg_node_is_text(&builder->stack[builder->count - 2], loader->options.last_key);
}

static enum kg_result read_events(struct loader *loader, const char *text, size_t length)
{
    enum kg_result result = KG_OK;
    struct source source = { text, text + length };
    yaml_parser_t parser;
    yaml_event_t event;

    if (!yaml_parser_initialize(&parser))
        kg_memory_exhausted();
    if (loader->options.last_key)
        yaml_parser_set_input(&parser, read_line, &source);
    else
        yaml_parser_set_input_string(&parser, (const unsigned char *)text, length);
    for (bool done = false; !done && result == KG_OK;) {
        if (!yaml_parser_parse(&parser, &event)) {
            result = syntax_error(&parser, text, loader->err);
            break;
        }
        done = event.type == YAML_STREAM_END_EVENT;
        result = handle(loader, &event);
        yaml_event_delete(&event);
        if (result == KG_OK && has_read_enough(loader)) {
            result = close_collection(loader);
            break;
        }
    }
    yaml_parser_delete(&parser);
    return result;
}

enum kg_result kg_yaml_load(const char *text, size_t length, struct kg_yaml_options options,
                            struct kg_arena *arena, struct kg_document *document,
                            struct kg_error *err)
{
    struct loader loader = { .options = options, .builder.arena = arena, .err = err };
    struct kg_node stream = { .tag = KG_LIST, .line = 1, .column = 1 };
    struct kg_node nothing = { .text = "", .tag = KG_NULL, .line = 1, .column = 1 };

    if (!options.max_nodes)
        loader.options.max_nodes = KG_YAML_MAX_NODES;
    /* libyaml would also take UTF-16, which shows in the first byte. */
    bool starts_in_utf8 = length == 0 || (unsigned char)*text < 0xfe;
    enum kg_result result =
        options.last_key && starts_in_utf8 ? KG_OK : kg_text_require_utf8(text, length, err);
    if (result == KG_OK)
        result = read_events(&loader, text, length);
    if (result == KG_OK) {
        if (options.all_documents)
            kg_builder_close(&loader.builder, 0, stream);
        else if (loader.builder.count == 0)
            kg_builder_push(&loader.builder, nothing);
        *document = kg_builder_document(&loader.builder);
    }
    kg_builder_free(&loader.builder);
    return result;
}
