// What the reader has chosen: a run, a zoom, a filter. It is kept only in the address, after the #.
// Controls and charts are both drawn from there, so they agree after Back, and a link shares a view.
"use strict";

/** @type {{names: string[], draw: () => void, drawn: string}[]} */
const watchers = [];

/** @param {string} name */
function chosen(name) {
	return new URLSearchParams(location.hash.slice(1)).get(name) ?? "";
}

function drawChoices() {
	for (const watcher of watchers) {
		const choices = JSON.stringify(watcher.names.map(chosen));

		if (choices === watcher.drawn) continue;
		watcher.drawn = choices;
		watcher.draw();
	}
}

/**
 * An empty value takes a choice back.
 * @param {Record<string, string | number>} changes
 */
function choose(changes) {
	const address = new URL(location.href);
	const choices = new URLSearchParams(address.hash.slice(1));

	for (const [name, value] of Object.entries(changes)) {
		if (value === "") choices.delete(name);
		else choices.set(name, String(value));
	}
	address.hash = String(choices);
	history.replaceState(null, "", address);
	drawChoices();
}

/**
 * Draws now, and whenever one of these choices changes.
 * @param {string[]} names @param {() => void} draw
 */
function watch(names, draw) {
	watchers.push({ names, draw, drawn: "" });
	drawChoices();
}

/** @param {string} selector @param {ParentNode} within */
function findOne(selector, within = document) {
	return /** @type {HTMLElement} */ (within.querySelector(selector));
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 */
function make(tag, properties = {}) {
	return Object.assign(document.createElement(tag), properties);
}

addEventListener("hashchange", drawChoices);
