load ../helpers

# samples NAME VALUE... writes a table of one case, whose metric is time_ms.
samples() {
	table 'name|time_ms' "${@/#/x|}"
}

# compare 'BASE VALUES' 'CAND VALUES' [OPTION...]
compare() {
	local base cand
	read -ra base <<<"$1"
	read -ra cand <<<"$2"
	run --separate-stderr tsv-diff "${@:3}" <(samples "${base[@]}") <(samples "${cand[@]}")
}

# results ROW... compares rows of benchmark|variant|status|message|wall_s. Options go in $flags.
results() {
	table 'benchmark|variant|status|message|wall_s' "$@" >results.tsv
	run --separate-stderr tsv-diff --by variant ${flags:+"$flags"} results.tsv
}

# tables 'BASE ROW;...' 'CAND ROW;...' [OPTION...]
tables() {
	tr ';|' '\n\t' <<<"$1" >base.tsv
	tr ';|' '\n\t' <<<"$2" >cand.tsv
	run --separate-stderr tsv-diff "${@:3}" base.tsv cand.tsv
}

@test "tsv-diff proves a regression and gives its figures" {
	compare '100 101 99 102 98' '120 121 119 122 118'
	assert_failure 1
	assert_table \
		'name|metric|status|message|verdict|n_base|n_cand|base|cand|delta|pct|zero|ci_lo_pct|ci_hi_pct|p|margin_pct|note|traits' \
		'x|time_ms|fail|up 20% from 100 ms to 120 ms|regression|5|5|100|120|20|20||17|23|0.007936507937|5||'
}

@test "tsv-diff passes an improvement and a change within the margin" {
	compare '100 101 99 102' '80 81 79 82'
	assert_success
	assert_cells 'status verdict' 'pass|improvement'
	compare 100 103
	assert_success
	assert_cells 'verdict message' 'same|up 3% from 100 ms to 103 ms, within the 5% margin'
}

@test "tsv-diff takes a change exactly on the margin as the same, in decimals too" {
	compare 1.00 1.05
	assert_cells 'verdict delta' 'same|0.05'
	compare 1.00 1.0500001
	assert_cells verdict regression
	compare '0.1 0.2' '0.15 0.15' --threshold 0
	assert_cells verdict same
}

@test "tsv-diff says that one sample a side cannot rule out noise" {
	compare 100 150
	assert_cells 'verdict p message' \
		'regression||up 50% from 100 ms to 150 ms; one sample a side cannot rule out noise, and a proof needs 4'
}

@test "tsv-diff leaves an unproven change inconclusive, and says what a proof needs" {
	compare '100 101 99' '110 111 109'
	assert_success
	assert_cells 'status verdict message' \
		'skip|inconclusive|up 10% from 100 ms to 110 ms; a proof needs at least 4 samples a side; job-gate measures until it knows'
	compare '100 101 99 130 70' '110 111 109 140 80'
	assert_output --partial 'a proof needs more samples or less noise (p = 0.31)'
}

@test "tsv-diff suspects a large unproven change only if the best sample is worse too" {
	compare '100 101 99' '150 151 149'
	assert_failure 1
	assert_cells verdict suspect
	compare '100 101 99' '150 151 99'
	assert_cells verdict inconclusive
}

@test "tsv-diff asks more of a proof when more cases are tested" {
	tables 'n|v;a|100;a|101;a|99;a|98;b|1;b|2' 'n|v;a|110;a|111;a|109;a|108;b|1;b|2'
	assert_cells 'n verdict p' 'a|inconclusive|0.02857142857' 'b|same|1'
	assert_output --partial 'at least 5 samples'
}

@test "tsv-diff takes a metric as exact only if it varies in no case" {
	tables 'n|u|v;a|10|10;a|10|10;b|5|5;b|5|6' 'n|u|v;a|11|11;a|11|11;b|5|5;b|5|6'
	assert_cells 'n metric verdict' 'a|u|regression' 'a|v|inconclusive' 'b|u|same' 'b|v|same'
}

