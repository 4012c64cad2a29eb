# tsv-sort against GNU sort, and tsv-lookup against DuckDB, each on all cores.

# rows COUNT NAMES: the names come in a scattered order.
rows() {
	mawk -v count="$1" -v names="$2" 'BEGIN {
		srand(1)
		print "name\ttime_ns\trow"
		for (i = 0; i < count; i++)
			printf "Suite.Case%d\t%.2f\t%d\n", rand() * names, rand() * 100000, i
	}'
}

# budgets COUNT
budgets() {
	mawk -v count="$1" 'BEGIN {
		print "name\tbudget_ns\towner"
		for (i = 0; i < count; i++)
			printf "Suite.Case%d\t%d\tteam%d\n", i, i * 7919 % 100000, i % 17
	}'
}

# gnu_sort KEY is stable, and has room for all of its input.
gnu_sort() {
	head -n 1 rows.tsv
	sort --stable --buffer-size 2G --field-separator $'\t' --key "$1" body.tsv
}

# DuckDB takes every cell as text, which spares it the numbers, and it need not keep the order.
duck_lookup() {
	duckdb -c "SET preserve_insertion_order = false; COPY (FROM read_csv('rows.tsv', all_varchar = true) a
		LEFT JOIN read_csv('$1', all_varchar = true) b USING (name)) TO '/dev/stdout' (DELIMITER '\t', HEADER)"
}

export -f rows budgets gnu_sort duck_lookup

input rows.tsv 'rows 3000000 500000'
input tenth.tsv 'head -n 300001 rows.tsv'
input body.tsv 'tail -n +2 rows.tsv'

for order in 'time_ns 2,2n' 'name 1,1'; do
	ours="tsv-sort ${order% *} rows.tsv"
	theirs="gnu_sort ${order#* }"
	same_answer "tsv-sort ${order% *}" "$ours" "$theirs"
	RUNS=3 race "tsv-sort, 3 M rows by ${order% *}" 'GNU sort' 1 "$ours" "$theirs"
done
RUNS=3 scaling 'tsv-sort, 3 M rows' 'tsv-sort name tenth.tsv' 'tsv-sort name rows.tsv'
memory 'tsv-sort, 3 M rows under a limit of 64 MiB' 67 'PERFPIPE_MEMORY_MIB=64 tsv-sort name rows.tsv'

for count in 1000 500000; do
	input "budgets-$count.tsv" "budgets $count"
	ours="tsv-lookup --key name budgets-$count.tsv rows.tsv"
	theirs="duck_lookup budgets-$count.tsv"
	same_answer "tsv-lookup in $count" "$ours | sort" "$theirs | sort"
	RUNS=3 race "tsv-lookup, 3 M rows in a table of $count" DuckDB 1 "$ours" "$theirs"
done
input budgets-50000.tsv 'budgets 50000'
RUNS=3 scaling 'tsv-lookup, 3 M rows in a table of 500000' \
	'tsv-lookup --key name budgets-50000.tsv tenth.tsv' 'tsv-lookup --key name budgets-500000.tsv rows.tsv'
limit 'piping the 3 M rows' 'cat rows.tsv'
