# The man pages are made from --help, so the two cannot disagree.
man_MANS = kernelgate.1
if DAEMON
man_MANS += kernelgated.8
endif
CLEANFILES += $(man_MANS)
test-programs: $(man_MANS)

kernelgate.1: docs/man/kernelgate.1.in kernelgate$(EXEEXT) build-aux/manual
	$(AM_V_GEN)$(srcdir)/build-aux/manual $< ./kernelgate \
		'check auto' 'diff auto' fix 'submit auto' trends rules > $@
kernelgated.8: docs/man/kernelgated.8.in kernelgated$(EXEEXT) build-aux/manual
	$(AM_V_GEN)$(srcdir)/build-aux/manual $< ./kernelgated > $@

# In the checkout's layout, so that the links between the pages hold.
manual_files = $(patsubst $(srcdir)/%,%,$(wildcard $(addprefix $(srcdir)/, \
	README.md CHANGELOG.md docs/*.md docs/images/* deploy/recipes/* deploy/nginx.conf \
	deploy/prometheus-rules.yml deploy/kernelgated.*)))
nobase_doc_DATA = $(manual_files)
