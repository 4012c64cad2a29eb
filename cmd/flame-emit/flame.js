// Redraws the still picture at the window's width, with zoom, search and a pointer that
// follows the mouse or the arrow keys.
/// <reference path="../../common/report/units.js" />
"use strict";

/**
 * What svg.c writes. A frame is its parent, name and tone, then start, weight and self for
 * the candidate and for any base. Frames come widest first, so each follows its parent.
 * @typedef {{margin: number, row: number, letter: number, inset: number,
 *   minWidth: number, icicle: number, partial: number, unit: string, counted: string, chosen: number,
 *   frames: [number, number, string, ...number[]][]}} Data
 * @typedef {{start: number, weight: number, self: number}} Extent
 * @typedef {{index: number, parent: number, depth: number, labels: string[],
 *   tone: string, on: Extent[], matches: boolean}} Frame
 * @typedef {{frame: Frame, x: number, width: number}} Box
 */

const CANDIDATE = 0;
const BASE = 1;
const OFF_SCREEN = 2000; // pixels above and below the window that are drawn too

/** @param {string} id */
const byId = (id) => /** @type {Element} */ (document.getElementById(id));

// In a report, the graph is inside a page.
const svg = /** @type {SVGSVGElement} */ (document.querySelector("svg"));
/** @type {Data} */
const data = JSON.parse(byId("data").textContent ?? "");
const graph = readFrames();
const root = graph[0];
const hasBase = root.on.length > BASE;
const isAlone = self === top;
const row = matchMedia("(pointer: coarse)").matches ? 1.5 * data.row : data.row;

let zoomed = root;
/** The frame that the keyboard is at. */
let cursor = root;
/** @type {Box[]} */
let boxes = [];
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

/** Finds the frames in view, with their places in pixels. Callers are cut to the view. */
function layOut() {
	const view = zoomed.on[side];
	const scale = (scroller.clientWidth - 2 * data.margin) / view.weight;

	boxes = [];
	for (const frame of graph) {
		const { start, weight } = frame.on[side];
		const left = Math.max(start - view.start, 0);
		const width = (Math.min(start + weight - view.start, view.weight) - left) * scale;

		if (width >= data.minWidth) boxes.push({ frame, x: data.margin + left * scale, width });
	}
}

/** @param {Frame} frame */
const topOf = (frame) => (data.icicle ? frame.depth : rows - 1 - frame.depth) * row;

/** @param {Frame} frame */
function stateOf(frame) {
	if (frame.matches) return "match";
	if (search.value) return "miss";
	return frame.depth < zoomed.depth ? "caller" : "";
}

/**
 * In a report, the graph asks for the height that it needs. The page's style sets the limits.
 * @param {number} height of the frames
 */
function fitPlaceInPage(height) {
	window.frameElement?.setAttribute("style", `height: ${header.offsetHeight + height + 1}px`);
}

function draw() {
	const picture = document.createDocumentFragment();

	layOut();
	// The picture never shrinks, so that a zoom leaves the frames at their height.
	rows = boxes.reduce((most, box) => Math.max(most, box.frame.depth + 1), rows);
	set(canvas, { height: rows * row + data.margin });
	fitPlaceInPage(rows * row + data.margin);
	drawnAt = scroller.scrollTop;

	const { top } = canvas.getBoundingClientRect();

	for (const { frame, x, width } of boxes) {
		const y = topOf(frame);
		if (top + y < -OFF_SCREEN || top + y > innerHeight + OFF_SCREEN) continue;

		const group = addShape(picture, "g", { "data-frame": frame.index, class: stateOf(frame) });
		const size = { width: Math.max(width - 1, data.minWidth), height: row - 1 };

		addShape(group, "rect", { class: frame.tone, x, y, ...size, rx: 2 });
		if (width >= 2 * data.inset + 3 * data.letter) {
			const text = addShape(group, "text", { x: x + data.inset, y: y + row / 2 + 4 });
			text.textContent = labelOf(frame, width - 2 * data.inset);
		}
	}
	canvas.replaceChildren(picture, outline);
	outline.removeAttribute("width");
	reset.hidden = zoomed === root;
	outlineChosen();
	tip.hidden = true;
}

/** Marks the frame that the graph was made to show. */
function outlineChosen() {
	const group = data.chosen && canvas.querySelector(`[data-frame="${data.chosen}"]`);
	if (group) group.classList.add("chosen");
}

/** @param {Frame} frame */
function zoomTo(frame) {
	zoomed = cursor = frame;
	remember();
	draw();
}

/** The address holds the zoom, for a reload or a link. A graph within a page has none to change. */
function remember() {
	if (isAlone) history.replaceState(null, "", `#${side === BASE ? "base-" : ""}${zoomed.index}`);
}

