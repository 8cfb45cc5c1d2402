#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/unit/support.h"
#include "validators/engine/model/measurement.h"

static struct kg_result_files *two_files(void)
{
    struct kg_result_files *files = kg_arena_alloc(test_arena, 1, sizeof *files);
    struct kg_result_file file = { .digest = { 7 }, .format = "primbench" };
    struct kg_measurement measurement = {
        "gpu",          "copy",       "",           "é", .values = { 0.5, NAN, 3, 4 },
        .threshold = 2, .samples = 9, .noisy = true
    };

    KG_PUSH(test_arena, &file.measurements, measurement);
    file.time = 200;
    file.commit = "later";
    KG_PUSH(test_arena, files, file);
    file.time = 100;
    file.commit = "earlier";
    file.attributes[KG_DRIVER] = "6.4";
    KG_PUSH(test_arena, files, file);
    return files;
}

static char *written(const struct kg_result_files *files, size_t *size)
{
    char *bytes;
    FILE *out = open_memstream(&bytes, size);

    kg_measurements_write(files, out);
    fclose(out);
    char *copy = kg_arena_copy(test_arena, bytes, *size);
    free(bytes);
    return copy;
}

static enum kg_result read_back(char *bytes, size_t size, struct kg_result_files **files)
{
    FILE *in = fmemopen(bytes, size, "r");
    struct kg_error err;
    enum kg_result result = kg_measurements_read(in, test_arena, files, &err);

    fclose(in);
    return result;
}

START_TEST(files_and_their_absence_come_back_as_written)
{
    struct kg_result_files *files;
    size_t size;
    char *bytes = written(two_files(), &size);

    ck_assert_int_eq(read_back(bytes, size, &files), KG_OK);
    ck_assert_uint_eq(files->count, 2);
    const struct kg_result_file *file = &files->items[1];
    const struct kg_measurement *measurement = file->measurements.items;
    ck_assert(file->digest[0] == 7 && file->time == 100 && !file->branch);
    ck_assert_str_eq(file->attributes[KG_DRIVER], "6.4");
    ck_assert_str_eq(measurement->specialization, "é");
    ck_assert(measurement->threshold == 2);
    ck_assert(measurement->noisy && measurement->samples == 9 && measurement->values[0] == 0.5);

    bytes = written(NULL, &size);
    ck_assert_int_eq(read_back(bytes, size, &files), KG_OK);
    ck_assert_ptr_null(files);
}
END_TEST

START_TEST(a_stream_cut_anywhere_is_refused_and_a_damaged_one_stays_whole)
{
    struct kg_result_files *files;
    size_t size;
    char *bytes = written(two_files(), &size);

    for (size_t i = 1; i < size; i++)
        ck_assert_int_eq(read_back(bytes, i, &files), KG_FAILED);
    for (size_t i = 0; i < size; i++) {
        bytes[i] = (char)~bytes[i];
        if (read_back(bytes, size, &files) == KG_OK)
            ck_assert_str_eq(files->items[1].measurements.items[0].benchmark, "copy");
        bytes[i] = (char)~bytes[i];
    }
}
END_TEST

START_TEST(a_run_takes_the_labels_of_its_latest_file)
{
    struct kg_result_files *files = two_files();
    const char *branch, *commit;
    int64_t time;

    kg_measurements_labels(files, &branch, &commit, &time);
    ck_assert(!branch && strcmp(commit, "later") == 0 && time == 200);
    files->items[1].time = KG_NO_TIME;
    kg_measurements_labels(files, &branch, &commit, &time);
    ck_assert(strcmp(commit, "earlier") == 0 && time == KG_NO_TIME);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, files_and_their_absence_come_back_as_written);
    tcase_add_test(tests, a_stream_cut_anywhere_is_refused_and_a_damaged_one_stays_whole);
    tcase_add_test(tests, a_run_takes_the_labels_of_its_latest_file);
}
