#include "validators/checkers/tensile_logic/file/private.h"

#include <ctype.h>
#include <string.h>

#include "validators/checkers/tensile_logic/document/lines.h"

/* A message quotes this much of a line, which is enough to recognise it by. */
enum { QUOTED_BYTES = 80 };

static const char byte_order_mark[] = "\xef\xbb\xbf";

static int is_word(int c)
{
    return isalnum(c) || c == '_' || c >= 0x80;
}

static int is_space(int c)
{
    return c && strchr(KG_LOGIC_SPACES, c);
}

/* Steps over a run of such bytes, and returns it. */
static struct kg_logic_span take_run(struct kg_logic_span *span, int (*belongs)(int))
{
    const char *start = span->at;

    while (span->at < span->end && belongs((unsigned char)*span->at))
        span->at++;
    return (struct kg_logic_span){ start, span->at };
}

static bool is_empty(struct kg_logic_span span)
{
    return span.at == span.end;
}

static struct kg_logic_span trim(struct kg_logic_span span)
{
    return kg_logic_lines_trim(span, KG_LOGIC_SPACES);
}

static char *text_of(struct kg_arena *arena, struct kg_logic_span span)
{
    return kg_text_sanitise(arena, span.at, (size_t)(span.end - span.at));
}

static void add_id(struct kg_logic_header *header, struct kg_logic_span id, struct kg_arena *arena)
{
    if (is_empty(id))
        return;
    char *text = text_of(arena, id);
    for (char *c = text; *c; c++)
        *c = (char)tolower((unsigned char)*c);
    KG_PUSH(arena, &header->chip_ids, text);
}

/* Steps past the next occurrence of the word. */
static bool find(struct kg_logic_span *span, const char *word)
{
    const char *found = memmem(span->at, (size_t)(span->end - span->at), word, strlen(word));

    if (found)
        span->at = found + strlen(word);
    return found;
}

static struct kg_logic_fault wrong_line(struct kg_arena *arena, uint32_t number,
                                        struct kg_logic_span line, const char *expected)
{
    bool is_long = line.end - line.at > QUOTED_BYTES;

    if (is_long)
        line.end = line.at + QUOTED_BYTES;
    const char *found = is_empty(line) ? "empty"
                                       : kg_arena_printf(arena, "\"%s%s\"", text_of(arena, line),
                                                         is_long ? "..." : "");
    const char *message =
        kg_arena_printf(arena, "line %u is %s; expected %s", number, found, expected);
    return (struct kg_logic_fault){ KG_LOGIC_HEADER, message, number };
}

/* NULL unless the line has one of its two forms. */
static const char *list_architecture(struct kg_logic_span line, struct kg_arena *arena)
{
    if (kg_logic_lines_take(&line, "- {Architecture: ")) {
        struct kg_logic_span name = take_run(&line, is_word);
        bool valid = !is_empty(name) && kg_logic_lines_take(&line, ", CUCount: ") &&
                     !is_empty(take_run(&line, isdigit)) && kg_logic_lines_take(&line, "}");
        return valid ? text_of(arena, name) : NULL;
    }
    if (!kg_logic_lines_take(&line, "- "))
        return NULL;
    struct kg_logic_span name = trim(line);
    bool valid = kg_logic_lines_take(&line, "gfx") && !is_empty(take_run(&line, is_word));
    return valid ? text_of(arena, name) : NULL;
}

static struct kg_logic_fault read_list_form(struct kg_logic_span rest, struct kg_arena *arena,
                                            struct kg_logic_header *header)
{
    struct kg_logic_span version, schedule, architecture, devices;

    kg_logic_lines_next(&rest, &version);
    kg_logic_lines_next(&rest, &schedule);
    kg_logic_lines_next(&rest, &architecture);
    kg_logic_lines_next(&rest, &devices);
    if (kg_logic_lines_take(&(struct kg_logic_span){ version.at, version.end }, "---"))
        return wrong_line(arena, 1, version,
                          "no document marker, which the build takes for a list");
    if (!kg_logic_lines_take(&version, "- {MinimumRequiredVersion") &&
        !kg_logic_lines_take(&version, "- MinimumRequiredVersion:"))
        return wrong_line(arena, 1, version,
                          "\"- {MinimumRequiredVersion: ...}\", with nothing above it");
    header->architecture = list_architecture(architecture, arena);
    if (!header->architecture)
        return wrong_line(arena, 3, architecture,
                          "\"- gfxNNN\" or \"- {Architecture: gfxNNN, CUCount: N}\"");
    header->devices_line = 4;
    if (!kg_logic_lines_take(&(struct kg_logic_span){ devices.at, devices.end }, "- [Device"))
        return wrong_line(arena, 4, devices, "\"- [Device ID, ...]\"");
    while (find(&devices, "Device "))
        add_id(header, take_run(&devices, is_word), arena);
    return (struct kg_logic_fault){ 0 };
}

