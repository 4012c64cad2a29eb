# Criterion, JMH, pytest-benchmark, Vitest, callgrind and wrk.
load ../helpers

BENCH=$DATA/bench

# refused FILE SED_SCRIPT TEXT checks that the file, so damaged, is trouble.
refused() {
	sed "$2" "$BENCH/$1" >damaged
	run --separate-stderr bench-to-tsv damaged
	assert_trouble "$3"
}

# rounded COLUMN prints its cells as whole numbers, on one line.
rounded() {
	cells "$1" | xargs printf '%.0f\n' | xargs
}

@test "Criterion's report gives estimates, not changes, and the benchmark that panicked" {
	run -1 bench-to-tsv "$BENCH/criterion.txt"
	assert_cells 'name time_ns message' 'sum 20|317.86|' 'copy a long name of a group/vec/64|81.029|' \
		'copy a long name of a group/vec/4096|213.93|' 'boom||panicked at benches/demo.rs:7:71: no input'
	assert_equal "$(cells bytes_per_s | sed -n 2p)" 789839872
	run -0 bench-to-tsv <(sed '/^Benchmarking/d; /^thread/,$d; 1,/time:/d' "$BENCH/criterion.txt" | sed 1,3d)
	assert_cells 'name time_ns' 'copy a long name of a group/vec/64|81.029' 'copy a long name of a group/vec/4096|213.93'
	run -0 bench-to-tsv <<<$'a time:   [1.0 ps 2.0 ps 3.0 ps]\n thrpt:  [1.0 Kelem/s 2.5 Kelem/s 3.0 Kelem/s]\nb time:   [1.0 cycles 7.0 cycles 9.0 cycles]'
	assert_cells 'time_ns items_per_s cycles' '0.002|2500|' '||7'
	run -1 bench-to-tsv "$BENCH/criterion-bencher.txt"
	assert_cells 'status time_ns' 'pass|354' 'pass|87' 'pass|200' 'fail|'
}

@test "Criterion's report does not pass if it is cut or damaged" {
	run -1 bench-to-tsv <(head -n 5 "$BENCH/criterion.txt")
	assert_cells 'name message' 'sum 20|it has no result by line 5'
	refused criterion.txt 's/317.86 ns.*//' 'damaged:7: "sum 20'
	refused criterion-bencher.txt 's/ 87 / ?? /' 'is not a result as Criterion prints it'
	run -1 bench-to-tsv <(head -n 7 "$BENCH/criterion.txt" && echo "error: process didn't exit successfully: (signal: 11)")
	assert_cells 'status message' 'pass|' "fail|error: process didn't exit successfully: (signal: 11)"
}

@test "Criterion's microseconds in another encoding do not pass for a counter" {
	for micro in '?' '\xb5' '\xc3\x82\xc2\xb5' '\xe2\x94\xac\xe2\x95\xa1'; do
		refused criterion.txt "s/317.86 ns/317.86 ${micro}s/" 'is not in a known unit; is the text UTF-8?'
	done
}

@test "more of JMH's instructions in a cycle is better, and more cycles for one is not" {
	run -0 bench-to-tsv <<<'[{"benchmark": "a", "primaryMetric": {"score": 1, "scoreUnit": "ns/op"}, "secondaryMetrics": {'\
'"IPC": {"score": 2, "scoreUnit": "insns/clk"}, "CPI": {"score": 0.5, "scoreUnit": "clks/insn"}}}]'
	assert_equal "$(cells traits | grep -o '[a-z_]*=[a-z,+:]*higher' | cut -d= -f1)" ipc_insns_clk
}

