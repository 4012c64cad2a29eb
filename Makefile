# Builds everything into $(BUILD). perfpipe(7) describes the targets and the layout.

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wundef -Wvla
LIBRARIES := libpcre2-8 libzstd zlib json-c yaml-0.1 libxml-2.0 libarchive

# Expanded late, so that `make deps demo` sees the libraries that it has just installed.
library_flags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(LIBRARIES)))
SOURCE_FLAGS = -std=c11 -D_GNU_SOURCE -I. -I$(BUILD)/embed $(library_flags) $(WARNINGS)
# --as-needed leaves each program with only the libraries that it calls.
LINK_LIBRARIES = -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(LIBRARIES)) -lcsv -lm $(LDLIBS)

objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1)))

PROGRAMS := $(patsubst cmd/%/main.c,%,$(wildcard cmd/*/main.c))
BINARIES := $(PROGRAMS:%=$(BUILD)/bin/%)
COMMON := $(BUILD)/libcommon.a
EMBEDDED := $(patsubst %,$(BUILD)/embed/%.inc,$(wildcard cmd/*/*.js cmd/*/*.css cmd/*/*.txt))
PAGES := $(patsubst man/%.md,$(BUILD)/man/%,$(wildcard man/*.md))

.PHONY: all man clean
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:

all: $(BINARIES)

$(BUILD)/bin/%: $$(call objects_of,cmd/$$*/*.c) $(COMMON)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LINK_LIBRARIES)

$(COMMON): $(call objects_of,common/*/*.c)
	$(RM) $@
	$(AR) rcs $@ $^

$(BUILD)/obj/%.o: %.c | $(EMBEDDED)
	@mkdir -p $(@D)
	$(CC) $(SOURCE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# A script, style sheet or table as the body of a C array, with a terminator.
$(BUILD)/embed/%.inc: %
	@mkdir -p $(@D)
	{ od -An -v -tx1 $< | sed "s/ \(..\)/'\\\\x\1',/g"; echo 0; } >$@

man: $(PAGES)

$(BUILD)/man/%: man/%.md
	@mkdir -p $(@D)
	lowdown -s -Tman --out-no-smarty -M title=$(basename $*) \
		-M section=$(subst .,,$(suffix $*)) -M source=perfpipe -o $@ $<

clean:
	$(RM) -r $(BUILD)

include tests/tests.mk
-include $(wildcard $(BUILD)/obj/*/*/*.d)
