#include "validators/formats/binary/code_object.h"

#include <elf.h>
#include <endian.h>
#include <inttypes.h>
#include <string.h>

/* A bundle has an entry for each target, with an id of some 40 bytes. These bound its memory. */
enum { MAX_DEVICE_ENTRIES = 4096, MAX_ID_BYTES = 4096 };

/* A longer name than this is no GPU's. */
enum { MAX_TARGET_BYTES = 64 };

/* Going back in a compressed bundle decodes it from the start. Linkers write none that needs it. */
enum { MAX_REWINDS = 16 };

enum { DESCRIPTOR_BYTES = 24, CCOB_FIXED_BYTES = 8, CCOB_HASH_BYTES = 8 };

static const char bundle_magic[] = "__CLANG_OFFLOAD_BUNDLE__";

/* What is being read, once any compression is off. */
struct reading {
    struct kg_stream stream;
    struct kg_elf_reader elf;
    uint64_t size;
    struct kg_decoder_cache *cache;
    struct kg_arena *arena;
    struct kg_code_object *object;
    bool has_spirv;
    struct kg_error *err;
};

static bool starts_with(struct kg_stream *stream, const char *magic)
{
    return kg_stream_need(stream, strlen(magic)) && memcmp(stream->next, magic, strlen(magic)) == 0;
}

/* A little-endian number of bytes that are at hand. */
static uint64_t take(struct kg_stream *stream, size_t width)
{
    uint64_t value = 0;

    memcpy(&value, stream->next, width);
    stream->next += width;
    return le64toh(value);
}

static const char *arch_of_id(struct kg_arena *arena, const uint8_t *id, size_t length)
{
    const uint8_t *start = memmem(id, length, "gfx", 3), *end = id + length;

    if (!start)
        return "";
    const uint8_t *colon = memchr(start, ':', (size_t)(end - start));
    return kg_text_sanitise(arena, (const char *)start, (size_t)((colon ? colon : end) - start));
}

static enum kg_result read_descriptor(struct reading *reading)
{
    struct kg_stream *stream = &reading->stream;
    struct kg_device_code code = { 0 };

    if (!kg_stream_need(stream, DESCRIPTOR_BYTES))
        return kg_error_set(reading->err, "the bundle ends inside its description");
    code.offset = take(stream, 8);
    code.size = take(stream, 8);
    uint64_t id_length = take(stream, 8);
    if (id_length > MAX_ID_BYTES)
        return kg_error_set(reading->err, "its id has %" PRIu64 " bytes; the limit is %d",
                            id_length, MAX_ID_BYTES);
    if (!kg_stream_need(stream, id_length))
        return kg_error_set(reading->err, "the bundle ends inside its id");
    if (!kg_range_fits(code.offset, code.size, reading->size))
        return kg_error_set(
            reading->err, "%" PRIu64 " bytes at offset %" PRIu64 " run past the bundle's %" PRIu64,
            code.size, code.offset, reading->size);
    if (memmem(stream->next, id_length, KG_SPIRV_TARGET, strlen(KG_SPIRV_TARGET))) {
        reading->has_spirv = true;
    } else if (memmem(stream->next, id_length, "amdgcn", 6)) {
        code.id_arch = arch_of_id(reading->arena, stream->next, id_length);
        KG_PUSH(reading->arena, reading->object, code);
    }
    stream->next += id_length;
    return KG_OK;
}

static int compare_offsets(const void *left, const void *right)
{
    const struct kg_device_code *a = left, *b = right;
    return (a->offset > b->offset) - (a->offset < b->offset);
}

/* Entries may be the same bytes. Any other overlap would make the work grow faster than the file.
 */
static enum kg_result read_entry(struct reading *reading, size_t place)
{
    struct kg_device_code *code = &reading->object->items[place];

    if (place == 0 || code->offset - code[-1].offset >= code[-1].size)
        return kg_device_code_read(&reading->elf, code, reading->err);
    if (code->offset != code[-1].offset || code->size != code[-1].size)
        return kg_error_set(reading->err, "it overlaps another entry");
    const char *id_arch = code->id_arch;
    *code = code[-1];
    code->id_arch = id_arch;
    return KG_OK;
}

static enum kg_result read_descriptors(struct reading *reading)
{
    struct kg_stream *stream = &reading->stream;
    struct kg_code_object *object = reading->object;
    struct kg_error *err = reading->err;

