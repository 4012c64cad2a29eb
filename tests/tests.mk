# The targets that test, lint, fuzz and measure. Included by the Makefile.

UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(wildcard tests/unit/*.c))
FUZZERS := $(filter-out harness,$(patsubst tests/fuzz/%.c,%,$(wildcard tests/fuzz/*.c)))
SANITIZE := -O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
# One build serves the tests and the fuzzers.
MAKE_SANITIZED = $(MAKE) BUILD=$(BUILD)/sanitized CC=clang CFLAGS='$(SANITIZE) -fsanitize=fuzzer-no-link'
FUZZ_SECONDS ?= 600

export PERFPIPE_BUILD := $(abspath $(BUILD))

.PHONY: test test-live test-sanitized test-threads fuzzers fuzz bench lint

test: all $(UNIT_TESTS)
	@tests/run $(UNIT_TESTS) tests/cli/*.bats

# One at a time, as some of them measure.
test-live: all
	@TEST_JOBS=1 tests/run tests/live/*.bats

test-sanitized:
	+$(MAKE_SANITIZED) SANITIZED=1 test

# Only the programs that those tests name are built.
test-threads: BUILD_THREADS := $(BUILD)/threads
test-threads:
	$(MAKE) BUILD=$(BUILD_THREADS) CFLAGS='-O1 -g -fsanitize=thread' $(addprefix $(BUILD_THREADS)/bin/,\
		$(filter $(shell grep -ohE '[a-z]+(-[a-z]+)+' tests/cli/threads*.bats),$(PROGRAMS)))
	@PERFPIPE_BUILD=$(abspath $(BUILD_THREADS)) SANITIZED=1 TSAN_OPTIONS=halt_on_error=1 \
		tests/run tests/cli/threads*.bats

# Unit tests and fuzzers may call any part of the programs whose headers they include.
parts_used_by = $(filter-out %/main.o,$(call objects_of,$(sort \
	$(shell sed -n 's|^\#include "\(cmd/[^/]*\)/.*|\1/*.c|p' $(1)))))

$(BUILD)/unit/%: $(BUILD)/obj/tests/unit/%.o $$(call parts_used_by,tests/unit/$$*.c) $(COMMON)
	@mkdir -p $(@D)
	$(SHOW)$(LINK) -lcmocka

$(BUILD)/fuzzers/%: $(BUILD)/obj/tests/fuzz/%.o $(BUILD)/obj/tests/fuzz/harness.o \
		$$(call parts_used_by,tests/fuzz/$$*.c) $(COMMON)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -fsanitize=fuzzer -Wl,--wrap=calloc,--wrap=reallocarray,--wrap=free \
		-o $@ $^ $(LINK_LIBRARIES)

fuzz: $(FUZZERS:%=fuzz-%)

fuzzers:
	+$(MAKE_SANITIZED) $(FUZZERS:%=$(BUILD)/sanitized/fuzzers/%)

fuzz-%: fuzzers
	tests/fuzz/run $* $(FUZZ_SECONDS)

bench: all
	@tests/bench/run $(AREAS)

lint: $(EMBEDDED)
	@SOURCE_FLAGS='$(SOURCE_FLAGS)' .ci/lint $(FILES)
