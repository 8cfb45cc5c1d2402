#include <string.h>

#include "server/http/parameters.h"
#include "server/pages/private.h"
#include "server/store/history/overview.h"
#include "validators/engine/model/checker.h"

/* Longer lists of choices become a text field. */
enum { MAX_CHOICES_BYTES = 3000 };

static struct kg_pairs parameters_except(const struct kg_view *view, const char *names)
{
    const struct kg_pairs *given = &view->req->parameters;
    const char *left_out = kg_arena_printf(view->arena, " %s cursor ", names);
    struct kg_pairs kept = { 0 };

    for (size_t i = 0; i < given->count; i++) {
        if (!strstr(left_out, kg_arena_printf(view->arena, " %s ", given->items[i].name)))
            KG_PUSH(view->arena, &kept, given->items[i]);
    }
    return kept;
}

void kg_form_keep_parameters(const struct kg_view *view, const char *except)
{
    struct kg_pairs kept = parameters_except(view, except);

    for (size_t i = 0; i < kept.count; i++)
        kg_markup(view->out, "<input type='hidden' name='%s' value='%s'>", kept.items[i].name,
                  kept.items[i].value);
}

/* A link can bring a filter that has no field. Choices need no showing, since they are tabs. */
static void show_filters_without_field(const struct kg_view *view, const char *fields)
{
    struct kg_pairs unseen = parameters_except(view, fields);

    for (size_t i = 0; i < unseen.count; i++) {
        const struct kg_pair *each = &unseen.items[i];
        if (kg_option_find(view->req->route->parameters, each->name)->kind != KG_OPTION_CHOICE)
            kg_markup(view->out,
                      "<a class='button' href='%s' title='Remove this filter'>%s: %s ✕</a>",
                      KG_LINK_HERE(view->req, { each->name, NULL }), each->name,
                      kg_html_clip(view->arena, each->value, 20));
    }
}

void kg_form_filter_begin(const struct kg_view *view, const char *fields)
{
    kg_markup(view->out, "<form class='filters' action='%s'>", view->req->path);
    kg_form_keep_parameters(view, fields);
    show_filters_without_field(view, fields);
}

void kg_form_filter_end(const struct kg_view *view, const char *button)
{
    kg_markup(view->out, "<button>%s</button></form>\n", button);
}

bool kg_form_is_refused(const struct kg_view *view, const char *action)
{
    return kg_text_equal(view->req->mistake.action, action);
}

struct kg_view kg_form_post_begin(const struct kg_view *view, const char *action)
{
    struct kg_view form = *view;

    kg_markup(view->out, "<form class='padded' method='post' action='%s'>", action);
    if (kg_form_is_refused(view, action) && view->req->mistake.message) {
        form.values = &view->req->mistake.fields;
        kg_view_mistake(view);
    }
    return form;
}

void kg_form_post_end(const struct kg_view *form, const char *button)
{
    kg_markup(
        form->out,
        "<input type='hidden' name='next' value='%s'><button class='primary'>%s</button></form>",
        kg_link_asked(form->req), button);
}

const char *kg_form_value(const struct kg_view *view, const char *name)
{
    return kg_pairs_find(view->values, name);
}

static void write_input(const struct kg_view *view, const char *type, const char *name,
                        const char *label, const char *value)
{
    kg_markup(view->out, "<label>%s<input type='%s' name='%s' value='%s'></label>", label, type,
              name, value);
}

void kg_form_text(const struct kg_view *view, const char *name, const char *label)
{
    write_input(view, "text", name, label, kg_form_value(view, name));
}

void kg_form_date(const struct kg_view *view, const char *name, const char *label)
{
    const char *value = kg_form_value(view, name);
    int64_t time;

    /* A date field would drop anything but a date. */
    bool is_date = !value || (kg_clock_parse(value, &time) &&
                              kg_text_equal(value, kg_html_date(view->arena, time)));
    write_input(view, is_date ? "date" : "text", name, label, value);
}

static void write_option(const struct kg_view *view, const char *value, const char *label,
                         bool selected)
{
    kg_markup(view->out, "<option value='%s'%s>%s</option>", value, selected ? " selected" : "",
              kg_html_clip(view->arena, label, 60));
}

void kg_form_select(const struct kg_view *view, const char *name, const char *label,
                    const struct kg_texts *choices, const char *none, const char *chosen)
{
    const char *given = kg_form_value(view, name), *value = given ? given : chosen;
    bool is_listed = !value;

    if (strlen(kg_text_join(view->arena, choices, ",")) > MAX_CHOICES_BYTES) {
        write_input(view, "text", name, label, value);
        return;
    }
    kg_markup(view->out, "<label>%s<select name='%s'>", label, name);
    if (none)
        write_option(view, "", none, !value);
    for (size_t i = 0; i < choices->count; i++) {
        bool selected = kg_text_equal(choices->items[i], value);
        write_option(view, choices->items[i], choices->items[i], selected);
        is_listed |= selected;
    }
    if (!is_listed)
        write_option(view, value, value, true);
    kg_markup(view->out, "</select></label>");
}

void kg_form_choice(const struct kg_view *view, const char *name, const char *label)
{
    struct kg_texts choices = kg_text_split(
        view->arena, kg_option_find(view->req->route->parameters, name)->value_name, "|");

    kg_form_select(view, name, label, &choices, "Any", NULL);
}

void kg_form_checker(const struct kg_view *view, const char *none)
{
    struct kg_texts names = { 0 };

    for (const struct kg_checker *const *checker = kg_checkers; *checker; checker++)
        KG_PUSH(view->arena, &names, (*checker)->name);
    kg_form_select(view, "checker", "Checker", &names, none, NULL);
}

void kg_form_project(const struct kg_view *view, const char *chosen)
{
    if (view->req->caller.project)
        return;
    struct kg_texts names = kg_store_list_project_names(view->req->store, NULL, view->arena);
    kg_form_select(view, "project", "Project", &names, chosen ? NULL : "All", chosen);
}
