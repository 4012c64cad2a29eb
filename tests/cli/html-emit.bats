load ../helpers

changes() {
	table 'name|metric|status|message|verdict|base|cand|pct|ci_lo_pct|ci_hi_pct|margin_pct' "$@"
}

gcs() {
	table 'gc|gen|reason|start_ms|pause_ms|heap_before_bytes|heap_after_bytes' "$@"
}

# words PATTERN prints the lines of $output that match, with bars in place of their tags.
words() {
	grep -E "$1" <<<"$output" | sed -E 's/(<[^>]*>)+/|/g; s/^\|//; s/\|$//'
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
	assert_equal "$(words '^<tr class')" 'c|n|regression|0|24|0 → 24
b|time_ms|regression|10 ms|15 ms|+50%|+40% to +60%|±5%
a|time_ms|same|10 ms|10.1 ms|+1%|-1% to +3%|±5%'
}

@test "html-emit places a change and its interval against the threshold" {
	run -1 html-emit <(changes 'a|ops_per_s|fail||regression|100|80|-20|-30|-10|5')
	((10#$(place interval) < 10#$(place dot) && 10#$(place dot) < 10#$(place band)))
	((10#$(place band) < 10#$(place zero)))
	assert_output --partial '<div class="row bad">'
	assert_output --partial "left:$(place dot | sed 's/..$/.&/')%\">-20%<"
}

@test "html-emit charts a failure as its reason, and survives absurd changes" {
	run -1 html-emit <(changes 'a|n|fail|the candidate crashed|failed|1|1|0|||5' \
		'b|n|fail||regression|1e-300|1|1e302|-1e302|1e308|5')
	assert_output --partial '<div class="reason">the candidate crashed</div>'
	refute_output --regexp '(left|width):-?(nan|inf)'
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
	assert_output --partial '<select id="run"><option>trace</option><option>./trace</option></select>'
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
	for input in changes gcs table; do
		run -0 html-emit --no-fail --title "$odd" "$input.tsv"
		assert_output --partial '<td>&quot;&gt;&lt;img src=x&gt;&lt;/script&gt;&amp;␁�</td>'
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
