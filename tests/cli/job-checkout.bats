# shellcheck disable=SC2016  # jobs expand their own variables
load ../helpers
load ../repository

setup() {
	enter_new_repository
}

# checkout STATUS ARGUMENT... gives job-checkout the suite's jobs.
checkout() {
	run "-$1" --separate-stderr job-checkout "${@:2}" < <(job-matrix --iterations 1 "$BATS_TEST_TMPDIR/repo/perfpipe.yaml")
}

# in_each SCRIPT runs it in the folder of each job in $output, and joins what it prints.
in_each() {
	cells cwd | while read -r folder; do (cd "$folder" && eval "$1"); done | paste -sd ' '
}

@test "each side is built outside the working tree, under a path of one length, and only once" {
	commit c2 200
	checkout 0 old=main new=topic
	assert_cells 'variant checkout.commit' "old|$(hash_of c1)" "new|$(hash_of c2)"
	assert_equal "$(in_each 'cat app')" '100 200'
	assert_equal "$(cells cwd | awk '{ print length }' | uniq | wc -l)" 1
	refute_output --partial "$PWD/"
	first=$output
	checkout 0 old=main new=topic
	assert_output "$first"
	assert_equal "$(builds)" 2
}

@test "a build with other variables or another script is not reused" {
	checkout 0 a=main
	GITHUB_RUN_ID=7 checkout 0 a=main
	assert_equal "$(builds)" 1
	CFLAGS=-O0 checkout 0 a=main
	checkout 0 --build 'sh ./build.sh' a=main
	assert_equal "$(builds)" 3
}

@test "uncommitted, untracked and deleted files count, ignored ones do not, and nothing of the user's changes" {
	echo 1 >stashed && git add stashed && git_as_user stash -q
	git bisect start
	echo 300 >cost && echo staged >staged && git add staged && echo new >untracked && echo stale >app && rm note-main
	git update-index --assume-unchanged cost
	before=$(state_of_user)
	checkout 0 --build : cand=.
	assert_equal "$(in_each 'cat cost; ls')" '300 build.sh cost perfpipe.yaml staged untracked'
	assert_equal "$(state_of_user)" "$before"
}

@test "the variables of a git hook do not turn a build on the user's repository" {
	before=$(state_of_user)
	GIT_DIR=$PWD/.git GIT_INDEX_FILE=$PWD/.git/index checkout 0 --build 'git rm -q cost' a=main
	assert_equal "$(state_of_user)" "$before"
}

@test "pinned paths come from the last side, also where it has deleted a file" {
	mkdir bench && echo old >bench/gone && commit c2
	rm bench/gone && echo new >bench/run && commit c3 200
	checkout 0 --pin bench a=main b=HEAD~1 c=topic
	assert_equal "$(in_each 'cat app bench/*')" '100 new 100 new 200 new'
	checkout 2 --pin bensh a=main
	assert_stderr_has 'pin: the candidate has no "bensh"'
}

@test "a build that fails or hangs names its side and its log, and is not reused" {
	checkout 2 --build 'echo half >app; echo no luck; test -e "$XDG_CACHE_HOME/mended"' base=main
	assert_stderr_has 'no luck'
	assert_trouble "base ($(hash_of c1 | cut -c 1-7)) does not build: the script exited with status 1; its log is $XDG_CACHE_HOME"
	checkout 2 --build 'echo half >app; echo no luck; test -e "$XDG_CACHE_HOME/mended"' base=main
	checkout 2 --build-timeout 0.2 --build 'sleep 60' base=main
	assert_stderr_has 'was stopped after 0.2 s'
	commit c2 200
	checkout 0 --skip-unbuilt --parallel 2 --build 'grep 200 cost' a=main b=topic
	assert_equal "$(cells skip | cut -c 1-3)" 'a ('
}

@test "a build that is killed is ended, and done anew in a clean folder" {
	script='test ! -e half; touch half; test -e "$XDG_CACHE_HOME/pid" || { echo $$ >"$XDG_CACHE_HOME/pid"; exec sleep 60; }'
	job-matrix perfpipe.yaml >../jobs.tsv
	job-checkout --build "$script" a=main <../jobs.tsv >../cut.tsv 3>&- &
	await test -s "$XDG_CACHE_HOME/pid"
	kill -KILL $!
	checkout 0 --build "$script" a=main
	assert_stderr_has building
	run ! kill -0 "$(cat "$XDG_CACHE_HOME/pid")"
}