/** Goes to the zoom in the address, or else to the caller of the chosen frame. */
function recall() {
	const [, onBase, index] = /^#(base-)?(\d+)$/.exec(location.hash) ?? [];
	const frame = graph[Number(index)];

	if (frame && onBase && hasBase) switchSide();
	if (frame?.on[side].weight > 0) zoomed = cursor = frame;
	else zoomed = graph[graph[data.chosen].parent];
	if (frame) remember();
	draw();
	if (frame || !data.chosen) return;
	cursor = graph[data.chosen];
	// Not by scrollIntoView, which would scroll a report away from its verdict.
	scroller.scrollTop += canvas.getBoundingClientRect().y + topOf(cursor) + 3 * row - innerHeight;
	followScroll();
	if (isAlone) moveCursor(cursor);
}

// Search

/** Undefined for a pattern that does not compile. */
function matcher() {
	const text = search.value.toLowerCase();

	if (!isPattern.checked)
		return (/** @type {string} */ name) => name.toLowerCase().includes(text);
	try {
		const pattern = new RegExp(search.value, "i");
		return (/** @type {string} */ name) => pattern.test(name);
	} catch {
		return undefined;
	}
}

function runSearch() {
	const matches = matcher();
	const counted = new Uint8Array(graph.length);
	const functions = new Set();
	let weight = 0;

	for (const frame of graph.slice(1)) {
		frame.matches = search.value !== "" && Boolean(matches?.(frame.labels[0]));
		// A match inside a match adds nothing.
		if (frame.matches && !counted[frame.parent]) weight += frame.on[side].weight;
		if (frame.matches && frame.on[side].weight > 0) functions.add(frame.labels[0]);
		counted[frame.index] = frame.matches ? 1 : counted[frame.parent];
	}
	const share = percent(weight, root.on[side].weight);
	const several = functions.size > 1 ? `, in ${functions.size} functions` : "";

	matched.textContent =
		search.value && `${data.partial ? "At least " : ""}${share} matched${several}`;
	if (!matches) matched.textContent = "Not a valid pattern";
	draw();
}

// Telling of a frame

/** @param {number} weight */
function describeWeight(weight) {
	return `${readable(data.unit, weight)} ${data.counted}`.trim();
}

