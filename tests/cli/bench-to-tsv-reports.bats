# JMH's text and CSV, crank, BenchmarkDotNet's Markdown and Vitest 5.
load ../helpers

BENCH=$DATA/bench

# edited STATUS FILE SED_SCRIPT reads the file so changed.
edited() {
	sed "$3" "$BENCH/$2" >edited
	run "-$1" --separate-stderr bench-to-tsv edited
}

@test "JMH's console gives the iterations that count, and why a benchmark failed" {
	run -1 bench-to-tsv "$BENCH/jmh.txt"
	assert_equal "$(cells name | uniq | paste -sd/)" 'demo.Text.join (glue: a, b, words: 10)/demo.Text.split/demo.Text.load'
	assert_cells 'job iteration time_ns allocated_bytes misses_per_op message' \
		'avgt|1|1000|160|0.5|' 'avgt|1|2000|0||' 'avgt|2|3000|||' 'avgt|2|4000|||' \
		'thrpt, 2 threads|1|4000|||' 'sample|||||java.io.FileNotFoundException: words.txt'
	assert_equal "$(sed 's/^/[info] /; s/\([0-9]\)\.\([0-9]\)/\1,\2/g; s/[±≈]/?/' "$BENCH/jmh.txt" | bench-to-tsv)" "$output"
}

@test "JMH's console does not pass if it is cut, a fork died or a score has too few digits" {
	edited 1 jmh.txt 30q
	assert_cells message 'the log ends before the run does'
	edited 1 jmh.txt '31s/.*/<forked VM failed with exit code 137>/'
	assert_line --partial $'fail\t<forked VM failed with exit code 137>'
	edited 1 jmh.txt '30s/3.000.*//'
	assert_line --partial $'fail\tan iteration has no score'
	edited 1 jmh.txt '18a# Benchmark: demo.Text.other'
	assert_line --partial demo.Text.other
	for score in 0.003 '≈ 10⁻⁴'; do
		edited 1 jmh.txt "30s/3.000/$score/"
		assert_line --partial $'error\tits score has too few digits'
	done
}

@test "JMH's summary table and CSV give each mean" {
	edited 0 jmh.txt '1,/Run complete/d'
	assert_cells 'name job time_ns allocated_bytes' 'Text.split|thrpt|2000|' 'Text.join (glue: a, b, words: 10)|avgt|2500|160'
	edited 2 jmh.txt '1,/Run complete/d; s/2.500 ±.*/2.5/'
	assert_stderr_has "is not a row of JMH's table"
	run -0 bench-to-tsv "$BENCH/jmh.csv"
	assert_cells 'name job time_ns allocated_bytes' 'demo.Text.split|thrpt, 2 threads|4000|' 'demo.Text.join (words: 10)|avgt|2500|160'
	edited 2 jmh.csv 's/2,500000/fast/'
	assert_stderr_has 'edited:3: Score: "fast" is not a number'
}

@test "JMH's JSON shows a benchmark that threw part way" {
	edited 0 jmh.json 's/"forks" : 2,/& "measurementIterations" : 2,/'
	edited 1 jmh.json 's/"forks" : 2,/& "measurementIterations" : 3,/'
	assert_output --partial 'it has 4 of 6 iterations'
}

@test "neither JMH's own allocation nor the events of faster code are a regression" {
	report() {
		echo "[{\"benchmark\":\"a\",\"measurementTime\":\"1 s\",\"primaryMetric\":{\"scoreUnit\":\"ops/s\",\"rawData\":[[$1]]},
			\"secondaryMetrics\":{\"gc.alloc.rate.norm\":{\"rawData\":[[$2]]},\"misses\":{\"scoreUnit\":\"#\",\"rawData\":[[$3]]}}}]" | bench-to-tsv
	}
	run -0 tsv-diff <(report 100 0.49 50) <(report 200 0.51 100)
	run -1 tsv-diff --metrics allocated_bytes,misses_per_op <(report 100 0.49 50) <(report 100 16 100)
	assert_cells verdict regression regression
}

