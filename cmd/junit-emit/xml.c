#include "cmd/junit-emit/xml.h"

#include "common/base/number.h"
#include "common/io/output.h"

static void check(int result)
{
	if (result < 0)
		die("libxml2 could not write the report");
}

static int add_to_output(void *output, const char *bytes, int len)
{
	buf_add(output, (struct view){ bytes, (size_t)len });
	return len;
}

xmlTextWriter *xml_start(void)
{
	xmlTextWriter *xml = xmlNewTextWriter(
		xmlOutputBufferCreateIO(add_to_output, NULL, &standard_output.buf, NULL));

	check(xmlTextWriterSetIndent(xml, 1));
	check(xmlTextWriterSetIndentString(xml, BAD_CAST "  "));
	/* Without the encoding, characters in attributes would become references of up to 10 bytes.
	 */
	check(xmlTextWriterStartDocument(xml, "1.0", "UTF-8", NULL));
	return xml;
}

void xml_finish(xmlTextWriter *xml)
{
	check(xmlTextWriterEndDocument(xml));
	xmlFreeTextWriter(xml);
	output_commit(&standard_output);
}

void xml_open(xmlTextWriter *xml, const char *element)
{
	check(xmlTextWriterStartElement(xml, BAD_CAST element));
}

void xml_close(xmlTextWriter *xml)
{
	check(xmlTextWriterEndElement(xml));
}

void xml_text(xmlTextWriter *xml, const char *text)
{
	if (text)
		check(xmlTextWriterWriteString(xml, BAD_CAST text));
}

void xml_element(xmlTextWriter *xml, const char *element, const char *text)
{
	xml_open(xml, element);
	xml_text(xml, text);
	xml_close(xml);
}

void xml_attribute(xmlTextWriter *xml, const char *name, const char *value)
{
	check(xmlTextWriterWriteAttribute(xml, BAD_CAST name, BAD_CAST(value ? value : "")));
}

void xml_count_attribute(xmlTextWriter *xml, const char *name, size_t count)
{
	check(xmlTextWriterWriteFormatAttribute(xml, BAD_CAST name, "%zu", count));
}

/* Jenkins' schema allows no more than three decimals. */
void xml_seconds_attribute(xmlTextWriter *xml, const char *name, double seconds)
{
	char text[NUMBER_ROOM];

	*format_fixed(text, seconds, 3) = '\0';
	xml_attribute(xml, name, text);
}
