load ../helpers

# svg_text XPATH prints the text of the nodes in $output, which must be well-formed.
svg_text() {
	local document=${output/ xmlns=\"http:\/\/www.w3.org\/2000\/svg\"/}
	xmllint --huge --xpath "$1" - <<<"$document"
}

# frame NAME PART prints a part of the first frame with that name, such as rect/@width.
frame() {
	svg_text "string(//g[starts-with(title, '$1 (')]/$2)"
}

assert_error_picture() {
	assert_failure 2
	assert_stderr_has "$1"
	[[ $(svg_text 'string(//text[@id="error"])') == *"$1"* ]] || fail "no '$1' in $output"
}

@test "flame-emit merges stacks, orders callees by name and sizes them by weight" {
	run -0 flame-emit --width 1032 <<<$'main;b 20\nmain;a;x 30\nmain 25\nmain;b 25'
	assert_equal "$(frame main title)" 'main (100, 100.00%)'
	assert_equal "$(frame a rect/@x) $(frame a rect/@width)" '16.0 299.0'
	assert_equal "$(frame b rect/@x) $(frame b rect/@width)" '316.0 449.0'
	assert_equal "$(frame x rect/@y) $(frame a rect/@y) $(frame main rect/@y)" '68 86 104'
}

@test "flame-emit --icicle puts the root at the top" {
	run -0 flame-emit --icicle <<<'main;a 1'
	assert_equal "$(frame all rect/@y) $(frame main rect/@y) $(frame a rect/@y)" '68 86 104'
}

@test "flame-emit draws the same from rows, folded text and a file saved on Windows" {
	flame-emit <<<$'main;a b 2\nmain;c 1.5' >folded.svg
	table 'stack|weight' 'main;c|1.5' 'main;a b|2' | flame-emit | cmp - folded.svg
	printf '\xef\xbb\xbf\r\nmain;a b\t2 \r\n\r\nmain;c  1.5' | flame-emit | cmp - folded.svg
	flame-emit <(echo 'main;c 1.5') <(echo 'main;a b 2' | zstd) | cmp - folded.svg
}

@test "flame-emit colours a name alike in every graph" {
	run -0 flame-emit <<<'main;work;read_[k] 1'
	tone=$(frame work rect/@class)
	assert_equal "$(frame 'read_[k]' rect/@class)" kernel
	run -0 flame-emit <<<$'other;idle 5\nwork 1'
	assert_equal "$(frame work rect/@class)" "$tone"
}

@test "flame-emit labels a narrow frame with the end of its name" {
	long='System.Collections.Generic.List<System.String>.Insert(int, string)'
	run -0 flame-emit <<<"a;$long 10"$'\n'"b;B.$long 5"$'\n'"c;[libcrypto.so] 5"$'\n'"d;D.$long 80"
	assert_equal "$(frame "$long" text)" List.Insert
	assert_equal "$(frame "B.$long" text)" Insert
	assert_equal "$(frame '[libcrypto.so]' text)" '[libcr…'
	assert_equal "$(frame "D.$long" text)" "D.$long"
}

@test "flame-emit labels a narrow .NET frame with its method, or else its module" {
	names=('Shop.Orders.Parse [Shop.Orders.dll]' '[System.Private.CoreLib.dll]' 'Shop.Orders.Cart..ctor'
		'instance void [Orders] Shop.P+<Handle>d__1::MoveNext()[QuickJitted]' 'Shop.dll!Shop.Orders.Total')
	run -0 flame-emit < <(printf '%s 9\n' "${names[@]}" && echo 'rest 55')
	assert_equal "$(for name in "${names[@]}"; do frame "$name" text; done | xargs)" \
		'Orders.Parse CoreLib.dll Cart..ctor Handle Orders.Total'
}

@test "flame-emit gives weights in their unit, or says what they count" {
	run -0 flame-emit < <(table 'stack|weight|traits' 'main|1500000|weight=ns')
	assert_equal "$(frame main title)" 'main (1.5 ms, 100.00%)'
	run -0 flame-emit < <(table 'stack|weight|traits' 'main|2048|weight=bytes')
	assert_output --partial 'Total weight 2 KiB<'
	run -0 flame-emit < <(table 'event|period|stack' 'cycles|7|main')
	assert_output --partial 'Total weight 7 cycles<'
	run -0 flame-emit < <(table 'event|period|stack' 'ThreadSample|1|main' 'ThreadSample|1|main')
	assert_output --partial 'Total weight 2 samples<'
}

@test "flame-emit --base colours by share, not by weight, and tells what is gone" {
	printf '%s\n' 'same 50' 'up 10' 'down 30' 'gone;deeper 10' >base.txt
	run -0 flame-emit --base base.txt <<<$'same 500\nup 200\ndown 280\nnew 20'
	assert_equal "$(frame same rect/@class) $(frame up rect/@class)" 'even more4'
	assert_equal "$(frame down rect/@class) $(frame new rect/@class)" 'less2 more2'
	assert_equal "$(frame up title)" 'up (200, 20.00%; base 10.00%)'
	assert_output --partial '100 → 1,000 · 10.00% of the base is in frames that are gone'
}

@test "flame-emit wraps the text above a narrow picture, and moves the frames down" {
	run -0 flame-emit --width 400 --title 'A title that needs more than one line' <<<'main 1'
	assert_equal "$(svg_text 'string(//text[@id="heading"]/tspan[2])')" 'one line'
	assert_equal "$(frame main rect/@y)" 90
}

@test "flame-emit keeps names and the title as text" {
	name=']]></script><script>alert("x")</script>&amp'
	run -0 flame-emit --title '<b>&' < <(printf '%s\001\377\000z 1\n' "$name")
	assert_equal "$(svg_text 'count(//script)')" 1
	assert_equal "$(svg_text 'string(//g[@id="frames"]/g[2]/title)')" "$name␁�␀z (1, 100.00%)"
	assert_equal "$(svg_text 'string(//text[@id="heading"])')" '<b>&'
}

@test "flame-emit keeps the widest frames of a vast profile and says so" {
	{ seq -f 'main;f%.0f 1' 110000 && echo 'main;zlast 110000'; } >wide.txt
	flame-emit wide.txt >wide.svg
	grep -q '<title>zlast (110,000, 50.00%)' wide.svg
	grep -q 'frames are left out' wide.svg
	assert_equal "$(grep -cE '^\[[0-9]+,[0-9]+,"' wide.svg)" 100000
}

@test "flame-emit cuts a very deep stack and says so" {
	echo "$(seq -s ';' -f 'f%.0f' 50000) 7" | flame-emit >deep.svg
	grep -q '<title>f2000 (7,' deep.svg
	grep -q 'frames are left out' deep.svg
	run -1 grep -q f2001 deep.svg
}

@test "flame-emit warns of folded text with two weights" {
	run -0 --separate-stderr flame-emit <<<$'main;a 1 2\nmain;b 3 4'
	assert_stderr_has 'use --base'
}

@test "flame-emit draws the error when its input is bad" {
	pipeline 'printf "a;b 1\na;c\n" | flame-emit'
	assert_error_picture 'stdin:2: "a;c" is neither folded text'
	pipeline 'printf "a 1\rb 2\r" | flame-emit'
	assert_error_picture 'lone CR'
	pipeline 'echo "a;b -1" | flame-emit'
	assert_error_picture 'stdin:1: weight: "-1" is not a number from 0'
	pipeline 'printf "status\tmessage\tstack\tweight\nerror\tcut trace\t\t\n" | flame-emit'
	assert_error_picture 'cut trace'
}

@test "flame-emit draws the error when there is nothing to draw" {
	for input in '' 'stack\tweight\n' 'main 0\n'; do
		pipeline "printf '$input' | flame-emit"
		assert_error_picture 'stdin: no stacks'
	done
}

@test "flame-emit draws an earlier program's failure, and a bad option" {
	pipeline '{ echo "a 1"; stack-fold "<absent>"; } | flame-emit'
	assert_error_picture 'stack-fold: <absent>: No such file'
	pipeline 'flame-emit --width 3'
	assert_error_picture '--width'
}

@test "flame-emit fails on a full disk" {
	pipeline 'echo "a 1" | flame-emit >/dev/full'
	assert_failure 2
	assert_stderr_has 'No space left'
}
