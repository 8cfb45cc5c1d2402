kernelgate_SOURCES += cli/trends.c