@test "two runs at once share one build" {
	job-matrix perfpipe.yaml >../jobs.tsv
	job-checkout --build 'sleep 0.3; sh build.sh' a=main <../jobs.tsv >../one.tsv 3>&- &
	job-checkout --build 'sleep 0.3; sh build.sh' a=main <../jobs.tsv >../two.tsv
	wait $!
	cmp ../one.tsv ../two.tsv
	assert_equal "$(builds)" 1
}

@test "the cache drops what was used longest ago, but never this run's sides" {
	commit c2 200 && commit c3 300
	checkout 0 a=main
	PERFPIPE_CACHE_MIB=0 checkout 0 a=HEAD~1 b=HEAD
	assert_equal "$(in_each 'cat app')" '200 300'
	assert_equal "$(find "$XDG_CACHE_HOME" -name built | wc -l)" 2
}

@test "paths keep their meaning from a subfolder and in a linked worktree" {
	mkdir -p sub/deep && echo one >sub/deep/data && commit c2
	git worktree add -q --detach ../linked && cd ../linked/sub
	echo two >deep/data && echo big >../app
	run -0 --separate-stderr job-checkout --build 'cp deep/data deep/built' a=topic b=. < <(
		table 'name|command|cwd' "x|cat $PWD/deep/built ${PWD%/*}/app|deep")
	run -0 launch-with-timeout -q 10 <<<"$output"
	assert_cells stdout 'one\nbig\n' 'two\nbig\n'
	run --separate-stderr job-checkout a=topic < <(table 'command|cwd' 'true|../..')
	assert_trouble 'cwd "../.." is outside the repository'
}

@test "submodules are at each side's commit, with their uncommitted work" {
	git init -q -b main ../library && (cd ../library && commit l1 1)
	git_as_user submodule -q add ../library lib && commit c2
	(cd lib && commit l2 2) && commit c3
	echo 3 >lib/cost
	checkout 0 --build 'cp lib/cost app' a=HEAD~1 b=HEAD c=.
	assert_equal "$(in_each 'cat app')" '1 2 3'
	git rm -qf lib && commit c4
	checkout 0 --build 'cat lib/cost >app' a=HEAD~1
	assert_equal "$(in_each 'cat app')" 2
}

@test "a checkout goes through the repository's own filters, as LFS needs, and has its tags" {
	git config filter.case.clean 'tr a-z A-Z' && git config filter.case.smudge 'tr A-Z a-z'
	echo 'data filter=case' >.gitattributes && echo text >data && commit c2 && git tag v2 && commit c3
	checkout 0 a=HEAD
	assert_equal "$(in_each 'cat data; git describe --tags --abbrev=0')" 'text v2'
}

@test "a shallow clone fetches the commits that it lacks, and gains no branch" {
	commit c2 200 && commit c3 300
	git clone -q --depth 1 "file://$PWD" ../shallow && cd ../shallow
	refs=$(git for-each-ref)
	checkout 0 a=main b=HEAD~1 c=HEAD
	assert_equal "$(in_each 'cat app')" '100 200 300'
	assert_equal "$(git for-each-ref)" "$refs"
}

@test "without operands, each folder is built where it is" {
	mkdir one two
	run -0 --separate-stderr job-checkout --build 'echo built >>log' < <(table 'variant|command|cwd' 'a|x|one' 'b|x|two' 'a|y|one')
	assert_cells 'variant cwd' 'a|one' 'b|two' 'a|one'
	assert_equal "$(cat one/log two/log | wc -l)" 2
}

@test "bad operands and jobs are named" {
	checkout 2 a=nowhere
	assert_stderr_has '"nowhere" is no commit'
	checkout 2 main
	checkout 2 a=main a=topic
	run --separate-stderr job-checkout a=main < <(table 'variant|command' 'x|true')
	assert_trouble 'stdin:2: this job has a variant already'
	cd ..
	GIT_CEILING_DIRECTORIES=${PWD%/*} checkout 2 a=main
	assert_stderr_has 'this needs a git repository'
}
