// The charts of a page about GCs.
/// <reference path="chart.js" />
"use strict";

/**
 * A Row is what gc_charts.c writes, in order of run and time.
 * @typedef {[run: number, generation: number, kind: number, number: number | null, start: number,
 *   pause: number, before: number | null, after: number | null]} Row
 * @typedef {ReturnType<typeof gcOfRow>} Gc
 */

const GENERATIONS = ["gen 0", "gen 1", "gen 2", "other"];
const HEADROOM = 1.05;

/** @param {string} id */
const element = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @param {Row} row */
function gcOfRow([run, generation, kind, number, start, pause, before, after]) {
	return { run, generation, kind, number, start, pause, before, after };
}

/** @type {Gc[]} */
const allGcs = JSON.parse(element("gcs").textContent ?? "").map(gcOfRow);
const runChoice = /** @type {HTMLSelectElement} */ (element("run"));
const logChoice = /** @type {HTMLInputElement} */ (element("log"));
const pauseChart = new Chart(element("pauses"));
const heapChart = new Chart(element("heap"));
const percentileChart = new Chart(element("percentiles"));

/**
 * The times that the reader has zoomed to.
 * @type {[number, number] | null}
 */
let zoomRange = null;

/** @param {Gc[]} gcs @param {(gc: Gc) => number} measure */
function largest(gcs, measure) {
	return gcs.reduce((most, gc) => Math.max(most, measure(gc)), 0);
}

/** @param {Gc[]} gcs @returns {Axis} */
function pauseAxis(gcs) {
	const longest = largest(gcs, (gc) => gc.pause);

	if (!logChoice.checked || longest === 0)
		return linearAxis("Pause", TIME_UNITS, 0, longest * HEADROOM, 6);

	const shortest = gcs.reduce((least, gc) => Math.min(least, gc.pause || least), longest);
	return logAxis("Pause (ms)", Math.max(shortest, longest / 1e7), longest);
}

/** @param {Gc} gc */
function describeGc({ number, generation, kind, start, pause, before, after }) {
	const sizes = [before, after].map((size) => (size === null ? "?" : readable(SIZE_UNITS, size)));

	return [
		`GC${number === null ? "" : ` ${number}`}, ${GENERATIONS[generation]}`,
		element("kinds").children[kind].textContent ?? "",
		`pause ${readable(TIME_UNITS, pause)} at ${readable(TIME_UNITS, start, 5)}`,
		before === null && after === null ? "" : `heap ${sizes.join(" → ")}`,
	].filter(Boolean);
}

/** @param {Gc[]} gcs @param {"pause" | "before" | "after"} measure */
function pointsOf(gcs, measure) {
	return gcs
		.filter((gc) => gc[measure] !== null)
		.map((gc) => ({ x: gc.start, y: Number(gc[measure]), gc }));
}

/**
 * Makes a hover tell of the nearest GC.
 * @param {Chart} chart @param {(Point & {gc: Gc})[]} points
 */
function describeNearest(chart, points) {
	chart.describe = (place) => {
		let nearest;
		let least = Infinity;

		for (const point of points) {
			const { x, y } = chart.toPixels(point);
			const distance = (x - place.x) ** 2 + (y - place.y) ** 2;

			if (distance < least) [nearest, least] = [point, distance];
		}
		return nearest && { at: nearest, lines: describeGc(nearest.gc) };
	};
}

/** @param {Gc[]} gcs @param {Axis} time */
function drawPauses(gcs, time) {
	const points = pointsOf(gcs, "pause");

	pauseChart.start(time, pauseAxis(gcs));
	GENERATIONS.forEach((name, i) => {
		const own = points.filter(({ gc }) => gc.generation === i);
		pauseChart.addDots({ name, style: `gen${i}`, points: own });
	});
	describeNearest(pauseChart, points);
}

