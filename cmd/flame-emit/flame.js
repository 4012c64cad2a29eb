// Redraws the still picture at the window's width, with zoom, search and hover.
"use strict";

/**
 * What svg.c writes. A frame is its parent, name and tone, then start, weight and self for
 * the candidate and for any base. Frames come widest first, so each follows its parent.
 * @typedef {{margin: number, row: number, letter: number, inset: number,
 *   minWidth: number, icicle: number, partial: number,
 *   frames: [number, number, string, ...number[]][]}} Data
 * @typedef {{start: number, weight: number, self: number}} Extent
 * @typedef {{index: number, parent: number, depth: number, labels: string[],
 *   tone: string, on: Extent[], matches: boolean}} Frame
 */

const CANDIDATE = 0;
const BASE = 1;
const OFF_SCREEN = 2000; // pixels above and below the window that are drawn too

/** @param {string} id */
const byId = (id) => /** @type {Element} */ (document.getElementById(id));

const svg = document.documentElement;
/** @type {Data} */
const data = JSON.parse(byId("data").textContent ?? "");
const graph = readFrames();
const root = graph[0];
const hasBase = root.on.length > BASE;

let zoomed = root;
let side = CANDIDATE;
let rows = 0;
let drawnAt = 0;

function readFrames() {
	const names = (byId("names").textContent ?? "").split("\n").map((line) => line.split("\t"));
	/** @type {Frame[]} */
	const all = [];

	for (const [parent, name, tone, ...numbers] of data.frames) {
		const on = [];
		for (let i = 0; i < numbers.length; i += 3)
			on.push({ start: numbers[i], weight: numbers[i + 1], self: numbers[i + 2] });
		all.push({
			index: all.length,
			parent,
			depth: all.length ? all[parent].depth + 1 : 0,
			labels: names[name],
			tone,
			on,
			matches: false,
		});
	}
	return all;
}

/** @param {Element} element @param {Record<string, string | number>} attributes */
function set(element, attributes) {
	for (const [name, value] of Object.entries(attributes))
		element.setAttribute(name, String(value));
	return element;
}

/** @param {Node} parent @param {string} tag @param {Record<string, string | number>} attributes */
function addShape(parent, tag, attributes) {
	const shape = document.createElementNS("http://www.w3.org/2000/svg", tag);
	return parent.appendChild(set(shape, attributes));
}

/** @param {Node} parent @param {string} tag @param {Record<string, string>} attributes */
function addHtml(parent, tag, attributes, text = "") {
	const element = document.createElementNS("http://www.w3.org/1999/xhtml", tag);
	set(element, attributes).textContent = text;
	return parent.appendChild(element);
}

/** @param {number} part @param {number} whole */
const percent = (part, whole) => `${((100 * part) / whole).toFixed(2)}%`;

// Drawing

/**
 * The longest start of the text that fits.
 * @param {string} text @param {number} width
 */
function fitting(text, width) {
	let start = "";
	for (const character of text) {
		width -= character >= "\u2e80" ? 2 * data.letter : data.letter;
		if (width < 0) break;
		start += character;
	}
	return start;
}

/** @param {Frame} frame @param {number} width */
function labelOf({ labels }, width) {
	const whole = labels.find((label) => fitting(label, width) === label);
	return whole ?? `${fitting(labels[labels.length - 1], width - data.letter)}…`;
}

/** The frames in view, with their places in pixels. Callers are cut to the view. */
function layOut() {
	const view = zoomed.on[side];
	const scale = (scroller.clientWidth - 2 * data.margin) / view.weight;
	const boxes = [];

	for (const frame of graph) {
		const { start, weight } = frame.on[side];
		const left = Math.max(start - view.start, 0);
		const width = (Math.min(start + weight - view.start, view.weight) - left) * scale;

		if (width >= data.minWidth) boxes.push({ frame, x: data.margin + left * scale, width });
	}
	return boxes;
}

/** @param {Frame} frame */
function stateOf(frame) {
	if (frame.matches) return "match";
	if (search.value) return "miss";
	return frame.depth < zoomed.depth ? "caller" : "";
}

function draw() {
	const boxes = layOut();
	const picture = document.createDocumentFragment();

	// The picture never shrinks, so that a zoom leaves the frames at their height.
	rows = boxes.reduce((most, box) => Math.max(most, box.frame.depth + 1), rows);
	set(canvas, { height: rows * data.row + data.margin });
	drawnAt = scroller.scrollTop;

	const { top } = canvas.getBoundingClientRect();

	for (const { frame, x, width } of boxes) {
		const y = (data.icicle ? frame.depth : rows - 1 - frame.depth) * data.row;
		if (top + y < -OFF_SCREEN || top + y > innerHeight + OFF_SCREEN) continue;

		const group = addShape(picture, "g", { "data-frame": frame.index, class: stateOf(frame) });
		const size = { width: Math.max(width - 1, data.minWidth), height: data.row - 1 };

		addShape(group, "rect", { class: frame.tone, x, y, ...size, rx: 2 });
		if (width >= 2 * data.inset + 3 * data.letter) {
			const text = addShape(group, "text", { x: x + data.inset, y: y + data.row - 5 });
			text.textContent = labelOf(frame, width - 2 * data.inset);
		}
	}
	canvas.replaceChildren(picture);
	reset.hidden = zoomed === root;
	tip.hidden = true;
}

/** @param {Frame} frame */
function zoomTo(frame) {
	zoomed = frame;
	draw();
}

// Search

