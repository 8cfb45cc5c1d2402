/* Addresses within the dashboard. Every view is a URL. */
#ifndef KG_PAGES_LINK_H
#define KG_PAGES_LINK_H

#include "server/http/request.h"

#define KG_PAIRS(...) ((const struct kg_pair[]){ __VA_ARGS__, { 0 } })

/* A path with { name, value } parameters; one with a NULL value is left out. */
#define KG_LINK(req, path, ...) kg_link_to(req, path, KG_PAIRS(__VA_ARGS__))
/* This page from its first row, with those parameters changed. A NULL value drops one. */
#define KG_LINK_HERE(req, ...) kg_link_here(req, KG_PAIRS(__VA_ARGS__))

const char *kg_link_to(const struct kg_request *req, const char *path, const struct kg_pair *pairs);
const char *kg_link_here(const struct kg_request *req, const struct kg_pair *changes);
/* This page exactly, also when the request was refused before its parameters were read. */
const char *kg_link_asked(const struct kg_request *req);

/* "/runs/7" */
const char *kg_link_id(const struct kg_request *req, const char *folder, int64_t id);

/* A 303. Anything but a path on this site, NULL included, leads to the overview. */
struct kg_reply kg_link_redirect(struct kg_request *req, const char *link);

#endif
