/* Where tensile-logic could not look, its silence must not read as a fix. */
#include "tests/unit/support.h"
#include "validators/engine/run/engine.h"

#define HEADER(device) "- {MinimumRequiredVersion: 4.33.0}\n- s\n- gfx942\n- [Device " device "]\n"
#define SOLUTION(keys)                                                                             \
    "  - {ISA: [9, 4, 2], MatrixInstruction: [], EnableMatrixInstruction: false, Valid: "          \
    "true, " keys "}\n"
#define SOLUTIONS "- {DataType: 4}\n-\n"
#define START HEADER("0049") SOLUTIONS SOLUTION("WorkGroup: [64, 1, 1]")
#define ENDING "- null\n- null\n- null\n- null\n- null\n- FreeSize\n"
#define GOOD_FILE START ENDING

static struct kg_job job;
static struct kg_coverage coverage;

static void set(const char *option, const char *value)
{
    KG_PUSH(
        test_arena, &job.settings,
        (struct kg_setting){ option, value, .place = kg_tree_local(test_arena, test_path(value)) });
}

static void check_logic(enum kg_status expected)
{
    job.checker = "tensile-logic";
    KG_PUSH(test_arena, &job.paths,
            (struct kg_source){ kg_tree_local(test_arena, test_path("logic")), "logic" });
    struct kg_report *report = kg_engine_run(&job);
    ck_assert_int_eq(report->status, expected);
    coverage = kg_coverage_decode(kg_coverage_encode(&report->coverage, test_arena), test_arena);
    kg_report_free(report);
    job = (struct kg_job){ 0 };
}

static bool looked_for(const char *rule, const char *path, const char *subject)
{
    struct kg_finding finding = { .rule = rule, .path = path, .subject = subject };
    return kg_coverage_reaches(&coverage, &finding);
}

START_TEST(a_file_that_breaks_early_hides_its_solutions)
{
    test_write("logic/good.yaml", GOOD_FILE);
    test_write("logic/header.yaml", "---\n" GOOD_FILE);
    test_write("logic/structure.yaml", HEADER("0049"));
    test_write("logic/syntax.yaml", GOOD_FILE "- [\n");
    check_logic(KG_STATUS_FAILED);
    ck_assert(looked_for("logic.xcc", "good.yaml", "0"));
    ck_assert(looked_for("logic.xcc", "header.yaml", "0"));
    ck_assert(!looked_for("logic.chip-id", "header.yaml", ""));
    ck_assert(!looked_for("logic.xcc", "structure.yaml", "0"));
    ck_assert(!looked_for("logic.xcc", "syntax.yaml", "0"));
}
END_TEST

START_TEST(a_broken_sibling_leaves_the_comparison_open)
{
    test_write("logic/one/a.yaml", GOOD_FILE);
    test_write("logic/one/b.yaml", GOOD_FILE);
    test_write("logic/two/a.yaml", HEADER("0050") "- [\n");
    check_logic(KG_STATUS_FAILED);
    ck_assert(!looked_for("logic.sibling-device-names", "one/a.yaml", ""));
    ck_assert(looked_for("logic.value-type", "one/a.yaml", ""));
    ck_assert(looked_for("logic.sibling-device-names", "one/b.yaml", ""));
}
END_TEST

START_TEST(a_known_bug_is_not_a_fix)
{
    test_write("logic/a.yaml",
               START SOLUTION("WorkGroup: [1]") SOLUTION("SolutionNameMin: N") ENDING);
    test_write("bugs.yaml",
               "skips: [{path: a.yaml, solution_index: 1}, {path: a.yaml, solution_name: N}]");
    set("known-bugs", "bugs.yaml");
    check_logic(KG_STATUS_PASSED);
    ck_assert(looked_for("logic.work-group", "a.yaml", "0"));
    ck_assert(!looked_for("logic.work-group", "a.yaml", "1"));
    ck_assert(!looked_for("logic.work-group", "a.yaml", "N"));
    ck_assert(looked_for("logic.marked-invalid", "a.yaml", "N"));
}
END_TEST

START_TEST(checking_only_custom_kernels_says_what_it_left_out)
{
    test_write("logic/a.yaml", START SOLUTION("CustomKernelName: lost") ENDING);
    set("check-only-custom-kernels", "true");
    check_logic(KG_STATUS_PASSED);
    ck_assert(looked_for("logic.header", "a.yaml", ""));
    ck_assert(!looked_for("logic.work-group", "a.yaml", "1"));
    ck_assert(!looked_for("logic.sibling-device-names", "a.yaml", ""));
    ck_assert(!looked_for("logic.value-type", "a.yaml", ""));
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_file_that_breaks_early_hides_its_solutions);
    tcase_add_test(tests, a_broken_sibling_leaves_the_comparison_open);
    tcase_add_test(tests, a_known_bug_is_not_a_fix);
    tcase_add_test(tests, checking_only_custom_kernels_says_what_it_left_out);
}
