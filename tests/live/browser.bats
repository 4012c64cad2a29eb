load ../helpers

# A browser is slow to start, so one serves all the tests.
setup_file() {
	command -v chromium >/dev/null && command -v node >/dev/null || return 0
	mkfifo "$BATS_FILE_TMPDIR"/{requests,replies}
	node "$ROOT/tests/live/browser.js" "$BATS_FILE_TMPDIR"/{requests,replies} 3>&- &
	export DRIVER=$!
}

teardown_file() {
	[[ -z ${DRIVER:-} ]] || timeout 10 tee "$BATS_FILE_TMPDIR/requests" </dev/null || kill "$DRIVER"
}

# browse FILE STEP... takes the steps of browser.js, and sets output to what they print.
browse() {
	need chromium node
	printf '%s\0' "$PWD/$1" "${@:2}" | timeout 120 tee "$BATS_FILE_TMPDIR/requests" >/dev/null
	run -0 timeout 120 cat "$BATS_FILE_TMPDIR/replies"
	refute_output --partial ERROR
}

profile() {
	printf '%s\n' 'main;parse;lex 20' 'main;parse;parse;lex 10' 'main;draw 69.99' 'main;parse;tiny 0.01'
}

@test "a flame graph zooms on a click, shows frames too narrow before, and zooms out" {
	profile | flame-emit >cpu.svg
	browse cpu.svg 'size 1400 400' 'read #frames text' 'click #frames text=lex' 'read #frames text' \
		'click #frames text=parse' 'print document.querySelectorAll("#frames g").length' \
		'click #reset' 'read #frames text' 'read #reset'
	assert_output 'all|main|draw|parse|lex|parse|lex
all|main|parse|lex
6
all|main|draw|parse|lex|parse|lex'
}

@test "a flame graph's search by pattern counts a match inside a match once, and Escape clears it" {
	profile | flame-emit >cpu.svg
	browse cpu.svg 'click #pattern' 'keys /' 'type ^PARSE|lex' 'read #matched' 'read .match text' \
		'keys Escape' 'read .match, .miss' 'keys /' 'type tiny' 'read #matched' 'type (' 'read #matched'
	assert_output $'30.01% matched, in 2 functions\nparse|lex|parse|lex\n\n0.01% matched\nNot a valid pattern'
}

@test "a flame graph's search takes a name as it is written" {
	printf '%s\n' 'main;[libclrjit.so] 8' 'main;P+<Handle>d__1::MoveNext 85' 'main 7' | flame-emit >cpu.svg
	browse cpu.svg 'keys /' 'type [libclrjit.so]' 'read #matched' 'keys Escape /' \
		'type P+<Handle>d__1::MoveNext' 'read #matched' back 'print search.value + matched.textContent'
	assert_output $'8.00% matched\n85.00% matched'
}

@test "a flame graph opens at the function that grew, and keeps another zoom when it is loaded again" {
	flame-emit --zoom lex --base <(printf '%s\n' 'main;a;lex 50' 'main;b;lex 1' 'main;c 9') >diff.svg \
		< <(printf '%s\n' 'main;a;lex 50' 'main;b;lex 20' 'main;c 9')
	browse diff.svg 'read #frames text' 'read .chosen text' 'keys Escape' 'click #frames text=c' back \
		'read #frames text' phone 'read #frames text'
	assert_output $'all|main|b|lex\nlex\nall|main|c\nall|main|c'
}

