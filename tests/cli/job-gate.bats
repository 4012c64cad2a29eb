load ../helpers

# cases CASE... writes a base and a candidate for each case.
cases() {
	table 'benchmark|variant|iteration|command'
	for name; do table "$name|base|1|true" "$name|cand|1|true"; done
}

# answer 'COLUMNS' 'AWK' makes ./answer, a SCRIPT that runs AWK for each job and logs it in `asked`.
# There name, side and round are the job's labels, cand tells the side, noise is up to 3% and never
# repeats, and row("CELLS") writes a row. COLUMNS and CELLS follow the labels, and have bars for tabs.
answer() {
	cat >answer <<-END
		#!/bin/sh
		tee -a asked | awk -F '\t' '
			function row(cells) { print name "|" side "|" round "|" cells }
			NR == 1 { print "benchmark|variant|iteration|$1"; next }
			{ name = \$1; side = \$2; round = \$3; cand = side != "base"
			  noise = 1 + 0.03 * sin(round * (cand ? 2.3 : 1.1)); $2 }' | tr '|' '\t'
	END
	chmod +x answer
	: >asked
}

# timed EXPRESSION makes a SCRIPT whose runs pass, with that wall_s.
timed() {
	answer 'status|message|wall_s' "row(\"pass||\" ($1))"
}

# gate 'CASES' [OPTION...] also checks that tsv-diff --paired makes the same of the samples,
# unless `alone` is set. `script` takes the place of ./answer.
gate() {
	# shellcheck disable=SC2086  # a list of words
	[[ -z $1 ]] || cases $1 >jobs.tsv
	run --separate-stderr job-gate --samples runs.tsv "${@:2}" "${script:-./answer}" <jobs.tsv
	local figures='benchmark variant metric verdict rounds pct ci_lo_pct ci_hi_pct pairs' ours
	local options=("${@:2}")
	ours=$(cells "$figures" | sort)
	[[ $* == *--metrics* ]] || options+=(--metrics wall_s)
	[[ -z ${alone:-} ]] || return 0
	assert_equal "$(output=$(tsv-diff --paired --no-fail "${options[@]}" runs.tsv) cells "$figures" | sort)" "$ours"
}

rounds_of() {
	grep -c "^$1"$'\tbase' asked
}

@test "job-gate proves each verdict, and runs only the cases that are open" {
	timed 'noise * (!cand || name == "steady" ? 1 : name == "slower" ? 1.3 : 0.7)'
	gate 'slower steady faster'
	assert_failure 1
	assert_cells 'benchmark variant metric status verdict rounds note' \
		'slower|cand|wall_s|fail|regression|10|' 'steady|cand|wall_s|pass|same|6|' \
		'faster|cand|wall_s|pass|improvement|14|'
	assert_line --index 2 --partial 'proven not worse by twice the margin'
	assert_equal "$(rounds_of slower) $(rounds_of steady)" '10 6'
	assert_line --index 1 --regexp $'\tup (29|30|31)[.0-9]*% from (1|9[0-9.]+ m)[.0-9]* ?s; the change'
}

@test "job-gate decides an exact metric in 3 rounds, and writes tsv-diff's columns and its own" {
	timed 'cand ? 2.5 : 2'
	gate x
	assert_table \
		'benchmark|variant|metric|status|message|verdict|n_base|n_cand|base|cand|delta|pct|zero|ci_lo_pct|ci_hi_pct|p|margin_pct|note|traits|rounds|pairs|stderr' \
		'x|cand|wall_s|fail|up 25% from 2 s to 2.5 s; both sides repeated themselves in 3 rounds|regression|3|3|2|2.5|0.5|25||25|25||5|||3|2:2.5 2:2.5 2:2.5|'
}

@test "job-gate does not take the repeats of a coarse clock as exact" {
	timed 'name == "lucky" && round <= 3 ? 0.05 + cand / 100 : 0.05 + (round % 3 == 0) / 100'
	gate 'lucky other'
	assert_success
	assert_cells verdict same same
}

