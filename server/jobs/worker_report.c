/* A worker sends the report's head as JSON, its suite and its folder, and then for each part its
 * coverage, its findings (a record, four texts and its places each), its presence and its
 * measurements. Each
 * text ends with a NUL. Both ends are the same program. */
#include "server/jobs/worker_report.h"

#include <stdlib.h>
#include <string.h>

#include "validators/engine/model/checker.h"
#include "validators/engine/model/measurement.h"
#include "validators/engine/model/parts.h"
#include "validators/report/json.h"

struct record {
    uint32_t severity, line, column, count;
    char fingerprint[KG_SHA256_HEX_SIZE - 1];
};

static void write_text(const char *text, FILE *out)
{
    fwrite(text, 1, strlen(text) + 1, out);
}

static void write_places(const struct kg_places *places, struct kg_arena *arena, FILE *out)
{
    write_text(places ? kg_places_encode(places, arena) : "", out);
    for (size_t i = 0; places && i < places->count; i++)
        write_text(places->items[i].message ? places->items[i].message : "", out);
}

static void write_part(struct kg_report *report, FILE *out)
{
    write_text(kg_coverage_encode(&report->coverage, &report->arena), out);
    fwrite(&report->findings.count, sizeof report->findings.count, 1, out);
    for (size_t i = 0; i < report->findings.count; i++) {
        const struct kg_finding *finding = &report->findings.items[i];
        struct record record = { finding->severity, finding->line, finding->column, finding->count,
                                 "" };
        memcpy(record.fingerprint, finding->fingerprint, sizeof record.fingerprint);
        fwrite(&record, sizeof record, 1, out);
        write_text(finding->rule, out);
        write_text(finding->path, out);
        write_text(finding->subject, out);
        write_text(finding->message, out);
        write_places(finding->places, &report->arena, out);
    }
    fwrite(&report->presence.count, sizeof report->presence.count, 1, out);
    if (report->presence.count)
        fwrite(report->presence.items, sizeof *report->presence.items, report->presence.count, out);
    kg_measurements_write(report->result_files, out);
}

void kg_worker_report_write(struct kg_report *report, FILE *out)
{
    struct kg_buffer head = { 0 };

    kg_json_append(&head, kg_json_report_head(report));
    write_text(kg_buffer_finish(&head, &report->arena), out);
    write_text(report->suite, out);
    write_text(report->folder, out);
    for (size_t i = 0; i < kg_parts_count(report); i++)
        write_part(kg_parts_at(report, i), out);
}

struct reader {
    FILE *in;
    char *text;
    size_t capacity;
    bool sound;
};

/* Borrowed until the next read. */
static const char *read_text(struct reader *reader)
{
    ssize_t length = getdelim(&reader->text, &reader->capacity, '\0', reader->in);
    struct kg_error unused;

    reader->sound = reader->sound && length > 0 && !reader->text[length - 1] &&
                    kg_text_require_utf8(reader->text, (size_t)length, &unused) == KG_OK;
    return reader->sound ? reader->text : "";
}

static struct kg_places *read_places(struct reader *reader, struct kg_arena *arena)
{
    struct kg_places *places = kg_places_decode(read_text(reader), arena);

    for (size_t i = 0; places && i < places->count; i++) {
        const char *message = read_text(reader);
        places->items[i].message = *message ? kg_arena_strdup(arena, message) : NULL;
    }
    return places;
}

static void read_finding(struct reader *reader, struct kg_report *report)
{
    struct record record = { 0 };

    reader->sound = fread(&record, sizeof record, 1, reader->in) == 1;
    struct kg_finding finding = { .severity = record.severity == KG_WARNING ? KG_WARNING : KG_ERROR,
                                  .line = record.line,
                                  .column = record.column,
                                  .count = record.count };
    memcpy(finding.fingerprint, record.fingerprint, sizeof record.fingerprint);
    finding.rule = kg_arena_strdup(&report->arena, read_text(reader));
    finding.path = kg_arena_strdup(&report->arena, read_text(reader));
    finding.subject = kg_arena_strdup(&report->arena, read_text(reader));
    finding.message = kg_arena_strdup(&report->arena, read_text(reader));
    finding.places = read_places(reader, &report->arena);
    if (strspn(finding.fingerprint, "0123456789abcdef") != sizeof record.fingerprint)
        reader->sound = false;
    report->findings.items[report->findings.count++] = finding;
}

static void read_presence(struct reader *reader, struct kg_report *report)
{
    size_t count = 0;
    uint64_t key;

    /* The head has only what a report keeps of it. */
    report->presence = (struct kg_presence){ 0 };
    reader->sound = reader->sound && fread(&count, sizeof count, 1, reader->in) == 1;
    while (reader->sound && report->presence.count < count &&
           (reader->sound = fread(&key, sizeof key, 1, reader->in) == 1))
        KG_PUSH(&report->arena, &report->presence, key);
}

static void read_part(struct reader *reader, struct kg_report *report)
{
    struct kg_arena *arena = &report->arena;
    struct kg_error unused;
    size_t count = 0;

    report->coverage = kg_coverage_decode(read_text(reader), arena);
    if (fread(&count, sizeof count, 1, reader->in) != 1 || count > KG_MAX_FINDINGS ||
        count > report->errors + report->warnings || report->status > KG_STATUS_ERROR ||
        (report->status != KG_STATUS_ERROR && !kg_checker_named(report->checker))) {
        reader->sound = false;
        return;
    }
    report->findings =
        (struct kg_findings){ .items = kg_arena_alloc(arena, count, sizeof(struct kg_finding)),
                              .capacity = count };
    while (reader->sound && report->findings.count < count)
        read_finding(reader, report);
    read_presence(reader, report);
    report->truncated = count < report->errors + report->warnings;
    reader->sound = reader->sound && kg_measurements_read(reader->in, arena, &report->result_files,
                                                          &unused) == KG_OK;
}

struct kg_report *kg_worker_report_read(FILE *in, struct kg_error *err)
{
    struct reader reader = { .in = in, .sound = true };
    const char *head = read_text(&reader);
    struct kg_report *report = kg_json_report_read(head, strlen(head), err);

    if (report) {
        report->suite = kg_arena_strdup(&report->arena, read_text(&reader));
        report->folder = kg_arena_strdup(&report->arena, read_text(&reader));
    }
    for (size_t i = 0; report && reader.sound && i < kg_parts_count(report); i++)
        read_part(&reader, kg_parts_at(report, i));
    free(reader.text);
    if (report && reader.sound && getc(in) == EOF) {
        kg_parts_gather(report);
        return report;
    }
    kg_report_free(report);
    kg_error_set(err, "the worker's report is malformed");
    return NULL;
}