@test "a flame graph in a report leaves the page its focus and place, and takes the height it needs" {
	{ echo 'main;a;lex 50' && echo "main;b;$(seq -s ';' 90);top 20"; } | flame-emit --zoom top >deep.svg
	profile | flame-emit >flat.svg
	table 'name|explains|status|message|flame_file' 'a|wall_s|fail|x|flat.svg' 'b|wall_s|fail|y|deep.svg' >causes.tsv
	table 'name|metric|status|message|verdict' {a,b}'|wall_s|fail||regression' |
		html-emit --no-fail --causes causes.tsv >report.html
	browse report.html phone 'print [scrollY, document.activeElement.tagName].join()' \
		'print frames[0].innerHeight < 400 && frames[1].innerHeight > 600' \
		'print Math.floor(frames[1].document.querySelector(".chosen").getBoundingClientRect().y / frames[1].innerHeight)'
	assert_output $'0,BODY\ntrue\n0'
}

@test "a flame graph works from the keyboard" {
	profile | flame-emit >cpu.svg
	browse cpu.svg 'keys ArrowUp ArrowUp' 'read #tip b' 'keys ArrowRight Enter' 'read #frames text' \
		'keys ArrowUp ArrowDown ArrowDown' 'read #tip b' 'keys Backspace' 'read #frames text=draw' \
		'keys /' 'type tiny' 'keys Enter' 'read #tip' 'read #frames text=tiny'
	assert_output $'draw\nall|main|parse|lex|parse|lex\nmain\ndraw\ntiny0.01% (0.01), self 0.01%\ntiny'
}

@test "a flame graph fits a phone, and a tap tells a weight in its unit" {
	table 'stack|weight|traits' 'main;wait|1500000|weight=ns' | flame-emit >cpu.svg
	browse cpu.svg phone 'print innerWidth' 'tap #frames text=wait' 'read #tip'
	assert_output $'390\nwait100.00% (1.5 ms), self 100.00%'
}

@test "the scripts write each unit as the programs do" {
	units=(count samples ns ms s bytes pct per_s)
	{ table 'n|traits' && printf '1536.4\tn=%s\n' "${units[@]}"; } | html-emit >table.html
	browse table.html 'read tbody td'
	expected=$output
	flame-emit <<<'main 1' >cpu.svg
	browse cpu.svg "print '${units[*]}'.split(' ').map((unit) => readable(unit, 1536.4)).join('|')"
	assert_output "$expected"
}

@test "a flame graph's hover gives the name as text, with total and self" {
	printf '%s\n' '<img src=x>]]>;a 3000' '<img src=x>]]> 1000' | flame-emit >cpu.svg
	browse cpu.svg 'hover #frames g:nth-child(2)' 'read #tip' 'hover #heading' 'read #tip'
	assert_output '<img src=x>]]>100.00% (4,000), self 25.00%'
}

@test "a differential flame graph can show the frames that are gone" {
	flame-emit --base <(printf 'kept 3\ngone 1\n') <<<'kept 8' >diff.svg
	browse diff.svg 'read #frames text' 'click #flip' 'hover #frames text=gone' 'read #tip'
	assert_output 'all|kept
gone-25.00 points
Candidate 0.00% (0), self 0.00%
Base 25.00% (1), self 25.00%'
}

@test "a deep flame graph opens at its root and draws its top when scrolled there" {
	echo "$(seq -s ';' -f 'f%.0f' 1500) 1" | flame-emit >deep.svg
	browse deep.svg 'read #frames text=all' 'read #frames text=f1500' 'print scroller.scrollTop = -1e6' \
		'read #frames text=f1500'
	assert_equal "${lines[0]} ${lines[-1]} $(grep -c f1500 <<<"$output")" 'all f1500 1'
}

@test "a tall flame graph shows its heading, legend and root in a small window" {
	flame-emit --base <(echo 'gone 1000000000') <<<"$(seq -s ';' -f 'f%.0f' 90) 1000000000" >tall.svg
	browse tall.svg 'size 320 400' 'print scrollY' \
		'print [...document.querySelectorAll("header *, #frames g:first-child")]
			.map((e) => e.getBoundingClientRect())
			.every((box) => box.x >= 0 && box.y >= 0 && box.right <= 320 && box.bottom <= 400)'
	assert_output $'0\ntrue'
}

