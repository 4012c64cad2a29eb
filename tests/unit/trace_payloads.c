/* Payloads, from the trace's metadata and from the table of the runtime's layouts. */
#include "cmd/nettrace-to-tsv/manifest.h"
#include "tests/unit/trace_builder.h"

static const char *payload_of_one_event(const char *payload)
{
	add_event((struct test_event){ .thread = 1, .sequence = 1, .payload = payload });
	end_trace();
	assert_string_equal(convert_trace(), "");
	return column(PAYLOAD);
}

static const char *described(int trace_version, const char *fields, const char *payload)
{
	start_trace(trace_version, 8);
	define_event("P", 1, 0, fields);
	return payload_of_one_event(payload);
}

/* The payload of an event of NetTrace 6 with one field, x. */
static const char *typed(const char *type, const char *payload)
{
	return described(6, words("2:1 (2 s:x %s )", type), payload);
}

static const char *of_runtime(int pointer_size, int id, int event_version, const char *payload)
{
	start_trace(4, pointer_size);
	define_event(RUNTIME, id, event_version, "4:0");
	return payload_of_one_event(payload);
}

static void integers_keep_their_whole_range(void **state)
{
	(void)state;
	assert_string_equal(typed("1:5", "1:0x80"), "{\"x\":-128}");
	assert_string_equal(typed("1:11", "8:0x8000000000000000"), "{\"x\":-9223372036854775808}");
	assert_string_equal(typed("1:12", "8:-1"), "{\"x\":18446744073709551615}");
	assert_string_equal(typed("1:20", "v:599"), "{\"x\":-300}");
	assert_string_equal(typed("1:21", "v:-1"), "{\"x\":18446744073709551615}");
}

static void reals_are_short_and_read_back_exactly(void **state)
{
	uint64_t seed = 1;

	(void)state;
	assert_string_equal(typed("1:13", "4:0x3DCCCCCD"), "{\"x\":0.1}");
	assert_string_equal(typed("1:14", "8:0x8000000000000000"), "{\"x\":-0}");
	assert_string_equal(typed("1:14", "8:0xFFF0000000000000"), "{\"x\":\"-Infinity\"}");
	assert_string_equal(typed("1:13", "4:0x7FC00000"), "{\"x\":\"NaN\"}");
	for (int i = 0; i < 500; i++) {
		/* Exponents near 0, where digits are not left to printf. */
		uint64_t bits = next_random(&seed) >> 6 | 0x40ULL << 56, back;
		double value =
			strtod(typed("1:14", words("8:%lu", bits)) + strlen("{\"x\":"), NULL);

		memcpy(&back, &value, sizeof back);
		assert_int_equal(back, bits);
	}
}

static void strings_use_only_unicode_escapes(void **state)
{
	(void)state;
	assert_string_equal(
		typed("1:18", "2:9 2:34 2:92 2:0x7F 2:0xE9 2:0xD83D 2:0xDE00 2:0xD800 w:a"),
		"{\"x\":\"\\u0009\\u0022\\u005c\\u007fé😀\uFFFDa\"}");
	assert_string_equal(typed("1:19 1:23", "2:3 1:97 1:0xFF 1:10"),
			    "{\"x\":\"a\uFFFD\\u000a\"}");
}

static void a_quote_is_found_at_any_place_in_a_long_string(void **state)
{
	const char *text = "abcdefghijklmnopqrstuvwxyz";

	(void)state;
	for (int i = 0; i <= 26; i++)
		assert_string_equal(typed("1:18", words("w:%.*s\"%s", i, text, text + i)),
				    words("{\"x\":\"%.*s\\u0022%s\"}", i, text, text + i));
}

static void a_bool_takes_one_byte_or_four(void **state)
{
	const char *fields = "4:3 4:3 w:a 4:3 w:b 4:18 w:s";

	(void)state;
	assert_string_equal(described(4, fields, "4:1 4:0 w:text"),
			    "{\"a\":true,\"b\":false,\"s\":\"text\"}");
	assert_string_equal(described(4, fields, "4:0xAABBCC01 4:0 w:text"),
			    "{\"a\":true,\"b\":false,\"s\":\"text\"}");
	assert_string_equal(described(4, fields, "1:1 1:0 w:text"),
			    "{\"a\":true,\"b\":false,\"s\":\"text\"}");
}

