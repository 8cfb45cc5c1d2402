#include "validators/checkers/benchmark_noise/rocm/log.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

/* The widest real header has about 70 columns. A longer line than this is other text. */
enum { MAX_COLUMNS = 256, MAX_LINE_BYTES = 16 << 10 };

static const struct tool {
    const char *name, *library, *column_prefix;
} tools[] = { { "hipblaslt-bench", "hipBLASLt", "hipblaslt" },
              { "rocblas-bench", "rocBLAS", "rocblas" } };

/* The tools print one of these in place of a row. */
static const char *const failures[] = {
    "no solution found!",     "No Tensile solution found", "Is supported 0 /",
    "hipBLASLt status error", "rocBLAS status error",      "rocBLAS error",
};

struct parser {
    struct kg_arena *arena;
    struct kg_rocm_log log;
    uint32_t line;
    const struct tool *tool; /* the last that was named */
    bool is_test;            /* the present call is of a test program */

    const char *version; /* for the next call, or NULL */
    struct kg_rocm_call *call;
    long device;            /* the one that the call uses */
    uint32_t awaiting_call; /* the line of a call that has printed no outcome yet, or 0 */

    const struct kg_rocm_header *header;
    char separator;
    uint32_t awaiting_header; /* the line of a header that has no row yet, or 0 */
    const char *rank;
    bool is_winner;

    uint32_t failure_line; /* the last, or 0 */
    size_t failure;        /* which of `failures` that had */
};

bool kg_rocm_log_is_likely(const char *text, size_t length)
{
    static const char *const marks[] = { "blaslt-",    "ocblas-",  "BLASLT-",           "BLAS-",
                                         "hipBLASLt ", "rocBLAS ", "NO solution found!" };

    for (size_t i = 0; i < KG_COUNT(marks); i++) {
        if (length && memmem(text, length, marks[i], strlen(marks[i])))
            return true;
    }
    return false;
}

const char *kg_rocm_row_value(const struct kg_rocm_row *row, const char *name)
{
    for (size_t i = 0; i < row->header->names.count; i++) {
        if (strcmp(row->header->names.items[i], name) == 0)
            return row->values[i];
    }
    return NULL;
}

double kg_rocm_number(const char *text)
{
    char *end = NULL;
    double value = text ? strtod(text, &end) : NAN;

    return end && end > text && !*end ? value : NAN;
}

static void add_fault(struct parser *parser, uint32_t line, bool is_damage, const char *message)
{
    KG_PUSH(parser->arena, &parser->log.faults, (struct kg_rocm_fault){ line, is_damage, message });
}

/* The tool has printed a header, or has failed. Only that makes the text its output. */
static void note_outcome(struct parser *parser, const struct tool *tool)
{
    parser->tool = tool;
    parser->log.tool = parser->log.tool ? parser->log.tool : tool->name;
    parser->awaiting_call = 0;
}

/* Gives what follows the label, wherever in the line that stands; or NULL. */
static const char *after(struct parser *parser, const char *line, const char *label)
{
    const char *found = strstr(line, label);
    return found ? kg_text_trim(parser->arena, found + strlen(label)) : NULL;
}

/* A CI service may put a time or a job's name before each line. */
static const char *last_word(const char *cell)
{
    const char *start = cell + strlen(cell);

    while (start > cell && (isalnum((unsigned char)start[-1]) || strchr("_-+.", start[-1])))
        start--;
    return start;
}

/* A complex number is in brackets, and may hold the separator. */
static struct kg_texts split(struct kg_arena *arena, const char *line, char separator)
{
    struct kg_texts cells = { 0 };

    for (const char *at = line; *at && cells.count <= MAX_COLUMNS; at += *at != '\0') {
        at += strspn(at, " \"");
        const char *close = *at == '(' ? strchr(at, ')') : NULL;
        const char *end = strchrnul(close ? close : at, separator), *last = end;
        while (last > at && (last[-1] == ' ' || last[-1] == '"'))
            last--;
        KG_PUSH(arena, &cells, kg_arena_strndup(arena, at, (size_t)(last - at)));
        at = end;
    }
    while (cells.count && !*cells.items[cells.count - 1])
        cells.count--;
    return cells;
}

