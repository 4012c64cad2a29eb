load ../helpers

comparison() {
	table 'name|config|metric|status|message|verdict|n_base|base|cand|delta|pct|p' \
		'a||time_ns|fail|up a lot|regression|5|1500|3000000|2998500|199900|0.0079365' \
		'a||heap_bytes|skip|down by half; too few samples|inconclusive|2|2048|1024|-1024|-50|0.33'
}

@test "tsv-table aligns words left and numbers right, in readable units" {
	run -0 tsv-table <(table 'name|pause_ms|size_bytes|count|pid' 'a|0.01234|1288490189|1234567|12345' 'long|999.7||7|1')
	assert_output - <<-'END'
		name  pause_ms  size_bytes      count    pid
		a      12.3 µs     1.2 GiB  1,234,567  12345
		long       1 s                      7      1
	END
}

@test "tsv-table leaves versions alone, and everything under --raw" {
	run -0 tsv-table <(table runtime 3.10 00712)
	assert_output $'runtime\n   3.10\n  00712'
	run -0 tsv-table --raw <(table t_ms 1234.5678)
	assert_line 1234.5678
}

@test "tsv-table shows a comparison in its metrics' units, and exits 1 on a bad row" {
	run -1 tsv-table <(comparison)
	assert_output - <<-'END'
		name  metric      verdict         base   cand   delta        pct        p  note
		a     time_ns     regression    1.5 µs   3 ms   +3 ms  +199,900%  0.00794
		a     heap_bytes  inconclusive   2 KiB  1 KiB  -1 KiB       -50%     0.33  [1]
		[1] too few samples
	END
}

@test "tsv-table --all shows every column, and --no-fail exits 0" {
	run -0 tsv-table --all --no-fail <(comparison)
	assert_line --index 0 --regexp 'status +message +verdict +n_base'
}

@test "tsv-table colours only on request when piped" {
	run tsv-table --color always <(comparison)
	assert_output --partial $'\e[1;31mregression\e[0m'
	run tsv-table <(comparison)
	refute_output --partial $'\e'
}

@test "tsv-table measures wide characters, and keeps controls from the terminal" {
	run -0 tsv-table --cell-width 8 <(table 'a|b' '日本語|1' $'\e[2Jx\\ny\a|2' 'abcdefghi|3')
	assert_output $'a         b\n日本語    1\nx↵y␇      2\nabcdefg…  3'
}

@test "tsv-table shows the rows before a failure, then the failure" {
	run -2 --separate-stderr tsv-table < <(table n 1 '\! first: it broke')
	assert_output $'n\n1\nerror: first: it broke'
}

@test "tsv-table exits 1 on result rows of which none ran" {
	run -1 tsv-table <(table 'name|status|message' 'a|skip|')
	run -0 tsv-table <(table name)
}
