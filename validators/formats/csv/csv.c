#include "validators/formats/csv/csv.h"

#include <string.h>

#include "validators/base/text.h"

/* A record is held in memory. Real ones have under a kilobyte. */
enum { MAX_RECORD_BYTES = 16 * 1024 * 1024 };

static const char bom[] = "\xef\xbb\xbf";

/* Appends the bytes at hand, up to and with a line end. True if there was one. */
static bool take_to_line_end(struct kg_stream *stream, struct kg_buffer *line)
{
    const uint8_t *at = stream->next;

    while (at < stream->end && *at != '\n' && *at != '\r')
        at++;
    bool ended = at < stream->end, by_cr = ended && *at == '\r';
    kg_buffer_append(line, stream->next, (size_t)(at - stream->next) + ended);
    stream->next = at + ended;
    if (by_cr && kg_stream_need(stream, 1) && *stream->next == '\n')
        kg_buffer_putc(line, (char)*stream->next++);
    return ended;
}

enum kg_result kg_csv_next_line(struct kg_csv *csv, struct kg_error *err)
{
    struct kg_stream *stream = csv->stream;
    struct kg_buffer *line = &csv->line;

    if (kg_stream_position(stream) == 0 && kg_stream_need(stream, strlen(bom)) &&
        memcmp(stream->next, bom, strlen(bom)) == 0) {
        csv->had_bom = true;
        stream->next += strlen(bom);
    }
    line->length = 0;
    while (line->length <= MAX_RECORD_BYTES && kg_stream_need(stream, 1) &&
           !take_to_line_end(stream, line))
        continue;
    if (line->length == 0)
        return KG_NOT_FOUND;
    csv->line_number++;
    if (strlen(line->data) < line->length)
        return kg_error_at(err, csv->line_number, 0,
                           "it holds a NUL character, as UTF-16 does; save the file as UTF-8");
    if (line->length > MAX_RECORD_BYTES)
        return kg_error_at(err, csv->line_number, 0, "the line is longer than %d bytes",
                           MAX_RECORD_BYTES);
    if (kg_text_require_utf8(line->data, line->length, err) == KG_OK)
        return KG_OK;
    err->line = csv->line_number;
    return KG_FAILED;
}

/* *at moves from the opening quote to just after the closing one, on whatever line that is. */
static enum kg_result read_quoted(struct kg_csv *csv, const char **at, struct kg_error *err)
{
    uint32_t first_line = csv->line_number;
    enum kg_result result = KG_OK;

    for (const char *text = *at + 1; result == KG_OK && csv->cells.length <= MAX_RECORD_BYTES;) {
        const char *quote = strchrnul(text, '"');
        kg_buffer_append(&csv->cells, text, (size_t)(quote - text));
        if (!*quote) {
            result = kg_csv_next_line(csv, err);
            text = csv->line.data;
        } else if (quote[1] == '"') {
            kg_buffer_putc(&csv->cells, '"');
            text = quote + 2;
        } else {
            *at = quote + 1;
            return KG_OK;
        }
    }
    if (result == KG_FAILED)
        return KG_FAILED;
    return kg_error_at(err, first_line, 0, "a quote opens a cell and is not closed");
}

enum kg_result kg_csv_record(struct kg_csv *csv, char delimiter, struct kg_error *err)
{
    const char ends[] = { delimiter, '\r', '\n', '\0' };
    const char *at = csv->line.data;

    csv->cells.length = csv->cell_count = 0;
    if (*at == '\r' || *at == '\n')
        return KG_OK;
    do {
        if (*at != '"') {
            size_t length = strcspn(at, ends);
            kg_buffer_append(&csv->cells, at, length);
            at += length;
        } else if (read_quoted(csv, &at, err) != KG_OK) {
            return KG_FAILED;
        } else if (!strchr(ends, *at)) {
            return kg_error_at(err, csv->line_number, 0,
                               "text follows the closing quote of cell %zu; a quote inside a "
                               "quoted cell is written twice",
                               csv->cell_count + 1);
        }
        kg_buffer_putc(&csv->cells, '\0');
        csv->cell_count++;
    } while (*at++ == delimiter);
    return KG_OK;
}

void kg_csv_free(struct kg_csv *csv)
{
    kg_buffer_free(&csv->line);
    kg_buffer_free(&csv->cells);
}
