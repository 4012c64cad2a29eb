/* The history of github-action-benchmark: `window.BENCHMARK_DATA = ` and then JSON. */
#include <math.h>

#include "cmd/tsv-store/tables.h"
#include "common/io/json.h"
#include "common/stream/result.h"

#define OPENING "window.BENCHMARK_DATA"

/* One run of one suite. */
struct entry {
	const char *suite;
	struct json json;
	double date;
};

static int compare_dates(const void *left, const void *right)
{
	const struct entry *a = left, *b = right;

	return ORDER(a->date, b->date);
}

/* Some tools choose the unit of a time anew in each run. NAN if it is no time. */
static double nanoseconds_per(struct view unit)
{
	struct view above = unit;
	struct number one;

	view_split(&unit, '/', &above);

	char *amount = text_printf("1%.*s", VIEW_ARGS(view_is(above, "sec") ? VIEW("s") : above));
	bool is_time = above.len > 0 && amount_in(UNIT_NS, view_of(amount), &one);

	free(amount);
	return is_time ? one.real : NAN;
}

static void put_entry(struct tsv_writer *out, const struct entry *entry)
{
	struct view tool = member_text(entry->json, "tool");

	FOR_ITEMS (bench, json_member(entry->json, "benches")) {
		struct view unit = member_text(bench, "unit");
		double value = member_real(bench, "value"), scale = nanoseconds_per(unit);
		bool is_higher = view_is(tool, "customBiggerIsBetter");

		scale = is_higher ? NAN : scale;
		tsv_put(out, member_text(json_member(entry->json, "commit"), "id"));
		tsv_put_str(out, entry->suite);
		tsv_put(out, member_text(bench, "name"));
		result_put(out, &(struct tally){ 0 }, STATUS_PASS, VIEW(""));
		tsv_put_real(out, value * scale);
		tsv_put_real(out, isnan(scale) ? value : NAN);
		tsv_put(out, isnan(scale) ? unit : VIEW(""));
		tsv_put_str(out, is_higher                                ? "value=higher"
				 : view_is(tool, "customSmallerIsBetter") ? "value=lower"
									  : "");
		tsv_end_row(out);
	}
}

bool convert_data_js(struct input *in, struct buf *table)
{
	static struct json document; /* the next call frees it, even if this one dies */

	if (!view_find(view_first(input_peek(in, 64), 64), OPENING))
		return false;

	struct view text = input_peek(in, JSON_MAX_BYTES + 1), opening;
	struct output held = output_held();
	ARRAY(struct entry) entries = { 0 };
	struct header header = { 0 };

	if (text.len > JSON_MAX_BYTES)
		die("%s: the file is larger than %d MiB", in->name, JSON_MAX_BYTES >> 20);
	view_split(&text, '=', &opening);
	in->line = 1;
	json_check_size(in, text);

	json_object_put(document.value);
	document.value = NULL;
	document = json_parse(in, &text);

	FOR_MEMBERS (suite, json_member(document, "entries"))
		FOR_ITEMS (run, suite)
			ARRAY_PUSH(entries, (struct entry){ suite.key, run,
							    fmax(member_real(run, "date"), 0) });
	ARRAY_SORT(entries, compare_dates);
	header_add_words(&header, "commit benchmark name status message time_ns value unit traits");

	struct tsv_writer out = tsv_start(&held, &header);

	for (size_t i = 0; i < entries.len; i++)
		put_entry(&out, &entries.at[i]);
	*table = held.buf;
	return true;
}
