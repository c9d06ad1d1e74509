// Shows one case at a time and, for the row that is selected in it, the picture and the source line.
"use strict";

const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const cases = all("#cases > section");
const links = all("nav a");
const pictures = document.getElementById("pictures");
const listings = document.getElementById("listings");
const shown = { index: 0, row: -1, zoom: 1 };

/** Shows only the figure with this id, and returns it. */
function reveal(pane, id) {
  for (const figure of pane.children) {
    figure.hidden = figure.id !== id;
  }
  for (const marked of all(".now, .past, .skipped, .waiting", pane)) {
    marked.classList.remove("now", "past", "skipped", "waiting");
  }
  return id ? document.getElementById(id) : null;
}

function centre(pane, target, sideways) {
  const outer = pane.getBoundingClientRect();
  const inner = target.getBoundingClientRect();
  if (inner.top < outer.top + 40 || inner.bottom > outer.bottom - 20) {
    pane.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 2;
  }
  if (sideways && (inner.left < outer.left || inner.right > outer.right)) {
    pane.scrollLeft += inner.left - outer.left - Math.max(0, outer.width - inner.width) / 2;
  }
}

function mark(figure, classes, name) {
  const shapes = (classes ?? "").split(" ").flatMap((each) => [...figure.getElementsByClassName(each)]);
  shapes.forEach((shape) => shape.classList.add(name));
  return shapes;
}

/** As large as fits, but never too small to read. */
function fit(svg) {
  const { width, height } = svg.viewBox.baseVal;
  const whole = Math.min((pictures.offsetWidth - 24) / width, (pictures.offsetHeight - 24) / height);
  const scale = Math.min(Math.max(whole, 0.8), 1.4) * shown.zoom;
  svg.style.width = `${width * scale}px`;
  svg.style.height = `${height * scale}px`;
}

function showPicture(section, rows) {
  const row = rows[shown.row];
  const figure = reveal(pictures, row?.dataset.picture ?? section.dataset.picture);
  const svg = figure?.querySelector("svg");
  const isTall = svg && !row?.dataset.picture && svg.viewBox.baseVal.height > svg.viewBox.baseVal.width;
  document.querySelector("main").className = !svg ? "bare" : isTall ? "tall" : "";
  if (!svg) {
    return;
  }
  fit(svg);
  if (row?.closest(".chart") && !row.dataset.picture) {
    for (const earlier of rows.slice(0, shown.row)) {
      mark(figure, earlier.dataset.shapes, earlier.dataset.skipped ? "skipped" : "past");
    }
  }
  const waiting = mark(figure, row?.dataset.waiting, "waiting");
  const [target] = [...mark(figure, row?.dataset.shapes, "now"), ...waiting];
  if (target) {
    centre(pictures, target, true);
  }
}

function showSource(section, row) {
  const { file, line } = (row?.dataset.file ? row : section).dataset;
  const target = reveal(listings, file)?.querySelector(`[data-line="${line}"]`);
  if (target) {
    target.classList.add("now");
    centre(listings, target, false);
  }
}

function show(index, row) {
  shown.index = Math.min(Math.max(index, 0), cases.length - 1);
  const section = cases[shown.index];
  const rows = all("li", section);
  shown.row = Math.min(Math.max(row, 0), rows.length - 1);
  cases.forEach((each) => (each.hidden = each !== section));
  all("[aria-current]").forEach((each) => each.removeAttribute("aria-current"));
  showPicture(section, rows);
  showSource(section, rows[shown.row]);
  for (const current of [links[shown.index], rows[shown.row]].filter(Boolean)) {
    current.setAttribute("aria-current", "true");
    current.scrollIntoView({ block: "nearest", inline: "start" });
  }
  if (shown.row <= 0) {
    section.parentElement.scrollTop = 0;
  }
}

function zoom(factor) {
  shown.zoom = Math.min(Math.max(shown.zoom * factor, 0.1), 4);
  show(shown.index, shown.row);
}

const next = () => show(shown.index, shown.row + 1);
const previous = () => show(shown.index, shown.row - 1);
const keys = new Map([
  ["ArrowRight", next],
  ["ArrowDown", next],
  ["j", next],
  ["ArrowLeft", previous],
  ["ArrowUp", previous],
  ["k", previous],
  ["Home", () => show(shown.index, 0)],
  ["End", () => show(shown.index, Infinity)],
  ["n", () => show(shown.index + 1, 0)],
  ["p", () => show(shown.index - 1, 0)],
  ["+", () => zoom(1.25)],
  ["=", () => zoom(1.25)],
  ["-", () => zoom(0.8)],
]);

document.addEventListener("keydown", (event) => {
  if (keys.has(event.key) && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    keys.get(event.key)();
  }
});
links.forEach((link, index) => link.addEventListener("click", () => show(index, 0)));
cases.forEach((section, index) => {
  all("li", section).forEach((row, position) => row.addEventListener("click", () => show(index, position)));
});
window.addEventListener("resize", () => show(shown.index, shown.row));

/** The case that the address names, or else the first that is wrong. */
function showFirst() {
  const tests = [
    (each) => `#${each.id}` === location.hash,
    (each) => each.querySelector("h2 .violated, h2 .error") && !each.querySelector(".consequence"),
    (each) => each.querySelector("h2 .unknown, h2 .bounded"),
  ];
  show(tests.map((test) => cases.findIndex(test)).find((index) => index >= 0) ?? 0, 0);
}
window.addEventListener("hashchange", showFirst);
showFirst();
