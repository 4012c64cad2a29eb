#include "cmd/html-emit/listing.h"

#include <math.h>

#include "cmd/html-emit/page.h"
#include "common/report/markup.h"

/* A browser opens a page with this many rows in a few seconds. */
enum { MAX_WAITING_ROWS = 20000 };

static size_t rows_in_page(const struct listing *listing)
{
	return MIN(listing->total, listing->shown + (listing->has_data ? 0 : MAX_WAITING_ROWS));
}

void listing_start(struct buf *to, const struct listing *listing)
{
	buf_printf(to,
		   "<section id=\"%s\" class=\"listing%s\">\n"
		   "<header><h2>%s</h2><output class=\"count\">",
		   listing->id, listing->has_data ? "" : " written", listing->heading);
	page_add_omission(to, listing->shown, listing->total);
	buf_printf(to, "</output></header>\n%s", listing->intro ? listing->intro : "");
	if (!listing->has_data && rows_in_page(listing) < listing->total) {
		buf_add_str(to, "<p class=\"warning\">Filtering and sorting miss the last ");
		add_count(to, listing->total - rows_in_page(listing));
		buf_add_str(to, " rows, which are not in this page.</p>\n");
	}
	buf_printf(to, "<div class=\"%s\"><table>\n<thead><tr>", listing->class);
}

void listing_add_heading(struct buf *to, struct view title, const char *attributes)
{
	buf_printf(to, "<th%s%s><button>", *attributes ? " " : "", attributes);
	markup_add_excerpt(to, title, MAX_NAME_BYTES);
	buf_add_str(to, "</button></th>");
}

bool listing_next(struct buf *to, struct listing *listing)
{
	if (listing->has_begun)
		listing->row++;
	else
		buf_add_str(to, "</tr></thead>\n<tbody>\n");
	listing->has_begun = true;
	if (listing->row == MIN(listing->shown, listing->total))
		buf_add_str(to, "</tbody><template>\n");
	if (listing->row < rows_in_page(listing))
		return true;
	buf_add_str(to, "</template></table></div>\n</section>\n");
	return false;
}

void listing_start_number(struct buf *to, const char *other_class, double value)
{
	buf_printf(to, "<td class=\"number%s%s\"", *other_class ? " " : "", other_class);
	if (isinf(value))
		buf_printf(to, " data-value=\"%sInfinity\"", value < 0 ? "-" : "");
	else if (!isnan(value))
		buf_printf(to, " data-value=\"%.15g\"", value);
	buf_add_char(to, '>');
}
