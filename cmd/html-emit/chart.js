// A chart with two labelled axes, drawn to fit its figure.
"use strict";

/**
 * @typedef {{value: number, label: string}} Tick
 * @typedef {{title: string, low: number, high: number, ticks: Tick[], log?: boolean}} Axis
 * @typedef {[name: string, size: number][]} Units
 * @typedef {{x: number, y: number}} Point
 * @typedef {{name: string, style: string, points: Point[]}} Series
 * @typedef {{at: Point, lines: string[]}} Tip
 */

/** @type {Units} */
const TIME_UNITS = [
	["µs", 1e-3],
	["ms", 1],
	["s", 1e3],
];
/** @type {Units} */
const SIZE_UNITS = [
	["B", 1],
	["KiB", 2 ** 10],
	["MiB", 2 ** 20],
	["GiB", 2 ** 30],
	["TiB", 2 ** 40],
];

/** @param {Units} units @param {number} value */
function unitFor(units, value) {
	return units.filter(([, size]) => Math.abs(value) >= size).pop() ?? units[0];
}

/** @param {number} value */
function digits(value, most = 3) {
	return value.toLocaleString("en-US", { maximumSignificantDigits: most });
}

/** @param {Units} units @param {number} value */
function readable(units, value, most = 3) {
	const [name, size] = unitFor(units, value);
	return `${digits(value / size, most)} ${name}`;
}

/**
 * An axis from `low` to `high`, with up to `count` ticks at round numbers.
 * @param {string} title @param {Units} units @param {number} low @param {number} high
 * @param {number} count @returns {Axis}
 */