    if (!starts_with(stream, bundle_magic) || !kg_stream_need(stream, strlen(bundle_magic) + 8))
        return kg_error_set(err, "it holds no whole offload bundle header");
    stream->next += strlen(bundle_magic);
    for (uint64_t i = 0, count = take(stream, 8); i < count; i++) {
        if (read_descriptor(reading) != KG_OK)
            return kg_error_set(err, "bundle entry %" PRIu64 " of %" PRIu64 ": %s", i + 1, count,
                                err->message);
        if (object->count > MAX_DEVICE_ENTRIES || i - object->count + 1 > MAX_DEVICE_ENTRIES)
            return kg_error_set(err, "the bundle has over %d entries of one kind",
                                MAX_DEVICE_ENTRIES);
    }
    return KG_OK;
}

static enum kg_result read_bundle(struct reading *reading)
{
    struct kg_code_object *object = reading->object;
    struct kg_error *err = reading->err;

    if (read_descriptors(reading) != KG_OK)
        return KG_FAILED;
    /* The entries are read in the order of their offsets, so that a compressed bundle is decoded
     * once. */
    KG_SORT(object, compare_offsets);
    for (size_t i = 0; i < object->count; i++) {
        if (read_entry(reading, i) != KG_OK)
            return kg_error_set(err, "the bundle's entry for '%s': %s", object->items[i].id_arch,
                                err->message);
    }
    return object->count ? KG_OK : kg_error_set(err, "the bundle has no amdgcn entry");
}

struct ccob_header {
    uint64_t method, bytes, total, decoded;
    uint8_t hash[CCOB_HASH_BYTES];
};

static enum kg_result read_ccob_header(struct reading *reading, struct ccob_header *header)
{
    static const struct {
        size_t total, decoded;
    } widths[] = { [1] = { 0, 4 }, [2] = { 4, 4 }, [3] = { 8, 8 } };
    struct kg_stream *stream = &reading->stream;

    if (!kg_stream_need(stream, CCOB_FIXED_BYTES))
        return kg_error_set(reading->err, "it ends inside its CCOB header");
    stream->next += strlen("CCOB");
    uint64_t version = take(stream, 2);
    header->method = take(stream, 2);
    if (version == 0 || version >= KG_COUNT(widths))
        return kg_error_set(reading->err, "its CCOB version is %" PRIu64 ", not 1 to 3", version);
    header->bytes =
        CCOB_FIXED_BYTES + widths[version].total + widths[version].decoded + CCOB_HASH_BYTES;
    if (!kg_stream_need(stream, header->bytes - CCOB_FIXED_BYTES))
        return kg_error_set(reading->err, "it ends inside its CCOB header");
    header->total = widths[version].total ? take(stream, widths[version].total) : reading->size;
    header->decoded = take(stream, widths[version].decoded);
    memcpy(header->hash, stream->next, sizeof header->hash);
    return KG_OK;
}

/* From here on, the stream gives the decompressed data. */
static enum kg_result open_ccob_body(struct reading *reading, int fd, uint64_t offset,
                                     const struct ccob_header *header)
{
    struct kg_stream *stream = &reading->stream;
    struct kg_error *err = reading->err;

    if (header->method > 1)
        return kg_error_set(err, "its CCOB method is %" PRIu64 ", not 0 (zlib) or 1 (zstd)",
                            header->method);
    if (header->total < header->bytes || header->total > reading->size)
        return kg_error_set(err, "its CCOB header declares %" PRIu64 " bytes; it has %" PRIu64,
                            header->total, reading->size);
    kg_stream_close(stream);
    kg_stream_open(
        stream, &(struct kg_byte_source){ .fd = fd,
                                          .offset = offset + header->bytes,
                                          .size = header->total - header->bytes,
                                          .codec = header->method ? KG_CODEC_ZSTD : KG_CODEC_ZLIB,
                                          .max_decoded = header->decoded,
                                          .padded = true,
                                          .hashed = true,
                                          .cache = reading->cache });
    reading->size = header->decoded;
    return KG_OK;
}

static enum kg_result read_ccob_body(struct reading *reading, int fd,
                                     const struct ccob_header *header)
{
    struct kg_stream *stream = &reading->stream;
    struct kg_error *err = reading->err;
    uint8_t digest[KG_MD5_BYTES];

    if (open_ccob_body(reading, fd, 0, header) != KG_OK)
        return KG_FAILED;
    reading->elf.rewinds_left = MAX_REWINDS;
    enum kg_result result = read_bundle(reading);
    uint64_t decoded = kg_stream_drain(stream);
    if (stream->state != KG_STREAM_OK)
        return kg_error_set(err, "its compressed data is damaged: %s", stream->failure.message);
    if (decoded != header->decoded)
        return kg_error_set(err, "it decompresses to %" PRIu64 " bytes, not the declared %" PRIu64,
                            decoded, header->decoded);
    kg_stream_md5(stream, digest);
    if (memcmp(digest, header->hash, sizeof header->hash) != 0)
        return kg_error_set(err, "its data does not have the hash in its CCOB header");
    return result;
}

