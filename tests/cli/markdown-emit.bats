load ../helpers

# changes ROW... writes a comparison.
changes() {
	table 'name|metric|status|message|verdict|n_base|n_cand|base|cand|pct|ci_lo_pct|ci_hi_pct' "$@"
}

render() {
	cmark-gfm --unsafe -e table -e autolink -e strikethrough <<<"$output"
}

assert_error_comment() {
	assert_failure 2
	assert_line -n 0 '### ❌ Error: no results'
	assert_line -n 1 --partial "$1"
	assert_stderr_has "$1"
}

@test "markdown-emit gives the verdict, then regressions, improvements and folded rows" {
	run -1 markdown-emit <(changes \
		'flat|time_ns|pass|up 1%|same|10|10|1000|1010|1|-0.5|2.25' \
		'fast|time_ms|pass|down 50%|improvement|10|9|24.6|12.3|-50|-52|-48' \
		'fat|peak_bytes|fail|up 20%|regression|10|10|1073741824|1288490189|20|18|22' \
		'gcs|gen2_count|fail|up from 0 to 24|regression|10|10|0|24|||')
	assert_output - <<-'EOF'
		### ❌ Failed: 2 regressions, 1 improvement, 1 unchanged

		**Regressions** (2)

		| name | metric | base | candidate | change | 95% interval | samples |
		|:--|:--|--:|--:|--:|--:|--:|
		| gcs | gen2_count | 0 | 24 | **0 → 24** |  | 10 |
		| fat | peak_bytes | 1 GiB | 1.2 GiB | **+20%** | +18% to +22% | 10 |

		**Improvements** (1)

		| name | metric | base | candidate | change | 95% interval | samples |
		|:--|:--|--:|--:|--:|--:|--:|
		| fast | time_ms | 24.6 ms | 12.3 ms | **-50%** | -52% to -48% | 10 vs 9 |

		<details><summary>Unchanged (1)</summary>

		| name | metric | base | candidate | change | 95% interval | samples |
		|:--|:--|--:|--:|--:|--:|--:|
		| flat | time_ns | 1 µs | 1.01 µs | +1% | -0.5% to +2.25% | 10 |

		</details>
	EOF
}

@test "markdown-emit passes on tsv-diff's caveats and reasons, and a common label once" {
	table 'os|name|status|message|time_ms' 'linux|a|pass||10' 'linux|b|pass||10' >base.tsv
	table 'os|name|status|message|time_ms' 'linux|a|pass||20' 'linux|b|fail|out of memory|' >cand.tsv
	pipeline 'tsv-diff base.tsv cand.tsv | markdown-emit'
	assert_failure 1
	assert_line 'For os = linux.'
	assert_line --regexp '^Note: .*out of memory'
	assert_line --regexp '^Note: one sample a side'
}

@test "markdown-emit takes the outcome from the status, and marks a doubtful pass" {
	run -0 markdown-emit --title GC <(changes 'a|n|pass||regression|1|1|1|2|100||')
	assert_line -n 0 '### ⚠️ GC · Passed: 1 regression'
	run -0 markdown-emit <(changes 'a|n|pass||improvement|1|1|2|1|-50||')
	assert_line -n 0 '### ✅ Passed: 1 improvement'
	run -1 markdown-emit <(changes 'a|n|fail||same|1|1|2|2|0||')
	refute_output --partial '<details>'
}

@test "markdown-emit --by makes parts in the order of the input, with their ranges" {
	run -1 markdown-emit --by name <(changes 'Overall|a|pass||same|1|1|100|100|0||' \
		'MinOpts|a|fail||regression|1|1|1000|1001|0.1||' \
		'MinOpts|b|pass||improvement|1|1|1000|975|-2.5||')
	assert_equal "$(grep '^####' <<<"$output")" $'#### Overall (0%)\n#### MinOpts (-2.5% to +0.1%)'
	refute_output --partial '| name'
}

