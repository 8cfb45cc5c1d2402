/* RFC 4180 records in UTF-8, a line at a time. libcsv cannot read these: its strict mode refuses a
 * quote inside an unquoted cell, and its lax mode lets a stray quote swallow the next line. */
#ifndef KG_FORMATS_CSV_CSV_H
#define KG_FORMATS_CSV_CSV_H

#include "validators/base/buffer.h"
#include "validators/formats/binary/stream.h"

/* Set `stream` and zero the rest. */
struct kg_csv {
    struct kg_stream *stream;
    bool had_bom;
    struct kg_buffer line; /* with its line end, which is LF, CRLF or CR */
    uint32_t line_number;
    struct kg_buffer cells; /* one after another, each ended by a NUL */
    size_t cell_count;      /* 0 for an empty line */
};

/* Reads the next line. KG_NOT_FOUND at the end of the stream. */
enum kg_result kg_csv_next_line(struct kg_csv *csv, struct kg_error *err);
/* Reads the record that starts at the current line, and further lines if it has them. */
enum kg_result kg_csv_record(struct kg_csv *csv, char delimiter, struct kg_error *err);
void kg_csv_free(struct kg_csv *csv);

#endif
