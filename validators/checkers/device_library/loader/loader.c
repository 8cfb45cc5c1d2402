#include "validators/checkers/device_library/loader/loader.h"

#include <inttypes.h>
#include <strings.h>

#include "validators/base/text.h"
#include "validators/checkers/device_library/arch.h"

static const struct {
    enum kg_msgpack_type token;
    const char *name;
} kinds[] = {
    [KG_LOAD_STRING] = { KG_MSGPACK_STRING, "a string" },
    [KG_LOAD_BOOLEAN] = { KG_MSGPACK_BOOLEAN, "a boolean" },
    [KG_LOAD_INT32] = { KG_MSGPACK_INTEGER, "a 32-bit integer" },
    [KG_LOAD_INT64] = { KG_MSGPACK_INTEGER, "an integer" },
    [KG_LOAD_UINT64] = { KG_MSGPACK_INTEGER, "an integer from 0 up" },
    [KG_LOAD_NUMBER] = { KG_MSGPACK_FLOAT, "a number" },
    [KG_LOAD_BINARY] = { KG_MSGPACK_BINARY, "binary data" },
    [KG_LOAD_NAME] = { KG_MSGPACK_STRING, "a string" },
    [KG_LOAD_PROCESSOR] = { KG_MSGPACK_STRING, "a string" },
    [KG_LOAD_LIST] = { KG_MSGPACK_ARRAY, "an array" },
    [KG_LOAD_MAP] = { KG_MSGPACK_MAP, "a map" },
    [KG_LOAD_RECORD] = { KG_MSGPACK_MAP, "a map" },
    [KG_LOAD_CHOICE] = { KG_MSGPACK_MAP, "a map" },
};

/* A place reads as solutions[3].problemPredicate(And).value[1]. */
static const char *place_of(const struct kg_loader *loader)
{
    struct kg_buffer place = { 0 };

    kg_buffer_puts(&place, "");
    for (const struct kg_loader_step *step = loader->path; step < loader->path + loader->depth;
         step++) {
        if (step->choice)
            kg_buffer_printf(&place, "(%s)", step->choice);
        if (step->key)
            kg_buffer_printf(&place, "%s%s", place.length ? "." : "", step->key);
        else
            kg_buffer_printf(&place, "[%u]", step->index);
    }
    if (loader->path[loader->depth].choice)
        kg_buffer_printf(&place, "(%s)", loader->path[loader->depth].choice);
    return kg_buffer_finish(&place, loader->arena);
}

void kg_loader_fault(struct kg_loader *loader, enum kg_effect effect, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    if (loader->notes.faults.count == 0)
        loader->notes.effect = effect;
    KG_FAULTS_ADD(&loader->notes.faults, loader->arena, "%s%s%s", place_of(loader),
                  loader->depth ? " " : "", kg_arena_vprintf(loader->arena, format, arguments));
    va_end(arguments);
}

uint32_t kg_loader_index(const struct kg_loader *loader)
{
    for (unsigned depth = loader->depth; depth-- > 0;) {
        if (!loader->path[depth].key)
            return loader->path[depth].index;
    }
    return 0;
}

const struct kg_loader_row *kg_loader_find(const struct kg_loader_row *rows, unsigned runtimes,
                                           struct kg_msgpack_token name)
{
    for (; rows->name && name.type == KG_MSGPACK_STRING; rows++) {
        if (rows->length == name.length && rows->runtimes & runtimes &&
            memcmp(rows->name, name.text, name.length) == 0)
            return rows;
    }
    return NULL;
}

/* A release has millions of uses, so the row's address is its hash. */
static struct kg_loader_use *use_of(struct kg_loader *loader, const struct kg_loader_row *row)
{
    struct kg_loader_notes *notes = &loader->notes;
    size_t slot = (uintptr_t)row % KG_LOADER_SLOTS;

