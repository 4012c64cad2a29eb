load ../helpers

# convert FORMAT [OPTION...] runs csv-to-tsv on what printf makes of FORMAT.
convert() {
	# shellcheck disable=SC2059
	printf "$1" >in.csv
	run --separate-stderr csv-to-tsv "${@:2}" in.csv
}

@test "csv-to-tsv gives the same table however a spreadsheet saved it" {
	for saved in 'a,b\nx,1\n' 'a;b\r\nx;1' 'a\tb\rx\t1\r' 'a|b\nx|1\n' '\xef\xbb\xbf"a","b"\n"x","1"\n' \
		'sep=:\r\na:b\r\nx:1\r\n' '\n,\na,b\n  \nx,1\n,\n' 'a,b,\nx,1,\n' 'a, b\nx, "1"\n' ' a,b \nx,1\n'; do
		convert "$saved"
		assert_success
		assert_equal "$saved $output${stderr:-}" "$saved $(table 'a|b' 'x|1')"
	done
}

@test "csv-to-tsv undoes quoting and escapes what TSV must" {
	convert 'a,b\n"x,""y""\r\nz",C:\\temp\n5" disk, \t \n'
	assert_table 'a|b' 'x,"y"\r\nz|C:\\temp' '5" disk| \t '
}

@test "csv-to-tsv is not misled by other separators inside cells" {
	convert 'name;time\na, b, c;1,5\nd;2,5\n'
	assert_table 'name|time' 'a, b, c|1,5' 'd|2,5'
	convert 'note\nx;y\n""\nz\n'
	assert_table note 'x;y' '' z
}

@test "csv-to-tsv asks for the separator when two fit" {
	convert 'a,b;c\n1,2;3\n'
	assert_trouble '--separator'
	convert 'a,b;c\n1,2;3\n' --separator ';'
	assert_table 'a,b|c' '1,2|3'
}

@test "csv-to-tsv skips a title, and says so" {
	for title in 'Report\n' 'Report,,\n,,\n' '# from, to\n# by\n' 'Date,3 March\nHost,x\n\n'; do
		convert "${title}a,b,c\n1,2,3\n"
		assert_table 'a|b|c' '1|2|3'
		assert_stderr_has 'as a title'
	done
}

@test "csv-to-tsv skips a title that a comma makes as wide as the table" {
	convert 'Timings, March\n\nname,time\nx,1\n'
	assert_table 'name|time' 'x|1'
}

@test "csv-to-tsv says how to skip a title that has a separator in it" {
	convert 'Timings, March\nname,time,size\nx,1,2\n'
	assert_trouble 'if that is a title, use csv-to-tsv --header-line'
}

@test "csv-to-tsv does not take a header that is too narrow for a title" {
	convert 'time\n1,5\n2,5\n'
	assert_trouble 'in.csv:2: the row that starts with "1" has 2 cells, but the header has 1'
	convert 'a,b\nx,y,z\nu,v,w\n'
	assert_trouble 'in.csv:2:'
}

@test "csv-to-tsv names a nameless column, and --header-line passes over a row of groups" {
	convert 'Case,,Time\nname,size,ms\nx,1,2\n'
	assert_line -n 0 "$(table 'Case|column_2|Time')"
	assert_stderr_has '--header-line'
	convert 'Case,,Time\nname,size,ms\nx,1,2\n' --header-line 2
	assert_table 'name|size|ms' 'x|1|2'
}

@test "csv-to-tsv --decimal-comma rewrites numbers and nothing else" {
	convert 'a;b;c;d\n-1.234,5;1\xc2\xa0000;31.01.2024;x,1\n' --decimal-comma
	assert_table 'a|b|c|d' '-1234.5|1000|31.01.2024|x,1'
}

@test "csv-to-tsv reads UTF-16 with --encoding, and otherwise names the flag" {
	printf 'a,b\n\xc3\xa9,1\n' | iconv -f UTF-8 -t UTF-16 >wide.csv
	run --separate-stderr csv-to-tsv wide.csv
	assert_trouble '--encoding UTF-16'
	run -0 csv-to-tsv --encoding UTF-16 wide.csv
	assert_table 'a|b' $'\xc3\xa9|1'
	pipeline 'head -c 9 wide.csv | csv-to-tsv --encoding UTF-16'
	assert_trouble 'ends inside a UTF-16 character'
}

@test "csv-to-tsv --encoding converts a file of many blocks" {
	seq 200000 >numbers.csv
	iconv -t UTF-16 numbers.csv | csv-to-tsv --encoding UTF-16 | cmp - numbers.csv
}

@test "csv-to-tsv matches the columns of several files by name" {
	run -0 csv-to-tsv <(printf 'a,b\n1,2\n') <(printf 'c;A\n3;4\n')
	assert_table 'a|b|c' '1|2|' '4||3'
}

@test "csv-to-tsv names the line and the cause of bad input" {
	convert 'a,b\n"1\n1",2\n3\n'
	assert_trouble 'in.csv:4: the row that starts with "3" has 1 cell'
	convert 'a,b\n1,"2\n3,4\n'
	assert_trouble 'in.csv:2: a quote is never closed'
	convert 'a,b\n"1"x,2\n"3",4\n'
	assert_trouble 'in.csv:2: "x,2" follows a closing quote'
	convert 'a,a\n'
	assert_trouble 'in.csv:1: two columns are named "a"'
	convert ''
	assert_trouble 'the file is empty'
	convert 'PK\3\4rest'
	assert_trouble 'workbook'
}

@test "csv-to-tsv refuses too many columns" {
	pipeline "seq 100000 | paste -sd';' | csv-to-tsv"
	assert_trouble 'more than 10000 columns'
}

@test "csv-to-tsv passes on a failure line" {
	convert 'a,b\n1,2\n\\! upstream: it broke\n'
	assert_failure 2
	assert_table 'a|b' '1|2' '\! upstream: it broke'
}

@test "csv-to-tsv blames decimal commas where they could explain a wide row" {
	for rows in 'x,1,5,2\n' 'x,1,2\ny,-1.204,5,2,25\n'; do
		convert "name,time,size\n$rows"
		assert_trouble 'if its numbers have decimal commas'
	done
	convert 'name,time\nx,1\ny,z,2\n'
	assert_failure 2
	refute_output --partial decimal
}

@test "csv-to-tsv finds the header below a title when every cell is quoted" {
	run -0 --separate-stderr csv-to-tsv <<<$'"March";""\n"";""\n"name";"time_ms"\n"parse";"12"'
	assert_table 'name|time_ms' 'parse|12'
}
