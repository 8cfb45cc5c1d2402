#include "validators/checkers/nki_dataset/imports/private.h"

#include <string.h>

#include "validators/base/path.h"

/* Where a dotted name leads among the family's files. */
struct resolution {
    const char *folder;           /* in which the next component is sought; NULL after a stop */
    struct kg_nki_module *module; /* that the last component named, or NULL */
};

/* The first import of a file that gives each warning. */
struct warnings {
    const struct kg_python_import *lazy, *unknown;
};

struct kg_nki_module *kg_nki_modules_add(struct kg_nki_modules *modules, struct kg_nki_file *file)
{
    struct kg_arena *arena = modules->family->arena;

    if (!file->module) {
        file->module = kg_arena_alloc(arena, 1, sizeof *file->module);
        file->module->file = file;
        KG_PUSH(arena, &modules->reached, file->module);
    }
    return file->module;
}

static struct resolution resolve(struct kg_nki_modules *modules, const char *folder,
                                 const char *component)
{
    struct kg_nki_family *family = modules->family;

    if (!folder)
        return (struct resolution){ 0 };
    const char *path = kg_path_join(family->arena, folder, component);
    struct kg_nki_file *file = kg_nki_file(family, path, "__init__.py");
    if (file)
        return (struct resolution){ path, kg_nki_modules_add(modules, file) };
    if ((file = kg_nki_file(family, ".", kg_arena_printf(family->arena, "%s.py", path))))
        return (struct resolution){ NULL, kg_nki_modules_add(modules, file) };
    return (struct resolution){ kg_nki_has_folder(family, path) ? path : NULL, NULL };
}

/* The components of the full name; none for a relative import that has no package. */
static struct kg_texts full_name(struct kg_arena *arena, const struct kg_nki_file *importer,
                                 const struct kg_python_import *import)
{
    struct kg_texts own = kg_text_split(arena, import->module, ".");

    if (import->level == 0)
        return own;
    struct kg_texts name = kg_text_split(arena, importer->entry.name, "/");
    if (import->level >= name.count)
        return (struct kg_texts){ 0 };
    name.count -= import->level;
    for (size_t i = 0; i < own.count; i++)
        KG_PUSH(arena, &name, own.items[i]);
    return name;
}

/* False if the name's first component is nothing of the family's. */
static bool follow_siblings(struct kg_nki_modules *modules, struct kg_nki_module *importer,
                            const struct kg_texts *name, const struct kg_python_import *import)
{
    struct resolution resolved = resolve(modules, ".", name->items[0]);

    if (!resolved.folder && !resolved.module)
        return false;
    for (size_t i = 1; i < name->count; i++)
        resolved = resolve(modules, resolved.folder, name->items[i]);
    for (size_t i = 0; i < import->names.count; i++) {
        if (strcmp(import->names.items[i], "*") != 0)
            resolve(modules, resolved.folder, import->names.items[i]);
        else if (resolved.module && import->reach == KG_PYTHON_TOP_LEVEL)
            KG_PUSH(modules->family->arena, &importer->starred, resolved.module);
    }
    return true;
}

static void follow_import(struct kg_nki_modules *modules, struct kg_nki_module *importer,
                          const struct kg_python_import *import, struct warnings *warnings)
{
    struct kg_arena *arena = modules->family->arena;
    struct kg_texts name = full_name(arena, importer->file, import);
    const char *file = importer->file->entry.name;
    bool is_forbidden = name.count && kg_nki_package_is_forbidden(name.items[0]);

    if (import->reach == KG_PYTHON_IN_FUNCTION)
        warnings->lazy = is_forbidden && !warnings->lazy ? import : warnings->lazy;
    else if (name.count == 0)
        KG_PUSH(arena, &modules->packageless,
                kg_arena_printf(arena, "%s:%u", file, import->place.line));
    else if (is_forbidden)
        KG_PUSH(arena, &modules->forbidden,
                kg_arena_printf(arena, "%s at %s:%u", name.items[0], file, import->place.line));
    else if (!follow_siblings(modules, importer, &name, import) && !warnings->unknown &&
             !kg_nki_package_is_harmless(name.items[0]))
        warnings->unknown = import;
}

static void warn(struct kg_nki_family *family, const struct kg_nki_module *module,
                 enum kg_nki_rule rule, struct kg_python_place place, const char *what,
                 const char *problem)
{
    kg_nki_report(family, rule, module->file->entry.name,
                  &(struct kg_node){ .line = place.line, .column = place.column }, "%s %s", what,
                  problem);
}

static void follow_module(struct kg_nki_modules *modules, struct kg_nki_module *module)
{
    struct kg_nki_family *family = modules->family;
    const struct kg_python_module *scan = &module->scan;
    struct warnings warnings = { 0 };

    module->usable = kg_nki_read_python(family, module->file, KG_PYTHON_EVERYTHING, &module->scan);
    modules->incomplete |= !module->usable;
    for (size_t i = 0; i < scan->imports.count; i++) {
        if (scan->imports.items[i].reach != KG_PYTHON_DEAD)
            follow_import(modules, module, &scan->imports.items[i], &warnings);
    }
    if (warnings.lazy)
        warn(family, module, KG_NKI_LAZY_IMPORT, warnings.lazy->place, warnings.lazy->module,
             "is imported inside a function");
    if (warnings.unknown)
        warn(family, module, KG_NKI_UNKNOWN_IMPORT, warnings.unknown->place,
             warnings.unknown->module, "is not numpy, a standard module or one of the family's");
    if (scan->dynamic_import.line)
        warn(family, module, KG_NKI_DYNAMIC_IMPORT, scan->dynamic_import, "this call",
             "may import anything");
}

/* Upstream's import stops at the first such module. */
static void report_compile_error(const struct kg_nki_modules *modules)
{
    for (size_t i = 0; i < modules->reached.count; i++) {
        const struct kg_nki_module *module = modules->reached.items[i];
        if (!module->scan.compile_error)
            continue;
        modules->family->bad_syntax = true; /* so that the sandbox does not report it again */
        kg_nki_report(modules->family, KG_NKI_IMPORT_FAILED, ".", NULL,
                      "%s:%u does not compile: %s", module->file->entry.name,
                      module->scan.compile_error_line, module->scan.compile_error);
        return;
    }
}

void kg_nki_modules_follow(struct kg_nki_modules *modules)
{
    for (size_t i = 0; i < modules->reached.count; i++)
        follow_module(modules, modules->reached.items[i]);
    /* A family has at most one finding that its import fails. */
    if (modules->packageless.count == 0)
        report_compile_error(modules);
}

static bool binds(const struct kg_nki_module *module, const char *name)
{
    for (size_t i = 0; i < module->scan.names.count; i++) {
        if (strcmp(module->scan.names.items[i], name) == 0)
            return true;
    }
    return false;
}

bool kg_nki_module_lacks(struct kg_nki_module *module, const char *name, struct kg_arena *arena)
{
    KG_VECTOR(struct kg_nki_module *) pending = { 0 };

    KG_PUSH(arena, &pending, module);
    while (pending.count > 0) {
        module = pending.items[--pending.count];
        if (module->searched_for == name)
            continue;
        module->searched_for = name;
        if (!module->usable || binds(module, name))
            return false;
        for (size_t i = 0; i < module->starred.count; i++)
            KG_PUSH(arena, &pending, module->starred.items[i]);
    }
    return true;
}
