/* The reference of rules, made from the checkers' tables. */
#include "server/pages/private.h"
#include "validators/engine/model/checker.h"

static void write_rules(const struct kg_view *view, const char *owner, const struct kg_rule *rule)
{
    kg_markup(view->out, "<div class='card prose rules stacked'>");
    kg_html_table_begin(view->out, kg_arena_printf(view->arena, "Rules of %s", owner),
                        "Rule|Severity|Meaning and remedy");
    for (; rule->id; rule++) {
        kg_markup(view->out, "<tr id='%s'><td><code>%s</code></td><td>", rule->id, rule->id);
        kg_html_badge(view->out, rule->severity == KG_ERROR ? KG_TONE_BAD : KG_TONE_WARNING,
                      kg_severity_name(rule->severity));
        kg_markup(view->out, "<span class='second'>%s</span></td><td>",
                  rule->extra        ? "extra"
                  : rule->unwaivable ? "no waivers"
                                     : "");
        kg_html_prose(view->out, rule->summary);
        kg_markup(view->out, "<span class='second'>");
        kg_html_prose(view->out, rule->remedy);
        kg_markup(view->out, "</span></td></tr>\n");
    }
    kg_html_table_end(view->out);
    kg_markup(view->out, "</div>");
}

struct kg_reply kg_pages_rules(struct kg_request *req)
{
    struct kg_view view = kg_view_begin(req, "/rules", "Rules");
    struct kg_rule_sets sets = kg_checker_rule_sets(NULL, req->arena);

    kg_view_heading(&view, "Rules",
                    "An extra rule goes beyond upstream’s script. The options extra-checks and "
                    "rule-severity change these severities.");
    kg_markup(view.out, "<div class='toolbar'><nav class='tabs' aria-label='Checkers'>");
    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++)
        kg_markup(view.out, "<a href='#%s'>%s</a>", (*checker)->name, (*checker)->name);
    kg_markup(view.out, "</nav></div>");
    for (const struct kg_rule_set *set = sets.items; set < sets.items + sets.count; set++) {
        if (set->checker)
            kg_markup(view.out,
                      "<div class='section'><h2 id='%s'>%s</h2><p class='note'>%s</p></div>",
                      set->title, set->title, set->checker->summary);
        else
            kg_markup(view.out, "<h2>Rules of %s</h2>", set->title);
        write_rules(&view, set->title, set->rules);
    }
    return kg_view_end(&view);
}
