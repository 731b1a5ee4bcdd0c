# Needs Go, a C compiler and, unless onnxruntime is already installed, npm.
# Every target compiles with the same flags, so they share Go's build cache.

PREFIX ?= $(HOME)/.local
SEER := bin/seer$(shell go env GOEXE)
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo devel)

# Without this, Go turns cgo off where it finds no C compiler, and the error names neither.
export CGO_ENABLED := 1

.PHONY: build setup demo test lint install dist clean

build:
	go build -ldflags "-X main.version=$(VERSION)" -o $(SEER) ./cmd/seer

setup: build
	$(SEER) setup

demo: setup
	$(SEER) demo

test: setup
	go test ./...

# Needs golangci-lint, ruff and mypy. It does not need the peers that scripts/ imports,
# so mypy allows their base classes and decorators to be unknown.
lint:
	go vet ./...
	go mod tidy -diff
	golangci-lint run ./...
ifneq ($(wildcard scripts/*.py),)
	ruff check scripts scripts/reproduce
	ruff format --check scripts scripts/reproduce
	mypy --strict --ignore-missing-imports --allow-subclassing-any --allow-untyped-decorators scripts scripts/reproduce
endif

install: setup
	mkdir -p "$(PREFIX)/bin"
	install -m 755 $(SEER) "$(PREFIX)/bin/"
	@case ":$$PATH:" in *":$(PREFIX)/bin:"*) ;; *) echo 'Add $(PREFIX)/bin to PATH to run seer by name.' ;; esac

dist: build
	bash scripts/dist.sh $(SEER)

clean:
	rm -rf bin dist