@test "a table sorts by value, not by text, with empty cells last, and filters" {
	{ table 'name|time_ms' 'b|900' 'none|' 'a10|2000' 'a9|0.5' && seq -f $'z%.0f\t1' 9; } |
		html-emit >table.html
	first='read tbody tr:nth-child(-n+2) td:first-child'
	browse table.html 'click th button=time_ms' "$first" 'click th button=time_ms' "$first" \
		'read tbody tr:last-child' 'click th button=name' "$first" \
		'keys /' 'type A1' 'read tbody td'
	assert_output $'a10|b\na9|z1\nnone\na9|a10\na10|2 s'
}

@test "a table sorts and filters the rows that it does not show, and keeps its view after Back" {
	{ table 'name|size' && seq 150 | sed 's/.*/n&\t&/'; } | html-emit -n 2 >table.html
	names='read tbody td:first-child'
	browse table.html 'click th button=size' "$names" 'keys /' 'type size<10' "$names" 'read .count' \
		back "$names" 'print document.querySelector("input").value' 'click .more' 'read .count' 'read .more'
	assert_output $'n150|n149\nn9|n8\n9 of 150 match; the first 2 are shown.\nn9|n8\nsize<10\n9 of 150 match.'
}

@test "a filter takes each kind of condition, and a link to it shows the same rows" {
	table 'name|size' a\|1 b\|2 c\|3 d\| | html-emit >table.html
	steps=()
	for condition in size=2 size==2.0 name=b 'size!=2' 'size>2' 'size>=2' 'size<2' 'size<=2' 'size>1 size<3'; do
		steps+=("print void (location.hash = new URLSearchParams({ 'rows-filter': '$condition' }))" 'read tbody td:first-child')
	done
	browse table.html "${steps[@]}"
	assert_equal "$(grep -xv -e '' -e undefined <<<"$output" | paste -sd ' ')" 'b b b a|c|d c b|c a a|b b'
}

@test "a filter takes what the page displays, and sorting by change puts the worst first" {
	table 'name|metric|status|message|verdict|base|cand|pct' 'big sort|time_ms|fail||regression|40|50|25' \
		'b|rate_per_s|fail||regression|100|60|-40' 'c|size_bytes|pass||same|1048576|1048576|0' |
		html-emit --no-fail >diff.html
	steps=()
	for condition in 'change>10%' 'change < -10 %' 50ms 'candidate>=0.05s' 'base=1MiB' '"big sort"' 'name=big sort time_ms' 'name=big sort' unchanged; do
		steps+=("print void (location.hash = new URLSearchParams({ 'rows-filter': '$condition' }))" 'read td.name span')
	done
	browse diff.html 'click th button=change' 'read td.name span' "${steps[@]}"
	assert_equal "$(grep -xv -e '' -e undefined <<<"$output" | paste -sd ,)" \
		'b|big sort|c,big sort,b,big sort,big sort,c,big sort,big sort,big sort,c'
}

@test "at the end of a page, the bar does not cover a long table's headings" {
	{ table 'name|size' && seq 300 | sed 's/.*/n&\t&/'; } | html-emit -n 100 >table.html
	browse table.html 'print scrollTo(0, 1e6), document.querySelector("thead").getBoundingClientRect().top >=
		document.querySelector("header").getBoundingClientRect().bottom'
	assert_output true
}

# gate writes a comparison of 300 benchmarks with long names.
gate() {
	table 'name|metric|status|message|verdict|base|cand|pct|rounds|pairs'
	seq 300 | sed 's/.*/Shop.Orders.Benchmarks.Serialization.Case&|wall_s|pass||same|1|1|0|2|1:2 2:1/' | tr '|' '\t'
}

