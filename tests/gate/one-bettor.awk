# The rule with one bettor who stakes half, as a yardstick for job-gate's three. It reads a suite of
# resample.awk and prints each case's verdict and rounds.
function gain(lead) {
	lead /= unit
	return log(1 + (lead > 1 ? 1 : lead < -1 ? -1 : lead) / 2)
}

BEGIN { unit = log(1.05); low = log(1.02); high = log(1.1); bar = log(20 / 0.05); OFS = "\t" }
NR == 1 || $1 == decided { next }
$2 == "base" { base = $4; if ($3 == 1) above = below = worse = better = under = 0; next }
{
	d = log($4 / base)
	above += d > unit; below += d < -unit
	worse += gain(d - low); better += gain(-d - low); under += gain(high - d)
	if (worse >= bar && 2 * above > $3) verdict = "regression"
	else if (better >= bar && 2 * below > $3) verdict = "improvement"
	else if (under >= log(20) && ($3 == 200 || 2 * above < $3 && 2 * below < $3)) verdict = "same"
	else if ($3 == 200) verdict = "inconclusive"
	else next
	print verdict, $3
	decided = $1
}
