#include "validators/checkers/device_library/model/content.h"

#include <endian.h>
#include <inttypes.h>
#include <unistd.h>
#include <zstd.h>

#include "validators/checkers/device_library/arch.h"

struct reading {
    struct kg_byte_source source;
    const struct kg_expectation *expected;
    enum kg_runtime runtime;
    struct kg_scratch *scratch;
    struct kg_arena *arena;
    struct kg_content *content;
    struct kg_error *err;
};

static enum kg_damage explain(enum kg_damage damage, const char *what, const struct kg_error *why,
                              struct kg_error *err)
{
    kg_error_set(err, "%s%s", what, why->message);
    return damage;
}

static enum kg_damage too_large(const struct reading *reading)
{
    kg_error_set(reading->err,
                 "not checked: it decompresses to more than %" PRIu64 " bytes (max-decoded-bytes)",
                 reading->source.max_decoded);
    return KG_DAMAGE_TOO_LARGE;
}

static enum kg_damage judge_processors(const struct reading *reading,
                                       const struct kg_texts *processors)
{
    const struct kg_expectation *expected = reading->expected;

    if (!expected->arch || processors->count == 0)
        return KG_DAMAGE_NONE;
    for (size_t i = 0; i < processors->count; i++) {
        if (kg_text_equal(processors->items[i], expected->arch) ||
            kg_text_equal(processors->items[i], expected->arch_alias))
            return KG_DAMAGE_NONE;
    }
    kg_error_set(reading->err, "expected a catalog for %s, found one for %s", expected->arch,
                 kg_text_join(reading->arena, processors, ", "));
    return KG_DAMAGE_CATALOG_ARCH;
}

static enum kg_damage read_value(const struct reading *reading, struct kg_msgpack *reader)
{
    struct kg_content *content = reading->content;
    struct kg_error *err = reading->err;
    const struct kg_texts *processors = &content->catalog.processors;
    struct kg_loader loader = { reader, &reading->scratch->arena, .runtime = reading->runtime };
    enum kg_result result;

    switch (reading->expected->kind) {
    case KG_CONTENT_MAPPING:
        if (kg_mapping_read(reader, reading->arena, &content->mapping, err) != KG_OK)
            return explain(KG_DAMAGE_MAPPING, "not a Mapping: ", err, err);
        return KG_DAMAGE_NONE;
    case KG_CONTENT_EXTOP:
        result = kg_extop_read(&loader, reading->arena, &content->extop, err);
        processors = &content->extop.archs;
        break;
    case KG_CONTENT_SHARD:
    case KG_CONTENT_MASTER:
        result = kg_catalog_read(&loader, reading->arena, &content->catalog, err);
        break;
    default:
        kg_msgpack_value(reader, 0);
        return KG_DAMAGE_NONE;
    }
    content->notes = kg_loader_copy_notes(&loader, reading->arena);
    return result == KG_OK ? judge_processors(reading, processors)
                           : explain(KG_DAMAGE_CATALOG, "not a catalog: ", err, err);
}

/* Damage to an outer layer is the cause of whatever is wrong inside, so each is read to its end. */
static enum kg_damage read_metadata(const struct reading *reading)
{
    struct kg_stream stream;
    struct kg_msgpack reader = { .stream = &stream };

    reading->content->is_zstd = reading->source.codec == KG_CODEC_ZSTD;
    kg_stream_open(&stream, &reading->source);
    enum kg_damage damage = read_value(reading, &reader);
    kg_msgpack_finish(&reader);
    kg_stream_drain(&stream);
    kg_stream_close(&stream);

