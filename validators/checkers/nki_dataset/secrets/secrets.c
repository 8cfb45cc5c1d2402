#include "validators/checkers/nki_dataset/secrets/secrets.h"

#include <stdlib.h>
#include <string.h>

#include "validators/base/path.h"
#include "validators/checkers/nki_dataset/root.h"
#include "validators/checkers/nki_dataset/secrets/config.h"
#include "validators/checkers/nki_dataset/secrets/private.h"

struct loader {
    struct kg_check *check;
    struct kg_nki_secrets *secrets;
    struct kg_error *err;
    bool failed;
};

/* The operator's or the request's config and registry; either may be NULL. A NULL rule makes a
 * fault fail the run. */
struct source {
    const struct kg_tree *config, *registry;
    const char *config_label, *registry_label;
    bool trusted;
    const struct kg_rule *if_unreadable, *if_bad_pattern, *if_bad_registry_line;
};

static const char *describe(struct kg_arena *arena, const struct kg_nki_config_fault *fault)
{
    const struct kg_nki_origin *origin = &fault->origin;

    return origin->line ? kg_arena_printf(arena, "%s, line %u: %s", origin->label, origin->line,
                                          fault->problem)
                        : kg_arena_printf(arena, "%s: %s", origin->label, fault->problem);
}

/* Nothing is reported yet, because the mask is not whole until every source has been read. */
static void note_fault(struct loader *loader, const struct kg_rule *rule,
                       struct kg_nki_origin origin, const char *problem)
{
    struct kg_arena *arena = &loader->secrets->arena;
    struct kg_nki_config_fault fault = { rule, origin, kg_arena_strdup(arena, problem) };

    if (rule)
        KG_PUSH(arena, &loader->secrets->faults, fault);
    else if (!loader->failed)
        kg_error_set(loader->err, "%s", describe(arena, &fault));
    loader->failed |= !rule;
}

static const char *absolute_path(const struct kg_tree *place, struct kg_arena *arena)
{
    return kg_path_normalise(arena, kg_path_join(arena, place->boundary, place->path));
}

static void add_pattern(struct loader *loader, const char *pattern, struct kg_nki_origin origin,
                        bool is_from_registry, const struct kg_rule *if_bad)
{
    struct kg_nki_secrets *secrets = loader->secrets;
    struct kg_error err;
    struct kg_regex *regex = kg_regex_new(pattern, strlen(pattern), &err);

    if (regex)
        KG_PUSH(&secrets->arena, &secrets->confidential,
                (struct kg_nki_pattern){
                    .regex = regex, .origin = origin, .is_from_registry = is_from_registry });
    else
        note_fault(
            loader, if_bad, origin,
            kg_arena_printf(&secrets->arena, "the pattern does not compile: %s", err.message));
}

static void add_registry(struct loader *loader, const struct kg_tree *folder,
                         struct kg_nki_origin origin, const struct kg_rule *if_bad)
{
    struct kg_arena *arena = &loader->secrets->arena;
    struct kg_texts patterns = { 0 };
    struct kg_error err;

    if (!folder || kg_tree_kind(folder, ".") != KG_FOLDER)
        note_fault(loader, if_bad, origin, "there is no such registry folder");
    else if (kg_nki_registry_read(folder, arena, &patterns, &err) != KG_OK)
        note_fault(loader, if_bad, origin,
                   kg_arena_printf(arena, "cannot read the registry: %s", err.message));
    /* A registry that is the target itself must not exempt the dataset's README. */
    if (folder &&
        strcmp(absolute_path(folder, arena), absolute_path(&loader->check->target, arena)) != 0)
        kg_map_add(&loader->secrets->registries, arena, absolute_path(folder, arena));
    for (size_t i = 0; i < patterns.count; i++)
        add_pattern(loader, patterns.items[i], origin, true,
                    if_bad ? &kg_nki_rules[KG_NKI_BAD_HYGIENE_CONFIG] : NULL);
}

static void add_config(struct loader *loader, const struct source *source)
{
    struct kg_arena *arena = &loader->secrets->arena;
    struct kg_nki_origin origin = { kg_nki_path_of(loader->check, source->config),
                                    source->config_label, 0 };
    struct kg_nki_config config;
    struct kg_tree registry;
    struct kg_error err;

    kg_map_add(&loader->secrets->configs, arena, absolute_path(source->config, arena));
    if (kg_nki_config_read(source->config, arena, &config, &err) != KG_OK)
        note_fault(loader, source->if_unreadable, origin, err.message);
    for (size_t i = 0; i < config.lines.count; i++) {
        origin.line = config.lines.items[i].number;
        add_pattern(loader, config.lines.items[i].pattern, origin, false, source->if_bad_pattern);
    }
    if (config.registry && !source->registry) {
        bool inside =
            kg_nki_config_registry(&config, source->config, source->trusted, arena, &registry);
        add_registry(loader, inside ? &registry : NULL,
                     (struct kg_nki_origin){ ".", source->config_label, config.registry_line },
                     source->if_bad_registry_line);
    }
}

static void add_source(struct loader *loader, const struct source *source)
{
    if (source->config)
        add_config(loader, source);
    if (source->registry)
        add_registry(loader, source->registry,
                     (struct kg_nki_origin){ ".", source->registry_label, 0 }, NULL);
}

