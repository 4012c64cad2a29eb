/* Google Benchmark's JSON. */
#include "cmd/bench-to-tsv/formats.h"
#include "cmd/bench-to-tsv/google.h"

/* What is put before a counter's key where it repeats a field's. */
#define COUNTER_MARK "counter "

static const char FIELDS[] = "name family_index per_family_instance_index run_name run_type "
			     "repetitions repetition_index "
			     "threads aggregate_name iterations real_time cpu_time time_unit";

/* A counter's name may differ from a field's only in its case. */
static size_t field_number(struct view name)
{
	size_t place = view_place_among(name, FIELDS);

	return place != NOT_FOUND && view_equal(name, word_at(FIELDS, place)) ? place : NOT_FOUND;
}

static struct view string_at(struct view text, size_t start)
{
	size_t end = start;

	while (end < text.len && text.at[end] != '"')
		end += text.at[end] == '\\' ? 2 : 1;
	return view_after(view_first(text, end), start);
}

/* Counters follow the fields in the same object, and json-c keeps only the last of a key. */
static void mark_repeated_fields(struct reader *reader)
{
	struct view text = reader->json_text;
	uint64_t line = reader->input->line;
	struct buf marked = { 0 };
	size_t copied = 0;
	uint32_t seen = 0;

	for (size_t i = 0; i < text.len; i++) {
		if (text.at[i] == '{' || text.at[i] == '}')
			seen = 0;
		if (text.at[i] != '"')
			continue;

		struct view string = string_at(text, i + 1);
		size_t field = field_number(string);

		if (field != NOT_FOUND &&
		    view_starts_with(view_after(text, i + string.len + 2), ":")) {
			if (seen & 1U << field) {
				buf_add(&marked, view_after(view_first(text, i + 1), copied));
				buf_add_str(&marked, COUNTER_MARK);
				copied = i + 1;
			}
			seen |= 1U << field;
		}
		i += string.len + 1;
	}
	if (copied > 0) {
		buf_add(&marked, view_after(text, copied));
		text = buf_view(&marked);
		parse_json(reader, &text);
		reader->input->line = line;
	}
	buf_free(&marked);
}

static void add_counters(struct sample *sample, struct json object)
{
	FOR_MEMBERS (member, object) {
		struct view name = view_of(member.key), field = name;

		if (!json_is_number(member) || field_number(name) != NOT_FOUND)
			continue;
		if (view_take(&field, COUNTER_MARK) && field_number(field) != NOT_FOUND)
			name = field;
		add_google_counter(sample, name, json_real(member));
	}
}

/* A counter may have the same name. */
static bool is_true(struct json object, const char *key)
{
	json_object *member = json_member(object, key).value;

	return json_object_is_type(member, json_type_boolean) && json_object_get_boolean(member);
}

static bool is_complexity(struct json object)
{
	return !json_has(object, "real_time") &&
	       (json_has(object, "big_o") || json_has(object, "rms"));
}

static struct google_run read_run(struct reader *reader, struct json object)
{
	struct view name = member_text(object, "run_name");
	struct google_run run = {
		.name = results_keep(name.len > 0 ? name : member_text(object, "name")),
		.iterations = member_real(object, "iterations"),
		.family = { member_real(object, "family_index"),
			    member_real(object, "per_family_instance_index") },
	};
	double scale = google_scale(member_text(object, "time_unit"));

	if (run.name.len == 0)
		die("%s: a benchmark has no name", reader->input->name);
	if (is_true(object, "error_occurred") || is_true(object, "skipped")) {
		run.status = is_true(object, "skipped") ? STATUS_SKIP : STATUS_FAIL;
		run.message = member_text(object, run.status == STATUS_SKIP ? "skip_message"
									    : "error_message");
		return run;
	}
	if (view_is(member_text(object, "run_type"), "aggregate"))
		run.aggregate = member_text(object, "aggregate_name");
	run.time_ns = member_real(object, "real_time") * scale;
	set_own(&run.others, "cpu_time_ns", member_real(object, "cpu_time") * scale);
	add_counters(&run.others, object);
	return run;
}

/* Before version 1.5, only their names marked the aggregates. */
void read_google_json(struct reader *reader)
{
	google_runs runs = { 0 };
	bool is_marked = false;

	mark_repeated_fields(reader);
	FOR_ITEMS (object, json_member(reader->document, "benchmarks")) {
		is_marked |= json_has(object, "run_type");
		if (!is_complexity(object))
			ARRAY_PUSH(runs, read_run(reader, object));
	}
	if (!is_marked)
		infer_from_names(&runs);
	add_google_runs(&runs);
}
