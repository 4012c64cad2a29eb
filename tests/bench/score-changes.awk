# Reads the benchmark and commit of each change found in the output of histories.awk, and prints
# the percentages of series in which the step was placed within 2 commits, and that have another.
# Set with -v: cases, step.
BEGIN { FS = "\t" }

$2 ~ /^[0-9]+$/ {
	off = $2 - substr($1, index($1, "@") + 1)
	if (step != 0 && off >= -2 && off <= 2)
		found += !has_step[$1]++
	else
		false_steps += !has_false_step[$1]++
}

END { printf "%.1f %.1f\n", 100 * found / cases, 100 * false_steps / cases }
