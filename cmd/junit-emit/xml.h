/* libxml2's writer on standard output, with every call checked. Text must be fit for XML. */
#pragma once

#include <libxml/xmlwriter.h>

xmlTextWriter *xml_start(void);

/* Closes the open elements, commits the document and frees the writer. */
void xml_finish(xmlTextWriter *xml);

void xml_open(xmlTextWriter *xml, const char *element);
void xml_close(xmlTextWriter *xml);

/* Here and below, NULL is empty text. */
void xml_text(xmlTextWriter *xml, const char *text);
void xml_element(xmlTextWriter *xml, const char *element, const char *text);

void xml_attribute(xmlTextWriter *xml, const char *name, const char *value);
void xml_count_attribute(xmlTextWriter *xml, const char *name, size_t count);
void xml_seconds_attribute(xmlTextWriter *xml, const char *name, double seconds);