static const struct kg_tree *place_of(const struct kg_settings *settings, const char *name)
{
    const struct kg_setting *setting = kg_settings_find(settings, name);
    return setting ? &setting->place : NULL;
}

static void add_sources(struct loader *loader, const struct kg_tree *root)
{
    const struct kg_job *job = loader->check->job;
    struct kg_tree own_config = kg_tree_at(root, &loader->secrets->arena, KG_NKI_HYGIENE_FILE);
    struct source operators = { .config = place_of(&job->operator_settings, "hygiene-file"),
                                .registry = place_of(&job->operator_settings, "registry-dir"),
                                .config_label = "the server's hygiene-file",
                                .registry_label = "the server's registry-dir",
                                .trusted = true };
    struct source requests = { .config = place_of(&loader->check->task->settings, "hygiene-file"),
                               .registry = place_of(&loader->check->task->settings, "registry-dir"),
                               .config_label = "hygiene-file",
                               .registry_label = "registry-dir",
                               .trusted = job->from_command,
                               .if_bad_registry_line = &kg_nki_rules[KG_NKI_REGISTRY_UNAVAILABLE] };

    if (!requests.config && kg_tree_has_entry(&own_config, ".") &&
        kg_tree_kind(root, ".") == KG_FOLDER && kg_tree_kind(&own_config, ".") != KG_FOLDER) {
        requests.config = &own_config;
        requests.config_label = KG_NKI_HYGIENE_FILE;
        requests.trusted = false;
        requests.if_unreadable = &kg_input_rules[KG_INPUT_UNREADABLE];
        requests.if_bad_pattern = &kg_nki_rules[KG_NKI_BAD_HYGIENE_CONFIG];
    }
    add_source(loader, &operators);
    add_source(loader, &requests);
}

void kg_nki_secrets_free(struct kg_nki_secrets *secrets)
{
    for (size_t i = 0; i < KG_NKI_IDENTIFIER_KINDS; i++)
        kg_regex_free(secrets->identifiers[i]);
    for (size_t i = 0; i < secrets->confidential.count; i++)
        kg_regex_free(secrets->confidential.items[i].regex);
    kg_regex_free(secrets->account_words);
    kg_regex_free(secrets->key_material);
    kg_arena_free(&secrets->arena);
    free(secrets);
}

enum kg_result kg_nki_secrets_load(struct kg_check *check, const struct kg_tree *root,
                                   struct kg_nki_secrets **loaded, struct kg_error *err)
{
    struct kg_nki_secrets *secrets = *loaded = kg_memory_alloc(1, sizeof *secrets);
    struct loader loader = { .check = check, .secrets = secrets, .err = err };

    for (size_t i = 0; i < KG_NKI_IDENTIFIER_KINDS; i++) {
        const char *pattern = kg_nki_identifiers[i].pattern;
        secrets->identifiers[i] = kg_regex_new(pattern, strlen(pattern), err);
    }
    secrets->account_words = kg_regex_new(KG_NKI_ACCOUNT_WORDS, strlen(KG_NKI_ACCOUNT_WORDS), err);
    secrets->key_material = kg_regex_new(KG_NKI_KEY_MATERIAL, strlen(KG_NKI_KEY_MATERIAL), err);
    add_sources(&loader, root);
    return loader.failed ? KG_FAILED : KG_OK;
}

bool kg_nki_secrets_are_listed_in(const struct kg_nki_secrets *secrets, const struct kg_tree *file,
                                  struct kg_arena *arena)
{
    const char *path = absolute_path(file, arena);

    return kg_text_equal(kg_tree_name(file), KG_NKI_HYGIENE_FILE) ||
           kg_map_get(&secrets->configs, path) ||
           (kg_text_ends_with(path, ".md") &&
            kg_map_get(&secrets->registries, kg_path_folder(arena, path)));
}

static void report_fault(struct kg_check *check, struct kg_nki_secrets *secrets,
                         const struct kg_nki_config_fault *fault)
{
    bool is_in_target = strcmp(fault->origin.path, ".") != 0;
    struct kg_where where = { .path = fault->origin.path,
                              .line = is_in_target ? fault->origin.line : 0 };

    kg_check_report(check, fault->rule, &where, "%s",
                    is_in_target ? fault->problem : describe(&secrets->arena, fault));
}

void kg_nki_secrets_report(struct kg_check *check, struct kg_nki_secrets *secrets)
{
    for (size_t i = 0; i < secrets->confidential.count; i++) {
        const struct kg_nki_pattern *pattern = &secrets->confidential.items[i];
        if (pattern->gave_up)
            KG_PUSH(&secrets->arena, &secrets->faults,
                    (struct kg_nki_config_fault){ &kg_nki_rules[KG_NKI_BAD_HYGIENE_CONFIG],
                                                  pattern->origin,
                                                  "the pattern takes too long to match" });
    }
    for (size_t i = 0; i < secrets->faults.count; i++)
        report_fault(check, secrets, &secrets->faults.items[i]);
    if (secrets->faults.count) {
        kg_check_skipped(check, &kg_nki_rules[KG_NKI_IDENTIFIER_ELSEWHERE], NULL, NULL);
        kg_check_skipped(check, &kg_nki_rules[KG_NKI_IDENTIFIER_IN_NAME], NULL, NULL);
    }
    if (secrets->faults.count || !secrets->confidential.count)
        kg_check_skipped(check, &kg_nki_rules[KG_NKI_CONFIDENTIAL_NAME], NULL, NULL);
}
