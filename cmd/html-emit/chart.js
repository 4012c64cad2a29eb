// A chart with two labelled axes, drawn to fit its figure, for mouse, touch and keyboard.
/// <reference path="../../common/report/units.js" />
/// <reference path="view.js" />
"use strict";

/**
 * @typedef {{value: number, label: string}} Tick
 * @typedef {{title: string, low: number, high: number, ticks: Tick[], log?: boolean}} Axis
 * @typedef {{x: number, y: number}} Point
 * @typedef {{name: string, style: string, points: Point[]}} Series
 */

/** In pixels. A chart leaves twice this free at each end, so that a drag can start beyond a dot. */
const DOT_RADIUS = 4;

/**
 * Up to `count` round numbers, and one more, from `low` to `high`.
 * @param {number} low @param {number} high @param {number} count
 */
function roundValues(low, high, count) {
	const power = 10 ** Math.floor(Math.log10((high - low) / count));
	const step = power * ([1, 2, 5].find((by) => by * power * count >= high - low) ?? 10);

	return Array.from({ length: count + 1 }, (_, i) => (Math.ceil(low / step) + i) * step).filter(
		(value) => value <= high,
	);
}

/**
 * @param {string} title @param {string} unit @param {number} low @param {number} high
 * @param {number} count of ticks @returns {Axis}
 */
function linearAxis(title, unit, low, high, count) {
	const [name, size] = rungFor(unit, Math.max(-low, high) / 2);

	if (high === low) high += Math.abs(high) || size;

	const ticks = roundValues(low / size, high / size, count).map((value) => ({
		value: value * size,
		label: digits(value || 0, 10),
	}));
	return { title: name ? `${title} (${name.trim()})` : title, low, high, ticks };
}

/**
 * An axis of whole decades.
 * @param {string} title @param {number} low @param {number} high
 */
function logAxis(title, low, high) {
	const first = Math.floor(Math.log10(low));
	const last = Math.max(Math.ceil(Math.log10(high)), first + 1);
	const ticks = Array.from({ length: last - first + 1 }, (_, i) => 10 ** (first + i)).map(
		(value) => ({ value, label: digits(value) }),
	);

	return { title, low: 10 ** first, high: 10 ** last, ticks, log: true };
}

/**
 * From 0 at the axis's low end to 1 at its high end.
 * @param {Axis} axis @param {number} value
 */
function fractionOf({ low, high, log }, value) {
	if (log) return Math.log(Math.max(value, low) / low) / Math.log(high / low);
	return (value - low) / (high - low);
}

/** Draws axes and shapes into a figure. */
class Chart {
	/** @param {HTMLElement} figure @param {HTMLElement} [legend] */
	constructor(figure, legend) {
		this.figure = figure;
		this.legend = legend;
		this.svg = figure.appendChild(
			document.createElementNS("http://www.w3.org/2000/svg", "svg"),
		);
		this.svg.ariaHidden = "true";
		this.box = { left: 0, top: 0, width: 0, height: 0 };
		this.x = this.y = linearAxis("", "count", 0, 1, 1);
	}

	/** @param {string} tag @param {Record<string, string | number>} attributes */
	add(tag, attributes, text = "") {
		const shape = document.createElementNS(this.svg.namespaceURI, tag);

		for (const [name, value] of Object.entries(attributes))
			shape.setAttribute(name, String(value));
		this.svg.appendChild(shape).textContent = text;
	}

	/** @param {Point} point @returns {Point} */
	toPixels({ x, y }) {
		const { left, top, width, height } = this.box;
		return {
			x: left + 2 * DOT_RADIUS + fractionOf(this.x, x) * (width - 4 * DOT_RADIUS),
			y: top + (1 - fractionOf(this.y, y)) * height,
		};
	}

	/**
	 * The value on the horizontal axis at a pixel. Beyond an end it is exactly that end.
	 * @param {number} pixel
	 */
	valueAt(pixel) {
		const { low, high } = this.x;
		const fraction =
			(pixel - this.box.left - 2 * DOT_RADIUS) / (this.box.width - 4 * DOT_RADIUS);

		return Math.max(low, Math.min(low + fraction * (high - low), high));
	}

