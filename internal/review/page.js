"use strict";

const keys = { m: "match", n: "not", s: "save", j: "join", u: "unsure", z: "undo" };
// Nobody reads a case in fewer milliseconds, so a key or a click that comes sooner was meant for the one before.
const readingTime = 700;
const byId = (id) => document.getElementById(id);
const count = (n) => n.toLocaleString("en");
// Only a true 100% is shown as one.
const percent = (share) => (share < 1 - 1e-9 ? Math.min(100 * share, 99.9) : 100).toFixed(1) + "%";

let turn = 0;
let waiting = false;
let unlocking = 0;

// Strings become text nodes, so a record can never become markup.
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

function shape(tag, attributes, text = "") {
  const node = document.createElementNS(byId("trend").namespaceURI, tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.textContent = text;
  return node;
}

function valueCell({ runs = [], note, others = [] }) {
  const marked = runs.map(({ mark = "", text }) => element(mark ? "mark" : "span", mark, text));
  const cell = element("td", "value", ...marked);
  cell.dir = "auto";
  if (note) cell.append(element("span", "note", note));
  cell.append(...others.map((other) => element("div", "other", other)));
  return cell;
}

const fieldHead = (field) => element("th", "field", field.name.replaceAll("_", " "));
const rowName = ({ file, id }) => [element("b", "", file), id ? "id\u00a0" + id : ""];
const ticks = (selector = "") => [...document.querySelectorAll("#fields input" + selector)];

function showPair(rows) {
  const heads = rows.map((row) => element("th", "", ...rowName(row)));
  byId("heads").replaceChildren(element("th", "", "Field"), ...heads, element("td", ""));
  byId("fields").replaceChildren(...rows[1].fields.map((field) => element("tr", "",
    fieldHead(field),
    ...field.sides.map(valueCell),
    element("td", "", element("span", "verdict " + field.verdict, field.verdict)))));
}

function showPerson(rows) {
  // Among many sources, most fields are those of sources that this person is not in.
  const filled = (_, f) => rows.some((row) => row.fields[f].sides[1].runs);
  const fields = rows[0].fields.filter(filled);
  byId("heads").replaceChildren(element("th", "", "Same person"), ...fields.map(fieldHead));
  byId("fields").replaceChildren(...rows.flatMap((row, i) => {
    const tick = element("input", row.own ? "" : "apart");
    Object.assign(tick, { type: "checkbox", checked: Boolean(row.own) });
    const label = element("label", "", tick, i < 9 ? element("kbd", "", i + 1) : "", ...rowName(row));
    const cells = row.fields.filter(filled).map(({ sides, verdict }) => {
      const cell = valueCell(sides[1]);
      cell.classList.add(verdict); // what a row lacks has no character to mark
      cell.classList.toggle("short", cell.textContent.length <= 14);
      return Object.assign(cell, { title: verdict });
    });
    const line = element("tr", "", element("th", "", label), ...cells);
    if (i > 0 && row.own === rows[i - 1].own) return [line];
    const title = element("th", "", row.own ? "Now taken for one person" : "Now taken for someone else");
    title.colSpan = fields.length + 1;
    return [element("tr", "group", title), line];
  }));
}

function showCase({ rows, ofPeople, omitted }, number) {
  const question = ofPeople
    ? `Person ${count(number)}: tick the rows that are one person`
    : `Pair ${count(number)}: is this the same person?`;
  byId("question").textContent = rows ? question : `All ${ofPeople ? "people" : "pairs"} are judged`;
  byId("records").hidden = byId("legend").hidden = !rows;
  byId("done").hidden = Boolean(rows);
  byId("omitted").hidden = !omitted;
  byId("omitted").textContent = `${omitted} more rows, which are more surely placed, are not shown.`;
  if (rows) (ofPeople ? showPerson : showPair)(rows);
  byId("case").scrollTo(0, 0);
  byId("case").focus(); // so that Space scrolls it, and does not press the last button again
}

function showLast({ last, ofPeople, match, not, unsure }) {
  const words = ofPeople ? { match: "left as it was", not: "changed" } : { not: "not a match" };
  const parts = last
    ? ["Last saved: ", element("b", "", words[last.decision] ?? last.decision)]
    : ["Each decision is saved at once"];
  if (last?.ids) parts.push(` (${last.ids.join(", ")})`);
  if (ofPeople) parts.unshift(`${count(match)} right, ${count(not)} changed, ${count(unsure)} unsure. `);
  byId("last").replaceChildren(...parts);
}

function showPrecision({ strata, trend = [] }) {
  const now = trend.at(-1);
  byId("precision").textContent = now ? percent(now.value) : "–";
  let interval = "The estimate appears once a link is judged.";
  if (now) interval = `95% interval: ${percent(now.low)} to ${percent(now.high)}`;
  if (!strata) interval = "Doubtful pairs are not a random sample, so they give no estimate.";
  byId("interval").textContent = interval;
  byId("trend").replaceChildren(...(trend.length > 1 ? chart(trend) : []));
}

function chart(trend) {
  const first = trend[0].decisions, last = trend.at(-1).decisions;
  // The first intervals are so wide that they would flatten the rest, so they run off the chart.
  const lowest = Math.min(...trend.slice(trend.length / 5).map((point) => point.low));
  const floor = Math.min(0.9, Math.floor(10 * lowest) / 10);
  const x = (decisions) => 38 + 260 * (decisions - first) / (last - first);
  const y = (share) => 8 + 92 * (1 - Math.max(share, floor)) / (1 - floor);
  const path = (bound) => trend.map((point) => `${x(point.decisions)},${y(point[bound])}`);
  return [
    ...[floor, (floor + 1) / 2, 1].flatMap((share) => [
      shape("line", { x1: x(first), x2: x(last), y1: y(share), y2: y(share) }),
      shape("text", { x: 32, y: y(share) + 4 }, Math.round(100 * share) + "%"),
    ]),
    shape("polygon", { points: [...path("high"), ...path("low").reverse()].join(" ") }),
    shape("polyline", { points: path("value").join(" ") }),
    shape("text", { x: x(first) + 6, y: 117 }, count(first)),
    shape("text", { x: x(last), y: 117 }, count(last) + " decisions"),
  ];
}

function lockUntilRead(state) {
  const decisions = ["match", "not", "save", "join", "unsure"];
  for (const action of decisions) byId(action).disabled = true;
  byId("undo").disabled = !state.last;
  clearTimeout(unlocking);
  if (!state.rows) return;
  unlocking = setTimeout(() => {
    for (const action of decisions) byId(action).disabled = action === "join" && ticks(".apart").length === 0;
  }, readingTime);
}

function show(state) {
  const judged = state.match + state.not + state.unsure;
  turn = state.turn;
  document.body.classList.toggle("people", state.ofPeople);
  const modes = state.ofPeople ? ["Sample of people", "Doubtful people"] : ["Stratified sample", "Doubtful pairs"];
  byId("mode").textContent = modes[Number(state.doubtful)] + (state.masked ? ", masked" : "");
  byId("hidden-legend").hidden = !state.masked;
  byId("count").textContent = `${count(judged)} of ${count(state.total)} judged`;
  Object.assign(byId("progress"), { max: state.total, value: judged });
  for (const decision of ["match", "not", "unsure"]) byId(decision + "-count").textContent = count(state[decision]);
  byId("bands").hidden = !state.strata;
  byId("strata").replaceChildren(...(state.strata ?? []).map((stratum) => element("tr", "",
    element("th", "", stratum.name),
    ...[stratum.size, stratum.judged, stratum.matches].map((n) => element("td", "", count(n))))));
  showCase(state, judged + 1);
  showLast(state);
  showPrecision(state);
  lockUntilRead(state);
}

async function ask(path, method) {
  if (waiting) return;
  waiting = true;
  let problem = "";
  try {
    const response = await fetch(path, { method });
    if (response.status === 409) problem = "Not saved: this page was out of date. It now shows the current case.";
    if (response.ok || response.status === 409) show(await response.json());
    else problem = "Not saved: " + await response.text();
  } catch {
    problem = "Not saved: the review has stopped. Start it again and open the new address; earlier decisions are safe.";
  }
  byId("problem").textContent = problem;
  byId("problem").hidden = !problem;
  waiting = false;
}

function act(action) {
  if (action === "join") {
    const joined = ticks(".apart").every((tick) => tick.checked);
    for (const tick of ticks(".apart")) tick.checked = !joined;
    return;
  }
  const same = ticks().map((tick) => Number(tick.checked)).join("");
  ask(`turns/${turn}/${action}?same=${same}`, "POST");
}

// A layout without Latin letters or plain digits is read by the place of the key.
function keyOf({ key, code }) {
  if (/^Digit\d$/.test(code)) return code.at(-1);
  const isLatin = /^[ -~]$/.test(key);
  return (isLatin || !/^Key.$/.test(code) ? key : code.at(-1)).toLowerCase();
}

for (const action of Object.values(keys)) {
  byId(action).addEventListener("click", (event) => event.detail > 1 || act(action));
}
addEventListener("keydown", (event) => {
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const key = keyOf(event);
  const control = key in keys ? byId(keys[key]) : ticks()[Number(key) - 1];
  if (control?.checkVisibility()) control.click();
});
ask("state", "GET");