@test "a long comparison keeps its filter and headings in view, and a click shows the rounds" {
	gate | html-emit >diff.html
	in_view='print [...document.querySelectorAll("input, thead")]
		.map((e) => e.getBoundingClientRect()).every((box) => box.y >= 0 && box.bottom < 400)'
	browse diff.html "$in_view" 'print scrollTo(0, 5000), scrollY' "$in_view" \
		'print document.querySelector("td.name").offsetHeight < 40' 'keys /' 'type case277' \
		'read .details div' 'click td.name' 'read .details div'
	assert_output $'true\n5000\ntrue\ntrue\n\nround 1+100%1 s2 s|round 2-50%2 s1 s'
}

@test "every kind of page fits a phone" {
	gc-diff "$SAMPLES/base" "$SAMPLES/cand" | html-emit --no-fail >diff.html
	nettrace-to-tsv --only gc "$SAMPLES/cand/1.nettrace.zst" | gc-filter | html-emit >gcs.html
	html-emit --no-fail --along commit "$SAMPLES/history.tsv" >history.html
	html-emit --no-fail "$SAMPLES/results.tsv" >results.html
	perfpipe diagnose --no-fail --out . "$SAMPLES/waits.tsv.zst"
	for page in diff gcs history results report; do
		browse "$page.html" phone 'print [innerWidth, document.documentElement.scrollWidth].join()'
		assert_equal "$page $output" "$page 390,390"
	done
	browse report.html phone 'print [...document.querySelectorAll(".bar")].every((e) => e.getBoundingClientRect().right < 390)'
	assert_output true
}

@test "a phone shows every cell of a wide result without scrolling sideways" {
	html-emit --no-fail "$SAMPLES/results.tsv" >results.html
	browse results.html phone \
		'print [...document.querySelectorAll("td")].every((e) => e.getBoundingClientRect().right < 390)'
	assert_output true
}

@test "a page follows dark mode" {
	table a 1 | html-emit >table.html
	paper='print getComputedStyle(document.body).backgroundColor'
	browse table.html 'scheme light' "$paper" 'scheme dark' "$paper"
	assert_output $'rgb(246, 247, 249)\nrgb(15, 18, 22)'
}

two_runs() {
	table 'gc|gen|reason|start_ms|pause_ms|heap_before_bytes|heap_after_bytes' \
		'1|0|Alloc|0.1|1|4194304|1048576' '2|2|</script>|5000|30|8388608|2097152' \
		'3|0|Alloc|10000.3|2|4194304|' >a.tsv
	table 'gen|start_ms|pause_ms' '1|7|0' >b.tsv
	html-emit a.tsv b.tsv >gcs.html
}

@test "the GC charts have labelled axes, hover and a log scale" {
	two_runs
	browse gcs.html 'read #pauses text' 'hover #pauses' 'read .tip' 'hover #percentiles' 'read .tip' \
		'click #log' 'read #pauses text:nth-of-type(-n+3)'
	assert_output '0|10|20|30|1|2|3|4|5|6|7|8|9|10|Time in the trace (s)|Pause (ms)
GC 2, gen 2
</script>
pause 30 ms at 5 s
heap 8 MiB → 2 MiB
p90
gen 0: 1.9 ms
gen 2: 30 ms
1|10|100'
}

@test "the chosen run, its figures and its charts still agree after Back" {
	two_runs
	shown=('print run.value' 'read .tiles div:first-child dd' 'read .legend span, .notice')
	browse gcs.html 'keys Tab b' "${shown[@]}" back "${shown[@]}"
	assert_output $'b.tsv\n1\ngen 1|Not measured|gen 1\nb.tsv\n1\ngen 1|Not measured|gen 1'
}

@test "a zoom keeps the GCs at its edges, and does not call an empty range unmeasured" {
	two_runs
	browse gcs.html 'drag 0.7 0.999 #pauses' 'keys End' 'read .tip' 'click #reset' \
		'drag 0.3 0.001 #heap' 'keys Home' 'read .tip' 'keys Escape' 'drag 0.2 0.3 #heap' 'read .notice'
	assert_line -n 0 'GC 3, gen 0'
	assert_line -n 4 'GC 1, gen 0'
	assert_equal "${lines[-1]}" 'No GC in this range|No GC in this range'
}

