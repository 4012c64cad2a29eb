# Builds everything into $(BUILD). perfpipe(7) describes the targets and the layout.

BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
PREFIX ?= /usr/local
ZSH_COMPLETIONS ?= $(PREFIX)/share/zsh/site-functions

VERSION := $(shell sed -n 's/.*PERFPIPE_VERSION "\(.*\)"/\1/p' common/io/cli.h)

WARNINGS := -Wall -Wextra -Wpedantic -Wshadow -Wconversion -Wformat=2 -Wstrict-prototypes \
	-Wmissing-prototypes -Wundef -Wvla
LIBRARIES := libpcre2-8 libzstd zlib json-c yaml-0.1 libxml-2.0 libarchive libprotobuf-c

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
EMBEDDED := $(patsubst %,$(BUILD)/embed/%.inc,$(wildcard common/*/*.js cmd/*/*.js cmd/*/*.css cmd/*/*.txt))
PPROF := $(BUILD)/embed/common/profile/pprof.pb-c
EMBEDDED += $(PPROF).h
PAGES := $(patsubst man/%.md,$(BUILD)/man/%,$(wildcard man/*.md))
COMPLETIONS := $(foreach kind,bash zsh fish,$(PROGRAMS:%=$(BUILD)/completions/$(kind)/%))
# With `deps` among the goals, nothing is built before it, even under -j.
AFTER_DEPS := $(filter deps,$(MAKECMDGOALS))

.PHONY: all man deps demo install uninstall dist deb static clean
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

# Loading shared libraries would double the cost of these programs' everyday work. Static linking
# needs the libraries' archives and no sanitizer, so the usual way stands in; STATIC= forces it.
QUICK_TO_START := launch-with-timeout nettrace-to-tsv gc-filter gc-summary
STATIC ?= $(if $(findstring sanitize,$(CFLAGS)),,-static-pie)
$(QUICK_TO_START:%=$(BUILD)/bin/%): $(BUILD)/bin/%: $$(call objects_of,cmd/$$*/*.c) $(COMMON)
	@mkdir -p $(@D)
	$(SHOW)$(LINK) $(STATIC) 2>/dev/null || $(LINK)

$(COMMON): $(call objects_of,common/*/*.c) $(PPROF).o
	@$(RM) $@
	$(SHOW)$(AR) rcs $@ $^

$(BUILD)/obj/%.o: %.c | $(EMBEDDED) $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(SHOW)$(CC) $(SOURCE_FLAGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

# A script, style sheet or table as the body of a C array, with a terminator.
$(BUILD)/embed/%.inc: %
	@mkdir -p $(@D)
	$(SHOW){ od -An -v -tx1 $< | sed "s/ \(..\)/'\\\\x\1',/g"; echo 0; } >$@

$(BUILD)/embed/%.pb-c.c $(BUILD)/embed/%.pb-c.h: %.proto | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(SHOW)protoc-c --c_out=$(BUILD)/embed $<

$(PPROF).o: $(PPROF).c
	$(SHOW)$(CC) -I$(BUILD)/embed $(library_flags) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

man: $(PAGES)

$(BUILD)/man/%: man/%.md man/roff.sed | $(AFTER_DEPS)
	@mkdir -p $(@D)
	$(SHOW)lowdown -s -Tman --out-no-smarty --parse-no-intraemph --parse-no-super \
		-M title=$(basename $*) \
		-M section=$(subst .,,$(suffix $*)) -M source=perfpipe -o $@ $<
	@sed -z -E -i -f man/roff.sed $@

$(BUILD)/completions/%: $(BUILD)/bin/$$(notdir $$*) completions/generate
	@mkdir -p $(@D)
	$(SHOW)completions/generate $(*D) $< >$@

deps:
	@.ci/deps build $(if $(filter test%,$(MAKECMDGOALS)),test) \
		$(filter live lint fuzz sanitized bench demo deb static,$(subst -, ,$(MAKECMDGOALS)))

# The candidate is meant to regress, so --no-fail lets the recipe pass; trouble would still fail it.
demo: all
	@tests/gate/demo $(BUILD)
	@$(BUILD)/bin/gc-diff --no-fail tests/data/samples/base tests/data/samples/cand | \
		$(BUILD)/bin/junit-emit --no-fail >$(BUILD)/demo.xml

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
	install -D -t "$(SHARE)/perfpipe" .ci/post-comment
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
		--numeric-owner --mode=u=rwX,go=rX --mtime=@$${SOURCE_DATE_EPOCH:-0} \
		--transform 's|^|perfpipe-$(VERSION)/|S' \
		.ci .github .gitlab .clang-* .shellcheckrc LICENSE Makefile README.md cmd common completions man tests

deb: all $(PAGES) $(COMPLETIONS)
	$(RM) -r $(BUILD)/deb
	umask 022 && $(MAKE) install DESTDIR=$(abspath $(BUILD))/deb/perfpipe PREFIX=/usr \
		ZSH_COMPLETIONS=/usr/share/zsh/vendor-completions
	.ci/deb $(BUILD)/deb/perfpipe $(VERSION) $(BUILD)

# Forty static programs would each hold the C library, so the archive has one file and links to it.
# There each program is one object, in which all but its renamed main is private.
$(BUILD)/static/%.o: $$(call objects_of,cmd/$$*/*.c)
	@mkdir -p $(@D)
	$(SHOW)$(CC) -r -o $@ $^
	@objcopy --redefine-sym main=$(subst -,_,$*)_main --keep-global-symbol $(subst -,_,$*)_main $@

# libxml2 can convert encodings through ICU, which is 30 MB. We write only UTF-8, and never get there.
WITHOUT_ICU = $$(nm --undefined-only $$($(CC) -print-file-name=libxml2.a) 2>/dev/null | \
	sed -En 's/.* ((ucnv|UCNV)_.*)/-Wl,--defsym=\1=abort/p')

$(BUILD)/static/perfpipe: $(BUILD)/obj/.ci/static-main.o $(PROGRAMS:%=$(BUILD)/static/%.o) $(COMMON)
	$(SHOW)$(CC) $(CFLAGS) $(LDFLAGS) -static -s -Wl,--gc-sections,--build-id=none,-Map=$@.map \
		-o $@ $^ $(WITHOUT_ICU) -lcsv $(shell $(PKG_CONFIG) --static --libs $(LIBRARIES)) -lm

STATIC_TREE := $(BUILD)/static/perfpipe-$(VERSION)-$(shell uname -m)

static: $(BUILD)/static/perfpipe all $(PAGES) $(COMPLETIONS) dist
	$(RM) -r $(STATIC_TREE)
	$(MAKE) install PREFIX=$(abspath $(STATIC_TREE)) DESTDIR=
	for program in $(filter-out perfpipe,$(PROGRAMS)); do \
		ln -sf perfpipe $(STATIC_TREE)/bin/$$program || exit; \
	done
	cp $< $(STATIC_TREE)/bin/perfpipe
	cp $(BUILD)/perfpipe-$(VERSION).tar.gz $(STATIC_TREE)/share/doc/perfpipe/source.tar.gz
	.ci/static $(STATIC_TREE) $<.map

clean:
	$(RM) -r $(BUILD)

include tests/tests.mk
-include $(wildcard $(BUILD)/obj/*/*/*.d $(BUILD)/obj/.ci/*.d)
