load ../helpers

samples() {
	table 'pid|tid|comm|event|period|stack|modules|detail' \
		'7|7|shop|cycles|10|main;walk;walk|/app/shop;/app/shop;/app/shop|' \
		'7|8|io pool|cycles|30|main;read|/app/shop;/lib/libc.so.6|' \
		'7|7|shop|cycles|20|main;walk;walk|/app/shop;/app/shop;/app/shop|' \
		'|9|shop|cycles|40|main;walk|/app/shop;/app/shop|'
}

events() {
	table 'event|period|stack|detail' 'ref-cycles|1|a|' 'cycles|2|b|' 'Tick|64|c|Byte[]' \
		'Tick|8|d|A;B' 'Tick|64|d|Byte[]'
}

# fold_name SYMBOL [MODULE [OPTION...]] prints the frames that --folded makes of a Java thread's one.
fold_name() {
	printf 'comm\tstack\tmodules\njava\t%s\t%s\n' "$1" "${2:-}" | stack-fold --folded "${@:3}" |
		sed 's/^java;\?//; s/ 1$//'
}

@test "stack-fold sums the periods of equal stacks, heaviest first" {
	run -0 stack-fold <(samples)
	assert_table 'stack|weight' 'main;walk|40' 'main;read|30' 'main;walk;walk|30'
}

@test "stack-fold counts samples on request, and those without a period" {
	run -0 stack-fold --weight count <(samples)
	assert_cells weight 2 1 1
	run -0 stack-fold <(table 'period|stack' '|a' '|a' '5|')
	assert_table 'stack|weight' '[no stack]|5' 'a|2'
}

@test "stack-fold sums exactly, even past 64 bits" {
	run -0 stack-fold <(table 'period|stack' '18446744073709551615|a' '18446744073709551615|a')
	assert_cells weight 36893488147419103230
}

@test "stack-fold --by function counts a recursive function once" {
	run -0 stack-fold --by function <(samples)
	assert_table 'function|self|total|self_pct|total_pct' 'walk|70|70|70.000|70.000' \
		'read|30|30|30.000|30.000' 'main|0|100|0.000|100.000'
}

@test "stack-fold reads its own rows" {
	cmp <(samples | stack-fold | stack-fold --by function) <(samples | stack-fold --by function)
}

@test "stack-fold --by module and --by detail" {
	run -0 stack-fold --by module <(samples)
	assert_cells 'module self total' '/app/shop|70|100' '/lib/libc.so.6|30|30'
	run -0 stack-fold --by detail --event Tick <(events)
	assert_cells 'detail self total' 'Byte[]|128|128' 'A;B|8|8'
}

@test "stack-fold --per keeps threads apart, as a root frame or as a column" {
	run -0 stack-fold --per thread <(samples)
	assert_cells stack 'shop-?/9;main;walk' 'io pool-7/8;main;read' 'shop-7/7;main;walk;walk'
	run -0 stack-fold --per process --by module <(samples)
	assert_cells 'process module self' 'shop-?|/app/shop|40' 'io pool-7|/lib/libc.so.6|30' \
		'shop-7|/app/shop|30' 'io pool-7|/app/shop|0'
}

@test "stack-fold takes the first event, and says so" {
	run -0 --separate-stderr stack-fold <(events)
	assert_cells stack a
	assert_stderr_has 'took the event "ref-cycles" (1 sample); --event can choose "cycles" (1 sample), "Tick" (3 samples)'
}

@test "stack-fold --event prefers the exact name to an earlier match, unless merging" {
	run -0 stack-fold --event cycles <(events)
	assert_table 'stack|weight' 'b|2'
	run -0 stack-fold --event cycles --merge-events <(events)
	assert_table 'stack|weight' 'b|2' 'a|1'
}

@test "stack-fold lists the events when none matches" {
	run --separate-stderr stack-fold --event faults < <(events)
	assert_trouble 'no event matches "faults"; the input has "ref-cycles" (1 sample), "cycles"'
}

