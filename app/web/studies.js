// The views of the jobs that are shown from their result, with its long lists cut.

import { fileButton, studyButton } from "./actions.js";
import { get, pathOf } from "./api.js";
import { chart } from "./chart.js";
import { crashList } from "./crashes.js";
import { actions, card, columns, h, help, refill, table } from "./dom.js";
import { rankChoice } from "./instances.js";
import { graphDownload, picture } from "./picture.js";
import { answered, counted, inFull, sized } from "./words.js";

const MOST_ROWS = 50;

const hardness = (one) => inFull(one.hardness, one.exact);
const others = (count) => count > MOST_ROWS && help(`And ${inFull(count - MOST_ROWS)} more.`);

function shrink({ id }, signal) {
  const [after, before, said] = [picture(id, signal), picture(id, signal), h("div")];

  function show({ shrunk, original, kept, minimal, unit }) {
    const text = (one) => sized(one) + (one.hardness == null ? "" : ` · ${hardness(one)} ${unit}`);
    after.show({ rank: 1 }, shrunk.graph6, text(shrunk));
    before.show({ rank: 2 }, original.graph6, text(original));
    refill(said, shrunk.detail && card("What the target said", h("pre", {}, shrunk.detail)));
    const keeps = {
      hardness: [
        `≥ ${inFull(kept?.hardness)}`,
        kept?.failure ? `${unit}, or the ${kept.failure}` : unit,
      ],
      "wrong-answer": ["the wrong answer"],
      crash: ["the crash", kept?.failure],
      limit: [`the ${kept?.failure}`],
    };
    return [
      ["Vertices", `${original.n} → ${shrunk.n}`, minimal && "no vertex or edge can be removed"],
      ["Edges", `${inFull(original.m)} → ${inFull(shrunk.m)}`],
      ["Keeps", ...(keeps[kept?.kind] ?? ["–"])],
    ];
  }

  const shrunk = card(
    "Shrunk",
    after.element,
    actions(studyButton("explain", id), graphDownload(id)),
  );
  return { element: [columns(shrunk, card("Original", before.element)), said], show };
}

function explain({ id }, signal) {
  const [drawing, findings] = [picture(id, signal), h("ul", { class: "findings" })];
  const tables = h("div", { class: "masonry" });

  async function show({ subject, summary, unit, edges, core }) {
    refill(
      findings,
      summary.map((sentence) => h("li", {}, sentence)),
    );
    if (!subject) return [];
    drawing.show({}, `${subject.graph6} ${edges.length} ${Boolean(core)}`, sized(subject));
    const figures = await get(`${pathOf(id)}/tables`, signal);
    const said = subject.detail && card("What the target said", h("pre", {}, subject.detail));
    refill(
      tables,
      said,
      figures.map((one) => card(one.title, table(one))),
    );
    return [["Hardness", hardness(subject), unit]];
  }

  drawing.element.classList.add("large");
  const graph = card(
    "Graph",
    drawing.element,
    actions(studyButton("shrink", id), graphDownload(id)),
  );
  return { element: [columns(card("Why it is hard", findings), graph), tables], show };
}

function growth({ id }, signal) {
  const [curve, drawing, list] = [chart({ across: "vertices" }), picture(id, signal), h("div")];
  const crashes = crashList(id, signal);
  let [result, size] = [null, null];
  // Ranks count from the largest size, so they shift as sizes are added. The choice is a size.
  const chosen = () => result.points.find(({ n }) => n === size) ?? result.points.at(-1);
  const rank = () => result.points.length - result.points.indexOf(chosen());

  function choose(n) {
    size = n;
    const point = chosen();
    const row = (one) => [
      rankChoice(one.n, point.n, `${one.n}`, choose),
      hardness(one),
      inFull(one.random, one.random_exact),
    ];
    const heads = ["Vertices", "Hardest found", "Hardest random graph"];
    const rows = table({ heads, rows: result.points.map(row), numbers: heads.slice(1) });
    refill(list, rows, result.detail && h("pre", {}, result.detail));
    if (point)
      drawing.show(
        { rank: rank() },
        point.graph6,
        `${point.n} vertices: ${hardness(point)} ${result.unit}`,
      );
  }

  function show(latest) {
    const { points, base, degree, model, unit } = (result = latest);
    const formula =
      base != null ? `${base.toFixed(3)}ⁿ` : degree != null ? `n^${degree.toFixed(2)}` : "–";
    const series = (label, key, look) => ({
      label,
      look,
      points: points.filter((one) => one[key] != null).map((one) => [one.n, one[key]]),
    });
    const found = series("hardest found", "hardness", "first dots unjoined");
    curve.show(
      [
        found,
        series(`fit: ${formula}`, "fitted", "second bare"),
        series("random graphs", "random", "random dots"),
      ],
      unit,
    );
    choose(size);
    crashes.show(result.crashes, result.crash_count);
    return [
      ["Grows as", formula, model && `${model}; a measured lower bound`],
      ["Hardest", inFull(result.best_hardness, result.best_exact), unit],
    ];
  }

  const studies = ["explain", "shrink"].map((kind) =>
    studyButton(kind, id, () => ({ rank: rank() })),
  );
  const graph = card("Graph", drawing.element, actions(studies, graphDownload(id, rank)));
  return {
    element: [columns(card("Growth", curve.element), graph), crashes.element],
    last: card("Sizes", list),
    show,
  };
}

function features({ id }) {
  const list = h("div", { class: "features" });

  function show({ rows, evaluations: count }) {
    const heads = Object.keys(rows[0] ?? {}).filter((head) => head !== "graph6");
    const cell = (value) => (typeof value === "string" ? value : answered(value));
    const cells = rows.map((row) => heads.map((head) => cell(row[head])));
    refill(list, table({ heads, rows: cells, numbers: heads.slice(1) }), others(count));
    return [["Graphs", inFull(count), count && counted(heads.length + 1, "column")]];
  }

  return {
    element: card("Features", list, actions(fileButton("Download CSV", id, "features.csv"))),
    show,
  };
}

function evaluation({ id, unit }) {
  const list = h("div");

  function show({ measurements }, { evaluations: count }) {
    const heads = ["Graph", "Hardness", "Vertices", "Edges", "Answer", "Note"];
    const row = (one, at) => [
      `${at + 1}`,
      hardness(one),
      inFull(one.n),
      inFull(one.m),
      answered(one.answer),
      one.detail,
    ];
    const rows = measurements.map(row);
    refill(list, table({ heads, rows, numbers: heads.slice(1, 5) }), others(count));
    return [["Graphs", inFull(count), `hardness: ${unit}`]];
  }

  const studies = ["explain", "features"].map((kind) => studyButton(kind, id));
  return { element: card("Measurements", list, actions(studies)), show };
}

const ofResult = (makeView) => (job, signal) => {
  const view = makeView(job, signal);
  const show = async (latest) => {
    const result = await get(`${pathOf(job.id)}/result?limit=${MOST_ROWS}`, signal);
    return { facts: await view.show(result, latest), share: result.share_done };
  };
  return { ...view, show };
};

export const STUDY_VIEWS = Object.fromEntries(
  Object.entries({ shrink, explain, growth, features, evaluation }).map(([kind, view]) => [
    kind,
    ofResult(view),
  ]),
);
