# Every program meets the same faults, under a cap on memory and time.
# shellcheck disable=SC2317  # each_case calls each test's check
load ../helpers

# A good input, and a command that reads it from stdin.
cases() {
	cat <<-'END'
		bench bench-to-tsv
		service counter-filter
		csv csv-to-tsv
		folded flame-emit
		trace gc-diff /dev/fd/4 trace 4<&0
		events gc-filter
		gcs gc-summary
		heap heap-filter
		gcs html-emit
		events jit-filter
		jobs job-bisect comparison
		jobs job-checkout
		pair job-explain comparison
		results job-figures
		pair job-gate --no-fail --max-rounds 2
		suite job-matrix
		jobs job-randomize --seed 1
		results junit-emit
		jobs launch-with-timeout --quiet 5s
		results log-to-tsv '^(?<name>\w+)\t'
		results markdown-emit
		trace nettrace-to-tsv
		perf perf-script-normalize
		pprof profile-to-tsv
		waits span-explain
		service span-filter
		folded stack-diff --no-fail folded -
		samples stack-fold
		events stack-symbolize
		benchfile suite-import
		comparison summary-emit
		superpmi superpmi-to-tsv -
		gcs timeline-emit
		results tsv-calc twice_s=2*wall_s
		results tsv-cat
		history tsv-changes --no-fail --along commit
		results tsv-check 'wall_s>0'
		results tsv-diff --by variant
		results tsv-each 'printf "n\n1\n"'
		results tsv-lookup --key benchmark budgets
		results tsv-sort wall_s
		results tsv-stats --by benchmark median:wall_s
		results tsv-table
		results tsv-top wall_s
		results tsv-where 'wall_s>0'
	END
}

