// The charts and the table of a page about GCs.
/// <reference path="pointer.js" />
/// <reference path="table.js" />
"use strict";

/**
 * What gc_table.c writes. A row has a cell for each column of the table, and then its run.
 * A Column is the place of a cell, or -1.
 * @typedef {"number" | "generation" | "type" | "reason" | "start" | "pause" | "before" | "after"} Column
 * @typedef {(number | string | null)[]} Gc
 * @typedef {Record<Column, number> & {units: string[], rows: Gc[]}} Data
 */

const GENERATIONS = ["gen 0", "gen 1", "gen 2", "other"];
const HEADROOM = 1.05;
const FEW_GCS = 30; // with no more, the heap's lines have dots too

/** @type {Data} */
const data = JSON.parse(findOne("#gcs").textContent ?? "");
const runChoice = /** @type {HTMLSelectElement} */ (findOne("#run"));
const logChoice = /** @type {HTMLInputElement} */ (findOne("#log"));

/**
 * NaN if it was not measured.
 * @param {Gc} gc @param {Column} column
 */
function measure(gc, column) {
	const cell = gc[data[column]];
	return typeof cell === "number" ? cell : parseFloat(cell ?? "");
}

/** @param {Gc} gc */
const generationOf = (gc) => (measure(gc, "generation") < 3 ? measure(gc, "generation") : 3);

/**
 * The finished GCs of each run, in order of time.
 * @type {Gc[][]}
 */
const runs = Array.from(runChoice.options, () => []);

for (const gc of data.rows)
	if (!isNaN(measure(gc, "start") + measure(gc, "pause")))
		runs[Number(gc[gc.length - 1])].push(gc);
for (const run of runs) run.sort((a, b) => measure(a, "start") - measure(b, "start"));

const chosenRun = () => (runs[Number(chosen("run"))] ? Number(chosen("run")) : 0);

function wholeRun() {
	const run = runs[chosenRun()];
	return [run[0], run[run.length - 1]].map((gc) => (gc ? measure(gc, "start") : 0));
}

/** @param {Gc} gc */
function describeGc(gc) {
	const sizes = [measure(gc, "before"), measure(gc, "after")];
	const start = readable("ms", measure(gc, "start"), 5);

	return [
		`${["GC", gc[data.number]].join(" ").trim()}, ${GENERATIONS[generationOf(gc)]}`,
		[gc[data.type], gc[data.reason]].filter(Boolean).join(", "),
		`pause ${readable("ms", measure(gc, "pause"))} at ${start}`,
		sizes.every(isNaN)
			? ""
			: `heap ${sizes.map((size) => (isNaN(size) ? "?" : readable("bytes", size))).join(" → ")}`,
	];
}

/**
 * @template Item
 * @param {string} id @param {(item: Item) => string[]} describe
 */
function startChart(id, describe) {
	const legend = /** @type {HTMLElement} */ (findOne(id).previousElementSibling);
	return new Pointer(new Chart(findOne(id), legend), describe);
}

/** @param {Gc[]} gcs @param {Column} column */
function pointsOf(gcs, column) {
	return gcs
		.map((gc) => ({ x: measure(gc, "start"), y: measure(gc, column), item: gc }))
		.filter(({ y }) => !isNaN(y));
}

/** @param {Point[]} points */
const highest = (points) => points.reduce((most, { y }) => Math.max(most, y), 0);

/** @param {Point[]} pauses @returns {Axis} */
function pauseAxis(pauses) {
	const longest = highest(pauses);

	if (!chosen("log") || longest === 0) return linearAxis("Pause", "ms", 0, longest * HEADROOM, 6);

	const shortest = pauses.reduce((least, { y }) => Math.min(least, y || least), longest);
	return logAxis("Pause (ms)", Math.max(shortest, longest / 1e7), longest);
}

// Pauses and heap

const pauses = startChart("#pauses", describeGc);
const heap = startChart("#heap", describeGc);

/** @param {Gc[]} gcs @param {Axis} time */
function drawPauses(gcs, time) {
	const points = pointsOf(gcs, "pause");

	pauses.chart.start(time, pauseAxis(points));
	GENERATIONS.forEach((name, i) => {
		const own = points.filter(({ item }) => generationOf(item) === i);
		pauses.chart.addDots({ name, style: `gen${i}`, points: own });
	});
	if (gcs.length === 0) pauses.chart.addNotice("No GC in this range");
	pauses.setPoints(points);
}

