/* Checks parameters against a route's table. */
#ifndef KG_HTTP_PARAMETERS_H
#define KG_HTTP_PARAMETERS_H

#include "server/http/route.h"

enum { KG_MAX_TEXT_BYTES = 4096 };

/* Adds a decoded parameter to the request, unless it is unknown, repeated or of the wrong form.
 * `value` is NULL for a name that stands bare.
 *
 * On a page this never fails: a bad parameter is left out and becomes the request's `mistake`. An
 * empty one is an absent one, and a GET ignores unknown ones, which mail and chat programs add. */
enum kg_result kg_parameters_add(struct kg_request *req, const char *name, size_t name_length,
                                 const char *value, size_t value_length, struct kg_error *err);
/* Adds each field of an application/x-www-form-urlencoded body. */
enum kg_result kg_parameters_add_form(struct kg_request *req, const char *body,
                                      struct kg_error *err);
/* Fails if a required parameter is missing, or a posted form has a mistake. */
enum kg_result kg_parameters_require(const struct kg_request *req, struct kg_error *err);

#endif
