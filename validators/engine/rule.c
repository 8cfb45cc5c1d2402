#include "validators/engine/rule.h"

#include "validators/base/text.h"

const struct kg_rule kg_input_rules[] = {
    [KG_INPUT_UNREADABLE] = {
        .id = "input.unreadable",
        .severity = KG_ERROR,
        .summary = "A file or folder cannot be read.",
        .remedy = "Check its permissions and size, and that a link leads to a file inside the tree.",
        .hides_path = true,
    },
    [KG_INPUT_INVALID_YAML] = {
        .id = "input.invalid-yaml",
        .severity = KG_ERROR,
        .summary = "A file is not one valid YAML document in UTF-8.",
        .remedy = "Correct the file at the line given; look for a cut-short write or a merge conflict.",
        .hides_path = true,
    },
    [KG_INPUT_INVALID_JSON] = {
        .id = "input.invalid-json",
        .severity = KG_ERROR,
        .summary = "A file is not one valid JSON value in UTF-8.",
        .remedy = "Correct the file at the line given, or run the tool that wrote it again.",
        .hides_path = true,
    },
    { 0 },
};

const char *kg_severity_name(enum kg_severity severity)
{
    return severity == KG_ERROR ? "error" : severity == KG_WARNING ? "warning" : "off";
}

enum kg_severity kg_severity_named(const char *name)
{
    if (kg_text_equal(name, "error"))
        return KG_ERROR;
    return kg_text_equal(name, "warning") ? KG_WARNING : KG_OFF;
}
