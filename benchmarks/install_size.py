"""Print how much disk space semproj's dependencies take, direct and indirect.

    python benchmarks/install_size.py 55420b5 .          a commit, and this checkout
    python benchmarks/install_size.py . --each           what each direct dependency adds

The sizes are those of the packages in this environment, so nothing is installed. A package that a
commit needs and the environment lacks is named, and is not counted. Compiled `.pyc` files are left
out, since only some installers write them.
"""

import argparse
import subprocess
import tomllib
from functools import cache
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]


def direct_dependencies(version):
    """Return the requirements of a commit, of a `.toml` file, or of this checkout for `.`."""
    if version == "." or version.endswith(".toml"):
        text = (ROOT / "pyproject.toml" if version == "." else Path(version)).read_text("utf-8")
    else:
        command = ["git", "-C", ROOT, "show", f"{version}:pyproject.toml"]
        text = subprocess.check_output(command, encoding="utf-8")
    return [Requirement(line) for line in tomllib.loads(text)["project"]["dependencies"]]


@cache
def installed(name):
    return next(iter(metadata.distributions(name=name)), None)


@cache
def megabytes(name):
    files = (file.locate() for file in installed(name).files) if installed(name) else ()
    return sum(f.stat().st_size for f in files if f.suffix != ".pyc" and f.is_file()) / 1e6


def packages_of(requirements):
    """Return the names of all packages that pip would install for these requirements."""
    seen, waiting = set(), [(requirement, "") for requirement in requirements]
    while waiting:
        requirement, asked_by_extra = waiting.pop()
        if requirement.marker and not requirement.marker.evaluate({"extra": asked_by_extra}):
            continue
        name = canonicalize_name(requirement.name)
        for extra in {"", *requirement.extras}:
            if (name, extra) not in seen:
                seen.add((name, extra))
                lines = (installed(name) and installed(name).requires) or []
                waiting += [(Requirement(line), extra) for line in lines]
    return {name for name, _ in seen}


def print_totals(versions):
    print("| Version | Direct dependencies | All packages | MB | Not counted |")
    print("|---|---|---|---|---|")
    for version in versions:
        direct = direct_dependencies(version)
        packages = packages_of(direct)
        absent = ", ".join(sorted(name for name in packages if not installed(name)))
        size = sum(map(megabytes, packages))
        print(f"| {version} | {len(direct)} | {len(packages)} | {size:,.0f} | {absent} |")


def print_savings(version):
    direct = direct_dependencies(version)
    everything, rows = packages_of(direct), []
    for requirement in direct:
        gone = everything - packages_of(other for other in direct if other is not requirement)
        rows.append((sum(map(megabytes, gone)), requirement.name, ", ".join(sorted(gone))))
    print(f"\n| In {version} | MB saved without it | Packages that would go |\n|---|---|---|")
    for size, name, gone in sorted(rows, reverse=True):
        print(f"| {name} | {size:,.1f} | {gone} |")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("versions", nargs="*", default=["."], help="commits, .toml files or .")
    parser.add_argument("--each", action="store_true", help="also list each direct dependency")
    options = parser.parse_args()
    print_totals(options.versions)
    for version in options.versions if options.each else ():
        print_savings(version)


if __name__ == "__main__":
    main()
