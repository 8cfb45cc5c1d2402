#include "validators/checkers/nki_dataset/imports/imports.h"

#include "validators/checkers/nki_dataset/imports/private.h"

/* A message has room for this many places. */
enum { MAX_LISTED_PLACES = 40 };

static const struct {
    const char *file, *function;
} required[] = { { "inputs.py", "make_inputs" }, { "reference.py", "reference" } };

static const char *list_of(struct kg_arena *arena, struct kg_texts places)
{
    size_t count = places.count;

    if (count > MAX_LISTED_PLACES) {
        places.count = MAX_LISTED_PLACES;
        KG_PUSH(arena, &places, kg_arena_printf(arena, "and %zu more", count - MAX_LISTED_PLACES));
    }
    return kg_text_join(arena, &places, ", ");
}

static void report_imports(struct kg_nki_family *family, const struct kg_nki_modules *modules,
                           const struct kg_nki_sandbox_result *sandbox)
{
    if (modules->forbidden.count)
        kg_nki_report(family, KG_NKI_FORBIDDEN_IMPORT, ".", NULL, "the family imports %s",
                      list_of(family->arena, modules->forbidden));
    else if (sandbox->forbidden)
        kg_nki_report(family, KG_NKI_FORBIDDEN_IMPORT, ".", NULL,
                      "the family imports %s when it is run", sandbox->forbidden);
    if (modules->packageless.count)
        kg_nki_report(family, KG_NKI_IMPORT_FAILED, ".", NULL,
                      "a relative import has no package to refer to: %s",
                      list_of(family->arena, modules->packageless));
    else if (sandbox->failure && !sandbox->forbidden && !modules->forbidden.count)
        kg_nki_report(family, KG_NKI_IMPORT_FAILED, ".", NULL, "%s", sandbox->failure);
}

enum kg_result kg_nki_check_imports(struct kg_nki_family *family, bool execute,
                                    struct kg_error *err)
{
    struct kg_nki_modules modules = { .family = family };
    struct kg_nki_sandbox_result sandbox = { 0 };

    for (size_t i = 0; i < KG_COUNT(required); i++) {
        struct kg_nki_file *file = kg_nki_require_file(family, ".", required[i].file);
        if (file)
            kg_nki_modules_add(&modules, file);
    }
    if (modules.reached.count < KG_COUNT(required)) {
        kg_nki_skip(family, ".", KG_NKI_FORBIDDEN_IMPORT, KG_NKI_PYTHON_SYNTAX);
        return KG_OK;
    }
    kg_nki_modules_follow(&modules);
    if (modules.incomplete)
        kg_nki_skip(family, ".", KG_NKI_FORBIDDEN_IMPORT, KG_NKI_UNKNOWN_IMPORT);
    if (execute && !family->bad_syntax &&
        kg_nki_sandbox_import(&family->tree, family->arena, &sandbox, err) != KG_OK)
        return KG_FAILED;

    report_imports(family, &modules, &sandbox);
    for (size_t i = 0; i < KG_COUNT(required); i++) {
        const char *function = required[i].function;
        if (sandbox.ran ? kg_map_get(&sandbox.absent, function) != NULL
                        : kg_nki_module_lacks(modules.reached.items[i], function, family->arena))
            kg_nki_report(family, KG_NKI_MISSING_FUNCTION, required[i].file, NULL,
                          "the module has no top-level name %s", function);
    }
    return KG_OK;
}
