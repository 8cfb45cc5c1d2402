libvalidators_a_SOURCES += \
	validators/base/ascii.h validators/base/locator.h \
	validators/formats/python/lines.c validators/formats/python/lines.h \
	validators/formats/python/scan.c validators/formats/python/scan.h \
	validators/formats/python/statements.c validators/formats/python/statements.h \
	validators/formats/python/tokens.c validators/formats/python/tokens.h \
	validators/nki_dataset/checker.c validators/nki_dataset/checker.h \
	validators/nki_dataset/clues.c validators/nki_dataset/clues.h \
	validators/nki_dataset/config.c validators/nki_dataset/config.h \
	validators/nki_dataset/context.c validators/nki_dataset/context.h \
	validators/nki_dataset/deps.c validators/nki_dataset/deps.h \
	validators/nki_dataset/discovery.c validators/nki_dataset/discovery.h \
	validators/nki_dataset/documents.c validators/nki_dataset/documents.h \
	validators/nki_dataset/family.c validators/nki_dataset/family.h \
	validators/nki_dataset/files.c validators/nki_dataset/files.h \
	validators/nki_dataset/hygiene.c validators/nki_dataset/hygiene.h \
	validators/nki_dataset/identifiers.c validators/nki_dataset/identifiers.h \
	validators/nki_dataset/imports.c validators/nki_dataset/imports.h \
	validators/nki_dataset/manifest.c validators/nki_dataset/manifest.h \
	validators/nki_dataset/mask.c validators/nki_dataset/mask.h \
	validators/nki_dataset/modules.c validators/nki_dataset/modules.h \
	validators/nki_dataset/packages.c validators/nki_dataset/packages.h \
	validators/nki_dataset/plain_text.c validators/nki_dataset/plain_text.h \
	validators/nki_dataset/registry.c validators/nki_dataset/registry.h \
	validators/nki_dataset/rules.c validators/nki_dataset/rules.h \
	validators/nki_dataset/sandbox.c validators/nki_dataset/sandbox.h \
	validators/nki_dataset/schemas.c validators/nki_dataset/schemas.h \
	validators/nki_dataset/secrets.c validators/nki_dataset/secrets.h \
	validators/nki_dataset/version.c validators/nki_dataset/version.h \
	validators/nki_dataset/size_limits.h

nodist_libvalidators_a_SOURCES += validators/nki_dataset/sandbox_driver.c
CLEANFILES += validators/nki_dataset/sandbox_driver.c
EXTRA_DIST += validators/nki_dataset/sandbox_driver.py
validators/nki_dataset/sandbox_driver.c: validators/nki_dataset/sandbox_driver.py
	$(EMBED) kg_nki_sandbox_driver $^ > $@

EXTRA_PROGRAMS += tests/tools/python_scan
