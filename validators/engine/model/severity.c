#include "validators/engine/model/severity.h"

#include <string.h>

#include "validators/base/map.h"

struct choice {
    const struct kg_rule *rule;
    enum kg_severity severity;
};

struct choices {
    struct choice *items;
    size_t count, capacity;
};

struct kg_severities {
    struct kg_arena *arena;
    struct choices choices; /* the first for a rule counts */
    bool extras_keep_their_own, from_command;
    enum kg_severity of_extras;
};

static enum kg_result read_choice(const char *text, struct kg_arena *arena, struct choice *choice,
                                  struct kg_error *err)
{
    struct kg_texts sides = kg_text_split(arena, text, ":");

    if (sides.count == 2)
        *choice =
            (struct choice){ kg_checker_rule(sides.items[0]), kg_severity_named(sides.items[1]) };
    if (sides.count != 2 || strcmp(kg_severity_name(choice->severity), sides.items[1]) != 0)
        return kg_error_set(err, "expected RULE:error, RULE:warning or RULE:off, with commas");
    if (!choice->rule)
        return kg_error_set(err, "there is no rule '%.100s'; see `kernelgate rules`",
                            sides.items[0]);
    return KG_OK;
}

/* Of two choices for one rule, the later is kept. */
static enum kg_result read_choices(const char *value, struct kg_arena *arena,
                                   struct choices *choices, struct kg_error *err)
{
    struct kg_texts list = kg_text_split(arena, value ? value : "", ",");
    struct kg_map seen = { 0 };

    for (size_t i = list.count; i-- > 0;) {
        struct choice choice = { 0 };
        if (read_choice(list.items[i], arena, &choice, err) != KG_OK)
            return KG_FAILED;
        if (choice.rule && kg_map_add(&seen, arena, choice.rule->id))
            KG_PUSH(arena, choices, choice);
    }
    return KG_OK;
}

static const char *normalise_choices(const char *value, struct kg_arena *arena,
                                     struct kg_error *err)
{
    struct choices choices = { 0 };
    struct kg_texts texts = { 0 };

    if (read_choices(value, arena, &choices, err) != KG_OK)
        return NULL;
    for (size_t i = 0; i < choices.count; i++)
        KG_PUSH(arena, &texts,
                kg_arena_printf(arena, "%s:%s", choices.items[i].rule->id,
                                kg_severity_name(choices.items[i].severity)));
    kg_text_sort_unique(&texts);
    return kg_text_join(arena, &texts, ",");
}

enum { EXTRA_CHECKS, RULE_SEVERITY };

const struct kg_option kg_severity_options[] = {
    [EXTRA_CHECKS] = { "extra-checks", KG_OPTION_CHOICE,
                       .help = "Severity of the rules that go beyond upstream's script: each its "
                               "own, or "
                               "one for all. With warn, the exit status is upstream's.",
                       .value_name = "default|warn|error|off", .default_value = "default" },
    [RULE_SEVERITY] = { "rule-severity", KG_OPTION_TEXT,
                        .help = "Set single rules to error, warning or off, over extra-checks.",
                        .value_name = "RULE:SEVERITY,...", .normalise = normalise_choices },
    { 0 },
};

static const char *given(const struct kg_settings *settings, size_t option)
{
    return kg_settings_value(settings, kg_severity_options[option].name);
}

enum kg_result kg_severity_validate_request(const struct kg_settings *settings,
                                            struct kg_error *err)
{
    struct kg_arena arena = { 0 };
    struct choices choices = { 0 };
    enum kg_result result = read_choices(given(settings, RULE_SEVERITY), &arena, &choices, err);

    for (size_t i = 0; i < choices.count && result == KG_OK; i++) {
        const struct kg_rule *rule = choices.items[i].rule;
        if (rule->unwaivable && choices.items[i].severity < rule->severity)
            result = kg_error_set(
                err, "rule-severity can lower %s only in a local `kernelgate check`", rule->id);
    }
    kg_arena_free(&arena);
    return result;
}

struct kg_severities *kg_severities_new(const struct kg_settings *settings, bool from_command,
                                        struct kg_arena *arena)
{
    struct kg_severities *severities = kg_arena_alloc(arena, 1, sizeof *severities);
    const char *extras = given(settings, EXTRA_CHECKS);
    struct kg_error unused;

    *severities = (struct kg_severities){
        .arena = arena,
        .extras_keep_their_own = !extras || strcmp(extras, "default") == 0,
        .from_command = from_command,
        .of_extras = kg_text_equal(extras, "warn") ? KG_WARNING : kg_severity_named(extras),
    };
    read_choices(given(settings, RULE_SEVERITY), arena, &severities->choices, &unused);
    return severities;
}

enum kg_severity kg_severities_get(const struct kg_severities *severities,
                                   const struct kg_rule *rule, bool extra, bool grave)
{
    for (size_t i = 0; i < severities->choices.count; i++) {
        if (severities->choices.items[i].rule == rule)
            return severities->choices.items[i].severity;
    }
    if (severities->extras_keep_their_own || !(extra || rule->extra))
        return grave ? KG_ERROR : rule->severity;
    /* A request to the daemon must not be able to hide a leak altogether. */
    if (severities->of_extras == KG_OFF && rule->unwaivable && !severities->from_command)
        return KG_WARNING;
    return severities->of_extras;
}

void kg_severities_set(struct kg_severities *severities, const struct kg_rule *rule,
                       enum kg_severity severity)
{
    KG_PUSH(severities->arena, &severities->choices, (struct choice){ rule, severity });
}
