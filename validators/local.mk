libvalidators_a_SOURCES += \
	validators/base/asset.h \
	validators/base/arena.c validators/base/arena.h \
	validators/base/buffer.c validators/base/buffer.h \
	validators/base/clock.c validators/base/clock.h \
	validators/base/digest.c validators/base/digest.h \
	validators/base/error.c validators/base/error.h \
	validators/base/map.c validators/base/map.h \
	validators/base/memory.c validators/base/memory.h \
	validators/base/parallel.c validators/base/parallel.h \
	validators/base/path.c validators/base/path.h \
	validators/base/process.c validators/base/process.h \
	validators/base/text.c validators/base/text.h \
	validators/engine/check.c validators/engine/check.h \
	validators/engine/checker.c validators/engine/checker.h \
	validators/engine/coverage.c validators/engine/coverage.h \
	validators/engine/detect.c validators/engine/detect.h \
	validators/engine/finding.c validators/engine/finding.h \
	validators/engine/gate.c validators/engine/gate.h \
	validators/engine/job.c validators/engine/job.h \
	validators/engine/option.c validators/engine/option.h \
	validators/engine/report.c validators/engine/report.h \
	validators/engine/rule.c validators/engine/rule.h \
	validators/formats/builder.c validators/formats/builder.h \
	validators/formats/equality.c validators/formats/equality.h \
	validators/formats/node.c validators/formats/node.h \
	validators/formats/number.c validators/formats/number.h \
	validators/formats/yaml.c validators/formats/yaml.h \
	validators/formats/yaml_scalar.c validators/formats/yaml_scalar.h \
	validators/formats/yaml_tag.c validators/formats/yaml_tag.h \
	validators/input/archive.c validators/input/archive.h \
	validators/input/decompress.c validators/input/decompress.h \
	validators/input/folder_writer.c validators/input/folder_writer.h \
	validators/input/tree.c validators/input/tree.h

check_PROGRAMS += tests/unit/base_test tests/unit/engine_test tests/unit/tree_test \
	tests/unit/yaml_test
