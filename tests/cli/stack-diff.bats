load ../helpers

# plant 'STACK BASE CAND'... writes five profiles a side with those weights, among small functions.
# Each weight has 5% of noise. $SPREAD varies whole runs, and $DRIFT slows the candidate's machine.
plant() {
	mkdir -p base cand
	printf '%s\n' "$@" | awk -v spread="${SPREAD:-0}" -v drift="${DRIFT:-1}" -v seed="${SEED:-1}" '
		function random() { seed = seed * 16807 % 2147483647; return seed / 2147483647 }
		function put(stack, weight) { if (weight > 0) printf "%s %d\n", stack, weight * speed + 0.5 >file }
		{ stack[NR] = $1; weight[NR, 0] = $2; weight[NR, 1] = $3 }
		END {
			for (i = 0; i < 9; i++) random()
			for (run = 1; run <= 5; run++) for (side = 0; side <= 1; side++) {
				file = (side ? "cand/" : "base/") run
				speed = (side ? drift : 1) * (1 + spread * (2 * random() - 1))
				for (i = 1; i <= NR; i++) put(stack[i], weight[i, side] * (0.95 + random() / 10))
				for (i = 1; i <= 90; i++) if (random() < 0.6) put("Main;Start;Init" i, 1 + 4 * random())
			}
		}'
}

# steps PARSE RENDER STORE [MORE...]: three callers of one leaf, which weigh 1000 in the base.
steps() {
	plant "Main;Parse;Mix 1000 $1" "Main;Render;Mix 1000 $2" "Main;Store;Mix 1000 $3" "${@:4}"
}