/* Versions differ in letter case, and between '_' and '-'. */
static const char *plain_name(struct kg_arena *arena, const char *cell)
{
    char *name = kg_arena_strdup(arena, cell), *end = name;

    for (; *cell; cell++) {
        if (*cell != '_' && *cell != '-')
            *end++ = (char)tolower((unsigned char)*cell);
    }
    *end = '\0';
    return name;
}

/* Gives the N of a text that ends in "[N]" or "[N]:", or NULL. */
static const char *rank_before(struct kg_arena *arena, const char *start, const char *end)
{
    end -= end > start && end[-1] == ':';
    if (end == start || *--end != ']')
        return NULL;
    const char *digits = end;
    while (digits > start && isdigit((unsigned char)digits[-1]))
        digits--;
    return digits < end && digits > start && digits[-1] == '['
               ? kg_arena_strndup(arena, digits, (size_t)(end - digits))
               : NULL;
}

static struct kg_rocm_row *last_row(const struct parser *parser)
{
    return parser->log.rows.count ? &parser->log.rows.items[parser->log.rows.count - 1] : NULL;
}

/* An excerpt of a table may end with its header once more. That has lost no part of a row. */
static void end_header(struct parser *parser)
{
    if (parser->awaiting_header && !(last_row(parser) && last_row(parser)->call == parser->call))
        add_fault(parser, parser->awaiting_header, true,
                  kg_arena_printf(parser->arena, "no row of %zu values follows this header",
                                  parser->header->names.count));
    parser->awaiting_header = 0;
}

/* A failed check of the norm, like a crash, ends the tool without a word. */
static void end_call(struct parser *parser)
{
    end_header(parser);
    if (!parser->awaiting_call)
        return;
    add_fault(parser, parser->awaiting_call, false, "this call printed no result");
    note_outcome(parser, parser->tool);
}

/* Gives the separator before a column "us" or "TOOL-us", or 0. */
static char separator_of(const char *line)
{
    for (const char *at = line; (at = strcasestr(at, "us")); at++) {
        const char *start = at;
        while (start > line && (isalpha((unsigned char)start[-1]) || strchr("- \"", start[-1])))
            start--;
        if (start > line && strchr(",;\t", start[-1]) && strchr(",;\t\" ", at[2]))
            return start[-1];
    }
    return 0;
}

/* Takes the tool's name off a column such as "rocblas-Gflops", and gives that tool; or NULL. */
static const struct tool *take_tool(const char **name)
{
    for (const struct tool *tool = tools; tool < tools + KG_COUNT(tools); tool++) {
        const char *rest = kg_text_starts_with(*name, tool->column_prefix)
                               ? *name + strlen(tool->column_prefix)
                               : "";
        if (!strcmp(rest, "gflops") || !strcmp(rest, "gb/s") || !strcmp(rest, "us")) {
            *name = rest;
            return tool;
        }
    }
    return NULL;
}

/* A function with no rate, such as rotg, has only "us". Then the preamble must name the tool. */
static bool read_header(struct parser *parser, const char *line)
{
    char separator = separator_of(line);
    const struct tool *tool = NULL;

    if (!separator)
        return false;
    struct kg_rocm_header header = { .names = split(parser->arena, line, separator) };
    const char **names = header.names.items;
    if (header.names.count < 2 || header.names.count > MAX_COLUMNS)
        return false;
    const char *rank = NULL;
    for (size_t i = 0; i < header.names.count; i++) {
        /* The prefix of a line may hold a separator, as in "12:00:00,123 INFO". */
        if (i == 1 && !isalpha((unsigned char)*names[0]))
            header.first = 1;
        const char *cell = i <= header.first ? last_word(names[i]) : names[i];
        rank = rank ? rank : rank_before(parser->arena, names[i], cell);
        names[i] = plain_name(parser->arena, cell);
        const struct tool *own = take_tool(&names[i]);
        bool is_time = strcmp(names[i], "us") == 0;
        tool = tool ? tool : own;
        header.time = !header.time && is_time ? i : header.time;
        header.arguments = !header.arguments && (own || is_time) ? i : header.arguments;
    }
    if (!header.time || !(tool || parser->tool))
        return false;
    end_header(parser);
    note_outcome(parser, tool ? tool : parser->tool);
    header.tool = parser->tool->name;
    parser->header = kg_arena_copy(parser->arena, &header, sizeof header);
    parser->separator = separator;
    parser->awaiting_header = parser->line;
    parser->rank = rank;
    return true;
}

