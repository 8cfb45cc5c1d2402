#include "tests/unit/support.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "validators/base/path.h"
#include "validators/base/process.h"
#include "validators/input/folder_writer.h"

/* Sanitizers on a busy machine are slow; this only catches a hang. */
enum { TIMEOUT_SECONDS = 300 };

static struct kg_arena arena;
struct kg_arena *test_arena = &arena;
const char *test_folder;

static void set_up(void)
{
    test_folder = mkdtemp(kg_arena_strdup(test_arena, "/tmp/kernelgate-test-XXXXXX"));
    ck_assert_ptr_nonnull(test_folder);
}

static void tear_down(void)
{
    kg_writer_remove(test_folder);
    kg_arena_free(test_arena);
}

const char *test_path(const char *name)
{
    char *path = kg_path_join(test_arena, test_folder, name);

    for (char *slash = path + strlen(test_folder); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, 0700);
        *slash = '/';
    }
    return path;
}

void test_write(const char *name, const char *text)
{
    FILE *file = fopen(test_path(name), "w");

    ck_assert_ptr_nonnull(file);
    fputs(text, file);
    ck_assert_int_eq(fclose(file), 0);
}

int main(int argc, char **argv)
{
    Suite *suite = suite_create(argc ? kg_path_name(argv[0]) : "unit");
    TCase *tests = tcase_create("unit");

    kg_process_init();
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_set_timeout(tests, TIMEOUT_SECONDS);
    add_tests(tests);
    suite_add_tcase(suite, tests);

    SRunner *runner = srunner_create(suite);
    srunner_run_all(runner, CK_ENV);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);
    return failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
