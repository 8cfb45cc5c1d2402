#include "validators/checkers/tensile_logic/selection/recognition.h"

#include <ctype.h>
#include <string.h>

#include "validators/base/path.h"
#include "validators/checkers/tensile_logic/document/lines.h"

/* Tensile's tuning configurations have these keys too, but indented. */
static bool is_header_line(struct kg_logic_span line)
{
    kg_logic_lines_take(&line, "\xef\xbb\xbf");
    if (kg_logic_lines_take(&line, "ScheduleName:") ||
        kg_logic_lines_take(&line, "ArchitectureName:") || kg_logic_lines_take(&line, "- [Device "))
        return true;
    if (line.at < line.end && *line.at != ' ')
        line = kg_logic_lines_trim(line, "-[{ \"'");
    return kg_logic_lines_take(&line, "MinimumRequiredVersion");
}

/* Whether it is "key:", "key: value" or "- word". */
static bool is_yaml_line(struct kg_logic_span line)
{
    line = kg_logic_lines_trim(line, " \t");
    if (line.at == line.end || *line.at == '#')
        return false;
    if (kg_logic_lines_take(&line, "- ") && line.at < line.end && isalnum((unsigned char)*line.at))
        return true;
    size_t length = (size_t)(line.end - line.at);
    return !memchr(line.at, '\0', length) &&
           (memmem(line.at, length, ": ", 2) || (length && line.end[-1] == ':'));
}

static bool is_solution_line(struct kg_logic_span line)
{
    line = kg_logic_lines_trim(line, "- ");
    return kg_logic_lines_take(&line, "SolutionIndex:");
}

enum kg_logic_look kg_logic_recognition_look(const struct kg_buffer *text)
{
    struct kg_logic_span rest = { text->data, text->data + text->length }, line;
    bool has_yaml = false, has_solution = false;

    while (kg_logic_lines_next(&rest, &line)) {
        if (is_header_line(line))
            return KG_LOOKS_LIKE_LOGIC;
        has_yaml = has_yaml || is_yaml_line(line);
        has_solution = has_solution || is_solution_line(line);
    }
    return has_yaml && !has_solution ? KG_LOOKS_LIKE_OTHER : KG_LOOKS_UNCLEAR;
}

bool kg_logic_recognition_is_named_so(const char *path)
{
    return strstr(kg_path_name(path), "Cijk_");
}

enum kg_logic_look kg_logic_recognition_look_at(const struct kg_tree *target, const char *name,
                                                struct kg_buffer *text)
{
    struct kg_error unused;

    if (kg_tree_read_start(target, name, KG_LOGIC_RECOGNISED_BYTES, text, &unused) != KG_OK)
        return KG_LOOKS_UNCLEAR;
    return kg_logic_recognition_look(text);
}