@test "job-gate runs a case until all its metrics and candidates are decided" {
	{ cases x && table 'x|cand2|1|true'; } >jobs.tsv
	answer 'status|message|wall_s|size_bytes' 'row("pass||" noise * (side == "cand2" ? 1.3 : 1) "|" 100 - 10 * cand)'
	gate '' --metrics wall_s,size_bytes
	assert_cells 'variant metric verdict rounds' 'cand|wall_s|same|6' 'cand|size_bytes|improvement|3' \
		'cand2|wall_s|regression|11' 'cand2|size_bytes|improvement|3'
	assert_equal "$(rounds_of x)" 11
}

@test "job-gate keeps a case's variants together, in an order that --seed fixes" {
	timed 'noise * (cand ? 1.3 : 1)'
	for seed in 1 2 01; do
		job-gate --no-fail --seed $seed ./answer < <(cases a b) >/dev/null
		mv asked "asked.$seed"
	done
	assert cmp -s asked.1 asked.01
	refute cmp -s asked.1 asked.2
	assert_equal "$(cut -f 1,3 asked.1 | head -n 10 | tr -d '\t' | xargs)" \
		'benchmarkiteration a1 a1 b1 b1 benchmarkiteration a2 a2 b2 b2'
	assert_equal "$(grep -A 1 ^benchmark asked.1 | grep ^a | cut -f 2 | sort -u | xargs)" 'base cand'
}

@test "job-gate takes one iteration as the pattern, with its settings, and adds the label if need be" {
	job-matrix --variant old=true --variant new=false --set env.X=1 |
		job-gate --no-fail --base old 'tee asked | launch-with-timeout --quiet 10' >/dev/null
	assert_equal "$(cut -f 3- asked | sort)" "$(table 'new|1|false|1' 'old|1|true|1' 'variant|iteration|command|env.X')"
	table 'variant|command' 'cand|false' 'baseline|true' >jobs.tsv
	run -1 job-gate <jobs.tsv
	assert_cells 'variant note' 'cand|the candidate failed in round 1: exited with status 1'
}

@test "job-gate compares commands, and shows what a failed one wrote" {
	run -1 job-gate 'true' 'true' 'echo oops >&2; exit 3'
	assert_cells 'variant verdict stderr' 'cand|inconclusive|' 'cand2|failed|oops\n'
	assert_output --partial 'as another run of the case went wrong'
}

@test "job-gate knows directions from names, traits and --higher" {
	answer 'status|message|ops_per_s|flops|score|traits' \
		'v = noise * (cand ? 70 : 100); row("pass||" v "|" v "|" v "|flops=higher")'
	gate x --metrics ops_per_s,flops,score
	assert_cells 'verdict traits' 'regression|' 'regression|flops=higher' 'suspect|'
	gate x --metrics score --lower score
	assert_cells verdict improvement
	gate x --metrics score --higher score
	assert_cells verdict regression
	gate x --metrics flops --higher scroe
	assert_failure 1
	assert_cells verdict unchecked regression
}

@test "job-gate says why a change differs from that of the medians" {
	timed 'round % 3 == 1 ? 1 + cand : round % 3 == 2 ? 2 + 2 * cand : 9 - 6 * cand'
	alone=1 gate x --runs 3
	assert_cells 'base cand pct' '2|3|100'
	assert_output --partial 'the change is the median of the rounds'
}

@test "job-gate heeds thresholds and floors" {
	timed 'noise * (cand ? 1.3 : 1)'
	gate x --threshold 50%
	assert_cells verdict same
	gate x --floor wall_s=0.5
	assert_cells verdict same
	gate x --threshold 0 --floor 0.1
	assert_cells verdict regression
}

@test "job-gate suspects a drop to zero, and judges a zero base" {
	answer 'status|message|wall_s|allocated_bytes|lock_count' \
		'row("pass||" (cand ? 0 : noise) "|" (cand ? 0 : 64) "|" cand * noise)'
	gate x --metrics wall_s,allocated_bytes,lock_count
	assert_cells 'verdict pct' 'suspect|-100' 'improvement|-100' 'regression|'
	gate x --zero-ok wall_s
	assert_success
	assert_cells 'verdict ci_lo_pct' 'improvement|-100'
}

