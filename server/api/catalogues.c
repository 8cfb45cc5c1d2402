/* The short lists: checkers and rules. Here a cursor is a position. */
#include "server/routes.h"
#include "validators/engine/model/checker_options.h"

/* Takes the reference. Without `limit` the list is whole, up to the usual maximum. */
static struct kg_reply reply_with_page(struct kg_request *req, json_t *all)
{
    size_t start = (size_t)kg_request_page(req).cursor[0];
    size_t end = start + (size_t)kg_request_integer(req, "limit", KG_MAX_LIMIT);
    bool more = end < json_array_size(all);
    json_t *items = json_array();

    for (size_t i = start; i < end && i < json_array_size(all); i++)
        json_array_append(items, json_array_get(all, i));
    json_decref(all);
    return kg_reply_list(items, more ? kg_cursor_format(req->arena, (int64_t)end, 0) : NULL);
}

static const char *kind_name(const struct kg_option *option)
{
    switch (option->kind) {
    case KG_OPTION_BOOLEAN:
        return "boolean";
    case KG_OPTION_CHOICE:
        return "choice";
    case KG_OPTION_PATH:
        return "path";
    default:
        return "text";
    }
}

static json_t *options_to_json(const struct kg_option *option)
{
    json_t *options = json_array();

    for (; option->name; option++)
        json_array_append_new(options,
                              json_pack("{ss ss ss? ss sb}", "name", option->name, "kind",
                                        kind_name(option), "default", option->default_value, "help",
                                        option->help, "narrows", option->narrows));
    return options;
}

static struct kg_reply list_checkers(struct kg_request *req)
{
    json_t *all = json_array();

    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++)
        json_array_append_new(
            all, json_pack("{ss ss so}", "name", (*checker)->name, "summary", (*checker)->summary,
                           "options", options_to_json(kg_checker_options(*checker, req->arena))));
    return reply_with_page(req, all);
}

static void append_rules(json_t *all, const char *checker, const struct kg_rule *rule)
{
    for (; rule->id; rule++)
        json_array_append_new(all, json_pack("{ss ss? ss ss ss sb sb}", "id", rule->id, "checker",
                                             checker, "severity", kg_severity_name(rule->severity),
                                             "summary", rule->summary, "remedy", rule->remedy,
                                             "extra", rule->extra, "waivable", !rule->unwaivable));
}

static struct kg_reply list_rules(struct kg_request *req)
{
    struct kg_rule_sets sets = kg_checker_rule_sets(NULL, req->arena);
    json_t *all = json_array();

    for (const struct kg_rule_set *set = sets.items; set < sets.items + sets.count; set++)
        append_rules(all, set->checker ? set->checker->name : NULL, set->rules);
    return reply_with_page(req, all);
}

static const struct kg_option parameters[] = {
    { "limit", KG_OPTION_INTEGER, "Most items. Default: 1000.", .min = 1, .max = KG_MAX_LIMIT },
    KG_CURSOR_PARAMETER,
    { 0 },
};

const struct kg_route kg_catalogue_routes[] = {
    { "GET", KG_API "/checkers", KG_READ, "List checkers and their options", parameters,
      .answers = { { 200, "Checker", "In the order that `auto` tries them.", true } },
      .handle = list_checkers },
    { "GET", KG_API "/rules", KG_READ, "List rules", parameters,
      .answers = { { 200, "Rule", "By checker.", true } }, .handle = list_rules },
    { 0 },
};
