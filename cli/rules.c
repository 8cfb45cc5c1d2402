/* kernelgate rules: the rule tables, for a terminal. */
#include <string.h>

#include "cli/private.h"
#include "validators/engine/model/checker.h"

static const char usage[] = "Usage: kernelgate rules [RULE|CHECKER]\n"
                            "Lists every rule or one checker's, or explains one rule.\n";

static void list_rules(const char *heading, const struct kg_rule *rules, struct kg_buffer *out)
{
    kg_buffer_printf(out, "%s%s\n", out->length ? "\n" : "", heading);
    for (const struct kg_rule *rule = rules; rule->id; rule++)
        kg_buffer_printf(out, "  %-36s %-8s %s\n", rule->id, kg_severity_name(rule->severity),
                         rule->summary);
}

static void explain_rule(const struct kg_rule *rule, struct kg_buffer *out)
{
    kg_buffer_printf(out, "%s (%s%s)\n%s\nRemedy: %s\n", rule->id, kg_severity_name(rule->severity),
                     rule->extra ? "; an extra rule, so --extra-checks can change it" : "",
                     rule->summary, rule->remedy);
}

enum kg_exit kg_command_rules(int argc, char **argv, struct kg_arena *arena)
{
    const char *name = argc > 1 ? argv[1] : NULL;
    const struct kg_checker *only = kg_checker_named(name);
    const struct kg_rule *rule = name ? kg_checker_rule(name) : NULL;
    struct kg_buffer text = { 0 };

    if (argc > 2)
        return kg_terminal_complain("rules takes one rule or checker at most");
    if (kg_text_equal(name, "--help") || kg_text_equal(name, "-h")) {
        kg_buffer_puts(&text, usage);
    } else if (rule) {
        explain_rule(rule, &text);
    } else if (name && !only) {
        return kg_terminal_complain("no rule or checker is called '%s'; see `kernelgate rules`",
                                    name);
    } else {
        struct kg_rule_sets sets = kg_checker_rule_sets(only, arena);
        for (size_t i = 0; i < sets.count; i++)
            list_rules(sets.items[i].title, sets.items[i].rules, &text);
    }
    return kg_terminal_write(&text, NULL);
}