# assert_causes 'FUNCTION|VERDICT|NOTE'... checks the proven rows, and that they come first.
assert_causes() {
	run --separate-stderr stack-diff --no-fail base cand
	assert_success
	assert_equal "$(cells 'function verdict note' | grep -E '\|(regression|improvement)\|')" "$(printf '%s\n' "$@")"
	(($# == 0)) || assert_equal "$(cells 'function verdict note' | head -n 1)" "$1"
}

@test "stack-diff blames the caller that calls a shared leaf more, and no other looks better" {
	steps 1000 1400 1000
	assert_causes 'Render|regression|called from Main'
	assert_regex "$(cells 'rank caller message' | head -n 1)" '^1\|Main\|Render \+[34][0-9.]+%; called from Main$'
	assert_equal "$(cells 'function verdict' | grep -cE '^(Parse|Store|Mix|Main)\|same')" 4
	run -1 stack-diff base cand
	run -0 stack-diff base base
	run -0 stack-diff --threshold 60% base cand
	run -0 stack-diff --floor 600 base cand
	run -0 stack-diff --higher weight base cand
}

@test "stack-diff blames a leaf that got slower under all its callers" {
	steps 1300 1300 1300 'Main;Parse;Scan 300 300' 'Main;Store;Mix 500 650'
	assert_causes 'Mix|regression|called from Store and 2 others'
}

@test "stack-diff tells a function's own code from its calls" {
	steps 1000 1000 1000 'Main;Render 500 900'
	assert_causes 'Render|regression|called from Main; in its own code'
	steps 1000 1500 1000 'Main;Render;Layout 3000 3000'
	assert_causes 'Render|regression|called from Main; in its calls to Mix'
}

@test "stack-diff goes down a chain, but stops where all callees grew" {
	steps 1000 1000 1000 'Main;Draw;Fill;Blend;Mix 800 1200' 'Main;Draw 200 200'
	assert_causes 'Blend|regression|called from Fill'
	plant 'Main;Work;A 1000 1300' 'Main;Work;B 1000 1300' 'Main;Work;C 800 1040' 'Main;Load 700 700'
	assert_causes 'Work|regression|called from Main'
}

@test "stack-diff names a new function, and not what it calls" {
	steps 1000 1000 1000 'Main;Store;Verify;Mix 0 300' 'Main;Store;Verify;memcmp 0 100'
	assert_causes 'Verify|regression|called from Store'
	assert_regex "$(cells message | head -n 1)" '^Verify is new, at '
}

@test "stack-diff names a new function that dwarfs what its caller did before" {
	steps 1000 1000 1000 'Main;List;Node 400 400' 'Main;List;Copy 0 17000' 'Main;List;Path 0 2500'
	assert_causes 'Copy|regression|called from List' 'Path|regression|called from List'
	steps 1000 1000 1000 'Main;List;Node 400 0' 'Main;Split;List;Node 0 400' 'Main;Split;List;Copy 0 17000' \
		'Main;Split;List;Path 0 2500'
	run -1 stack-diff base cand
	assert_first function Copy
	steps 1000 1000 1000 'Main;List;Node 400 20000' 'Main;List;Path 100 5000'
	assert_causes 'List|regression|called from Main'
}

@test "stack-diff finds two causes, the larger first, even when they are most of the profile" {
	steps 1300 1400 1000
	assert_causes 'Render|regression|called from Main' 'Parse|regression|called from Main'
	steps 600 1400 1000
	assert_causes 'Render|regression|called from Main' 'Parse|improvement|called from Main'
}

@test "stack-diff puts a small proven cause after one that is surely larger, but not after noise" {
	local first weights n
	while read -r first weights; do
		steps 1000 1000 1000 'Main;Setup 0 100' 'Main;Compile 100 0'
		for n in {1..5}; do echo "Main;Compile $(cut -d ' ' -f "$n" <<<"$weights")" >>"cand/$n"; done
		run -1 stack-diff base cand
		assert_first 'function verdict' "$first"
	done <<-'END'
		Compile|inconclusive 1500 3000 4000 6000 9000
		Setup|regression 100 100 100 3000 9000
	END
}

@test "stack-diff names a function that got faster, and passes" {
	steps 1000 600 1000
	assert_causes 'Render|improvement|called from Main'
	run -0 stack-diff base cand
}

@test "stack-diff counts recursion once" {
	steps 1000 1000 1000 'Main;Walk;Mix 300 400' 'Main;Walk;Walk;Mix 300 400' 'Main;Walk;Walk;Walk;Mix 0 200'
	assert_causes 'Walk|regression|called from Main'
	assert_regex "$(cells base | head -n 1)" '^(5[7-9]|6[0-2])[0-9]'
}

@test "stack-diff blames no function that was only renamed, inlined or split off" {
	steps 1000 1000 1000 'Main;Old 500 0' 'Main;New 0 500' 'Main;Load;Helper;Mix 700 0' 'Main;Load;Mix 0 700' \
		'Main;Save 600 200' 'Main;Save;Part 0 400'
	assert_causes
	steps 1000 1000 1000 'Main;Old 500 0' 'Main;New 0 900'
	assert_causes 'New|regression|called from Main; in place of Old'
	steps 1000 0 1000 'Main;Render 0 1000'
	assert_causes
	steps 1000 0 1000 'Main;Render 0 1400'
	assert_causes 'Render|regression|called from Main'
}

@test "stack-diff sees through runs of different speeds" {
	for SEED in 1 2 3 4 5; do
		SPREAD=0.3 steps 1000 1300 1000
		assert_causes 'Render|regression|called from Main'
		SPREAD=0.3 steps 1000 1000 1000
		assert_causes
	done
}

@test "stack-diff blames no function for a slower machine, and says so" {
	DRIFT=1.3 steps 1000 1000 1000
	assert_causes
	assert_regex "$(cells 'function verdict note' | head -n 1)" '^\[all\]\|inconclusive\|most functions changed alike, by \+[23]'
	DRIFT=1.3 steps 1000 1300 1000
	assert_causes 'Render|regression|called from Main'
}

@test "stack-diff does not take a caller of many shared functions for drift" {
	local stacks=() step leaf
	for step in 1 2 3 4 5; do
		for leaf in {1..12}; do
			stacks+=("Main;Step$step;Leaf$leaf 500 $((step == 3 ? 1000 : 500))")
		done
	done
	plant "${stacks[@]}"
	assert_causes 'Step3|regression|called from Main'
	assert_regex "$(cells pct | head -n 1)" '^(9[5-9]|10[0-5])'
}

@test "stack-diff takes no change in bytes for drift, and passes on their unit" {
	table 'stack|weight|traits' 'Main;A|1000|weight=bytes' 'Main;B|1000|weight=bytes' >base.tsv
	sed s/1000/1500/ base.tsv >cand.tsv
	run -1 stack-diff base.tsv cand.tsv
	assert_cells 'function base cand pct traits' 'Main|2000|3000|50|weight=bytes'
}

@test "stack-diff says on every row that one file a side measures no noise" {
	steps 1000 1400 1000
	run -1 stack-diff base/1 cand/1
	assert_equal "$(cells function | head -n 1)" Render
	assert_equal "$(cells note | grep -vc 'noise was not measured')" 0
}

@test "stack-diff leaves out waiting threads, and names the caller of a frame without a symbol" {
	table 'stack|period|state' 'Main;Zip;[libz.so]|100|running' 'Main;Add|100|running' 'Idle|100|waiting' >base.tsv
	table 'stack|period|state' 'Main;Zip;[libz.so]|150|running' 'Main;Add|100|running' 'Idle|900|waiting' >cand.tsv
	run -1 stack-diff base.tsv cand.tsv
	assert_equal "$(cells function | head -n 1)" Zip
	run -1 stack-diff --state any base.tsv cand.tsv
	assert_equal "$(cells function | head -n 1)" Idle
}

@test "stack-diff reads the recordings that the launcher leaves in folders" {
	mkdir -p base/1-job cand
	cp "$SAMPLES/profile.nettrace.zst" base/1-job/
	echo 'no profile' >base/1-job/stdout.txt
	cp "$SAMPLES/profile.nettrace.zst" cand/
	run -0 --separate-stderr stack-diff base cand
	assert_stderr_has 'took the event "ThreadSample"'
	assert_equal "$(cells verdict | sort -u)" same
}

@test "stack-diff refuses different events or units, an empty side and one without symbols" {
	table 'event|period|stack' 'cycles|5|a' >cycles
	table 'event|period|stack' 'page-faults|5|a' >faults
	table 'stack|weight|traits' 'a|5|weight=bytes' >bytes
	table 'stack|weight' >header
	printf '%s\n' '0x7f10;0x7f20 50' '[unknown];[libc.so.6] 50' '__libc_start_main;[app] 50' 'main 1' >stripped
	mkdir none
	while IFS='|' read -r other message; do
		run --separate-stderr stack-diff cycles "$other"
		assert_trouble "$message"
		assert_equal "${#lines[@]}" 1
	done <<-'END'
		faults|different events: cycles has "cycles", and faults has "page-faults"
		bytes|different units: cycles has count, and bytes has bytes
		header|header: the profile is empty
		/dev/null|/dev/null: no stacks
		none|none: the folder holds no profiles
		stripped|stripped: the profile has no symbols
		absent|absent: No such file
	END
}

@test "stack-diff's rows go to every emitter" {
	steps 1000 1400 1000
	stack-diff --no-fail base cand >rows.tsv
	for emitter in tsv-table markdown-emit junit-emit html-emit; do
		run -1 "$emitter" rows.tsv
		assert_output --partial 'called from Main'
	done
}

# samples FILE 'STACK|MODULES|SOURCES|PERIOD'... writes a table of samples.
samples() {
	mkdir -p "$(dirname "$1")"
	table 'stack|modules|sources|period' "${@:2}" >"$1"
}

assert_first() {
	assert_equal "$(cells "$1" | head -n 1)" "$2"
}

@test "stack-diff gives a function one name, whatever its path, line, tier or address" {
	local base cand name source
	while IFS='|' read -r base cand name source; do
		printf 'Main (m.py:1);%s 500\nMain (m.py:2);Other (m.py:9) 500\n' "$base" >base.txt
		printf 'Main (m.py:1);%s 900\nMain (m.py:2);Other (m.py:9) 500\n' "$cand" >cand.txt
		run -1 stack-diff --own . base.txt cand.txt
		assert_first 'function pct source' "$name|80|$source"
		refute_output --partial 'in place of'
	done <<-'END'
		JS:~sum /a/w.js:1:18|JS:*sum /b b/w.js:4:18|sum|/b b/w.js:4
		LazyCompile:~ file:///a/w.mjs:1:1|LazyCompile:* file:///b/w.mjs:2:1|<anonymous> w.mjs|/b/w.mjs:2
		encode (app.py:12)|encode (app.py:15)|encode|app.py:15
		py::A.scan:/a/app.py|py::A.scan:/b/app.py|A.scan|/b/app.py
		ns::fold:app.cc:7|ns::fold:app.cc:9|ns::fold|app.cc:9
		ns::put<unsigned int, a<b> >|unsigned long ns::put<unsigned int, a<b> >|ns::put<unsigned int, a<b> >|
		ns::get<int>|decltype (({parm#1}.out)()) ns::get<int>|ns::get<int>|
		A::operator int<int>|A::operator int<int>|A::operator int<int>|
		<A as B>::run<T>|<A as B>::run<T>|<A as B>::run<T>|
		parse.part.0.isra.1|parse.cold|parse|
		app::run::h0123456789abcdef|app::run::hfedcba9876543210|app::run|
		App::Run(int32)[Tier0]|App::Run(int32)[OptimizedTier1]|App::Run(int32)|
		App+<Run>d__3`1[T].MoveNext|App+<Run>d__12`1[T].MoveNext|App.Run|
		App+<>c.<Run>b__3_1|App+<>c.<Run>b__12_1|App+<>c.<Run>b__1|
		App+<>c__DisplayClass3_0.<Run>b__1|App+<>c__DisplayClass4_0.<Run>b__1|App+<>c__DisplayClass0.<Run>b__1|
		App.lambda$run$3|App.lambda$run$12|App.lambda$run|
		App.run_[0]|App.run_[j]|App.run|
		App$$Lambda$14/0x0000000800c03000.get|App$$Lambda$15+0x00007f3a10003000.1234.get|App$$Lambda.get|
	END
}

@test "stack-diff knows a local function of C# after its method has moved" {
	printf 'Main;App.<Run>g__Step|%s\nMain;Other 500\n' '3_0 500' >base.txt
	printf 'Main;App.<Run>g__Step|%s\nMain;Other 500\n' '4_0 900' >cand.txt
	run -1 stack-diff base.txt cand.txt
	assert_first 'function pct' 'App.<Run>g__Step|0|80'
}

@test "stack-diff calls nothing new or gone because of inlining" {
	steps 1000 1000 1000 'Main;ToHtml;Read 600 0' 'Main;ToHtml 200 0' 'Main;Read 0 200'
	run -0 stack-diff base cand
	assert_first 'function verdict' 'Read|improvement'
	refute_output --regexp 'is new|-100%'
	steps 1000 1000 1000 'Main;Load;Small 800 30' 'Main;Load 200 970'
	assert_causes
}

@test "stack-diff blames the user's caller of a library, the GC or the JIT, and says what grew" {
	steps 1000 1000 1000 'Main;Number 300 300' 'Main;Number;__GI___libc_malloc;_int_malloc 0 300' \
		'Main;Number;cfree;_int_free 0 200' 'Main;Number;strtod 400 400' 'Main;Store;malloc 200 200'
	assert_causes 'Number|regression|called from Main; mostly in malloc and free'
	assert_first beneath 'malloc and free'
	run -1 stack-diff --own . base cand
	assert_first function _int_malloc
	steps 1000 1000 1000 'Main;Find;__memcmp_evex_movbe 100 900'
	assert_causes 'Find|regression|called from Main; mostly in memcmp'
	steps 1000 1000 1000 'Main;Label;runtime.mallocgc;runtime.gcAssistAlloc 100 500' \
		'runtime.gcBgMarkWorker;runtime.scanobject 100 900'
	assert_causes 'Label|regression|called from Main; mostly in the GC' '[GC]|regression|'
	steps 1000 1000 1000 'start_thread;CompileBroker::compiler_thread_loop;Compile::Optimize 300 900'
	assert_causes '[JIT]|regression|'
}

@test "stack-diff charges V8's collections to the code that ran before them" {
	table 'event|stack|period' 'cpu|'{'Main;Sum|500','Main;Label|100','(garbage collector)|50','Main;Print|500'} >base.tsv
	sed -E 's/(.*collector.\t)50/\1200\n\1200/' base.tsv >cand.tsv
	run -1 stack-diff base.tsv cand.tsv
	assert_first 'function base cand beneath' 'Label|150|500|the GC'
}

@test "stack-diff blames no frame without a name, no trampoline and no start-up" {
	steps 1000 1000 1000 'Main;Draw;Builtins_InterpreterEntryTrampoline 300 700'
	assert_causes 'Draw|regression|called from Main'
	steps 1000 1000 1000 '[unknown];malloc 300 700' '[unknown];_int_free 300 500'
	assert_causes 'malloc|regression|' '_int_free|regression|'
	steps 1000 1000 1000 '_start;_dl_start;_dl_relocate_object 100 900' '[unknown] 100 900'
	assert_causes '[all]|regression|'
}

@test "stack-diff knows the user's code by module and source, and gives the line that grew" {
	samples base.tsv 'main;read;Inflate|/a/app;/a/app;/usr/lib/libz.so|/a/m.c:3;/a/r.c:20;|100' \
		'main;read|/a/app;/a/app|/a/m.c:3;/a/r.c:10|900' 'main;print|/a/app;/a/app||900'
	sed 's/\t100$/\t600/' base.tsv >cand.tsv
	run -1 stack-diff base.tsv cand.tsv
	assert_first 'function source beneath' 'read|/a/r.c:20|Inflate'
	table 'main;read|/a/app;/a/app|/a/m.c:3;/usr/include/vector:9|5000' >>cand.tsv
	run -1 stack-diff base.tsv cand.tsv
	assert_first 'function source beneath' 'read|/a/r.c:20|'
	for unit in r.c=r.c app.1f-cgu.0= 4x8kq2=; do
		samples base.tsv "main;read|/a/app;/a/app|;${unit%=*}|100" 'main|/a/app||900'
		sed 's/\t100$/\t600/' base.tsv >cand.tsv
		run -1 stack-diff base.tsv cand.tsv
		assert_first 'function source' "read|${unit#*=}"
	done
}

@test "stack-diff --checkout tells the user's code from that of packages" {
	mkdir -p repo/src/com/shop repo/out
	touch repo/src/com/shop/Cart.kt repo/src/a.c repo/out/{Microsoft.Shop.{dll,pdb},Json.dll}
	local here sample alone with_checkout
	here=$(realpath repo)
	while IFS='=' read -r sample alone with_checkout; do
		samples base.tsv "$sample|100" 'Other|/app||1000'
		samples cand.tsv "$sample|900" 'Other|/app||1000'
		run -1 stack-diff base.tsv cand.tsv
		assert_first function "$alone"
		run -1 stack-diff --checkout repo base.tsv cand.tsv
		assert_first 'function source' "$with_checkout"
	done <<-END
		Cart.add;Gson.write||com/shop/CartKt.java:4;com/google/Gson.java:9=Gson.write=Cart.add|com/shop/CartKt.java:4
		Microsoft.Shop.Add;Json.Write|/x/Microsoft.Shop.dll;/x/Json.dll|=Json.Write=Microsoft.Shop.Add|
		add;pad||$here/src/a.c:5;$here/node_modules/p/src/a.c:7=add=add|src/a.c:5
		add;pad||$here/src/a.c:5;/opt/p/src/a.c:7=pad=add|src/a.c:5
		io.shop.Cart.add;sort.Ints||=io.shop.Cart.add=io.shop.Cart.add|
		add;clone||$here/src/a.c:5;$here/src/a.c:7=clone=clone|src/a.c:7
		add;fmt_int||$here/src/a.c:5;/opt/fmt/int.h:7=fmt_int=add|src/a.c:5
	END
	run --separate-stderr stack-diff --checkout absent base.tsv cand.tsv
	assert_trouble '--checkout absent: No such file'
}

@test "stack-diff takes a subfolder for one run, of the processes that do the work" {
	local side run
	for side in base:100 cand:300; do
		for run in 1 2 3; do
			mkdir -p "${side%:*}/$run"
			printf 'Main;Sum %d\nMain;Sort 200\n' $((${side#*:} + run)) | tee "${side%:*}/$run/"{a,b}.folded >/dev/null
			echo "Main;BenchmarkDotNet.Running.Run $((run * 5000))" >"${side%:*}/$run/host.folded"
		done
	done
	run -1 stack-diff base cand
	assert_first 'function n_base n_cand base cand whole_pct' 'Sum|3|3|204|604|66.23'
	table 'stack|period' 'Main;Sum|204' 'Main;Sort|400' | tee cand/{1,2,3}/a.folded.samples.tsv >/dev/null
	run -0 stack-diff base cand
}

@test "stack-diff weighs a harness that runs for a fixed time by the operation" {
	plant 'testing.(*B).runN;'{'Bench;Sum 1000 1500','Bench;Sort 1000 500','Other;'{Sort,Print}' 1500 1500'} \
		'runtime.gcBgMarkWorker 700 500'
	assert_causes 'Sum|regression|called from Bench'
	assert_regex "$(cells pct | head -n 1)" '^(19|20)[0-9]'
	assert_output --partial "the number of operations was estimated"
	plant 'testing.(*B).runN;Bench;'{'Sum 8500 9700','Sort 1500 300'}
	assert_causes 'Sum|regression|called from Bench'
	for SEED in 1 2 3 4 5; do
		SPREAD=0.3 plant 'testing.(*B).runN;Bench;'{'Sum 8500 8500','Sort 300 300'}
		assert_causes
	done
	plant 'Bench;Sum 1000 1500' 'Bench;Sort 1000 500' 'Another;Sort 900 3000'
	run -1 stack-diff --focus '^Bench$' --totals 20:40 base cand
	assert_regex "$(cells 'function verdict base cand' | head -n 1)" '^Sum\|regression\|(9|10)\.[0-9]+\|(29|30)\.'
	assert_equal "$(cells 'function verdict' | grep -E '^(Sort|Another)')" 'Sort|same'
	run --separate-stderr stack-diff --totals 20:0 base cand
	assert_trouble 'two positive numbers'
}

@test "stack-diff says what is likeliest and what would settle it, and --looks asks for more" {
	local pair run=0
	mkdir base cand
	for pair in 100:150 130:190 80:160 120:200 90:140; do
		run=$((run + 1))
		printf 'main;parse %d\nmain;print 300\nmain;read 300\n' "${pair%:*}" >base/$run
		printf 'main;parse %d\nmain;print 300\nmain;read 300\n' "${pair#*:}" >cand/$run
	done
	run -1 stack-diff base cand
	run -0 stack-diff --looks 10 base cand
	assert_first 'function verdict note' 'parse|inconclusive|called from main; not proven: about 7 runs a side would settle it'
	run -0 --separate-stderr markdown-emit --no-fail <(tsv-where --columns function,status,message rank=1 <<<"$output")
	refute_output --partial 'Nothing ran'
}

# sampled EVENT 'STACK BASE CAND'... writes three equal runs a side, with that many samples of 1 ms.
sampled() {
	local run side
	mkdir -p base cand
	for side in base cand; do
		for run in 1 2 3; do
			printf '%s\n' "${@:2}" | awk -v event="$1" -v side=$side '
				BEGIN { print "event\tperiod\tstack\ttraits" }
				{ for (n = side == "base" ? $2 : $3; n > 0; n--) print event "\t1000000\t" $1 "\tperiod=ns" }' >$side/$run
		done
	done
}

@test "stack-diff proves nothing by a sample or two on which the runs happen to agree" {
	sampled cpu-clock 'Main;Parse 20 20' 'Main;Render 0 2'
	assert_causes
	run -0 stack-diff --totals 2e3:2.2e3 base cand
	sampled cpu-clock 'Main;Parse 20 20' 'Main;Render 0 6'
	assert_causes 'Render|regression|called from Main'
	run -1 stack-diff --totals 2e3:2.6e3 base cand
	sampled LockWait 'Main;Parse 20 20' 'Main;Render 0 1'
	assert_causes 'Render|regression|called from Main'
}

@test "under .NET's sampler, a call into the runtime that only grew with the whole comes second" {
	local others=('Main;Parse 100 100' 'Main;Store 100 100' 'Main;Load 100 100')
	first_two() {
		run -1 stack-diff base cand
		assert_equal "$(cells function | head -n 2 | xargs)" "$1"
	}
	sampled ThreadSample 'Main;Copy;System.Array.Copy 500 700' 'Main;Sum 20 170' "${others[@]}"
	first_two 'Sum Copy'
	sampled cpu-clock 'Main;Copy;System.Array.Copy 500 700' 'Main;Sum 20 170' "${others[@]}"
	first_two 'Copy Sum'
	sampled ThreadSample 'Main;Copy 500 700' 'Main;Sum 20 170' "${others[@]}"
	first_two 'Copy Sum'
	sampled ThreadSample 'Main;Copy;System.Array.Copy 100 300' 'Main;Sum 20 170' "${others[@]}"
	first_two 'Copy Sum'
}
