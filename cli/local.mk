kernelgate_LDADD = libvalidators.a $(LIBRARY_LIBS) $(CLI_LIBS)
kernelgate_SOURCES = \
	cli/main.c cli/commands.h cli/check.c cli/fix.c cli/rules.c cli/submit.c \
	cli/arguments.c cli/arguments.h \
	cli/baseline.c cli/baseline.h \
	cli/ci_build.c cli/ci_build.h \
	cli/client.c cli/client.h \
	cli/git.c cli/git.h \
	cli/output.c cli/output.h \
	cli/submit_labels.c cli/submit_labels.h \
	cli/submit_upload.c cli/submit_upload.h \
	cli/request.c cli/request.h \
	cli/terminal.c cli/terminal.h \
	cli/trends.c cli/trends_text.c cli/trends_text.h
