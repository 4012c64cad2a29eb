# shellcheck disable=SC2154  # bats sets stderr
load ../helpers

# refuses MESSAGE LINE... checks that a suite of those lines gives the message and no job.
refuses() {
	printf '%s\n' "${@:2}" >suite.yaml
	run --separate-stderr job-matrix suite.yaml
	assert_trouble "$1"
	assert_equal "${#lines[@]}" 1
}

@test "job-matrix writes every combination, with the variants taking turns" {
	run -0 job-matrix --iterations 2 "$SAMPLES/gc-suite.yaml"
	assert_equal "${#lines[@]}" 17
	assert_line -n 0 "$(table 'benchmark|config|variant|iteration|command|timeout|expect|env.DOTNET_gcServer')"
	assert_line -n 6 "$(table 'small-heap|server|cand|1|new/corerun GCPerfSim.dll -tagb 5 -tlgb 0.1|5m|=== STATS ===|1')"
	assert_equal "$(cells variant iteration | head -n 4 | xargs)" 'base|1 cand|1 base|2 cand|2'
}

@test "job-matrix runs ten iterations by default, and reads standard input" {
	run -0 job-matrix <<<'benchmarks: {nap: sleep 1}'
	assert_equal "$(cells iteration)" "$(seq 10)"
	assert_line -n 1 "$(table 'nap|||1|sleep 1')"
}

@test "job-matrix lets each layer override the one before" {
	run -0 job-matrix "$DATA/suites/layers.yaml"
	assert_cells 'benchmark config variant command timeout cwd env.A env.B env.C env.D' \
		'one|plain|base|run --fast|10s|top|top|benchmark|benchmark|benchmark' \
		'one|plain|cand|nice run --fast|10s|top|top|benchmark|benchmark|variant' \
		'one|tuned|base|run --fast|10s|top|top|benchmark|config|config' \
		'one|tuned|cand|nice run --fast|10s|top|pair|benchmark|config|variant' \
		'two|plain|base|walk|10s||top|top|top|top' \
		'two|plain|cand|nice walk|10s||top|top|top|variant'
}

@test "job-matrix lets variants differ in their iterations" {
	run -0 job-matrix <<<'{command: x, variants: {a: {iterations: 1}, b: {iterations: 3}}}'
	assert_cells 'variant iteration' 'a|1' 'b|1' 'b|2' 'b|3'
}

@test "job-matrix keeps scalars as they were typed" {
	run -0 job-matrix --iterations 1 <<<'{command: true, env: {A: 0x10, B: 010, C: 1.50, D: no, E: "null"}}'
	assert_cells 'command env.A env.B env.C env.D env.E' 'true|0x10|010|1.50|no|null'
}

@test "job-matrix lets a map's own keys beat merged ones, and earlier maps later ones" {
	run -0 job-matrix --iterations 1 <<-'END'
		x-a: &a {A: a, B: a}
		x-b: &b {B: b, C: b}
		command: x
		env: {<<: [*a, *b], A: own}
	END
	assert_cells 'env.A env.B env.C' 'own|a|b'
}

@test "job-matrix reads a suite with a byte-order mark and CRLF" {
	run -0 job-matrix <(printf '\xef\xbb\xbf' && sed 's/$/\r/' "$DATA/suites/layers.yaml")
	assert_output "$(job-matrix "$DATA/suites/layers.yaml")"
}

@test "job-matrix warns of a no-break space" {
	run -0 --separate-stderr job-matrix <<<$'cwd: .\ncommand: sleep\xc2\xa01'
	assert_stderr_has 'stdin:2: a no-break space'
}

@test "job-matrix --variant needs no file" {
	run -0 job-matrix --variant 'old=a --x=1' --variant new=b --iterations 1
	assert_cells 'variant command' 'old|a --x=1' 'new|b'
}

@test "job-matrix --variant warns of a piped suite that it does not read" {
	exec {suite}< <(echo 'command: x')
	wait $!
	run -0 --separate-stderr job-matrix --variant old=a <&"$suite"
	assert_stderr_has 'name it as -'
	run -0 --separate-stderr job-matrix --variant old=a --iterations 1 - <&"$suite"
	assert_cells command 'a x'
	assert_equal "$stderr" ''
}

@test "job-matrix --variant replaces a suite's variants, and keeps a namesake's settings" {
	run -0 job-matrix --variant cand=time --variant other= --shard 2/2 "$DATA/suites/layers.yaml"
	assert_cells 'variant command env.D' 'cand|time walk|variant' 'other|walk|top'
}

@test "job-matrix --set overrides everything, and one benchmark's wins" {
	run -0 job-matrix --set two:env.D=mine --set env.D=all --set 'two:skip=a=b:c' --set timeout= \
		"$DATA/suites/layers.yaml"
	assert_equal "$(cells benchmark env.D skip timeout | uniq)" $'one|all||\ntwo|mine|a=b:c|'
}