/* Finds the first line "key: value" at any indent, and leaves *rest after it. Returns its number,
 * or 0. */
static uint32_t find_key(struct kg_logic_span *rest, const char *key, bool needs_value,
                         struct kg_logic_span *value)
{
    for (uint32_t number = 1; kg_logic_lines_next(rest, value); number++) {
        take_run(value, is_space);
        if (!kg_logic_lines_take(value, key))
            continue;
        take_run(value, is_space);
        if (!kg_logic_lines_take(value, ":"))
            continue;
        *value = trim(*value);
        if (!needs_value || !is_empty(*value))
            return number;
    }
    return 0;
}

/* What follows the word "Device". */
static struct kg_logic_span take_hex_id(struct kg_logic_span *line)
{
    struct kg_logic_span gap = take_run(line, is_space);
    return is_empty(gap) ? gap : take_run(line, isxdigit);
}

static void read_device_lines(struct kg_logic_span rest, struct kg_arena *arena,
                              struct kg_logic_header *header)
{
    for (struct kg_logic_span line; kg_logic_lines_next(&rest, &line);) {
        line = trim(line);
        if (is_empty(line))
            continue;
        if (!kg_logic_lines_take(&line, "-"))
            return;
        take_run(&line, is_space);
        if (!kg_logic_lines_take(&line, "Device"))
            return;
        struct kg_logic_span id = take_hex_id(&line);
        if (is_empty(id) || !is_empty(line))
            return;
        add_id(header, id, arena);
    }
}

static struct kg_logic_fault missing_line(const char *expected, struct kg_arena *arena)
{
    const char *message =
        kg_arena_printf(arena, "the file is not a list, and has no line \"%s\"", expected);
    return (struct kg_logic_fault){ KG_LOGIC_HEADER, message, 1 };
}

static struct kg_logic_fault read_mapping_form(struct kg_logic_span text, struct kg_arena *arena,
                                               struct kg_logic_header *header)
{
    struct kg_logic_span rest = text, value;

    if (!find_key(&rest, "ScheduleName", true, &value))
        return missing_line("ScheduleName: NAME", arena);
    rest = text;
    if (!find_key(&rest, "ArchitectureName", true, &value))
        return missing_line("ArchitectureName: gfxNNN", arena);
    header->architecture = text_of(arena, kg_logic_lines_trim(value, "'\""));
    rest = text;
    header->devices_line = find_key(&rest, "DeviceNames", false, &value);
    if (!header->devices_line)
        return missing_line("DeviceNames: [Device ID, ...]", arena);
    if (is_empty(value))
        read_device_lines(rest, arena, header);
    while (find(&value, "Device"))
        add_id(header, take_hex_id(&value), arena);
    const char *message = "DeviceNames has no ID; expected \"Device ID\", with ID in hexadecimal";
    return (struct kg_logic_fault){ KG_LOGIC_HEADER, header->chip_ids.count ? NULL : message,
                                    header->devices_line };
}

static struct kg_logic_fault read_either_form(struct kg_logic_span whole, struct kg_arena *arena,
                                              struct kg_logic_header *header)
{
    struct kg_logic_span rest = whole, line;

    *header = (struct kg_logic_header){ 0 };
    while (kg_logic_lines_next(&rest, &line)) {
        line = trim(line);
        if (!is_empty(line) && *line.at != '#')
            return (*line.at == '-' ? read_list_form : read_mapping_form)(whole, arena, header);
    }
    return (struct kg_logic_fault){ KG_LOGIC_HEADER, "the file is empty, or holds only comments",
                                    1 };
}

struct kg_logic_fault kg_logic_header_read(const struct kg_buffer *text, struct kg_arena *arena,
                                           struct kg_logic_header *header)
{
    struct kg_logic_span whole = { text->data, text->data + text->length };
    struct kg_logic_fault fault = read_either_form(whole, arena, header);

    if (!fault.message || !kg_logic_lines_take(&whole, byte_order_mark))
        return fault;
    /* A byte order mark is reported only if nothing else is wrong with the header. */
    fault = read_either_form(whole, arena, header);
    const char *message = "the file starts with a byte order mark, which hides its first line from "
                          "the build; save it as UTF-8 without one";
    return fault.message ? fault : (struct kg_logic_fault){ KG_LOGIC_HEADER, message, 1 };
}