/** A pattern that does not compile, such as "f(", is looked for as it stands. */
function matcher() {
	const text = search.value;
	try {
		const pattern = new RegExp(text, "i");
		return (/** @type {string} */ name) => pattern.test(name);
	} catch {
		return (/** @type {string} */ name) => name.toLowerCase().includes(text.toLowerCase());
	}
}

function runSearch() {
	const matches = matcher();
	const counted = new Uint8Array(graph.length);
	let weight = 0;

	for (const frame of graph.slice(1)) {
		frame.matches = search.value !== "" && matches(frame.labels[0]);
		// A match inside a match adds nothing.
		if (frame.matches && !counted[frame.parent]) weight += frame.on[side].weight;
		counted[frame.index] = frame.matches ? 1 : counted[frame.parent];
	}
	const share = percent(weight, root.on[side].weight);
	matched.textContent = search.value && `${data.partial ? "At least " : ""}${share} matched`;
	draw();
}

// Hover

/** @param {Frame} frame @param {number} which */
function describeSide(frame, which) {
	const { weight, self } = frame.on[which];
	const total = root.on[which].weight;
	const amount = weight.toLocaleString("en-US");
	return `${percent(weight, total)} (${amount}), self ${percent(self, total)}`;
}

/** @param {Frame} frame */
function describe(frame) {
	if (!hasBase) return describeSide(frame, CANDIDATE);

	const [now, before] = frame.on.map(({ weight }, i) => (100 * weight) / root.on[i].weight);
	return [
		`${now > before ? "+" : ""}${(now - before).toFixed(2)} points`,
		`Candidate ${describeSide(frame, CANDIDATE)}`,
		`Base ${describeSide(frame, BASE)}`,
	].join("\n");
}

/** @param {Event} event */
function frameUnder(event) {
	const group = /** @type {Element} */ (event.target).closest("[data-frame]");
	return group && graph[Number(group.getAttribute("data-frame"))];
}

/** @param {MouseEvent} event */
function showTip(event) {
	const frame = frameUnder(event);

	tip.hidden = !frame;
	if (!frame) return;
	tip.replaceChildren();
	addHtml(tip, "b", {}, frame.labels[0]);
	tip.append(describe(frame));

	const below = event.clientY + 16;
	const above = event.clientY - 10 - tip.offsetHeight;
	const top = below + tip.offsetHeight < innerHeight ? below : above;
	const left = Math.min(event.clientX + 12, innerWidth - tip.offsetWidth - 8);
	tip.style.top = `${Math.max(top, 0)}px`;
	tip.style.left = `${Math.max(left, 0)}px`;
}

// Controls

function switchSide() {
	side = side === BASE ? CANDIDATE : BASE;
	flip.textContent = side === BASE ? "Show candidate" : "Show base";
	while (zoomed.on[side].weight === 0) zoomed = graph[zoomed.parent];
	runSearch();
}

/** @param {KeyboardEvent} event */
function pressKey(event) {
	const finds = event.key === "f" && (event.ctrlKey || event.metaKey);

	if (finds || (event.key === "/" && event.target !== search)) {
		event.preventDefault();
		search.select();
	} else if (event.key === "Escape") {
		search.value = "";
		zoomed = root;
		runSearch();
	}
}

function followScroll() {
	if (Math.abs(scroller.scrollTop - drawnAt) > OFF_SCREEN / 2) draw();
}

/**
 * Repeats the still picture's banner as HTML, which wraps in any window.
 * @param {Element} parent
 */
function addBanner(parent) {
	/** @param {string} id */
	const textOf = (id) => byId(id).textContent ?? "";

	addHtml(parent, "h1", { id: "heading", class: "heading" }, textOf("heading"));
	addHtml(parent, "p", { id: "summary" }, `${textOf("summary")} · click a frame to zoom`);
	if (hasBase) {
		const legend = byId("legend");
		const viewBox = `0 0 ${legend.getAttribute("width")} ${data.row}`;
		addHtml(parent, "p", {}, textOf("caption")).append(set(legend, { viewBox }));
	}
}

// The page fills the window, and only the frames scroll.
const page = addHtml(addShape(svg, "foreignObject", { width: "100%", height: "100%" }), "main", {});
const header = addHtml(page, "header", {});
addBanner(addHtml(header, "div", { id: "banner" }));
byId("picture").remove();
svg.removeAttribute("viewBox");
svg.classList.add("live");

const controls = addHtml(header, "div", { id: "controls" });
const matched = addHtml(controls, "output", { id: "matched" });
const reset = addHtml(controls, "button", { id: "reset" }, "Reset zoom");
const flip = addHtml(controls, "button", { id: "flip" }, "Show base");
const search = /** @type {HTMLInputElement} */ (
	addHtml(controls, "input", { id: "search", type: "search", placeholder: "Search frames" })
);
const scroller = addHtml(page, "div", { id: "scroller", class: data.icicle ? "" : "upwards" });
const canvas = addShape(scroller, "svg", { id: "frames", width: "100%" });
const tip = addHtml(page, "div", { id: "tip" });

flip.hidden = !hasBase;
canvas.addEventListener("click", (event) => zoomTo(frameUnder(event) ?? zoomed));
reset.addEventListener("click", () => zoomTo(root));
flip.addEventListener("click", switchSide);
search.addEventListener("input", runSearch);
scroller.addEventListener("scroll", followScroll);
page.addEventListener("mousemove", showTip);
page.addEventListener("mouseleave", () => (tip.hidden = true));
addEventListener("keydown", pressKey);
addEventListener("resize", draw);
draw();
scroller.tabIndex = 0;
scroller.focus({ preventScroll: true }); // so that the arrow keys scroll
