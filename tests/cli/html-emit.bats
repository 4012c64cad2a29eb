load ../helpers

changes() {
	table 'name|metric|status|message|verdict|base|cand|pct|ci_lo_pct|ci_hi_pct|margin_pct' "$@"
}

gcs() {
	table 'gc|gen|reason|start_ms|pause_ms|heap_before_bytes|heap_after_bytes' "$@"
}

# words PATTERN prints the lines of $output that match, with bars in place of their tags.
words() {
	grep -E "$1" <<<"$output" | sed -E 's/( ?<[^>]*>)+/|/g; s/^\|//; s/\|$//'
}

# place CLASS prints where the first such mark starts on the axis, in hundredths of a percent.
place() {
	grep -oP -m 1 "<i class=\"$1\" style=\"left:\K[0-9.]+" <<<"$output" | tr -d .
}

assert_error_page() {
	assert_failure 2
	[[ $(xmllint --xpath 'string(//p[@id="verdict"])' - <<<"$output") == "Error: "*"$1"* ]] ||
		fail "no '$1' in $output"
}

@test "html-emit gives a comparison's verdict and rows, the worst first" {
	run -1 html-emit <(changes 'a|time_ms|pass||same|10|10.1|1|-1|3|5' \
		'b|time_ms|fail||regression|10|15|50|40|60|5' 'c|n|fail||regression|0|24||||')
	assert_equal "$(words '^<p id="verdict"')" 'Failed:| 2 regressions, 1 unchanged'
	assert_equal "$(words '^<tr class')" 'c|n|0 → 24|regression|0|24
b|time_ms|+50%|regression|10 ms|15 ms|95% interval|+40% to +60%|threshold|±5%
a|time_ms|+1%|unchanged|10 ms|10.1 ms|95% interval|-1% to +3%|threshold|±5%'
}

