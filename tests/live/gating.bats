# The recipes of perfpipe-gating(7) as they are printed, with our programs in place of the reader's.
load ../helpers
load ../cookbook

export GIT_AUTHOR_NAME=test GIT_AUTHOR_EMAIL=test@example.invalid
export GIT_COMMITTER_NAME=test GIT_COMMITTER_EMAIL=test@example.invalid

# commit 'COMMAND' commits a build.sh that makes an app of that command, or fails without one.
commit() {
	if [[ -n $1 ]]; then
		printf '#!/bin/sh\nprintf "#!/bin/sh\\n%s\\n" >app && chmod +x app\n' "$1" >build.sh
	else
		printf '#!/bin/sh\nexit 1\n' >build.sh
	fi
	chmod +x build.sh
	git add .
	git commit --quiet --allow-empty --message "${2:-$1}"
}

# pull_request 'BASE' 'CAND' enters a repository with those two apps, and puts a release beside it.
pull_request() {
	need git curl zstd
	local name=perfpipe-1.1.0-x86_64
	mkdir -p "release/$name" runner
	ln -s "$BUILD/bin" "release/$name/bin"
	(cd release && tar -caf $name.tar.zst $name && sha256sum $name.tar.zst >$name.tar.zst.sha256)
	export PERFPIPE=file://$PWD/release/$name RUNNER_TEMP=$PWD/runner
	git init --quiet repository
	cd repository || return
	recipe 'A MAKEFILE THAT REMEMBERS' >gate.mk
	recipe 'GATE A PULL REQUEST' >suite.yaml
	commit "$1"
	commit "$2"
}

# Runs the workflow's steps as GitHub would, with a gh that ends with $1. Only the report is `always`.
workflow() {
	local step failed=0
	export GITHUB_PATH=$RUNNER_TEMP/path GITHUB_STEP_SUMMARY=$RUNNER_TEMP/summary PR=7
	echo "$RUNNER_TEMP" >"$GITHUB_PATH"
	printf '#!/bin/sh\necho "$*" >%s/comment\nexit %s\n' "$RUNNER_TEMP" "$1" >"$RUNNER_TEMP/gh"
	chmod +x "$RUNNER_TEMP/gh"
	recipe 'GitHub Actions' |
		awk -v to="$RUNNER_TEMP/step" '/run: \|/ { steps++ } sub(/^          /, "") { print >(to steps) }'
	for step in "$RUNNER_TEMP"/step?; do
		if ((!failed)) || { [[ -e perf.md ]] && grep -q 'gh pr' "$step"; }; then
			PATH=$(paste -sd : "$GITHUB_PATH"):/usr/bin:/bin bash -e "$step" || failed=1
		fi
	done
	return $failed
}

@test "the GitHub workflow passes actionlint, and needs nothing that a fork lacks" {
	need actionlint
	recipe 'GitHub Actions' >workflow.yaml
	run -0 actionlint workflow.yaml
	refute grep -E 'vars\.|secrets\.' workflow.yaml
}

@test "the GitHub workflow is green for a fork's good change, though it may not comment" {
	pull_request 'sleep 0.1' true
	run -0 workflow 1
	assert grep -q Passed "$RUNNER_TEMP/summary"
}

@test "the GitHub workflow comments on a slowdown, and is red" {
	pull_request true 'sleep 0.1'
	run -1 workflow 0
	assert_equal "$(cat "$RUNNER_TEMP/comment")" 'pr comment 7 --body-file perf.md'
	assert grep -qi regression perf.md
}

@test "the GitHub workflow stops at an archive that does not match its checksum" {
	pull_request true true
	echo >>../release/perfpipe-1.1.0-x86_64.tar.zst
	run -1 workflow 0
	assert_output --partial 'did NOT match'
	assert [ ! -e base ]
}

@test "the GitLab job gates a merge request that breaks the benchmark" {
	pull_request true 'exit 3'
	# The first line installs Debian's packages.
	CI_MERGE_REQUEST_DIFF_BASE_SHA=HEAD~1 pipeline \
		"set -e; PATH=/usr/bin:/bin; $(recipe GitLab | sed -n 's/^    - //p' | tail -n +2)"
	assert_failure 2
	assert grep -q 'the candidate failed in round 1: exited with status 3' perf.xml
}

