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

# All of SemCor to French, with each stage's time and memory
french run="runs/fr":
    {{bin}}/python -m benchmarks.whole_run {{run}}

# The quality tables, from the French run
results run="runs/fr":
    {{bin}}/python -m benchmarks.results {{run}}
    {{bin}}/python -m benchmarks.correction {{run}}
    {{bin}}/python -m benchmarks.tagging semeval --run {{run}}
    {{bin}}/python -m benchmarks.tagging plain
    {{bin}}/python -m benchmarks.tagging classes
    {{bin}}/python -m benchmarks.translations {{run}}
    {{bin}}/python -m benchmarks.samples

# Seven languages, and one that the encoder never saw
languages run="runs/fr":
    {{bin}}/python -m benchmarks.pud --out runs/pud
    {{bin}}/python -m benchmarks.cipher {{run}} --out runs/cipher

# Against the usual recipe, and each command's time
speed run="runs/fr":
    {{bin}}/python -m benchmarks.speed --sentences 1000 --recipe 64
    {{bin}}/python -m benchmarks.commands {{run}}
    {{bin}}/python -m benchmarks.tagging speed --run {{run}}

# Translating, projecting and each command, beside any commit
compare commit run="runs/fr":
    {{bin}}/python -m benchmarks.speed --commit {{commit}} --sentences 1000
    {{bin}}/python -m benchmarks.commands {{run}} --commit {{commit}}

# Ten times SemCor, and a bitext of the paper's size
scale run="runs/fr":
    {{bin}}/python -m benchmarks.scale {{run}}
    {{bin}}/python -m benchmarks.bitext

fuzz seconds="60":
    {{bin}}/python -m benchmarks.fuzz {{seconds}}
