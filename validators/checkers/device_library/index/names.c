/* Compares the names in the library's folder with the index: upstream's three questions. */
#include "validators/checkers/device_library/index/private.h"
#include "validators/checkers/device_library/model/lookup.h"

static bool is_lazy_file(const char *name)
{
    return kg_text_ends_with(name, ".dat") && strstr(name, "_lazy_");
}

/* A kind of file that each listed library has one of. */
struct file_kind {
    const char *suffix;
    bool tuned_only;
    enum kg_index_rule missing, extra;
};

static bool needs(const struct kg_listed_library *listed, const struct file_kind *file_kind)
{
    return listed && !(file_kind->tuned_only && kg_library_is_fallback(listed->name));
}

static bool match(struct kg_indexed_library *library, const struct file_kind *file_kind)
{
    struct kg_check *check = library->model.check;
    bool matched = true;

    for (size_t i = 0; i < library->listing.libraries.count; i++) {
        const struct kg_listed_library *listed = library->listing.libraries.items[i];
        const char *name = kg_arena_printf(check->arena, "%s%s", listed->name, file_kind->suffix);
        if (!needs(listed, file_kind) ||
            (kg_library_find(library->top, name, "") && !is_lazy_file(name)))
            continue;
        kg_library_report_missing(
            &library->model, name, &kg_index_rules[file_kind->missing], 1,
            "line %u of the index lists %s; on %s each problem that needs it will fail",
            listed->line, is_lazy_file(name) ? "a lazy master as a library" : "this library",
            listed->arch);
        matched = false;
    }
    for (size_t i = 0; i < library->top->files.count; i++) {
        const char *name = library->top->files.items[i]->name;
        const char *stem = kg_library_stem(check->arena, name, file_kind->suffix);
        if (!stem || is_lazy_file(name))
            continue;
        const struct kg_listed_library *listed = kg_map_get(&library->listing.by_name, stem);
        if (needs(listed, file_kind) ||
            (!listed && kg_map_get(&library->listing.of_other_gpus, stem)))
            continue;
        KG_INDEX_REPORT(check, file_kind->extra, name, "%s",
                        listed ? "a fallback library's code belongs in .hsaco files"
                               : "no row of the index has this library");
        matched = false;
    }
    return matched;
}

bool kg_index_match_metadata(struct kg_indexed_library *library)
{
    return match(library, &(struct file_kind){ ".dat", false, KG_INDEX_MISSING_METADATA,
                                               KG_INDEX_EXTRA_METADATA });
}

bool kg_index_match_code_objects(struct kg_indexed_library *library)
{
    return match(library, &(struct file_kind){ ".co", true, KG_INDEX_MISSING_CODE_OBJECT,
                                               KG_INDEX_EXTRA_CODE_OBJECT });
}

static const char *master_name(struct kg_arena *arena, const char *arch)
{
    return kg_arena_printf(arena, KG_LAZY_MASTER_PREFIX "%s.dat", arch);
}

/* Upstream only counts masters, so a wrong name is an error only if the count is wrong too.
 * Either way it is the same fault, and the other rule's silence is no fix. */
static void report_master(struct kg_library *model, bool counts_agree, enum kg_index_rule rule,
                          const char *name, const char *message)
{
    kg_library_report_missing(model, name,
                              &kg_index_rules[counts_agree ? KG_INDEX_LAZY_LIBRARY_NAME : rule], 1,
                              "%s", message);
    kg_check_skipped(model->check,
                     &kg_index_rules[counts_agree ? rule : KG_INDEX_LAZY_LIBRARY_NAME], name, NULL);
}

bool kg_index_match_lazy_count(struct kg_indexed_library *library)
{
    struct kg_check *check = library->model.check;
    const struct kg_texts *archs = &library->listing.archs;
    struct kg_texts lazy = { 0 };
    struct kg_map wanted = { 0 };

    for (size_t i = 0; i < library->top->files.count; i++) {
        if (is_lazy_file(library->top->files.items[i]->name))
            KG_PUSH(check->arena, &lazy, library->top->files.items[i]->name);
    }
    bool agree = lazy.count == archs->count;
    for (size_t i = 0; i < archs->count; i++) {
        const char *name = master_name(check->arena, archs->items[i]);
        kg_map_add(&wanted, check->arena, name);
        if (kg_library_find(library->top, name, ""))
            continue;
        kg_lookup_skip(&library->model, NULL);
        report_master(&library->model, agree, KG_INDEX_MISSING_LAZY_LIBRARY, name,
                      "the index has rows for this architecture, but its master is missing, so the "
                      "runtime will fail to start there");
    }
    for (size_t i = 0; i < lazy.count; i++) {
        if (!kg_map_get(&wanted, lazy.items[i]))
            report_master(&library->model, agree, KG_INDEX_EXTRA_LAZY_LIBRARY, lazy.items[i],
                          "it is not the master of an architecture in the index");
    }
    return agree;
}

void kg_index_require_archs(struct kg_library *model)
{
    struct kg_check *check = model->check;
    struct kg_gpus demands = kg_library_demands(model);
    struct kg_map reported = { 0 };

    if (demands.count == 0)
        kg_check_skipped(check, &kg_index_rules[KG_INDEX_MISSING_ARCH], NULL, NULL);
    for (size_t i = 0; i < demands.count; i++) {
        const struct kg_gpu *gpu = &demands.items[i];
        bool is_served = false;
        for (size_t j = 0; j < model->folders.count; j++)
            is_served = is_served || kg_lookup_serves(model->folders.items[j], gpu);
        if (is_served)
            continue;
        kg_lookup_skip(model, NULL);
        if (kg_map_add(&reported, check->arena, gpu->arch))
            KG_INDEX_REPORT(
                check, KG_INDEX_MISSING_ARCH, master_name(check->arena, gpu->arch),
                "%s names %s, which has no master, so there the runtime will fail to start",
                gpu->option, gpu->text);
    }
}
