load ../helpers

# gives EXPRESSION RESULT...
gives() {
	table 'big|half|zero|none|two words' '9007199254740993|0.5|0||7' >in.tsv
	while (($# > 0)); do
		run -0 tsv-calc "x=$1" in.tsv
		assert_equal "$1 = $(cells x)" "$1 = $2"
		shift 2
	done
}

@test "tsv-calc binds operators as mathematics does" {
	gives '1+2*3' 7 ' ( 1 + 2 ) * 3 ' 9 '8-2-1' 5 '8/2/2' 2 '-2^2' -4 '2^3^2' 512 '2^-1' 0.5 '7%4*2' 6 \
		'1e-3+1E+1-.5' 9.501 '1--half' 1.5 '{two words}/2' 3.5 '3MiB/1KiB' 3072 '-zero*half' 0 '-7%4' -3
}

@test "tsv-calc keeps integers exact" {
	gives big+2 9007199254740995 'big*1e3' 9007199254740993000 'big*6/3' 18014398509481986 big%10 3 \
		'big^2' 81129638414606699710187514626049 'max(1,big,big-1)' 9007199254740993 'abs(-big)' 9007199254740993 \
		'floor(big)+ceil(half)' 9007199254740994 'round(big,-1)' 9007199254740990 'round(big,2)' 9007199254740993
}

@test "tsv-calc has functions" {
	gives 'round(2.5)' 3 'round(-2.5)' -3 'round(2/3,2)' 0.67 'round(-1250,-2)' -1300 'round(1249.9,-2)' 1200 \
		'floor(-half)' -1 'min(3,half,2)' 0.5 'sqrt(16)' 4 'log(exp(2))' 2 'log2(8)+log10(100)' 5
}

@test "tsv-calc gives an empty cell where there is no result" {
	gives 1/zero '' zero/zero '' half/zero '' 1%zero '' none+1 '' 'none^0' '' 'max(none,1)' '' 'sqrt(-1)' '' \
		'log(zero)' '' '10^400' '' '1/(1/zero)' '' 'zero^-1' ''
}

@test "tsv-calc uses earlier columns, and passes every row on" {
	run -0 tsv-calc a=n+1 b=a*a <(table 'status|message|n' 'pass||2.0' 'timeout|x\ty|')
	assert_table 'status|message|n|a|b' 'pass||2.0|3|9' 'timeout|x\ty|||'
}

@test "tsv-calc names what is wrong with an expression" {
	table 'n|word' '1|n/a' >in.tsv
	while IFS='|' read -r formula cause; do
		run --separate-stderr tsv-calc "$formula" in.tsv
		assert_trouble "$cause"
	done <<-END
		x=m|no column "m"
		x=x|no column "x"
		n=1|already has a column "n"
		=1|needs a name
		x=|expected a column or a number at the end
		x=n n|expected one of + - * / % ^ at "n"
		x=(n|expected ")" at the end
		x={n|expected "}"
		x=abs(n,1)|expected ")" at ",1)"
		x=min(n)|expected a comma
		x=sum(n)|no function "sum"
		x=5ms|"5ms" is not a number
		x=$(printf '(%.0s' {1..300})|deeper than the limit
		x=word|in.tsv:2: word: "n/a" is not a number
		in.tsv|give NAME=EXPRESSION
	END
}

@test "tsv-calc rounds the decimal number, not its binary neighbour" {
	run -0 tsv-calc 'r=round(x, 2)' 'f=floor(x*100)' 'c=ceil(x*100)' < <(table x 1.005 -1.005 1.0049999999 0.29 1.1)
	assert_cells 'r f c' '1.01|100|101' '-1.01|-101|-100' '1|100|101' '0.29|29|29' '1.1|110|110'
}
