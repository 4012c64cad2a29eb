load ../helpers

setup_file() {
	local shell path
	for shell in bash zsh fish; do
		mkdir "$BATS_FILE_TMPDIR/$shell"
		for path in "$BUILD"/bin/*; do
			"$ROOT/completions/generate" $shell "$path" >"$BATS_FILE_TMPDIR/$shell/_${path##*/}"
		done
	done
}

# offered_by_SHELL LINE... prints what a real shell offers at the end of each line.
offered_by_fish() {
	HOME=$PWD fish --no-config -c '
		for file in $argv[1]/*; source $file; end
		for line in $argv[2..]; complete --do-complete $line; end' "$BATS_FILE_TMPDIR/fish" "$@"
}

offered_by_bash() {
	typed_into "INPUTRC=/dev/null bash --norc -i" \
		"bind 'set page-completions off'; for f in $BATS_FILE_TMPDIR/bash/*; do . \$f; done" $'\e=' "$@"
}

offered_by_zsh() {
	typed_into 'zsh -f -i' \
		"fpath+=$BATS_FILE_TMPDIR/zsh; LISTMAX=999; bindkey -e; autoload compinit; compinit -u -D" $'\cd' "$@"
}

# typed_into SHELL SETUP LIST_KEY LINE... types on a pseudo-terminal, and prints the screen.
typed_into() {
	HOME=$PWD TERM=dumb zsh -f -c '
		zmodload zsh/zpty
		zpty shell "stty columns 200 rows 200; PS1=ready: $1"
		await() { zpty -r shell screen "*$1*" && print -r -- $screen }
		await ready:
		zpty -w shell "$2; echo set\"\"tled"
		await "settled*ready:"
		for line in "${@[4,-1]}"; do
			zpty -wn shell "$line$3"$'"'\\C-u'"'"echo list\"\"ed"$'"'\\n'"'
			await "listed*ready:"
		done
		zpty -d shell' zsh "$@"
}

assert_completes_every_option() {
	local path option lines=() screen
	for path in "$BUILD"/bin/*; do
		lines+=("${path##*/} --")
	done
	screen=$("offered_by_$1" "${lines[@]}")
	for option in $(for path in "$BUILD"/bin/*; do "$path" --list-options | tail -n +2; done | cut -f 1 | sort -u); do
		[[ $screen == *"--$option"* ]] || fail "$1 never offers --$option: $screen"
	done
}

assert_completes_values() {
	touch some-file-1 some-file-2
	run "offered_by_$1" 'tsv-table --color a'
	assert_output --partial always
	refute_line --regexp '^never|  never'
	run "offered_by_$1" 'tsv-check --jobs some-fi'
	assert_output --partial some-file-2
	run "offered_by_$1" 'tsv-top n some-fi'
	assert_output --partial some-file-2
	run "offered_by_$1" 'perfpipe tsv-t' 'perfpipe tsv-table --c'
	assert_output --partial tsv-top
	assert_output --partial cell-width
	git init -q -b one-branch && git -c user.name=a -c user.email=a commit -qm a --allow-empty && git tag one-tag
	run "offered_by_$1" 'perfpipe co' 'perfpipe compare --b' 'perfpipe compare one-' 'perfpipe help job-'
	assert_output --regexp 'compare.*--bisect.*one-branch.*one-tag.*job-matrix'
}

@test "bash completes options, choices and files" {
	assert_completes_every_option bash
	assert_completes_values bash
}

@test "zsh completes options, choices and files" {
	assert_completes_every_option zsh
	assert_completes_values zsh
}

@test "fish completes options, choices and files" {
	assert_completes_every_option fish
	assert_completes_values fish
}