/** @param {Gc[]} gcs @param {Axis} time */
function drawHeap(gcs, time) {
	const before = { name: "before each GC", style: "before", points: pointsOf(gcs, "before") };
	const after = { name: "after it", style: "after", points: pointsOf(gcs, "after") };
	const points = before.points.concat(after.points).sort((a, b) => a.x - b.x);

	heap.chart.start(time, linearAxis("Heap", "bytes", 0, highest(points) * HEADROOM, 6));
	for (const series of [before, after]) {
		heap.chart.addLine(series);
		if (gcs.length <= FEW_GCS) heap.chart.addDots({ ...series, name: "" });
	}
	if (points.length === 0)
		heap.chart.addNotice(gcs.length === 0 ? "No GC in this range" : "Not measured");
	heap.setPoints(points);
}

// Percentiles. The horizontal axis counts nines: 1 is p90, and 2 is p99.

/** @param {number} nines */
const percentAt = (nines) => digits(100 - 100 * 10 ** -nines, 2 + Math.floor(nines));

/**
 * Between the two nearest ranks, as in the table.
 * @param {Float64Array} sorted @param {number} nines
 */
function pauseAt(sorted, nines) {
	const rank = (1 - 10 ** -nines) * (sorted.length - 1);
	const below = sorted[Math.floor(rank)];
	return below + (sorted[Math.ceil(rank)] - below) * (rank % 1);
}

const percentiles = startChart("#percentiles", (/** @type {string[]} */ lines) => lines);

/** @param {Gc[]} gcs */
function drawPercentiles(gcs) {
	const STEPS = 200;
	const { chart } = percentiles;
	const all = pointsOf(gcs, "pause");
	const high = Math.max(2, Math.round(Math.log10(gcs.length)));
	const whole = [...Array(high + 1).keys()];
	const ticks = [...(chart.figure.clientWidth > 150 * high ? [Math.log10(2)] : []), ...whole];
	const curves = GENERATIONS.map((name, i) => {
		const own = all.filter(({ item }) => generationOf(item) === i).map(({ y }) => y);
		return { name, style: `gen${i}`, sorted: Float64Array.from(own).sort() };
	}).filter(({ sorted }) => sorted.length > 0);
	// p0, p50, p75, p90, p95 and so on
	const stops = whole
		.flatMap((nines) => [1, 2, 4].map((by) => nines + Math.log10(by)))
		.slice(0, -2);
	const labels = ticks.map((value) => ({ value, label: percentAt(value) }));

	chart.start({ title: "Percentile", low: 0, high, ticks: labels }, pauseAxis(all));
	for (const { name, style, sorted } of curves) {
		const places = Array.from({ length: STEPS + 1 }, (_, i) => (high * i) / STEPS);
		chart.addLine({ name, style, points: places.map((x) => ({ x, y: pauseAt(sorted, x) })) });
	}
	percentiles.setPoints(
		stops.flatMap((x) => {
			const lines = curves.map(
				({ name, sorted }) => `${name}: ${readable("ms", pauseAt(sorted, x))}`,
			);
			const item = [`p${digits(100 - 100 * 10 ** -x, 10)}`, ...lines];

			return curves.map(({ sorted }) => ({ x, y: pauseAt(sorted, x), item }));
		}),
	);
}

// The page

function drawRun() {
	const run = runs[chosenRun()];
	const [first, last] = wholeRun();
	const [low, high] = zoomedRange(first, last);
	const gcs = run.filter((gc) => measure(gc, "start") >= low && measure(gc, "start") <= high);
	// With fewer than five, rounding the step can leave a lone tick, which gives no scale.
	const tickCount = Math.max(Math.floor(pauses.chart.figure.clientWidth / 80), 5);
	const time = linearAxis("Time in the trace", "ms", low, high, tickCount);

	runChoice.selectedIndex = chosenRun();
	logChoice.checked = Boolean(chosen("log"));
	for (const part of document.querySelectorAll("[data-run]"))
		part.toggleAttribute("hidden", part.getAttribute("data-run") !== String(chosenRun()));
	drawPauses(gcs, time);
	drawHeap(gcs, time);
	drawPercentiles(run);
}

/** @type {Rows} */
const gcRows = {
	count: data.rows.length,
	text(row, column) {
		const cell = data.rows[row][column];
		return typeof cell === "number" ? readable(data.units[column], cell) : (cell ?? "");
	},
	key: (row, column) => (data.rows[row][column] === "" ? null : data.rows[row][column]),
	element(row) {
		const element = make("tr");

		data.units.forEach((_, column) => {
			const className = typeof data.rows[row][column] === "number" ? "number" : "";
			element.append(make("td", { className, textContent: this.text(row, column) }));
		});
		return element;
	},
};

pauses.allowZoom(wholeRun);
heap.allowZoom(wholeRun);
runChoice.onchange = () => choose({ run: runChoice.selectedIndex, ...WHOLE_RANGE });
logChoice.onchange = () => choose({ log: logChoice.checked ? 1 : "" });
watchCharts(["run", "log"], drawRun);
new Listing(findOne("#rows"), gcRows);
