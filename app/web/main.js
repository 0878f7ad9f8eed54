// Shows the page that the URL names. Leaving a page aborts all that it had under way.

import { repeat } from "./api.js";
import { comparePage } from "./compare.js";
import { complain, fill, notify } from "./dom.js";
import { home, startPage } from "./home.js";
import { jobPage } from "./job.js";
import { jobsPage } from "./jobs.js";
import { loadSchema } from "./schema.js";

const PAGES = [
  [/^#\/jobs\/([\w-]+)$/, jobPage],
  [/^#\/jobs$/, jobsPage],
  [/^#\/(tune|harden|learn)$/, startPage],
  [/^#\/compare\/([\w,-]+)$/, comparePage],
  [/^/, home],
];

const main = document.querySelector("main");
let visit;

async function show() {
  if (!JSON.rawJSON)
    return notify("This browser would round large counts. Please use a newer one.");
  if (visit) main.focus({ preventScroll: true });
  visit?.abort();
  const { signal } = (visit = new AbortController());
  const [pattern, page] = PAGES.find(([one]) => one.test(location.hash));
  for (const link of document.querySelectorAll("nav a")) {
    link.ariaCurrent = link.hash === (location.hash || "#/") ? "page" : null;
  }
  notify();
  fill(main);
  await repeat(loadSchema);
  signal.throwIfAborted();
  await page(main, signal, location.hash.match(pattern)[1]);
}

addEventListener("hashchange", () => show().catch(complain));
show().catch(complain);
