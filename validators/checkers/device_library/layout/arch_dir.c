/* The rules that need only the names in one architecture's folder. */
#include "validators/base/path.h"
#include "validators/checkers/device_library/arch.h"
#include "validators/checkers/device_library/layout/private.h"

static const struct kg_arch_dir steppings[] = {
    { .name = "gfx1250", .arch = "gfx1250", .other_stepping = "gfx1250-strict" },
    { .name = "gfx1250v0",
      .arch = "gfx1250",
      .other_stepping = "gfx1250-strict",
      .is_overlay = true },
    { .name = "gfx1250-strict", .arch = "gfx1250-strict" },
};

static const char custom_kernels[] = "rr_custom_kernels_gfx950.co";
static const char custom_kernels_arch[] = "gfx950";

struct kg_arch_dir kg_layout_name_dir(const char *name, bool allow_steppings)
{
    for (size_t i = 0; i < KG_COUNT(steppings) && allow_steppings; i++) {
        if (strcmp(name, steppings[i].name) == 0)
            return steppings[i];
    }
    return (struct kg_arch_dir){ .name = name, .arch = kg_arch_is(name, "") ? name : NULL };
}

/* An architecture with its features, as in gfx942-xnack. */
static size_t token_length(const char *text)
{
    size_t length = kg_arch_length(text), word;

    while (length > 0 && (text[length] == '-' || text[length] == '+') &&
           (word = kg_arch_word_length(text + length + 1)) > 0)
        length += 1 + word;
    return length;
}

/* As upstream's pattern has it, gfx90a-gfx942 is one token, and names gfx90a alone. */
static bool names_arch(const char *name, const char *arch)
{
    size_t wanted = strlen(arch);

    for (const char *at = name; *at;) {
        size_t length = at == name || strchr("._-", at[-1]) ? token_length(at) : 0;
        if (length >= wanted && strncmp(at, arch, wanted) == 0 &&
            (length == wanted || at[wanted] == '-' || at[wanted] == '+'))
            return true;
        at += length ? length : 1;
    }
    return false;
}

/* The build copies tilewright's ranking models, and their index, under the names that they have. */
static bool needs_no_arch(const char *name)
{
    return strcmp(name, "metadata.yaml") == 0 || strcmp(name, "tilewright_index") == 0 ||
           strstr(name, ".tilewright.");
}

static void check_file_name(struct kg_check *check, const struct kg_arch_dir *dir,
                            const struct kg_library_file *file)
{
    if (kg_text_ends_with(file->name, ".dat") && kg_library_find(dir->folder, file->name, ".zlib"))
        KG_LAYOUT_REPORT(check, KG_LAYOUT_STALE_UNCOMPRESSED_DAT, file->path,
                         "a .zlib of the same name is beside it");
    if (dir->other_stepping && strstr(file->name, dir->other_stepping))
        KG_LAYOUT_REPORT(check, KG_LAYOUT_FILENAME_ARCH_MISMATCH, file->path,
                         "the name is for %s, which has a folder of its own", dir->other_stepping);
    else if (!names_arch(file->name, dir->arch) && !needs_no_arch(file->name))
        KG_LAYOUT_REPORT(check, KG_LAYOUT_FILENAME_ARCH_MISMATCH, file->path,
                         "expected %s as a part of the name", dir->arch);
}

static void check_required_files(struct kg_library *library, const struct kg_arch_dir *dir)
{
    static const struct {
        const char *prefix, *suffix, *purpose;
    } required[] = {
        { "hipblasltTransform_", ".hsaco", "matrix transform kernels" },
        { "hipblasltExtOpLibrary_", ".dat", "catalog of extension operations" },
        { "extop_", ".co", "kernels for extension operations" },
    };

    for (size_t i = 0; i < KG_COUNT(required); i++) {
        const char *stem =
            kg_arena_printf(library->check->arena, "%s%s", required[i].prefix, dir->arch);
        const char *suffix = required[i].suffix;
        if (strcmp(suffix, ".dat") == 0 ? !kg_library_find_dat(dir->folder, stem)
                                        : !kg_library_find(dir->folder, stem, suffix))
            kg_library_report_missing(library, kg_library_path(library, dir->folder, stem, suffix),
                                      &kg_layout_rules[KG_LAYOUT_MISSING_REQUIRED_FILE], 1,
                                      "%s has no %s, so the calls that need them will fail there",
                                      dir->name, required[i].purpose);
    }
}

