# perf's text gives the same samples, sums and errors on any number of threads.
load ../helpers

setup_file() {
	cd "$BATS_FILE_TMPDIR" || return
	awk -v megabytes=2 -f "$ROOT/tests/bench/perf-text.awk" >stacks.txt
	awk -v megabytes=1 -v flat=1 -f "$ROOT/tests/bench/perf-text.awk" >flat.txt
	# The layout changes on the way: one-line samples, no modules, another event, and no times.
	{
		cat stacks.txt flat.txt
		sed 's/+0x.*//; s/ cycles:/ cpu-clock:/' stacks.txt | head -n 9000
		sed -E 's/ +[0-9]+\.[0-9]+://' stacks.txt | head -n 9000
	} >mixed.txt
	sed '15000s/.*/oops/; 25000s/.*/again/' mixed.txt >faulty.txt
}

@test "perf's text is read alike on 1, 2 and 7 threads" {
	cd "$BATS_FILE_TMPDIR" || return
	for command in 'stack-fold --folded --per thread mixed.txt' 'stack-fold -e cpu-clock mixed.txt' \
		'perf-script-normalize mixed.txt' 'perf-script-normalize --partial faulty.txt' \
		'perf-script-normalize faulty.txt'; do
		PERFPIPE_THREADS=1 sh -c "$command; echo \$?" >expected 2>expected-err
		for threads in 2 7; do
			PERFPIPE_THREADS=$threads sh -c "$command; echo \$?" 2>err | cmp - expected
			cmp err expected-err
		done
	done
	grep -q 'faulty.txt:15000: ' err
}

@test "stack-fold sums perf's text as it does the samples made of it" {
	cd "$BATS_FILE_TMPDIR" || return
	for options in --folded '--per process --by module' '-e cpu-clock --weight count'; do
		read -ra words <<<"$options"
		perf-script-normalize mixed.txt | stack-fold "${words[@]}" >expected
		PERFPIPE_THREADS=2 stack-fold "${words[@]}" mixed.txt | cmp - expected
	done
}
