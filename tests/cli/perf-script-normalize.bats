load ../helpers

HEADING='shop   640 [003]    15.000100:     250000 cpu-clock: '
FIELDS='comm pid tid cpu time_s period event'

# frame ADDRESS TEXT prints a line of a stack.
frame() {
	printf '\t%16s%s\n' "$1" "${2:+ $2}"
}

# sample FRAME... prints a whole sample with those frames, innermost first.
sample() {
	echo "$HEADING"
	for text; do frame 1300 "$text"; done
	echo
}

normalize_lines() {
	printf '%s\n' "$@" >in.txt
	run --separate-stderr perf-script-normalize in.txt
}

@test "perf-script-normalize writes a sample's frames root first, without offsets" {
	run -0 perf-script-normalize <(sample 'read+0x1f (/lib/libc.so.6)' 'main+0x30 (/app/shop)')
	assert_table 'time_s|pid|tid|cpu|comm|event|period|stack|modules|detail' \
		'15.000100||640|3|shop|cpu-clock|250000|main;read|/app/shop;/lib/libc.so.6|'
}

@test "perf-script-normalize leaves each absent field empty" {
	while IFS='=' read -r heading expected; do
		normalize_lines "$heading" "$(frame 1300 main)"
		assert_cells "$FIELDS stack" "$expected|main"
	done <<-'END'
		shop   640/641      15.000100:     250000 cycles:u: =shop|640|641||15.000100|250000|cycles:u
		shop     640/641     [012]    15.000100200: cpu_core/cycles/P: =shop|640|641|12|15.000100200||cpu_core/cycles/P
		shop   640     250000 cpu-clock: =shop||640|||250000|cpu-clock
		shop    1001001 cpu-clock: =shop|||||1001001|cpu-clock
		pool 12 250000 cpu-clock: =pool 12||250000||||cpu-clock
		shop [000]    15.000100: =shop|||0|15.000100||
		19414/19414 [000]    15.000100: cpu-clock: =|19414|19414|0|15.000100||cpu-clock
		:-1      -1/-1      [-01]    15.000400: raw 0x3c: =:-1|-1|-1||15.000400||raw 0x3c
		shop   640 18446744073.709551: page-faults: =shop||640||||page-faults
		    shop   640   2    15.000100: cycles: =shop||640|2|15.000100||cycles
		shop =shop||||||
		=||||||
	END
}

@test "perf-script-normalize reads thread names that look like other fields" {
	run -0 perf-script-normalize "$DATA/perf/thread-names.txt"
	assert_equal "$(cells 'period event stack' | uniq -c | xargs)" '23 1001001|cpu-clock|spin'
	for name in 'x [003]' 12/34 7 '123 456' '#hash' 'cpu-clock:' 'w 1 2.000000:' 'tab\there' deadbeef; do
		assert grep -qxF "$name" <(cells comm)
	done
}

@test "perf-script-normalize reads an empty name, and one longer than the kernel allows" {
	normalize_lines ' 19664   935.225898: cycles: ' '' 'a very long name 12 of a thread 7/8 1.5: cycles: '
	assert_cells 'comm tid' '|19664' 'a very long name 12 of a thread|8'
}

@test "perf-script-normalize splits a repeated shape of heading at the same places" {
	for id in 11111 22222 33333 44444; do
		echo "pool ${id:0:1} $id [00${id:0:1}]    15.0$id:      $id cycles: "
	done >in.txt
	run -0 perf-script-normalize in.txt
	assert_equal "$(cells "$FIELDS" | tail -n 1)" 'pool 4||44444|4|15.044444|44444|cycles'
}

@test "perf-script-normalize passes over comments, side records and fields without a column" {
	run -0 --separate-stderr perf-script-normalize "$DATA/perf/many-fields.txt"
	assert_cells 'event stack detail' 'page-faults|_start|' 'page-faults|_dl_start|' \
		'page-faults|_start|' 'page-faults|_dl_start|' \
		'sched:sched_process_exec|__traceiter_sched_process_exec|filename=/app/bin/burn pid=19562 old_pid=19562' \
		'raw_syscalls:sys_enter|__traceiter_sys_enter|NR 12 (0, 7ffc19eca53c, 0, 37f, 0, 0)' \
		'cpu-clock|update_active.constprop.0|' 'cpu-clock|update_active.constprop.0|' 'cpu-clock|xas_load|'
	assert_stderr_has 'perf lost 211 records'
}

@test "perf-script-normalize finds a lone frame among what perf prints after it" {
	for trailer in ' ABI:2    AX:0x1 ' ' insn: f3 aa' '       116789540' ' 4K' \
		' 0x401000/0x401020/P/-/-/3 ' ' =>           401020 other (/app/shop)'; do
		normalize_lines "$HEADING           401000 main+0x1 (/app/shop)$trailer"
		assert_cells 'stack modules detail' 'main|/app/shop|'
	done
}

