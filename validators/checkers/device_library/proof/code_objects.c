#include "validators/checkers/device_library/arch.h"
#include "validators/checkers/device_library/proof/private.h"

static void check_launch_limits(struct kg_library *library, struct kg_library_file *file,
                                const struct kg_device_code *code)
{
    uint32_t limit = kg_arch_lds_bytes(code), most = 0;
    const char *gpu = kg_arch_target(code);
    size_t too_large = 0, narrow = 0;

    for (size_t i = 0; i < code->kernels.count; i++) {
        const struct kg_kernel *kernel = &code->kernels.items[i];
        too_large += limit && kernel->lds_bytes > limit;
        most = kernel->lds_bytes > most ? kernel->lds_bytes : most;
        narrow += kernel->wavefront == 32;
    }
    if (too_large > 0)
        KG_PROOF_REPORT(library, file, KG_LIBRARY_LDS_SIZE, too_large,
                        "%zu kernel%s will fail to launch, asking for up to %u bytes of LDS where "
                        "%s has %u: %s",
                        too_large, kg_text_plural(too_large), most, gpu, limit, code->most_lds);
    if (narrow > 0 && kg_arch_lacks_wave32(code))
        KG_PROOF_REPORT(library, file, KG_LIBRARY_WAVEFRONT_SIZE, narrow,
                        "%s%s has only wavefronts of 64, so it cannot run a kernel for 32: %s",
                        kg_library_first_of(library, narrow), gpu, code->first_wave32);
}

static void check_entry(struct kg_library *library, struct kg_library_file *file,
                        const struct kg_device_code *code)
{
    if (code->stripped)
        KG_PROOF_REPORT(library, file, KG_LIBRARY_STRIPPED, 1,
                        "it has no .symtab with its .strtab, so it will not load; %s",
                        kg_library_without(library, file));
    if (!(code->xnack & kg_arch_modes_in(file->name)))
        KG_PROOF_REPORT(library, file, KG_LIBRARY_XNACK, 1,
                        "its code is for %s, so it will not load on %s in mode %s",
                        kg_arch_mode_name(code->xnack), kg_library_gpus_of(library, file),
                        kg_arch_mode_name(kg_arch_modes_in(file->name)));
    check_launch_limits(library, file, code);
    /* The runtime makes up the names of these kernels, so only their absence can be seen. */
    if ((kg_text_starts_with(file->name, KG_HELPERS_PREFIX) ||
         kg_text_starts_with(file->name, KG_TRANSFORM_PREFIX)) &&
        !kg_device_code_has_kernels(code))
        KG_PROOF_REPORT(library, file, KG_LIBRARY_MISSING_KERNEL, 1,
                        "it holds no kernel, so on %s each launch from it will fail with \"named "
                        "symbol not found\"",
                        kg_library_gpus_of(library, file));
}

static void check_file(struct kg_library *library, struct kg_library_file *file)
{
    const struct kg_code_object *object = &file->content.code;
    const char *arch = file->expected.arch;

    if (arch && !kg_arch_is_served(arch, object))
        KG_PROOF_REPORT(library, file, KG_LIBRARY_GENERIC, 1,
                        "its code is for %s, which will not load on %s",
                        kg_arch_describe(object, library->check->arena), arch);
    for (size_t i = 0; i < object->count; i++) {
        const char *target = kg_arch_target(&object->items[i]);
        if (arch ? kg_arch_runs(arch, object, i)
                 : !target || kg_library_selected_modes(library, target))
            check_entry(library, file, &object->items[i]);
    }
}

/* The xnack modes that some variant serves. It is 0 when one of them is absent or at fault. */
static unsigned modes_served(const struct kg_library_code *code, const char *arch)
{
    unsigned modes = 0;

    for (size_t i = 0; i < KG_VARIANTS; i++) {
        const struct kg_library_file *file = code->variants[i];
        if (file && (!file->sound || file->reported))
            return 0;
        for (size_t j = 0; file && j < file->content.code.count; j++) {
            if (kg_arch_runs(arch, &file->content.code, j))
                modes |= file->content.code.items[j].xnack;
        }
    }
    return modes;
}

/* The finding is about the file without a variant if there is one, else the variant that is lost.
 */
