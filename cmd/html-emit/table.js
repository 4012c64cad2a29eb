// Sorts a table by a click on a heading, and filters it by a box above it.
"use strict";

const MIN_ROWS_TO_FILTER = 12;

/**
 * A number if the cell has one, null if it is empty, or else its text.
 * @param {HTMLElement} cell
 */
function sortKey(cell) {
	return cell.dataset.value === undefined ? cell.textContent || null : Number(cell.dataset.value);
}

/**
 * Numbers start with the largest, and empty cells stay last.
 * @param {HTMLTableCellElement} heading
 */
function sortBy(heading) {
	const table = /** @type {HTMLTableElement} */ (heading.closest("table"));
	const current = heading.getAttribute("aria-sort");
	const descends = current ? current === "ascending" : heading.classList.contains("number");
	const collator = new Intl.Collator("en", { numeric: true });
	const body = table.tBodies[0];
	const rows = [...body.rows].map((row) => ({ row, key: sortKey(row.cells[heading.cellIndex]) }));

	rows.sort(({ key: a }, { key: b }) => {
		if (a === null || b === null) return Number(a === null) - Number(b === null);

		const areNumbers = typeof a === "number" && typeof b === "number";
		const order = areNumbers ? a - b || 0 : collator.compare(String(a), String(b));
		return descends ? -order : order;
	});
	body.replaceChildren();
	for (const { row } of rows) body.append(row);
	table.querySelector("[aria-sort]")?.removeAttribute("aria-sort");
	heading.setAttribute("aria-sort", descends ? "descending" : "ascending");
}

/**
 * Shows the rows that hold every word.
 * @param {HTMLTableElement} table @param {string} query
 */
function filterRows(table, query) {
	const words = query.toLowerCase().split(" ");

	for (const row of table.tBodies[0].rows) {
		const text = [...row.cells]
			.map((cell) => cell.textContent)
			.join(" ")
			.toLowerCase();
		row.hidden = !words.every((word) => text.includes(word));
	}
}

for (const table of document.querySelectorAll("table")) {
	if (!table.classList.contains("sortable")) continue;
	for (const heading of table.rows[0].cells) heading.onclick = () => sortBy(heading);
	if (table.rows.length <= MIN_ROWS_TO_FILTER) continue;

	const box = document.createElement("input");
	Object.assign(box, { type: "search", placeholder: "Filter rows", ariaLabel: "Filter rows" });
	box.oninput = () => filterRows(table, box.value);
	table.closest("section")?.querySelector("h2")?.after(box);
}
