// Numbers for people, as common/stream/units.c writes them.
"use strict";

/** @typedef {[name: string, size: number][]} Ladder */

/** @param {number} second @returns {Ladder} */
const timeLadder = (second) => [
	[" ns", second / 1e9],
	[" µs", second / 1e6],
	[" ms", second / 1e3],
	[" s", second],
];

/**
 * The units for people, by the name of a column's unit.
 * @type {Record<string, Ladder>}
 */
const LADDERS = {
	count: [["", 1]],
	samples: [[" samples", 1]],
	pct: [["%", 1]],
	ns: timeLadder(1e9),
	ms: timeLadder(1e3),
	s: timeLadder(1),
	bytes: [" B", " KiB", " MiB", " GiB", " TiB"].map((name, i) => [name, 1024 ** i]),
	per_s: ["/s", "k/s", "M/s", "G/s"].map((name, i) => [name, 1000 ** i]),
};

/** @type {Intl.NumberFormat[]} */
const formats = [];

/** @param {string} unit @param {number} value */
function rungFor(unit, value) {
	const ladder = LADDERS[unit];
	const fits = ladder.find(([, size]) => (value ? Math.abs(value) < 999.5 * size : size === 1));

	return fits ?? ladder[ladder.length - 1];
}

/**
 * At most so many significant digits, or the whole integer part.
 * @param {number} value
 */
function digits(value, most = 3) {
	const count = Math.min(Math.max(most, Math.floor(Math.log10(Math.abs(value))) + 1), 21);

	formats[count] ??= new Intl.NumberFormat("en-US", { maximumSignificantDigits: count });
	return formats[count].format(value);
}

/** @param {string} unit @param {number} value */
function readable(unit, value, most = 3) {
	const [name, size] = rungFor(unit, value);
	return digits(value / size, most) + name;
}
