/* hipblaslt-layout: its row, and the rules about the library folder itself. */
#include "validators/base/path.h"
#include "validators/checkers/device_library/arch.h"
#include "validators/checkers/device_library/layout/private.h"
#include "validators/checkers/device_library/model/lookup.h"
#include "validators/checkers/device_library/model/read.h"
#include "validators/checkers/device_library/options.h"
#include "validators/checkers/device_library/proof/proof.h"
#include "validators/checkers/device_library/search.h"
#include "validators/checkers/device_library/support/support.h"
#include "validators/checkers/device_library/workload/workload.h"

static const char installed_dir[] = KG_INSTALLED_DIR, built_dir[] = KG_BUILT_DIR;

static const char *normalise_library_dir(const char *value, struct kg_arena *arena,
                                         struct kg_error *err)
{
    if (kg_path_stays_below(value))
        return kg_path_normalise(arena, value);
    kg_error_set(err, "expected a path relative to the target, without ..");
    return NULL;
}

enum { LIBRARY_DIR, EXPECT_ARCHS, ARCHITECTURE, WORKLOAD, ALLOW_STEPPINGS, MAX_DECODED_BYTES };

static const struct kg_option options[] = {
    [LIBRARY_DIR] = {
        .name = "library-dir",
        .value_name = "DIR",
        .help = "The library folder within the target. Default: lib/hipblaslt/library or library.",
        .normalise = normalise_library_dir,
        .narrows = true,
    },
    [EXPECT_ARCHS] = KG_OPTION_EXPECT_ARCHS,
    [ARCHITECTURE] = KG_OPTION_ARCHITECTURE,
    [WORKLOAD] = KG_OPTION_WORKLOAD,
    [ALLOW_STEPPINGS] = {
        .name = "allow-steppings",
        .kind = KG_OPTION_BOOLEAN,
        .default_value = "false",
        .help = "Accept the gfx1250v0 and gfx1250-strict folders of newer builds, as auto does.",
    },
    [MAX_DECODED_BYTES] = KG_OPTION_MAX_DECODED_BYTES,
    { 0 },
};

static const char *if_folder(const struct kg_tree *target, const char *path)
{
    return kg_tree_kind(target, path) == KG_FOLDER ? path : NULL;
}

static const char *find_library(const struct kg_tree *target, const char *given)
{
    if (given)
        return if_folder(target, given);
    return if_folder(target, installed_dir) ? installed_dir : if_folder(target, built_dir);
}

static bool has_gfx_dir(const struct kg_entries *entries)
{
    for (size_t i = 0; i < entries->count; i++) {
        if (kg_library_is_gfx_dir(&entries->items[i]))
            return true;
    }
    return false;
}

/* The user has named the checker or the library folder, so whatever lies there is claimed. */
static void claim_if_root(struct kg_search *search, const char *folder, const char *given)
{
    struct kg_tree root = kg_tree_at(search->top, search->arena, folder);
    const char *library = find_library(&root, given);
    struct kg_entries entries;
    struct kg_error unused;

    if (!library)
        return;
    struct kg_tree tree = kg_tree_at(&root, search->arena, library);
    const char *path = kg_path_join(search->arena, folder, library);
    bool may_be_flat = search->named && strcmp(library, ".") != 0;
    if ((library == built_dir && kg_library_is_not_hipblaslt(&tree, search->arena)) ||
        kg_search_is_reserved(search, path) ||
        kg_tree_list(&tree, ".", search->arena, &entries, &unused) != KG_OK ||
        !(may_be_flat || has_gfx_dir(&entries)))
        return;
    kg_search_claim(search, folder);
    kg_search_reserve(search, path);
}

/* This is the install root where the tree holds one, and else the library folder itself. */
static const char *target_for(const struct kg_search *search, const char *library)
{
    static const char *const spellings[] = { installed_dir, built_dir };
    const char *path = kg_arena_printf(search->arena, "./%s", library);

    for (size_t i = 0; i < KG_COUNT(spellings); i++) {
        const char *root = kg_library_stem(search->arena, path,
                                           kg_arena_printf(search->arena, "/%s", spellings[i]));
        if (!root)
            continue;
        struct kg_tree tree = kg_tree_at(search->top, search->arena, root);
        if (find_library(&tree, NULL) == spellings[i])
            return kg_path_normalise(search->arena, root);
    }
    return library;
}