    while (loader->use_in_slot[slot] && notes->uses.items[loader->use_in_slot[slot] - 1].row != row)
        slot = (slot + 1) % KG_LOADER_SLOTS;
    if (!loader->use_in_slot[slot]) {
        KG_PUSH(loader->arena, &notes->uses, (struct kg_loader_use){ .row = row });
        loader->use_in_slot[slot] = (uint16_t)notes->uses.count;
    }
    return &notes->uses.items[loader->use_in_slot[slot] - 1];
}

static void note_unknown(struct kg_loader *loader, const struct kg_loader_type *type,
                         struct kg_msgpack_token name)
{
    struct kg_loader_notes *notes = &loader->notes;
    const char *text = kg_text_sanitise(loader->arena, name.text, name.length);

    for (const struct kg_loader_row *row = type->rows; row && row->name; row++) {
        if (strcasecmp(row->name, text) == 0 && strcmp(row->name, text) != 0) {
            kg_loader_fault(loader, KG_EFFECT_REFUSAL, "has the %s '%s', which is spelt '%s'",
                            type->noun, text, row->name);
            return;
        }
    }
    for (size_t i = 0; i < notes->unknown_names.count; i++) {
        struct kg_unknown_name *known = &notes->unknown_names.items[i];
        if (strcmp(known->name, text) == 0 && strcmp(known->type->noun, type->noun) == 0) {
            known->places.count++;
            return;
        }
    }
    if (notes->unknown_names.count == KG_MAX_UNKNOWN_NAMES)
        kg_loader_fault(loader, KG_EFFECT_REFUSAL, "has one of over %d unknown names",
                        KG_MAX_UNKNOWN_NAMES);
    else
        KG_PUSH(loader->arena, &notes->unknown_names,
                (struct kg_unknown_name){ text, type, { 1, .first = place_of(loader) } });
}

/* The runtimes share their code, so another's row still tells what the rest of a choice means. */
static const struct kg_loader_row *
look_up(struct kg_loader *loader, const struct kg_loader_type *type, struct kg_msgpack_token name)
{
    const struct kg_loader_row *row = kg_loader_find(type->rows, loader->runtime, name);

    if (row) {
        use_of(loader, row)->is_present = true;
        return row;
    }
    row = kg_loader_find(type->rows, KG_EVERY_RUNTIME, name);
    note_unknown(loader, type, name);
    return row;
}

static void check_processor(struct kg_loader *loader, const struct kg_loader_type *type,
                            struct kg_msgpack_token name)
{
    if (!kg_arch_is_known(kg_arena_strndup(loader->arena, name.text, name.length)))
        note_unknown(loader, type, name);
}

/* Files list their keys in much the same order as the tables, so the search goes on from the last.
 */
static void read_record(struct kg_loader *loader, const struct kg_loader_row *rows, uint32_t pairs)
{
    const struct kg_loader_row *next = rows;
    uint64_t seen = 0;

    for (; pairs > 0 && !loader->reader->failed; pairs--) {
        struct kg_msgpack_token key = kg_msgpack_value(loader->reader, loader->depth + 1);
        const struct kg_loader_row *row = kg_loader_find(next, loader->runtime, key);
        if (!row && !(row = kg_loader_find(rows, loader->runtime, key))) {
            kg_msgpack_value(loader->reader, loader->depth + 1);
            continue;
        }
        next = row + 1;
        seen |= UINT64_C(1) << (row - rows);
        kg_loader_read_at(loader, row->name, 0, row->type);
    }
    for (const struct kg_loader_row *row = rows; row->name; row++, seen >>= 1) {
        if (!(row->runtimes & loader->runtime))
            continue;
        if (row->need == KG_NEED_ALWAYS && !(seen & 1))
            kg_loader_fault(loader, KG_EFFECT_REFUSAL, "has no %s", row->name);
        if (row->need != KG_NEED_BY_RELEASE)
            continue;
        struct kg_loader_use *use = use_of(loader, row);
        if (seen & 1)
            use->is_present = true;
        else
            kg_faults_add(&use->absences, loader->arena,
                          use->absences.count ? NULL : place_of(loader));
    }
}

