#include "validators/checkers/nki_dataset/files.h"

#include <string.h>

#include "validators/base/path.h"
#include "validators/checkers/nki_dataset/hygiene/hygiene.h"
#include "validators/checkers/nki_dataset/size_limits.h"

/* The first entry that does not sort before this name. */
static struct kg_nki_file *first_from(const struct kg_nki_family *family, const char *name)
{
    size_t low = 0, high = family->file_count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (strcmp(family->files[middle].entry.name, name) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return &family->files[low];
}

static struct kg_nki_file *find(const struct kg_nki_family *family, const char *name)
{
    struct kg_nki_file *file = first_from(family, name);
    return kg_text_equal(file->entry.name, name) ? file : NULL;
}

struct kg_nki_file *kg_nki_file(struct kg_nki_family *family, const char *folder, const char *name)
{
    struct kg_nki_file *file = find(family, kg_path_join(family->arena, folder, name));
    return file && file->entry.kind != KG_FOLDER ? file : NULL;
}

struct kg_nki_file *kg_nki_require_file(struct kg_nki_family *family, const char *folder,
                                        const char *name)
{
    struct kg_nki_file *file = kg_nki_file(family, folder, name);

    if (!file)
        kg_nki_report(family, KG_NKI_MISSING_FILE, kg_path_join(family->arena, folder, name), NULL,
                      "%s is missing", name);
    return file;
}

bool kg_nki_has_folder(struct kg_nki_family *family, const char *name)
{
    const struct kg_nki_file *file = find(family, name);
    return file && file->entry.kind == KG_FOLDER && !file->entry.is_link;
}

struct kg_nki_files kg_nki_files_below(struct kg_nki_family *family, const char *folder)
{
    return (struct kg_nki_files){
        first_from(family, kg_arena_printf(family->arena, "%s/", folder)),
        first_from(family, kg_arena_printf(family->arena, "%s%c", folder, '/' + 1)),
    };
}

void kg_nki_report_unreadable(struct kg_nki_family *family, const struct kg_nki_file *file,
                              enum kg_result result, const struct kg_error *err, bool extra)
{
    struct kg_where where = kg_nki_where(family, file->entry.name, NULL);
    bool is_dangling = result == KG_NOT_FOUND && file->entry.is_link;

    where.extra = extra;
    kg_check_report(family->check, &kg_input_rules[KG_INPUT_UNREADABLE], &where, "%s",
                    is_dangling ? "The link leads to no file inside the tree" : err->message);
}

bool kg_nki_list_files(struct kg_nki_family *family)
{
    struct kg_entries entries;
    struct kg_error err;

    if (kg_tree_walk(&family->tree, family->arena, &entries, &err) != KG_OK) {
        kg_check_report_input(family->check, KG_INPUT_UNREADABLE, family->path, &err);
        return false;
    }
    /* The extra entry has no name, and stops a search that runs off the end. */
    family->files = kg_arena_alloc(family->arena, entries.count + 1, sizeof *family->files);
    family->file_count = entries.count;
    for (size_t i = 0; i < entries.count; i++)
        family->files[i].entry = entries.items[i];
    return true;
}

bool kg_nki_read(struct kg_nki_family *family, struct kg_nki_file *file)
{
    const char *name = file->entry.name;
    bool first_time = !file->visited;
    struct kg_error err;

    if (file->unreadable)
        return false;
    file->visited = true;
    enum kg_result result =
        kg_tree_read(&family->tree, name, kg_nki_size_limit(name), family->text, &err);
    file->unreadable = result != KG_OK;
    if (result != KG_OK)
        kg_nki_report_unreadable(family, file, result, &err, false);
    else if (first_time)
        kg_nki_scan_content(family, name);
    return result == KG_OK;
}

static const char *digest_of_text(struct kg_nki_family *family)
{
    char *hex = kg_arena_alloc(family->arena, KG_SHA256_HEX_SIZE, 1);

    kg_digest_sha256_hex(hex, family->text->data, family->text->length);
    return hex;
}

const char *kg_nki_digest(struct kg_nki_family *family, struct kg_nki_file *file)
{
    if (!file->digest && kg_nki_read(family, file))
        file->digest = digest_of_text(family);
    return file->digest;
}

bool kg_nki_read_python(struct kg_nki_family *family, struct kg_nki_file *file,
                        enum kg_python_detail detail, struct kg_python_module *module)
{
    const struct kg_buffer *text = family->text;
    struct kg_error err;

    if (file->bad_syntax || !kg_nki_read(family, file))
        return false;
    file->digest = digest_of_text(family);
    file->parsed = true;
    if (kg_python_scan(text->data, text->length, detail, family->arena, module, &err) == KG_OK)
        return true;
    file->bad_syntax = family->bad_syntax = true;
    kg_nki_report(family, KG_NKI_PYTHON_SYNTAX, file->entry.name,
                  &(struct kg_node){ .line = err.line, .column = err.column }, "%s", err.message);
    return false;
}