/** @param {Gc[]} gcs @param {Axis} time */
function drawHeap(gcs, time) {
	const before = pointsOf(gcs, "before");
	const after = pointsOf(gcs, "after");
	const peak = largest(gcs, (gc) => Math.max(gc.before ?? 0, gc.after ?? 0));

	heapChart.start(time, linearAxis("Heap", SIZE_UNITS, 0, peak * HEADROOM, 6));
	heapChart.addLine({ name: "before each GC", style: "before", points: before });
	heapChart.addLine({ name: "after it", style: "after", points: after });
	if (before.length + after.length === 0) heapChart.legend.textContent = "Not measured.";
	describeNearest(heapChart, before.concat(after));
}

/**
 * The horizontal axis counts nines: 1 is p90, 2 is p99.
 * @param {number} nines
 */
const fractionAt = (nines) => 1 - 10 ** -nines;

/**
 * Between the two nearest ranks, as in the table.
 * @param {Float64Array} sorted @param {number} nines
 */
function pauseAt(sorted, nines) {
	const rank = fractionAt(nines) * (sorted.length - 1);
	const below = sorted[Math.floor(rank)];
	return below + (sorted[Math.ceil(rank)] - below) * (rank % 1);
}

/** @param {Gc[]} gcs */
function drawPercentiles(gcs) {
	const STEPS = 200;
	const high = Math.max(2, Math.round(Math.log10(gcs.length)));
	const label = (/** @type {number} */ nines) =>
		digits(100 * fractionAt(nines), 2 + Math.floor(nines));
	const ticks = [Math.log10(2), ...Array(high + 1).keys()]
		.filter(
			(value) => Number.isInteger(value) || percentileChart.figure.clientWidth > 150 * high,
		)
		.map((value) => ({ value, label: label(value) }));
	const curves = GENERATIONS.map((name, i) => {
		const pauses = gcs.filter((gc) => gc.generation === i).map((gc) => gc.pause);
		return { name, style: `gen${i}`, sorted: Float64Array.from(pauses).sort() };
	}).filter(({ sorted }) => sorted.length > 0);

	percentileChart.start({ title: "Percentile", low: 0, high, ticks }, pauseAxis(gcs));
	for (const { name, style, sorted } of curves) {
		const places = Array.from({ length: STEPS + 1 }, (_, i) => (high * i) / STEPS);
		percentileChart.addLine({
			name,
			style,
			points: places.map((x) => ({ x, y: pauseAt(sorted, x) })),
		});
	}
	percentileChart.describe = (place) => {
		const x = percentileChart.valueAt(place.x);
		const points = curves.map(({ name, sorted }) => ({ name, x, y: pauseAt(sorted, x) }));
		const lines = points.map(({ name, y }) => `${name}: ${readable(TIME_UNITS, y)}`);
		const away = (/** @type {Point} */ point) =>
			Math.abs(percentileChart.toPixels(point).y - place.y);
		const [nearest] = points.sort((a, b) => away(a) - away(b));

		return nearest && { at: nearest, lines: [`p${label(x)}`, ...lines] };
	};
}

function drawCharts() {
	const run = allGcs.filter((gc) => gc.run === runChoice.selectedIndex);
	const [low, high] = zoomRange ?? [run[0].start, run[run.length - 1].start];
	const gcs = run.filter((gc) => gc.start >= low && gc.start <= high);
	// With fewer than five, rounding the step can leave a lone tick, which gives no scale.
	const tickCount = Math.max(Math.floor(pauseChart.figure.clientWidth / 80), 5);
	const time = linearAxis("Time in the trace", TIME_UNITS, low, high, tickCount);

	drawPauses(gcs, time);
	drawHeap(gcs, time);
	drawPercentiles(run);
	element("reset").hidden = !zoomRange;
	element("hint").hidden = Boolean(zoomRange);
}

/** @param {[number, number] | null} range */
function zoomCharts(range) {
	zoomRange = range;
	drawCharts();
}

for (const chart of [pauseChart, heapChart]) chart.onDrag((low, high) => zoomCharts([low, high]));
runChoice.onchange = element("reset").onclick = () => zoomCharts(null);
logChoice.onchange = window.onresize = drawCharts;
drawCharts();