/* This stands for a value that is not understood. The shards and processors in it still count. */
static const struct kg_loader_type unknown = { KG_LOAD_CHOICE,
                                               .rows = kg_loader_shard_and_processor };

static void read_items(struct kg_loader *loader, const struct kg_loader_type *item,
                       struct kg_msgpack_token token)
{
    for (uint32_t i = 0; i < token.length && !loader->reader->failed; i++) {
        const char *name = NULL;
        if (token.type == KG_MSGPACK_MAP) {
            struct kg_msgpack_token key = kg_msgpack_value(loader->reader, loader->depth + 1);
            name = key.type == KG_MSGPACK_STRING && item != &unknown
                       ? kg_arena_strndup(loader->arena, key.text, key.length)
                       : "*";
        }
        kg_loader_read_at(loader, name, i, item);
    }
}

static void take(struct kg_loader *loader, const struct kg_loader_type *type,
                 struct kg_msgpack_token token)
{
    if (type->role)
        loader->keep(loader, type, token);
    else
        kg_loader_read_content(loader, type, token);
}

static const char *describe(struct kg_arena *arena, struct kg_msgpack_token token)
{
    return token.type == KG_MSGPACK_INTEGER
               ? kg_arena_printf(arena, "the integer %" PRId64, token.integer)
               : kg_msgpack_type_name(token);
}

/* `name` is the value of the map's `type`, or NULL if it has none. `rest` is what is left to read.
 */
static void read_chosen(struct kg_loader *loader, const struct kg_loader_type *type,
                        const struct kg_msgpack_token *name, struct kg_msgpack_token rest)
{
    const struct kg_loader_row *row = NULL;

    if (type == &unknown)
        row = name ? kg_loader_find(type->rows, loader->runtime, *name) : NULL;
    else if (!name)
        kg_loader_fault(loader, KG_EFFECT_REFUSAL, "has no type");
    else if (name->type != KG_MSGPACK_STRING)
        kg_loader_fault(loader, KG_EFFECT_BAD_CAST, "has %s for its type, not a string",
                        kg_msgpack_type_name(*name));
    else
        row = look_up(loader, type, *name);

    loader->path[loader->depth].choice = row ? row->name : NULL;
    if (!row)
        read_items(loader, &unknown, rest);
    else if (row->type)
        take(loader, row->type, rest);
    else
        kg_msgpack_skip(loader->reader, loader->depth, rest);
    loader->path[loader->depth].choice = NULL;
}

/* Tensile writes `type` first. Any other map is copied, so that its type can be read ahead. */
static void read_choice(struct kg_loader *loader, const struct kg_loader_type *type,
                        struct kg_msgpack_token map)
{
    struct kg_msgpack *reader = loader->reader;
    struct kg_stream *stream = reader->stream;
    struct kg_buffer copy = { 0 };
    struct kg_msgpack_token name = { 0 };
    bool has_name = false;

    if (map.length > 0 && kg_msgpack_take_key(reader, "type")) {
        name = kg_msgpack_value(reader, loader->depth + 1);
        map.length--;
        read_chosen(loader, type, &name, map);
        return;
    }
    struct kg_stream content = kg_msgpack_content(reader, loader->depth, map, &copy);
    struct kg_stream ahead = content;
    reader->stream = &ahead;
    for (uint32_t i = 0; i < map.length && !has_name && !reader->failed; i++) {
        has_name = kg_msgpack_is(kg_msgpack_value(reader, loader->depth + 1), "type");
        name = kg_msgpack_value(reader, loader->depth + 1);
    }
    reader->stream = &content;
    read_chosen(loader, type, has_name ? &name : NULL, map);
    reader->stream = stream;
    kg_buffer_free(&copy);
}

void kg_loader_read_content(struct kg_loader *loader, const struct kg_loader_type *type,
                            struct kg_msgpack_token token)
{
    if (type->kind == KG_LOAD_RECORD)
        read_record(loader, type->rows, token.length);
    else if (type->kind == KG_LOAD_CHOICE)
        read_choice(loader, type, token);
    else if (type->item)
        read_items(loader, type->item, token);
    else if (type->kind == KG_LOAD_ANYTHING || type->kind == KG_LOAD_BINARY)
        kg_msgpack_skip(loader->reader, loader->depth, token);
}