static bool has_catalog(const struct kg_arch_dir *dir, const char *stem)
{
    return kg_library_find_dat(dir->folder, stem) || kg_library_find(dir->folder, stem, ".yaml");
}

static void require_master(struct kg_check *check, const struct kg_arch_dir *dir)
{
    const char *plain = kg_arena_printf(check->arena, KG_CATALOG_PREFIX "_%s", dir->arch);
    const char *lazy = kg_arena_printf(check->arena, KG_LAZY_MASTER_PREFIX "%s", dir->arch);

    if (!has_catalog(dir, plain) && !has_catalog(dir, lazy))
        KG_LAYOUT_REPORT(
            check, KG_LAYOUT_MISSING_MASTER, dir->folder->path,
            "expected %s or %s, as .dat, .dat.zlib or .yaml; on %s the runtime will fail to start",
            lazy, plain, dir->name);
}

void kg_layout_check_custom_kernels(struct kg_check *check, const char *path)
{
    const char *file = kg_path_join(check->arena, path, custom_kernels);
    bool belongs = strcmp(kg_path_name(path), custom_kernels_arch) == 0;
    bool present = kg_tree_kind(&check->target, file) == KG_FILE;

    if (belongs && !present)
        KG_LAYOUT_REPORT(check, KG_LAYOUT_MISSING_ARCH_SPECIFIC_FILE, file,
                         "%s has no custom kernels", custom_kernels_arch);
    if (present && !belongs)
        KG_LAYOUT_REPORT(check, KG_LAYOUT_MISPLACED_ARCH_SPECIFIC_FILE, file,
                         "it belongs in %s, not %s", custom_kernels_arch, kg_path_name(path));
}

void kg_layout_check_ignored(struct kg_check *check, const char *folder,
                             const struct kg_entry *entry)
{
    const char *path = kg_path_join(check->arena, folder, entry->name);

    if (entry->kind == KG_FOLDER)
        KG_LAYOUT_REPORT(check, KG_LAYOUT_IGNORED_DIRECTORY, path,
                         "nothing in this folder is loaded, or checked");
    else if (entry->kind == KG_ABSENT)
        KG_LAYOUT_REPORT(check, KG_LAYOUT_DANGLING_SYMLINK, path,
                         "the link leads to no file or folder");
}

void kg_layout_check_names(struct kg_library *library, struct kg_arch_dir *dir, const char *path)
{
    struct kg_check *check = library->check;
    struct kg_entries entries;
    struct kg_error err;

    dir->folder = kg_library_add_folder(library, path);
    dir->folder->only_arch = dir->arch;
    if (kg_tree_list(&check->target, path, check->arena, &entries, &err) != KG_OK) {
        kg_check_report_input(check, KG_INPUT_UNREADABLE, path, &err);
        return;
    }
    for (size_t i = 0; i < entries.count; i++) {
        if (entries.items[i].kind == KG_FILE)
            kg_library_add_file(library, dir->folder, &entries.items[i]);
        else
            kg_layout_check_ignored(check, path, &entries.items[i]);
    }
    for (size_t i = 0; i < dir->folder->files.count; i++)
        check_file_name(check, dir, dir->folder->files.items[i]);
    if (!dir->is_overlay)
        check_required_files(library, dir);
    kg_layout_check_custom_kernels(check, path);
    require_master(check, dir);
}