@test "Criterion's saved files give the same samples, and the estimate only stands in" {
	local new=$BENCH/criterion/copy/64/new
	run -0 bench-to-tsv "$new/raw.csv"
	assert_equal "$(cells name iteration | uniq)" 'copy a long name of a group/vec/64|1'
	assert_equal "$(rounded time_ns)" '91 96 86 88 88 87 88 87 76 96'
	assert_equal "$(rounded bytes_per_s | cut -d' ' -f1)" 702813421
	assert_equal "$(bench-to-tsv "$new/sample.json")" "$output"
	assert_equal "$(bench-to-tsv "$new"/{estimates,sample}.json)" "$output"
	assert_equal "$(bench-to-tsv "$BENCH/criterion")" "$output"
	assert_equal "$(head -c -1 "$new/raw.csv" | bench-to-tsv)" "$output"
	run --separate-stderr bench-to-tsv <(head -c -2 "$new/raw.csv")
	assert_trouble 'the last row ends early'
	run --separate-stderr bench-to-tsv <(sed 1s/throughput_num/other/ "$new/raw.csv")
	assert_trouble 'no column "throughput_num"'
	run -0 bench-to-tsv "$new/estimates.json"
	assert_cells time_ns 87.8603704658759
	run -0 bench-to-tsv "$BENCH/criterion-messages.jsonl"
	assert_cells 'name time_ns bytes_per_s' 'copy/64|32|2000000000' 'copy/64|64|1000000000'
}

@test "Criterion's samples are named by their folder if nothing else does, and a change is no time" {
	mkdir -p criterion/a/b/new
	cp "$BENCH/criterion/copy/64/new/sample.json" criterion/a/b/new
	run -0 bench-to-tsv criterion
	assert_equal "$(cells name | uniq)" a/b
	run --separate-stderr bench-to-tsv <<<'{"mean":{"point_estimate":0.05},"median":{"point_estimate":0.04}}'
	assert_trouble "this JSON holds no tool's results"
	run --separate-stderr bench-to-tsv criterion/a/b/new
	assert_trouble "not one of Criterion's"
}

@test "blanks at the ends of lines change nothing" {
	for file in "$BENCH"/{criterion,pytest,vitest,wrk,callgrind}.txt; do
		assert_equal "$(sed 's/$/  /' "$file" | bench-to-tsv)" "$(bench-to-tsv <"$file")"
	done
}

@test "JMH gives each iteration of each fork, in every mode" {
	run -0 bench-to-tsv "$BENCH/jmh.json"
	assert_equal "$(cells name | uniq | paste -sd,)" 'demo.Text.join (words: 10),demo.Text.split'
	assert_cells 'job iteration time_ns allocated_bytes stalls_op ops_per_s hits_per_s p0_99_ns' \
		'avgt|1|1000|160|7|||' 'avgt|1|2000|160||||' 'avgt|2|3000|168||||' 'avgt|2|4000|168||||' \
		'thrpt, 2 threads|1|4000|||500000|4000|' 'sample|1|20|||||50'
	refute_output --partial gc_alloc
	run -0 bench-to-tsv <(sed s/rawData/other/ "$BENCH/jmh.json")
	assert_cells time_ns 2500 4000 20
	run -1 bench-to-tsv <(sed 's/\[ 500.0 \]/[ "NaN" ]/' "$BENCH/jmh.json")
	assert_output --partial 'an iteration has no score'
	run -1 bench-to-tsv <<<$'[\n]'
	refused jmh.json 10q 'damaged:11: the JSON ends early'
	refused jmh.json s/us.op/furlongs/ '"furlongs" is not a time or a throughput'
}

@test "pytest-benchmark gives its rounds, or the median, and its table the failures" {
	run -0 bench-to-tsv "$BENCH/pytest.json"
	assert_equal "$(cells name rows | head -n 2 | paste -sd,)" 'test_a.py::test_sum[10]|10,test_a.py::test_sum[10]|'
	assert_equal "$(rounded time_ns)" '437 557 174 10466 9793 9604 531 220'
	run -0 bench-to-tsv <(sed 's/"data"/"other"/' "$BENCH/pytest.json")
	assert_equal "$(rounded time_ns)" '437 9793 376'
	run -1 bench-to-tsv "$BENCH/pytest.txt"
	assert_cells 'name time_ns message' 'test_sum[10]|526.8|' 'test_wrong||assert 1 == 2' 'test_sum[1000]|10097|' \
		'test_throws||ZeroDivisionError: division by zero'
	refused pytest.txt 5q 'damaged:5: the report does not end'
	refused pytest.txt '$d; 1i == test session starts ==' 'the report does not end'
	refused pytest.txt 's/526.8000//' "is not a row of pytest-benchmark's table"
}