@test "stack-fold --folded writes FlameGraph's lines in byte order" {
	run -0 stack-fold --folded <(samples)
	assert_output $'io_pool;main;read 30\nshop;main;walk 40\nshop;main;walk;walk 30'
	printf '%s 1\n' 'a;b' 'a' 'a.b' 'ab;c' 'a;b;c' 'a.b;a' >lines
	cmp <(stack-fold --folded lines) <(LC_ALL=C sort lines)
	run -0 stack-fold --folded --per none <(table 'comm|stack' 'shop|two\nlines')
	assert_output 'two lines 1'
}

@test "stack-fold --folded shortens names as FlameGraph does, but keeps templates whole" {
	while IFS='=' read -r symbol expected; do
		assert_equal "$(fold_name "$symbol")" "$expected"
	done <<-'END'
		Table::find(int) const=Table::find
		(anonymous namespace)::hidden(long)=(anonymous namespace)::hidden
		net/http.(*Client).Do=net/http.(*Client).Do
		Call<void (int)>::run()=Call<void (int)>::run
		main::{lambda(int)#1}::go(int)=main::{lambda(int)#1}::go
		Table::operator<(Table const&)=Table::operator<
		Table::operator->()=Table::operator->
		call<fn() -> T>=call<fn() -> T>
		a<b (c)=a<b 
		RegExp:["']=RegExp:[]
		La/B:.c(I)V->La/D:.e()V=a/B:.c;a/D:.e_[i]
		Loop=Loop
		void modreq([R]Init) [app] P::set_X(int32)[Quick]=void modreq([R]Init) [app] P::set_X
		void modopt(C) P::F(int32 modopt(C))=void modopt(C) P::F
		run(int)::{lambda(int)#1}::go(long)=run(int)::{lambda(int)#1}::go
		T::run(A<int>) const::Local::go()=T::run(A<int>) const::Local::go
		T::operator()(int) const::Local::go()=T::operator()(int) const::Local::go
		decltype (f()) g<int>(int)=decltype (f()) g<int>
		(sd-pam)=
	END
}

@test "stack-fold names a frame without a symbol after its module" {
	assert_equal "$(fold_name '[unknown]' '/plug ins/old (1).so (deleted)')" '[old (1).so]'
	assert_equal "$(fold_name '[unknown]' '[unknown]')" '[unknown]'
	assert_equal "$(fold_name 0x1300 /app/shop)" '[shop <1300>]'
	assert_equal "$(fold_name 0x1300)" 0x1300
}

@test "stack-fold marks kernel and JIT frames on request" {
	modules='/app/shop;/tmp/perf-7.map;[kernel.kallsyms];/lib/ext4.ko.xz;[unknown]'
	assert_equal "$(fold_name 'a;b;c;d;e' "$modules" --kernel --jit)" 'a;b_[j];c_[k];d_[k];e'
	assert_equal "$(fold_name 'a;b;c;d;e' "$modules")" 'a;b;c;d;e'
}

@test "stack-fold gives the header for no samples" {
	run -0 stack-fold <(samples | head -n 1)
	assert_table 'stack|weight'
}

@test "stack-fold refuses a bad period, uneven lists, a bad row and what is no profile" {
	run --separate-stderr stack-fold <(table 'period|stack' 'many|a')
	assert_trouble ':2: period: "many"'
	run --separate-stderr stack-fold <(table 'stack|modules' 'a;b|x')
	assert_trouble ':2: modules: fewer entries'
	run --separate-stderr stack-fold <(table 'status|message|stack' 'error|it broke|')
	assert_trouble 'it broke'
	run --separate-stderr stack-fold /dev/null
	assert_trouble 'no stacks'
	run --separate-stderr stack-fold <(printf 'stack,weight\na,1\n')
	assert_trouble 'CSV'
	run --separate-stderr stack-fold --folded --by module
	assert_trouble 'cannot go with --by'
}

calls() {
	printf '%s\n' 'main;a;mix 5' 'main;b;mix 3' 'main;b;mix;poll 4' 'main;c 1' 'main;b;mix;mix;mix 2'
}

@test "stack-fold reads folded text, its own too, and passes over its comments" {
	cmp <(samples | stack-fold --folded | stack-fold --folded) <(samples | stack-fold --folded)
	run -0 stack-fold <(printf '%s\n' '# mode: wall' '#interval: 100' 'a;b 1.5' '#hash;b 2' '' '# took 40')
	assert_table 'stack|weight' '#hash;b|2' 'a;b|1.5'
}

@test "stack-fold reads a recording, from a file or a pipe, as it does its samples" {
	for pair in perf-script-normalize:base.perf.txt.zst stack-symbolize:profile.nettrace.zst; do
		file=$SAMPLES/${pair#*:}
		"${pair%:*}" "$file" | stack-fold --folded >expected
		stack-fold --folded "$file" | cmp - expected
		zstd -dc "$file" | stack-fold --folded | cmp - expected
	done
	zstd -dc "$SAMPLES/profile.nettrace.zst" | head -c 9000 >cut.nettrace
	run -2 --separate-stderr stack-fold cut.nettrace
	assert_stderr_has cut.nettrace
}

@test "stack-fold passes on the unit of the weights, and does not add different ones" {
	table 'event|period|stack' 'cpu-clock:u|5|a' >time.tsv
	run -0 stack-fold --by function < <(stack-fold time.tsv)
	assert_cells 'self traits' '5|self=ns total=ns'
	run -0 stack-fold --weight count time.tsv
	assert_table 'stack|weight|traits' 'a|1|weight=samples'
	run --separate-stderr stack-fold <(stack-fold time.tsv) <(table 'stack|weight|traits' 'a|1|weight=bytes')
	assert_trouble 'a weight in bytes cannot be added to weights in ns'
}

@test "stack-fold --state keeps running or waiting threads" {
	run -0 stack-fold --state running <(table 'stack|detail|state' 'zip|external|running' 'nap|external|waiting')
	assert_cells stack zip
	run -0 stack-fold --state waiting <(table 'comm|stack|detail' 'a|nap|external' 'swapper|idle|' 'a|work|managed')
	assert_cells stack idle nap
}

@test "stack-fold --callers and --callees list the neighbours, and count recursion once" {
	run -0 stack-fold --callers '^mix$' <(calls)
	assert_cells 'function self total' 'b|3|9' 'a|5|5' 'mix|2|2'
	run -0 stack-fold --callees '^(main|c)$' <(calls)
	assert_cells 'function self total' 'b|0|9' 'a|0|5' 'c|1|1'
	run -0 stack-fold --callers main <(calls)
	assert_cells 'function total' '[root]|15'
	run -0 --separate-stderr stack-fold --callers absent <(calls)
	assert_stderr_has 'no frame matches "absent"'
}

@test "stack-fold --hide gives a frame's weight to its caller, and keeps its callees" {
	run -0 stack-fold --hide '^(a|b|poll)$' <(calls)
	assert_table 'stack|weight' 'main;mix|12' 'main;mix;mix;mix|2' 'main;c|1'
}

@test "stack-fold --tree goes down from the roots, or down or up from a function" {
	run -0 stack-fold --tree <(calls | head -n 4)
	assert_cells 'function self total depth' 'main|0|13|0' '  b|0|7|1' '    mix|3|7|2' \
		'      poll|4|4|3' '  a|0|5|1' '    mix|5|5|2' '  c|1|1|1'
	run -0 stack-fold --tree --callees '^b$' <(calls | head -n 4)
	assert_cells 'function total' 'b|7' '  mix|7' '    poll|4'
	run -0 stack-fold --tree --callers mix <(calls)
	assert_cells 'function total' 'mix|14' '  b|9' '    main|9' '  a|5' '    main|5'
}