@test "job-gate ends as inconclusive at --max-rounds, and says how many more it would take" {
	timed 'noise * (cand ? 1.3 : 1)'
	alone=1 gate x --max-rounds 4
	assert_failure 1
	assert_cells 'verdict note' 'inconclusive|undecided after 4 rounds, as --max-rounds was reached; it would take about 5 more'
	alone=1 gate x --max-rounds 4 --fail-on regression
	assert_success
	assert_cells status skip
}

@test "job-gate --shards raises the bar for a change" {
	timed 'noise * (cand ? 1.3 : 1)'
	alone=1 gate x --shards 20
	assert_cells 'verdict rounds' 'regression|13'
}

@test "job-gate --warmup counts no figure, but a failure" {
	timed 'round <= 2 && cand ? 9 : 1'
	alone=1 gate x --warmup 2 --max-rounds 3
	assert_cells 'verdict pairs' 'same|1:1 1:1 1:1'
	assert_equal "$(cut -f 3 runs.tsv | uniq | xargs)" 'iteration 3 4 5'
	answer 'status|message|wall_s' 'row(cand ? "fail|cold|" : "pass||1")'
	alone=1 gate x --warmup 2
	assert_cells 'verdict note' 'failed|the candidate failed in round 1: cold'
}

@test "job-gate takes the rows of one process as one sample" {
	answer 'sample|status|message|wall_s' 'for (i = 1; i <= 9; i++) row(i "|pass||" i + cand)'
	gate x
	assert_cells 'n_base pairs' '3|5:6 5:6 5:6'
	answer 'status|message|gc|pause_ms' 'for (i = 1; i <= 3 + 2 * cand; i++) row("pass||" i "|" i)'
	alone=1 gate x --metrics pause_ms
	assert_cells 'n_base pairs' '3|2:3 2:3 2:3'
}

@test "job-gate judges each benchmark that a further label names" {
	answer 'name|status|message|wall_s' \
		'row("a|pass||1"); row("b|pass||" 1 + cand); row((cand ? "added" : "lost") "|pass||1")'
	gate x
	assert_equal "$(cells 'name verdict' | sort | xargs)" 'added|new a|same b|regression lost|missing'
}

@test "job-gate writes no row for a candidate that lacks what only another has added" {
	{ cases x && table 'x|cand2|1|true'; } >jobs.tsv
	answer 'name|status|message|wall_s' 'row("a|pass||1"); if (side == "cand2") row("added|pass||1")'
	gate ''
	assert_success
	assert_cells 'name variant verdict' 'a|cand|same' 'a|cand2|same' 'added|cand2|new'
}

@test "job-gate fails a benchmark that comes or goes after the first round" {
	answer 'name|status|message|wall_s' 'row("a|pass||" noise); row((round < 4 ? "b" : "c") "|pass||" noise)'
	gate x
	assert_cells 'name verdict' 'a|inconclusive' 'b|failed' 'c|failed'
	assert_line --index 2 --partial "each side had an error in round 4: its row is missing"
	assert_line --index 3 --partial 'an extra row'
}

@test "job-gate fails a case in which either side crashes late, and goes on with the others" {
	for side in base cand; do
		answer 'status|message|wall_s|size_bytes' \
			"row(name side round == \"x${side}5\" ? \"fail|died of SIGSEGV||\" : \"pass||\" noise \"|1\")"
		gate 'x y' --metrics wall_s,size_bytes
		assert_failure 1
		assert_cells verdict failed failed same same
		assert_line --index 1 --regexp "the ${side}[a-z]* failed in round 5: died of SIGSEGV"
		assert_equal "$(rounds_of x) $(grep -c ^x runs.tsv)" '5 10'
	done
}

@test "job-gate fails a case whose row is missing, repeated or no number" {
	answer 'status|message|wall_s' '
		odd = cand && round == 2 ? name : ""
		if (odd != "missing") row("pass||" (odd == "word" ? "nan" : 1))
		if (odd == "repeated") row("pass||1")'
	gate 'missing repeated word fine'
	assert_failure 1
	assert_cells verdict failed failed failed same
	assert_line --index 1 --partial "the candidate had an error in round 2: its row is missing"
	assert_line --index 2 --partial 'SCRIPT repeated its row'
	assert_line --index 3 --partial 'wall_s: "nan" is not a usable number'
}