@test "another run is shown whole, whatever the zoom was" {
	two_runs
	browse gcs.html 'drag 0.4 0.6 #pauses' 'print run.focus()' 'keys b' 'print location.hash'
	assert_equal "${lines[-1]}" '#run=1'
}

@test "the heap's line keeps a peak and a dip that share a pixel with other GCs" {
	awk 'BEGIN {
		print "gen\tstart_ms\tpause_ms\theap_before_bytes\theap_after_bytes"
		for (i = 1; i <= 5000; i++) print "0\t" i "\t1\t" (i == 2500 ? 900 : 500) "\t" (i == 2500 ? 10 : 400)
	}' | html-emit >gcs.html
	browse gcs.html 'print [...document.querySelectorAll("#heap .line")].map((e) => e.getBBox().height > 50).join()'
	assert_output true,true
}

@test "the GC charts work from the keyboard" {
	two_runs
	browse gcs.html 'keys Tab Tab Tab ArrowRight + +' 'read .tip' 'read section:has(#pauses) .legend' \
		'keys - - -' 'read section:has(#pauses) .legend span, #reset'
	assert_line -n 0 'GC 2, gen 2'
	assert_equal "${lines[-2]} ${lines[-1]}" 'gen 2 gen 0|gen 2'
}

@test "the GC table searches and sorts all GCs, not only the longest" {
	awk 'BEGIN {
		print "gc\tgen\treason\tstart_ms\tpause_ms"
		for (i = 1; i <= 100; i++) print i "\t" (i == 3) "\t" (i < 3 ? "Induced" : "Alloc") "\t" i "\t" i
	}' | html-emit >gcs.html
	first='read #rows tbody tr:first-child td'
	browse gcs.html "$first" 'click th button=gen' "$first" 'keys /' 'type induced' "$first" 'read .count'
	assert_output $'100|0|Alloc|100 ms|100 ms\n3|1|Alloc|3 ms|3 ms\n2|0|Induced|2 ms|2 ms\n2 of 100 match.'
}

@test "a history finds a case among 500, draws its step and tells a commit's samples" {
	awk 'BEGIN {
		print "name\tcommit\ttime_ms"
		for (commit = 0; commit <= 20; commit++)
			for (i = 1; i <= 500; i++)
				for (more = 0; more <= 2; more++)
					print "case" i "\tc" commit "\t" (i == 432 && commit >= 5 ? 200 : 100) + more
	}' | html-emit --along commit >history.html
	browse history.html 'print document.querySelectorAll("svg").length < 20' 'read text.step' \
		'keys /' 'type case499' 'read td.name' 'hover figure' 'read .tip' 'keys Tab Tab Tab Tab End' 'read .tip'
	assert_output 'true
+99%
case499 time_ms
c9
median 101 ms
3 samples: 100 ms, 101 ms, 102 ms
c20
median 101 ms
3 samples: 100 ms, 101 ms, 102 ms'
}

@test "the time axis keeps a scale on a phone" {
	table 'gen|start_ms|pause_ms' '0|60|1' '0|390|2' | html-emit >gcs.html
	browse gcs.html 'size 360 700' 'print 0' 'read #pauses text'
	assert_output --partial '|100|200|300|'
}

@test "a page of 60,000 GCs draws few shapes and loses no outlier" {
	awk 'BEGIN {
		print "gc\tgen\tstart_ms\tpause_ms"
		for (i = 1; i <= 60000; i++) print i "\t0\t" i "\t" (i == 31000 ? 900 : i % 7)
	}' | html-emit >gcs.html
	browse gcs.html 'print document.querySelectorAll("*").length < 1000' \
		'print document.querySelector(".dots").getBBox().height > 190'
	assert_output $'true\ntrue'
}