static void find(struct kg_search *search)
{
    const char *given = kg_settings_value(search->settings, options[LIBRARY_DIR].name);

    if (!given && !search->named) {
        struct kg_found_libraries found = kg_library_search(search);
        for (size_t i = 0; i < found.count; i++) {
            const char *path = found.items[i].path;
            if (!found.items[i].has_hipblaslt_layout || kg_search_is_reserved(search, path))
                continue;
            kg_search_claim(search, target_for(search, path));
            kg_search_reserve(search, path);
        }
        return;
    }
    given = given ? kg_path_normalise(search->arena, given) : NULL;
    claim_if_root(search, ".", given);
    for (size_t i = 0; i < search->entries.count; i++) {
        if (search->entries.items[i].kind == KG_FOLDER && !search->entries.items[i].is_link)
            claim_if_root(search, search->entries.items[i].name, given);
    }
}

static void report_no_library(struct kg_check *check)
{
    static const char *const elsewhere[] = { "lib64/hipblaslt/library", "bin/hipblaslt/library" };
    const char *given = kg_check_option(check, LIBRARY_DIR), *hint = "";

    for (size_t i = 0; i < KG_COUNT(elsewhere) && !*hint; i++) {
        if (if_folder(&check->target, elsewhere[i]))
            hint = kg_arena_printf(check->arena, "; try library-dir=%s", elsewhere[i]);
    }
    KG_LAYOUT_REPORT(
        check, KG_LAYOUT_LIBRARY_DIR_NOT_FOUND, ".", "found no folder %s%s",
        given ? given : kg_arena_printf(check->arena, "%s or %s", installed_dir, built_dir), hint);
}

static void check_root_file(struct kg_check *check, const char *path, const char *name)
{
    static const char *const flat_names[] = {
        "TensileLibrary.dat",
        "TensileLibrary.dat.zlib",
        "TensileLibrary.yaml",
        "TensileLibrary_lazy.dat",
        "TensileLibrary_lazy.dat.zlib",
        "TensileLibrary_lazy.yaml",
        "hipblasltTransform.hsaco",
        "hipblasltExtOpLibrary.dat",
        "hipblasltExtOpLibrary.dat.zlib",
        "extop.co",
    };
    static const char *const payloads[] = { ".dat", ".zlib", ".co", ".hsaco", ".yaml" };

    for (size_t i = 0; i < KG_COUNT(flat_names); i++) {
        if (strcmp(name, flat_names[i]) == 0)
            KG_LAYOUT_REPORT(check, KG_LAYOUT_FLAT_ROOT_FILE, path,
                             "expected one in each architecture's folder, named for it");
    }
    /* As upstream, a file called just ".dat" has no extension. */
    for (size_t i = 0; i < KG_COUNT(payloads); i++) {
        if (kg_text_ends_with(name + 1, payloads[i]))
            KG_LAYOUT_REPORT(check, KG_LAYOUT_ROOT_PAYLOAD_FILE, path,
                             "expected in an architecture's folder");
    }
}

static void check_gfx_dir(struct kg_library *library, const char *path, const char *name,
                          struct kg_arch_dirs *dirs)
{
    struct kg_check *check = library->check;
    /* `auto` takes every folder that a runtime looks in, unless the user says otherwise. */
    bool takes_all = check->task->detected && !kg_check_was_given(check, ALLOW_STEPPINGS);
    struct kg_arch_dir dir =
        kg_layout_name_dir(name, takes_all || kg_check_flag(check, ALLOW_STEPPINGS));

    if (takes_all && kg_arch_is_generic(name))
        dir.arch = name;
    if (dir.arch) {
        kg_layout_check_names(library, &dir, path);
        KG_PUSH(check->arena, dirs, dir);
        return;
    }
    KG_LAYOUT_REPORT(check, KG_LAYOUT_ARCH_DIR_NAME, path,
                     "expected gfx and then only digits and lower-case letters");
    kg_layout_check_custom_kernels(check, path);
}