static void a_time_takes_eight_bytes_or_sixteen(void **state)
{
	(void)state;
	assert_string_equal(typed("1:16", START_TIME), "{\"x\":\"2025-02-03T04:05:06.0070000Z\"}");
	assert_string_equal(typed("1:16", "8:116444736000000001"),
			    "{\"x\":\"1970-01-01T00:00:00.0000001Z\"}");
}

static void arrays_of_version_5_come_from_a_tag(void **state)
{
	(void)state;
	assert_string_equal(
		described(4, "4:0 4:1 1:1 1:9 4:20 1:2 4:1 4:16 w:x 4:19 4:7", "2:2 2:-1 2:5"),
		"{\"x\":[-1,5]}");
}

static void arrays_of_version_6_are_fixed_or_located(void **state)
{
	(void)state;
	assert_string_equal(typed("1:22 1:6 2:2", "1:3 1:4"), "{\"x\":[3,4]}");
	assert_string_equal(typed("1:22 1:23 2:4", "t:sh z:2"), "{\"x\":\"sh\"}");
	assert_string_equal(typed("1:24 1:8", "2:1 2:4 z:1 2:3 2:4"), "{\"x\":[3,4]}");
	assert_string_equal(typed("1:25 1:23", "2:4 2:3 t:ls z:1"), "{\"x\":\"ls\"}");
}

static void a_universal_provider_means_a_string_by_one_unit(void **state)
{
	(void)state;
	start_trace(6, 8);
	define_event("Universal.System", 0, 0, "2:1 (2 s:Name 1:23 )");
	assert_string_equal(payload_of_one_event("(2 t:spin )"), "{\"Name\":\"spin\"}");
}

static void what_does_not_fit_its_layout_is_hex(void **state)
{
	(void)state;
	assert_string_equal(typed("1:9", "2:1"), "{\"hex\":\"0100\"}");
	assert_string_equal(typed("1:18", "2:97"), "{\"hex\":\"6100\"}");
	assert_string_equal(typed("1:99", "1:255"), "{\"hex\":\"ff\"}");
	assert_string_equal(typed("1:19 1:6", "2:0xFFFF 1:1"), "{\"hex\":\"ffff01\"}");
	assert_string_equal(typed("1:25 1:6", "2:3 2:2"), "{\"hex\":\"03000200\"}");
	assert_string_equal(described(4, "4:0x7FFFFFFF 4:9 w:x", "1:1"), "{\"hex\":\"01\"}");
}

/* EventSource describes an enum of bytes as one byte, and writes four. */
static void bytes_left_over_from_an_event_source_are_a_misfit(void **state)
{
	(void)state;
	assert_string_equal(described(4, "4:2 4:6 w:kind 4:9 w:count", "4:2 4:7"),
			    "{\"hex\":\"0200000007000000\"}");
	assert_string_equal(described(4, "4:2 4:3 w:flag 4:9 w:count", "1:1 8:7"),
			    "{\"hex\":\"010700000000000000\"}");
}

static void without_a_version_the_fields_in_the_trace_are_believed(void **state)
{
	(void)state;
	start_trace(6, 8);
	define_event(RUNTIME, 1, 0, "2:3 (2 s:Count 1:10 ) (2 s:Depth 1:10 ) (2 s:Reason 1:10 )");
	assert_string_equal(payload_of_one_event("4:5 4:2 4:1"),
			    "{\"Count\":5,\"Depth\":2,\"Reason\":1}");
}

static void counts_cannot_spin_on_nothing(void **state)
{
	(void)state;
	assert_string_equal(typed("1:22 1:22 1:22 1:1 2:0 2:0xFFFF 2:0xFFFF 2:0xFFFF", "1:1"),
			    "{\"hex\":\"01\"}");
	assert_string_equal(typed("1:25 1:25 1:6", "2:0 2:4"), "{\"hex\":\"00000400\"}");
}

