"""How smooth the web page is with 1,000 instances, in Chromium: python -m benchmarks.page"""

import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from statistics import median, quantiles

from playwright.sync_api import Page, sync_playwright

from benchmarks.service import Server, serving
from hardgraph.app.settings import ServiceSettings

SEARCH = {"problem": "3-coloring", "n": 50, "keep": 1000, "seed": 1000}
LIVE_SECONDS = 10

# Timed inside the page, from the click to the frame after the graph of that rank is decoded.
SHOW = """async ([selector, rank]) => {
  const frame = () => new Promise(requestAnimationFrame);
  const began = selector ? performance.now() : 0;
  if (selector) document.querySelector(selector).click();
  const caption = `Rank ${rank.toLocaleString("en-US")}:`;
  while (!document.querySelector("figcaption")?.textContent.startsWith(caption)) await frame();
  await document.querySelector(".picture img").decode();
  await frame();
  return performance.now() - began;
}"""
FRAMES = """async (seconds) => {
  const times = [await new Promise(requestAnimationFrame)];
  while (times.at(-1) - times[0] < 1000 * seconds) {
    scrollTo(0, (times.length * 4) % 400);
    times.push(await new Promise(requestAnimationFrame));
  }
  return times.slice(1).map((time, at) => time - times[at]);
}"""


def row(name: str, times: list[float]) -> None:
    high = quantiles(times, n=100, method="inclusive")[94]
    print(f"| {name} | {len(times)} | {median(times):.0f} | {high:.0f} | {max(times):.0f} |")


def measure(page: Page, server: Server) -> None:
    call, home = server.caller(), f"http://127.0.0.1:{server.port}/#"

    def load(path: str) -> float:
        page.goto("about:blank")
        page.goto(home + path, wait_until="commit")
        return float(page.evaluate(SHOW, [None, 1]))

    path = call.submit(**SEARCH, budget=100_000)
    call.finish(path)
    call.finish(f"/jobs/{call('POST', f'{path}/baseline')['id']}")
    assert len(call("GET", f"{path}/instances")) == SEARCH["keep"]
    print("| With 1,000 instances of 50 vertices | Samples | Median, ms | 95th, ms | Worst, ms |")
    print("| --- | ---: | ---: | ---: | ---: |")
    row("Load the job's page, to its graph", [load(path) for _ in range(5)])
    picks = [[f".rank [data-key='{rank}']", rank] for rank in [*range(2, 11), 1] * 2]
    row("Pick an instance, to its graph", [page.evaluate(SHOW, pick) for pick in picks])
    turns = [["[data-key=Next]", rank] for rank in range(11, 1000, 10)]
    row("Turn a page of instances, to its graph", [page.evaluate(SHOW, turn) for turn in turns])
    server.caller()("POST", f"{path}/continue", {"budget": 10**10})
    load(path)
    row("A frame, scrolling while the search runs", page.evaluate(FRAMES, LIVE_SECONDS))
    assert server.caller()("GET", path)["state"] == "running"


@contextmanager
def browsing() -> Iterator[Page]:
    if not (chromium := shutil.which("chromium")):
        sys.exit("Chromium is not installed. On Debian: apt install chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium).new_page()


def main() -> None:
    with (
        tempfile.TemporaryDirectory() as folder,
        serving(ServiceSettings(data=Path(folder)), workers=1) as server,
        browsing() as page,
    ):
        measure(page, server)


if __name__ == "__main__":
    main()
