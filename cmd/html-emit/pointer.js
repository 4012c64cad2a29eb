// Pointing at a chart and zooming it, with a mouse, a finger or the keyboard.
/// <reference path="chart.js" />
"use strict";

const MIN_DRAG = 6; // pixels

/**
 * The part of a whole range that the reader has zoomed to.
 * @param {number} low @param {number} high
 */
function zoomedRange(low, high) {
	const from = Math.max(low, Number(chosen("from") || NaN));
	const to = Math.min(high, Number(chosen("to") || NaN));

	return from < to ? [from, to] : [low, high];
}

const WHOLE_RANGE = { from: "", to: "" };

/**
 * Calls `draw` now, and when the zoom, another of the named choices or the window's width changes.
 * @param {string[]} names @param {() => void} draw
 */
function watchCharts(names, draw) {
	let width = innerWidth;

	findOne("#reset").onclick = () => choose(WHOLE_RANGE);
	watch(["from", "to", ...names], () => {
		findOne("#reset").hidden = !chosen("from");
		findOne("#hint").hidden = Boolean(chosen("from"));
		draw();
	});
	addEventListener("resize", () => {
		if (width !== innerWidth) draw();
		width = innerWidth;
	});
}

/**
 * Marks one of a chart's items, such as a GC, and tells of it.
 * @template Item
 */
class Pointer {
	/** @param {Chart} chart @param {(item: Item) => string[]} describe */
	constructor(chart, describe) {
		const { figure } = chart;

		this.chart = chart;
		this.describe = describe;
		this.marker = figure.appendChild(make("div", { className: "marker", hidden: true }));
		this.tip = figure.appendChild(make("output", { className: "tip", hidden: true }));
		/** @type {(Point & {item: Item})[]} */
		this.points = [];
		this.index = -1;
		/** How much height counts in what is nearest to the mouse. */
		this.heightWeight = 1;

		figure.tabIndex = 0;
		figure.setAttribute("role", "application");
		figure.onpointermove = figure.onclick = (event) => this.pointNear(this.placeOf(event));
		figure.onmouseleave = figure.onblur = () => this.pointAt(-1);
		figure.onfocus = () => this.pointAt(Math.max(this.index, 0));
		figure.addEventListener("keydown", (event) => this.step(event));
	}

	/**
	 * After the chart is drawn. The points go from left to right, and an item may have several.
	 * @param {(Point & {item: Item})[]} points
	 */
	setPoints(points) {
		const marked = this.points[this.index];

		this.points = points;
		this.pointAt(marked ? points.findIndex(({ item }) => item === marked.item) : -1);
	}

	/** @param {MouseEvent} event @returns {Point} */
	placeOf(event) {
		const { left, top } = this.chart.figure.getBoundingClientRect();
		return { x: event.clientX - left, y: event.clientY - top };
	}

	/** @param {number} index */
	pointAt(index) {
		const { tip, marker, chart } = this;
		const point = this.points[index];

		this.index = point ? index : -1;
		tip.hidden = marker.hidden = !point;
		if (!point) return;
		tip.textContent = this.describe(point.item).filter(Boolean).join("\n");

		const { x, y } = chart.toPixels(point);
		const fitsRight = x + 14 + tip.offsetWidth < chart.figure.clientWidth;
		const left = fitsRight ? x + 14 : Math.max(x - 14 - tip.offsetWidth, 0);
		const top = y - 10 - tip.offsetHeight;

		marker.style.translate = `${x}px ${y}px`;
		tip.style.translate = `${left}px ${top < 0 ? y + 10 : top}px`;
	}

	/** @param {Point} place */
	pointNear(place) {
		let nearest = -1;
		let least = Infinity;

		this.points.forEach((point, index) => {
			const { x, y } = this.chart.toPixels(point);
			const distance = (x - place.x) ** 2 + this.heightWeight * (y - place.y) ** 2;

			if (distance < least) [nearest, least] = [index, distance];
		});
		this.pointAt(nearest);
	}

	/** @param {KeyboardEvent} event */
	step(event) {
		const { points, index } = this;
		const all = points.length;
		const page = Math.ceil(all / 10);
		const moves = {
			ArrowLeft: -1,
			ArrowRight: 1,
			PageUp: -page,
			PageDown: page,
			Home: -all,
			End: all,
		};
		const move = new Map(Object.entries(moves)).get(event.key);

		if (!move || all === 0 || event.altKey || event.ctrlKey || event.metaKey) return;
		event.preventDefault();

		let next = index + move;
		while (points[next] && points[next].item === points[index]?.item) next += Math.sign(move);
		this.pointAt(Math.max(0, Math.min(next, all - 1)));
	}

	/**
	 * Lets a drag, or the keys +, - and Escape, choose the zoom.
	 * @param {() => number[]} wholeRange
	 */
	allowZoom(wholeRange) {
		const { chart } = this;
		const { figure } = chart;
		const selection = figure.appendChild(make("div", { className: "selection", hidden: true }));
		let start = NaN;
		/** @param {MouseEvent} event */
		const ends = (event) => [start, this.placeOf(event).x].sort((a, b) => a - b);
		/** @param {number} from @param {number} to */
		const zoom = (from, to) => {
			const [low, high] = wholeRange();
			if (from < to) choose(from <= low && to >= high ? WHOLE_RANGE : { from, to });
		};

		figure.addEventListener("pointerdown", (event) => {
			if (event.button !== 0) return;
			start = this.placeOf(event).x;
			figure.setPointerCapture(event.pointerId);
		});
		figure.addEventListener("pointermove", (event) => {
			const [left, right] = ends(event);
			selection.hidden = !(right - left > MIN_DRAG);
			Object.assign(selection.style, { left: `${left}px`, width: `${right - left}px` });
		});
		// A dot that the selection touches is in it.
		figure.addEventListener("pointerup", (event) => {
			const [left, right] = ends(event);
			if (!selection.hidden)
				zoom(chart.valueAt(left - DOT_RADIUS), chart.valueAt(right + DOT_RADIUS));
		});
		figure.addEventListener("lostpointercapture", () => {
			start = NaN;
			selection.hidden = true;
		});
		figure.addEventListener("keydown", ({ key, ctrlKey, metaKey }) => {
			const { low, high } = chart.x;
			const at = this.points[this.index]?.x ?? (low + high) / 2;

			if (ctrlKey || metaKey) return;
			if (key === "Escape") choose(WHOLE_RANGE);
			if (key === "+" || key === "=") zoom((low + at) / 2, (high + at) / 2);
			if (key === "-") zoom(low - (high - low) / 2, high + (high - low) / 2);
		});
	}
}
