#include "validators/checkers/nki_dataset/family/published.h"

#include <string.h>
#include <unistd.h>

#include "validators/base/path.h"
#include "validators/checkers/nki_dataset/files.h"
#include "validators/checkers/nki_dataset/hygiene/binary.h"
#include "validators/checkers/nki_dataset/hygiene/encoding.h"
#include "validators/checkers/nki_dataset/hygiene/packed.h"
#include "validators/checkers/nki_dataset/hygiene/text.h"
#include "validators/checkers/nki_dataset/size_limits.h"

/* Whether a path starts with a folder of compiler or profiler output. */
static bool starts_with_output_folder(const char *path)
{
    static const char *const starts[] = { "__pycache__/", "neff/", "ifmaps/", "profile_",
                                          "multicore_" };

    for (size_t i = 0; i < KG_COUNT(starts); i++) {
        if (kg_text_starts_with(path, starts[i]))
            return strchr(path, '/');
    }
    return false;
}

static bool is_in_output_folder(const char *name)
{
    for (const char *slash = name; (slash = strchr(slash, '/'));) {
        if (starts_with_output_folder(++slash))
            return true;
    }
    return starts_with_output_folder(name);
}

static bool has_text_extension(const char *name)
{
    static const char *const extensions[] = { ".py", ".yaml", ".yml", ".md", ".json", ".txt" };
    const char *extension = strrchr(name + strspn(name, "."), '.');

    for (size_t i = 0; i < KG_COUNT(extensions); i++) {
        if (kg_text_equal(extension, extensions[i]))
            return true;
    }
    return false;
}

static bool upstream_scans(const struct kg_nki_family *family, const char *name)
{
    return !family->is_loose && has_text_extension(kg_path_name(name)) &&
           !is_in_output_folder(name);
}

static bool lists_secrets(struct kg_nki_family *family, const char *name)
{
    struct kg_tree file = kg_tree_at(&family->tree, family->arena, name);
    return kg_nki_secrets_are_listed_in(family->secrets, &file, family->arena);
}

/* Tensors may be of any size, so the file is read in pieces. */
static void scan_binary(struct kg_nki_family *family, const char *name)
{
    struct kg_nki_binary_scan scan = { family, name, .member = "." };
    struct kg_buffer piece = { 0 };
    struct kg_error err;
    uint64_t size;
    int fd;

    enum kg_result result = kg_tree_open(&family->tree, name, &fd, &size, &err);
    if (result == KG_OK) {
        ssize_t got;
        do {
            got = read(fd, kg_buffer_reserve(&piece, KG_NKI_PIECE_BYTES), KG_NKI_PIECE_BYTES);
            piece.length += got > 0 ? (size_t)got : 0;
            if (got >= 0)
                kg_nki_scan_binary_piece(&scan, &piece, got == 0);
        } while (got > 0);
        result = got < 0 ? kg_error_set(&err, "%m") : KG_OK;
        close(fd);
    }
    if (result != KG_OK)
        kg_nki_report(family, KG_NKI_UNSCANNED_TEXT, name, NULL,
                      "the file cannot be read to be scanned: %s", err.message);
    kg_buffer_free(&piece);
}

void kg_nki_scan_content(struct kg_nki_family *family, const char *name)
{
    bool is_main = upstream_scans(family, name);

    family->tally.scanned += is_main;
    if (is_main)
        kg_nki_hygiene_scan(family, name);
    if (kg_nki_is_packed(family->text))
        kg_nki_scan_packed(family, name);
    else if (!is_main && kg_nki_is_binary(family->text))
        scan_binary(family, name);
    else if (!is_main)
        kg_nki_hygiene_scan_further(family, name, ".", family->text);
}

/* Reads a file that upstream leaves alone. A binary or packed one may be of any size, so its start
 * decides whether the rest is read at once. */
static bool read_further(struct kg_nki_family *family, struct kg_nki_file *file, bool is_python)
{
    const char *name = file->entry.name;
    struct kg_buffer *text = family->text;
    struct kg_error err;

    enum kg_result result =
        kg_tree_read_start(&family->tree, name, KG_NKI_SNIFFED_BYTES, text, &err);
    if (result == KG_OK && text->length == KG_NKI_SNIFFED_BYTES &&
        (is_python || !(kg_nki_is_packed(text) || kg_nki_is_binary(text))))
        result =
            kg_tree_read(&family->tree, name,
                         is_python ? KG_NKI_MAX_PARSED_BYTES : KG_NKI_MAX_FILE_BYTES, text, &err);
    if (result != KG_OK)
        kg_nki_report_unreadable(family, file, result, &err, true);
    else if (!file->visited)
        kg_nki_scan_content(family, name);
    return result == KG_OK;
}

static void check_syntax(struct kg_nki_family *family, const char *name)
{
    struct kg_arena arena = { 0 };
    struct kg_python_module unused;
    struct kg_error err;

    if (kg_python_scan(family->text->data, family->text->length, KG_PYTHON_JIT_ONLY, &arena,
                       &unused, &err) != KG_OK) {
        struct kg_where where =
            kg_nki_where(family, name, &(struct kg_node){ .line = err.line, .column = err.column });
        where.extra = true;
        kg_check_report(family->check, &kg_nki_rules[KG_NKI_PYTHON_SYNTAX], &where, "%s",
                        err.message);
    }
    kg_arena_free(&arena);
}

/* macOS keeps the attributes of NAME in ._NAME. */
static bool is_python_source(const char *name)
{
    return kg_text_ends_with(name, ".py") && !kg_text_starts_with(kg_path_name(name), "._");
}

static void check_file(struct kg_nki_family *family, struct kg_nki_file *file)
{
    const char *name = file->entry.name;
    bool needs_parsing = is_python_source(name) && !file->parsed;

    if (file->unreadable || (file->visited && !needs_parsing))
        return;
    bool was_read = upstream_scans(family, name) ? kg_nki_read(family, file)
                                                 : read_further(family, file, needs_parsing);
    if (was_read && needs_parsing)
        check_syntax(family, name);
}

static void check_folder(struct kg_nki_family *family, const struct kg_entry *folder)
{
    bool is_version =
        !family->is_loose && !strchr(folder->name, '/') && strcmp(folder->name, "__pycache__") != 0;

    if (folder->failure) {
        struct kg_where where = kg_nki_where(family, folder->name, NULL);
        where.extra = !is_version;
        kg_check_report(family->check, &kg_input_rules[KG_INPUT_UNREADABLE], &where, "%s",
                        folder->failure);
    } else if (folder->is_link) {
        kg_nki_report(family, KG_NKI_LINKED_FOLDER, folder->name, NULL,
                      "what lies behind this link is not checked");
    }
}

void kg_nki_check_published(struct kg_nki_family *family)
{
    for (size_t i = 0; i < family->file_count; i++) {
        struct kg_nki_file *file = &family->files[i];
        const char *name = file->entry.name;
        if (!upstream_scans(family, name) &&
            (kg_path_has_component(name, ".git") || lists_secrets(family, name)))
            continue;
        kg_nki_hygiene_scan_name(family, name, ".");
        if (file->entry.kind == KG_FOLDER)
            check_folder(family, &file->entry);
        else
            check_file(family, file);
    }
}
