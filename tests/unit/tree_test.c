#include <sys/stat.h>
#include <unistd.h>

#include "tests/unit/support.h"
#include "validators/input/tree.h"

static struct kg_tree confined_tree(void)
{
    test_write("top/sub/file", "inside");
    test_write("top-secret", "outside");
    return (struct kg_tree){ test_path("top"), ".", NULL };
}

static void make_link(const char *name, const char *target)
{
    ck_assert_int_eq(symlink(target, test_path(name)), 0);
}

static const char *text_of(const struct kg_tree *tree, const char *name, uint64_t max_bytes)
{
    struct kg_buffer content = { 0 };
    struct kg_error err;

    bool was_read = kg_tree_read(tree, name, max_bytes, &content, &err) == KG_OK;
    const char *text = kg_buffer_finish(&content, test_arena);
    return was_read ? text : kg_arena_strdup(test_arena, err.message);
}

START_TEST(links_are_followed_only_inside_the_boundary)
{
    struct kg_tree tree = confined_tree();
    const char *escapes[] = { "up", "out", "parent/top-secret", "../top-secret" };

    make_link("top/relative", "sub/../sub/file");
    make_link("top/absolute", test_path("top/sub/file"));
    make_link("top/up", "../top-secret");
    make_link("top/out", test_path("top-secret"));
    make_link("top/parent", "..");
    ck_assert_str_eq(text_of(&tree, "relative", 99), "inside");
    ck_assert_str_eq(text_of(&tree, "absolute", 99), "inside");
    for (size_t i = 0; i < KG_COUNT(escapes); i++) {
        ck_assert_int_eq(kg_tree_kind(&tree, escapes[i]), KG_ABSENT);
        ck_assert_str_eq(text_of(&tree, escapes[i], 99), "No such file or directory");
    }
    ck_assert(kg_tree_has_entry(&tree, "up") && !kg_tree_has_entry(&tree, "parent/top-secret"));
}
END_TEST

START_TEST(a_walk_is_sorted_and_enters_no_link)
{
    struct kg_tree tree = confined_tree();
    struct kg_entries entries;
    struct kg_error err;

    make_link("top/loop", ".");
    ck_assert_int_eq(kg_tree_walk(&tree, test_arena, &entries, &err), KG_OK);
    ck_assert_uint_eq(entries.count, 3);
    ck_assert(entries.items[0].is_link && entries.items[0].kind == KG_FOLDER);
    ck_assert_str_eq(entries.items[2].name, "sub/file");
}
END_TEST

START_TEST(a_pipe_or_an_oversized_file_is_refused_at_once)
{
    struct kg_tree tree = confined_tree();

    ck_assert_int_eq(mkfifo(test_path("top/pipe"), 0600), 0);
    ck_assert_str_eq(text_of(&tree, "pipe", 99), "Not a regular file");
    ck_assert_str_eq(text_of(&tree, "sub/file", 5), "The file has 6 bytes; the limit is 5");
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, links_are_followed_only_inside_the_boundary);
    tcase_add_test(tests, a_walk_is_sorted_and_enters_no_link);
    tcase_add_test(tests, a_pipe_or_an_oversized_file_is_refused_at_once);
}
