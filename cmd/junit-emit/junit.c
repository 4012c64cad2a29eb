/*
 * The one shape of JUnit XML that both Ant's schema and Jenkins' accept: a bare <testsuites>, a
 * timestamp without a zone, and neither output nor properties inside a test case.
 */
#include "cmd/junit-emit/formats.h"
#include "cmd/junit-emit/xml.h"

static const char *const elements[STATUS_COUNT] = {
	[STATUS_SKIP] = "skipped",
	[STATUS_FAIL] = "failure",
	[STATUS_TIMEOUT] = "failure",
	[STATUS_ERROR] = "error",
};

static void write_case(xmlTextWriter *xml, const struct test_suite *suite,
		       const struct test_case *test)
{
	xml_open(xml, "testcase");
	xml_attribute(xml, "name", test->name);
	xml_attribute(xml, "classname", suite->title.at);
	xml_seconds_attribute(xml, "time", test->seconds);
	if (test->status != STATUS_PASS) {
		xml_open(xml, elements[test->status]);
		if (test->status != STATUS_SKIP)
			xml_attribute(xml, "type", status_name(test->status));
		xml_attribute(xml, "message", test->message);
		xml_text(xml, test->text);
		xml_close(xml);
	}
	xml_close(xml);
}

void write_junit(const struct test_suite *suite)
{
	xmlTextWriter *xml = xml_start();
	const size_t *count = suite->count;

	xml_open(xml, "testsuites");
	xml_open(xml, "testsuite");
	xml_attribute(xml, "name", suite->title.at);
	xml_attribute(xml, "package", suite->title.at);
	xml_count_attribute(xml, "id", 0);
	xml_count_attribute(xml, "tests", suite->cases.len);
	xml_count_attribute(xml, "failures", count[STATUS_FAIL] + count[STATUS_TIMEOUT]);
	xml_count_attribute(xml, "errors", count[STATUS_ERROR]);
	xml_count_attribute(xml, "skipped", count[STATUS_SKIP]);
	xml_seconds_attribute(xml, "time", suite->seconds);
	xml_attribute(xml, "hostname", suite->host.at);
	xml_attribute(xml, "timestamp", text_printf("%sT%s", suite->date, suite->time));
	xml_element(xml, "properties", NULL);
	for (size_t i = 0; i < suite->cases.len; i++)
		write_case(xml, suite, &suite->cases.at[i]);
	xml_element(xml, "system-out", NULL);
	xml_element(xml, "system-err", NULL);
	xml_finish(xml);
}
