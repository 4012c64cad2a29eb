# The archive of `make static`, in a root that has nothing else but a shell.
load ../helpers
load ../repository

make_archive() {
	make --silent --no-print-directory -j "$(nproc)" -C "$ROOT" \
		BUILD="$(realpath --relative-base="$ROOT" "$BUILD")" static | tail -n 1
}

setup_file() {
	need busybox
	cd "$BATS_FILE_TMPDIR" || return
	ARCHIVE=$(make_archive)
	export ARCHIVE
	mkdir -p root/bin 'root/any where'
	cp "$(command -v busybox)" root/bin/sh
	tar -xf "$ARCHIVE" -C 'root/any where' --strip-components 1
}

# in_root SCRIPT runs it among the samples.
in_root() {
	local as_root=()
	((EUID == 0)) || as_root=(unshare --map-root-user)
	env -u TMPDIR "${as_root[@]}" "$(PATH=$PATH:/usr/sbin command -v chroot)" "$BATS_FILE_TMPDIR/root" \
		/bin/sh -c "PATH='/any where/bin'; cd '/any where/share/perfpipe/samples'; $1"
}

@test "the gate proves a slowdown there, and reports it" {
	run -1 --separate-stderr in_root "
		count() { echo \"i=0; while [ \\\$((i += 1)) -lt \$1 ]; do :; done\"; }
		job-gate \"\$(count 10)\" \"\$(count 90000)\" | junit-emit"
	assert_output --partial '<failure type="fail" message="regression'
}

@test "traces and profiles are read there" {
	run -1 --separate-stderr in_root 'gc-diff base cand'
	assert_equal "$output" "$(cd "$SAMPLES" && gc-diff base cand)"
	run -0 --separate-stderr in_root 'perfpipe perf-script-normalize base.perf.txt.zst | stack-fold'
	assert_equal "$output" "$(perf-script-normalize "$SAMPLES/base.perf.txt.zst" | stack-fold)"
}

@test "compare runs from wherever the archive is" {
	assert_compare_runs "$BATS_FILE_TMPDIR/root/any where"
}

@test "every program is there under its own name" {
	for path in "$BUILD"/bin/*; do
		run -0 in_root "${path##*/} --version"
		assert_output "$("$path" --version)"
	done
}

@test "the archive is small, and has the manual, completions and licences" {
	cd "$BATS_FILE_TMPDIR/root/any where" || return
	assert [ "$(du -sm --apparent-size . | cut -f 1)" -lt 25 ]
	for file in man/man1/job-gate.1 bash-completion/completions/perfpipe doc/perfpipe/source.tar.gz \
		doc/perfpipe/licences/{libcsv-dev.txt,LGPL-2.1,README}; do
		assert [ -s "share/$file" ]
	done
}

@test "the archive matches its checksum, and is the same when it is made again" {
	cd "${ARCHIVE%/*}" || return
	cp "$ARCHIVE.sha256" "$BATS_TEST_TMPDIR/first"
	rm -r static man "$ARCHIVE"
	make_archive
	run -0 sha256sum --check "$BATS_TEST_TMPDIR/first"
}
