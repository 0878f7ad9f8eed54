// The views of the jobs that make a solver: a tuning, a hardening and a learning.

import { attackButton, fileButton, studyButton } from "./actions.js";
import { get, pathOf } from "./api.js";
import { chart } from "./chart.js";
import { actions, card, columns, h, help, refill, table } from "./dom.js";
import { counted, factor, inFull, roughly } from "./words.js";

const FILES = {
  "target.toml": "Target file",
  "rule.safetensors": "Rule",
  "scip.set": "SCIP settings",
};

const percent = (share) => (share == null ? "–" : `${(100 * share).toFixed(1)}%`);
const interval = (low, high) => low != null && `95% interval ${roughly(low)} to ${roughly(high)}`;

function tune({ unit }) {
  const scatter = chart({ across: `default: ${unit}`, logAcross: true });
  const trajectory = chart({ across: "trials" });

  function show(result) {
    const { comparison, training_cost: cost, evaluations } = result;
    const pairs = (comparison?.default?.costs ?? [])
      .map((theirs, at) => [theirs, comparison.winner.costs[at]])
      .filter((pair) => !pair.includes(null));
    const costs = pairs.flat().map(Number);
    const ends = costs.length ? [Math.min(...costs), Math.max(...costs)] : [];
    const dots = (label, hue, kept) => ({
      label,
      look: `${hue} dots unjoined`,
      points: pairs.filter(kept),
    });
    scatter.show(
      [
        dots("winner better", "second", ([theirs, ours]) => ours < theirs),
        dots("not better", "first", ([theirs, ours]) => ours >= theirs),
        { label: "equal", look: "random bare", points: ends.map((end) => [end, end]) },
      ],
      `winner: ${unit}`,
    );
    const points = result.trajectory.flatMap((one, at, all) => [
      [one.trials, one.cost],
      [all[at + 1]?.trials ?? evaluations, one.cost],
    ]);
    const label = "each leader, on the instances that it had had by then";
    trajectory.show([{ label, look: "second", points }], unit);
    const [gain, low, high] = comparison?.factor ?? [];
    return [
      ["Default over winner", gain == null ? "–" : factor(gain), interval(low, high)],
      ["Verdict", comparison?.verdict ?? "–", counted(result.test_instances, "unseen instance")],
      ["Training cost", cost == null ? "–" : roughly(cost), unit],
    ];
  }

  const charts = [card("Unseen instances", scatter.element), card("Progress", trajectory.element)];
  return { charts, counts: "Trials", show };
}

function harden({ unit }) {
  const costs = chart({ across: "round" });

  function show({ rounds, gain, best_round, best_hardness, best_exact, stage }) {
    const series = (label, key, hue) => ({
      label,
      look: `${hue} dots`,
      points: rounds.filter((one) => one[key]).map((one) => [one.number, one[key].hardness]),
    });
    costs.show(
      [
        series("worst case", "worst", "first"),
        series("trained on, which flatters", "trained", "second"),
        series("mean on unseen ordinary graphs", "ordinary", "random"),
      ],
      unit,
    );
    const first = rounds[0]?.worst;
    const cut = best_round && gain ? `${first.exact ? "" : "≥ "}${factor(gain)}` : "–";
    return [
      ["Worst case", inFull(best_hardness, best_exact), unit],
      ["Cut by", cut, first && `from ${inFull(first.hardness, first.exact)}`],
      ["Round kept", rounds.length ? `${best_round}` : "–", stage],
    ];
  }

  return { charts: [card("Rounds", costs.element)], show };
}

function learn({ request }) {
  const [loss, top1] = [chart({ across: "epochs" }), chart({ across: "epochs" })];

  function show({ curve, accuracy, comparison, stage }) {
    const both = (field) =>
      Object.entries({ training: "second", validation: "first" }).map(([label, look]) => ({
        label,
        look,
        points: curve.map((epoch) => [epoch.number, epoch[`${label}_${field}`]]),
      }));
    loss.show(both("loss"), "cross-entropy");
    top1.show(both("top1"), "top-1 accuracy");
    const ratio = comparison?.standings.find(({ rule }) => rule === request.model)?.time_ratio;
    const random = accuracy && `a random choice gets ${percent(accuracy.random_top1)}`;
    return [
      ["Time over default", ratio ? roughly(ratio.value) : "–", interval(ratio?.low, ratio?.high)],
      ["Top-1 accuracy", percent(accuracy?.top1), random],
      ["Stage", stage, curve.length && counted(curve.length, "epoch")],
    ];
  }

  const charts = [card("Loss", loss.element), card("Accuracy", top1.element)];
  return { charts, counts: "Samples", show };
}

/** The size of the job's own graphs, which graph6 gives in its first characters. */
function verticesOf({ n, graphs, programs, family, size }) {
  const text = graphs?.[0] ?? programs?.[0]?.graph6;
  if (!text) return n ?? (family === "independent-set" ? size : null) ?? 60;
  const digits = [...(text[0] === "~" ? text.slice(1, 4) : text[0])];
  return n ?? digits.reduce((sum, digit) => 64 * sum + digit.charCodeAt(0) - 63, 0);
}

const ofOverview = (makeView) => (job, signal) => {
  const { id, kind, target, request } = job;
  const view = makeView(job);
  const [findings, next] = [h("ul", { class: "findings" }), h("div")];
  const tables = h("div", { class: "stack" });
  const n = verticesOf(request);
  const budget = kind === "learn" || target.endsWith("/scip") ? 500 : 100_000;

  async function show() {
    const overview = await get(`${pathOf(id)}/overview`, signal);
    const { summary, files, result } = overview;
    refill(
      findings,
      [...summary, result.failure].map((sentence) => sentence && h("li", {}, sentence)),
    );
    const again = [attackButton(id, { n, budget }), studyButton("harden", id, undefined, { n })];
    const downloads = files.map((name) => fileButton(FILES[name], id, name));
    refill(
      next,
      files.length
        ? actions(files.includes("target.toml") && again, downloads)
        : help("There is no solver to attack or download yet."),
    );
    refill(
      tables,
      overview.tables.map((one) => card(one.title, table(one))),
    );
    return { facts: view.show(result), share: result.share_done };
  }

  const found = card("Findings", findings, next);
  const top = view.charts.length > 1 ? [found, columns(view.charts)] : columns(found, view.charts);
  const rest = kind === "tune" ? { element: top, last: tables } : { element: [top, tables] };
  return { ...rest, counts: view.counts, show };
};

export const REMEDY_VIEWS = {
  tune: ofOverview(tune),
  harden: ofOverview(harden),
  learn: ofOverview(learn),
};
