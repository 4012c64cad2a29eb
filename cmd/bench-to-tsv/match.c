#include "cmd/bench-to-tsv/match.h"

#include "cmd/bench-to-tsv/results.h"
#include "common/base/local_number.h"
#include "common/base/text.h"
#include "common/io/lines.h"
#include "common/io/pattern.h"

struct compiled {
	const char *regex;
	struct pattern *pattern;
};

static struct matcher {
	ARRAY(struct compiled) compiled;
	struct pattern *matched;
	struct view subject;
} matcher;

static struct pattern *compile_once(const char *regex)
{
	FOR_EACH (known, matcher.compiled)
		if (known->regex == regex)
			return known->pattern;
	ARRAY_PUSH(matcher.compiled,
		   (struct compiled){ regex, pattern_compile(view_of(regex), 0) });
	return ARRAY_END(matcher.compiled)[-1].pattern;
}

bool text_matches(struct view text, const char *regex)
{
	struct pattern *pattern = compile_once(regex);

	text = utf8_first(text, LONGEST_SUBJECT);
	if (!pattern_matches(pattern, text))
		return false;
	matcher.matched = pattern;
	matcher.subject = text;
	return true;
}

struct view captured(const char *name)
{
	int group = pcre2_substring_number_from_name(matcher.matched->code, (PCRE2_SPTR)name);

	return group < 0 ? VIEW("")
			 : pattern_group(matcher.matched, matcher.subject, (size_t)group);
}

struct view kept(const char *name)
{
	return results_keep(captured(name));
}

double captured_real(const char *name)
{
	struct view text = captured(name);
	struct number value;

	if (!parse_local_number(text, view_find(text, ",") ? ',' : '.', &value))
		die_at_line(results_input(), "%s is not a number", quoted(text));
	return value.real;
}

double captured_time(const char *number, const char *unit)
{
	return captured_real(number) * nanoseconds_in(captured(unit));
}

void forget_patterns(void)
{
	FOR_EACH (known, matcher.compiled)
		pattern_free(known->pattern);
	matcher = (struct matcher){ 0 };
}
