/* The parser of `perf script` text. Its cache of headings must never change a reading. */
#include "common/profile/perf_heading_cache.h"
#include "common/profile/perf_script.h"
#include "tests/fuzz/harness.h"

static bool are_alike(const struct heading *a, const struct heading *b)
{
	return view_equal(a->comm, b->comm) && view_equal(a->pid, b->pid) &&
	       view_equal(a->tid, b->tid) && view_equal(a->cpu, b->cpu) &&
	       view_equal(a->time, b->time) && view_equal(a->period, b->period) &&
	       view_equal(a->event, b->event) && view_equal(a->rest, b->rest);
}

static void check_cache(struct view text)
{
	heading_cache cache = { 0 };
	struct layouts layouts;

	memset(layouts.seen, true, sizeof layouts.seen);
	for (struct view line; view_split(&text, '\n', &line);) {
		struct heading cached, parsed;
		bool is_heading = heading_parse(line, &layouts, &parsed);

		if (heading_cache_parse(&cache, line, &layouts, &cached) != is_heading ||
		    (is_heading && !are_alike(&cached, &parsed)))
			abort();
	}
	heading_cache_free(&cache);
}

static void name_frames(void *receiver, const struct perf_sample *sample)
{
	(void)receiver;
	perf_sample_frames(sample);
}

void fuzz_one(struct input *in)
{
	struct view text = input_peek(in, 1 << 20);
	struct script_options options = {
		.partial = text.len % 4 != 0,
		.style = { .addresses = text.len % 3 == 0, .source_lines = text.len % 5 != 0 },
	};
	struct script script = { options, .deliver = name_frames };

	check_cache(text);
	script_read(&script, in);
	script_end_sample(&script);
	script_free(&script);
}
