# A small repository whose program prints how long it pretends to take, so that no test times anything.
# shellcheck disable=SC2016  # scripts are written for later

export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_SYSTEM=/dev/null
unset GITHUB_BASE_REF GITHUB_REF GITHUB_SHA CI_MERGE_REQUEST_TARGET_BRANCH_SHA CI_MERGE_REQUEST_DIFF_BASE_SHA

# git_as_user is git with an identity, which the programs under test never have.
git_as_user() {
	git -c user.name=test -c user.email=test@example.com -c protocol.file.allow=always "$@"
}

# commit SUBJECT [COST] commits all changes, and a new cost if one is given.
commit() {
	[[ -z ${2:-} ]] || echo "$2" >cost
	echo "$1" >"note-$(git branch --show-current)"
	git add -A && git_as_user commit -qm "$1"
}

# hash_of SUBJECT
hash_of() {
	git log --all --format=%H --grep="^$1\$"
}

# enter_new_repository makes `repo` with the commit c1 on main, and moves to the branch topic.
enter_new_repository() {
	cd "$BATS_TEST_TMPDIR" || return
	export XDG_CACHE_HOME=$PWD/cache
	git init -q -b main repo && cd repo || return
	echo app >.gitignore
	echo 'cp cost app && echo "$PWD" >>"$XDG_CACHE_HOME/builds"' >build.sh
	printf '%s\n' 'build: sh build.sh' 'benchmarks:' \
		"  load: printf 'BenchmarkLoad 100 %s ns/op\\nBenchmarkIdle 100 7 ns/op\\nPASS\\n' \"\$(cat app)\"" >perfpipe.yaml
	commit c1 100
	git checkout -qb topic
}

builds() {
	wc -l <"$XDG_CACHE_HOME/builds"
}

# state_of_user prints all that must stay as it is.
state_of_user() {
	find . -path ./.git -prune -o -type f -exec cksum {} + | sort
	find .git \( -name objects -o -name perfpipe \) -prune -o -type f -exec cksum {} + | sort
}

# add_origin makes the bare repository $ORIGIN, and pushes main there.
add_origin() {
	ORIGIN=$BATS_TEST_TMPDIR/origin
	git init -q --bare -b main "$ORIGIN"
	git remote add origin "$ORIGIN"
	git push -q origin main
}

# shallow_clone FOLDER enters a new clone of its last commit.
shallow_clone() {
	git clone -q --depth 1 "file://$ORIGIN" "$BATS_TEST_TMPDIR/$1"
	cd "$BATS_TEST_TMPDIR/$1" || return
}

# assert_compare_runs PREFIX bisects with an installation that is not on PATH.
assert_compare_runs() (
	rm -rf "$BATS_TEST_TMPDIR/repo"
	enter_new_repository
	commit c2 130 && commit c3
	run -1 env PATH=/usr/bin:/bin "$1/bin/perfpipe" compare --bisect --no-explain
	assert_line --regexp '^  since +[0-9a-f]+ c2$'
)