@test "tsv-diff knows for which metrics higher is better" {
	tables 'ops_per_s|contexts|score|cost;100|100|100|100' 'ops_per_s|contexts|score|cost;50|50|50|50' \
		--higher '^score$'
	assert_cells 'metric verdict pct' 'ops_per_s|regression|-50' 'contexts|improvement|-50' \
		'score|regression|-50' 'cost|improvement|-50'
}

@test "tsv-diff keeps 64-bit counts and their deltas exact" {
	tables 'n|v;a|18446744073709551614;b|18446744073709551615;c|9007199254740992' \
		'n|v;a|18446744073709551615;b|1;c|9007199254740993' --threshold 0%
	assert_cells 'base cand delta verdict' \
		'18446744073709551614|18446744073709551615|1|regression' \
		'18446744073709551615|1|-18446744073709551614|improvement' \
		'9007199254740992|9007199254740993|1|regression'
}

@test "tsv-diff tests samples that differ only beyond a double's digits" {
	compare "$(echo 1000000000000000000{1..5})" "$(echo 1000000000000000001{1..5})" --threshold 0
	assert_cells 'base delta verdict' '10000000000000000003|10|regression'
}

@test "tsv-diff judges a zero base on its delta" {
	tables 'n|v;a|0;b|0' 'n|v;a|0;b|24'
	assert_failure 1
	assert_cells 'verdict delta pct zero margin_pct' 'same|0||both|' 'regression|24||base|'
	assert_output --partial 'up from 0 to 24'
}

@test "tsv-diff suspects a drop to zero, except of allocations and counts" {
	local header='time_ns|allocated_bytes|gen2_count|malloc_ns'
	tables "$header;5|5|5|5" "$header;0|0|0|0"
	assert_failure 1
	assert_cells 'verdict zero' 'suspect|cand' 'improvement|cand' 'improvement|cand' 'suspect|cand'
	tables "$header;5|5|5|5" "$header;0|0|0|0" --zero-ok '_ns$'
	assert_cells verdict improvement suspect suspect improvement
}

@test "tsv-diff lets a floor, but no threshold, excuse a drop to zero" {
	compare 0.2 0 --floor 0.3
	assert_cells 'verdict margin_pct' 'same|150'
	compare 0.2 0 --threshold 200%
	assert_cells verdict suspect
}

@test "tsv-diff fails a candidate that did no GC, whichever GC metric is chosen" {
	local header='status|message|gc_count|gen0_count|pause_total_ms'
	tables "$header;pass||52|50|31.5" "$header;pass||0|0|"
	assert_cells 'metric verdict' 'gc_count|suspect' 'gen0_count|suspect' 'pause_total_ms|missing'
	assert_output --partial 'the candidate has a gc_count of 0'
	for metric in gc_count gen0_count pause_total_ms; do
		run -1 tsv-diff --metric "$metric" base.tsv cand.tsv
	done
}

@test "tsv-diff takes thresholds and floors for each metric, in any order" {
	local header='time_ns|cpu_time_ns|heap_bytes|other'
	tables "$header;100|100|100|100" "$header;115|115|115|115" \
		--threshold time_ns=20% --threshold 10 --floor '_bytes$=30'
	assert_cells 'verdict margin_pct' 'same|20' 'regression|10' 'same|30' 'regression|10'
}

@test "tsv-diff refuses a limit that is unclear or is for no column" {
	compare 1 1 --threshold 0.05
	assert_trouble '"0.05" is not clearly a percentage'
	compare 1 1 --threshold -5%
	assert_trouble '"-5%" is not a percentage'
	compare 1 1 --floor tim_ms=3
	assert_trouble '--floor: no column matches "tim_ms"'
}

@test "tsv-diff reports a case or a metric that one side lacks" {
	tables 'n|u|v;both|1|1;gone|2|' 'n|u|w;both|1|1;added|3|'
	assert_failure 1
	assert_cells 'n metric status verdict base cand message' \
		'both|u|pass|same|1|1|unchanged at 1' \
		'both|v|fail|missing|1||the candidate did not measure this' \
		'both|w|skip|new||1|the base did not measure this' \
		'gone|u|fail|missing|2||the candidate has no such case' \
		'added|u|skip|new||3|the base has no such case'
}

