# The benchmarks need SEMPROJ_DATA: see docs/results.md.

bin := ".venv/bin"

# List the recipes
default:
    @just --list

# Make .venv with the development tools
install:
    python3 -m venv .venv
    {{bin}}/pip install -e '.[dev]'

# Run the main job on the bundled sample
sample:
    {{bin}}/semproj run --lang fr --corpus sample

test *options:
    {{bin}}/pytest {{options}}

lint:
    {{bin}}/ruff check .
    {{bin}}/ruff format --check .
    {{bin}}/mypy
    {{bin}}/lint-imports

# All of SemCor to French, with each command's time and memory
french run="runs/fr":
    {{bin}}/python benchmarks/whole_run.py {{run}}

# The quality tables, from the French run
results run="runs/fr":
    {{bin}}/python benchmarks/results.py {{run}}
    {{bin}}/python benchmarks/correction.py {{run}}
    {{bin}}/python benchmarks/tagging.py scores {{run}}
    {{bin}}/python benchmarks/translations.py {{run}}
    {{bin}}/python benchmarks/samples.py {{run}}

# Seven languages, and one that the encoder never saw
languages run="runs/fr":
    {{bin}}/python benchmarks/pud.py --out runs/pud
    {{bin}}/python benchmarks/cipher.py {{run}} --out runs/cipher --limit 4000

# Against the usual recipe and version 0.1.0
speed run="runs/fr":
    {{bin}}/python benchmarks/speed.py --commit 55420b5 --languages fr de --sentences 1000 --recipe 128
    {{bin}}/python benchmarks/shapes.py opus-mt
    {{bin}}/python benchmarks/runs.py part {{run}}
    {{bin}}/python benchmarks/runs.py cores {{run}} --no-mend
    {{bin}}/python benchmarks/commands.py {{run}}
    {{bin}}/python benchmarks/tagging.py speed

# Ten times SemCor, and a bitext of the paper's size
scale run="runs/fr":
    {{bin}}/python benchmarks/scale.py {{run}}
    {{bin}}/python benchmarks/bitext.py

fuzz seconds="60":
    {{bin}}/python benchmarks/fuzz.py {{seconds}}