static bool has_kind(struct kg_msgpack_token token, enum kg_loader_kind kind)
{
    if (token.type != kinds[kind].token || kind == KG_LOAD_ANYTHING)
        return kind == KG_LOAD_ANYTHING ||
               (kind == KG_LOAD_NUMBER && token.type == KG_MSGPACK_INTEGER);
    if (kind == KG_LOAD_INT32)
        return token.integer == (int32_t)token.integer;
    return kind != KG_LOAD_UINT64 || token.integer >= 0;
}

static void check_range(struct kg_loader *loader, const struct kg_loader_range *range,
                        struct kg_msgpack_token token)
{
    bool is_list = token.type == KG_MSGPACK_ARRAY;
    int64_t value = is_list ? token.length : token.integer;
    bool is_low = value < range->least;

    if (is_low || value > range->most)
        kg_loader_fault(loader, range->effect, "%s %" PRId64 ", and the %s is %" PRId64,
                        is_list ? "has a length of" : "is", value, is_low ? "least" : "most",
                        is_low ? range->least : range->most);
}

static void pass_over(struct kg_loader *loader, const struct kg_loader_type *type,
                      struct kg_msgpack_token token)
{
    if (type != &unknown)
        kg_loader_fault(
            loader, KG_EFFECT_BAD_CAST, "is %s, not %s",
            kg_faults_want_description(&loader->notes.faults) ? describe(loader->arena, token) : "",
            kinds[type->kind].name);
    if (token.type == KG_MSGPACK_MAP)
        read_choice(loader, &unknown, token);
    else if (token.type == KG_MSGPACK_ARRAY)
        read_items(loader, &unknown, token);
    else
        kg_msgpack_skip(loader->reader, loader->depth, token);
}

void kg_loader_read(struct kg_loader *loader, const struct kg_loader_type *type)
{
    if (type->role == KG_ROLE_KERNEL_NAME)
        loader->name_at = kg_stream_position(loader->reader->stream);
    struct kg_msgpack_token token = kg_msgpack_next(loader->reader, loader->depth);

    if (!has_kind(token, type->kind)) {
        pass_over(loader, type, token);
        return;
    }
    if (type->range.runtimes & loader->runtime)
        check_range(loader, &type->range, token);
    if (type->kind == KG_LOAD_NAME)
        look_up(loader, type, token);
    else if (type->kind == KG_LOAD_PROCESSOR)
        check_processor(loader, type, token);
    take(loader, type, token);
}

void kg_loader_read_at(struct kg_loader *loader, const char *key, uint32_t index,
                       const struct kg_loader_type *type)
{
    loader->path[loader->depth].key = key;
    loader->path[loader->depth++].index = index;
    kg_loader_read(loader, type);
    loader->depth--;
}

struct kg_loader_notes kg_loader_copy_notes(const struct kg_loader *loader, struct kg_arena *arena)
{
    struct kg_loader_notes notes = loader->notes;

    kg_faults_keep(&notes.faults, arena);
    notes.uses.items =
        kg_arena_copy(arena, notes.uses.items, notes.uses.count * sizeof *notes.uses.items);
    for (size_t i = 0; i < notes.uses.count; i++) {
        kg_faults_keep(&notes.uses.items[i].absences, arena);
    }
    notes.unknown_names.items =
        kg_arena_copy(arena, notes.unknown_names.items,
                      notes.unknown_names.count * sizeof *notes.unknown_names.items);
    for (size_t i = 0; i < notes.unknown_names.count; i++) {
        struct kg_unknown_name *name = &notes.unknown_names.items[i];
        name->name = kg_arena_strdup(arena, name->name);
        kg_faults_keep(&name->places, arena);
    }
    notes.uses.capacity = notes.uses.count;
    notes.unknown_names.capacity = notes.unknown_names.count;
    return notes;
}