@test "tsv-diff --absent zero compares profiles" {
	tables 'function|self;old|30' 'function|self;young|40' --absent zero
	assert_cells 'function verdict base cand' 'old|improvement|30|0' 'young|regression|0|40'
}

@test "tsv-diff leaves out an empty cell, and says so" {
	tables 'n|v;a|10;a|10;a|10' 'n|v;a|10;a|;a|'
	assert_cells 'n_cand message' '1|unchanged at 10; the candidate measured it in only 1 of 3 runs'
}

@test "tsv-diff fails on one bad candidate run among good ones" {
	flags=--fail-on=regression results 'a|base|pass||1' 'a|cand|pass||1' 'a|cand|timeout|hung|60'
	assert_failure 1
	assert_cells 'verdict n_cand cand message' 'failed|1|1|the candidate timed out in 1 of 2 runs: hung'
}

@test "tsv-diff says where a bad run's logs are" {
	tables 'n|status|message|v|dir;a|pass||1|out/1;b|pass||1|out/2;c|pass||1|out/3' \
		'n|status|message|v|dir;a|timeout|hung||out/4;b|fail|exit 3||;c|skip|later||out/6'
	assert_cells 'n message' \
		'a|the candidate timed out: hung; its logs and any dump are in out/4' \
		'b|the candidate failed: exit 3' 'c|the candidate was skipped: later'
	tables 'dir|status|message|v;src|pass||1' 'dir|status|message|v;src|fail|exit 3|'
	assert_cells 'dir message' 'src|the candidate failed: exit 3'
}

@test "tsv-diff heeds a status that has lost its message" {
	tables 'n|status|v;a|pass|1' 'n|status|v;a|pass|1;a|timeout|'
	assert_failure 1
	assert_cells 'n message' 'a|the candidate timed out in 1 of 2 runs'
	tables 'n|status|v;a|open|1' 'n|status|v;a|open|1'
	assert_cells 'key_status verdict' 'open|same'
}

@test "tsv-diff reports failures when no run measured anything" {
	tables 'status|message;fail|exit 3' 'status|message;fail|exit 4' --metric pause --floor pause=1
	assert_failure 1
	assert_cells 'metric verdict message' '|failed|the candidate failed: exit 4; the base failed: exit 3'
}

@test "tsv-diff shows a base that crashed, without blocking the candidate" {
	results 'a|base|fail|exit 3|' 'a|cand|pass||1' \
		'b|base|pass||1' 'b|base|timeout|hung|' 'b|cand|pass||1'
	assert_success
	assert_cells 'benchmark metric status verdict message' \
		'a|wall_s|skip|new|the base failed: exit 3' \
		'b||skip|inconclusive|the base timed out in 1 of 2 runs: hung' \
		'b|wall_s|pass|same|unchanged at 1 s'
}

@test "tsv-diff fails when the base could not be measured" {
	results 'a|base|pass||1' 'a|base|error|the trace is cut|' 'a|cand|pass||1'
	assert_failure 1
	assert_cells 'verdict message' 'failed|the base had an error in 1 of 2 runs: the trace is cut'
}

@test "tsv-diff skips a case that both sides skip, but not one that only the candidate does" {
	results 'a|base|skip|not on ARM|' 'a|cand|skip|not on ARM|' 'b|base|pass||1' 'b|cand|skip|known|9'
	assert_failure 1
	assert_cells 'status verdict message' 'skip|inconclusive|the candidate was skipped: not on ARM' \
		'fail|missing|the candidate was skipped: known'
}

@test "tsv-diff compares each of several candidates with the base" {
	results 'a|fast|pass||1' 'a|baseline|pass||2' 'a|slow|pass||3' 'b|baseline|pass||2' 'b|slow|pass||2'
	assert_cells 'benchmark variant verdict' 'a|fast|improvement' 'a|slow|regression' \
		'b|fast|missing' 'b|slow|same'
	flags=--base=fast results 'a|fast|pass||1' 'a|base|pass||2'
	assert_cells 'variant verdict' 'base|regression'
}

