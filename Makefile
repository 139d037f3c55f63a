PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test lint wheel-check

install: .venv/installed

.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: install
	@$(BIN)/townsfolk demo

test: install
	$(BIN)/pytest --numprocesses 2

# mypy finds a package by its folder's name, so it is shown the checkout through a link.
lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	link=$$(mktemp -d) && trap 'rm -r "$$link"' EXIT && ln -s "$(CURDIR)" "$$link/townsfolk" && cd "$$link" && \
		"$(CURDIR)/$(BIN)/mypy" --config-file "$(CURDIR)/pyproject.toml" --cache-dir "$(CURDIR)/.mypy_cache" -p townsfolk

wheel-check: install
	bash .ci/wheel-check
