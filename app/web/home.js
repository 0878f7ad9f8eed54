// The pages that start a job: its form, beside the latest jobs.

import { start } from "./actions.js";
import { get } from "./api.js";
import { card, fill, h } from "./dom.js";
import { field, group, nested, option } from "./fields.js";
import { advanced, form, picked, without } from "./form.js";
import { recentJobs } from "./jobs.js";
import { KINDS } from "./kinds.js";
import { fieldsOf } from "./schema.js";

const UNASKED = ["algorithm", "parameters", "job", "take_graphs", "starts"];

/** `first` has the fields that are shown unfolded, with their first values. */
const STARTS = {
  search: {
    title: "Find the graphs that make an algorithm slow or wrong",
    lead: "Pick an algorithm and a size, and watch the search leave random graphs behind.",
    first: { n: 40, budget: 100_000 },
    choices: (targets) => targets,
  },
  tune: {
    title: "Find the parameters with which a solver does best",
    lead: "Give it graphs, or LP and MPS files under the problem mip. Parameters that you set are held.",
    first: { graphs: null, programs: null, space: null, budget: null },
    choices: (targets) => [...tunable(targets), onPrograms(tunable(targets))],
  },
  harden: {
    title: "Attack a solver, tune it, and attack it afresh",
    lead: "Each round shows the worst case beside the cost on ordinary graphs.",
    first: { n: 40, rounds: null, budget: null, space: null },
    choices: tunable,
  },
  learn: {
    title: "Teach SCIP to branch",
    lead: "Train a rule on a family of random instances or on your own, and compare it with SCIP's.",
    first: { family: null, model: null, programs: null, graphs: null, samples: null },
  },
};

export const home = (main, signal) => startPage(main, signal, "search");

export async function startPage(main, signal, kind) {
  const targets = await get("/targets", signal);
  const [{ title, lead }, recent] = [STARTS[kind], h("div")];
  document.title = kind === "search" ? "hardgraph" : `${KINDS[kind].verb} · hardgraph`;
  fill(
    main,
    h("div", { class: "lead" }, h("h1", {}, title), h("p", {}, lead)),
    h(
      "div",
      { class: "columns ragged" },
      card(`New ${KINDS[kind].noun.toLowerCase()}`, startForm(kind, targets)),
      card("Recent jobs", recent),
    ),
  );
  await recentJobs(recent, signal);
}

function startForm(kind, targets) {
  const [{ route, noun }, { first, choices }] = [KINDS[kind], STARTS[kind]];
  const [schemas, names] = [fieldsOf(route), Object.keys(first)];
  const target = choices && targetChoice(choices(targets));
  const unasked = [...UNASKED, ...names, target && "problem", kind !== "search" && "objective"];
  const simple = group(picked(schemas, names), "", first);
  const rest = group(without(schemas, unasked));
  const send = () => start(route, { ...target?.read(), ...simple.read(), ...rest.read() });
  const more = advanced(rest.element, target?.parameters);
  return form(`Start ${noun.toLowerCase()}`, send, [target?.element, simple.element, more]);
}

/** Without defaults, since a parameter that is set is held fixed, even at its usual value. */
function tunable(targets) {
  const unset = ([name, { default: _, ...schema }]) => [
    name,
    schema.type === "boolean" ? { ...schema, enum: [true, false] } : schema,
  ];
  return targets
    .filter((target) => target.tunable.length)
    .map((target) => ({
      ...target,
      unit: target.algorithm === "scip" ? "CPU seconds, unless a measure is set" : target.unit,
      parameters: Object.fromEntries(Object.entries(target.parameters).map(unset)),
    }));
}

function onPrograms(targets) {
  const scip = targets.find(({ algorithm }) => algorithm === "scip");
  const parameters = without(scip.parameters, ["max_steps", "rule"]);
  const summary = "SCIP on your LP and MPS files.";
  return { ...scip, problem: "mip", summary, max_vertices: null, parameters };
}

function targetChoice(targets) {
  const problems = [...new Set(targets.map((target) => target.problem))];
  const problem = h(
    "select",
    {},
    problems.map((name) => option(name)),
  );
  const [algorithm, about, parameters] = [h("select"), h("p", { class: "about" }), h("div")];
  const choices = () => targets.filter((target) => target.problem === problem.value);
  let own;

  function changeAlgorithm() {
    const target = choices()[algorithm.selectedIndex];
    own = nested("parameters", { properties: target.parameters });
    fill(parameters, Object.keys(target.parameters).length && own.element);
    const size = target.max_vertices ? ` Up to ${target.max_vertices} vertices.` : "";
    const limits = `Hardness: ${target.unit}.${size}`;
    fill(about, target.summary, h("span", { class: "help" }, target.missing ?? limits));
  }

  function changeProblem() {
    fill(
      algorithm,
      choices().map((target) => option(target.algorithm)),
    );
    changeAlgorithm();
  }

  problem.addEventListener("change", changeProblem);
  algorithm.addEventListener("change", changeAlgorithm);
  changeProblem();
  const menus = h(
    "div",
    { class: "fields" },
    field("problem", problem),
    field("algorithm", algorithm),
  );
  const read = () => ({
    problem: problem.value,
    algorithm: algorithm.value,
    parameters: own.read(),
  });
  return { element: [menus, about], parameters, read };
}
