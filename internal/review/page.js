"use strict";

const keys = { m: "match", n: "not", u: "unsure", z: "undo" };
const byId = (id) => document.getElementById(id);
const count = (n) => n.toLocaleString("en");
// Only a true 100% is shown as one.
const percent = (share) => (share < 1 - 1e-9 ? Math.min(100 * share, 99.9) : 100).toFixed(1) + "%";

let turn = 0;
let waiting = false;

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

function valueCell({ runs = [], note }) {
  const cell = element("td", "value", ...runs.map((run) => element(run.mark ? "mark" : "span", run.mark ?? "", run.text)));
  if (note) cell.append(element("span", "note", note));
  return cell;
}

function showPair({ fields = [], files, ids }, number) {
  byId("pair").hidden = fields.length === 0;
  byId("done").hidden = fields.length > 0;
  byId("question").textContent = `Pair ${count(number)}: is this the same person?`;
  const heads = files.map((file, side) => element("th", "", element("b", "", file), ids ? "id " + ids[side] : ""));
  byId("heads").replaceChildren(element("th", "", "Field"), ...heads, element("td", ""));
  byId("fields").replaceChildren(...fields.map((field) => element("tr", "",
    element("th", "", field.name.replaceAll("_", " ")),
    ...field.sides.map(valueCell),
    element("td", "", element("span", "verdict " + field.verdict, field.verdict)))));
}

function showPrecision({ strata, trend = [] }) {
  const now = trend.at(-1);
  byId("precision").textContent = now ? percent(now.value) : "–";
  if (now) byId("interval").textContent = `95% interval: ${percent(now.low)} to ${percent(now.high)}`;
  else if (!strata) byId("interval").textContent = "Doubtful pairs are not a random sample, so they give no estimate.";
  else byId("interval").textContent = "The estimate appears once each stratum of links has a match or a non-match.";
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

function show(state) {
  const judged = state.match + state.not + state.unsure;
  turn = state.turn;
  byId("mode").textContent = (state.strata ? "Stratified sample" : "Doubtful pairs") + (state.masked ? ", masked" : "");
  byId("hidden-legend").hidden = !state.masked;
  byId("count").textContent = `${count(judged)} of ${count(state.total)} judged`;
  Object.assign(byId("progress"), { max: state.total, value: judged });
  for (const decision of ["match", "not", "unsure"]) {
    byId(decision).disabled = !state.fields;
    byId(decision + "-count").textContent = count(state[decision]);
  }
  byId("undo").disabled = !state.canUndo;
  byId("bands").hidden = !state.strata;
  byId("strata").replaceChildren(...(state.strata ?? []).map((stratum) => element("tr", "",
    element("th", "", stratum.name),
    ...[stratum.size, stratum.judged, stratum.matches].map((n) => element("td", "", count(n))))));
  showPair(state, judged + 1);
  showPrecision(state);
}

async function ask(path, method) {
  if (waiting) return;
  waiting = true;
  let problem = "";
  try {
    const response = await fetch(path, { method });
    if (response.status === 409) problem = "This page was out of date, so nothing was saved. It now shows the current pair.";
    if (response.ok || response.status === 409) show(await response.json());
    else problem = "Not saved: " + await response.text();
  } catch {
    problem = "The review has stopped. Start it again and open the new address; your earlier decisions are saved.";
  }
  byId("problem").textContent = problem;
  byId("problem").hidden = !problem;
  waiting = false;
}

// A double click or a held key would judge a pair that nobody has read.
for (const action of Object.values(keys)) {
  byId(action).addEventListener("click", (event) => event.detail > 1 || ask(`turns/${turn}/${action}`, "POST"));
}
addEventListener("keydown", (event) => {
  const action = keys[event.key.toLowerCase()];
  if (event.repeat && event.key === "Enter") event.preventDefault();
  if (action && !(event.repeat || event.ctrlKey || event.metaKey || event.altKey)) byId(action).click();
});
ask("state", "GET");
