/* The solutions that are known to be broken, and do not fail the check. */
#ifndef KG_TENSILE_LOGIC_SOLUTION_KNOWN_BUGS_H
#define KG_TENSILE_LOGIC_SOLUTION_KNOWN_BUGS_H

#include "validators/checkers/tensile_logic/solution/solution.h"

/* A zeroed struct is an empty list. */
struct kg_logic_known_bugs {
    struct kg_map by_path;
};

/* The entries of one logic file. */
struct kg_logic_file_bugs;

enum kg_logic_excuse { KG_LOGIC_NOT_EXCUSED, KG_LOGIC_BY_INDEX, KG_LOGIC_BY_NAME };

/* KG_NOT_FOUND when the file does not exist. */
enum kg_result kg_logic_known_bugs_load(const struct kg_tree *file, struct kg_arena *arena,
                                        struct kg_logic_known_bugs *bugs, struct kg_error *err);

/* Finds the list that upstream keeps beside its script, in the checkout that the target lies in. */
bool kg_logic_known_bugs_find_bundled(const struct kg_tree *target, struct kg_arena *arena,
                                      struct kg_tree *file);

/* NULL when the path has no entry. */
const struct kg_logic_file_bugs *kg_logic_known_bugs_in(const struct kg_logic_known_bugs *bugs,
                                                        const char *path);
enum kg_logic_excuse kg_logic_known_bugs_match(const struct kg_logic_file_bugs *file_bugs,
                                               const struct kg_logic_solution *solution);

#endif