/* Whether a line that does not fit the header was meant as a row. It stands where one would, and
 * either has about as many values or begins as the last row does. */
static bool is_damaged_row(const struct parser *parser, const struct kg_texts *cells)
{
    const struct kg_rocm_header *header = parser->header;
    const struct kg_rocm_row *last = last_row(parser);

    if (cells->count <= header->first + 1 || strchr(cells->items[header->first + 1], ' '))
        return false;
    if (last && (parser->awaiting_header || last->line + 1 == parser->line) &&
        !strcmp(last_word(cells->items[header->first]), last->values[last->header->first]))
        return true;
    return parser->awaiting_header && 2 * cells->count > header->names.count;
}

/* A header serves every later line that fits it, as in a table that someone has tidied. */
static bool read_row(struct parser *parser, const char *line)
{
    const struct kg_rocm_header *header = parser->header;

    if (!header || !strchr(line, parser->separator))
        return false;
    struct kg_texts cells = split(parser->arena, line, parser->separator);
    const char *time = cells.count == header->names.count ? cells.items[header->time] : NULL;
    if (!time || (isnan(kg_rocm_number(time)) && !kg_text_ends_with(time, "nan"))) {
        if (!is_damaged_row(parser, &cells))
            return false;
        add_fault(parser, parser->line, true,
                  time ? kg_arena_printf(parser->arena, "the time is '%s'; expected a number", time)
                       : kg_arena_printf(parser->arena, "this row has %zu values; expected %zu",
                                         cells.count, header->names.count));
        parser->awaiting_header = 0;
        return true;
    }
    for (size_t i = 0; i <= header->first; i++)
        cells.items[i] = last_word(cells.items[i]);
    KG_PUSH(parser->arena, &parser->log.rows,
            (struct kg_rocm_row){ parser->line, parser->call, header, cells.items, parser->rank,
                                  .is_winner = parser->is_winner });
    parser->awaiting_header = 0;
    parser->is_winner = false;
    return true;
}

static bool read_solution(struct parser *parser, const char *line)
{
    const char *index = after(parser, line, "--Solution index:"),
               *solution = after(parser, line, "--Solution name:"),
               *kernel = after(parser, line, "--kernel name:");
    struct kg_rocm_row *row = last_row(parser);

    if (row && row->header == parser->header && !parser->awaiting_header) {
        row->index = kg_text_or(index, row->index);
        row->kernel = kg_text_or(kernel, kg_text_or(row->kernel, kg_text_or(solution, NULL)));
    }
    return index || solution || kernel;
}

static bool read_failure(struct parser *parser, const char *line)
{
    for (size_t i = 0; i < KG_COUNT(failures) && !parser->is_test; i++) {
        const char *found = strcasestr(line, failures[i]);
        if (!found)
            continue;
        /* Any program that uses a library may print its errors, but not the tools' own words. */
        bool is_hipblaslt = strstr(line, "NO solution found!") || strstr(line, "hipBLASLt");
        if (parser->call || strstr(line, "NO solution found!"))
            note_outcome(parser, parser->tool ? parser->tool : &tools[is_hipblaslt ? 0 : 1]);
        /* Two different messages in a row tell of one failure. */
        if (parser->failure_line + 1 != parser->line || !parser->failure_line ||
            parser->failure == i)
            add_fault(parser, parser->line, false, kg_arena_strdup(parser->arena, found));
        parser->failure_line = parser->line;
        parser->failure = i;
        return true;
    }
    return false;
}

