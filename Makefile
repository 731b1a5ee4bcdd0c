# Needs Go, a C compiler and, unless onnxruntime is already installed, npm.
# Every target but dist and wheel compiles with the same flags, so they share Go's build cache.

PREFIX ?= $(HOME)/.local
PYTHON ?= python3
WHEELS ?= dist
SEER := bin/seer
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)

# Without this, Go turns cgo off where it finds no C compiler, and the error names neither.
export CGO_ENABLED := 1

.PHONY: build beam setup demo test test-slow test-beam bench lint lint-beam install dist wheel clean

build:
	go build -ldflags "-X main.version=$(VERSION)" -o $(SEER) ./cmd/seer

# beam/ is a Go module of its own, so that only the targets named for it need Beam's dependencies.
beam:
	go -C beam build -ldflags "-s -w -X main.version=$(VERSION)" -o ../bin/seer-beam .

setup: build
	$(SEER) setup

demo: setup
	$(SEER) demo

# Property tests draw the same cases in each run. RAPID_SEED=0 draws new ones.
test test-slow: export RAPID_SEED ?= 1
test: setup
	go test -skip '^TestSlow' ./...

# The tests that run the encoder over real data, which $SEER_DATA names. They take minutes.
test-slow: setup
	go test -run '^TestSlow' ./cmd/seer ./internal/eval ./internal/extractor

# Runs both Beam pipelines on Prism. beam/scripts has the benchmark, and the test on a Spark cluster.
# lint-beam vets them, so vet need not go through all of Beam here too.
test-beam: setup
	go -C beam test -vet=off ./...

# Times the networks beside PyTorch's. $SEER_PYTHON is a Python with torch and onnx; without
# it, one is set up from conda-forge under bin/, by micromamba, mamba or conda.
PEER := $(CURDIR)/bin/pytorch
bench: setup $(if $(SEER_PYTHON),,$(PEER)/bin/python)
	"$(or $(SEER_PYTHON),$(PEER)/bin/python)" -B scripts/bench_network.py $(BENCHFLAGS)
	"$(or $(SEER_PYTHON),$(PEER)/bin/python)" -B scripts/bench_training.py

$(PEER)/bin/python:
	@conda=$$(command -v micromamba || command -v mamba || command -v conda) || \
		{ echo 'make bench needs micromamba, mamba or conda, or SEER_PYTHON set to a Python with torch and onnx' >&2; exit 1; }; \
	"$$conda" create --yes --quiet --prefix "$(PEER)" --override-channels --channel conda-forge python=3.12 pytorch-cpu onnx

# Needs golangci-lint, ruff and mypy. It does not need the peers that scripts/ imports,
# so mypy allows their base classes and decorators to be unknown. .ci/python runs it on python/.
# golangci-lint caches findings by content, with absolute paths. Shared between clones, that cache
# gives one clone the other's paths, and misses //nolint once the other is gone. So each has its own.
lint lint-beam: export GOLANGCI_LINT_CACHE := $(CURDIR)/bin/lint-cache
lint:
	go vet ./...
	go mod tidy -diff
	golangci-lint run ./...
ifneq ($(wildcard scripts/*.py),)
	ruff check scripts scripts/reproduce python
	ruff format --check scripts scripts/reproduce python
	mypy --strict --ignore-missing-imports --allow-subclassing-any --allow-untyped-decorators scripts scripts/reproduce
endif

# golangci-lint includes go vet's checks. After a change to go.mod, run go mod tidy in beam/ too.
lint-beam:
	go -C beam mod tidy -diff
	cd beam && golangci-lint run ./...

install: setup
	mkdir -p "$(PREFIX)/bin"
	install -m 755 $(SEER) "$(PREFIX)/bin/"
	@case ":$$PATH:" in *":$(PREFIX)/bin:"*) ;; *) echo 'Add $(PREFIX)/bin to PATH to run seer by name.' ;; esac

# -trimpath keeps the builder's paths out of the binary.
dist: export GOFLAGS += -trimpath
dist: build
	bash scripts/dist.sh $(SEER)

# The wheel holds the binary, which python/hatch_build.py builds.
wheel: export GOFLAGS += -trimpath
wheel:
	$(PYTHON) -m pip wheel --no-deps --wheel-dir "$(WHEELS)" .

clean:
	rm -rf bin dist