@test "job-gate fails the round for a row that answers no job of it" {
	for wrong in 'name = "z"' 'round = 3' 'name = "exact"' 'side = "other"'; do
		answer 'status|message|wall_s' \
			"row(\"pass||\" (name == \"x\" ? noise : 1)); if (round == 4 && cand) { $wrong; row(\"pass||1\") }"
		gate 'exact x'
		assert_cells verdict same failed
		assert_output --partial "an extra row, whose labels are no job's"
	done
}

@test "job-gate fails the round in which SCRIPT fails, and keeps the samples" {
	timed noise
	local -A causes=(
		['./answer; exit 3']='SCRIPT exited with status 3'
		['./answer; exit 1']='SCRIPT exited with status 1'
		['./answer; kill -KILL $$']='SCRIPT died of SIGKILL'
		['tsv-where nothing=1 | cat']='tsv-where: '
		['./answer | cut -f 1-3,6']='status'
		['true']="SCRIPT's answer"
	)
	for fault in "${!causes[@]}"; do
		rm -f once
		script="if [ -e once ]; then $fault; else touch once; ./answer; fi" gate x
		assert_failure 1
		assert_cells 'verdict rounds' 'failed|1'
		assert_output --regexp "in round 2: .*${causes[$fault]}"
		assert_equal "$(grep -c $'\t1\tpass' runs.tsv)" 2
	done
}

@test "job-gate's samples take in a column that comes late" {
	timed noise
	script='./answer >rows; grep -q "	2	" rows || exec cat rows
		sed "1s/status/name	status/; 1s/$/	dump/; s/pass.*/	fail	stuck		stacks/" rows' gate x
	assert_cells verdict failed
	run -0 cat runs.tsv
	assert_cells 'iteration name status dump' '1||pass|' '1||pass|' '2||fail|stacks' '2||fail|stacks'
}

@test "job-gate is red for a metric that is absent or empty" {
	answer 'status|message|wall_s' 'row("pass||" (round == 2 && (name == side || name == "both") ? "" : 1))'
	gate 'base cand both'
	assert_cells 'status verdict note' 'fail|unchecked|the base did not measure this in round 2' \
		'fail|missing|the candidate did not measure this in round 2' \
		'fail|unchecked|neither side measured this in round 2'
	alone=1 gate x --metrics wal_s
	assert_failure 1
	assert_cells 'metric verdict' 'wal_s|unchecked'
}

@test "job-gate is red if all that it has are skips" {
	answer 'status|message|wall_s' 'row(name == side || name == "both" ? "skip|not here|" : "pass||1")'
	gate 'base cand both fine'
	assert_cells verdict new missing inconclusive same
	alone=1 gate base
	assert_failure 1
	assert_stderr_has 'nothing ran'
}

@test "job-gate refuses jobs that hold no comparison, before it runs any" {
	refused() {
		table "${@:2}" >jobs.tsv
		run --separate-stderr job-gate 'touch ran' <jobs.tsv
		assert_trouble "$1"
	}
	head='benchmark|variant|command'
	refused 'the case "b" has no candidate' "$head" 'a|base|true' 'a|cand|true' 'b|base|true'
	refused 'the case "a" has no base (see --base); variant holds "x", "y"' "$head" 'a|x|true' 'a|y|true'
	refused 'two bases' "$head" 'a|base|true' 'a|baseline|true'
	refused 'stdin:3: an earlier job has the same labels' "$head" 'a|base|true' 'a|base|false'
	refused 'stdin:2: the job has no variant' "$head" 'a||true'
	refused 'need a label variant' 'name|command' 'a|true'
	refused 'has no jobs' "$head"
	run --separate-stderr job-gate --samples no/such 'touch ran' 'touch ran'
	assert_trouble no/such
	assert [ ! -e ran ]
}