	/**
	 * Empties the chart and draws its axes.
	 * @param {Axis} x @param {Axis} y
	 */
	start(x, y) {
		const letters = Math.max(...y.ticks.map(({ label }) => label.length));
		const left = Math.max((y.title ? 30 : 12) + 7 * letters, 62); // mostly the same for all charts
		const top = 14;
		const width = this.figure.clientWidth - left - 8;
		const height = this.figure.clientHeight - top - (x.title ? 44 : 24);

		Object.assign(this, { x, y, box: { left, top, width, height } });
		this.svg.replaceChildren();
		this.legend?.replaceChildren();
		for (const { value, label } of y.ticks) {
			const level = Math.round(this.toPixels({ x: x.low, y: value }).y) + 0.5;
			this.add("path", { class: "grid", d: `M${left} ${level}h${width}` });
			this.add("text", { x: left - 8, y: level + 4, "text-anchor": "end" }, label);
		}
		for (const { value, label } of x.ticks) {
			const place = Math.round(this.toPixels({ x: value, y: y.low }).x) + 0.5;
			this.add("path", { class: "grid", d: `M${place} ${top}v${height + 4}` });
			this.addLabel(place, top + height + 19, label);
		}
		if (x.title) this.addLabel(left + width / 2, top + height + 39, x.title);
		if (y.title)
			this.add(
				"text",
				{ transform: `translate(12 ${top + height / 2}) rotate(-90)` },
				y.title,
			);
	}

	/**
	 * Centred on a pixel, unless it would leave the figure.
	 * @param {number} x @param {number} y @param {string} text
	 */
	addLabel(x, y, text, style = "") {
		const last = this.box.left + this.box.width + 8 - 3.5 * text.length;
		this.add("text", { x: Math.min(x, last), y, class: style }, text);
	}

	/** @param {string} text */
	addNotice(text) {
		const { left, top, width, height } = this.box;
		this.addLabel(left + width / 2, top + height / 2, text, "notice");
	}

	/** @param {Series} series @param {string} kind @param {string} path */
	addSeries({ name, style, points }, kind, path) {
		if (points.length === 0) return;
		this.add("path", { class: `${kind} ${style}`, d: path });
		if (name)
			this.legend
				?.appendChild(make("span"))
				.append(make("i", { className: `dot ${style}` }), name);
	}

	/**
	 * Dots that would cover each other are drawn once.
	 * @param {Series} series
	 */
	addDots(series, isDense = series.points.length > 2000) {
		const grain = isDense ? 1 : 0.5;
		/** @type {Map<number, string>} */
		const dots = new Map();

		for (const point of series.points) {
			const { x, y } = this.toPixels(point);
			const column = Math.round(x / grain);
			const row = Math.round(y / grain);
			const cell = column * 4096 + row;

			if (!dots.has(cell)) dots.set(cell, `M${column * grain} ${row * grain}h0`);
		}
		this.addSeries(series, isDense ? "dots dense" : "dots", [...dots.values()].join(""));
	}

	/**
	 * Each column of pixels keeps its highest and lowest point.
	 * @param {Series} series
	 */
	addLine(series) {
		/** @type {Map<number, {least: number, most: number, last: number}>} */
		const columns = new Map();

		for (const point of series.points) {
			const { x, y } = this.toPixels(point);
			const column = columns.get(Math.round(x));

			if (!column) {
				columns.set(Math.round(x), { least: y, most: y, last: y });
				continue;
			}
			column.least = Math.min(column.least, y);
			column.most = Math.max(column.most, y);
			column.last = y;
		}

		const corners = [...columns].map(([x, { least, most, last }]) => {
			const ends = most - last < last - least ? [least, most] : [most, least];
			return `${x} ${ends.map((y) => y.toFixed(1)).join("V")}`;
		});
		this.addSeries(series, "line", `M${corners.join("L")}`);
	}
}
