/* What every unit test program shares: main, an arena and a temporary folder. */
#ifndef KG_TESTS_SUPPORT_H
#define KG_TESTS_SUPPORT_H

#include <check.h>

#include "validators/base/arena.h"

/* Each program defines this. */
void add_tests(TCase *tests);

/* Both are fresh for each test. */
extern struct kg_arena *test_arena;
extern const char *test_folder;

/* The path of a name in test_folder, whose parent folders now exist. */
const char *test_path(const char *name);
void test_write(const char *name, const char *text);

#endif