@test "html-emit places a change and its interval against the threshold" {
	run -1 html-emit <(changes 'a|ops_per_s|fail||regression|100|80|-20|-30|-10|5')
	((10#$(place interval) < 10#$(place dot) && 10#$(place dot) < 10#$(place band)))
	assert_output --partial '<tr class="bad">'
	assert_output --partial "left:$(place dot | sed 's/..$/.&/')%\">-20%<"
}

@test "html-emit charts a failure as its reason, and survives absurd changes" {
	run -1 html-emit <(changes 'a|n|fail|the candidate crashed|failed|1|1|0|||5' \
		'b|n|fail||regression|1e-300|1|1e302|-1e302|1e308|5')
	assert_equal "$(words crashed)" 'a|n|failed|1|1|the candidate crashed|threshold|±5%'
	refute_output --regexp '(left|width):-?(nan|inf)'
}

@test "html-emit shows a failed case once, with its log open" {
	run -1 html-emit <(table 'name|metric|status|message|verdict|note|stderr' \
		'a|x|fail||failed|exit 3|no <disk>' 'a|y|fail||failed|exit 3|no <disk>' 'b|x|pass||same||')
	assert_equal "$(words '^<p id="verdict"')" 'Failed:| 1 failure, 1 unchanged'
	assert_equal "$(words '^<tr class="bad".*<details open')" 'a|2 metrics|failed|exit 3|no &lt;disk&gt;'
}

@test "html-emit shows each round of a gate, and why it stopped" {
	run -0 html-emit <(table 'metric|status|message|verdict|note|rounds|pairs' \
		'time_ms|skip||inconclusive|out of time|3|10:15 0:2 4:')
	assert_equal "$(words '^<tr class')" \
		'time_ms|inconclusive|3 rounds · out of time|round 1|+50%|10 ms|15 ms|round 2|0 ms|2 ms|round 3|4 ms'
}

@test "html-emit keeps apart the failures of one case that have different causes" {
	run -1 html-emit <(table 'name|metric|status|message|verdict|note' \
		'a|x|fail||failed|exit 3' 'a|y|fail||failed|timed out')
	assert_equal "$(words '^<tr class')" $'x|failed|exit 3\ny|failed|timed out'
}

@test "html-emit's axis holds both ends of the threshold, and every round" {
	run -0 html-emit <(table 'metric|status|message|verdict|pct|margin_pct|pairs' 'n|pass||same|0|5|10:90')
	width=$(grep -oP -m 1 '<i class="band" style="[^"]*width:\K[0-9.]+' <<<"$output" | head -n 1 | tr -d .)
	band=$(place band | head -n 1) dot=$(place dot | head -n 1) round=$(place round | head -n 1)
	((10#$band < 10#$dot && 10#$dot < 10#$band + 10#$width))
	((10#$band + 10#$width < 10#$round && 10#$round < 10000))
}

@test "html-emit says when a gate has more rounds than it shows" {
	run -0 html-emit <(table 'metric|status|message|verdict|pairs' "n|pass||same|$(seq -s ' ' -f '1:%.0f' 1001)")
	assert_regex "$(words '^<tr class' | tail -c 80)" 'round 1000.*Later rounds are left out.$'
}

@test "html-emit keeps the order of a rank, and names the commit of a lone change" {
	run -1 html-emit <(table 'function|status|message|verdict|pct|rank' \
		'Tiny|fail||regression|900|2' 'Render|fail||regression|38|1')
	assert_equal "$(words '^<tr class' | cut -d '|' -f 1 | xargs)" 'Render Tiny'
	run -1 html-emit <(tsv-changes --along commit "$SAMPLES/history.tsv" | tsv-where status=fail)
	assert_equal "$(words '^<tr class' | cut -d '|' -f 1-3)" 'parse|wall_s|at 73ad303'
}

@test "html-emit says which file a row is from" {
	table 'name|status|message' 'a|pass|' | tee old.tsv >new.tsv
	run -0 html-emit old.tsv new.tsv
	assert_equal "$(words '^<tr class')" $'old.tsv|a|pass\nnew.tsv|a|pass'
}

@test "html-emit says when a table has more rows than its filter can search" {
	run -0 html-emit -n 5 < <(echo n && seq 20010)
	assert_output --partial 'A filter misses 5 rows'
}

# series NAME LEVEL... writes ten commits at each level.
series() {
	local level commit=0 _
	for level in "${@:2}"; do
		for _ in {1..10}; do table "$1|c$((commit++))|$level"; done
	done
}

@test "html-emit --along puts the worst recent change first, and fails as tsv-changes does" {
	{
		table 'name|commit|time_ms'
		{ series flat 5 5 5 && series old 5 9 9 && series mild 10 10 12 && series better 8 8 4 &&
			series worst 10 10 20 && series young 1 1 1 | tail -n 2; } | sort -s -k 2.2n,2 -t $'\t'
	} >history.tsv
	run -1 html-emit --along commit history.tsv
	assert_equal "$(words '^<p id="verdict"')" \
		'Failed:| 2 regressions, 1 improvement, 1 new, 1 unchanged, 1 past change'
	assert_equal "$(words '^<tr class' | cut -d '|' -f 1 | xargs)" 'worst mild better old young flat'
	assert_equal "$(words '>worst<')" 'worst|time_ms|+100%|regression|+100%| at c20: 10 ms → 20 ms'
	run -0 html-emit --along commit --recent 3 history.tsv
	run -0 html-emit --along commit --threshold 150% history.tsv
}

@test "html-emit --along reports a history that it cannot read, and options that need one" {
	table 'name|commit|n' 'a|c1|1' >history.tsv
	pipeline 'html-emit --along date history.tsv'
	assert_error_page 'date'
	pipeline 'html-emit --threshold 9% history.tsv'
	assert_error_page 'need --along'
	pipeline 'html-emit --along commit --requests history.tsv history.tsv'
	assert_error_page '--requests, --spans and --flame are for'
	pipeline "gc-filter '$ROOT'/tests/data/samples/base/1.nettrace.zst | html-emit --causes history.tsv"
	assert_error_page '--causes and --commits are for'
}

@test "html-emit warns of a run whose trace is partial" {
	run -0 html-emit <(table 'run|status|message|gen|start_ms|pause_ms|events_lost|trace_cut' \
		'a|pass||0|1|2|1000|1' 'a|pass||0|5|2|200|0' 'b|pass||0|1|2|0|0')
	assert_equal "$(words '^<p class="warning"')" \
		'Partial trace of a:| 1,200 events were lost. It was cut short. GCs may be missing, and totals too low.'
}

@test "html-emit keeps only the main columns of very many GCs" {
	run -0 html-emit -n 1 < <(awk 'BEGIN { OFS = "\t"; for (i = 0; i < 100; i++) { names = names "\tn" i; ones = ones "\t1" }
		print "gen", "start_ms", "pause_ms" names
		for (i = 1; i <= 10000; i++) print 0, i, i ones }')
	assert_line '[0,10000,10000,0],'
	assert_output --partial 'Columns left out: 100.'
}

@test "html-emit sums up GCs as gc-summary does" {
	nettrace-to-tsv --only gc "$SAMPLES/cand/1.nettrace.zst" | gc-filter >gcs.tsv
	expected=$(gc-summary gcs.tsv |
		tsv-where -c gc_count,pause_total_ms,pause_p50_ms,pause_p95_ms,pause_p99_ms,pause_max_ms |
		markdown-emit | sed -n '3s/ *| */|/gp')
	run -0 html-emit gcs.tsv
	assert_equal "$(words '^<tr><td>all<')|" "all$expected"
}

@test "html-emit lists the longest pauses and counts an unfinished GC apart" {
	run -0 html-emit -n 1 <(gcs '1|0|Alloc|1|2|100|50' '2|2|Induced|5|9|200|20' '3|0|Alloc|20|||')
	assert_equal "$(words '<dt>GCs|^<tr class')" $'GCs|2\n2|2|Induced|5 ms|9 ms|200 B|20 B'
	assert_output --partial 'Unfinished GCs, which count in no figure: 1.'
	assert_output --partial 'The first 1 of 3 are shown.'
}

@test "html-emit keeps runs of GCs apart, and a failed run fails the page" {
	run -1 html-emit <(table 'variant|status|message|gen|start_ms|pause_ms' 'old|pass||0|1|2' \
		'new|pass||0|1|4' 'old|pass||1|9|6' 'newer|error|cut trace|||')
	assert_equal "$(words '^<tr><td>(old|new)<' | cut -d '|' -f 1-3)" $'old|2|8 ms\nnew|1|4 ms'
	assert_equal "$(words '^<tr class="bad"')" 'newer|error|cut trace'
}

@test "html-emit takes each trace of tsv-each as one run, whatever the types of its GCs" {
	cp "$SAMPLES/base/1.nettrace.zst" trace
	# shellcheck disable=SC2016  # tsv-each sets $file
	run -0 html-emit <(tsv-each 'nettrace-to-tsv --only gc "$file" | gc-filter' trace ./trace)
	assert_output --partial '<option>trace</option><option>./trace</option></select>'
}

@test "html-emit keeps a skipped row out of the GCs, even without a message" {
	run -0 html-emit <(table 'run|status|gen|start_ms|pause_ms' 'a|pass|0|1|2' 'b|skip|||')
	assert_equal "$(words '^<tr class')" $'b|skip\na|pass|0|1 ms|2 ms'
}

@test "html-emit says so when there were no GCs" {
	run -0 html-emit <(gcs)
	assert_output --partial 'There are no GCs to draw.'
}

@test "html-emit shows result rows with their logs folded, and any other table" {
	run -1 html-emit <(table 'name|status|message|stderr' 'a|pass||' 'b|fail|exit 3|one\ntwo')
	assert_output --partial $'<summary>one two</summary><pre>one\ntwo</pre>'
	run -0 html-emit <(table 'function|self' 'z|1500' 'a|2')
	assert_equal "$(words '^<tr class|^<p id="verdict"')" $'z|1,500\na|2'
}

@test "html-emit keeps names, messages and the title as text" {
	odd=$'"><img src=x></script>&\001\377'
	changes "$odd|$odd|fail|$odd|regression|1|2|100|||5" >changes.tsv
	gcs "1|0|$odd|1|2|3|4" >gcs.tsv
	table "$odd" "$odd" >table.tsv
	table 'name|commit|n' "$odd|$odd|1" >history.tsv
	for input in changes.tsv gcs.tsv table.tsv '--along commit history.tsv'; do
		# shellcheck disable=SC2086  # the last input has an option
		run -0 html-emit --no-fail --title "$odd" $input
		assert_output --regexp '<(td|span)>&quot;&gt;&lt;img src=x&gt;&lt;/script&gt;&amp;␁�</'
		refute_output --partial '<img'
	done
}

@test "html-emit does not pass when nothing ran" {
	run -1 --separate-stderr html-emit <(changes)
	assert_output --partial '<p id="verdict" class="bad"><span><b>Nothing ran:'
}

@test "html-emit reports trouble in a whole page" {
	pipeline 'html-emit --no-fail </dev/null'
	assert_error_page 'empty'
	pipeline '{ printf "a\n1\n"; tsv-where a=1 ./no.tsv; } | html-emit'
	assert_error_page 'tsv-where: ./no.tsv: No such file'
	pipeline 'html-emit --rows none'
	assert_error_page '--rows'
	gcs '1|0|Alloc|1|<slow>|3|4' >word.tsv
	pipeline 'html-emit word.tsv'
	assert_error_page 'word.tsv:2: pause_ms: "<slow>"'
}

@test "a table too long for its page keeps the rows that sorting shows first" {
	run -0 html-emit < <(table 'name|duration_ms' && seq -f $'r%.0f\t5' 30000 && table 'slowest|900' 'quickest|1' 'usual|5')
	assert_output --partial '<td>slowest</td>'
	assert_output --partial '<td>quickest</td>'
	assert_output --partial 'A filter misses 8,003 rows'
	assert_output --partial '<h1>Rows of name, duration_ms</h1>'
}

@test "one outlier does not stretch a comparison's axis, and the page is named by what it holds" {
	run -0 html-emit < <(table 'function|metric|status|message|verdict|pct' 'a|weight|pass||same|90000' 'b|weight|pass||same|30' 'c|weight|pass||same|2')
	assert_output --regexp 'class="axis">.*>\+100%</span></th>'
	assert_output --partial '<h1>Changes in weight by function</h1>'
	assert_equal "$(grep -c 'class="dot beyond"' <<<"$output")" 1
	run -0 html-emit < <(table 'function|metric|status|message|verdict|pct|margin_pct' 'a|weight|pass||same|0|2000' 'b|weight|pass||same|4|5')
	assert_output --regexp 'class="axis">.*>\+5%</span></th>'
	assert_output --partial '<i class="band" style="left:4.00%;width:92.00%">'
}
