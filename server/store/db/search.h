/* Filters take a commit, a rule or a path as the pages show it, or as people shorten it. Spaces
 * around `wanted` are ignored, and an ellipsis stands for what a page has cut from a long name. */
#ifndef KG_STORE_DB_SEARCH_H
#define KG_STORE_DB_SEARCH_H

#include <sqlite3.h>
#include <stdbool.h>

/* A digest also goes by its first four or more digits. */
bool kg_filter_names_commit(const char *wanted, const char *commit);

/* "logic.xcc" also goes by "xcc", and by "logic" with the rest of its family. */
bool kg_filter_names_rule(const char *wanted, const char *rule);

/* `wanted` is whole components from anywhere in the path, or from its top after a leading "./".
 * It may end in ":LINE" or ":LINE:COLUMN". */
bool kg_filter_names_path(const char *wanted, const char *path);

/* Adds them to a connection as names_commit, names_rule and names_path; returns an SQLite code. */
int kg_filter_register(sqlite3 *db);

#endif
