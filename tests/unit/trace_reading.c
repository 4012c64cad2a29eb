/* The formats around the payloads: order, losses, stacks, versions and damage. */
#include "cmd/nettrace-to-tsv/convert.h"
#include "tests/unit/trace_builder.h"

/* Of an event that has no fields. */
static void start_plain_trace(int trace_version)
{
	start_trace(trace_version, 8);
	define_event("P", 1, 0, trace_version >= 6 ? "2:0" : "4:0");
}

static void add_plain_event(int thread, int sequence, int time_ms)
{
	add_event(
		(struct test_event){ .thread = thread, .sequence = sequence, .time_ms = time_ms });
}

static const char *finish(void)
{
	end_trace();
	return convert_trace();
}

static const char *finish_with_stacks(void)
{
	struct settings settings = default_settings();

	settings.stacks = true;
	end_trace();
	return convert_bytes(SIZE_MAX, settings);
}

static void threads_are_merged_by_time_and_ties_keep_their_order(void **state)
{
	(void)state;
	start_plain_trace(4);
	add_plain_event(1, 1, 10);
	add_plain_event(1, 2, 30);
	add_plain_event(2, 1, -5);
	add_plain_event(2, 2, 10);
	add_event((struct test_event){
		.thread = 3, .sequence = 1, .time_ms = 10, .is_oldest = true });
	assert_string_equal(finish(), "");
	assert_string_equal(column(TIME), "-5.000000 10.000000 10.000000 10.000000 30.000000");
	assert_string_equal(column(TID), "2 1 2 3 1");
}

static void netperf_has_metadata_and_stacks_among_its_events(void **state)
{
	(void)state;
	start_trace(3, 4);
	add_block(EVENTS, "(4 4:0 4:9 8:0 z:32 (4 4:1 w:P 4:5 w:E 8:0 4:0 4:4 4:1 4:8 w:n ) 4:0 ) "
			  "(4 4:1 4:9 8:3 z:32 (4 2:42 ) (4 4:0xB 4:0xA ) z:2 )");
	assert_string_equal(finish_with_stacks(), "");
	assert_contains(buf_str(&rows), "3.000000\t7\t9\t\tP\tE\t5\t0\t{\"n\":42}\t0xa;0xb\t\t\n");
}

static void plain_headers_are_read_whether_or_not_the_size_counts_padding(void **state)
{
	(void)state;
	start_plain_trace(4);
	add_block(EVENTS, "2:24 2:0 z:20 "
			  "(4 4:0x80000001 4:1 8:5 8:5 4:0 4:0 8:2 z:32 (4 1:1 ) ) z:3 "
			  "(4 4:1 4:2 8:5 8:5 4:0 4:0 8:3 z:32 (4 1:2 ) z:3 ) "
			  "(4 4:1 4:1 8:6 8:6 4:0 4:0 8:1 z:32 (4 1:3 ) )");
	assert_string_equal(finish(), "");
	assert_string_equal(column(PAYLOAD), "{\"hex\":\"03\"} {\"hex\":\"01\"} {\"hex\":\"02\"}");
}

static void a_stack_lasts_until_the_next_sequence_point(void **state)
{
	(void)state;
	start_plain_trace(4);
	add_block(STACKS, "4:1 4:1 (4 8:0xC 8:0xB 8:0xA )");
	add_event((struct test_event){ .thread = 1, .sequence = 1, .time_ms = 1, .stack = 1 });
	add_block(SEQUENCE_POINT, "8:1 4:0");
	add_block(STACKS, "4:1 4:1 (4 8:0xD )");
	add_event((struct test_event){ .thread = 1, .sequence = 2, .time_ms = 2, .stack = 1 });
	assert_string_equal(finish_with_stacks(), "");
	assert_string_equal(column(STACK), "0xa;0xb;0xc 0xd");
}

