# shellcheck disable=SC2016  # scripts are written for later
load ../helpers
load ../repository

OUT=.git/perfpipe/compare

setup() {
	enter_new_repository
}

compare() {
	run "-$1" --separate-stderr perfpipe compare --no-explain "${@:2}"
}

# base_is SUBJECT checks which base the pipeline would get.
base_is() {
	run -0 perfpipe compare --dry-run "${@:2}"
	assert_output --partial "base=$(cd "$BATS_TEST_TMPDIR/repo" && hash_of "$1")"
}

@test "compare needs no arguments, and names the change and its commit in every report" {
	commit c2 && commit 'Copy <each> number' 130 && commit c4
	mkdir sub && cd sub
	before=$(cd .. && state_of_user)
	compare 1 --bisect
	assert_line --index 0 --regexp '^load BenchmarkLoad +100 ns +-> +130 ns +\+30% .*regression'
	assert_line --regexp '^  since   [0-9a-f]{7} Copy <each> number$'
	assert_line --regexp '^load BenchmarkIdle .*unchanged'
	assert_line "report: ${PWD%/*}/$OUT/report.html"
	cd ..
	assert_equal "$(state_of_user)" "$before"
	grep -q 'Copy &lt;each&gt; number' $OUT/report.html
	grep -q 'since.*each.*number' $OUT/comment.md
	grep -q 'tests="2" failures="1"' $OUT/junit.xml
	assert_equal "$(tsv-where --columns subject $OUT/commits.tsv)" $'subject\nCopy <each> number'
	test -s $OUT/samples.tsv
}

@test "a harmless change is green, leaves no files of an earlier run, and --out stays out of git" {
	commit c2 130
	compare 0 --bisect --no-fail --out out
	commit c3 100
	run -0 perfpipe compare --out out
	assert_line 'report: out/report.html'
	assert [ -s out/causes.tsv ]
	assert [ ! -e out/commits.tsv ]
	assert_equal "$(git status --porcelain)" ''
}

@test "a command and a build need no suite, and their words stay words" {
	git rm -q perfpipe.yaml && commit c2 && echo 200 >cost
	compare 1 HEAD --build 'sed "s/.*/BenchmarkA 1 & ns\/op\nPASS/" cost >"my \$app"' -- cat 'my $app'
	assert_line --index 0 --regexp "^cat 'my \\\$app' BenchmarkA .*\+100%"
}

@test "a suite with variants needs no git" {
	mkdir -p ../plain/{old,new} && cp perfpipe.yaml ../plain && cd ../plain
	echo 'variants: {base: {cwd: old}, cand: {cwd: new}}' >>perfpipe.yaml
	echo 'echo 100 >app' >old/build.sh && echo 'echo 200 >app' >new/build.sh
	GIT_CEILING_DIRECTORIES=${PWD%/*} compare 1
	assert_line "report: $XDG_CACHE_HOME/perfpipe/compare/report.html"
	compare 2 main
	assert_stderr_has 'has variants'
}

@test "what --dry-run prints runs, and gives the same summary" {
	commit c2 130
	perfpipe compare --dry-run --no-explain --bisect >../pipeline.sh
	assert [ ! -e $OUT ]
	run -1 --separate-stderr sh ../pipeline.sh
	pasted=$output
	compare 1 --bisect
	assert_output "$pasted"$'\n'"report: $OUT/report.html"
}

@test "the base is where the branch left the default branch, unless one is named" {
	commit c2 && git checkout -q main && commit m2 && git checkout -q topic
	base_is c1
	base_is m2 main
	base_is c1 main...
	base_is c2 topic..main
	git clone -q -b topic . ../clone && git -C ../clone remote set-head origin main && cd ../clone
	base_is c1
	git checkout -q main && commit unpushed
	base_is m2
}

@test "in CI the base is that of the request, also in a shallow clone" {
	git checkout -qb release main && commit r1 && git checkout -qb fix && commit f1 && commit f2
	git checkout -q release && commit r2 && git checkout -qb merged && git_as_user merge -q --no-edit fix
	git clone -q --depth 1 -b fix "file://$PWD" ../head && git clone -q --depth 1 -b merged "file://$PWD" ../merge
	r1=$(hash_of r1) r2=$(hash_of r2)
	cd ../head
	GITHUB_BASE_REF=release base_is r1
	CI_MERGE_REQUEST_DIFF_BASE_SHA=$r1 CI_MERGE_REQUEST_TARGET_BRANCH_SHA='' base_is r1
	cd ../merge
	CI_MERGE_REQUEST_DIFF_BASE_SHA=$r1 CI_MERGE_REQUEST_TARGET_BRANCH_SHA=$r2 base_is r2
	GITHUB_BASE_REF=release GITHUB_REF=refs/pull/1/merge GITHUB_SHA=$(git rev-parse HEAD) base_is r2
}

@test "bad input is named, and never green" {
	compare 2
	assert_stderr_has 'the same commit'
	commit c2
	compare 2 nowhere
	assert_stderr_has '"nowhere" is no commit'
	compare 2 --threshold lots
	assert_stderr_has '--threshold: "lots"'
	compare 2 --build 'echo no luck; false'
	assert_stderr_has 'does not build'
	grep -q 'does not build' $OUT/comment.md
	grep -q '<error' $OUT/junit.xml
	echo 'biuld: make' >>perfpipe.yaml
	compare 2
	assert_stderr_has 'perfpipe.yaml:4: biuld: unknown key'
	git checkout -q --orphan alone && commit alone
	compare 2
	assert_stderr_has 'no common ancestor'
	cd ..
	GIT_CEILING_DIRECTORIES=${PWD%/*} compare 2 -- true
	assert_stderr_has 'needs a git repository'
}

@test "a second run is refused, and a signal in a build or a round leaves nothing running" {
	commit c2
	for place in --build --; do
		for signal in TERM KILL; do
			rm -f ../pid
			perfpipe compare "$place" "echo \$\$ >'$BATS_TEST_TMPDIR/pid'; exec sleep 600" >/dev/null 2>&1 3>&- &
			await test -s ../pid
			compare 2
			assert_stderr_has 'another run is using'
			kill "-$signal" $!
			wait $! && fail 'it was green'
			await sh -c '! kill -0 "$(cat ../pid)" 2>/dev/null'
		done
	done
}

@test "a stage that is killed fails the command" {
	commit c2
	compare 2 --script 'kill -KILL "$(ps -o ppid= $PPID)"'
	assert_stderr_has 'job-gate died of SIGKILL'
}

@test "shares are joined into one report, but only all of them" {
	echo '  other: echo BenchmarkOther 1 5 ns/op; echo PASS' >>perfpipe.yaml
	commit c2 130
	compare 1 --shard 1/2 --bisect
	compare 0 --shard 2/2 --bisect
	compare 1 --join $OUT-1 $OUT-2
	assert_line --regexp '^  since +[0-9a-f]{7} c2'
	assert_line --regexp '^other BenchmarkOther .*unchanged'
	compare 2 --join $OUT-2
	assert_stderr_has 'only 1 of the 2 shares'
	compare 2 --join $OUT-2 $OUT-2
	commit c3
	compare 0 --shard 2/2
	compare 2 --join $OUT-1 $OUT-2
	assert_stderr_has 'another comparison'
}

@test "compare takes each option of job-gate" {
	own=$(perfpipe-compare --list-options | cut -f 1)
	run -0 job-gate --list-options
	assert_equal "$(cells option | grep -vxF "$own" | paste -sd ' ')" 'quieter samples shards'
}
