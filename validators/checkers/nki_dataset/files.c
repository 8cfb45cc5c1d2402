#include "validators/checkers/nki_dataset/files.h"

#include <string.h>

#include "validators/base/path.h"
#include "validators/checkers/nki_dataset/hygiene.h"
#include "validators/checkers/nki_dataset/size_limits.h"

/* A NUL this early marks a file as binary. */
enum { SNIFFED_BYTES = 8192 };

enum scan { NO_SCAN, MAIN_SCAN, FURTHER_SCAN };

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

static enum scan scan_of(struct kg_nki_family *family, const char *name)
{
    for (const char *slash = name; (slash = strchr(slash, '/'));) {
        if (starts_with_output_folder(++slash))
            return NO_SCAN;
    }
    if (!starts_with_output_folder(name))
        return has_text_extension(kg_path_name(name)) ? MAIN_SCAN : FURTHER_SCAN;
    /* Upstream overlooks a version with a name such as multicore_v1, but it is published. */
    const char *top = kg_arena_strndup(family->arena, name, strcspn(name, "/"));
    bool is_version = strcmp(top, "__pycache__") != 0 && kg_nki_file(family, top, "manifest.yaml");
    return is_version ? FURTHER_SCAN : NO_SCAN;
}

static void report_unreadable(struct kg_nki_family *family, const char *name, const char *why)
{
    struct kg_where where = kg_nki_where(family, name, NULL);
    kg_check_report(family->check, &kg_input_rules[KG_INPUT_UNREADABLE], &where, "%s", why);
}

bool kg_nki_list_files(struct kg_nki_family *family)
{
    struct kg_entries entries;
    struct kg_error err;

    if (kg_tree_walk(&family->tree, family->arena, &entries, &err) != KG_OK) {
        report_unreadable(family, ".", err.message);
        return false;
    }
    /* One more, without a name, for a search that runs off the end. */
    family->files = kg_arena_alloc(family->arena, entries.count + 1, sizeof *family->files);
    family->file_count = entries.count;
    for (size_t i = 0; i < entries.count; i++)
        family->files[i].entry = entries.items[i];
    return true;
}

static bool looks_binary(const struct kg_buffer *text)
{
    return memchr(text->data, '\0', text->length < SNIFFED_BYTES ? text->length : SNIFFED_BYTES);
}

/* Has the byte order mark of UTF-16 or UTF-32, as what PowerShell redirects to a file does. */
static bool is_wide_text(const struct kg_buffer *text)
{
    return kg_text_starts_with(text->data, "\xff\xfe") ||
           kg_text_starts_with(text->data, "\xfe\xff") ||
           (text->length >= 4 && memcmp(text->data, "\0\0\xfe\xff", 4) == 0);
}

static void scan_for_identifiers(struct kg_nki_family *family, const char *name)
{
    enum scan scan = scan_of(family, name);

    if (scan == MAIN_SCAN) {
        family->tally.scanned++;
        kg_nki_hygiene_scan(family, name);
        if (is_wide_text(family->text))
            kg_nki_report(family, KG_NKI_UNSCANNED_TEXT, name, NULL,
                          "the file is in UTF-16 or UTF-32; save it as UTF-8");
    } else if (scan == FURTHER_SCAN && !looks_binary(family->text)) {
        kg_nki_hygiene_scan_further(family, name);
    }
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
    if (result == KG_NOT_FOUND && file->entry.is_link)
        report_unreadable(family, name, "The link leads to no file inside the tree");
    else if (result != KG_OK)
        report_unreadable(family, name, err.message);
    else if (first_time)
        scan_for_identifiers(family, name);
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
    if (kg_python_scan(text->data, text->length, detail, family->arena, module, &err) == KG_OK)
        return true;
    file->bad_syntax = family->bad_syntax = true;
    kg_nki_report(family, KG_NKI_PYTHON_SYNTAX, file->entry.name,
                  &(struct kg_node){ .line = err.line, .column = err.column }, "%s", err.message);
    return false;
}

static void scan_file(struct kg_nki_family *family, struct kg_nki_file *file)
{
    const char *name = file->entry.name;
    enum scan scan = scan_of(family, name);
    struct kg_error unused;

    /* A binary file may be of any size, so look before reading it all. */
    if (scan == FURTHER_SCAN &&
        kg_tree_read_start(&family->tree, name, SNIFFED_BYTES, family->text, &unused) == KG_OK &&
        looks_binary(family->text))
        return;
    if (scan != NO_SCAN)
        kg_nki_read(family, file);
}

static void report_closed_folder(struct kg_nki_family *family, const struct kg_entry *folder)
{
    bool matters = scan_of(family, kg_arena_printf(family->arena, "%s/", folder->name)) != NO_SCAN;
    bool is_version = !strchr(folder->name, '/') && strcmp(folder->name, "__pycache__") != 0;

    if (folder->failure && (matters || is_version))
        report_unreadable(family, folder->name, folder->failure);
    else if (matters)
        kg_nki_report(family, KG_NKI_LINKED_FOLDER, folder->name, NULL,
                      "what lies behind this link is not checked");
}

void kg_nki_scan_remaining_files(struct kg_nki_family *family)
{
    for (size_t i = 0; i < family->file_count; i++) {
        struct kg_nki_file *file = &family->files[i];
        if (file->entry.kind != KG_FOLDER && !file->visited)
            scan_file(family, file);
        else if (file->entry.kind == KG_FOLDER && (file->entry.failure || file->entry.is_link))
            report_closed_folder(family, &file->entry);
    }
}
