#include "validators/checkers/nki_dataset/family/private.h"

#include <string.h>

#include "validators/base/path.h"

/* The one host whose own results upstream checks. */
static const char known_host[] = "trn2.3xlarge/";

static const struct result {
    const char *name;
    enum kg_nki_kind kind;
    bool per_host; /* also under hosts/HOST/ */
} results[] = {
    { "sim_parity.json", KG_NKI_KIND_PARITY, false },
    { "hw_parity.json", KG_NKI_KIND_PARITY, false },
    { "timing.json", KG_NKI_KIND_TIMING, true },
    { "multicore.json", KG_NKI_KIND_MULTICORE, true },
};

/* `name` is the file's path from results/. */
static void check_result(struct kg_nki_family *family, struct kg_nki_file *file, const char *name,
                         struct kg_arena *arena)
{
    const char *host = kg_text_starts_with(name, "hosts/") ? name + strlen("hosts/") : NULL;
    const char *slash = host ? strchr(host, '/') : NULL;
    bool is_other_host = host && !kg_text_starts_with(host, known_host);

    for (const struct result *result = results; result < results + KG_COUNT(results); result++) {
        if (!kg_text_equal(slash && result->per_host ? slash + 1 : name, result->name))
            continue;
        family->counts.results += !is_other_host;
        kg_arena_reset(arena);
        kg_nki_check_result(family, file, result->kind,
                            is_other_host ? KG_NKI_OTHER_HOST_RESULT : KG_NKI_RESULT_SCHEMA, arena);
    }
}

static void check_results(struct kg_nki_family *family, const char *version, struct kg_arena *arena)
{
    const char *folder = kg_path_join(family->arena, version, "results");
    struct kg_nki_files files = kg_nki_files_below(family, folder);

    for (struct kg_nki_file *file = files.first; file < files.end; file++) {
        if (file->entry.kind != KG_FOLDER)
            check_result(family, file, kg_path_below(folder, file->entry.name), arena);
    }
}

static void check_content(struct kg_nki_family *family, const char *folder,
                          struct kg_nki_file *manifest_file, struct kg_arena *arena)
{
    struct kg_nki_file *kernel = kg_nki_require_file(family, folder, "kernel.py");
    struct kg_nki_manifest manifest = {
        .family = family,
        .version = folder,
        .name = manifest_file->entry.name,
        .root = kg_nki_load_mapping(family, manifest_file, KG_NKI_KIND_MANIFEST, arena),
    };
    struct kg_python_module module;

    if (kernel && kg_nki_read_python(family, kernel, KG_PYTHON_JIT_ONLY, &module))
        manifest.kernel = &module;
    manifest.kernel_digest = kernel ? kernel->digest : NULL;
    if (manifest.root) {
        kg_nki_check_manifest(&manifest);
        kg_nki_check_deps(&manifest);
    } else {
        kg_nki_skip(family, folder, KG_NKI_MANIFEST_IDENTITY, KG_NKI_UNLISTED_DEP);
        kg_nki_skip(family, ".", KG_NKI_DUPLICATE_ORDER, KG_NKI_DUPLICATE_ORDER);
    }
}

static void skip_content(struct kg_nki_family *family, const char *folder)
{
    const char *path = kg_path_join(family->arena, family->path, folder);

    kg_nki_skip(family, folder, KG_NKI_MALFORMED, KG_NKI_MISSING_FILE);
    kg_nki_skip(family, folder, KG_NKI_PYTHON_SYNTAX, KG_NKI_UNLISTED_DEP);
    kg_nki_skip(family, ".", KG_NKI_DUPLICATE_ORDER, KG_NKI_DUPLICATE_ORDER);
    kg_check_skipped(family->check, &kg_input_rules[KG_INPUT_INVALID_YAML], path, NULL);
    kg_check_skipped(family->check, &kg_input_rules[KG_INPUT_INVALID_JSON], path, NULL);
}

void kg_nki_check_version(struct kg_nki_family *family, const char *folder)
{
    struct kg_nki_file *manifest = kg_nki_require_file(family, folder, "manifest.yaml");
    struct kg_arena documents = { 0 };

    if (!manifest) {
        skip_content(family, folder);
        return;
    }
    check_content(family, folder, manifest, &documents);
    check_results(family, folder, &documents);
    kg_arena_free(&documents);
}
