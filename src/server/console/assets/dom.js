// dom.js - Builds the page's elements. A string always becomes text, and is never parsed.

export function byId(id) {
  return document.getElementById(id);
}

/** An attribute such as `onclick` is a listener. A null attribute or child is left out. */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice("on".length), value);
    else if (value !== null) node.setAttribute(name, value);
  }
  node.append(...children.filter((child) => child !== null));
  return node;
}

/** Leaves text alone if it is the same, so that a selection in it lasts. */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

/** Gives `parent` these children. Those that it has already stay put, and so keep the focus. */
export function setChildren(parent, children) {
  const wanted = new Set(children);
  for (const child of [...parent.children]) {
    if (!wanted.has(child)) child.remove();
  }
  let next = parent.firstElementChild;
  for (const child of children) {
    if (child === next) next = next.nextElementSibling;
    else parent.insertBefore(child, next);
  }
}

const SHORTEST_PAUSE_MS = 150;
const PAUSE_PER_DRAWING = 5; // How many times longer it rests than it took to draw and lay out.

/** A function that has `draw` called soon, but leaves the page time for its user. */
export function throttled(draw) {
  let isDue = false;
  let nextMs = 0;
  function drawNow() {
    isDue = false;
    const startMs = performance.now();
    draw();
    document.body.getBoundingClientRect(); // Lays it out now, so that this is timed too.
    const endMs = performance.now();
    nextMs = endMs + Math.max(SHORTEST_PAUSE_MS, PAUSE_PER_DRAWING * (endMs - startMs));
  }
  return () => {
    if (isDue) return;
    isDue = true;
    setTimeout(() => requestAnimationFrame(drawNow), nextMs - performance.now());
  };
}

export function pause(ms) {
  return new Promise((resolve) => {
    setTimeout(resolve, ms);
  });
}