static bool is_for(const struct kg_arch_dir *dir, const struct kg_gpu *gpu)
{
    return kg_arch_overlaps(dir->name, gpu->arch);
}

static void check_unexpected_archs(const struct kg_library *model, const struct kg_arch_dirs *dirs)
{
    if (model->expected.count == 0)
        kg_check_skipped(model->check, &kg_layout_rules[KG_LAYOUT_UNEXPECTED_ARCH], NULL, NULL);
    for (size_t i = 0; i < dirs->count && model->expected.count > 0; i++) {
        bool is_expected = false;
        for (size_t j = 0; j < model->expected.count; j++)
            is_expected = is_expected || is_for(&dirs->items[i], &model->expected.items[j]);
        if (!is_expected)
            KG_LAYOUT_REPORT(model->check, KG_LAYOUT_UNEXPECTED_ARCH, dirs->items[i].folder->path,
                             "%s is not in expect-archs", dirs->items[i].name);
    }
}

/* A folder without a master has a finding of its own. */
static void require_archs(const struct kg_library *model, const char *library,
                          const struct kg_arch_dirs *dirs)
{
    struct kg_check *check = model->check;
    struct kg_gpus demands = kg_library_demands(model);
    struct kg_map reported = { 0 };

    if (demands.count == 0)
        kg_check_skipped(check, &kg_layout_rules[KG_LAYOUT_MISSING_ARCH], NULL, NULL);
    for (size_t i = 0; i < demands.count; i++) {
        const struct kg_gpu *gpu = &demands.items[i];
        bool is_served = false;
        for (size_t j = 0; j < dirs->count; j++) {
            const struct kg_library_folder *folder = dirs->items[j].folder;
            is_served |= is_for(&dirs->items[j], gpu) &&
                         (folder->archs.count == 0 || kg_lookup_serves(folder, gpu));
        }
        if (!is_served && kg_map_add(&reported, check->arena, gpu->arch))
            KG_LAYOUT_REPORT(
                check, KG_LAYOUT_MISSING_ARCH, kg_path_join(check->arena, library, gpu->arch),
                "%s names %s, which has no kernel files, so there the runtime will fail to start",
                gpu->option, gpu->text);
    }
}

static struct kg_arch_dirs check_names(struct kg_library *model, const char *library)
{
    struct kg_check *check = model->check;
    struct kg_arch_dirs dirs = { 0 };
    struct kg_entries entries;
    struct kg_error err;

    struct kg_tree tree = kg_tree_at(&check->target, check->arena, library);
    model->install = kg_install_of(&tree, check->arena);
    if (kg_tree_list(&check->target, library, check->arena, &entries, &err) != KG_OK) {
        kg_check_report_input(check, KG_INPUT_UNREADABLE, library, &err);
        return dirs;
    }
    for (size_t i = 0; i < entries.count; i++) {
        const struct kg_entry *entry = &entries.items[i];
        const char *path = kg_path_join(check->arena, library, entry->name);
        if (!kg_library_selects_name(model, entry->name))
            continue;
        if (entry->kind == KG_FILE)
            check_root_file(check, path, entry->name);
        else if (kg_library_is_gfx_dir(entry))
            check_gfx_dir(model, path, entry->name, &dirs);
        else
            kg_layout_check_ignored(check, library, entry);
    }
    if (!has_gfx_dir(&entries))
        KG_LAYOUT_REPORT(check, KG_LAYOUT_NO_ARCH_DIRS, library,
                         "expected a folder for each architecture, such as gfx942");
    check_unexpected_archs(model, &dirs);
    return dirs;
}