@test "perf-script-normalize does not take a tracepoint's text for a heading or a frame" {
	text='next 12345 [001]    15.000200: a:b: ffff888100000000 size=8'
	normalize_lines "shop   640    15.000100: kmem:kfree: $text"
	assert_cells 'comm event stack detail' "shop|kmem:kfree||$text"
}

@test "perf-script-normalize tells a module from the brackets of a symbol" {
	run -0 perf-script-normalize <(sample 'f(int) const+0x2 (/plug ins/old (1).so (deleted))' \
		'load (fast path) (/app/shop+0x1300)' 'La/B;::c ([JIT code])' '[unknown] ([unknown])')
	assert_cells 'stack modules' \
		'[unknown];La/B:::c;load (fast path);f(int) const|[unknown];[JIT code];/app/shop;/plug ins/old (1).so (deleted)'
	run -0 perf-script-normalize <(sample 'load (fast path)' main && sample 'load (fast path)')
	assert_cells 'stack modules' 'main;load (fast path)|' 'load (fast path)|'
}

@test "perf-script-normalize names a frame by its address if it has no symbol, or on request" {
	sample '(/app/shop)' '[unknown] (/app/shop)' >in.txt
	run -0 perf-script-normalize in.txt
	assert_cells stack '[unknown];0x1300'
	run -0 perf-script-normalize --addresses in.txt
	assert_cells stack '0x1300;0x1300'
}

@test "perf-script-normalize gives inlined frames their host's module, and source lines on request" {
	{
		echo "$HEADING"
		frame 1300 inner+0x1 && echo '  inner.h:12 (inlined)'
		frame 1300 'outer+0x1 (/app/shop)' && echo '  shop.c:40'
		frame 2400 'start+0x5 (/lib/libc.so.6)' && echo '  libc.so.6[2400]'
	} >in.txt
	run -0 perf-script-normalize in.txt
	assert_cells 'stack modules' 'start;outer;inner|/lib/libc.so.6;/app/shop;/app/shop'
	run -0 perf-script-normalize --source-lines in.txt
	assert_cells stack 'start;outer:shop.c:40;inner:inner.h:12'
}

@test "perf-script-normalize reads frames that are indented with blanks or not at all" {
	normalize_lines 'java 19983 cycles:' '    401000 Stub: entry (/app/vm)' 'ffffffff8103d0ca idle ([kernel])'
	assert_cells stack 'idle;Stub: entry'
}

@test "perf-script-normalize escapes backslashes and tabs in names" {
	run -0 perf-script-normalize <(sample 'main (/app/shop)' $'RegExp:\\t\tx (/tmp/perf-1.map)')
	assert_cells stack 'RegExp:\\t\tx;main'
}

@test "perf-script-normalize --lone-pid takes a single id as the pid" {
	run -0 perf-script-normalize --lone-pid <(sample)
	assert_cells 'pid tid stack' '640||'
}

@test "perf-script-normalize gives the same rows for a BOM, CRLF, no last line end and gzip" {
	zstd -dc "$SAMPLES/base.perf.txt.zst" >plain.txt
	printf '\357\273\277%s' "$(sed 's/$/\r/' plain.txt | head -n -1)" | gzip >saved.gz
	cmp <(perf-script-normalize plain.txt) <(perf-script-normalize saved.gz)
	assert_equal "$(perf-script-normalize saved.gz | tail -n +2 | wc -l)" "$(grep -c cpu-clock plain.txt)"
}

@test "perf-script-normalize names a line that it cannot place" {
	normalize_lines "$(sample 'main (/app/shop)')" '' 'Warning: 3 out of order events'
	assert_trouble 'in.txt:4: not a line of perf script output: "Warning: 3 out'
	normalize_lines "$(sample 'main (/app/shop)')" '' "$(frame 1300 main)"
	assert_trouble 'in.txt:4: a frame outside any sample'
	normalize_lines "$(frame 1300 main)" '' "$HEADING"
	assert_trouble 'in.txt:3: the lines above are not whole samples'
	normalize_lines "$HEADING"$'\r'"$(frame 1300 main)"
	assert_trouble 'in.txt:1: lines end in CR alone'
}

@test "perf-script-normalize --partial skips such a line, with a warning" {
	{ sample one && echo 'Warning: lost' && sample two; } >in.txt
	run -0 --separate-stderr perf-script-normalize --partial in.txt
	assert_cells stack one two
	assert_stderr_has 'in.txt:4: not a line of perf script output'
}