static void losses_show_in_gaps_and_in_sequence_points(void **state)
{
	(void)state;
	start_plain_trace(4);
	add_plain_event(1, 3, 1);
	add_plain_event(1, 8, 2);
	add_block(SEQUENCE_POINT, "8:3 4:2 8:1 4:18 8:2 4:100");
	assert_contains(finish(), "116 events were lost");
	assert_string_equal(column(PAYLOAD),
			    "{\"count\":2} {} {\"count\":4} {} {\"count\":10} {\"count\":100}");
	assert_null(strstr(buf_str(&rows), "TraceEnd"));
}

static void a_reused_thread_id_or_a_low_bound_is_no_loss(void **state)
{
	(void)state;
	start_plain_trace(4);
	add_plain_event(1, 1, 1);
	add_plain_event(1, 2, 2);
	add_block(SEQUENCE_POINT, "8:2 4:1 8:1 4:1");
	add_plain_event(1, 3, 3);
	add_plain_event(1, 1, 4);
	assert_string_equal(finish(), "");
}

static void version_6_has_processes_and_removes_threads(void **state)
{
	(void)state;
	start_plain_trace(6);
	add_block(THREADS, "(2 v:900 1:1 s:main 1:4 s:k s:v 1:2 v:20 1:3 v:21 1:99 z:5 )");
	add_plain_event(1, 1, 1);
	add_plain_event(900, 1, 2);
	add_block(REMOVED_THREADS, "v:900 v:1");
	add_plain_event(900, 1, 3);
	assert_contains(finish(), "refers to thread 900, which is not defined");
	assert_string_equal(column(PID), "7 20");
	assert_string_equal(column(TID), "1 21");
}

static void a_label_overrides_the_version(void **state)
{
	(void)state;
	start_trace(6, 8);
	define_event(RUNTIME, 13, 0, "2:0");
	add_block(LABELS, "4:1 4:2 1:0x81 z:16 1:5 s:k s:v 1:6 s:k v:3 1:0x8A 1:1");
	for (int i = 1; i <= 3; i++)
		add_event((struct test_event){ 1, i, .labels = i % 3, .payload = "4:5 2:6" });
	assert_string_equal(finish(), "");
	assert_string_equal(column(VERSION), "0 1 0");
	assert_string_equal(column(PAYLOAD),
			    "{\"Count\":5} {\"Count\":5,\"ClrInstanceID\":6} {\"Count\":5}");
}

static void a_named_label_overrides_the_version_too(void **state)
{
	(void)state;
	start_trace(6, 8);
	define_event(RUNTIME, 13, 0, "2:0");
	add_block(LABELS, "4:1 4:2 1:0x86 s:Version v:2 1:0x86 s:Version v:1");
	for (int i = 1; i <= 2; i++)
		add_event((struct test_event){ 1, i, .labels = i, .payload = "4:5 2:6" });
	assert_string_equal(finish(), "");
	assert_string_equal(column(VERSION), "1 1");
}

static void an_activity_lasts_until_a_header_gives_another(void **state)
{
	(void)state;
	start_trace(4, 8);
	define_event("P", 1, 0, "4:0 4:1 1:1 1:2");
	add_block(EVENTS, COMPRESSED "1:0x11 v:1 v:1 8:0xAB 8:1 1:0 v:1 1:0x10 v:1 z:16");
	assert_string_equal(finish(), "");
	assert_string_equal(column(ACTIVITY), "ab000000000000000100000000000000 "
					      "ab000000000000000100000000000000 ");
	assert_string_equal(column(OPCODE), "stop stop stop");
}

static void labels_give_the_activity_and_the_opcode(void **state)
{
	(void)state;
	start_plain_trace(6);
	add_block(LABELS, "4:1 4:1 1:1 8:0 8:0xC 1:0x87 1:1");
	add_event((struct test_event){ 1, 1, .labels = 1 });
	add_event((struct test_event){ 1, 2, .labels = 0 });
	assert_string_equal(finish(), "");
	assert_string_equal(column(ACTIVITY), "00000000000000000c00000000000000 ");
	assert_string_equal(column(OPCODE), "start ");
}