@test "Vitest's JSON and tables show the benchmark that threw, though it exits 0" {
	run -1 bench-to-tsv "$BENCH/vitest.json"
	assert_cells 'name status' 'a.bench.js > '{top,'sort > '{numbers,'numbers #2','deep > words'}}'|pass' 'a.bench.js > broken > throws|fail'
	assert_equal "$(rounded time_ns)" '70 331 301 290'
	run -1 bench-to-tsv "$BENCH/vitest.txt"
	assert_cells 'name status' 'a.bench.js > '{'sort > '{{'deep > words',numbers,'numbers #2'}'|pass',{later,'some day'}'|skip'},'top|pass','broken > throws|fail'}
	assert_equal "$(rounded time_ns)" '482 852 414 76'
	run -0 bench-to-tsv <<<'{"testResults":{"sort":[{"name":"a","mean":1,"samples":[0.5,1.5]}]}}'
	assert_cells 'name time_ns' 'sort > a|500000' 'sort > a|1500000'
	refused vitest.txt '/BENCH/,$d' 'the report has no summary'
	refused vitest.txt '9s/·/?/; 9s/±/?/' "is not a row of Vitest's table"
	refused vitest.txt 's/0.0002  2.6400.*//' "is not a row of Vitest's table"
}

@test "callgrind's parts add up to one sample, in one file or several" {
	run -0 bench-to-tsv "$BENCH/callgrind.out"{,}
	assert_cells 'name instructions iteration' '/bin/true|138788|'{1,2}
	sed '/^totals/q' "$BENCH/callgrind.out" >first
	sed '/^part: 1/,/^totals/d' "$BENCH/callgrind.out" >second
	run -0 bench-to-tsv first second
	assert_cells instructions 138788
	run -0 bench-to-tsv "$BENCH/cachegrind.out"
	assert_cells 'name instructions data_reads ll_write_misses' '/bin/true|140286|31763|311'
	run -0 bench-to-tsv <<<$'cmd: x\nevents: Ir Dr\nsummary: 5'
	assert_cells 'name instructions data_reads' 'x|5|0'
}

@test "callgrind does not pass a crash, a cut profile or a count of nothing" {
	run -1 bench-to-tsv "$BENCH/callgrind.txt"
	assert_cells 'instructions message' '138788|' '|Process terminating with default action of signal 11 (SIGSEGV)'
	run -1 bench-to-tsv <(head -n 6 "$BENCH/callgrind.txt")
	refused callgrind.out '$d' 'the profile ends before its totals'
	refused callgrind.out 's/^totals: 42837/totals: x/' '"x" is not a count'
	run --separate-stderr bench-to-tsv <(head -c -2 "$BENCH/callgrind.out")
	assert_trouble 'was the run cut short?'
	run -1 --separate-stderr bench-to-tsv <(sed '/^totals/s/ .*/ 0/' "$BENCH/callgrind.out")
	assert_cells 'status message' 'skip|nothing was counted'
}

@test "wrk gives its rate and latencies, under one name on any port that the kernel picked" {
	run -0 bench-to-tsv <(cat "$BENCH/wrk.txt" && sed s/44363/50000/ "$BENCH/wrk.txt" && sed s/44363/8080/ "$BENCH/wrk.txt")
	assert_cells 'name job iteration' 'http://127.0.0.1:*/|-t1 -c2|'{1,2} 'http://127.0.0.1:8080/|-t1 -c2|1'
	run -0 bench-to-tsv "$BENCH/wrk.txt"
	assert_cells 'requests_per_s bytes_per_s latency_mean_ns latency_max_ns latency_p50_ns latency_p99_ns' \
		'510.02|64768|4020000|21570000|3880000|11880000'
	run -0 bench-to-tsv <(sed 's/ 99% .*/ 99.900%  1.50s \n 99.900%  1.00ms/' "$BENCH/wrk.txt")
	assert_cells latency_p99_9_ns 1500000000
	run -0 bench-to-tsv <(cat "$BENCH/wrk.txt" && sed 's/11.88ms/0.00us/' "$BENCH/wrk.txt")
	assert_cells 'latency_p90_ns latency_p99_ns' '4200000|11880000' '4200000|'
}

