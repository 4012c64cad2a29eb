// The charts of a history. Each is read and drawn only when it comes near the window.
/// <reference path="pointer.js" />
"use strict";

/**
 * What trends.c writes. A commit is its place in history. A lone sample is not repeated.
 * @typedef {[commit: number, median: number, ...samples: number[]]} Measurement
 * @typedef {[first: number, last: number, value: number]} Level
 * @typedef {[points: Measurement[], levels: Level[], failures: number[], firstRecent: number]} Course
 */

const MAX_LISTED_SAMPLES = 20;
const MAX_TICK_LETTERS = 10;
const LEAST_SPAN = 0.1; // of the values, so that a quiet series looks flat
const STEP_LABEL_WIDTH = 48;

/** @type {string[]} */
const commits = JSON.parse(findOne("#history").textContent ?? "");
const wholeHistory = () => [0, commits.length - 1];

/** @param {number} width @returns {Axis} */
function commitAxis(width) {
	const [low, last] = zoomedRange(0, commits.length - 1);
	const high = last || 1;
	const ticks = roundValues(low, high, Math.max(Math.floor(width / 110), 3))
		.filter((value) => commits[value] !== undefined)
		.map((value) => ({ value, label: commits[value].slice(0, MAX_TICK_LETTERS) }));

	return { title: "", low, high, ticks };
}

/** @param {string} unit @param {Point[]} points @returns {Axis} */
function valueAxis(unit, points) {
	const least = points.reduce((value, { y }) => Math.min(value, y), points[0]?.y ?? 0);
	const most = points.reduce((value, { y }) => Math.max(value, y), least);
	const room = Math.max((most - least) / 10, (Math.abs(most) * LEAST_SPAN) / 2) || 1;
	const [low, high] = [least < 0 ? least - room : Math.max(least - room, 0), most + room];
	const ticks = roundValues(low, high, 5).map((value) => ({
		value,
		label: readable(unit, value),
	}));

	return { title: "", low, high, ticks };
}

class Trend {
	/** @param {HTMLElement} figure */
	constructor(figure) {
		/** @type {Course} */
		const [measurements, levels, failures, firstRecent] = JSON.parse(figure.dataset.course ?? "");

		this.unit = figure.dataset.unit ?? "";
		this.measurements = new Map(measurements.map(([commit, ...values]) => [commit, values]));
		this.levels = levels;
		this.failures = failures;
		this.firstRecent = firstRecent;
		this.steps = [...(figure.closest("tr")?.querySelectorAll("[data-commit]") ?? [])].map(
			(text) => ({ commit: Number(text.getAttribute("data-commit")), text }),
		);
		this.chart = new Chart(figure);
		this.pointer = new Pointer(this.chart, (/** @type {number} */ commit) =>
			this.describe(commit),
		);
		this.pointer.heightWeight = 0;
		this.pointer.allowZoom(wholeHistory);
	}

	/** @param {number} commit */
	describe(commit) {
		const [median, ...samples] = this.measurements.get(commit) ?? [];
		const show = (/** @type {number} */ value) => readable(this.unit, value, 4);
		const list =
			samples.length > MAX_LISTED_SAMPLES
				? `${show(samples[0])} to ${show(samples[samples.length - 1])}`
				: samples.map(show).join(", ");

		return [
			commits[commit],
			median === undefined ? "" : `${list ? "median" : "one sample:"} ${show(median)}`,
			list && `${samples.length} samples: ${list}`,
			this.failures.includes(commit) ? "a run failed" : "",
			this.steps.find((step) => step.commit === commit)?.text.textContent ?? "",
		];
	}

	drawRecent() {
		const { chart } = this;
		const { top, left, width, height } = chart.box;
		const x = Math.max(chart.toPixels({ x: this.firstRecent - 0.5, y: 0 }).x, left);

		if (x < left + width)
			chart.add("rect", { class: "recent", x, y: top, width: left + width - x, height });
	}

	/** A level goes on beyond a zoom, so the line is cut at the edges. */
	drawLevels() {
		const { chart } = this;
		const { left, top, width, height } = chart.box;
		const corners = this.levels.flatMap(([first, last, y]) =>
			[first, last].map((x) => chart.toPixels({ x, y })),
		);

		chart.add("path", {
			class: "line level",
			d: corners.map(({ x, y }, i) => `${i ? "L" : "M"}${x} ${y}`).join(""),
			style: `clip-path: path("M${left} ${top}h${width}v${height}H${left}z") view-box`,
		});
	}

	/** The latest come first, and keep their labels where there is no room for all. */
	drawSteps() {
		const { chart } = this;
		const { top, height } = chart.box;
		let labelled = Infinity;

		for (const { commit, text } of this.steps) {
			const { x } = chart.toPixels({ x: commit, y: 0 });
			const style = `step ${text.className}`;

			if (commit < chart.x.low || commit > chart.x.high) continue;
			chart.add("path", { class: style, d: `M${x} ${top}v${height}` });
			if (labelled - x < STEP_LABEL_WIDTH) continue;
			chart.addLabel(x, top - 3, findOne("b", text).textContent ?? "", style);
			labelled = x;
		}
	}

	draw() {
		const { chart } = this;
		const axis = commitAxis(chart.figure.clientWidth);
		const isShown = (/** @type {number} */ commit) => commit >= axis.low && commit <= axis.high;
		const shown = [...this.measurements].filter(([commit]) => isShown(commit));
		const medians = shown.map(([x, [y]]) => ({ x, y, item: x }));

		// The medians set the scale, as one wild sample would flatten the rest.
		chart.start(axis, valueAxis(this.unit, medians));

		const { low, high } = chart.y;
		const samples = shown
			.flatMap(([x, [, ...values]]) => values.map((y) => ({ x, y })))
			.filter(({ y }) => y >= low && y <= high);
		const failures = this.failures.filter(isShown).map((x) => ({ x, y: low, item: x }));
		const isDense = medians.length > chart.box.width / 5;

		this.drawRecent();
		chart.addDots({ name: "", style: "samples", points: samples }, true);
		chart.addDots({ name: "", style: "gen0", points: medians }, isDense);
		chart.addDots({ name: "", style: "bad", points: failures }, false);
		this.drawLevels();
		this.drawSteps();
		if (medians.length === 0) chart.addNotice("Not measured in this range");
		this.pointer.setPoints(medians.concat(failures).sort((a, b) => a.x - b.x));
	}
}

/** @type {Map<HTMLElement, Trend>} */
const trends = new Map();
/** @type {Set<HTMLElement>} */
const nearWindow = new Set();

/** @param {HTMLElement} figure */
function drawTrend(figure) {
	const trend = trends.get(figure) ?? new Trend(figure);

	trends.set(figure, trend);
	trend.draw();
}

const observer = new IntersectionObserver(
	(entries) => {
		for (const { target, isIntersecting } of entries) {
			const figure = /** @type {HTMLElement} */ (target);

			nearWindow[isIntersecting ? "add" : "delete"](figure);
			if (isIntersecting) drawTrend(figure);
		}
	},
	{ rootMargin: "400px" },
);

findOne("#rows h2").after(findOne("#reset")); // where it stays in view
watch(["rows-filter", "rows-sort", "rows-limit"], () =>
	document.querySelectorAll("figure").forEach((figure) => observer.observe(figure)),
);
watchCharts([], () => nearWindow.forEach(drawTrend));