@test "a bisect names the slow commit, past ones that do not build or that crash" {
	need git
	# A wide margin keeps the unchanged commits quick on a busy machine.
	recipe 'FIND THE COMMIT' | sed 's/--budget/--floor 0.03 &/' >slower.sh
	git init --quiet repository
	cd repository
	echo app >.gitignore
	commit true && git tag v1.0
	commit true && commit true && commit 'exit 1' crashes && commit '' broken && commit true
	commit 'sleep 0.15' culprit && commit 'sleep 0.15' later
	pipeline "$(recipe 'FIND THE COMMIT' 2)"
	assert_success
	assert_equal "$(git log -1 --format=%s bisect/bad)" culprit
	for skipped in crashes broken; do
		git checkout --quiet "$(git log --all --format=%H --grep $skipped)"
		run -125 sh ../slower.sh
	done
}

@test "valgrind's count proves a slowdown of 3% in 3 rounds" {
	need valgrind cc
	cc -O2 -o work "$ROOT/tests/gate/work.c"
	echo 'variants: {base: {command: ./work cpu 30}, cand: {command: ./work cpu 31}}' >suite.yaml
	pipeline "$(recipe 'CHOOSE A MEASURE')"
	assert_failure 1
	assert_line --regexp '^cand +instructions +regression .* \+3\.[0-9]+% .* 3 '
}

@test "comparing two runtimes finds the one with the longer pauses and the larger heap" {
	need dotnet
	local heading='GC PAUSES BETWEEN TWO RUNTIMES' workload
	workload="dotnet $(dotnet_program workload)"
	recipe "$heading" | sed -e 's/\^done/^gen0/' -e 's|app/orders[^}]*|alloc_mb=30 settle_ms=0|' \
		-e "s|/opt/dotnet-old/dotnet|$workload live_mb=1|" \
		-e "s|/opt/dotnet-new/dotnet|$workload live_mb=30|" >runtimes.yaml
	recipe "$heading" 2 >round.sh
	DOTNET_GCgen0size=400000 DOTNET_GCGen0MaxBudget=400000 pipeline "$(recipe "$heading" 3)"
	assert_failure 1
	assert_line --regexp '^orders +cand +pause_total_ms +regression'
	assert_line --regexp '^orders +cand +heap_peak_bytes +regression'
	run -1 tsv-diff --paired --metrics promoted_bytes runs.tsv
	assert_cells verdict regression
}

@test "each launch of BenchmarkDotNet is one sample of each of its benchmarks" {
	need dotnet
	local dll
	dll=$(dotnet_program benchmarks)
	mkdir base cand
	recipe BENCHMARKDOTNET | sed -e "s|Benchmarks.dll --filter '.'|$dll --filter '*Join*' --iterationTime 5|" \
		-e 's/cwd: cand/&, env: {WORK: 10}/' >micro.yaml
	recipe BENCHMARKDOTNET 2 >launch.sh
	pipeline "$(recipe BENCHMARKDOTNET 3 | sed 's/--metrics/--max-rounds 3 &/; s/| tsv-table//')"
	assert_failure 1
	assert_cells 'metric n_base' 'time_ns|3' 'allocated_bytes|3' 'time_ns|3' 'allocated_bytes|3'
	assert_equal "$(cells 'metric pct' | grep -c '^allocated_bytes|[5-9][0-9][0-9]')" 2
}

# The host `:` is this machine, without ssh.
shards() {
	need parallel
	export PARALLEL_HOME=$PWD/parallel
	mkdir "$PARALLEL_HOME"
	echo 1/: >hosts
	cat >suite.yaml <<-'END'
		benchmarks: {a: sleep $FAST, b: sleep $FAST, c: sleep $FAST, d: sleep $SLOW}
		variants: {base: {env: {FAST: 0.05, SLOW: 0}}, cand: {env: {FAST: 0, SLOW: 0.05}}}
	END
	pipeline "$(recipe 'SHARDS ON SEVERAL MACHINES')"
}

@test "shards make one report, and each takes its part of the risk" {
	shards
	assert_failure 1
	assert grep -q 'tests="4" failures="1"' perf.xml
	assert_equal "$(output=$(cat shards/4) cells 'benchmark verdict')" 'd|regression'
	assert [ "$(output=$(cat shards/4) cells rounds)" -ge 10 ]
}

@test "a shard that is lost is red" {
	mkdir bin
	printf '#!/bin/sh\nkill -KILL $$\n' >bin/job-gate
	chmod +x bin/job-gate
	PATH=$PWD/bin:$PATH shards
	assert_failure
	assert [ ! -e perf.xml ]
}

@test "the demo proves its slowdown" {
	need cc
	run -0 "$ROOT/tests/gate/demo" "$BUILD"
	assert_line --regexp '^cand +wall_s +regression'
}