# Starts a gate whose SCRIPT hangs in round 3, beside a detached process. Sets `pid`.
start_hanging() {
	timed noise
	cases x >jobs.tsv
	env --default-signal job-gate --samples runs.tsv \
		'./answer; if grep -q "	3	" asked; then setsid sh -c "echo \$\$ >stray; exec sleep 60" & sleep 60; fi' \
		<jobs.tsv >report.tsv 3>&- &
	pid=$!
}

@test "job-gate reports what it knows on INT or TERM, and leaves nothing running" {
	for signal in INT TERM; do
		rm -f stray
		start_hanging
		await test -s stray
		kill -$signal "$pid"
		ended=0 && wait "$pid" || ended=$?
		assert_equal "$ended" 1
		refute kill -0 "$(cat stray)"
		run -0 tsv-where --columns status,verdict,rounds,note report.tsv
		assert_output --partial $'inconclusive\t2\tundecided after 2 rounds, as the gate was interrupted'
	done
}

@test "job-gate that is killed keeps its samples, and leaves nothing running" {
	start_hanging
	await test -s stray
	kill -KILL "$pid"
	await sh -c "! kill -0 $(cat stray) 2>/dev/null"
	assert_equal "$(wc -l <runs.tsv)" 5
}

@test "job-gate --budget ends a SCRIPT that hangs, and that is red whatever may fail" {
	run -1 --separate-stderr job-gate --budget 0.2 --fail-on regression --samples runs.tsv 'sleep 60' < <(cases x)
	assert_equal "$(cat runs.tsv)" "$(table 'benchmark|variant|iteration|status|message')"
	assert_cells 'benchmark verdict note' 'x|inconclusive|undecided after 0 rounds, as --budget ran out'
}

@test "job-gate stops a SCRIPT whose answer has no end" {
	PERFPIPE_MEMORY_MIB=16 run -1 --separate-stderr job-gate 'yes | head -c 20000000; sleep 60' < <(cases x)
	assert_cells verdict failed
	assert_stderr_has 'larger than the limit'
}

@test "job-gate --share-core starts a case's sides together on one core, and judges cpu_s" {
	side() { echo "grep Cpus_allowed_list /proc/self/status >$1; until [ -s $2 ]; do sleep 0.01; done"; }
	run -1 job-gate --share-core --max-rounds 1 --budget 20 "$(side one two)" "$(side two one)"
	assert_cells 'metric rounds' 'cpu_s|1'
	assert cmp one two
	assert grep -Eq ':\s+[0-9]+$' one
	timed 1
	alone=1 gate 'a b' --share-core --metrics wall_s
	assert_equal "$(grep -c ^benchmark asked)" 6
}

@test "job-gate calls a candidate that stalls a regression, though most of its runs are faster" {
	timed 'noise * (!cand ? 1 : round % 5 ? 0.85 : 10)'
	gate x
	assert_cells 'verdict note' \
		'regression|the candidate stalled in 8 of 40 runs and the base in 0, so these are means'
}

# shown BASE CAND [OPTION...] compares sides that print those texts, of which the second takes no time.
shown() {
	answer 'status|message|wall_s|command|stdout|expect' \
		"row(\"pass||\" noise / (cand ? 20 : 1) \"|x|\" (cand ? \"$2\" : \"$1\") \"|${expect:-}\")"
	gate x "${@:3}"
}

@test "job-gate suspects a candidate that is ten times as fast and shows none of the base's work" {
	shown '42 rows' '0 rows'
	assert_failure 1
	assert_cells verdict suspect
	assert_output --partial 'set expect or give --zero-ok wall_s'
	shown '' ''
	assert_cells verdict suspect
	run -1 tsv-diff --by variant runs.tsv
	assert_cells verdict suspect
	shown '42 rows in 1.02 s' '42 rows in 51ms'
	assert_cells verdict improvement
	run -0 tsv-diff --by variant runs.tsv
	shown one other --zero-ok wall_s
	assert_cells verdict improvement
	expect=rows shown '42 rows' 'rows: 42'
	assert_cells verdict improvement
}

