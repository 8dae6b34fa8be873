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
results run="runs/fr" *parts:
    {{bin}}/python benchmarks/results.py {{run}} {{parts}}

# Against the usual recipe
speed:
    {{bin}}/python benchmarks/speed.py

# Ten times SemCor, and a bitext of the paper's size
scale run="runs/fr":
    {{bin}}/python benchmarks/scale.py {{run}}
    {{bin}}/python benchmarks/bitext.py

# Fit the weights in models/ on the tuning data
fit run="runs/fr":
    {{bin}}/python benchmarks/fit_confidence.py
    {{bin}}/python benchmarks/fit_fusion.py {{run}}

fuzz seconds="60":
    {{bin}}/python benchmarks/fuzz.py {{seconds}}
