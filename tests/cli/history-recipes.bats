# The recipes of perfpipe-history(7), on a repository whose benchmark takes as long as a file says.
load ../helpers
load ../cookbook

setup() {
	cd "$BATS_TEST_TMPDIR" || return
	export GIT_CONFIG_GLOBAL=$PWD/gitconfig GIT_CONFIG_NOSYSTEM=1
	printf '[user]\nname = Nightly job\nemail = job@example.invalid\n[init]\ndefaultBranch = main\n' >gitconfig
	git init -q --bare origin
	git clone -q origin code 2>/dev/null
	cd code || return
	cat >measure <<-'END'
		#!/bin/sh
		printf 'benchmark\titeration\tstatus\tmessage\twall_s\n'
		for i in 1 2 3 4 5 6; do printf 'parse\t%s\tpass\t\t%s.0%s\n' $i "$(cat seconds)" $i; done
	END
	chmod +x measure
	commit 10
	git push -q origin main
	recipe 'START THE DATA BRANCH' | sh 2>/dev/null
}

# commit SECONDS
commit() {
	echo "$1" >seconds
	git add measure seconds
	GIT_COMMITTER_DATE="$((1700000000 + ++commits)) +0000" git commit -q --allow-empty -m "Commit $commits"
}

night() {
	[[ ! -e data ]] || git worktree remove data
	run -0 sh -c "$(recipe 'STORE EACH NIGHT')"
}

@test "nightly results lead to the page, a red build, and the guilty commit" {
	for seconds in 10 10 10 10 13 13 13; do
		commit "$seconds"
		[[ $seconds == 10 || -n ${guilty:-} ]] || guilty=$(git rev-parse HEAD)
		commit "$seconds"
		commit "$seconds"
		night
	done
	run -1 sh -c "$(recipe 'FIND THE CHANGES AND PUBLISH THEM')"
	assert grep -q '<failure' changes.xml
	assert grep -q parse changes.md
	assert grep -q '</html>' public/index.html
	run -0 sh -c "$(recipe 'HAND THE RANGE TO BISECT')"
	assert_equal "$(git rev-parse refs/bisect/bad)" "$guilty"
}

@test "a job whose push is overtaken by another keeps both files" {
	git clone -q ../origin ../other
	recipe 'STORE EACH NIGHT' >../store
	cat >.git/hooks/pre-push <<-END
		#!/bin/sh
		cd "$BATS_TEST_TMPDIR/other" && unset GIT_DIR && { [ -e data ] || sh ../store; }
	END
	chmod +x .git/hooks/pre-push
	night
	assert_output --partial rejected
	assert_equal "$(git -C ../origin ls-tree perf-data | wc -l)" 2
}

@test "results that the first release wrote are valid history" {
	for commit in {1..6}; do
		tsv-cat --label commit="c$commit" "$ROOT/tests/interface/version-1/results.tsv" >"../$commit.tsv"
	done
	run tsv-changes --along commit ../?.tsv
	assert_success
	assert_line --regexp $'\twall_s\t\tpass\t.*\tsame\t'
}