@test "tsv-diff reports a bad row that names no variant, and refuses a good one" {
	results 'a|base|pass||1' 'a|cand|pass||1' 'b||error|lost|'
	assert_cells 'benchmark verdict' 'a|same' 'b|failed'
	results 'a|base|pass||1' 'a||pass||1'
	assert_trouble 'results.tsv:3: variant: "" names neither the base nor a candidate'
}

@test "tsv-diff is in trouble when a side is absent altogether" {
	results 'a|base|pass||1'
	assert_trouble 'there is no candidate; variant holds "base"'
	results 'a|old|pass||1' 'a|new|pass||1'
	assert_trouble 'use --base; variant holds "old", "new"'
	flags=--base=olde results 'a|old|pass||1' 'a|new|pass||1'
	assert_trouble '--base: no row is of "olde"'
	tables 'n|v;a|1' 'n|v' --absent zero --no-fail
	assert_trouble 'nothing to compare: cand.tsv has no rows'
}

@test "tsv-diff is in trouble when nothing is compared, and says why" {
	tables 'n|v;a|1' 'n|v;b|1'
	assert_trouble 'no case is on both sides (see --key); the keys are n'
	tables 'n|u|v;a|1|1' 'n|u|v;a|1|1' --metric pause
	assert_trouble '--metric "pause" matches none of the numeric columns: u, v'
	results 'a|base|fail|exit 3|' 'a|cand|pass||1'
	assert_trouble 'a row of "base" has the status fail: exit 3'
	results 'a|base|skip|later|' 'a|cand|skip|later|'
	assert_trouble 'nothing to compare'
}

@test "tsv-diff --fail-on and --no-fail choose what is red" {
	compare '100 101' '110 111' --fail-on inconclusive,regression
	assert_failure 1
	compare 100 200 --fail-on missing
	assert_success
	assert_cells 'status verdict' 'skip|regression'
	compare 100 200 --no-fail
	assert_success
	assert_cells status fail
	compare 1 1 --fail-on slower
	assert_trouble '"slower" is not a verdict'
}

@test "tsv-diff compares neither sample labels, identifiers nor a job's output" {
	local header='name|iteration|seed|status|message|exit_code|wall_s|stdout|note'
	tables "$header;a|1|7|pass||0|1|42|x;a|2|8|pass||0|1|43|y" "$header;a|1|9|pass||0|1|none|z"
	assert_cells 'name metric n_base n_cand' 'a|wall_s|2|1'
}

@test "tsv-diff counts the samples of an iteration as one" {
	local header='iteration|sample|status|message|v'
	tables "$header;1|1|pass||1;2|1|pass||20;1|2|pass||10;2|2|pass||20;1|3|pass||99" \
		"$header;1|1|pass||14;1|2|pass||15;1|3|pass||16"
	assert_cells 'n_base base n_cand cand' '2|15|3|15'
}

@test "tsv-diff --key makes a key of a numeric column" {
	tables 'size|note|v;1|x|10;2|x|20' 'size|note|v;2|y|40;1|y|10' --key size
	assert_cells 'size verdict' '1|same' '2|regression'
}

@test "tsv-diff refuses a word among numbers, and never makes that column a key" {
	tables 'n|v;a|oops;b|2;c|3' 'n|v;a|1;b|2;c|3'
	assert_trouble 'base.tsv:2: v: "oops" is not a number'
	tables 'n|v;a|1' 'n|v;a|crashed;b|crashed'
	assert_trouble 'cand.tsv:2: v: "crashed" is not a number'
	for cell in '1,5' NaN '12%'; do
		tables "n|u|v;a|1|$cell" "n|u|v;a|1|$cell"
		assert_trouble "\"$cell\" is not a number"
	done
	tables 'n|u|v_ms;a|1|slow' 'n|u|v_ms;a|1|slow'
	assert_trouble 'v_ms: "slow" is not a number'
}

@test "tsv-diff finds a word far down a column" {
	{ echo v && seq 20000 && echo n/a; } >long.tsv
	run --separate-stderr tsv-diff long.tsv long.tsv
	assert_trouble 'long.tsv:20002: v: "n/a" is not a number'
}

