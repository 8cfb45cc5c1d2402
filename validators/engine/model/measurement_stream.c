/* The way of measurements from a worker to the daemon. */
#include <math.h>
#include <string.h>

#include "validators/base/map.h"
#include "validators/base/text.h"
#include "validators/engine/model/measurement.h"

/* The stream is a count of files, then each file and its measurements. Texts repeat from day to
 * day, so each goes by a number: 0 is NULL, and the next unused one is followed by its text. */
static const uint32_t no_files = UINT32_MAX;

struct file_record {
    uint8_t digest[KG_SHA256_BYTES];
    int64_t time;
    uint64_t count, counts_flops;
};

struct measurement_record {
    double values[KG_METRICS];
    double start_celsius, end_celsius, threshold;
    int64_t samples;
    uint32_t noisy, timed_out;
};

struct writer {
    FILE *out;
    struct kg_arena arena;
    struct kg_map numbers;
};

static void put(struct writer *writer, const void *bytes, size_t size)
{
    fwrite(bytes, 1, size, writer->out);
}

static void put_text(struct writer *writer, const char *text)
{
    uint32_t length = text ? (uint32_t)strlen(text) : 0;

    if (!text) {
        put(writer, &length, sizeof length);
        return;
    }
    void **slot = kg_map_slot(&writer->numbers, &writer->arena, text, length);
    if (*slot) {
        put(writer, *slot, sizeof(uint32_t));
        return;
    }
    uint32_t number = (uint32_t)writer->numbers.count;
    *slot = kg_arena_copy(&writer->arena, &number, sizeof number);
    put(writer, &number, sizeof number);
    put(writer, &length, sizeof length);
    put(writer, text, length);
}

static void put_measurement(struct writer *writer, const struct kg_measurement *measurement)
{
    struct measurement_record record = { .start_celsius = measurement->start_celsius,
                                         .end_celsius = measurement->end_celsius,
                                         .threshold = measurement->threshold,
                                         .samples = measurement->samples,
                                         .noisy = measurement->noisy,
                                         .timed_out = measurement->timed_out };

    memcpy(record.values, measurement->values, sizeof record.values);
    put(writer, &record, sizeof record);
    put_text(writer, measurement->testbed);
    put_text(writer, measurement->benchmark);
    put_text(writer, measurement->variant);
    put_text(writer, measurement->specialization);
    put_text(writer, measurement->kernel);
}

static void put_file(struct writer *writer, const struct kg_result_file *file)
{
    struct file_record record = { .time = file->time,
                                  .count = file->measurements.count,
                                  .counts_flops = file->counts_flops };

    memcpy(record.digest, file->digest, sizeof record.digest);
    put(writer, &record, sizeof record);
    put_text(writer, file->format);
    put_text(writer, file->branch);
    put_text(writer, file->commit);
    for (size_t i = 0; i < KG_ATTRIBUTES; i++)
        put_text(writer, file->attributes[i]);
    for (size_t i = 0; i < file->measurements.count; i++)
        put_measurement(writer, &file->measurements.items[i]);
}

void kg_measurements_write(const struct kg_result_files *files, FILE *out)
{
    struct writer writer = { .out = out };
    uint32_t count = files ? (uint32_t)files->count : no_files;

    put(&writer, &count, sizeof count);
    for (size_t i = 0; files && i < files->count; i++)
        put_file(&writer, &files->items[i]);
    kg_arena_free(&writer.arena);
}

struct reader {
    FILE *in;
    struct kg_arena *arena;
    struct kg_texts texts;
    struct kg_buffer staged; /* one file's measurements, until their count has proved true */
};

static bool take(struct reader *reader, void *bytes, size_t size)
{
    return fread(bytes, 1, size, reader->in) == size;
}

