load ../helpers

@test "every program answers --help with an example, and --version" {
	for path in "$BUILD"/bin/*; do
		name=${path##*/}
		run -0 "$name" --help
		assert_output --regexp "Usage: $name .*Example:.*$name"
		run -0 "$name" --version
		assert_output --regexp "^$name \\(perfpipe\\) [0-9.]+$"
	done
}

@test "every program's page has its summary and exactly its options" {
	for path in "$BUILD"/bin/*; do
		page=$ROOT/man/${path##*/}.1.md
		assert_equal "$(sed -n 3p "$page")" "$("$path" --help | head -n 1)"
		own=$("$path" --list-options | head -n -3 |
			awk -F '\t' 'NR > 1 { print ($2 ? "`-" $2 "`, " : "") "`--" $1 ($3 ? " " $3 : "") "`" }')
		# Options that share a definition stand on one line.
		listed=$(sed -n '/^# OPTIONS/,/^# /p' "$page" | grep -B 1 '^: ' | grep '^`-' |
			sed -E 's/(`--[^`]*`), /\1\n/g')
		assert_equal "$page: $(sort <<<"$listed")" "$page: $(sort <<<"$own")"
	done
}

@test "the README and the overview name every program" {
	for path in "$BUILD"/bin/*; do
		assert grep -q "man/${path##*/}.1.md" "$ROOT/README.md"
		assert grep -qF "${path##*/}(1)" "$ROOT/man/perfpipe.7.md"
	done
}

@test "the examples in the README and the manual give what they show" {
	run -0 "$ROOT/tests/examples" "$ROOT/README.md" "$ROOT"/man/*.md
}

@test "an example that shows something else is noticed" {
	printf '%s\n' '```console' '$ echo one; echo two' '...' 'three' '```' >page.md
	run -1 "$ROOT/tests/examples" page.md
	assert_line +two
}

# Markdown's own marks are left out on both sides.
characters() {
	tr -cd "[:alnum:]_.,;<>\\\\\$\"'~^&=@%{}" | fold -w 60
}

@test "man(1) shows every character of every page" {
	make --silent --no-print-directory -C "$ROOT" BUILD="$BUILD" man
	for source in "$ROOT"/man/*.md; do
		page=$BUILD/man/$(basename "$source" .md)
		diff <(sed '/^```/d; s/\\|/|/g' "$source" | characters) \
			<(LC_ALL=C.UTF-8 MANWIDTH=2000 man -l "$page" | sed '1d; $d' | characters) >differences ||
			fail "$page: $(head -n 6 differences)"
	done
}