static enum kg_stream_state read_any(struct reading *reading, int fd, uint64_t max_decoded)
{
    struct ccob_header header = { 0 };
    enum kg_result result;

    if (starts_with(&reading->stream, ELFMAG)) {
        KG_PUSH(reading->arena, reading->object, (struct kg_device_code){ .size = reading->size });
        result = kg_device_code_read(&reading->elf, reading->object->items, reading->err);
    } else if (starts_with(&reading->stream, bundle_magic)) {
        result = read_bundle(reading);
    } else if (starts_with(&reading->stream, "CCOB")) {
        result = read_ccob_header(reading, &header);
        if (result == KG_OK && header.decoded > max_decoded)
            return KG_STREAM_TOO_LARGE;
        if (result == KG_OK)
            result = read_ccob_body(reading, fd, &header);
    } else {
        result = kg_error_set(reading->err, "it starts as neither ELF nor an offload bundle");
    }
    return result == KG_OK ? KG_STREAM_OK : KG_STREAM_CORRUPT;
}

enum kg_stream_state kg_code_object_read(const struct kg_byte_source *file,
                                         struct kg_scratch *scratch, struct kg_arena *arena,
                                         struct kg_code_object *object, struct kg_error *err)
{
    struct reading reading = {
        .size = file->size, .cache = file->cache, .arena = arena, .object = object, .err = err
    };

    reading.elf = (struct kg_elf_reader){ &reading.stream, scratch, arena, MAX_DEVICE_ENTRIES };
    *object = (struct kg_code_object){ 0 };
    kg_stream_open(&reading.stream, &(struct kg_byte_source){ .fd = file->fd, .size = file->size });
    enum kg_stream_state state = read_any(&reading, file->fd, file->max_decoded);
    if (reading.stream.state == KG_STREAM_UNREADABLE) {
        state = KG_STREAM_UNREADABLE;
        *err = reading.stream.failure;
    }
    kg_stream_close(&reading.stream);
    return state;
}

enum kg_result kg_code_object_targets(int fd, uint64_t offset, uint64_t size,
                                      struct kg_arena *arena, struct kg_texts *targets,
                                      struct kg_error *err)
{
    struct kg_code_object object = { 0 };
    struct reading reading = { .size = size, .arena = arena, .object = &object, .err = err };
    struct ccob_header header = { 0 };
    bool is_sound = true;

    kg_stream_open(&reading.stream, &(struct kg_byte_source){ fd, offset, .size = size });
    if (starts_with(&reading.stream, "CCOB"))
        is_sound = read_ccob_header(&reading, &header) == KG_OK &&
                   open_ccob_body(&reading, fd, offset, &header) == KG_OK &&
                   read_descriptors(&reading) == KG_OK;
    else if (starts_with(&reading.stream, bundle_magic))
        is_sound = read_descriptors(&reading) == KG_OK;
    kg_stream_close(&reading.stream);
    *targets = (struct kg_texts){ 0 };
    for (size_t i = 0; i < object.count; i++) {
        size_t length = strlen(object.items[i].id_arch);
        if (length > 0 && length <= MAX_TARGET_BYTES)
            KG_PUSH(arena, targets, object.items[i].id_arch);
    }
    if (reading.has_spirv)
        KG_PUSH(arena, targets, KG_SPIRV_TARGET);
    kg_text_sort_unique(targets);
    return is_sound ? KG_OK : kg_error_set(err, "its GPU code is damaged: %s", err->message);
}

void kg_code_object_write_targets(const struct kg_texts *targets, struct kg_buffer *out)
{
    static const char prefix[] = "amdgcn-";
    uint64_t count = htole64(targets->count);

    kg_buffer_puts(out, bundle_magic);
    kg_buffer_append(out, &count, sizeof count);
    for (size_t i = 0; i < targets->count; i++) {
        uint64_t descriptor[] = { 0, 0, htole64(strlen(prefix) + strlen(targets->items[i])) };
        kg_buffer_append(out, descriptor, sizeof descriptor);
        kg_buffer_printf(out, "%s%s", prefix, targets->items[i]);
    }
}
