#include "validators/checkers/device_library/index/csv.h"

#include <ctype.h>

#include "validators/base/map.h"
#include "validators/checkers/device_library/catalog/catalog.h"
#include "validators/formats/csv/csv.h"

/* This leaves room for a title and a few notes above the header. */
enum { MAX_HEADER_LINE = 20 };

enum column { ARCH, LIBRARY, INDEX, COLUMNS };

static const char *const column_names[] = { "architectureName", "libraryName", "solutionIndex" };

struct reading {
    struct kg_csv csv;
    struct kg_arena *arena;
    struct kg_index_csv *table;
    struct kg_map names;
    char delimiter;
    size_t width, places[COLUMNS]; /* a place counts from 1; 0 for an absent column */
};

static void note_deviation(struct reading *reading, const char *deviation)
{
    struct kg_texts *deviations = &reading->table->deviations;

    for (size_t i = 0; i < deviations->count; i++) {
        if (deviations->items[i] == deviation)
            return;
    }
    KG_PUSH(reading->arena, deviations, deviation);
}

/* The comparison ignores case, spaces, _, - and quotes. */
static bool names_column(const char *cell, size_t length, enum column column)
{
    const char *name = column_names[column];

    for (size_t i = 0; i < length; i++) {
        if (!strchr(" \t_-\"", cell[i]) && tolower((unsigned char)cell[i]) != tolower(*name++))
            return false;
    }
    return !*name;
}

static bool is_header(const char *line, char delimiter)
{
    const char ends[] = { delimiter, '\r', '\n', '\0' };
    bool has_arch = false, has_library = false;

    do {
        size_t length = strcspn(line, ends);
        has_arch = has_arch || names_column(line, length, ARCH);
        has_library = has_library || names_column(line, length, LIBRARY);
        line += length;
    } while (*line++ == delimiter);
    return has_arch && has_library;
}

static enum kg_result take_header(struct reading *reading, struct kg_error *err)
{
    struct kg_csv *csv = &reading->csv;
    bool respelt[COLUMNS] = { 0 };

    if (csv->had_bom)
        note_deviation(reading, "a byte-order mark");
    if (csv->line_number > 1)
        note_deviation(reading, "lines above the header");
    if (reading->delimiter != ',')
        note_deviation(reading, reading->delimiter == ';' ? "semicolons between cells"
                                                          : "tabs between cells");
    if (kg_csv_record(csv, reading->delimiter, err) != KG_OK)
        return KG_FAILED;
    reading->width = csv->cell_count;
    const char *cell = csv->cells.data;
    for (size_t place = 1; place <= csv->cell_count; place++, cell += strlen(cell) + 1) {
        for (enum column column = 0; column < COLUMNS; column++) {
            if (!names_column(cell, strlen(cell), column))
                continue;
            reading->places[column] = place;
            respelt[column] = strcmp(cell, column_names[column]) != 0;
        }
    }
    if (respelt[ARCH] || respelt[LIBRARY])
        note_deviation(reading, "column names spelt another way");
    return reading->places[ARCH] && reading->places[LIBRARY] ? KG_OK : KG_NOT_FOUND;
}

static enum kg_result find_header(struct reading *reading, struct kg_error *err)
{
    enum kg_result result = KG_OK;

    while (reading->csv.line_number < MAX_HEADER_LINE &&
           (result = kg_csv_next_line(&reading->csv, err)) == KG_OK) {
        for (const char *delimiter = ",;\t"; *delimiter; delimiter++) {
            reading->delimiter = *delimiter;
            if (is_header(reading->csv.line.data, *delimiter))
                return take_header(reading, err);
        }
    }
    return result == KG_FAILED ? KG_FAILED : KG_NOT_FOUND;
}

/* The cells that matter of one record, trimmed. */
struct cells {
    const char *of[COLUMNS];
    bool names_trimmed;
    size_t last_filled; /* the place of the last cell that is not empty */
};

static struct cells pick_cells(struct reading *reading)
{
    struct cells cells = { .of = { "", "", "" } };
    char *next = reading->csv.cells.data;

