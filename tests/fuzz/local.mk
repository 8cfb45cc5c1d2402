# The main in replay.c is linked only when libFuzzer does not bring its own.
check_LIBRARIES += libfuzzsupport.a
libfuzzsupport_a_SOURCES = tests/fuzz/replay.c tests/fuzz/target.c tests/fuzz/target.h \
	tests/tools/yaml_readers.c
FUZZ_LDADD = libfuzzsupport.a libvalidators.a $(LIBRARY_LIBS)

EXTRA_PROGRAMS += tests/fuzz/archive tests/fuzz/catalog tests/fuzz/code_object tests/fuzz/csv \
	tests/fuzz/json tests/fuzz/json_schema tests/fuzz/parameters tests/fuzz/python_scan \
	tests/fuzz/embedded tests/fuzz/regex tests/fuzz/rocm_bench tests/fuzz/shared_library \
	tests/fuzz/workload tests/fuzz/yaml
tests_fuzz_archive_LDADD = $(FUZZ_LDADD)
tests_fuzz_catalog_LDADD = $(FUZZ_LDADD)
tests_fuzz_code_object_LDADD = $(FUZZ_LDADD)
tests_fuzz_csv_LDADD = $(FUZZ_LDADD)
tests_fuzz_embedded_LDADD = $(FUZZ_LDADD)
tests_fuzz_json_LDADD = $(FUZZ_LDADD)
tests_fuzz_json_schema_LDADD = $(FUZZ_LDADD)
tests_fuzz_python_scan_LDADD = $(FUZZ_LDADD)
tests_fuzz_regex_LDADD = $(FUZZ_LDADD)
tests_fuzz_rocm_bench_LDADD = $(FUZZ_LDADD)
tests_fuzz_shared_library_LDADD = $(FUZZ_LDADD)
tests_fuzz_workload_LDADD = $(FUZZ_LDADD)
tests_fuzz_yaml_LDADD = $(FUZZ_LDADD)

# The real route table, which refers to all the rest of the daemon.
tests_fuzz_parameters_DEPENDENCIES = libfuzzsupport.a $(kernelgated_DEPENDENCIES)
tests_fuzz_parameters_LDADD = libfuzzsupport.a $(kernelgated_LDADD)
