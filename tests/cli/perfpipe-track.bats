# shellcheck disable=SC2016,SC2154  # scripts are written for later; bats sets $stderr
load ../helpers
load ../repository

OUT=.git/perfpipe/track

# The benchmark says that it takes what was built, times the speed of the machine.
setup() {
	enter_new_repository
	git checkout -q main
	export SLOWNESS=1
	echo 'echo "BenchmarkLoad 100 $(($(cat app) * SLOWNESS)) ns/op"; echo PASS' >bench.sh
	printf '%s\n' 'build: sh build.sh' 'benchmarks:' '  load: sh bench.sh' >perfpipe.yaml
	commit c2
	add_origin
}

# track STATUS ARGUMENT... leaves the rows of changes.tsv in $output.
track() {
	run "-$1" --separate-stderr perfpipe track "${@:2}"
	summary=$output
	output=$(cat $OUT/changes.tsv)
}

bases() {
	output=$(cat $OUT/history.tsv) cells base_commit
}

@test "track finds a step from a fresh shallow clone, confirms it, and names its commit" {
	table 'benchmark|config|variant|iteration|status|message|wall_s' 'load|||1|pass||1' | tsv-store add --commit HEAD~1
	track 0 --push
	commit c3 && commit 'Copy each number' 130 && commit c5 && git push -q origin main
	guilty=$(hash_of 'Copy each number')
	shallow_clone night
	track 1 --push --bisect --budget 1m
	assert_cells 'benchmark name verdict before after confirmed' 'load||new|||' 'load|BenchmarkLoad|regression|100|130|yes'
	assert_regex "$summary" "since +${guilty:0:7} Copy each number"
	grep -q 'Copy each number' $OUT/report.html
	grep -q 'Copy each number' $OUT/comment.md
	grep -q 'failures="1"' $OUT/junit.xml
	assert [ -s $OUT/causes.tsv ]
	assert_equal "$(git status --porcelain)" ''
	assert_equal "$(git -C "$ORIGIN" ls-tree perf-data | wc -l)" 4

	cells note | grep -o 'accept: .*' >>perfpipe.yaml
	track 0 --no-measure
}

@test "track takes a slower machine for no change, measures a range once, and adds a rerun" {
	track 0
	commit c3 && commit c4
	SLOWNESS=3 track 0 HEAD~2..HEAD --machine slow
	track 0 HEAD~2..HEAD
	track 0 HEAD~1 --machine again
	run cat $OUT/history.tsv
	assert_equal "$(cells 'cand pct machine' | tail -n +2)" $'300|0|slow\n100|0|again\n300|0|slow'
	assert_equal "$(cells base_commit | sort -u)" "$(hash_of c2)"
	assert_equal "$(git ls-remote origin perf-data)" ''
}

@test "track withdraws a step that the gate does not find again" {
	track 0
	commit c3
	table 'benchmark|config|name|job|metric|status|message|verdict|base|pct' 'load||BenchmarkLoad||time_ns|fail||regression|100|40' |
		tsv-store add --base HEAD~1
	track 0 HEAD~1..HEAD
	assert_stderr_has 'confirming a change'
	assert_cells verdict new
}

@test "track moves a base that lacks a benchmark, and still sees a change in that commit" {
	track 0
	echo 'echo BenchmarkMore 100 5 ns/op; echo PASS' >more.sh
	echo '  more: sh more.sh' >>perfpipe.yaml
	commit c3 150
	track 1
	assert_stderr_has 'lacks a benchmark, and moves on'
	assert_cells 'name verdict after' 'BenchmarkLoad|regression|150' 'BenchmarkMore|new|'
	commit c4
	SLOWNESS=2 track 1
	assert_cells 'name verdict after' 'BenchmarkLoad|regression|150' 'BenchmarkMore|new|'
	assert_equal "$(bases | tail -n 1)" "$(hash_of c3)"
}

