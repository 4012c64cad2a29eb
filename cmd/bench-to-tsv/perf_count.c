/*
 * The grammar is that of tools/perf/util/stat-display.c. perf quotes nothing and prints numbers by
 * locale, so that its CSV and JSON are often neither. Patterns therefore read all three forms.
 */
#include "cmd/bench-to-tsv/perf_count.h"

#include <math.h>

// clang-format off
#define SEP    "[,;|\\t]"
#define STAMP  "(?<stamp>\\d+\\.\\d{9})"
#define ABSENT "<not (?:counted|supported)>"
#define EVENT  "\\d*+[A-Za-z_]"

/* CPU3, or S0-D0-C3 and its number of CPUs, or THREAD-TID. */
#define PART(separator) \
	"(?|(?<part>CPU\\d+)" \
	"|(?<part>[SN]\\d+(?:-[A-Z]+\\d+)*)" separator "\\d+" \
	"|(?<part>\\S.{0,63}?-\\d+))" separator

/* 1,234.56 msec task-clock  # 0.995 CPUs utilized  ( +- 0.10% ) */
static const char PLAIN[] =
	"^ *+(?:" STAMP " ++)?"
	"(?:" PART(" ++") ")??"
	"(?<value>" ABSENT "|\\d++(?:[.,'\\x{2019}\\h]\\d++)*+)"
	"(?: (?<unit>[A-Za-z]++))?"
	" ++(?<event>" EVENT "\\S*+)(?: \\(msec\\))?"
	"(?: ++(?<cgroup>[^\\s#(\\[]\\S*+))?"
	" *+(?:[#(\\[]|$)";

/* 1234.56,msec,task-clock,0.10%,1234560000,100.00,0.995,CPUs utilized */
static const char CSV[] =
	"^ *+(?:(?:" STAMP "|summary)" SEP ")?"
	"(?:" PART(SEP) ")??"
	"(?<value>" ABSENT "|\\d++(?:[.,]\\d++)?)"
	SEP "(?<unit>[A-Za-z]*+)"
	SEP "(?<event>" EVENT "[^,;|\\t/]*+(?:/[^/]*+/\\w*+)?)" /* pmu/a=1,b=2/ has commas */
	"(?:" SEP "(?<cgroup>[^,;|\\t]*+))??"
	"(?:" SEP "\\d++[.,]\\d++%)?"                           /* the variance */
	SEP "\\d++" SEP "\\d++[.,]\\d\\d(?:" SEP "|$)";         /* time and share running */

/* {"counter-value" : "1234.560000", "unit" : "msec", "event" : "task-clock", ...} */
static const char JSON[] =
	"^\\{(?:\"interval\" ?: ?" STAMP ", ?)?"
	"(?:\"\\w+\" ?: ?\"(?<part>.{1,80}?)\",? ?(?:\"[\\w-]+\" ?: ?\\d+, ?)?)??"
	"\"counter-value\" ?: ?\"(?<value>[^\"]++)\""
	", ?\"unit\" ?: ?\"(?<unit>[^\"]*+)\""
	", ?\"event\" ?: ?\"(?<event>[^\"]++)\""
	"(?:, ?\"cgroup\" ?: ?\"(?<cgroup>[^\"]*+)\")?"
	".*\\} *$";

/* Marks of a count that outlast damage to the rest of its line. */
static const char REMAINS[] =
	"^\\{.*\"counter-value\""
	"|^(?!.*" SEP "{3}).*" SEP "[ \"]*+(?:msec|100[.,]00)[ \"]*+" SEP;

/* How a count starts, for lines that were cut. */
static const char BEGINNING[] =
	"^\\{\"interval\"(?!.*\\} *$)"
	"|^ *(?:[\\d.]++" SEP ")?(?:[\\d.]++|" ABSENT ")" SEP "(?:msec|ns|)" SEP EVENT;
static const char PLAIN_BEGINNING[] = "^ *\\d[\\d.,]* +[A-Za-z]";
// clang-format on

bool looks_like_perf_record(struct reader *reader)
{
	return line_matches(reader, CSV) || line_matches(reader, REMAINS);
}

static bool matches_count(struct reader *reader, bool in_report)
{
	if (line_matches(reader, JSON) || line_matches(reader, CSV))
		return true;
	if (line_matches(reader, PLAIN))
		return in_report || captured("stamp").len > 0;
	if (line_matches(reader, REMAINS) || line_matches(reader, BEGINNING) ||
	    (in_report && line_matches(reader, PLAIN_BEGINNING)))
		refuse_line(reader, "a count as perf stat prints it");
	return false;
}

bool read_perf_count(struct reader *reader, bool in_report, struct perf_count *count)
{
	struct view value;

	if (!matches_count(reader, in_report))
		return false;
	*count = (struct perf_count){
		.stamp = captured("stamp").len > 0 ? captured_real("stamp") : 0,
		.part = captured("part"),
		.cgroup = captured("cgroup"),
		.event = captured("event"),
		.unit = captured("unit"),
		.value = NAN,
	};
	value = captured("value"); /* with 0, 2 or 6 decimals */
	if (!view_starts_with(value, "<not") && !parse_any_locale(value, &count->value))
		die_at_line(reader->input, "%s is not a count", quoted(value));
	return true;
}
