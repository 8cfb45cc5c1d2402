#include "validators/checkers/benchmark_noise/private.h"

#include <fnmatch.h>
#include <string.h>

#include "validators/base/path.h"

/* The longest known header before a first entry has about 1 KiB for each device. */
enum { START_BYTES = 64 << 10 };

/* These files of other tools are often dangling links, empty, or JSON with comments. */
static bool belongs_to_another_tool(const char *path)
{
    static const char *const names[] = {
        ".*",        "compile_commands.json", "CMake*",       "package.json",  "package-lock.json",
        "tsconfig*", "vcpkg*.json",           "*config.json", "settings.json", "*.schema.json",
    };
    static const char *const folders[] = {
        ".cmake", ".devcontainer", ".vscode", "CMakeFiles", "node_modules", "site-packages",
    };

    for (size_t i = 0; i < KG_COUNT(names); i++) {
        if (fnmatch(names[i], kg_path_name(path), 0) == 0)
            return true;
    }
    for (size_t i = 0; i < KG_COUNT(folders); i++) {
        if (kg_path_has_component(path, folders[i]))
            return true;
    }
    return false;
}

/* This leaves the keys of a file in UTF-16 readable, and nothing of one that a crash zeroed. */
static void drop_zero_bytes(struct kg_buffer *text)
{
    size_t kept = 0;

    for (size_t i = 0; i < text->length; i++) {
        if (text->data[i])
            text->data[kept++] = text->data[i];
    }
    kg_buffer_truncate(text, kept);
}

static bool mentions(const char *text, const char *key, struct kg_arena *arena)
{
    return key && strstr(text, kg_arena_printf(arena, "\"%s\"", key));
}

static bool mentions_a_format(const char *text, struct kg_arena *arena)
{
    for (const struct kg_noise_format *const *each = kg_noise_formats; *each; each++) {
        const struct kg_noise_format *format = *each;
        if (mentions(text, format->list_key, arena) &&
            (mentions(text, format->header_key, arena) ||
             mentions(text, format->entry_keys[0], arena)))
            return true;
    }
    return false;
}

/* Whether the text, as far as it goes, opens an object with the key that a tool writes first. */
static bool opens_like_results(const char *text, struct kg_arena *arena)
{
    static const char blanks[] = " \t\r\n";

    text += kg_text_starts_with(text, "\xef\xbb\xbf") ? 3 : 0;
    text += strspn(text, blanks);
    if (*text != '{')
        return !*text;
    text += 1 + strspn(text + 1, blanks);
    for (const struct kg_noise_format *const *each = kg_noise_formats; *each; each++) {
        const char *quoted = kg_arena_printf(arena, "\"%s\"", (*each)->first_key);
        if (kg_text_starts_with(text, quoted) || kg_text_starts_with(quoted, text))
            return true;
    }
    return false;
}

enum kg_noise_detection kg_noise_detect(const struct kg_tree *tree, const char *name,
                                        const char *path, struct kg_scratch *scratch)
{
    struct kg_buffer *start = &scratch->file;
    struct kg_document document;
    struct kg_error unused;

    if (kg_tree_read_start(tree, name, START_BYTES, start, &unused) != KG_OK)
        return belongs_to_another_tool(path) ? KG_NOISE_UNRELATED : KG_NOISE_RESULTS;
    bool is_whole = start->length < START_BYTES;
    if (is_whole && kg_noise_format_parse(start, &scratch->arena, &document, &unused) == KG_OK)
        return kg_noise_format_is_certain(document.root) ? KG_NOISE_RESULTS : KG_NOISE_UNRELATED;
    drop_zero_bytes(start);
    if (mentions_a_format(start->data, &scratch->arena))
        return is_whole ? KG_NOISE_RESULTS : KG_NOISE_LIKELY;
    if (!is_whole || belongs_to_another_tool(path))
        return KG_NOISE_UNRELATED;
    return opens_like_results(start->data, &scratch->arena) ? KG_NOISE_RESULTS : KG_NOISE_DOUBTFUL;
}