# repeated BYTES COUNT writes them that often, compressed.
repeated() {
	yes "$1" | tr -d '\n' | head -c $((${#1} * $2)) | zstd -1
}

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	printf 'BenchmarkSort-2 100 %s ns/op\n' 1200 1210 1190 >bench
	table 'name,n' '"a,b",1' 'c,2' >csv
	printf 'main;work %s\n' 3 4 >folded
	zstd -dc "$SAMPLES/profile.nettrace.zst" >trace
	nettrace-to-tsv --stacks trace >events
	gc-filter events >gcs
	nettrace-to-tsv "$SAMPLES/service.nettrace.zst" >service
	zstd -dc "$SAMPLES/waits.tsv.zst" | grep -v ThreadSample >waits
	nettrace-to-tsv --only heap "$SAMPLES/heap-after.nettrace.zst" >./heap
	cp "$SAMPLES/history.tsv" history
	table 'benchmark|budget_s' 'parse|2' >budgets
	table 'variant|command' 'base|true' 'cand|true' >pair
	cp "$SAMPLES/suite.yaml" suite
	cp "$SAMPLES/benchfile.yaml" benchfile
	table 'name|command' 'a|true' 'b|true' >./jobs
	table 'benchmark|variant|status|message|wall_s' 'parse|base|pass||1.52' 'parse|cand|pass||1.51' >results
	tsv-diff --by variant results >comparison
	zstd -dc "$SAMPLES/base.perf.txt.zst" >perf
	perf-script-normalize perf >samples
	gzip -dc <"$SAMPLES/words.pprof" >pprof
	printf '%s\n' 'Context,Base result,Diff result,MinOpts,Has diff,Base size,Diff size,Base instructions,Diff instructions' \
		1,Success,Success,False,False,10,10,500,510 >superpmi

	repeated x 80000000 >huge-line
	{ seq -f 'c%.0f' 1000000 | paste -s; seq 1000000 | paste -s; } >million-columns
	tr '\t' , <million-columns >million-csv-columns
	repeated '[' 1000000 >deep-lists
	repeated '{"a": ' 1000000 >deep-maps
	head -c 100M /dev/zero | zstd >zeros
	for _ in {1..100}; do cat zeros; done >ten-gigabytes
}

# AddressSanitizer reserves terabytes of address space, so it runs without the memory cap.
capped() {
	(
		[[ -n ${SANITIZED:-} ]] || ulimit -v "${MEMORY_KIB:-1000000}"
		cd "$BATS_FILE_TMPDIR" && exec timeout 60 sh -c "$1"
	)
}

# meet COMMAND runs it on stdin, and sets status. Its output is left in the files out and err.
meet() {
	status=0
	capped "$1" >out 2>err || status=$?
}

# assert_told COMMAND TEXT checks for exit 2, with TEXT both on stderr and for the next program.
assert_told() {
	local expected=2
	[[ $1 == gc-diff* ]] && expected=1 # it makes a bad row of a bad trace
	((status == expected)) && grep -aq -- "$2" err && grep -aq -- "$2" out && return
	fail "$1: status $status without '$2': $(head -c 500 err)"
}

# each_case CHECK calls it with each input's path and command.
each_case() {
	local input command
	while read -r -u 7 input command; do
		"$1" "$BATS_FILE_TMPDIR/$input" "$command"
	done 7< <(cases)
}

@test "the cases cover every program that reads an input" {
	assert_equal "$({ cases | cut -d ' ' -f 2; printf '%s\n' launch-with-service nettrace-record perfpipe{,-compare,-diagnose,-track} tsv-store; } | sort)" \
		"$(find "$BUILD/bin" -type f -printf '%f\n' | sort)"
}

@test "every program reads its good input, plain and compressed" {
	check() {
		meet "$2" <"$1"
		((status == 0)) && [[ -s out ]] || fail "$2: status $status: $(cat err)"
		meet "$2" < <(gzip -1 <"$1")
		((status == 0)) && [[ -s out ]] || fail "$2 on gzip: status $status: $(cat err)"
	}
	each_case check
}

@test "input cut at many offsets gives a result or a message" {
	check() {
		local size part
		size=$(stat -c %s "$1")
		for part in 1 3 8 21 55 89; do
			meet "$2" < <(head -c $((size * part / 97)) "$1")
			((status <= 1)) || assert_told "$2 at $part/97" ': '
		done
	}
	each_case check
}

@test "compressed input that is cut always fails" {
	check() {
		meet "$2" < <(gzip -1 <"$1" | head -c -9)
		assert_told "$2" 'cut short'
	}
	each_case check
}

@test "empty input never passes" {
	check() {
		meet "$2" </dev/null
		((status == 1 || status == 2)) && { [[ -s err ]] || grep -q fail out; } || fail "$2: status $status"
	}
	each_case check
}

@test "the death of an earlier program is passed on" {
	check() {
		meet "$2" <<<'\! earlier: died of SIGTERM'
		assert_told "$2" 'died of SIGTERM'
		meet "$2" < <(cat "$1" - <<<'\! earlier: died of SIGTERM')
		assert_told "$2 after its input" 'died of SIGTERM'
	}
	each_case check
}

@test "a full disk is trouble" {
	check() {
		meet "$2 >/dev/full" <"$1"
		((status == 2)) && grep -q 'No space left' err || fail "$2: status $status: $(cat err)"
	}
	each_case check
}

@test "a closed pipe ends every program quietly" {
	mkfifo pipe
	check() {
		# Descriptor 6 is a pipe whose only reader has gone.
		meet "exec 5<>$PWD/pipe 6>$PWD/pipe 5<&-; exec $2 >&6" <"$1"
		((status == 141)) && ! grep -qi pipe err || fail "$2: status $status: $(cat err)"
	}
	each_case check
}

@test "huge lines, a million columns, deep nesting and bombs are refused" {
	check() {
		local input
		for input in huge-line ten-gigabytes million-columns million-csv-columns deep-lists deep-maps; do
			meet "$2" <"$BATS_FILE_TMPDIR/$input"
			# Any line of a fair length is a log, and all but the commas can be a CSV column.
			[[ $status -le 1 && "$2 $input" =~ ^(log-to-tsv.*(columns|deep)|csv-to-tsv\ deep) ]] && continue
			assert_told "$2 on $input" ': '
			! grep -q 'out of memory' err || fail "$2 on $input: $(cat err)"
		done
	}
	each_case check
}

# endless HEADER ROW_FORMAT writes rows without end, each with its own number.
endless() {
	table "$1"
	seq -f "$(table "$2")" inf
}

@test "endless rows meet the memory limit in the programs that hold them" {
	[[ -z ${SANITIZED:-} ]] || skip "the limit counts the C library's allocations"
	export PERFPIPE_MEMORY_MIB=50
	for command in 'tsv-diff --by variant' 'tsv-stats --by stack median:weight' markdown-emit html-emit \
		stack-fold flame-emit; do
		meet "$command" < <(endless 'variant|stack|weight' 'base|f%0200.0f|1')
		assert_told "$command" 'more memory than the limit of 50 MiB'
	done
}

@test "running out of memory is trouble" {
	[[ -z ${SANITIZED:-} ]] || skip 'needs the memory cap'
	MEMORY_KIB=100000 meet 'tsv-diff --by variant' < <(endless 'variant|name|n' 'base|f%0200.0f|1')
	assert_told tsv-diff 'out of memory'
}
