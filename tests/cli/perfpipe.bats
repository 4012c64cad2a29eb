load ../helpers

@test "perfpipe lists every other program once" {
	run -0 perfpipe --list
	assert_equal "$(cells program | sort)" "$(find "$BUILD/bin" -mindepth 1 ! -name perfpipe -printf '%f\n' | sort)"
}

@test "perfpipe leads with its commands, and then gives the stages" {
	run -0 perfpipe
	assert_line --index 0 --regexp '^perfpipe compare +is my branch slower'
	assert_output --regexp $'\nEmit\n  tsv-table +a table'
}

@test "perfpipe runs the program beside it, also through a link, with its options and status" {
	ln -s "$BUILD/bin/perfpipe" link
	run -1 env PATH=/nowhere ./link tsv-check --key n 'n>1' < <(table n 1)
	assert_cells 'n status' '1|fail'
}

@test "perfpipe help shows the options of a command or a program" {
	run -0 perfpipe help compare
	assert_output "$(perfpipe-compare --help)"
	run -0 perfpipe help tsv-top
	assert_output --partial 'Usage: tsv-top'
}

@test "perfpipe runs nothing but its own programs" {
	run --separate-stderr perfpipe ../bin/tsv-top
	assert_trouble 'there is no program "../bin/tsv-top"'
}