@test "job-matrix --shard deals out whole benchmarks, each once" {
	echo '{command: x, benchmarks: {a: , b: , c: }, variants: {base: , cand: }}' >suite.yaml
	run -0 job-matrix --shard 1/2 suite.yaml
	assert_equal "$(cells benchmark | uniq -c | xargs)" '20 a 20 c'
	run -0 job-matrix --shard 2/2 suite.yaml
	assert_equal "$(cells benchmark | uniq -c | xargs)" '20 b'
	run -0 job-matrix --shard 4/4 suite.yaml
	assert_table 'benchmark|config|variant|iteration|command'
}

@test "job-matrix refuses bad options" {
	for case in '--shard=0/2 I/N' '--shard=3/2 I/N' '--shard=1 I/N' '--set=timeout COLUMN=VALUE' \
		'--set=timout=1 "timout" is not' '--set=nope:cwd=x no benchmark "nope"' \
		'--set=timeout=soon not a duration' '--variant=x NAME=COMMAND'; do
		run --separate-stderr job-matrix "${case%% *}" "$SAMPLES/suite.yaml"
		assert_trouble "${case#* }"
	done
}

@test "job-matrix names a mistyped key and its line" {
	refuses 'suite.yaml:2: variant: unknown key' 'command: x' 'variant:' '  a: {}'
	refuses 'suite.yaml:3: comand: unknown key' 'benchmarks:' '  a:' '    comand: x'
	refuses 'suite.yaml:1: coreclrs: this is another tool' 'coreclrs: {}'
}

@test "job-matrix names a bad value and its line" {
	refuses 'suite.yaml:2: timeout: "5 min" is not a duration' 'command: x' 'timeout: 5 min'
	refuses 'suite.yaml:1: iterations: "0" is not a count' 'iterations: 0'
	refuses 'suite.yaml:1: clean_env: "maybe" is not true or false' 'clean_env: maybe'
	refuses 'suite.yaml:1: expect: ' 'expect: (a'
	refuses 'suite.yaml:1: command: expected text, not a list' 'command: [a, b]'
	refuses 'suite.yaml:1: env: expected KEY: VALUE pairs, not a list' 'env: [A=1]'
	refuses 'no config "z"' 'benchmarks: {a: {command: x, only_configs: [z]}}'
	refuses 'z: the suite has no such variant' 'configs: {a: {variants: {z: {}}}}'
}

@test "job-matrix refuses a suite that would run nothing" {
	refuses 'the file is empty' '# later'
	refuses 'benchmarks: there are none' 'runner: mono' 'benchmarks:'
	refuses 'no command for benchmark "b"' 'runner: mono' 'benchmarks: {a: x, b: {cwd: y}}'
}

@test "job-matrix refuses YAML that would silently lose something" {
	refuses 'suite.yaml:3: a: this key is already on line 2' 'benchmarks:' '  a: x' '  a: y'
	refuses 'suite.yaml:3: a second YAML document' 'command: x' '---' 'command: y'
	refuses 'quote a value that starts with !' 'command: ! grep -q x log'
	refuses 'suite.yaml:2: 5: a key without a value' 'command: x' 'env: {CPUS: 1-3,5}'
	refuses 'A:1: a key without a value' 'command: x' 'env: {A:1}'
	refuses 'skip: a key without a value' 'benchmarks: {a: {command: x, skip }}'
	refuses 'holds a NUL' 'command: "a\0b"'
	refuses 'suite.yaml:2: bad YAML' 'command: x' 'cwd: a: b'
	refuses 'indent with spaces, not tabs' 'benchmarks:' $'\ta: x'
	refuses 'suite.yaml:2: not UTF-8' 'command: x' $'cwd: caf\xe9 '
}

@test "job-matrix refuses input past its limits" {
	refuses 'deeper than the limit' "x-deep: $(printf '[%.0s' {1..100000})"
	refuses 'no earlier value has the anchor "a"' 'x-loop: &a [*a]'
	refuses 'limit of 10,000,000 jobs' 'iterations: 6000000' 'benchmarks: {a: x, b: y}'
	bomb=('x-0: &0 [ha, ha]')
	for i in {1..60}; do
		bomb+=("x-$i: &$i [*$((i - 1)), *$((i - 1))]")
	done
	refuses 'with its aliases expanded' "${bomb[@]}"
}

@test "job-matrix refuses a variable without a name" {
	run --separate-stderr job-matrix <<<$'benchmarks:\n  a: {command: x, env: {"": 1}}'
	assert_trouble 'stdin:2: a variable has no name'
}

@test "job-matrix puts the runner where a command says" {
	run -0 job-matrix --iterations 1 --variant 'a=mono -O' - <<<'benchmarks: {b: "cd x && @{runner} a | @{runner} b"}'
	assert_cells command 'cd x && mono -O a | mono -O b'
}