static void summarise(struct kg_check *check, const char *library, const struct kg_arch_dirs *dirs,
                      uint64_t solutions)
{
    json_t *archs = json_array();
    size_t files = 0;

    for (size_t i = 0; i < dirs->count; i++) {
        json_array_append_new(archs, json_string(dirs->items[i].name));
        files += dirs->items[i].folder->files.count;
    }
    json_object_update_new(
        check->summary,
        json_pack("{ss? so sI sI}", "library_dir",
                  library ? kg_text_sanitise(check->arena, library, strlen(library)) : NULL,
                  "archs", archs, "files", (json_int_t)files, "solutions", (json_int_t)solutions));
}

static enum kg_result run(struct kg_check *check, struct kg_error *err)
{
    struct kg_library model = { check,
                                &kg_layout_rule_ids,
                                kg_library_max_decoded(check, MAX_DECODED_BYTES),
                                kg_library_gpus(check, ARCHITECTURE),
                                kg_library_gpus(check, EXPECT_ARCHS),
                                .workload = kg_check_path(check, WORKLOAD) };
    const char *given = kg_check_option(check, LIBRARY_DIR);
    struct kg_arch_dirs dirs = { 0 };

    if (!if_folder(&check->target, "."))
        return kg_error_set(err, "the target is not a folder; give the install root or a package");
    const char *library = find_library(&check->target, given);
    /* Where `auto` found no install root around a library, the target is the library folder. */
    if (!library && !given && check->task->detected)
        library = ".";
    if (library)
        dirs = check_names(&model, library);
    else
        report_no_library(check);
    kg_library_read(&model);
    if (library)
        require_archs(&model, library, &dirs);
    for (size_t i = 0; i < dirs.count; i++)
        kg_layout_check_contents(&model, dirs.items[i].folder);
    kg_library_prove(&model);
    summarise(check, library, &dirs, kg_library_count_solutions(&model));
    kg_support_add(&model);
    return kg_workload_judge(&model, err);
}

static void closing_lines(const struct kg_report *report, struct kg_buffer *out)
{
    kg_buffer_puts(out, "[validate_library_layout] ");
    if (report->errors)
        kg_buffer_printf(out, "%zu layout violation(s) in ", report->errors);
    else
        kg_buffer_puts(out, "OK: ");
    kg_text_append_printable(out, report->target);
    kg_buffer_putc(out, '\n');
}

static struct kg_tree library_in(const struct kg_tree *target, const char *given,
                                 struct kg_arena *arena)
{
    const char *library = find_library(target, given);
    return kg_tree_at(target, arena, library ? library : ".");
}

static void companions(const struct kg_task *task, struct kg_arena *arena, struct kg_texts *paths)
{
    const char *given = kg_settings_value(&task->settings, options[LIBRARY_DIR].name);
    struct kg_tree library = library_in(&task->targets.items->tree, given, arena);

    kg_install_companions(&library, task, arena, paths);
}

static const char *outermost_folder(const struct kg_tree *target, struct kg_arena *arena)
{
    struct kg_tree library = library_in(target, NULL, arena);
    const char *folder = kg_install_outermost_folder(&library, arena);

    return kg_path_below(folder, target->path) ? folder : target->path;
}

static const struct kg_counted counted[] = {
    { "solutions", "solution", "solutions", .preposition = "" },
    { "archs", "architecture", "architectures", .preposition = "for" },
    { 0 },
};

static const struct kg_figure figures[] = {
    { "files", "Files", false },
    { "solutions", "Solutions", true },
    { "archs", "Architectures", false },
    { 0 },
};

const struct kg_checker kg_layout_checker = {
    .name = "hipblaslt-layout",
    .summary = "An installed hipBLASLt device-library tree.",
    .options = options,
    .rules = kg_layout_rules,
    .shared_rules = kg_library_rules,
    .find = find,
    .run = run,
    .companions = companions,
    .excerpt = kg_install_excerpt,
    .outermost_folder = outermost_folder,
    .follows_linked_folders = true,
    .counted = counted,
    .figures = figures,
    .describe_summary = kg_support_describe,
    .large_keys = kg_workload_keys,
    .review = kg_workload_review,
    .compare = kg_support_compare,
    .change_rules = kg_support_change_rules,
    .describe_changes = kg_workload_describe_changes,
    .has_again = kg_support_has_again,
    .closing_lines = closing_lines,
};
