# For tests of stored histories: a clone `code` of a bare `origin`, with no identity configured.

make_clone() {
	cd "$BATS_TEST_TMPDIR" || return
	export GIT_CONFIG_GLOBAL=$PWD/gitconfig GIT_CONFIG_NOSYSTEM=1 XDG_CACHE_HOME=$PWD/cache
	printf '[user]\nuseConfigOnly = true\n[init]\ndefaultBranch = main\n' >gitconfig
	ORIGIN=$PWD/origin
	git init -q --bare origin
	git clone -q origin code 2>/dev/null
	cd code || return
}

# as_author GIT-ARGUMENT... All commits have one date, so that only git's order can sort them.
as_author() {
	GIT_COMMITTER_DATE='1700000000 +0000' git -c user.name=test -c user.email=test@example.invalid "$@"
}

# commit SUBJECT commits the tree and tags it with its subject.
commit() {
	git add -A
	as_author commit -q --allow-empty -m "$1"
	git tag -f "$1" >/dev/null
}

# shallow_clone FOLDER enters a new clone of one commit.
shallow_clone() {
	git clone -q --depth 1 --no-tags "file://$ORIGIN" "$BATS_TEST_TMPDIR/$1"
	cd "$BATS_TEST_TMPDIR/$1" || return
}