static bool take_new_text(struct reader *reader)
{
    struct kg_error unused;
    uint32_t length;

    if (!take(reader, &length, sizeof length) || length > KG_MAX_NAME_BYTES)
        return false;
    char *text = kg_arena_alloc(reader->arena, length + 1, 1);
    KG_PUSH(reader->arena, &reader->texts, text);
    return take(reader, text, length) && strlen(text) == length &&
           kg_text_require_utf8(text, length, &unused) == KG_OK;
}

static bool take_optional_text(struct reader *reader, const char **text)
{
    uint32_t number;

    if (!take(reader, &number, sizeof number) || number > reader->texts.count + 1)
        return false;
    if (number > reader->texts.count && !take_new_text(reader))
        return false;
    *text = number ? reader->texts.items[number - 1] : NULL;
    return true;
}

static bool take_text(struct reader *reader, const char **text)
{
    return take_optional_text(reader, text) && *text;
}

static bool is_quantity(double value)
{
    return !isinf(value) && !(value < 0);
}

static bool take_measurement(struct reader *reader, struct kg_measurement *measurement)
{
    struct measurement_record record;

    if (!take(reader, &record, sizeof record))
        return false;
    *measurement = (struct kg_measurement){ .start_celsius = record.start_celsius,
                                            .end_celsius = record.end_celsius,
                                            .threshold = record.threshold,
                                            .samples = record.samples,
                                            .noisy = record.noisy,
                                            .timed_out = record.timed_out };
    for (size_t i = 0; i < KG_METRICS; i++) {
        if (!is_quantity(record.values[i]))
            return false;
        measurement->values[i] = record.values[i];
    }
    return record.samples >= 0 && is_quantity(record.threshold) && !isinf(record.start_celsius) &&
           !isinf(record.end_celsius) && take_text(reader, &measurement->testbed) &&
           take_text(reader, &measurement->benchmark) && take_text(reader, &measurement->variant) &&
           take_text(reader, &measurement->specialization) &&
           take_optional_text(reader, &measurement->kernel);
}

static bool take_file(struct reader *reader, struct kg_result_file *file)
{
    struct file_record record;

    if (!take(reader, &record, sizeof record) ||
        (record.time != KG_NO_TIME && (record.time < 0 || record.time > INT64_MAX / 2)))
        return false;
    *file = (struct kg_result_file){ .time = record.time, .counts_flops = record.counts_flops };
    memcpy(file->digest, record.digest, sizeof file->digest);
    if (!take_text(reader, &file->format) || !take_optional_text(reader, &file->branch) ||
        !take_optional_text(reader, &file->commit))
        return false;
    for (size_t i = 0; i < KG_ATTRIBUTES; i++) {
        if (!take_optional_text(reader, &file->attributes[i]))
            return false;
    }
    reader->staged.length = 0;
    for (uint64_t i = 0; i < record.count; i++) {
        struct kg_measurement measurement;
        if (!take_measurement(reader, &measurement))
            return false;
        kg_buffer_append(&reader->staged, &measurement, sizeof measurement);
    }
    file->measurements.items =
        kg_arena_copy(reader->arena, reader->staged.data, reader->staged.length);
    file->measurements.count = file->measurements.capacity = record.count;
    return true;
}

enum kg_result kg_measurements_read(FILE *in, struct kg_arena *arena,
                                    struct kg_result_files **files, struct kg_error *err)
{
    struct reader reader = { .in = in, .arena = arena };
    struct kg_result_files read = { 0 };
    uint32_t count = 0;
    bool sound = take(&reader, &count, sizeof count);

    while (sound && count != no_files && read.count < count) {
        struct kg_result_file file;
        sound = take_file(&reader, &file);
        if (sound)
            KG_PUSH(arena, &read, file);
    }
    kg_buffer_free(&reader.staged);
    *files = sound && count != no_files ? kg_arena_copy(arena, &read, sizeof read) : NULL;
    return sound ? KG_OK : kg_error_set(err, "the measurements are damaged or cut short");
}