static void report_lost_mode(struct kg_library *library, const struct kg_library_arch *arch,
                             const struct kg_library_code *code, unsigned mode,
                             const char *why_needed)
{
    struct kg_arena *arena = library->check->arena;
    struct kg_library_file *plain = code->variants[KG_VARIANTS - 1];
    const char *message =
        kg_arena_printf(arena, "on %s in mode %s these kernels will not be found, though %s",
                        arch->name, kg_arch_mode_name(mode), why_needed);
    const char *suffix = kg_arena_printf(arena, "-%s%s", kg_arch_mode_name(mode), code->extension);

    if (plain)
        KG_PROOF_REPORT(library, plain, KG_LIBRARY_XNACK, 1, "%s", message);
    else
        KG_PROOF_REPORT_MISSING(library, kg_library_path(library, arch->folder, code->stem, suffix),
                                KG_LIBRARY_XNACK, 1, "%s", message);
}

static const char *though(const struct kg_library *library, const char *other)
{
    return kg_arena_printf(library->check->arena, "%s serves that mode", other);
}

static void compare_modes(struct kg_library *library, const struct kg_catalog_use *use,
                          enum kg_origin origin)
{
    const struct kg_library_arch *arch = use->arch;
    struct kg_library_code helpers = kg_lookup_helpers(library, arch);
    struct kg_library_code code = kg_lookup_code(library, use, origin);
    unsigned of_helpers = modes_served(&helpers, arch->name);
    unsigned of_code = modes_served(&code, arch->name);

    if (!of_helpers || !of_code) {
        kg_library_skip(library, KG_LIBRARY_XNACK, arch->folder->path);
        return;
    }
    unsigned lost = of_helpers & ~of_code & arch->folder->xnack &
                    kg_library_selected_modes(library, arch->name);
    if (lost)
        report_lost_mode(library, arch, &code, lost, though(library, helpers.stem));
    /* Code for any mode beside helpers for one is normal. A file built just for the other is not.
     */
    for (size_t i = 0; i < KG_VARIANTS; i++) {
        unsigned mode = kg_library_variants[i].xnack;
        if (code.variants[i] && mode & arch->folder->xnack && !(mode & of_helpers))
            report_lost_mode(library, arch, &helpers, mode,
                             though(library, code.variants[i]->name));
    }
}

/* The helper kernels stand for all, since compare_modes holds the rest against them. */
static void require_mode(struct kg_library *library, const struct kg_library_arch *arch,
                         unsigned mode, const char *why_needed)
{
    struct kg_library_code helpers = kg_lookup_helpers(library, arch);
    unsigned modes = modes_served(&helpers, arch->name);

    if (mode != KG_XNACK_ANY && modes && !(modes & mode))
        report_lost_mode(library, arch, &helpers, mode, why_needed);
}

/* A folder for a mode comes before one for the architecture, and that before the flat files. */
static int search_order(const struct kg_library_arch *arch)
{
    return arch->folder->xnack != KG_XNACK_ANY ? 0 : arch->folder->searched_for ? 1 : 2;
}

void kg_prove_demanded_modes(struct kg_library *library)
{
    struct kg_gpus demands = kg_library_demands(library);

    for (size_t place = 0; place < demands.count; place++) {
        const struct kg_gpu *gpu = &demands.items[place];
        const struct kg_library_arch *first = NULL;
        for (size_t i = 0; i < library->folders.count; i++) {
            const struct kg_library_folder *folder = library->folders.items[i];
            for (size_t j = 0; j < folder->archs.count && folder->xnack & gpu->xnack; j++) {
                const struct kg_library_arch *arch = folder->archs.items[j];
                if (kg_arch_overlaps(arch->name, gpu->arch) &&
                    (!first || search_order(arch) < search_order(first)))
                    first = arch;
            }
        }
        if (first)
            require_mode(
                library, first, gpu->xnack,
                kg_arena_printf(library->check->arena, "%s lists %s", gpu->option, gpu->text));
    }
}

void kg_prove_code_objects(struct kg_library *library, struct kg_library_folder *folder)
{
    for (size_t i = 0; i < folder->files.count; i++) {
        struct kg_library_file *file = folder->files.items[i];
        if (file->sound && file->expected.kind == KG_CONTENT_CODE_OBJECT)
            check_file(library, file);
    }
    for (size_t i = 0; i < folder->archs.count; i++) {
        const struct kg_catalog_uses *uses = &folder->archs.items[i]->uses;
        require_mode(library, folder->archs.items[i], folder->xnack, "the folder is for that mode");
        for (size_t j = 0; j < uses->count; j++) {
            for (enum kg_origin origin = KG_ORIGIN_ASSEMBLY; origin <= KG_ORIGIN_SOURCE; origin++) {
                if (uses->items[j].catalog && kg_use_count(&uses->items[j], origin) > 0)
                    compare_modes(library, &uses->items[j], origin);
            }
        }
    }
}