@test "tsv-diff takes a stray number among names as a name" {
	tables 'n|v;main|1;401234|2;exit|3' 'n|v;main|1;401234|2;exit|3'
	assert_cells n main 401234 exit
}

@test "tsv-diff renames a key that has the name of an output column" {
	local rows='metric|key_metric|p|v;cpu|a|b|1'
	tables "$rows" "$rows"
	assert_cells 'key_key_metric key_metric key_p metric' 'cpu|a|b|v'
}

@test "tsv-diff keeps keys apart, whatever they hold" {
	tables 'a|b|v;x\ty|z|1;x|y\tz|2;C:\x|z|3' 'a|b|v;x\ty|z|1;x|y\tz|2;C:\\x|z|3'
	assert_cells 'a b verdict' 'x\ty|z|same' 'x|y\tz|same' 'C:\\x|z|same'
}

@test "tsv-diff compares a plain table with result rows" {
	tables 'v|name;10|a' 'name|status|message|v;a|pass||20'
	assert_cells 'name metric verdict' 'a|v|regression'
}

@test "tsv-diff gives an interval for ten billion pairs of samples" {
	run -1 tsv-diff <(echo v && seq 1000001 1100000) <(echo v && seq 1210001 1310000)
	assert_cells 'n_base delta p verdict' '100000|210000|0|regression'
	[[ $(cells 'ci_lo_pct ci_hi_pct') == 19.975*'|20.024'* ]]
}

@test "tsv-diff passes on the failure of the program before it" {
	pipeline "printf 'variant\tv\nbase\t1\ncand\t1\n\\\\! maker: broke\n' | tsv-diff --by variant"
	assert_failure 2
	assert_output '\! maker: broke'
}

@test "tsv-diff wants two files or --by" {
	run --separate-stderr tsv-diff only.tsv
	assert_trouble 'give two files'
	run --separate-stderr tsv-diff - -
	assert_trouble 'only one of BASE and CAND'
}

@test "tsv-diff --metrics compares the named columns, each of which must exist and be measured" {
	old='k|a_s|b_s|c_s;x|1|1|;y|1|1|1' new='k|a_s|b_s|c_s;x|2|2|;y|2|2|1'
	tables "$old" "$new" --metrics a_s,c_s
	assert_cells 'k metric status verdict' 'x|a_s|fail|regression' 'x|c_s|fail|unchecked' \
		'y|a_s|fail|regression' 'y|c_s|pass|same'
	tables "$old" "$new" --metrics c_s --fail-on unchecked
	assert_failure 1
	tables "$old" "$new" --metrics c_s --metric ^b
	assert_cells metric b_s c_s b_s c_s
	tables "$old" "$new" --metrics a_s,d_s
	assert_trouble d_s
	for name in variant status; do
		flags=--metrics=wall_s,$name results 'x|base|pass||1' 'x|cand|pass||1'
		assert_trouble "\"$name\" is no measure"
	done
}

@test "tsv-diff leaves unchecked a matched metric that no case measured, and an unused --higher" {
	tables 'k|a_s|b_s;x|1|' 'k|a_s|b_s;x|1|' --metric _s
	assert_cells 'metric verdict' 'a_s|same' 'b_s|unchecked'
	compare 1 1 --higher scroe
	assert_failure 1
	assert_cells 'name status verdict' '|fail|unchecked' 'x|pass|same'
}

@test "tsv-diff takes directions, units and resolutions from traits" {
	head='k|status|message|v|traits'
	tables "$head;x|pass||100|v=higher v=ns" "$head;x|pass||50|v=higher v=ns"
	assert_cells 'verdict traits' 'regression|v=ns v=higher'
	tables 'k|status|message|v;x|pass||100' "$head;x|pass||50|v=higher"
	assert_cells 'verdict note' 'unchecked|only the candidate says that higher is better; if so, give --higher'
	tables "$head;x|pass||100|v=ms" "$head;x|pass||100|v=ns"
	assert_cells 'verdict note' 'unchecked|the base is in ms, but the candidate in ns'
	tables "$head;x|pass||2|v=1;y|pass||2|v=1" "$head;x|pass||4|v=1;y|pass||5|v=1"
	assert_cells verdict same regression
}

