# Each folder's local.mk adds its own sources and tests.
AM_CPPFLAGS = -D_GNU_SOURCE $(LIBRARY_CFLAGS) $(CLI_CFLAGS) $(SERVER_CFLAGS) $(CHECK_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wformat-security -Wvla -fstack-protector-strong $(WERROR)
AM_LDFLAGS = -Wl,--as-needed -Wl,-z,relro,-z,now

bin_PROGRAMS = kernelgate
noinst_LIBRARIES = libvalidators.a
libvalidators_a_SOURCES =
nodist_libvalidators_a_SOURCES =
check_PROGRAMS =
EXTRA_PROGRAMS =
CLEANFILES =
EXTRA_DIST = LICENSE build-aux/embed

# Use as: $(EMBED) SYMBOL $^ > $@
EMBED = $(AM_V_GEN)$(MKDIR_P) $(@D) && $(SHELL) $(srcdir)/build-aux/embed
.DELETE_ON_ERROR:

include validators/local.mk
include validators/formats/local.mk
include validators/report/local.mk
include validators/tensile_logic/local.mk
include validators/device_library/local.mk
include validators/hipblaslt_layout/local.mk
include validators/tensile_index/local.mk
include validators/benchmark_noise/local.mk
include validators/nki_dataset/local.mk
include cli/local.mk
include server/local.mk
include server/pages/local.mk
include server/trends/local.mk
include tests/local.mk
