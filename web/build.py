"""Build the static site: python web/build.py OUT. It needs pip, and Node.js 20 or later."""

import argparse
import json
import shutil
import sys
import tempfile
from pathlib import Path

from tools.commands import BuildError, node, npm_install
from tools.packages import install_packages
from tools.publishing import check_target, publish

HERE = Path(__file__).resolve().parent


def build(out: Path, extras: list[str], track: str, solutions: bool) -> None:
    check_target(out)
    with tempfile.TemporaryDirectory() as folder:
        packages, built, site = (Path(folder, name) for name in ("packages", "built", "site"))
        built.mkdir()
        print("Installing the page's libraries...")
        npm_install()
        print("Collecting the Python packages...")
        install_packages(packages, extras)
        shutil.copytree(HERE / "rlkatas_web", packages / "rlkatas_web")
        choices = {"track": track, "solutions": solutions}
        (packages / "site.json").write_text(json.dumps(choices), encoding="utf-8")
        print("Loading them as a browser will...")
        node("pack.mjs", packages, built)
        print("Bundling the page...")
        node("bundle.mjs", built, site)
        size = sum(file.stat().st_size for file in site.rglob("*") if file.is_file())
        publish(site, out)
    print(f"\nThe site is in {out} ({size / 1e6:.1f} MB). To serve it to the room:")
    print(f'  python3 -m http.server --directory "{out}"')


def main() -> None:
    parser = argparse.ArgumentParser(description="Build the dojo and the lab as a static site.")
    parser.add_argument("out", metavar="OUT", type=Path, help="the folder for the site")
    parser.add_argument(
        "--track", default="all", help="the katas to offer, as for `rlkatas dojo start`"
    )
    parser.add_argument(
        "--plugin", action="append", default=[], metavar="PACKAGE",
        help="add katas, environments or agents: a package's folder, wheel or name, or a .py file",
    )  # fmt: skip
    parser.add_argument("--no-solutions", action="store_true", help="offer no Solution button")
    options = parser.parse_args()
    try:
        build(options.out, options.plugin, options.track, not options.no_solutions)
    except (BuildError, OSError) as error:
        sys.exit(f"Error: {error}")
    except KeyboardInterrupt:
        sys.exit("Interrupted.")


if __name__ == "__main__":
    main()
