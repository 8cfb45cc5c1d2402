#include "validators/checkers/nki_dataset/family/published.h"

#include <string.h>

#include "validators/base/path.h"
#include "validators/checkers/nki_dataset/files.h"
#include "validators/checkers/nki_dataset/hygiene/hygiene.h"
#include "validators/checkers/nki_dataset/size_limits.h"

static bool lists_secrets(struct kg_nki_family *family, const char *name)
{
    struct kg_tree file = kg_tree_at(&family->tree, family->arena, name);
    return kg_nki_secrets_are_listed_in(family->secrets, &file, family->arena);
}

/* Reads a file that upstream leaves alone. A binary or packed one may be of any size, so its start
 * decides whether the rest is read at once. */
static bool read_beyond_upstream(struct kg_nki_family *family, struct kg_nki_file *file,
                                 bool is_python)
{
    const char *name = file->entry.name;
    struct kg_buffer *text = family->text;
    struct kg_error err;

    enum kg_result result =
        kg_tree_read_start(&family->tree, name, KG_NKI_SNIFFED_BYTES, text, &err);
    if (result == KG_OK && text->length == KG_NKI_SNIFFED_BYTES &&
        (is_python || !kg_nki_is_scanned_in_pieces(text)))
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
    bool was_read = kg_nki_upstream_scans(family, name)
                        ? kg_nki_read(family, file)
                        : read_beyond_upstream(family, file, needs_parsing);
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
        if (!kg_nki_upstream_scans(family, name) &&
            (kg_path_has_component(name, ".git") || lists_secrets(family, name)))
            continue;
        kg_nki_scan_name(family, name, ".");
        if (file->entry.kind == KG_FOLDER)
            check_folder(family, &file->entry);
        else
            check_file(family, file);
    }
}
