# Each folder's local.mk adds its own sources and tests.
AM_CPPFLAGS = -D_GNU_SOURCE $(LIBRARY_CFLAGS) $(CLI_CFLAGS) $(SERVER_CFLAGS)
AM_CFLAGS = -std=c11 -pthread -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes \
	-Wformat-security -Wvla -fstack-protector-strong $(WERROR)
AM_LDFLAGS = -Wl,--as-needed -Wl,-z,relro,-z,now

bin_PROGRAMS = kernelgate
check_PROGRAMS =
EXTRA_PROGRAMS =
CLEANFILES =
EXTRA_DIST = LICENSE build-aux/embed build-aux/manual

# Use as: $(EMBED) SYMBOL $^ > $@
EMBED = $(AM_V_GEN)$(MKDIR_P) $(@D) && $(SHELL) $(srcdir)/build-aux/embed
.DELETE_ON_ERROR:

include validators/local.mk
include cli/local.mk
include server/local.mk
include tests/local.mk
include tests/fuzz/local.mk
include docs/local.mk

# The tarball takes these whole, less what building or testing in place leaves in them.
whole = README.md CHANGELOG.md .ci .clang-* .dockerignore .eslintrc* .gitignore setup.cfg \
	cli deploy docs migrations server static tests validators
litter = __pycache__ .deps .dirstamp '*.o' '*.d' '*_test.log' '*_test.trs' \
	$(CLEANFILES) $(check_PROGRAMS)

dist-hook:
	cd $(srcdir) && tar -cf '$(abs_builddir)/whole.tar' --mode=u+w $(litter:%=--exclude=%) \
		$(notdir $(wildcard $(whole:%=$(srcdir)/%)))
	tar -xf whole.tar -C $(distdir) --no-same-owner --skip-old-files && rm whole.tar
