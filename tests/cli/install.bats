load ../helpers
load ../repository

setup() {
	[[ -z ${SANITIZED:-} ]] || skip 'a sanitized build is not for installing'
	cd "$BATS_TEST_TMPDIR" || return
}

project_make() {
	make --silent --no-print-directory -C "$ROOT" BUILD="$(realpath --relative-base="$ROOT" "$BUILD")" "$@"
}

# assert_main_job_runs PREFIX, with nothing of the checkout in reach.
assert_main_job_runs() {
	run -1 env PATH="$1/bin:/usr/bin:/bin" sh -c \
		'cd "$1/share/perfpipe/samples" && gc-diff base cand | junit-emit' sh "$1"
	assert_output --partial '<failure'
	refute_output --partial '<error'
	assert_compare_runs "$1"
}

@test "make install gives working programs, pages and completions; uninstall takes them away" {
	project_make install DESTDIR="$PWD/a root" PREFIX=/opt/p
	prefix="$PWD/a root/opt/p"
	assert_main_job_runs "$prefix"
	for path in "$BUILD"/bin/*; do
		name=${path##*/}
		for file in "man/man1/$name.1" "bash-completion/completions/$name" \
			"zsh/site-functions/_$name" "fish/vendor_completions.d/$name.fish"; do
			assert [ -s "$prefix/share/$file" ]
		done
	done
	run -0 env MANPATH="$prefix/share/man" man 5 perfpipe-tsv
	assert_output --partial 'THE FAILURE LINE'

	project_make uninstall DESTDIR="$PWD/a root" PREFIX=/opt/p
	assert_equal "$(find 'a root' -type f)" ''
}

@test "make deb gives a package that works and names its libraries" {
	project_make deb >/dev/null
	package=$(ls "$BUILD"/perfpipe_*.deb)
	run -0 dpkg-deb --field "$package" Depends
	for library in libarchive libcsv libjson-c libpcre2 libxml2 libyaml libzstd zlib1g; do
		assert_output --partial $library
	done
	dpkg-deb --extract "$package" root
	assert_main_job_runs "$PWD/root/usr"
}

@test "make dist holds all that a build needs" {
	project_make dist
	tar -xzf "$BUILD"/perfpipe-*.tar.gz
	run -0 make --dry-run -C perfpipe-* BUILD=build install
	run -0 make --silent -j 2 -C perfpipe-* BUILD=build CFLAGS=-O0 build/bin/tsv-top
	run -0 perfpipe-*/build/bin/tsv-top --version
}

@test "a program links only the libraries that it uses" {
	run -0 sh -c 'for p in "$1"/bin/*; do readelf -d "$p" | grep -q libarchive && echo "${p##*/}"; done; true' sh "$BUILD"
	assert_output perf-script-normalize
	run -0 readelf -d "$BUILD/bin/tsv-top"
	refute_output --regexp 'pcre|xml|json|yaml|csv'
}