@test "tsv-diff notices cases pooled because their key is a number" {
	rows='size|time_ms;10|1;1000|100;10|1;1000|100'
	tables "$rows" "$rows" --metrics time_ms
	assert_cells verdict same unchecked
	assert_output --partial 'rows that differ in size were pooled'
	tables "$rows" "$rows" --key size
	assert_cells verdict same same
	for rows in 'size_bytes|time_ms;10|1;1000|100' 'size|sample|time_ms;10|1|1;1000|1|100'; do
		tables "$rows" "$rows" --metrics time_ms
		assert_cells verdict same unchecked
	done
	tables 'try|time_ms;1|9;2|9' 'try|time_ms;1|9;2|9' --runs try
	assert_cells 'metric verdict' 'time_ms|same'
	for rows in 'hits|time_ms;100|1;101|1' 'hits|time_ms;10|1;10|1;90|1' 'n|time_ms|traits;1|1|n=sample;2|1|n=sample'; do
		tables "$rows" "$rows" --metrics time_ms
		assert_cells verdict same
	done
}

@test "tsv-diff --absent zero counts a zero for each run that lacks the case" {
	head='iteration|function|status|message|self'
	tables "$head;1|main|pass||9;2|main|pass||9;3|main|pass||9;3|rare|pass||6" \
		"$head;1|main|pass||9;2|main|pass||9;2|added|pass||4" --absent zero
	assert_cells 'function n_base n_cand base cand' 'main|3|2|9|9' 'rare|3|2|0|0' 'added|3|2|0|2'
}

# launch 'ITERATION...' VALUE writes five close samples of each launch.
launch() {
	table 'name|iteration|sample|status|message|time_ns'
	for iteration in $1; do
		for sample in 1 2 3 4 5; do table "x|$iteration|$sample|pass||$2.$sample$iteration"; done
	done
}

@test "tsv-diff allows for the spread between launches when a side has only one" {
	run -0 tsv-diff <(launch 1 100) <(launch 1 112)
	assert_cells 'verdict n_base' 'inconclusive|5'
	assert_output --partial '10% is allowed for it'
	run -1 tsv-diff <(launch 1 100) <(launch 1 118)
	run -1 tsv-diff <(launch '1 2 3 4' 100) <(launch '1 2 3 4' 112)
	assert_cells 'verdict n_base note' 'regression|4|'
}

@test "tsv-diff gives one sample of one launch that allowance for a time, but not for a size" {
	head='iteration|sample|status|message|time_ns|size_bytes'
	tables "$head;1|1|pass||100|100" "$head;1|1|pass||112|112"
	assert_cells verdict inconclusive regression
	tables "$head;1|1|pass||100|100;1|2|pass||100|" "$head;1|1|pass||120|100;1|2|pass||120|"
	assert_cells verdict regression same
	refute_output --partial 'measured it in only'
}

@test "tsv-diff takes the same iteration in two files as two processes" {
	table 'variant|iteration|status|message|t_s' 'base|1|pass||1' 'cand|1|pass||1' | tee a.tsv >b.tsv
	run -0 tsv-diff --by variant a.tsv b.tsv
	assert_cells n_base 2
	run -1 tsv-diff --paired --by variant a.tsv b.tsv
	assert_cells rounds 2
}

@test "tsv-diff passes on the end of a failed run's stderr" {
	head='k|status|message|t_s|stderr'
	tables "$head;x|pass||1|chatter;y|pass||1|" "$head;x|pass||1|chatter;y|fail|died||$(seq -s , 2000)"
	assert_cells 'verdict stderr' 'same|' "failed|$(seq -s , 2000 | tail -c 4097)"
}

