# A test program is built from the .c file of its name. Those in check_PROGRAMS use Check; those in
# EXTRA_PROGRAMS are tools for the Python tests and the benchmarks.
check_LIBRARIES = libtestsupport.a
libtestsupport_a_SOURCES = tests/unit/support.c tests/unit/support.h
LDADD = libtestsupport.a libvalidators.a $(LIBRARY_LIBS) $(CHECK_LIBS)
TESTS = $(check_PROGRAMS)
CLEANFILES += $(EXTRA_PROGRAMS)

.PHONY: test-programs
test-programs: $(bin_PROGRAMS) $(check_PROGRAMS) $(EXTRA_PROGRAMS)
