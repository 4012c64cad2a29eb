load ../helpers

# browse FILE STEP... takes the steps of browser.js, and sets output to what they print.
browse() {
	need chromium node
	run -0 timeout 120 node "$ROOT/tests/live/browser.js" "$@"
}

profile() {
	printf '%s\n' 'main;parse;lex 20' 'main;parse;parse;lex 10' 'main;draw 69.99' 'main;parse;tiny 0.01'
}

@test "a flame graph zooms on a click, shows frames too narrow before, and zooms out" {
	profile | flame-emit >cpu.svg
	browse cpu.svg 'size 1400 400' 'read #frames text' 'click #frames text=lex' 'read #frames text' \
		'click #frames text=parse' 'print document.querySelectorAll("#frames rect").length' \
		'click #reset' 'read #frames text' 'read #reset'
	assert_output 'all|main|draw|parse|lex|parse|lex
all|main|parse|lex
6
all|main|draw|parse|lex|parse|lex'
}

@test "a flame graph's search counts a match inside a match once, and Escape clears it" {
	profile | flame-emit >cpu.svg
	browse cpu.svg 'key /' 'type ^PARSE|lex' 'read #matched' 'read .match text' 'key Escape' \
		'read .match, .miss' 'type tiny' 'read #matched' 'type (' 'read #matched'
	assert_output $'30.01% matched\nparse|lex|parse|lex\n\n0.01% matched\n0.00% matched'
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
		'click input' 'type A1' 'read tbody td'
	assert_output $'a10|b\na9|z1\nnone\na9|a10\na10|2 s'
}

@test "a comparison fits a phone and follows dark mode" {
	gc-diff "$SAMPLES/base" "$SAMPLES/cand" | html-emit --no-fail >diff.html
	paper='print getComputedStyle(document.body).backgroundColor'
	browse diff.html 'size 360 700' 'print document.documentElement.scrollWidth' \
		'scheme light' "$paper" 'scheme dark' "$paper"
	assert_output $'360\nrgb(246, 247, 249)\nrgb(15, 18, 22)'
}

@test "the GC charts have labelled axes, hover, zoom and a choice of run" {
	table 'gc|gen|reason|start_ms|pause_ms|heap_before_bytes|heap_after_bytes' \
		'1|0|Alloc|0|1|4194304|1048576' '2|2|</script>|5000|30|8388608|2097152' \
		'3|0|Alloc|10000|2|4194304|' >a.tsv
	table 'gen|start_ms|pause_ms' '1|7|0' >b.tsv
	html-emit a.tsv b.tsv >gcs.html
	browse gcs.html 'read #pauses text' 'hover #pauses' 'read .tip' 'hover #percentiles' 'read .tip' \
		'drag #heap' 'read section:has(#pauses) .legend span' 'click #reset' 'click #log' \
		'read #pauses text:nth-of-type(-n+3)' \
		'print run.selectedIndex = 1, run.onchange(), ""' 'read .legend'
	assert_line -n 0 '0|10|20|30|0|1|2|3|4|5|6|7|8|9|10|Time in the trace (s)|Pause (ms)'
	assert_output --partial $'GC 2, gen 2\n</script>\npause 30 ms at 5 s\nheap 8 MiB → 2 MiB'
	assert_output --partial $'gen 0: 1.89 ms\ngen 2: 30 ms\ngen 2\n1|10|100\n'
	assert_equal "${lines[-1]}" 'gen 1|Not measured.|gen 1'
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
