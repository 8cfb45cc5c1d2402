#include "validators/checkers/benchmark_noise/private.h"

#include <fnmatch.h>
#include <string.h>

#include "validators/base/path.h"

/* This much is searched for a format's keys, so that a huge trace costs little. A binary file shows
 * itself in the first block. */
enum { START_BYTES = 16 << 20, BLOCK_BYTES = 4096 };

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

static const char blanks[] = " \t\r\n";

/* Whether the text, as far as it goes, opens an object with the key that a tool writes first. */
static bool opens_like_results(const char *text, struct kg_arena *arena)
{
    if (*text != '{')
        return false;
    text += 1 + strspn(text + 1, blanks);
    for (const struct kg_noise_format *const *each = kg_noise_formats; *each; each++) {
        const char *key = (*each)->first_key;
        const char *quoted = kg_arena_printf(arena, "\"%s\"", kg_field_or(key, ""));
        if (key && (kg_text_starts_with(text, quoted) || kg_text_starts_with(quoted, text)))
            return true;
    }
    return false;
}

/* Reads the rest of a file whose start is in the scratch. False if it cannot. */
static bool read_whole(const struct kg_tree *tree, const char *name, struct kg_scratch *scratch)
{
    struct kg_error unused;

    return scratch->file.length < START_BYTES ||
           kg_tree_read(tree, name, KG_NOISE_MAX_FILE_BYTES, &scratch->file, &unused) == KG_OK;
}

bool kg_noise_detect_log(const struct kg_tree *tree, const char *name, struct kg_scratch *scratch)
{
    struct kg_buffer *text = &scratch->file;
    struct kg_error unused;

    kg_arena_reset(&scratch->arena);
    if (kg_tree_read_start(tree, name, BLOCK_BYTES, text, &unused) != KG_OK ||
        (memchr(text->data, 0, text->length) && !kg_text_starts_with(text->data, "\xff\xfe")))
        return false;
    return (text->length < BLOCK_BYTES ||
            kg_tree_read_start(tree, name, KG_NOISE_MAX_FILE_BYTES, text, &unused) == KG_OK) &&
           kg_noise_format_of_log(text, &scratch->arena);
}

enum kg_noise_detection kg_noise_detect(const struct kg_tree *tree, const char *name,
                                        const char *path, struct kg_scratch *scratch,
                                        const struct kg_node **top)
{
    struct kg_buffer *text = &scratch->file;
    struct kg_arena *arena = &scratch->arena;
    bool is_foreign = belongs_to_another_tool(path);
    struct kg_document document;
    struct kg_error unused;

    kg_arena_reset(arena);
    if (kg_tree_read_start(tree, name, START_BYTES, text, &unused) != KG_OK)
        return is_foreign ? KG_NOISE_UNRELATED : KG_NOISE_EMPTY;
    bool is_whole = text->length < START_BYTES;
    if (!is_whole && !mentions_a_format(text->data, arena))
        return kg_noise_detect_log(tree, name, scratch) ? KG_NOISE_RESULTS : KG_NOISE_UNRELATED;
    if (!read_whole(tree, name, scratch))
        return KG_NOISE_RESULTS;
    if (kg_noise_format_parse(text, arena, &document, &unused) == KG_OK) {
        if (top)
            *top = document.root;
        return kg_noise_format_is_certain(document.root) ? KG_NOISE_RESULTS : KG_NOISE_UNRELATED;
    }
    if (kg_noise_format_of_log(text, arena))
        return KG_NOISE_RESULTS;
    kg_noise_drop_zero_bytes(text);
    if (mentions_a_format(text->data, arena))
        return KG_NOISE_RESULTS;
    if (is_foreign)
        return KG_NOISE_UNRELATED;
    const char *start = text->data + (kg_text_starts_with(text->data, "\xef\xbb\xbf") ? 3 : 0);
    start += strspn(start, blanks);
    if (!*start)
        return KG_NOISE_EMPTY;
    return opens_like_results(start, arena) ? KG_NOISE_RESULTS : KG_NOISE_DOUBTFUL;
}
