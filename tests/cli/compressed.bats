# Compressed input as other tools write it. Every program reads through the same code.
load ../helpers

@test "zstd --long=31 is read, unless the memory limit refuses its window" {
	table n 1 2 | zstd -q --long=31 >long.zst
	run -0 tsv-where n=2 long.zst
	assert_table n 2
	PERFPIPE_MEMORY_MIB=1024 run --separate-stderr tsv-where n=2 long.zst
	assert_trouble 'the zstd window is too large: it may take half the memory that PERFPIPE_MEMORY_MIB allows'
}

@test "zstd may start with any skippable frame, and text with the same first bytes is text" {
	for first in P W _; do
		run -0 tsv-where n=2 <(printf '%s*M\x18\3\0\0\0abc' $first && table n 1 2 | zstd)
		assert_table n 2
	done
	run -0 tsv-where 'W*M=2' <(table 'W*M' 1 2)
	assert_table 'W*M' 2
}

@test "gzip may be padded with zeros, but not with anything else" {
	{ table n 1 | gzip && head -c 7 /dev/zero && table 2 | gzip && head -c 200000 /dev/zero; } >padded.gz
	run -0 tsv-where 'n>0' padded.gz
	assert_table n 1 2
	run --separate-stderr tsv-where 'n>0' <(cat padded.gz && echo more)
	assert_trouble 'bad gzip data'
}