static void forgotten_metadata_may_be_defined_anew(void **state)
{
	(void)state;
	start_plain_trace(6);
	add_plain_event(1, 1, 1);
	add_block(SEQUENCE_POINT, "8:0 4:2 4:0");
	define_event("Q", 2, 0, "2:0");
	add_plain_event(1, 2, 2);
	add_block(SEQUENCE_POINT, "8:2 4:2 4:0");
	add_plain_event(1, 3, 3);
	assert_contains(finish(), "refers to metadata 1, which is not defined");
	assert_string_equal(column(PROVIDER), "P Q");
}

static void unknown_blocks_are_skipped(void **state)
{
	(void)state;
	for (int trace_version = 4; trace_version <= 6; trace_version++) {
		start_plain_trace(trace_version);
		if (trace_version == 6)
			add_block(200, "t:news");
		else
			add_object("NewBlock", "t:news");
		add_plain_event(1, 1, 1);
		assert_string_equal(finish(), "");
		assert_string_equal(column(EVENT), "E");
	}
}

static void a_newer_major_version_is_refused_by_name(void **state)
{
	(void)state;
	start_trace(7, 8);
	assert_contains(finish(), "NetTrace version 7 is not supported");
	assert_int_equal(rows.len, 0);
}

static void a_cut_at_any_byte_fails_after_the_whole_events(void **state)
{
	(void)state;
	for (int trace_version = 4; trace_version <= 6; trace_version += 2) {
		start_plain_trace(trace_version);
		add_block(EVENTS, COMPRESSED "1:0x87 v:1 v:0 v:1 v:0 v:1 v:1 v:1 1:1 1:0 v:1 1:2");

		size_t last_event_end = trace.len - (trace_version == 6 ? 0 : 1);

		end_trace();
		for (size_t size = strlen("Nettrace"); size < trace.len; size++) {
			const char *failure = convert_bytes(size, default_settings());
			const char *times = size >= last_event_end       ? "1.000000 2.000000"
					    : size >= last_event_end - 3 ? "1.000000"
									 : "";

			assert_contains(failure, words("byte %zu: the trace is cut short", size));
			assert_string_equal(column(TIME), times);
		}
	}
}

static void damage_is_reported_with_its_offset_after_the_events_before_it(void **state)
{
	(void)state;
	start_plain_trace(6);
	add_plain_event(1, 1, 1);

	size_t offset = trace.len + 4 + 20;

	add_block(EVENTS, COMPRESSED "1:0x81 v:1 v:0 v:0xFFFFFFFF");
	assert_contains(finish(), words("t: byte %zu: an event is malformed", offset));
	assert_string_equal(column(TIME), "1.000000");
}

/* Damage is returned and not thrown, so each step must stop by itself. */
static void any_wrong_byte_gives_rows_or_a_message(void **state)
{
	struct settings settings = default_settings();

	(void)state;
	settings.stacks = true;
	for (int trace_version = 4; trace_version <= 6; trace_version += 2) {
		start_trace(trace_version, 8);
		define_event("P", 1, 0,
			     trace_version == 6 ? "2:1 (2 s:x 1:19 1:8 )" : "4:1 4:8 w:x");
		add_block(STACKS, "4:1 4:1 (4 8:0xC )");
		if (trace_version == 6)
			add_block(LABELS, "4:1 4:1 1:7 1:1 1:0x8A 1:1");
		add_event((struct test_event){ 1, 1, .stack = 1, .labels = 1, .payload = "2:0" });
		add_block(SEQUENCE_POINT,
			  trace_version == 6 ? "8:1 4:0 4:1 v:1 v:1" : "8:1 4:1 8:1 4:1");
		end_trace();
		for (size_t i = 0; i < 8 * trace.len; i++) {
			((unsigned char *)trace.at)[i / 8] ^= (unsigned char)(1 << i % 8);

			const char *failure = convert_bytes(SIZE_MAX, settings);

			assert_int_equal(*failure == '\0',
					 strstr(buf_str(&rows), "TraceEnd") != NULL);
			((unsigned char *)trace.at)[i / 8] ^= (unsigned char)(1 << i % 8);
		}
	}
}

