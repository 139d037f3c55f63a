PYTHON ?= python3
BIN := .venv/bin

.PHONY: install demo test addons-test simulate kill-test cluster-test fuzz lint reader wheel-check

install: .venv/with-tools

# `make demo TORCH_INDEX=URL` takes torch from there, such as its build without CUDA.
.venv/installed: pyproject.toml constraints.txt
	$(PYTHON) -m venv .venv
	$(if $(TORCH_INDEX),$(BIN)/pip install --constraint constraints.txt --index-url '$(TORCH_INDEX)' torch)
	$(BIN)/pip install --quiet --constraint constraints.txt --editable .
	touch $@

.venv/with-tools: .venv/installed
	$(BIN)/pip install --quiet --constraint constraints.txt --editable '.[dev]'
	touch $@

demo: .venv/installed
	@$(BIN)/townsfolk demo

# Each worker has one core, so more threads would only wait for each other.
test: install
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2

# They mostly wait, so all run at once.
addons-test: install
	bash .ci/install-engines
	luacheck --quiet --config tools/addons/luanti/.luacheckrc tools/addons/luanti
	PATH="$$PATH:$(CURDIR)/.venv/dotnet/lib/dotnet" DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 \
		OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 4 -m engines tests/tools/addons

simulate: install
	SIMULATION_SEEDS=$(or $(SEEDS),1000) $(BIN)/pytest --numprocesses 2 tests/world/town/test_simulation.py

kill-test: install
	KILL_ROUNDS=$(or $(ROUNDS),100) $(BIN)/pytest --capture no tests/world/core/test_durability.py -k kill_9

cluster-test: install
	CLUSTER_LEASE=8 $(BIN)/pytest --capture no tests/world/cluster/test_cluster.py -k no_fault

fuzz: install
	FUZZ_EXAMPLES=$(or $(EXAMPLES),100) $(BIN)/pytest --capture no tests/world/http/test_openapi.py

# mypy finds a package by its folder's name, so it is shown the checkout through a link.
lint: install
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/lint-imports
	link=$$(mktemp -d) && trap 'rm -r "$$link"' EXIT && ln -s "$(CURDIR)" "$$link/townsfolk" && cd "$$link" && \
		"$(CURDIR)/$(BIN)/mypy" --config-file "$(CURDIR)/pyproject.toml" --cache-dir "$(CURDIR)/.mypy_cache" -p townsfolk

reader: install
	$(BIN)/townsfolk train --model sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2 --out actors/dialogue/understanding/reader.npz

wheel-check: install
	bash .ci/wheel-check
