/* Forms. Each works without a script. */
#ifndef KG_PAGES_FORM_H
#define KG_PAGES_FORM_H

#include "server/pages/view.h"

/* A form that loads this page with other parameters. Between the two go its fields; parameters of
 * the request that have no field are kept. `fields` names those that do, separated by spaces. */
void kg_form_filter_begin(const struct kg_view *view, const char *fields);
void kg_form_filter_end(const struct kg_view *view, const char *button);

/* A form that posts to the path `action`, whose route must take `next`. When the handler refuses
 * it, this page comes back with the problem's detail and what was typed. Write its fields to the
 * view that is returned. */
struct kg_view kg_form_post_begin(const struct kg_view *view, const char *action);
void kg_form_post_end(const struct kg_view *form, const char *button);
/* Whether this page is coming back with that form, which must then not be folded away. */
bool kg_form_is_refused(const struct kg_view *view, const char *action);

/* Hidden fields for the page's parameters, apart from those named, separated by spaces. */
void kg_form_keep_parameters(const struct kg_view *view, const char *except);

/* What was typed into a field, or else the page's parameter of that name, or NULL. */
const char *kg_form_value(const struct kg_view *view, const char *name);

/* Each shows that value. */
void kg_form_text(const struct kg_view *view, const char *name, const char *label);
void kg_form_date(const struct kg_view *view, const char *name, const char *label);
/* `none` labels an empty choice, unless it is NULL. `chosen` is selected when there is no value. */
void kg_form_select(const struct kg_view *view, const char *name, const char *label,
                    const struct kg_texts *choices, const char *none, const char *chosen);
/* The choices are those of the route's parameter. */
void kg_form_choice(const struct kg_view *view, const char *name, const char *label);
void kg_form_checker(const struct kg_view *view, const char *none);
/* Writes nothing for a token that has a project. With `chosen`, there is no choice of "All". */
void kg_form_project(const struct kg_view *view, const char *chosen);

#endif