/* The text is "N : NAME ARCHITECTURE", and the name may be empty. */
static void read_device(struct parser *parser, const char *text)
{
    char *rest;
    long number = strtol(text, &rest, 10);

    if (!parser->call || number != parser->device || !kg_text_starts_with(rest, " :"))
        return;
    const char *architecture = strstr(rest, " gfx");
    size_t length = architecture ? (size_t)(architecture - rest) : strlen(rest);
    parser->call->gpu =
        kg_text_trim(parser->arena, kg_arena_strndup(parser->arena, rest + 2, length - 2));
    if (architecture)
        parser->call->architecture =
            kg_arena_strndup(parser->arena, architecture + 1, strcspn(architecture + 1, " "));
}

static void begin_call(struct parser *parser, const char *line)
{
    const char *device = after(parser, line, "Target device ID is");

    end_call(parser);
    parser->call = kg_arena_copy(
        parser->arena, &(struct kg_rocm_call){ .version = parser->version }, sizeof *parser->call);
    parser->device = device ? strtol(device, NULL, 10) : 0;
    /* Other libraries' clients query the device in the same words. */
    parser->awaiting_call = parser->version ? parser->line : 0;
    parser->version = NULL;
    parser->header = NULL;
    parser->is_winner = parser->is_test = false;
}

static void read_preamble(struct parser *parser, const char *line)
{
    const char *text;

    for (const struct tool *tool = tools; tool < tools + KG_COUNT(tools); tool++) {
        const char *rest = after(parser, line, tool->library);
        if (rest && kg_text_starts_with(rest, "info:"))
            parser->tool = tool;
        if (rest && kg_text_starts_with(rest, "version:")) {
            parser->tool = tool;
            parser->version = after(parser, rest, ":");
        }
        if (rest && parser->version && kg_text_starts_with(rest, "git version:"))
            parser->version =
                kg_arena_printf(parser->arena, "%.*s %s", (int)strcspn(parser->version, " "),
                                parser->version, after(parser, rest, ":"));
    }
    if (strstr(line, "Query device success"))
        begin_call(parser, line);
    else if ((text = after(parser, line, "Device ID ")))
        read_device(parser, text);
}

static void read_line(struct parser *parser, const char *line)
{
    const char *rank = rank_before(parser->arena, line, line + strlen(line));

    /* The libraries' test programs print the same preamble, and then Google Test's lines. */
    if (strstr(line, "[==========]")) {
        parser->is_test = true;
        parser->awaiting_call = 0;
    }
    parser->is_winner |= strstr(line, "Winner:") != NULL;
    if (rank && parser->awaiting_header)
        parser->rank = rank;
    else if (!read_header(parser, line) && !read_row(parser, line) &&
             !read_solution(parser, line) && !read_failure(parser, line))
        read_preamble(parser, line);
}

/* Copies a line without a terminal's colours, and without spaces at its end. */
static void clean(struct kg_buffer *out, const char *at, const char *end)
{
    kg_buffer_truncate(out, 0);
    while (at < end) {
        const char *escape = memchr(at, '\x1b', (size_t)(end - at));
        kg_buffer_append(out, at, (size_t)((escape ? escape : end) - at));
        for (at = escape ? escape : end; at < end && !isalpha((unsigned char)*at++);)
            continue;
    }
    while (out->length && out->data[out->length - 1] == ' ')
        kg_buffer_truncate(out, out->length - 1);
}

struct kg_rocm_log kg_rocm_log_parse(const char *text, size_t length, struct kg_arena *arena)
{
    struct parser parser = { .arena = arena };
    struct kg_buffer line = { 0 };

    kg_buffer_puts(&line, "");
    for (size_t start = 0, end; start < length; start = end + 1) {
        for (end = start; end < length && text[end] != '\n' && text[end] != '\r';)
            end++;
        parser.line++;
        if (end - start <= MAX_LINE_BYTES) {
            clean(&line, text + start, text + end);
            read_line(&parser, kg_text_sanitise(arena, line.data, line.length));
        }
        end += end + 1 < length && text[end] == '\r' && text[end + 1] == '\n';
    }
    end_call(&parser);
    kg_buffer_free(&line);
    return parser.log;
}