@test "wrk fails on errors, silence and a cut report" {
	run -1 bench-to-tsv "$BENCH/wrk-failures.txt"
	assert_cells 'status message' 'fail|Non-2xx or 3xx responses: 502' \
		'fail|Socket errors: connect 0, read 46, write 0, timeout 0' 'fail|no request was answered' \
		'fail|unable to connect to 127.0.0.1:44363 Connection refused'
	unknown='unable to resolve shop:http Name or service not known'
	run -1 bench-to-tsv <(echo "$unknown" && cat "$BENCH/wrk.txt" && echo "${unknown/shop/till}")
	assert_cells 'name status' 'shop:http|fail' 'http://127.0.0.1:*/|pass' 'till:http|fail'
	run -1 bench-to-tsv <(head -n 11 "$BENCH/wrk.txt")
	assert_cells message 'its report lacks figures by line 11'
	refused wrk.txt 's/11.88ms/11.8/' 'damaged:10: "99%   11.8" is not a line of a report'
	refused wrk.txt '$a goos: linux' 'starts a second format'
}

@test "wrk fails if connections hung, unless they may be idle" {
	run -1 bench-to-tsv "$BENCH/wrk-hanging.txt"
	assert_output --partial 'only 2.0 of 10 connections at work'
	run -0 bench-to-tsv --idle-ok "$BENCH/wrk-hanging.txt"
	run -0 bench-to-tsv <(sed '2a\  Thread calibration: mean lat.: 2.8ms' "$BENCH/wrk-hanging.txt")
	# Half of them are at work: idle for milliseconds, or only while wrk sends the next request.
	run -1 bench-to-tsv <(sed 's/^Requests.sec:.*/Requests\/sec: 1750.00/' "$BENCH/wrk-hanging.txt")
	run -0 bench-to-tsv <(sed 's/^Requests.sec:.*/Requests\/sec: 100000.00/; s/2.83ms/50.00us/' "$BENCH/wrk-hanging.txt")
}

@test "wrk fails if its test ended early" {
	run -1 bench-to-tsv <(sed 's/in 1.00s/in 2.00ms/' "$BENCH/wrk.txt")
	assert_cells message 'a test of 1 s ended after 0.002 s'
}

@test "pytest's last line shows failures that it did not list" {
	run -1 bench-to-tsv <(grep -v ^FAILED "$BENCH/pytest.txt")
	assert_line --regexp $'\tfail\t2 failed'
}

@test "a line of Criterion's that a complaint has split is read" {
	run -0 bench-to-tsv <<<$'test a ... Criterion.rs ERROR: no baseline\nbench: 120 ns/iter (+/- 4)'
	assert_cells 'name time_ns' 'a|120'
}

@test "what an earlier run left in Criterion's folder does not pass" {
	mkdir -p criterion/{a,b}/new
	tee criterion/{a,b}/new/sample.json <<<'{"iters":[1],"times":[5]}'
	touch -d '2020-01-01 12:00' criterion/a/new/sample.json
	touch -d '2020-01-01 12:05' criterion/b/new/sample.json
	run -0 bench-to-tsv criterion
	touch -d '2020-01-01 13:00' criterion/b/new/sample.json
	run -1 bench-to-tsv criterion
	assert_cells 'name status' 'a|error' 'b|pass'
	echo '{"iters":[1],"times":[3e12]}' >criterion/b/new/sample.json
	touch -d '2020-01-01 13:00' criterion/b/new/sample.json
	run -0 bench-to-tsv criterion
}
