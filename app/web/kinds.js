// The kinds of job: where each is posted, and how the page speaks of it.

import { h } from "./dom.js";
import { counted } from "./words.js";

/** `first` names the fields that a study's dialog shows unfolded, and `hidden` those it lacks. */
export const KINDS = {
  search: { route: "/searches", noun: "Search" },
  evaluation: { route: "/evaluations", noun: "Evaluation" },
  shrink: { route: "/shrinks", noun: "Shrinking", verb: "Shrink", first: ["hardness", "share"] },
  explain: { route: "/explanations", noun: "Explanation", verb: "Explain", first: ["effort"] },
  growth: { route: "/growths", noun: "Growth", verb: "Fit growth", first: ["sizes", "budget"] },
  features: { route: "/features", noun: "Features", verb: "Tabulate", first: ["others"] },
  sample: { route: "/samples", noun: "Sample", verb: "Sample", first: ["count"] },
  tune: {
    route: "/tunings",
    noun: "Tuning",
    verb: "Tune",
    first: ["budget", "cutoff"],
    hidden: ["programs", "test_programs", "starts"],
  },
  harden: {
    route: "/hardenings",
    noun: "Hardening",
    verb: "Harden",
    first: ["n", "rounds", "budget", "take_graphs"],
  },
  learn: {
    route: "/learnings",
    noun: "Learning",
    verb: "Learn",
    first: ["model", "samples"],
    hidden: ["family", "programs", "size", "solve_time", "published", "test_size"],
  },
};

/** What sets a job apart from others on its target. */
export function outline({ kind, request: { n, strategy, objective = [], model } }) {
  const size = n && counted(n, "vertex", "vertices");
  const aims = objective.map(({ name }) => name);
  return [KINDS[kind]?.noun ?? kind, size, strategy?.name, model, ...aims].filter(Boolean).join(" · ");
}

export const stateMark = ({ state }) => h("span", { class: `state ${state}` }, state);