@test "tsv-diff --paired judges recorded noise, in any order of rows and from two files" {
	zstd -dc "$DATA/noise/alt.tsv.zst" | grep -E '^(benchmark|cpu)' >runs.tsv
	run -1 tsv-diff --paired --metrics wall_s runs.tsv
	assert_cells 'benchmark verdict' 'cpu+0|same' 'cpu+10|regression' 'cpu+3|same' 'cpu+15|regression' \
		'cpu-10|improvement'
	expected=$(cells 'benchmark verdict pairs' | sort)
	for side in base cand; do
		{ head -n 1 runs.tsv && grep $side runs.tsv | tac; } | cut -f 1,3,4 >$side.tsv
	done
	run -1 tsv-diff --paired base.tsv cand.tsv
	assert_equal "$(cells 'benchmark verdict pairs' | sort)" "$expected"
}

@test "tsv-diff --paired needs both sides of each numbered round" {
	head='k|iteration|t_s'
	tables "$head;x|1|1;x|2|1;y|1|1;z|1|1" "$head;x|1|1;x|3|1;y|1|2" --paired
	assert_cells 'status verdict' 'fail|failed' 'fail|inconclusive' 'fail|missing'
	assert_output --partial 'the candidate has no row in round 2'
	tables "$head;x|1|1;y|2|1;y|3|1;z|1|1;z|2|1" "$head;x|1|1;y|1|2;y|2|2;y|3|2;z|2|1;new|1|1;new|2|1" --paired
	assert_cells 'k verdict' 'x|inconclusive' 'y|failed' 'z|failed' 'new|new'
	assert_output --partial 'the base has no row in round 1'
	tables 'k|t_s;x|1' 'k|t_s;x|1' --paired
	assert_trouble iteration
	tables "$head;x|1|1" "$head;x|1.5|1" --paired
	assert_trouble 'cand.tsv:2: iteration: "1.5" is not the number of a round'
	tables "$head;x|1|1" "$head;x|1|1" --paired --absent zero
	assert_trouble 'cannot take --absent zero'
}

@test "tsv-diff takes a job for one sample, however many iterations tsv-each found in it" {
	table 'variant|iteration|status|message|wall_s' 'base|1|pass||1.0' 'base|2|pass||1.1' \
		'cand|1|pass||1.2' 'cand|2|pass||1.3' >jobs.tsv
	tsv-each 'printf "iteration\ttime_ns\n"; printf "%s\t50\n" $(seq 8)' <jobs.tsv >rows.tsv
	run tsv-diff --by variant --metrics wall_s rows.tsv
	assert_cells 'verdict n_base n_cand' 'inconclusive|2|2'
}

@test "tsv-diff says what the noise could hide in a verdict of same" {
	compare '80 90 100 110 120' '81 91 101 111 121'
	assert_cells 'verdict note' 'same|noise could hide a change of +31%'
	compare '98 99 100 101 102' '98 99 100 101 102'
	assert_cells 'verdict note' 'same|'
}

@test "tsv-diff calls a declared metric that only the candidate has new" {
	tables 'k|n;x|1' 'k|n|v|traits;x|1|5|v=higher'
	assert_success
	assert_cells verdict same new
}

@test "tsv-diff does not take the fall of what may be a rate for an improvement" {
	for name in throughput ops/s rps rate MB/sec OpsPerSecond read_mb_s hit_ratio accuracy score; do
		table "name|$name" 'x|100' >base.tsv
		table "name|$name" 'x|50' >cand.tsv
		run -1 tsv-diff base.tsv cand.tsv
		assert_cells verdict suspect
		assert_output --regexp 'when higher.*when lower.*--higher or --lower'
	done
	run -1 tsv-diff --higher score base.tsv cand.tsv
	assert_cells 'verdict traits' 'regression|score=higher'
	run -0 tsv-diff --lower score base.tsv cand.tsv
	assert_cells 'verdict traits' 'improvement|score=lower'
	run -0 tsv-diff base.tsv base.tsv
	run -1 tsv-diff --paired <(table 'variant|iteration|rps' base\|{1..30}\|100 cand\|{1..30}\|50)
	assert_cells verdict suspect
	run -0 tsv-diff <(table 'name|rate|loops|error_rate|ops_ms|traits' 'x|9|9|9|9|rate=lower') \
		<(table 'name|rate|loops|error_rate|ops_ms|traits' 'x|4|4|4|4|rate=lower')
	assert_cells verdict improvement improvement improvement improvement
}
