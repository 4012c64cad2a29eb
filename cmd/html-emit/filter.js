// Turns what the reader types into tests of rows. It takes a cell as the page shows it.
/// <reference path="../../common/report/units.js" />
"use strict";

/**
 * A key is a cell's number in its column's unit, or its text, or null if it is empty. Rows are
 * numbered as they were written. A cell's parts are such as the case and the metric in a name.
 * @typedef {{count: number, text(row: number, column: number): string,
 *   key(row: number, column: number): number | string | null,
 *   parts?(row: number, column: number): string[]}} Cells
 */

/**
 * Letter case and blanks do not count, so 50ms finds "50 ms".
 * @param {string} text
 */
const squeezed = (text) => text.toLowerCase().replace(/\s/g, "");

/**
 * What COLUMN=VALUE takes for that cell.
 * @param {Cells} cells @param {number} row @param {number} column
 */
const valuesOf = (cells, row, column) =>
	[cells.text(row, column), ...(cells.parts?.(row, column) ?? [])].map(squeezed);

/**
 * A number with a unit, in the unit of its ladder.
 * @param {string} text squeezed @returns {{unit: string, value: number} | undefined}
 */
function amountOf(text) {
	const [, number, name] = text.replace(/us$/, "µs").match(/^([+-]?[\d,.]+)(\D+)$/) ?? [];

	for (const [unit, ladder] of Object.entries(LADDERS))
		for (const [each, size] of ladder)
			if (squeezed(each) === name) return { unit, value: Number(number.replace(/,/g, "")) * size };
	return undefined;
}

/** @param {Cells} cells @param {number} column @param {string} sign @param {string} value */
function conditionOn(cells, column, sign, value) {
	const wanted = amountOf(value);

	return (/** @type {number} */ row) => {
		const texts = valuesOf(cells, row, column);
		const shown = wanted && amountOf(texts[0]);
		const difference = wanted
			? (shown?.unit === wanted.unit ? shown.value : NaN) - wanted.value
			: Number(cells.key(row, column) ?? NaN) - Number(value.replace(/,/g, ""));
		const isEqual = difference === 0 || texts.includes(value);

		if (sign === "!=") return !isEqual;
		if (isEqual) return sign.endsWith("=");
		return sign[0] === ">" ? difference > 0 : sign[0] === "<" && difference < 0;
	};
}

/**
 * How many of the words make one value: a cell's whole text, or a number and its unit.
 * @param {Cells} cells @param {number} column @param {string[]} words
 */
function wordsInValue(cells, column, words) {
	const texts = new Set();

	for (let row = 0; words.length > 1 && row < cells.count; row++)
		for (const text of valuesOf(cells, row, column)) texts.add(text);
	for (let count = words.length; count > 1; count--) {
		const value = words.slice(0, count).join("");

		if (texts.has(value) || (count === 2 && amountOf(value))) return count;
	}
	return 1;
}

/**
 * A word or a quoted text is found in any column. A condition, such as gen!=2, tests one.
 * @param {Cells} cells @param {string[]} titles @param {string[]} texts of whole rows, once needed
 * @param {string} filter @returns {((row: number) => boolean)[]}
 */
function testsFor(cells, titles, texts, filter) {
	const joined = filter.replace(/\s*([<>!=]?=|[<>])\s*/g, "$1");
	const words = (joined.match(/(?:"[^"]*"?|[^\s"])+/g) ?? []).map((word) =>
		squeezed(word.replace(/"/g, "")),
	);
	const textOf = (/** @type {number} */ row) =>
		titles.map((_, column) => squeezed(cells.text(row, column))).join(" ");
	const tests = [];

	for (let word; (word = words.shift()) !== undefined; ) {
		const [, name, sign, start] = word.match(/^([^<=>]+?)([<>!=]?=|[<>])(.+)$/) ?? [];
		const column = titles.map(squeezed).indexOf(name);
		const found = word;

		if (column < 0) {
			tests.push((/** @type {number} */ row) => (texts[row] ??= textOf(row)).includes(found));
			continue;
		}

		const rest = words.splice(0, wordsInValue(cells, column, [start, ...words]) - 1);

		tests.push(conditionOn(cells, column, sign, start + rest.join("")));
	}
	return tests;
}