@test "perf-script-normalize fails on text that ends in the middle of a line" {
	{ sample 'one (/app/shop)' && sample 'two+0x1 (/app/shop)'; } >whole.txt
	for missing in 3 13 20 25 35 55 70; do
		head -c -$missing whole.txt >cut.txt
		run --separate-stderr perf-script-normalize cut.txt
		assert_trouble 'the input ends in the middle of a line'
	done
}

@test "perf-script-normalize fails without samples, and passes on an earlier failure" {
	pipeline 'false | perf-script-normalize | stack-fold'
	assert_trouble 'stdin: no samples'
	normalize_lines "$HEADING" '\! earlier: it broke'
	assert_trouble 'earlier: it broke'
}

@test "perf-script-normalize refuses an endless stack" {
	{ echo "$HEADING" && yes "$(frame 1300 main)" | head -n 100001; } >in.txt
	run --separate-stderr perf-script-normalize in.txt
	assert_trouble 'in.txt:100002: a stack has more than 100000 frames'
}

@test "perf-script-normalize reads a perfcollect zip, and says what is wrong with one" {
	mkdir run.trace
	echo log >run.trace/perfcollect.log
	zip -qr other.zip run.trace
	zstd -dc "$SAMPLES/base.perf.txt.zst" >run.trace/perf.data.txt
	zip -qr run.trace.zip run.trace
	cmp <(perf-script-normalize run.trace.zip) <(perf-script-normalize run.trace/perf.data.txt)
	run --separate-stderr perf-script-normalize other.zip
	assert_trouble 'other.zip: the zip file has no perf.data.txt'
	pipeline 'head -c 400 run.trace.zip | perf-script-normalize'
	assert_trouble 'stdin: '
}

@test "perf-script-normalize says so when perf.data needs a perf that is missing" {
	printf 'PERFILE2h\0\0\0\0\0\0\0' >perf.data
	run --separate-stderr env PATH="$BUILD/bin" perf-script-normalize perf.data
	assert_trouble 'perf.data: reading perf.data needs perf'
}

@test "perf-script-normalize escapes a heading or lone frame however often it repeats" {
	local comm symbol
	for comm in ab 'a\b'; do
		for symbol in main main main 'Lx;::f' 'a\b'; do
			printf '%16s  4100 [001]  5000.000251:     708169 cycles:  %16s %s+0x8e (/usr/lib/app.so)\n' \
				"$comm" 18010 "$symbol"
		done
	done >"$BATS_TEST_TMPDIR/repeats.txt"
	run perf-script-normalize "$BATS_TEST_TMPDIR/repeats.txt"
	assert_success
	assert_equal "$(tail -n +2 <<<"$output" | cut -f 5,8 | uniq | tr '\t\n' '| ')" \
		'ab|main ab|Lx:::f ab|a\\b a\\b|main a\\b|Lx:::f a\\b|a\\b '
}

# around LINE... writes a sample of two frames, followed by those lines.
around() {
	printf '%s\n' 'app    12     1.000001:     250000 cycles: ' $'\t          401100 work+0x10 (/opt/app)' \
		$'\t          402000 main+0x10 (/opt/app)' "$@"
}

@test "perf-script-normalize takes no line for a frame just because a tab leads it" {
	run -0 perf-script-normalize <(around $'\ttracing data:' $'\t\tprev_comm : a (b)' $'\t\tprev_pid : 21' '')
	assert_cells 'stack detail' 'main;work|prev_comm=a (b) prev_pid=21'
	while read -r line; do
		run -0 perf-script-normalize <(around "$(printf '%b' "$line")" '')
		assert_cells stack 'main;work'
	done <<-'END'
		\x09\tadd %rax,(%rbx)
		\x09Table::find(int, long)+12:\ttable.cc:40
		\x09mismatch of LBR data and executable
		\x09... not reaching sample ...
		run(int, long)+0x1/main+0x2/P/-/A/3/COND/-
	END
	run --separate-stderr perf-script-normalize <(around $'\tsomething else' '')
	assert_trouble ':4: not a line of perf script output'
}

@test "perf-script-normalize passes over the machine and processor of a guest" {
	run -0 perf-script-normalize <(printf 'VM:  345 VCPU:001 '; around '')
	assert_cells 'comm tid stack' 'app|12|main;work'
}

@test "perf-script-normalize warns of stacks that end at perf's limit, without the inlined frames" {
	deep() { around $'\t          402000 step+0x10 (inlined)'; printf '\t          403000 down+0x1 (/opt/app)\n%.0s' $(seq "$1"); }
	run -0 --separate-stderr perf-script-normalize <(deep 125)
	assert_stderr_has '1 stack has 127 frames'
	run -0 --separate-stderr perf-script-normalize <(deep 125; echo; deep 126)
	assert_equal "${stderr:-}" ''
}