@test "crank gives the figures of the server and of the load" {
	run -0 bench-to-tsv "$BENCH/crank.json"
	assert_cells 'name job max_rss_bytes start_ns shop_cache_misses requests_per_s latency_mean_ns latency_p99_ns bytes_per_s' \
		'application|hello|77594624|212000000|7||||' 'load|hello||||30637.5|8250000|20500000|2097152'
	refute_output --regexp 'build|alloc|cpu'
	edited 0 crank.json '/"http.latency.mean":/d; s/8.25/8250/'
	assert_cells latency_mean_ns '' 8250000
	run -0 bench-to-tsv "$BENCH/crank.json" <(sed s/256/512/ "$BENCH/crank.json")
	assert_cells job hello 'hello, connections=256' hello 'hello, connections=512'
	run -0 bench-to-tsv <<<'{"jobResults":{},"benchmarks":[{"fullName":"A.B","statistics":{"mean":6,"median":5},"memory":{"bytesAllocatedPerOperation":24}}]}'
	assert_cells 'name time_ns allocated_bytes' 'A.B|5|24'
}

@test "crank fails on bad responses, on no requests and on a failed job" {
	edited 1 crank.json 's/badresponses": 0/badresponses": 12/'
	assert_cells message '' 'http/requests/badresponses is 12'
	edited 1 crank.json 's/30637.5/0/'
	edited 1 crank.json 's/"returnCode": 0/"returnCode": 1/'
	assert_cells status fail fail
}

@test "BenchmarkDotNet's Markdown is read in each dialect" {
	for dialect in '' 's/^|/    /' '/^|-/d; s/\*\*/*/g; /Method/s/| /||/g; /Method/s/|$/||/'; do
		edited 0 dotnet-report.md "$dialect"
		assert_equal "$(cells name time_ns allocated_bytes | head -n 2)" \
			$'Total(Size: 1, Text: a|b <c>)|1088000|2024\n\'the \'big\' one\'(Size: 1, Text: a|b <c>)|2073000|0'
	done
	edited 1 dotnet-report.md 's/41.736 ms/NA/'
	assert_cells status pass pass pass fail
	edited 2 dotnet-report.md 's/2304 B.*/23/'
	assert_stderr_has 'edited:19: '
	run -0 bench-to-tsv <<<$'| Method | Job | Runtime | N | Mean |\n|-|\n| A | Net8 | .NET 8.0 | 1 | 5 ns |\n| A | Net9 | .NET 9.0 | 1 | 4 ns |'
	assert_cells 'name job' 'A(N: 1)|Net8' 'A(N: 1)|Net9'
}

@test "methods of one name in the reports of two classes stay apart" {
	mkdir again
	printf 'Method,Mean\nParse,5 ns\n' | tee Json-report.csv again/Json-report.csv >Xml-report.csv
	run -0 bench-to-tsv {Json,Xml,again/Json}-report.csv
	assert_cells 'job iteration' 'Json|1' 'Xml|1' 'Json|2'
}

@test "Vitest 5 gives the same names on the console and in JSON, and what failed" {
	for file in vitest-5.{txt,json}; do
		run -1 bench-to-tsv "$BENCH/$file"
		assert_equal "$(cells status name | sed 's/sort throws/sort > throws/' | sort | paste -sd,)" \
			'fail|a.bench.js > sort > throws,fail|c.bench.js,pass|a.bench.js > alone > solo,pass|a.bench.js > sort > both > one,pass|a.bench.js > sort > both > two'
	done
	edited 2 vitest-5.txt 10q
	assert_stderr_has 'was the run cut short?'
}

@test "Vitest's baseline is no result, and a file that gave none fails" {
	edited 1 vitest.txt '/· words/{p; s/·/ /; s/2,074/9,074/; s/$/  (baseline)/}'
	assert_equal "$output" "$(bench-to-tsv "$BENCH/vitest.txt")"
	run -1 bench-to-tsv <<<'{"files":[{"filepath":"c.bench.js","groups":[]}]}'
	assert_cells status fail
}