function linearAxis(title, units, low, high, count) {
	const [name, size] = unitFor(units, high / 2);
	const span = high - low || Math.abs(high) || size;
	const power = 10 ** Math.floor(Math.log10(span / size / count));
	const step = size * power * ([1, 2, 5].find((by) => by * power * size * count >= span) ?? 10);
	const ticks = Array.from({ length: count + 1 }, (_, i) => (Math.ceil(low / step) + i) * step)
		.filter((value) => value <= low + span)
		.map((value) => ({ value, label: digits(value / size, 10) }));

	return { title: `${title} (${name})`, low, high: low + span, ticks };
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

class Chart {
	/** @param {HTMLElement} figure */
	constructor(figure) {
		this.figure = figure;
		this.svg = /** @type {Element} */ (figure.firstElementChild);
		this.legend = /** @type {Element} */ (figure.previousElementSibling);
		this.selection = this.addOverlay("selection");
		this.marker = this.addOverlay("marker");
		this.tip = this.addOverlay("tip");
		this.box = { left: 56, top: 10, width: 0, height: 0 };
		this.x = this.y = linearAxis("", TIME_UNITS, 0, 1, 1);
		/**
		 * What to say of a place, in pixels.
		 * @type {(place: Point) => Tip | undefined}
		 */
		this.describe = () => undefined;

		figure.onpointermove = figure.onclick = (event) => this.hover(this.placeOf(event));
		figure.onmouseleave = () => (this.tip.hidden = this.marker.hidden = true);
	}

	/** @param {string} className */
	addOverlay(className) {
		const overlay = Object.assign(document.createElement("div"), { className, hidden: true });
		return this.figure.appendChild(overlay);
	}

	/** @param {string} tag @param {Record<string, string | number>} attributes */
	add(tag, attributes, text = "") {
		const shape = document.createElementNS(this.svg.namespaceURI, tag);

		for (const [name, value] of Object.entries(attributes))
			shape.setAttribute(name, String(value));
		this.svg.appendChild(shape).textContent = text;
	}

	/** @param {MouseEvent} event @returns {Point} */
	placeOf(event) {
		const { left, top } = this.figure.getBoundingClientRect();
		return { x: event.clientX - left, y: event.clientY - top };
	}

	/** @param {Point} point @returns {Point} */
	toPixels({ x, y }) {
		const { left, top, width, height } = this.box;
		return {
			x: left + fractionOf(this.x, x) * width,
			y: top + (1 - fractionOf(this.y, y)) * height,
		};
	}

	/**
	 * The value on the horizontal axis at, or nearest to, a pixel.
	 * @param {number} pixel
	 */
	valueAt(pixel) {
		const fraction = Math.max(0, Math.min((pixel - this.box.left) / this.box.width, 1));
		return this.x.low + fraction * (this.x.high - this.x.low);
	}

	/**
	 * Empties the chart and draws its axes.
	 * @param {Axis} x @param {Axis} y
	 */
	start(x, y) {
		const { left, top } = this.box;
		const width = this.figure.clientWidth - left - 16;
		const height = this.figure.clientHeight - top - 44;

		Object.assign(this, { x, y, box: { left, top, width, height } });
		this.tip.hidden = this.marker.hidden = true;
		this.svg.replaceChildren();
		this.legend.replaceChildren();
		for (const { value, label } of y.ticks) {
			const level = Math.round(this.toPixels({ x: x.low, y: value }).y) + 0.5;
			this.add("path", { class: "grid", d: `M${left} ${level}h${width}` });
			this.add("text", { x: left - 8, y: level + 4, "text-anchor": "end" }, label);
		}
		for (const { value, label } of x.ticks) {
			const place = Math.round(this.toPixels({ x: value, y: y.low }).x) + 0.5;
			this.add("path", { class: "grid", d: `M${place} ${top}v${height + 4}` });
			this.add("text", { x: place, y: top + height + 19 }, label);
		}
		this.add("text", { x: left + width / 2, y: top + height + 39 }, x.title);
		this.add("text", { transform: `translate(12 ${top + height / 2}) rotate(-90)` }, y.title);
	}

	/** @param {Series} series @param {string} kind @param {string} path */
	addSeries({ name, style, points }, kind, path) {
		if (points.length === 0) return;

		const entry = this.legend.appendChild(document.createElement("span"));
		entry.append(
			Object.assign(document.createElement("i"), { className: `dot ${style}` }),
			name,
		);
		this.add("path", { class: `${kind} ${style}`, d: path });
	}

	/**
	 * Dots that would cover each other are drawn once.
	 * @param {Series} series
	 */
	addDots(series) {
		const isDense = series.points.length > 2000;
		const grain = isDense ? 2 : 0.5;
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

	/** @param {Point} place */
	hover(place) {
		const tip = this.describe(place);

		this.tip.hidden = this.marker.hidden = !tip;
		if (!tip) return;
		this.tip.textContent = tip.lines.join("\n");

		const { x, y } = this.toPixels(tip.at);
		const fitsRight = x + 14 + this.tip.offsetWidth < this.figure.clientWidth;
		const left = fitsRight ? x + 14 : Math.max(x - 14 - this.tip.offsetWidth, 0);
		this.marker.style.translate = `${x}px ${y}px`;
		this.tip.style.translate = `${left}px ${Math.max(y - 10 - this.tip.offsetHeight, 0)}px`;
	}

	/**
	 * Calls `zoom` with the range that was dragged over.
	 * @param {(low: number, high: number) => void} zoom
	 */
	onDrag(zoom) {
		const { figure, selection } = this;
		let start = NaN;
		/** @param {MouseEvent} event */
		const ends = (event) => [start, this.placeOf(event).x].sort((a, b) => a - b);

		figure.addEventListener("pointerdown", (event) => {
			start = this.placeOf(event).x;
			figure.setPointerCapture(event.pointerId);
		});
		figure.addEventListener("pointermove", (event) => {
			const [left, right] = ends(event);
			selection.hidden = !(right - left > 6);
			Object.assign(selection.style, { left: `${left}px`, width: `${right - left}px` });
		});
		figure.addEventListener("pointerup", (event) => {
			const [low, high] = ends(event).map((pixel) => this.valueAt(pixel));
			if (!selection.hidden && low < high) zoom(low, high);
		});
		figure.addEventListener("lostpointercapture", () => {
			start = NaN;
			selection.hidden = true;
		});
	}
}
