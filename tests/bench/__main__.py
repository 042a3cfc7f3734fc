"""python build.py bench [NAMES]: the lab beside its peers, in one run. Prints a Markdown table."""

import os
import sys
import tempfile
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules

os.environ["OPENBLAS_NUM_THREADS"] = "1"
sys.path.insert(0, str(Path(__file__).parent.parent))


def main(*wanted):
    from bench.kit import Lab
    from driving import chromium, serving
    from graph_lab.tools.site import build_site

    found = iter_modules([str(Path(__file__).parent)])
    names = [module.name[6:] for module in found if module.name.startswith("bench_")]
    if unknown := set(wanted) - set(names):
        sys.exit(f"There is no benchmark {', '.join(unknown)}. Choose from {', '.join(names)}.")
    with tempfile.TemporaryDirectory() as folder, serving(folder) as url, chromium() as browser:
        build_site(Path(folder))
        print("| What | The lab | Peer or reference | Target | Met |\n|---|---|---|---|---|")
        for name in wanted or names:
            for row in import_module(f"bench.bench_{name}").measure(
                Lab(browser, url, Path(folder))
            ):
                met = {True: "yes", False: "NO", None: ""}[
                    row.met if row.met is None else bool(row.met)
                ]
                print("|", " | ".join([*row[:4], met]), "|", flush=True)


main(*sys.argv[1:])
