/* The rules about the host library, whose findings stand on its file. */
#include "validators/base/path.h"
#include "validators/checkers/device_library/arch.h"
#include "validators/checkers/device_library/proof/private.h"

static struct kg_where host_at(const struct kg_library *library, const char *name, const char *gpu)
{
    struct kg_arena *arena = library->check->arena;
    const char *path = kg_path_join(arena, library->install.host_folder.path, name);

    return (struct kg_where){ kg_path_relative(arena, library->check->target.path, path),
                              .subject = gpu };
}

static bool has_gpu(struct kg_arena *arena, const struct kg_texts *gpus, const char *gpu)
{
    for (size_t i = 0; i < gpus->count; i++) {
        if (strcmp(gpus->items[i], KG_SPIRV_TARGET) == 0 ||
            kg_arch_overlaps(kg_arch_processor(arena, gpus->items[i]),
                             kg_arch_processor(arena, gpu)))
            return true;
    }
    return false;
}

static void compare_gpus(struct kg_library *library)
{
    struct kg_check *check = library->check;
    const struct kg_texts *of_host = &library->host.content.targets;
    struct kg_texts of_kernels = kg_library_arch_names(library);

    for (size_t i = 0; i < of_kernels.count; i++) {
        struct kg_where where = host_at(library, library->host.name, of_kernels.items[i]);
        if (!has_gpu(check->arena, of_host, where.subject))
            kg_check_report(
                check, &kg_library_rules[KG_LIBRARY_HOST_LACKS_GPU], &where,
                "there are kernel files for %s, but it has code only for %s; on %s each "
                "call that needs one of its own kernels will fail",
                where.subject, kg_text_join(check->arena, of_host, ", "), where.subject);
    }
    for (size_t i = 0; i < of_host->count; i++) {
        struct kg_where where = host_at(library, library->host.name, of_host->items[i]);
        if (strcmp(where.subject, KG_SPIRV_TARGET) != 0 &&
            kg_library_selected_modes(library, where.subject) &&
            !has_gpu(check->arena, &of_kernels, where.subject))
            kg_check_report(check, &kg_library_rules[KG_LIBRARY_HOST_EXTRA_GPU], &where,
                            "it has code for %s, but there are no kernel files for it; on %s the "
                            "first matrix product will fail or abort",
                            where.subject, where.subject);
    }
}

static void require_kernel_folders(struct kg_library *library)
{
    struct kg_check *check = library->check;
    struct kg_texts names =
        kg_install_hosts_without_kernels(&library->install, check->task, check->arena);

    for (size_t i = 0; i < names.count; i++) {
        struct kg_where where = host_at(library, names.items[i], NULL);
        const char *product = names.items[i] + strlen("lib");
        kg_check_report(check, &kg_library_rules[KG_LIBRARY_HOST_WITHOUT_KERNELS], &where,
                        "%s has its kernel files here, but there is no %.*s/library; on every GPU "
                        "the first matrix product will fail",
                        library->install.product, (int)strcspn(product, "."), product);
    }
}

void kg_prove_host(struct kg_library *library)
{
    struct kg_check *check = library->check;
    const struct kg_host *host = &library->host;
    const struct kg_faults *refusals = &library->host_refusals;

    if (kg_check_has_extras(check))
        require_kernel_folders(library);
    if (!host->name)
        kg_library_skip(library, KG_LIBRARY_BAD_HOST, NULL);
    if (!host->has_loader)
        kg_library_skip(library, KG_LIBRARY_HOST_RELEASE, NULL);
    if (host->damage || host->content.targets.count == 0) {
        kg_library_skip(library, KG_LIBRARY_HOST_LACKS_GPU, NULL);
        kg_library_skip(library, KG_LIBRARY_HOST_EXTRA_GPU, NULL);
    } else {
        compare_gpus(library);
    }
    if (!host->name)
        return;
    struct kg_where where = host_at(library, host->name, NULL);
    where.count = refusals->count;
    if (host->damage)
        kg_check_report(check, &kg_library_rules[KG_LIBRARY_BAD_HOST], &where,
                        "%s; on every GPU a program that uses it will fail", host->damage);
    else if (refusals->count > 0)
        kg_check_report(check, &kg_library_rules[KG_LIBRARY_HOST_RELEASE], &where, "%s%s",
                        kg_library_first_of(library, refusals->count), refusals->first);
}
