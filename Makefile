# Builds everything into $(BUILD). perfpipe(7) describes the targets and the layout.

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
PREFIX ?= /usr/local
ZSH_COMPLETIONS ?= $(PREFIX)/share/zsh/site-functions

VERSION := $(shell sed -n 's/.*PERFPIPE_VERSION "\(.*\)"/\1/p' common/io/cli.h)

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wundef -Wvla
LIBRARIES := libpcre2-8 libzstd zlib json-c yaml-0.1 libxml-2.0 libarchive

# Expanded late, so that `make deps demo` sees the libraries that it has just installed.
library_flags = $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(LIBRARIES)))
SOURCE_FLAGS = -std=c11 -D_GNU_SOURCE -I. -I$(BUILD)/embed $(library_flags) $(WARNINGS)
# --as-needed leaves each program with only the libraries that it calls.
LINK_LIBRARIES = -Wl,--as-needed $(shell $(PKG_CONFIG) --libs $(LIBRARIES)) -lcsv -lm -pthread $(LDLIBS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LINK_LIBRARIES)

# A build names each file that it makes; V=1 shows the commands, and -s nothing.
is_silent := $(findstring s,$(firstword -$(MAKEFLAGS)))
SHOW = $(if $(V),,@$(if $(is_silent),,echo '  $@'; ))

objects_of = $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard $(1)))