@test "markdown-emit stays within the limit, keeps the worst of each kind and counts the rest" {
	{
		changes 'flat|n|pass||same|1|1|1|1|0||' 'fast|n|pass||improvement|1|1|2|1|-50||'
		seq 5000 | sed 's/.*/slow&\tn\tfail\t\tregression\t1\t1\t1\t2\t&\t\t/'
	} >many.tsv
	run -1 markdown-emit many.tsv
	size=$(wc -c <<<"$output")
	((size > 64900 && size <= 65000))
	assert_line --partial '| slow5000 |'
	assert_line --partial '| fast |'
	left=$((5000 - $(grep -c '^| slow' <<<"$output")))
	assert_equal "${lines[-1]//,/}" "_Left out to fit 65000 bytes: $left regressions._"
}

@test "markdown-emit says so when not even one row fits" {
	run -0 markdown-emit --max-bytes 4096 < <(seq -s $'\t' -f 'column%040.0f' 300 && seq -s $'\t' 300)
	assert_output $'_Left out to fit 4,096 bytes: 1 row._\n\n_Columns left out: the last 100._'
}

@test "markdown-emit renders odd names as they were written, where GitHub leaves them alone" {
	# shellcheck disable=SC2016  # the backticks and dollars are the names
	for name in 'a|b' 'a\|b' '<img src=x>' '`a``b`' '@team' '#12' ':smile:' '*a*' '_a_' '~~a~~' \
		'[a](b)' '&amp;' '$x$' 'www.example.com' 'http://example.com' '</details>'; do
		run -0 markdown-emit --title "$name" < <(printf 'name\tn\n%s\t1\n' "$name")
		html=$(sed 's/&/\&amp;/g; s/</\&lt;/g; s/>/\&gt;/g' <<<"$name")
		assert_equal "$(render | grep -E '^<(h3|td)')" "<h3><code>$html</code></h3>
<td align=\"left\"><code>$html</code></td>
<td align=\"right\">1</td>"
	done
}

@test "markdown-emit makes line breaks, controls and bad bytes harmless" {
	run -0 markdown-emit < <(printf 'name\na\\nb\033[31m\001\377\n')
	assert_line -n 2 '| a b␁� |'
}

@test "markdown-emit puts bad result rows first and names the logs it leaves out" {
	run -1 markdown-emit <(table 'name|status|message|wall_s|stdout' 'a|pass||1.5|chatter' \
		'b|timeout|too slow||')
	assert_line -n 0 '### ❌ Failed: 1 timeout, 1 OK'
	assert_line -n 4 '| b | too slow |'
	assert_line -n 5 '<details><summary>Passed (1)</summary>'
	assert_equal "${lines[-1]}" '_Logs left out: stdout._'
}

@test "markdown-emit writes any table in its own order, and leaves names made of digits alone" {
	run -0 markdown-emit <(table 'pid|code|count|size_bytes|blank' '12345|007|9007199254740993|2048|' '1|12|1||')
	assert_output '| pid | code | count | size_bytes |
|:--|--:|--:|--:|
| 12345 | 007 | 9,007,199,254,740,993 | 2 KiB |
| 1 | 12 | 1 |  |'
	run -0 markdown-emit <(table 'a|b')
	assert_output 'No rows. The columns are a, b.'
}

@test "markdown-emit lists one wide row downwards" {
	run -0 markdown-emit <(table 'a|b|c|d|e|f|g|h|pause_ms' '1|2|3|4|5|6|7|8|1500')
	assert_equal "${lines[-1]}" '| pause_ms | 1.5 s |'
}

@test "markdown-emit does not pass when nothing ran" {
	run -1 --separate-stderr markdown-emit <(table 'name|status|message' 'a|skip|no runtime')
	assert_line -n 0 '### ❌ Nothing was judged: 1 skipped'
	run -0 --separate-stderr markdown-emit --no-fail <(changes)
	assert_output '### ❌ Nothing ran: no rows'
}

