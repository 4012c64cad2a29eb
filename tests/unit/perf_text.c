/* What no output shows: that the threads which share a large perf text really read it. */
#include "common/profile/perf_text.h"

#include "tests/unit/unit.h"

enum { SAMPLES = 40000 };

struct tally {
	size_t in_order, by_threads, receivers;
};

struct receiver {
	size_t *total, added;
};

static void *start(void *context, struct output *out)
{
	struct tally *tally = context;
	struct receiver *receiver = allocate(1, sizeof *receiver);

	(void)out;
	receiver->total = tally->receivers++ > 0 ? &tally->by_threads : &tally->in_order;
	return receiver;
}

static void add(void *receiver, const struct perf_sample *sample)
{
	(void)sample;
	((struct receiver *)receiver)->added++;
}

static void commit(void *context)
{
	struct receiver *receiver = context;

	*receiver->total += receiver->added;
	receiver->added = 0;
}

static struct tally read_samples(const char *sample)
{
	struct tally tally = { 0 };
	struct buf text = { 0 };

	for (size_t i = 0; i < SAMPLES; i++)
		buf_add_str(&text, sample);

	struct input *in = input_from_memory(buf_view(&text), "text");

	in->file_size = text.len;
	setenv("PERFPIPE_THREADS", "2", 1);
	assert_int_equal(read_perf_text(in, &(struct script_options){ 0 },
					(struct sample_sink){ &tally, start, add, commit, free }),
			 SAMPLES);
	assert_int_equal(tally.in_order + tally.by_threads, SAMPLES);
	input_close(in);
	buf_free(&text);
	return tally;
}

static void threads_read_most_samples(void **state)
{
	(void)state;
	assert_in_range(read_samples("app  4114 [006]  5000.000000:     785969 cycles: \n"
				     "\t           16750 work+0x14 (/app)\n"
				     "\t           271ca main+0x7a (/app)\n\n")
				.by_threads,
			SAMPLES * 3 / 4, SAMPLES);
}

static void text_without_sure_headings_is_read_in_order(void **state)
{
	(void)state;
	assert_int_equal(
		read_samples("app cycles: \n\t           16750 work+0x14 (/app)\n\n").in_order,
		SAMPLES);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(threads_read_most_samples),
		cmocka_unit_test(text_without_sure_headings_is_read_in_order),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
