#include "cmd/html-emit/listing.h"

#include <math.h>

#include "cmd/html-emit/page.h"

#define EXTREMES_STAY " The largest and smallest of each column of numbers are in it."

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
	if (listing->shown < listing->total)
		buf_printf(to, "The first %s of %s are shown.", readable_count(listing->shown),
			   readable_count(listing->total));
	buf_printf(to, "</output></header>\n%s", listing->intro ? listing->intro : "");
	if (!listing->has_data && rows_in_page(listing) < listing->total)
		buf_printf(to,
			   "<p class=\"warning\">A filter misses %s rows, which are not in this "
			   "page.%s</p>\n",
			   readable_count(listing->total - rows_in_page(listing)),
			   listing->has_extremes ? EXTREMES_STAY : "");
	buf_printf(to, "<div class=\"%s\"><table>\n<thead><tr>", listing->class);
}

void listing_add_heading(struct buf *to, struct view title, const char *attributes)
{
	buf_printf(to, "<th%s%s><button>%s</button></th>", *attributes ? " " : "", attributes,
		   escaped_name(title));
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

static void add_number(struct buf *to, const char *attribute, double value)
{
	if (isinf(value))
		buf_printf(to, " %s=\"%sInfinity\"", attribute, value < 0 ? "-" : "");
	else if (!isnan(value))
		buf_printf(to, " %s=\"%.15g\"", attribute, value);
}

void listing_start_number(struct buf *to, const char *other_class, double value)
{
	buf_printf(to, "<td class=\"number%s%s\"", *other_class ? " " : "", other_class);
	add_number(to, "data-value", value);
	buf_add_char(to, '>');
}

void listing_add_change(struct buf *to, const struct entry *entry, double pct, const char *text,
			size_t order)
{
	buf_add_str(to, "<td class=\"number change\"");
	add_number(to, "data-value", pct);
	add_number(to, "data-order", entry->higher_is_better ? -pct : NAN);
	buf_printf(to,
		   ">%s</td><td class=\"outcome\" data-value=\"%zu\"><span "
		   "class=\"pill\">%s</span></td>",
		   text, order, entry_verdict(entry));
}
