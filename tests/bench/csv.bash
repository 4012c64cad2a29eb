# csv-to-tsv against qsv: on plain rows, and on rows that each have a quoted method name.

# rows COUNT NAME prints a table of JIT results. NAME is a format for the row's number.
rows() {
	awk -v count="$1" -v name="$2" 'BEGIN {
		srand(1)
		print "context,method,tier,result,base_bytes,diff_bytes,base_count,diff_count,score"
		for (i = 1; i <= count; i++) {
			size = int(rand() * 5000)
			printf "%d," name ",%s,Success,%d,%d,%d,%d,%.2f\n", i, i % 977,
				i % 3 ? "FullOpts" : "Tier0", size, size + i % 5, size * 997, size * 991, size * 1.25
		}
	}'
}
export -f rows

input plain.csv "rows 1000000 'System.Text.Parser:Read%d(int):this'"
input quoted.csv "rows 1000000 '\"System.Text.Parser:Read%d(int,byref):this\"'"
input tenth.csv 'head -n 100001 plain.csv'

for kind in plain quoted; do
	ours="csv-to-tsv $kind.csv"
	theirs="qsv fmt --out-delimiter '\t' $kind.csv"
	same_answer "$kind CSV" "$ours" "$theirs"
	race "1 M rows of $kind CSV to TSV" qsv 1 "$ours" "$theirs"
done
limit 'reading the quoted CSV' 'cat quoted.csv >/dev/null'
scaling 'csv-to-tsv' 'csv-to-tsv tenth.csv' 'csv-to-tsv plain.csv'
