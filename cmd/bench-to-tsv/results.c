#include "cmd/bench-to-tsv/results.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "common/base/text.h"
#include "common/io/lines.h"

static struct results {
	const struct input *input;
	ARRAY(struct benchmark *) benchmarks;
	uint32_t launch;        /* of the next samples */
	size_t run_start;       /* the first benchmark of the current run */
	struct intern run_keys; /* the names and jobs of the benchmarks from there on */
	size_t mentions;
	MAP(struct benchmark *) marked;
	struct buf text, key;
	struct arena arena;
} results;

void results_start(void)
{
	results = (struct results){ 0 };
	measures_start();
}

void results_start_file(const struct input *in)
{
	results.input = in;
}

const struct input *results_input(void)
{
	return results.input;
}

benchmark_list all_benchmarks(void)
{
	return (benchmark_list){ results.benchmarks.at, results.benchmarks.len };
}

benchmark_list current_run(void)
{
	size_t count = results.benchmarks.len - results.run_start;

	return (benchmark_list){ count > 0 ? results.benchmarks.at + results.run_start : NULL,
				 count };
}

size_t count_mentions(void)
{
	return results.mentions;
}

struct view results_keep(struct view text)
{
	return arena_copy(&results.arena, text);
}

struct view results_format(const char *format, ...)
{
	va_list arguments;
	char *text;

	va_start(arguments, format);
	if (vasprintf(&text, format, arguments) < 0)
		die("out of memory");
	va_end(arguments);
	buf_set(&results.text, view_of(text));
	free(text);
	return view_of(buf_str(&results.text));
}

struct view results_take(struct buf *text)
{
	buf_free(&results.text);
	results.text = *text;
	*text = (struct buf){ 0 };
	return (struct view){ buf_str(&results.text), results.text.len };
}

/* Leaves it in results.key. */
static struct view key_of(struct view name, struct view job)
{
	buf_set(&results.key, KEY_OF(name.len));
	buf_add(&results.key, name);
	buf_add(&results.key, job);
	return buf_view(&results.key);
}

struct benchmark *find_benchmark(struct view name, struct view job)
{
	size_t place = intern_find(&results.run_keys, key_of(name, job));

	return place == NOT_FOUND ? NULL : results.benchmarks.at[results.run_start + place];
}

struct benchmark *add_benchmark(struct view name, struct view job)
{
	struct benchmark *first = find_benchmark(name, job);
	struct benchmark *benchmark = arena_allocate(&results.arena, sizeof *benchmark);
	struct buf text = { 0 };

	if (name.len == 0)
		die_at_line(results.input, "a benchmark has no name");
	buf_add(&text, name);
	while (find_benchmark(buf_view(&text), job)) {
		text.len = name.len;
		buf_printf(&text, " #%zu", ++first->namesakes + 1);
	}
	benchmark->name = results_keep(buf_view(&text));
	benchmark->original = first ? first : benchmark;
	benchmark->job = results_keep(job);
	ARRAY_PUSH(results.benchmarks, benchmark);
	results.mentions++;
	intern_add(&results.run_keys, key_of(benchmark->name, job));
	buf_free(&text);
	return benchmark;
}

struct benchmark *get_benchmark(struct view name, struct view job)
{
	struct benchmark *benchmark = find_benchmark(name, job);

	return benchmark ? benchmark : add_benchmark(name, job);
}

struct benchmark **marked_benchmark(struct view mark)
{
	results.mentions++;
	return MAP_ADD(results.marked, mark, NULL);
}

struct benchmark *identify_benchmark(struct view name, struct view job, struct view detail)
{
	struct benchmark **benchmark;

	key_of(name, job);
	buf_add(&results.key, detail);
	buf_add(&results.key, KEY_OF(detail.len));
	buf_add(&results.key, KEY_OF(results.run_start));
	benchmark = marked_benchmark(buf_view(&results.key));
	if (!*benchmark)
		*benchmark = add_benchmark(name, job);
	return *benchmark;
}

void end_interval(void)
{
	results.run_start = results.benchmarks.len;
	intern_free(&results.run_keys);
}

void end_run(void)
{
	results.launch++;
	end_interval();
}

void set_outcome(struct benchmark *benchmark, enum status status, struct view message)
{
	if (status <= benchmark->status)
		return;
	benchmark->status = status;
	benchmark->message = results_keep(message);
}

void fail_benchmark(struct benchmark *benchmark, struct view message)
{
	set_outcome(benchmark, STATUS_FAIL, message.len > 0 ? message : VIEW("it failed"));
}

void fail_file(struct view message)
{
	fail_benchmark(get_benchmark(view_of(results.input->name), VIEW("")), message);
}

struct sample *add_sample(struct benchmark *benchmark)
{
	struct sample *sample = arena_allocate(&results.arena, sizeof *sample);

	sample->launch = results.launch;
	sample->fork = benchmark->fork;
	if (benchmark->first)
		benchmark->last->next = sample;
	else
		benchmark->first = sample;
	benchmark->last = sample;
	return sample;
}

struct sample *add_timing(struct benchmark *benchmark, double time_ns)
{
	struct sample *sample = add_sample(benchmark);

	if (!isfinite(time_ns) || time_ns < 0)
		die("%s: a time of %s is absent, negative or not finite", results.input->name,
		    quoted(benchmark->name));
	set_value(sample, time_measure(), time_ns);
	return sample;
}

struct sample *add_rounded_timing(struct benchmark *benchmark, double time_ns)
{
	if (time_ns == 0)
		set_outcome(benchmark, STATUS_ERROR,
			    VIEW("its time is rounded to 0 here; use a smaller unit, or the JSON"));
	return add_timing(benchmark, time_ns);
}

struct value *set_value(struct sample *sample, struct measure *measure, double real)
{
	struct value *value = arena_allocate(&results.arena, sizeof *value);

	measure_used(measure);
	*value = (struct value){ .next = sample->values, .measure = measure, .real = real };
	sample->values = value;
	return value;
}

struct value *set_own(struct sample *sample, const char *column, double real)
{
	return set_value(sample, own_measure(column), real);
}

void set_counter(struct sample *sample, struct view name, double real)
{
	set_value(sample, counter_measure(name, name), real);
}

struct value *find_value(const struct sample *sample, struct measure *measure)
{
	struct value *value = sample->values;

	while (value && value->measure != measure)
		value = value->next;
	return value;
}