PROGRAMS := $(patsubst cmd/%/main.c,%,$(wildcard cmd/*/main.c))
BINARIES := $(PROGRAMS:%=$(BUILD)/bin/%)
COMMON := $(BUILD)/libcommon.a
EMBEDDED := $(patsubst %,$(BUILD)/embed/%.inc,$(wildcard cmd/*/*.js cmd/*/*.css cmd/*/*.txt))
PAGES := $(patsubst man/%.md,$(BUILD)/man/%,$(wildcard man/*.md))
COMPLETIONS := $(foreach kind,bash zsh fish,$(PROGRAMS:%=$(BUILD)/completions/$(kind)/%))
# With `deps` among the goals, nothing is built before it, even under -j.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

.PHONY: all man deps demo install uninstall dist deb clean
.DELETE_ON_ERROR:
.SECONDARY:
.SECONDEXPANSION:

# These folders are made here so that they stay the user's after `sudo make install`.
LATER_FOLDERS := $(sort $(dir $(PAGES) $(COMPLETIONS)))

all: $(BINARIES) | $(LATER_FOLDERS)

$(LATER_FOLDERS):
	@mkdir -p $@

$(BUILD)/bin/%: $$(call objects_of,cmd/$$*/*.c) $(COMMON)
	@mkdir -p $(@D)
	$(SHOW)$(LINK)

# Loading shared libraries would double the cost of launching a short command. Static linking
# needs the libraries' archives and no sanitizer, so the usual way stands in; STATIC= forces it.
STATIC ?= $(if $(findstring sanitize,$(CFLAGS)),,-static-pie)
$(BUILD)/bin/launch-with-timeout: $(call objects_of,cmd/launch-with-timeout/*.c) $(COMMON)
	@mkdir -p $(@D)
	$(SHOW)$(LINK) $(STATIC) 2>/dev/null || $(LINK)

$(COMMON): $(call objects_of,common/*/*.c)
	@$(RM) $@
	$(SHOW)$(AR) rcs $@ $^

$(BUILD)/obj/%.o: %.c | $(EMBEDDED) $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(SHOW)$(CC) $(SOURCE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# A script, style sheet or table as the body of a C array, with a terminator.
$(BUILD)/embed/%.inc: %
	@mkdir -p $(@D)
	$(SHOW){ od -An -v -tx1 $< | sed "s/ \(..\)/'\\\\x\1',/g"; echo 0; } >$@

man: $(PAGES)

$(BUILD)/man/%: man/%.md man/roff.sed | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(SHOW)lowdown -s -Tman --out-no-smarty -M title=$(basename $*) \
		-M section=$(subst .,,$(suffix $*)) -M source=perfpipe -o $@ $<
	@sed -z -E -i -f man/roff.sed $@

$(BUILD)/completions/%: $(BUILD)/bin/$$(notdir $$*) completions/generate
	@mkdir -p $(@D)
	$(SHOW)completions/generate $(*D) $< >$@

deps:
	@.ci/deps build $(if $(filter test%,$(MAKECMDGOALS)),test) \
		$(filter live lint fuzz bench deb,$(subst -, ,$(MAKECMDGOALS)))

# The candidate is meant to regress, so --no-fail lets the recipe pass; trouble would still fail it.
demo: all
	$(BUILD)/bin/gc-diff --no-fail tests/data/samples/base tests/data/samples/cand >$(BUILD)/demo.tsv
	$(BUILD)/bin/junit-emit --no-fail $(BUILD)/demo.tsv >$(BUILD)/demo.xml
	$(BUILD)/bin/tsv-table --no-fail $(BUILD)/demo.tsv

BIN := $(DESTDIR)$(PREFIX)/bin
SHARE := $(DESTDIR)$(PREFIX)/share
BASH_DIR := $(SHARE)/bash-completion/completions
ZSH_DIR := $(DESTDIR)$(ZSH_COMPLETIONS)
FISH_DIR := $(SHARE)/fish/vendor_completions.d
INSTALL_DATA := install -D -m 644

install: all $(PAGES) $(COMPLETIONS)
	install -D -t "$(BIN)" $(BINARIES)
	for section in 1 5 7; do \
		$(INSTALL_DATA) -t "$(SHARE)/man/man$$section" $(BUILD)/man/*.$$section || exit; \
	done
	set -e; from=$(BUILD)/completions; for program in $(PROGRAMS); do \
		$(INSTALL_DATA) $$from/bash/$$program "$(BASH_DIR)/$$program"; \
		$(INSTALL_DATA) $$from/zsh/$$program "$(ZSH_DIR)/_$$program"; \
		$(INSTALL_DATA) $$from/fish/$$program "$(FISH_DIR)/$$program.fish"; \
	done
	$(INSTALL_DATA) -t "$(SHARE)/doc/perfpipe" README.md LICENSE
	for file in $$(find tests/data/samples -type f); do \
		$(INSTALL_DATA) $$file "$(SHARE)/perfpipe/$${file#tests/data/}" || exit; \
	done

uninstall:
	for program in $(PROGRAMS); do \
		$(RM) "$(BIN)/$$program" "$(BASH_DIR)/$$program" "$(ZSH_DIR)/_$$program" \
			"$(FISH_DIR)/$$program.fish"; \
	done
	for page in $(notdir $(PAGES)); do $(RM) "$(SHARE)/man/man$${page##*.}/$$page"; done
	$(RM) -r "$(SHARE)/doc/perfpipe" "$(SHARE)/perfpipe"

dist:
	@mkdir -p $(BUILD)
	tar --create --gzip --file $(BUILD)/perfpipe-$(VERSION).tar.gz --sort=name --owner=0 --group=0 \
		--transform 's|^|perfpipe-$(VERSION)/|S' \
		.ci .clang-* .shellcheckrc LICENSE Makefile README.md cmd common completions man tests

deb: all $(PAGES) $(COMPLETIONS)
	$(RM) -r $(BUILD)/deb
	umask 022 && $(MAKE) install DESTDIR=$(abspath $(BUILD))/deb/perfpipe PREFIX=/usr \
		ZSH_COMPLETIONS=/usr/share/zsh/vendor-completions
	.ci/deb $(BUILD)/deb/perfpipe $(VERSION) $(BUILD)

clean:
	$(RM) -r $(BUILD)

include tests/tests.mk
-include $(wildcard $(BUILD)/obj/*/*/*.d)