static void a_newer_version_gives_the_known_fields(void **state)
{
	(void)state;
	assert_string_equal(of_runtime(8, 2, 0, "4:5 2:1"), "{\"Count\":5,\"Depth\":1}");
	assert_string_equal(of_runtime(8, 2, 9, "4:5 4:1 2:0 8:99"),
			    "{\"Count\":5,\"Depth\":1,\"ClrInstanceID\":0}");
	assert_string_equal(column(EVENT), "GCEnd");
	assert_string_equal(of_runtime(8, 2, 0, "4:5 4:1 2:0"),
			    "{\"hex\":\"05000000010000000000\"}");
	assert_string_equal(of_runtime(8, 9999, 0, "1:1"), "{\"hex\":\"01\"}");
}

static void trimming_keeps_the_place_in_an_array(void **state)
{
	struct event_kind kind = { .provider = VIEW(RUNTIME), .id = 15 }; /* BulkType */
	struct arena arena = { 0 };
	const struct field *member;

	(void)state;
	manifest_describe(&kind, 8, &arena);
	member = object_trimmed(&arena, kind.layout.object, "Values")->members;
	while (member->next)
		member = member->next;
	for (member = member->members->members; member->next;)
		member = member->next;
	assert_int_equal(member->type, FIELD_ARRAY);
	arena_free(&arena);
}

static void pointers_take_the_size_of_the_trace(void **state)
{
	(void)state;
	assert_string_equal(of_runtime(4, 31, 0, "4:0xABC 2:1"),
			    "{\"HandleID\":\"0xabc\",\"ClrInstanceID\":1}");
	assert_string_equal(of_runtime(8, 31, 0, "8:0xABC00000000 2:1"),
			    "{\"HandleID\":\"0xabc00000000\",\"ClrInstanceID\":1}");
}

static void structs_are_padded_as_the_runtime_pads_them(void **state)
{
	const char *values = "[{\"TimePlan\":1,\"TimeCompact\":2,\"TimeRelocate\":3,"
			     "\"TotalRefs\":4,\"ZeroRefs\":5}]";

	(void)state;
	assert_contains(of_runtime(8, 208, 0, "2:0 2:1 4:1 4:2 4:3 4:-1 8:4 8:5"), values);
	assert_contains(of_runtime(4, 208, 0, "2:0 2:1 4:1 4:2 4:3 4:4 4:5"), values);
}

/* A mistake in the table ends the program. */
static void every_entry_of_the_table_parses(void **state)
{
	const char *providers[] = { RUNTIME_PROVIDER, RUNDOWN_PROVIDER, SAMPLER_PROVIDER };
	struct arena arena = { 0 };
	int described_events = 0;

	(void)state;
	for (size_t i = 0; i < LENGTH_OF(providers); i++) {
		for (uint32_t id = 0; id < 1000; id++) {
			struct event_kind kind = { .provider = view_of(providers[i]),
						   .id = id,
						   .version = 255 };

			manifest_describe(&kind, 8, &arena);
			assert_int_equal(kind.name.len > 0, kind.layout.object != NULL);
			described_events += kind.name.len > 0;
		}
	}
	assert_true(described_events >= 180);
	arena_free(&arena);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(integers_keep_their_whole_range),
		cmocka_unit_test(reals_are_short_and_read_back_exactly),
		cmocka_unit_test(strings_use_only_unicode_escapes),
		cmocka_unit_test(a_quote_is_found_at_any_place_in_a_long_string),
		cmocka_unit_test(a_bool_takes_one_byte_or_four),
		cmocka_unit_test(a_time_takes_eight_bytes_or_sixteen),
		cmocka_unit_test(arrays_of_version_5_come_from_a_tag),
		cmocka_unit_test(arrays_of_version_6_are_fixed_or_located),
		cmocka_unit_test(a_universal_provider_means_a_string_by_one_unit),
		cmocka_unit_test(what_does_not_fit_its_layout_is_hex),
		cmocka_unit_test(bytes_left_over_from_an_event_source_are_a_misfit),
		cmocka_unit_test(without_a_version_the_fields_in_the_trace_are_believed),
		cmocka_unit_test(counts_cannot_spin_on_nothing),
		cmocka_unit_test(a_newer_version_gives_the_known_fields),
		cmocka_unit_test(trimming_keeps_the_place_in_an_array),
		cmocka_unit_test(pointers_take_the_size_of_the_trace),
		cmocka_unit_test(structs_are_padded_as_the_runtime_pads_them),
		cmocka_unit_test(every_entry_of_the_table_parses),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
