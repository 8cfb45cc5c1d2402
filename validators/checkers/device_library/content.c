#include "validators/checkers/device_library/content.h"

#include <inttypes.h>

#include "validators/checkers/device_library/arch.h"

struct reading {
    struct kg_byte_source source;
    const struct kg_expectation *expected;
    struct kg_arena *arena;
    struct kg_content *content;
    struct kg_error *err;
};

static enum kg_fault explain(enum kg_fault fault, const char *what, const struct kg_error *why,
                             struct kg_error *err)
{
    kg_error_set(err, "%s%s", what, why->message);
    return fault;
}

static enum kg_fault too_large(const struct reading *reading)
{
    kg_error_set(reading->err,
                 "not checked: it decompresses to more than %" PRIu64 " bytes (max-decoded-bytes)",
                 reading->source.max_decoded);
    return KG_FAULT_TOO_LARGE;
}

static enum kg_fault judge_processors(const struct reading *reading)
{
    const struct kg_texts *processors = &reading->content->catalog.processors;
    const struct kg_expectation *expected = reading->expected;

    if (!expected->arch || processors->count == 0)
        return KG_FAULT_NONE;
    for (size_t i = 0; i < processors->count; i++) {
        if (kg_text_equal(processors->items[i], expected->arch) ||
            kg_text_equal(processors->items[i], expected->arch_alias))
            return KG_FAULT_NONE;
    }
    kg_error_set(reading->err, "expected a catalog for %s, found one for %s", expected->arch,
                 kg_text_join(reading->arena, processors, ", "));
    return KG_FAULT_CATALOG_ARCH;
}

static enum kg_fault read_value(const struct reading *reading, struct kg_msgpack *reader)
{
    struct kg_content *content = reading->content;
    struct kg_error *err = reading->err;
    enum kg_result result;

    switch (reading->expected->kind) {
    case KG_CONTENT_MAPPING:
        if (kg_mapping_read(reader, reading->arena, &content->mapping, err) != KG_OK)
            return explain(KG_FAULT_MAPPING, "not a Mapping: ", err, err);
        return KG_FAULT_NONE;
    case KG_CONTENT_EXTOP:
        result = kg_catalog_read_extop(reader, reading->arena, &content->catalog, err);
        break;
    case KG_CONTENT_SHARD:
    case KG_CONTENT_MASTER:
        result = kg_catalog_read(reader, reading->expected->with_indices, reading->arena,
                                 &content->catalog, err);
        break;
    default:
        kg_msgpack_value(reader, 0);
        return KG_FAULT_NONE;
    }
    return result == KG_OK ? judge_processors(reading)
                           : explain(KG_FAULT_CATALOG, "not a catalog: ", err, err);
}

/* Damage to an outer layer is the cause of whatever is wrong inside, so each is read to its end. */
static enum kg_fault read_metadata(const struct reading *reading)
{
    struct kg_stream stream;
    struct kg_msgpack reader = { .stream = &stream };

    kg_stream_open(&stream, &reading->source);
    enum kg_fault fault = read_value(reading, &reader);
    kg_msgpack_finish(&reader);
    kg_stream_drain(&stream);
    kg_stream_close(&stream);

    if (stream.state == KG_STREAM_UNREADABLE)
        return explain(KG_FAULT_UNREADABLE, "", &stream.failure, reading->err);
    if (stream.state == KG_STREAM_TOO_LARGE)
        return too_large(reading);
    if (stream.state == KG_STREAM_CORRUPT)
        return explain(KG_FAULT_ZLIB, "not one whole zlib stream: ", &stream.failure, reading->err);
    if (reader.failed)
        return explain(KG_FAULT_MSGPACK, "not MessagePack: ", &reader.failure, reading->err);
    return fault;
}

static enum kg_fault read_code_object(const struct reading *reading)
{
    const struct kg_byte_source *source = &reading->source;
    const char *arch = reading->expected->arch;
    struct kg_code_object object;

    enum kg_stream_state state = kg_code_object_read(source->fd, source->size, source->max_decoded,
                                                     reading->arena, &object, reading->err);
    if (state == KG_STREAM_UNREADABLE)
        return KG_FAULT_UNREADABLE;
    if (state == KG_STREAM_TOO_LARGE)
        return too_large(reading);
    if (state == KG_STREAM_CORRUPT)
        return explain(KG_FAULT_CODE_OBJECT, "not a code object: ", reading->err, reading->err);
    if (!arch || kg_arch_is_served(arch, &object))
        return KG_FAULT_NONE;
    kg_error_set(reading->err, "expected code for %s, found code for %s", arch,
                 kg_arch_describe(&object, reading->arena));
    return KG_FAULT_CODE_OBJECT_ARCH;
}

enum kg_fault kg_content_read(int fd, uint64_t size, const struct kg_expectation *expected,
                              uint64_t max_decoded, struct kg_arena *arena,
                              struct kg_content *content, struct kg_error *err)
{
    struct kg_byte_source source = { .fd = fd,
                                     .size = size,
                                     .codec = expected->zlib ? KG_CODEC_ZLIB : KG_CODEC_NONE,
                                     .max_decoded = max_decoded };
    struct reading reading = { source, expected, arena, content, err };

    *content = (struct kg_content){ 0 };
    if (size == 0) {
        kg_error_set(err, "the file has 0 bytes");
        return KG_FAULT_EMPTY;
    }
    if (expected->kind == KG_CONTENT_OPAQUE)
        return KG_FAULT_NONE;
    return expected->kind == KG_CONTENT_CODE_OBJECT ? read_code_object(&reading)
                                                    : read_metadata(&reading);
}
