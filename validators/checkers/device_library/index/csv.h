/* Reads TensileMasterSolutionIndex.csv, as Tensile writes it or as a spreadsheet saves it. */
#ifndef KG_DEVICE_LIBRARY_INDEX_CSV_H
#define KG_DEVICE_LIBRARY_INDEX_CSV_H

#include "validators/base/text.h"
#include "validators/formats/binary/stream.h"

struct kg_index_record {
    const char *arch, *library; /* equal texts are one pointer */
    const char *bad_index;      /* the solution index cell, if that holds no valid index */
    const char *malformed;      /* why the record is no row, or NULL */
    int32_t index;              /* negative for none */
    uint32_t line;
};

struct kg_index_csv {
    KG_VECTOR(struct kg_index_record) records;
    struct kg_texts deviations; /* how the file differs from what Tensile writes */
};

/* KG_NOT_FOUND when there is no header. Look at the stream's state first. */
enum kg_result kg_index_read_csv(struct kg_stream *stream, struct kg_arena *arena,
                                 struct kg_index_csv *table, struct kg_error *err);

#endif
