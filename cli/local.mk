kernelgate_LDADD = libvalidators.a $(LIBRARY_LIBS) $(CLI_LIBS)
kernelgate_SOURCES = \
	cli/main.c cli/check.c cli/diff.c cli/fix.c cli/rules.c cli/submit.c cli/trends.c \
	cli/arguments.c cli/baseline.c cli/client.c cli/git.c cli/output.c cli/request.c \
	cli/submit_labels.c cli/submit_upload.c cli/terminal.c cli/trends_text.c cli/private.h \
	cli/ci_build.c cli/ci_build.h
