// Sorts and filters all the rows of a table that listing.c wrote, and shows the first of them.
/// <reference path="filter.js" />
/// <reference path="view.js" />
"use strict";

/**
 * `order` is what a cell is sorted by, where that is not its key.
 * @typedef {Cells & {order?(row: number, column: number): string | undefined,
 *   element(row: number): HTMLElement}} Rows
 */

const MIN_ROWS_TO_FILTER = 8;
const MIN_MORE_ROWS = 100;

/**
 * The rows that are shown, and those that wait in the table's template.
 * @param {HTMLElement} section @returns {Rows}
 */
function writtenRows(section) {
	const waiting = section.querySelector("template")?.content.children ?? [];
	const rows = /** @type {HTMLTableRowElement[]} */ ([
		...findOne("tbody", section).children,
		...waiting,
	]);
	const titles = [...section.querySelectorAll("th")].map(({ textContent }) => textContent ?? "");

	return {
		count: rows.length,
		text: (row, column) => rows[row].cells[column].textContent ?? "",
		key(row, column) {
			const { dataset, textContent } = rows[row].cells[column];
			return dataset.value === undefined ? textContent || null : Number(dataset.value);
		},
		parts: (row, column) =>
			[...rows[row].cells[column].children].map(({ textContent }) => textContent ?? ""),
		order: (row, column) => rows[row].cells[column].dataset.order,
		element(row) {
			// On a phone, a row is a card whose cells carry their own headings.
			titles.forEach((title, column) => (rows[row].cells[column].dataset.title = title));
			return rows[row];
		},
	};
}

class Listing {
	/** @param {HTMLElement} section @param {Rows} rows */
	constructor(section, rows) {
		this.section = section;
		this.rows = rows;
		this.headings = [...section.querySelectorAll("th")];
		this.body = findOne("tbody", section);
		this.shownAtFirst = this.body.children.length;
		this.more = make("button", { className: "more", textContent: "Show more" });
		this.box = make("input", { type: "search", placeholder: "Filter", autocomplete: "off" });
		/** @type {string[]} */
		this.texts = [];

		const [filter, sort, limit] = ["filter", "sort", "limit"].map(
			(name) => `${section.id}-${name}`,
		);

		this.box.ariaLabel = "Filter rows";
		this.box.title =
			"Words, or conditions such as COLUMN=VALUE and COLUMN>5ms. Press / to get here.";
		this.box.oninput = () => choose({ [filter]: this.box.value, [limit]: "" });
		if (rows.count >= MIN_ROWS_TO_FILTER) findOne("header", section).append(this.box);
		this.more.onclick = () =>
			choose({ [limit]: Math.max(2 * this.body.children.length, MIN_MORE_ROWS) });
		section.append(this.more);
		this.headings.forEach((heading, column) =>
			heading
				.querySelector("button")
				?.addEventListener("click", () =>
					choose({ [sort]: this.nextOrder(column, chosen(sort)) }),
				),
		);
		watch([filter, sort, limit], () => this.draw(chosen(filter), chosen(sort), chosen(limit)));
	}

	/**
	 * An order is a column counted from 1, negative to descend. Numbers start with the largest.
	 * @param {number} column @param {string} order
	 */
	nextOrder(column, order) {
		if (Math.abs(Number(order)) === column + 1) return -Number(order);
		return this.headings[column].classList.contains("number") ? -column - 1 : column + 1;
	}

	/**
	 * Empty cells stay last.
	 * @param {number[]} rows @param {number} column @param {number} direction
	 */
	sorted(rows, column, direction) {
		const collator = new Intl.Collator("en", { numeric: true });

		return rows
			.map((row) => {
				const order = this.rows.order?.(row, column);

				return { row, key: order === undefined ? this.rows.key(row, column) : Number(order) };
			})
			.sort(({ key: a }, { key: b }) => {
				if (a === null || b === null) return Number(a === null) - Number(b === null);
				if (typeof a === "number" && typeof b === "number") return direction * (a - b) || 0;
				return direction * collator.compare(String(a), String(b));
			})
			.map(({ row }) => row);
	}

	/** @param {number} shown @param {number} matching */
	describe(shown, matching) {
		const [few, some, all] = [shown, matching, this.rows.count].map((n) =>
			n.toLocaleString("en"),
		);

		if (matching === this.rows.count)
			return shown < matching ? `The first ${few} of ${all} are shown.` : "";
		return `${some} of ${all} match${shown < matching ? `; the first ${few} are shown` : ""}.`;
	}

	/** @param {string} filter @param {string} order @param {string} limit */
	draw(filter, order, limit) {
		const titles = this.headings.map(({ textContent }) => textContent ?? "");
		const tests = testsFor(this.rows, titles, this.texts, filter);
		const column = Math.abs(Number(order)) - 1;
		const direction = Math.sign(Number(order));
		let rows = [...Array(this.rows.count).keys()].filter((row) =>
			tests.every((test) => test(row)),
		);

		for (const heading of this.headings) heading.removeAttribute("aria-sort");
		if (this.headings[column]) {
			rows = this.sorted(rows, column, direction);
			this.headings[column].ariaSort = direction < 0 ? "descending" : "ascending";
		}

		const shown = rows.slice(0, Number(limit) || this.shownAtFirst);

		this.body.replaceChildren();
		for (const row of shown) this.body.append(this.rows.element(row));
		this.box.value = filter;
		this.more.hidden = shown.length === rows.length;
		findOne(".count", this.section).textContent = this.describe(shown.length, rows.length);
		// The filter stays in view far down a long table, where its result would not be.
		if (document.activeElement === this.box && this.section.getBoundingClientRect().top < 0)
			this.section.scrollIntoView();
	}
}

/**
 * A click anywhere on a comparison's row opens its details, unless it has selected text.
 * @param {MouseEvent} event
 */
function toggleDetails(event) {
	const target = /** @type {Element} */ (event.target);
	const details = target.closest(".changes tr")?.querySelector("details");

	if (details && !target.closest("details") && getSelection()?.isCollapsed)
		details.open = !details.open;
}

/** @param {KeyboardEvent} event */
function goToFilter(event) {
	const box = [...document.querySelectorAll("input")]
		.filter(({ type }) => type === "search")
		.pop();

	if (event.key !== "/" || event.target instanceof HTMLInputElement || !box) return;
	event.preventDefault();
	box.focus();
}

for (const section of document.querySelectorAll("section"))
	if (section.classList.contains("written")) new Listing(section, writtenRows(section));
addEventListener("click", toggleDetails);
addEventListener("keydown", goToFilter);