@test "job-gate runs each job whose file or seed differs, and each iteration that does" {
	table 'file|variant|command' 'a|base|true' 'a|cand|true' 'b|base|true' 'b|cand|exit 1' >jobs.tsv
	run -1 job-gate --runs 1 <jobs.tsv
	assert_cells 'file verdict' 'a|inconclusive' 'b|failed'
	timed 1
	{ cases x && for i in 2 3 4 5; do table "x|base|$i|true" "x|cand|$i|echo $i"; done; } >jobs.tsv
	run -0 job-gate ./answer <jobs.tsv
	assert_equal "$(grep cand asked | cut -f 4 | xargs)" 'true echo 2 echo 3 echo 4 echo 5'
}

@test "job-gate calls a benchmark new if the base cannot run it, but not if it fails only at times" {
	answer 'status|message|wall_s' \
		'row(!cand && (name == "added" || name == "flaky" && round == 1) ? "fail|no such one|" : "pass||1")'
	gate 'added old'
	assert_success
	assert_cells 'verdict note' 'new|the base failed in round 1: no such one' 'same|'
	gate added
	assert_success
	gate 'flaky old'
	assert_cells verdict failed same
	run -1 job-gate false true
	assert_cells verdict failed
}

@test "job-gate fails a hang that --budget ends, whatever may fail, and reports no death" {
	run -1 --separate-stderr job-gate --budget 0.5 --fail-on regression --warmup 1000 true \
		'[ ! -e ran ] || sleep 600; touch ran'
	assert_cells status fail
	assert_equal "${stderr-unset}" ''
	timed noise
	run -1 job-gate --budget 2 --fail-on regression '[ ! -s asked ] || sleep 600; ./answer' < <(cases x)
	assert_cells status fail
	assert_output --regexp 'timed out in round 2: it had not ended|undecided after 0 rounds'
}

@test "job-gate obeys each case's metrics and threshold, unless an option is given" {
	answer 'status|message|wall_s|size_bytes' 'row("pass||" 1 + cand / 5 "|" 100 + 10 * cand)'
	table 'benchmark|variant|iteration|command|gate.metrics|gate.threshold' \
		a\|{base,cand}'|1|true||30%' b\|{base,cand}'|1|true|size_bytes,wall_s|size_bytes=20%' >jobs.tsv
	run -1 job-gate ./answer <jobs.tsv
	assert_cells 'benchmark metric verdict' 'a|wall_s|same' 'b|size_bytes|same' 'b|wall_s|regression'
	run -1 job-gate --metric ^size --threshold 5% ./answer <jobs.tsv
	assert_cells 'metric verdict' 'size_bytes|regression' 'size_bytes|regression'
	run -1 job-gate --metric ^sise ./answer <jobs.tsv
	assert_cells verdict unchecked unchecked
	run --separate-stderr job-gate ./answer < <(sed s/size_bytes=/sise=/ jobs.tsv)
	assert_trouble 'no column matches "sise"'
}

# harness SIDE NAME=NS... makes SIDE/bench, which prints what go test -bench does, and suite.yaml.
harness() {
	mkdir -p "$1"
	echo 'pkg: x' >"$1/lines"
	for each in "${@:2}"; do printf 'Benchmark%s-2 \t 1000\t %s ns/op\n' "${each%=*}" "${each#*=}"; done >>"$1/lines"
	printf 'benchmarks: {all: cat lines}\nvariants: {base: {cwd: base}, cand: {cwd: cand}}\n' >suite.yaml
}

@test "job-gate's folder goes on a signal or, after a KILL, with the next run; others' folders stay" {
	mkdir -p tmp/perfpipe-{backup,scratch-active} base cand
	export TMPDIR=$PWD/tmp
	folders=2
	for signal in TERM KILL; do
		echo "benchmarks: {all: 'kill -$signal \$(cat ../pid); sleep 60'}" >suite.yaml
		echo 'variants: {base: {cwd: base}, cand: {cwd: cand}}' >>suite.yaml
		job-matrix suite.yaml >jobs.tsv
		run flock tmp/perfpipe-scratch-active sh -c 'echo $$ >pid; exec job-gate <jobs.tsv'
		assert_equal "$(find tmp -mindepth 1 -maxdepth 1 | wc -l)" $((folders++))
	done
	harness base A=100
	harness cand A=100
	flock tmp/perfpipe-scratch-active job-gate < <(job-matrix suite.yaml)
	assert_equal "$(ls tmp)" $'perfpipe-backup\nperfpipe-scratch-active'
}

