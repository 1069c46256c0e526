"""Rules about the source tree itself."""

import re

from harness import ROOT


def test_includes_run_one_way():
    table = (ROOT / "docs/architecture.md").read_text().split("\n## ")[0]
    order = re.findall(r"^\| `(\w+)` \|", table, re.MULTILINE)
    assert sorted(order) == sorted(folder.name for folder in (ROOT / "framework").iterdir())
    for source in ROOT.glob("framework/*/*pp"):
        for folder in re.findall(r'#include "(\w+)/', source.read_text()):
            assert order.index(folder) <= order.index(source.parent.name), source
    for source in ROOT.glob("experiments/*/*pp"):
        for folder in re.findall(r'#include "(\w+)/', source.read_text()):
            assert folder in [*order[: order.index("studies") + 1], source.parent.name], source


def test_links_in_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for target in re.findall(r"\]\(([\w./-]+)[#)]", page.read_text()):
            assert (page.parent / target).exists(), f"{page.name}: {target}"