    if (stream.state == KG_STREAM_UNREADABLE)
        return explain(KG_DAMAGE_UNREADABLE, "", &stream.failure, reading->err);
    if (stream.state == KG_STREAM_TOO_LARGE)
        return too_large(reading);
    if (stream.state == KG_STREAM_CORRUPT && reading->source.codec == KG_CODEC_ZSTD)
        return explain(KG_DAMAGE_MSGPACK, "not whole zstd data: ", &stream.failure, reading->err);
    if (stream.state == KG_STREAM_CORRUPT)
        return explain(KG_DAMAGE_ZLIB, "not one whole zlib stream: ", &stream.failure,
                       reading->err);
    if (reader.failed)
        return explain(KG_DAMAGE_MSGPACK, "not MessagePack: ", &reader.failure, reading->err);
    return damage;
}

static enum kg_damage read_code_object(const struct reading *reading)
{
    const char *arch = reading->expected->arch;
    struct kg_code_object *object = &reading->content->code;

    enum kg_stream_state state = kg_code_object_read(&reading->source, reading->scratch,
                                                     reading->arena, object, reading->err);
    if (state == KG_STREAM_UNREADABLE)
        return KG_DAMAGE_UNREADABLE;
    if (state == KG_STREAM_TOO_LARGE)
        return too_large(reading);
    if (state == KG_STREAM_CORRUPT)
        return explain(KG_DAMAGE_CODE_OBJECT, "not a code object: ", reading->err, reading->err);
    /* Generic code of the wrong family has a rule of its own. */
    if (!arch || kg_arch_is_served(arch, object) || kg_arch_has_generic_code(object))
        return KG_DAMAGE_NONE;
    kg_error_set(reading->err, "expected code for %s, found code for %s", arch,
                 kg_arch_describe(object, reading->arena));
    return KG_DAMAGE_CODE_OBJECT_ARCH;
}

/* Some distributions compress each .dat with zstd, and patch the runtime to read that. */
struct kg_byte_source kg_content_bytes(const struct kg_content_source *source)
{
    struct kg_byte_source bytes = { source->fd, .size = source->size,
                                    .max_decoded = source->max_decoded, .cache = source->cache };
    uint32_t magic;

    if (source->expected->zlib)
        bytes.codec = KG_CODEC_ZLIB;
    else if (pread(source->fd, &magic, sizeof magic, 0) == sizeof magic &&
             le32toh(magic) == ZSTD_MAGICNUMBER)
        bytes.codec = KG_CODEC_ZSTD;
    return bytes;
}

enum kg_damage kg_content_read(const struct kg_content_source *source, struct kg_scratch *scratch,
                               struct kg_arena *arena, struct kg_content *content,
                               struct kg_error *err)
{
    const struct kg_expectation *expected = source->expected;
    struct reading reading = {
        kg_content_bytes(source), expected, source->runtime, scratch, arena, content, err
    };

    *content = (struct kg_content){ 0 };
    if (source->size == 0) {
        kg_error_set(err, "the file has 0 bytes");
        return KG_DAMAGE_EMPTY;
    }
    if (expected->kind == KG_CONTENT_YAML)
        return KG_DAMAGE_NONE;
    return expected->kind == KG_CONTENT_CODE_OBJECT ? read_code_object(&reading)
                                                    : read_metadata(&reading);
}

enum kg_runtime kg_content_runtime(const struct kg_content_source *source)
{
    struct kg_byte_source bytes = kg_content_bytes(source);
    struct kg_stream stream;

    kg_stream_open(&stream, &bytes);
    enum kg_runtime runtime = kg_catalog_runtime(&(struct kg_msgpack){ .stream = &stream });
    kg_stream_close(&stream);
    return runtime;
}

const char *kg_content_kernel_name(const struct kg_content_source *source,
                                   const struct kg_solution *solution, struct kg_arena *arena)
{
    struct kg_byte_source bytes = kg_content_bytes(source);
    struct kg_stream stream;
    struct kg_msgpack reader = { .stream = &stream };

    kg_stream_open(&stream, &bytes);
    kg_stream_seek(&stream, solution->name_at);
    struct kg_msgpack_token name = kg_msgpack_next(&reader, 0);
    const char *text =
        name.type == KG_MSGPACK_STRING ? kg_text_sanitise(arena, name.text, name.length) : NULL;
    kg_stream_close(&stream);
    return text;
}