@test "job-gate judges a harness by its own figures, and leaves no folder behind" {
	harness base A=100 B=100
	harness cand A=100 B=200 C=1
	mkdir tmp
	TMPDIR=$PWD/tmp run -1 job-gate --samples runs.tsv < <(job-matrix suite.yaml)
	assert_equal "$(cells 'name metric verdict' | xargs)" \
		'x.BenchmarkA|time_ns|same x.BenchmarkB|time_ns|regression x.BenchmarkC|time_ns|new'
	assert_equal "$(ls tmp)" ''
	run -1 tsv-diff --paired --metrics time_ns runs.tsv
	assert_cells verdict same regression new
	run -0 job-gate --only name=x.BenchmarkA < <(job-matrix suite.yaml)
	assert_cells 'name verdict' 'x.BenchmarkA|same'
	run -1 job-gate --metrics wall_s --runs 1 < <(job-matrix suite.yaml)
	assert_cells 'benchmark metric' 'all|wall_s'
	rm base/lines
	run -0 --separate-stderr job-gate < <(job-matrix suite.yaml)
	assert_cells verdict new new new
}

@test "job-gate discards the output of both sides once it has seen that one writes much" {
	run job-gate --runs 2 --samples runs.tsv 'seq 20000; [ ! -c /dev/stdout ] || echo >>base' '[ ! -c /dev/stdout ] || echo >>cand'
	assert_cells rounds 2
	assert_equal "$(cat base cand | wc -l) $(wc -l <runs.tsv)" '4 5'
}

@test "job-gate --runs takes that many rounds, and --fail-fast no more than it needs" {
	timed 'noise * (cand && name == "slower" ? 1.3 : 1)'
	alone=1 gate 'slower steady' --runs 20
	assert_cells 'verdict rounds' 'regression|20' 'same|20'
	timed 'name == "slower" ? 1 + cand : noise'
	alone=1 gate 'slower steady' --fail-fast
	assert_cells 'verdict rounds' 'regression|3' 'inconclusive|3'
}

@test "job-gate times a command alone, with --prepare before each run and --expect" {
	run -0 job-gate --runs 3 --prepare 'echo >>prepared' --expect hi 'echo hi' </dev/null
	assert_cells 'variant metric status runs' 'echo hi|wall_s|pass|3'
	assert_equal "$(wc -l <prepared)" 3
	run -1 job-gate --expect hi 'echo ho' </dev/null
	assert_cells 'status message' 'fail|failed in round 1: expected output /hi/ is missing'
}

@test "job-gate writes each sample once into a pipe" {
	timed 1
	job-gate --samples >(cat >piped && touch ended) './answer >rows; if grep -q "	2	" rows; then sed "s/$/	late/" rows; else cat rows; fi' < <(cases x)
	await test -e ended
	assert_equal "$(grep -c pass piped)" 6
}

@test "job-gate names the commands for people on a terminal" {
	run -1 script -qec "job-gate 'true 1' 'exit 3'" /dev/null
	assert_output --regexp 'true 1.*exit 3.*failed'
	refute_output --partial n_base
	run -0 script -qec "job-gate --runs 2 true" /dev/null
	assert_output --partial "in 2 runs"
}

@test "job-gate shows its progress on a terminal only" {
	timed 1
	gate 'a b'
	assert_equal "${stderr-unset}" ''
	run -0 script -qec 'job-gate ./answer <jobs.tsv >/dev/null' /dev/null
	assert_output --regexp 'round 3: 2 of 2 cases open, [0-9]+ s'
}

@test "job-gate refuses to judge a label, which is the same on both sides" {
	run --separate-stderr job-gate --metrics iteration true true
	assert_trouble '"iteration" is a label'
}