@test "track keeps a base whose build or run was killed once, and sees the change" {
	once='! rm "$XDG_CACHE_HOME/$0-$(cat cost)" 2>/dev/null || kill -KILL $$'
	echo "$once" | tee -a build.sh >>bench.sh && commit c3
	track 0
	rm -r "$XDG_CACHE_HOME/perfpipe" && touch "$XDG_CACHE_HOME"/{build,bench}.sh-100
	commit c4 130
	track 1
	assert_cells 'verdict before after' 'regression|100|130'
	assert_equal "$(bases | sort -u)" "$(hash_of c3)"
	assert_equal "$(ls "$XDG_CACHE_HOME")" $'builds\nperfpipe'
}

@test "track moves a base that no longer builds to the last commit that it measured" {
	track 0
	touch needed && commit c3
	track 0
	sed -i 's/^build: .*/& \&\& test -e needed/' perfpipe.yaml && commit c4 120
	SLOWNESS=2 track 1
	assert_stderr_has 'no longer builds, and moves on'
	assert_cells 'commit before after' "$(hash_of c4)|100|120"
}

@test "track fails a commit that crashes or does not build, and goes on after it" {
	track 0
	git rm -q cost && commit c3
	track 1
	assert_output --partial 'does not build'
	cp bench.sh ../good.sh && echo 'exit 3' >bench.sh && commit c4 100
	track 1
	assert_output --partial 'status 3'
	cp ../good.sh bench.sh && commit c5
	track 0
	assert_equal "$(bases | sort -u)" "$(hash_of c2)"
}

@test "track is red for a refused push, writes its reports, and pushes the rows next time" {
	printf '#!/bin/sh\nexit 1\n' >"$ORIGIN/hooks/pre-receive" && chmod +x "$ORIGIN/hooks/pre-receive"
	track 2 --push
	assert_stderr_has 'the push was refused'
	assert_cells verdict new
	track 2 --remote ../nowhere --no-measure
	rm "$ORIGIN/hooks/pre-receive"
	track 0 --push --no-measure
	assert_equal "$(git -C "$ORIGIN" ls-tree perf-data | wc -l)" 1
}

@test "track loses nothing to a KILL, and takes a new base when the old one is gone" {
	track 0 --push
	commit c3 && echo '  stop: kill -KILL "$(cat "$XDG_CACHE_HOME/pid")"; sleep 60' >>perfpipe.yaml
	run -137 sh -c 'echo $$ >"$XDG_CACHE_HOME/pid"; exec perfpipe-track'
	git checkout -q perfpipe.yaml
	track 0
	assert_equal "$(tsv-store list | wc -l)" 3

	git checkout -q --orphan rewritten && commit c4 && git push -qf origin rewritten:main
	git -C "$ORIGIN" gc -q --prune=now
	shallow_clone night
	track 0
}

@test "track goes on from imported results, under a new name too" {
	table 'commit|benchmark|name|time_ns' old{1..6}'|Suite|'{'BenchmarkLoad|50','Gone|1'} >../old.tsv
	echo 'renamed: {Suite: load}' >>perfpipe.yaml
	track 0 --import ../old.tsv
	assert_cells 'benchmark name verdict' 'load|BenchmarkLoad|same' 'load|Gone|same'
	commit c3 && commit c4
	track 0 HEAD~3..HEAD
	assert_cells 'name verdict after' 'BenchmarkLoad|same|50' 'Gone|same|1'
}

@test "track prints a pipeline that stores the same, and names a bad operand" {
	run -0 perfpipe track --dry-run
	assert [ ! -e $OUT ]
	sh -ec "$output"
	assert_equal "$(tsv-store list | wc -l)" 2
	for operand in nowhere . HEAD..HEAD; do
		run -2 perfpipe track "$operand"
	done
	git rm -q perfpipe.yaml
	run -2 perfpipe track
	assert_output --partial 'there is no perfpipe.yaml'
}

@test "track follows a benchmark of Go's onto a runner with other cores" {
	sed -i 's/BenchmarkLoad/&-$CORES/' bench.sh
	commit c3
	CORES=8 track 0
	commit c4
	CORES=4 track 0
	assert_cells 'name message' 'BenchmarkLoad|too short a history: 2 commits, and it takes 6'
}