    for (size_t place = 1; place <= reading->csv.cell_count; place++) {
        size_t length = strlen(next);
        char *start = next + strspn(next, " \t"), *end = next + length;
        next = end + 1;
        while (end > start && isblank((unsigned char)end[-1]))
            *--end = '\0';
        if (*start)
            cells.last_filled = place;
        for (enum column column = 0; column < COLUMNS; column++) {
            if (reading->places[column] != place)
                continue;
            cells.of[column] = start;
            cells.names_trimmed |= column != INDEX && (size_t)(end - start) < length;
        }
    }
    return cells;
}

static const char *intern(struct reading *reading, const char *text)
{
    void **kept = kg_map_slot(&reading->names, reading->arena, text, strlen(text));

    if (!*kept)
        *kept = kg_arena_strdup(reading->arena, text);
    return *kept;
}

static const char *why_malformed(struct reading *reading, const struct cells *cells)
{
    if (cells->last_filled > reading->width)
        return kg_arena_printf(reading->arena, "it has %zu cells; the header has %zu",
                               cells->last_filled, reading->width);
    for (enum column column = ARCH; column <= LIBRARY; column++) {
        const char *cell = cells->of[column];
        if (!kg_catalog_is_plain_name(cell, strlen(cell)))
            return kg_arena_printf(reading->arena, "its %s is %s", column_names[column],
                                   *cell ? "a path, not a plain name" : "empty");
    }
    return NULL;
}

/* A data frame with a blank cell in the column writes 9000 as 9000.0. */
static bool read_index(struct reading *reading, const char *cell, int64_t *index)
{
    const char *point = strchr(cell, '.');

    if (point && point[1] && !point[1 + strspn(point + 1, "0")]) {
        note_deviation(reading, "solution indices with a decimal point");
        cell = kg_arena_strndup(reading->arena, cell, (size_t)(point - cell));
    }
    return kg_text_to_integer(cell, 0, INT32_MAX, index);
}

static void take_record(struct reading *reading, uint32_t line)
{
    struct cells cells = pick_cells(reading);
    int64_t index = -1;

    if (cells.last_filled == 0) {
        if (reading->csv.cell_count > 0)
            note_deviation(reading, "rows of empty cells");
        return;
    }
    if (names_column(cells.of[ARCH], strlen(cells.of[ARCH]), ARCH) &&
        names_column(cells.of[LIBRARY], strlen(cells.of[LIBRARY]), LIBRARY)) {
        note_deviation(reading, "a repeated header");
        return;
    }
    if (cells.names_trimmed)
        note_deviation(reading, "spaces around names");
    if (reading->csv.cell_count > reading->width && cells.last_filled <= reading->width)
        note_deviation(reading, "empty cells beyond the last column");
    bool bad_index = reading->places[INDEX] && !read_index(reading, cells.of[INDEX], &index);
    struct kg_index_record record = {
        .arch = intern(reading, cells.of[ARCH]),
        .library = intern(reading, cells.of[LIBRARY]),
        .bad_index = bad_index ? intern(reading, cells.of[INDEX]) : NULL,
        .malformed = why_malformed(reading, &cells),
        .index = (int32_t)index,
        .line = line,
    };
    KG_PUSH(reading->arena, &reading->table->records, record);
}

static enum kg_result read_lines(struct reading *reading, struct kg_error *err)
{
    struct kg_csv *csv = &reading->csv;
    enum kg_result header = find_header(reading, err), result = header;

    /* With no header, the rest may still show that the cause is the encoding. */
    while (result != KG_FAILED && (result = kg_csv_next_line(csv, err)) == KG_OK) {
        uint32_t line = csv->line_number;
        if (header == KG_OK && (result = kg_csv_record(csv, reading->delimiter, err)) == KG_OK)
            take_record(reading, line);
    }
    if (result != KG_FAILED && header == KG_NOT_FOUND)
        kg_error_set(err, "none of the first %d lines has the columns %s and %s", MAX_HEADER_LINE,
                     column_names[ARCH], column_names[LIBRARY]);
    return result == KG_FAILED ? KG_FAILED : header;
}

enum kg_result kg_index_read_csv(struct kg_stream *stream, struct kg_arena *arena,
                                 struct kg_index_csv *table, struct kg_error *err)
{
    struct reading reading = { .csv.stream = stream, .arena = arena, .table = table };

    *table = (struct kg_index_csv){ 0 };
    enum kg_result result = read_lines(&reading, err);
    kg_csv_free(&reading.csv);
    return result;
}
