/* The results file of NUnit 2.6, as its Results.xsd has it. */
#include "cmd/junit-emit/formats.h"
#include "cmd/junit-emit/xml.h"

/* Jenkins counts any result other than Failure, Error, NotRunnable and Ignored as a pass. */
static const char *const results[STATUS_COUNT] = {
	[STATUS_PASS] = "Success",    [STATUS_SKIP] = "Ignored", [STATUS_FAIL] = "Failure",
	[STATUS_TIMEOUT] = "Failure", [STATUS_ERROR] = "Error",
};

static void write_outcome(xmlTextWriter *xml, enum status status, double seconds)
{
	xml_attribute(xml, "executed", status == STATUS_SKIP ? "False" : "True");
	xml_attribute(xml, "result", results[status]);
	if (status != STATUS_SKIP) {
		xml_attribute(xml, "success", status == STATUS_PASS ? "True" : "False");
		xml_seconds_attribute(xml, "time", seconds);
	}
}

static void write_case(xmlTextWriter *xml, const char *full_name, const struct test_case *test)
{
	xml_open(xml, "test-case");
	xml_attribute(xml, "name", full_name);
	write_outcome(xml, test->status, test->seconds);
	if (test->status != STATUS_PASS) {
		xml_open(xml, test->status == STATUS_SKIP ? "reason" : "failure");
		xml_element(xml, "message", test->message);
		if (test->status != STATUS_SKIP)
			xml_element(xml, "stack-trace", test->text);
		xml_close(xml);
	}
	xml_close(xml);
}

static void write_totals(xmlTextWriter *xml, const struct test_suite *suite)
{
	const size_t *count = suite->count;

	/* As in NUnit's own files, the total leaves out the cases that did not run. */
	xml_count_attribute(xml, "total", suite->cases.len - count[STATUS_SKIP]);
	xml_count_attribute(xml, "errors", count[STATUS_ERROR]);
	xml_count_attribute(xml, "failures", count[STATUS_FAIL] + count[STATUS_TIMEOUT]);
	xml_count_attribute(xml, "not-run", count[STATUS_SKIP]);
	xml_count_attribute(xml, "inconclusive", 0);
	xml_count_attribute(xml, "ignored", count[STATUS_SKIP]);
	xml_count_attribute(xml, "skipped", 0);
	xml_count_attribute(xml, "invalid", 0);
}

/* The schema requires every one of these, though most mean nothing outside NUnit. */
static void write_environment(xmlTextWriter *xml, const struct test_suite *suite)
{
	xml_open(xml, "environment");
	xml_attribute(xml, "nunit-version", "2.6.4.0"); /* readers choose a dialect by this */
	xml_attribute(xml, "clr-version", "");
	xml_attribute(xml, "os-version", "Linux");
	xml_attribute(xml, "platform", "Unix");
	xml_attribute(xml, "cwd", "");
	xml_attribute(xml, "machine-name", suite->host.at);
	xml_attribute(xml, "user", "");
	xml_attribute(xml, "user-domain", "");
	xml_close(xml);
	xml_open(xml, "culture-info");
	xml_attribute(xml, "current-culture", "");
	xml_attribute(xml, "current-uiculture", "");
	xml_close(xml);
}

static void open_suite(xmlTextWriter *xml, const struct test_suite *suite, const char *type)
{
	bool is_good = suite->count[STATUS_PASS] + suite->count[STATUS_SKIP] == suite->cases.len;

	xml_open(xml, "test-suite");
	xml_attribute(xml, "type", type);
	xml_attribute(xml, "name", suite->title.at);
	write_outcome(xml, is_good ? STATUS_PASS : STATUS_FAIL, suite->seconds);
	xml_open(xml, "results");
}

void write_nunit2(const struct test_suite *suite)
{
	xmlTextWriter *xml = xml_start();
	struct buf full_name = { 0 };

	xml_open(xml, "test-results");
	xml_attribute(xml, "name", suite->title.at);
	write_totals(xml, suite);
	xml_attribute(xml, "date", suite->date);
	xml_attribute(xml, "time", suite->time);
	write_environment(xml, suite);
	open_suite(xml, suite, "Assembly");
	open_suite(xml, suite, "TestFixture");
	FOR_EACH (test, suite->cases)
		write_case(xml, buf_format(&full_name, "%s.%s", suite->title.at, test->name).at,
			   test);
	xml_finish(xml);
}
