/* The configuration lines of Go's benchmark format, which hold until their key is set again. */
#pragma once

#include "cmd/bench-to-tsv/results.h"

/* The go command, the runtime and make start their messages in the same way. */
#define GO_SETTING                                                 \
	"^(?!(?:go|panic|signal|testing|warning|error|make\\S*):)" \
	"(?<key>\\p{Ll}[^\\s\\p{Lu}:]*+):(?<value>\\s.*|$)"

/* It starts zeroed, and go_settings_free leaves it so. */
struct go_settings {
	struct intern keys;
	ARRAY(struct go_setting) values;
	struct view text;
	bool has_changed;
};

/* Returns whether that changed anything. */
bool go_settings_set(struct go_settings *settings, struct view key, struct view value);

/* For a key that a running benchmark printed: it is output, and was so during the trial run. */
void go_settings_ignore(struct go_settings *settings, struct view key);

/* As a benchmark's `settings`, kept in the results. */
struct view go_settings_text(struct go_settings *settings, struct results *results);

void go_settings_free(struct go_settings *settings);