@test "markdown-emit reports trouble in the comment, whatever --no-fail says" {
	pipeline 'markdown-emit --no-fail </dev/null'
	assert_error_comment 'empty'
	pipeline '{ printf "a\n1\n"; tsv-where a=1 absent.tsv; } | markdown-emit'
	assert_error_comment 'tsv-where: absent.tsv: No such file'
	pipeline 'echo a | markdown-emit --by colour'
	assert_error_comment 'colour'
	pipeline 'markdown-emit --bogus'
	assert_error_comment '--bogus'
	changes 'a|n|pass||same|1|1|1|1|n/a||' >word.tsv
	pipeline 'markdown-emit word.tsv'
	assert_error_comment 'word.tsv:2: pct: "n/a"'
}

@test "markdown-emit sets GH-12 as code, since GitHub would link it" {
	run -0 markdown-emit < <(table 'name|n' 'GH-12|1')
	assert_line "| \`GH-12\` | 1 |"
}

@test "markdown-emit does not round a tiny regression to nothing" {
	run -1 markdown-emit < <(tsv-diff --threshold 0.001% <(table n 1000000) <(table n 1000040))
	assert_output --partial '**+0.004%**'
}

@test "markdown-emit lists a failed case once, unless the parts are metrics" {
	changes 'a|x|fail|crashed|failed|3|0|1||||' 'a|y|fail|crashed|failed|3|0|2||||' \
		'b|x|fail|crashed|failed|3|0|1||||' >failed.tsv
	run -1 markdown-emit failed.tsv
	assert_line -n 0 '### ❌ Failed: 2 failures'
	assert_line '| a | 2 metrics |  |  |'
	assert_line '| b | x | 1 | 3 vs 0 |'
	run -1 markdown-emit --by metric failed.tsv
	assert_line '#### y'
}

@test "markdown-emit shows a gate's rounds and why it stopped, in the unit that traits state" {
	run -0 markdown-emit <(table 'name|metric|status|message|verdict|n_base|base|cand|note|traits|rounds|pairs' \
		'a|cost|skip|up; out of time|inconclusive|2|1000|2000|out of time|cost=ns|2|1000:2000 1000:2000')
	assert_line '| name | metric | base | candidate | change | rounds |'
	assert_line '| a | cost | 1 µs | 2 µs | **1 µs → 2 µs** | 2 |'
	assert_line 'Note: out of time'
}

@test "markdown-emit keeps the order of a rank, whatever the percentages" {
	run -1 markdown-emit <(table 'function|metric|status|message|verdict|pct|note|rank' \
		'Tiny|weight|fail||regression|900|called from Render|2' \
		'Render|weight|fail||regression|38|called from Main|1')
	assert_line -n 4 '| Render | weight | **+38%** | called from Main |'
}

@test "markdown-emit shows the commit of a change, and one that fails before an old one" {
	run -1 markdown-emit <(table 'name|metric|commit|status|message|verdict|before|after|pct' \
		'a|n|c7|pass||regression|1|3|200' 'b|n|c7|fail||regression|1|2|100')
	assert_line -n 2 '| name | metric | commit | before | after | change |'
	assert_line -n 4 '| b | n | c7 | 1 | 2 | **+100%** |'
}

@test "markdown-emit gives unchecked rows a section and a warning sign" {
	run -0 markdown-emit <(changes 'a|n|skip|never measured|unchecked|||||||')
	assert_line -n 0 '### ⚠️ Passed: 1 unchecked'
	assert_line 'Note: never measured'
}

@test "markdown-emit says which file a row is from, and hides traits" {
	table 'name|cost|traits' 'a|2048|cost=bytes' | tee old.tsv >new.tsv
	run -0 markdown-emit old.tsv new.tsv
	assert_output '| file | name | cost |
|:--|:--|--:|
| old.tsv | a | 2 KiB |
| new.tsv | a | 2 KiB |'
}

@test "markdown-emit takes a lone status for an outcome once a row is bad" {
	run -1 markdown-emit <(table 'name|status' 'a|pass' 'b|skip' 'c|timeout')
	assert_line -n 0 '### ❌ Failed: 1 timeout, 1 skipped, 1 OK'
	run -0 markdown-emit <(table 'url|status' '/a|404')
	assert_line -n 2 '| /a | 404 |'
}