/** @param {Frame} frame @param {number} which */
function describeSide(frame, which) {
	const { weight, self } = frame.on[which];
	const total = root.on[which].weight;
	return `${percent(weight, total)} (${describeWeight(weight)}), self ${percent(self, total)}`;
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

/**
 * Beside a place in the window.
 * @param {Frame} frame @param {number} x @param {number} y
 */
function showTip(frame, x, y) {
	tip.hidden = false;
	tip.replaceChildren();
	addHtml(tip, "b", {}, frame.labels[0]);
	tip.append(describe(frame));

	const below = y + row;
	const top = below + tip.offsetHeight < innerHeight ? below : y - row - tip.offsetHeight;
	const left = Math.min(x + 12, innerWidth - tip.offsetWidth - 8);
	tip.style.top = `${Math.max(top, 0)}px`;
	tip.style.left = `${Math.max(left, 0)}px`;
}

/** @param {MouseEvent} event */
function followMouse(event) {
	const frame = frameUnder(event);

	if (frame) showTip(frame, event.clientX, event.clientY);
	else tip.hidden = true;
}

/**
 * A finger cannot hover, so the tip stays after a tap.
 * @param {MouseEvent} event
 */
function clickFrame(event) {
	const frame = frameUnder(event);

	if (!frame) return;
	zoomTo(frame);
	showTip(frame, event.clientX, event.clientY);
}

// Keyboard

/** @param {Frame} frame */
const boxOf = (frame) => boxes.find((box) => box.frame === frame);

/**
 * Outlines a frame and tells of it. One that is not in view is zoomed to.
 * @param {Frame} frame
 */
function moveCursor(frame) {
	if (!boxOf(frame)) zoomTo(frame);

	const { x, width } = /** @type {Box} */ (boxOf(frame));
	const place = { x, y: topOf(frame), width: Math.max(width - 1, 1), height: row - 1 };

	cursor = frame;
	set(outline, place).scrollIntoView({ block: "nearest" });
	followScroll();
	set(outline, place);
	showTip(frame, x, outline.getBoundingClientRect().y + row / 2);
}

/**
 * The nearest frame in the cursor's row.
 * @param {number} direction -1 for left, 1 for right
 */
function neighbour(direction) {
	const inRow = boxes
		.filter(({ frame }) => frame.depth === cursor.depth)
		.sort((a, b) => a.x - b.x);
	return inRow[inRow.findIndex(({ frame }) => frame === cursor) + direction]?.frame;
}

function widestCallee() {
	const callees = boxes.filter(({ frame }) => frame !== root && frame.parent === cursor.index);
	return callees.sort((a, b) => b.width - a.width)[0]?.frame;
}

/** Matches are visited from the widest down. */
function nextMatch() {
	const matches = graph.filter((frame) => frame.matches && frame.on[side].weight > 0);
	return matches[(matches.indexOf(cursor) + 1) % matches.length];
}

/**
 * Where a key takes the cursor, after any zoom that it makes.
 * @type {Map<string, () => Frame | void>}
 */
const moves = new Map(
	Object.entries({
		ArrowLeft: () => neighbour(-1),
		ArrowRight: () => neighbour(1),
		[data.icicle ? "ArrowDown" : "ArrowUp"]: widestCallee,
		[data.icicle ? "ArrowUp" : "ArrowDown"]: () => graph[cursor.parent],
		Enter: () => zoomTo(cursor),
		Backspace: () => zoomTo(graph[zoomed.parent]),
		n: nextMatch,
	}),
);

/** @param {KeyboardEvent} event */
function pressKey(event) {
	const { key, target } = event;
	const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
	const isInControl = controls.contains(/** @type {Node} */ (target));
	const move = isInControl ? target === search && key === "Enter" && nextMatch : moves.get(key);

	if (hasModifier ? key === "f" && !event.altKey : key === "/" && target !== search) {
		search.select();
	} else if (key === "Escape") {
		search.value = "";
		zoomTo(root);
		runSearch();
		scroller.focus({ preventScroll: true });
	} else if (move && !hasModifier) {
		scroller.focus({ preventScroll: true });
		moveCursor(move() || cursor);
	} else {
		return;
	}
	event.preventDefault();
}

// Controls

function switchSide() {
	side = side === BASE ? CANDIDATE : BASE;
	flip.textContent = side === BASE ? "Show candidate" : "Show base";
	while (zoomed.on[side].weight === 0) zoomed = graph[zoomed.parent];
	cursor = zoomed;
	remember();
	runSearch();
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
	addHtml(parent, "p", { id: "summary" }, textOf("summary"));
	addHtml(
		parent,
		"p",
		{ id: "keys" },
		"Click or Enter zooms · arrows move · / searches · Esc resets",
	);
	if (hasBase) {
		const legend = byId("legend");
		const viewBox = `0 0 ${legend.getAttribute("width")} ${data.row}`;
		addHtml(parent, "p", {}, textOf("caption")).append(set(legend, { viewBox }));
	}
}

// The page fills the window, and only the frames scroll.
const page = addHtml(addShape(svg, "foreignObject", { width: "100%", height: "100%" }), "main", {});
addHtml(page, "meta", { name: "viewport", content: "width=device-width, initial-scale=1" });
const header = addHtml(page, "header", {});
addBanner(addHtml(header, "div", { id: "banner" }));
byId("picture").remove();
svg.removeAttribute("viewBox");
svg.classList.add("live");

// After Back, a browser would fill in controls that the picture knows nothing of.
const unfilled = { autocomplete: "off" };
const searchWords = { placeholder: "Search frames", "aria-label": "Search frames" };
const controls = addHtml(header, "div", { id: "controls" });
const matched = addHtml(controls, "output", { id: "matched" });
const reset = addHtml(controls, "button", { id: "reset" }, "Reset zoom");
const flip = addHtml(controls, "button", { id: "flip" }, "Show base");
const search = /** @type {HTMLInputElement} */ (
	addHtml(controls, "input", { id: "search", type: "search", ...searchWords, ...unfilled })
);
const patternLabel = addHtml(controls, "label", {}, "Regex");
const isPattern = /** @type {HTMLInputElement} */ (
	addHtml(patternLabel, "input", { id: "pattern", type: "checkbox", ...unfilled })
);
const scroller = addHtml(page, "div", { id: "scroller", class: data.icicle ? "" : "upwards" });
const canvas = addShape(scroller, "svg", { id: "frames", width: "100%" });
const outline = addShape(canvas, "rect", { id: "cursor", rx: 2 });
const tip = addHtml(page, "output", { id: "tip" });

flip.hidden = !hasBase;
scroller.addEventListener("click", clickFrame);
reset.addEventListener("click", () => zoomTo(root));
flip.addEventListener("click", switchSide);
controls.addEventListener("input", runSearch);
scroller.addEventListener("scroll", followScroll);
page.addEventListener("mousemove", followMouse);
page.addEventListener("mouseleave", () => (tip.hidden = true));
addEventListener("keydown", pressKey);
addEventListener("resize", draw);
recall();
set(scroller, { tabindex: 0, role: "application", "aria-label": "Frames" });
scroller.addEventListener("keyup", ({ key }) => key === "Tab" && moveCursor(cursor));
scroller.addEventListener("blur", () => (tip.hidden = true));
if (isAlone) scroller.focus({ preventScroll: true });