static void huge_counts_and_sizes_are_not_believed(void **state)
{
	(void)state;
	start_trace(6, 8);
	add_block(STACKS, "4:1 4:0xFFFFFFFF 4:0");
	assert_contains(finish_with_stacks(), "a stack is malformed");
	start_trace(6, 8);
	add_block(LABELS, "4:1 4:0xFFFFFFFF");
	assert_contains(finish(), "a label is malformed");
	start_trace(4, 8);
	add_block(SEQUENCE_POINT, "8:0 4:0xFFFFFFFF");
	assert_contains(finish(), "a thread's sequence number is malformed");
	start_trace(4, 8);
	add_object_type("EventBlock", 2);
	add("4:0x7FFFFFFF");
	assert_contains(finish(), "2147483647 bytes is over the limit, 16 MiB");
	start_trace(4, 8);
	define_event("P", 1, 0, "z:200000");
	assert_contains(finish(), "metadata is over the limit, 128 KiB");
}

static void nesting_has_a_limit(void **state)
{
	struct buf type = { 0 };

	(void)state;
	for (int i = 0; i < 64; i++)
		buf_add_str(&type, "1:19 ");
	start_trace(6, 8);
	define_event("P", 1, 0, words("2:1 (2 s:x %s 1:6 )", buf_str(&type)));
	assert_contains(finish(), "the nesting of fields is over the limit, 64");
	buf_free(&type);
}

static void a_header_that_makes_no_sense_is_refused(void **state)
{
	(void)state;
	start_trace(4, 3);
	assert_contains(finish(), "the pointer size is 3, not 4 or 8");
	trace.len = 0;
	version = 6;
	add("t:Nettrace 4:0 4:6 4:0");
	add_block(TRACE, START_TIME " 8:0 8:0 4:8 4:0");
	assert_contains(finish(), "the clock rate is not positive");
}

static void a_clock_of_any_rate_gives_nanoseconds(void **state)
{
	(void)state;
	trace.len = 0;
	version = 6;
	add("t:Nettrace 4:0 4:6 4:0");
	add_block(TRACE, START_TIME " 8:100 8:3 4:8 4:0");
	add_block(THREADS, "(2 v:1 )");
	define_event("P", 1, 0, "2:0");
	add_plain_event(1, 1, 101);
	assert_string_equal(finish(), "");
	assert_contains(buf_str(&rows), "\n333.333333\t\t\t0\tP\t");
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(threads_are_merged_by_time_and_ties_keep_their_order),
		cmocka_unit_test(netperf_has_metadata_and_stacks_among_its_events),
		cmocka_unit_test(plain_headers_are_read_whether_or_not_the_size_counts_padding),
		cmocka_unit_test(a_stack_lasts_until_the_next_sequence_point),
		cmocka_unit_test(losses_show_in_gaps_and_in_sequence_points),
		cmocka_unit_test(a_reused_thread_id_or_a_low_bound_is_no_loss),
		cmocka_unit_test(version_6_has_processes_and_removes_threads),
		cmocka_unit_test(a_label_overrides_the_version),
		cmocka_unit_test(a_named_label_overrides_the_version_too),
		cmocka_unit_test(an_activity_lasts_until_a_header_gives_another),
		cmocka_unit_test(labels_give_the_activity_and_the_opcode),
		cmocka_unit_test(forgotten_metadata_may_be_defined_anew),
		cmocka_unit_test(unknown_blocks_are_skipped),
		cmocka_unit_test(a_newer_major_version_is_refused_by_name),
		cmocka_unit_test(a_cut_at_any_byte_fails_after_the_whole_events),
		cmocka_unit_test(damage_is_reported_with_its_offset_after_the_events_before_it),
		cmocka_unit_test(any_wrong_byte_gives_rows_or_a_message),
		cmocka_unit_test(huge_counts_and_sizes_are_not_believed),
		cmocka_unit_test(nesting_has_a_limit),
		cmocka_unit_test(a_header_that_makes_no_sense_is_refused),
		cmocka_unit_test(a_clock_of_any_rate_gives_nanoseconds),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
