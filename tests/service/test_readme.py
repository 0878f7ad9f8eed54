"""The README's commands and code run as they are printed."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def snippets(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / page).read_text())


def test_the_readme_works(site, tools):
    tools.find("curl")
    site.serve(workers=1)
    scripts = [one for one in snippets("README.md", "sh") if "curl" in one or "explain" in one]
    assert len(scripts) == 2
    shell = "".join(scripts).replace("localhost:8000", f"localhost:{site.port}")
    python = "".join(snippets("README.md", "python"))
    for argv in (["sh", "-ec", shell], [sys.executable, "-c", python]):
        program = site.start(argv, {"no_proxy": "localhost"})
        assert program.process.wait() == 0, program.log.read_text()
    assert (site.folder / "hard" / "report.html").exists()


def test_every_link_between_pages_leads_somewhere():
    for page in [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
            linked = page.parent / file if file else page
            assert linked.exists(), (page.name, file)
            if anchor:
                titles = re.findall(r"(?m)^#+ (.*)", linked.read_text().lower())
                slugs = {re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles}
                assert anchor in slugs, (page.name, file, anchor)
