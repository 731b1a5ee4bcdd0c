//go:build linux

package ort

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// makeFiles makes empty files in a new folder, and returns the folder. "a -> b" is a symbolic link.
func makeFiles(t *testing.T, files ...string) string {
	t.Helper()
	root := filepath.Join(t.TempDir(), "my [files]")
	err := os.Mkdir(root, 0o755)
	for _, file := range files {
		name, target, isLink := strings.Cut(file, " -> ")
		name = filepath.Join(root, name)
		err = errors.Join(err, os.MkdirAll(filepath.Dir(name), 0o755))
		if isLink {
			err = errors.Join(err, os.Symlink(target, name))
		} else {
			err = errors.Join(err, os.WriteFile(name, nil, 0o644))
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestFindNamed(t *testing.T) {
	root := makeFiles(t, "renamed.so", "flat/libonnxruntime.so.1", "release/lib/libonnxruntime.so.1.24.2",
		"old/libonnxruntime.so.1.23.0", "none/libonnxruntime_providers_shared.so")
	t.Chdir(root)
	t.Setenv(Variable, "flat")
	for explicit, want := range map[string]string{
		"":           "flat/libonnxruntime.so.1",
		"renamed.so": "renamed.so",
		"release":    "release/lib/libonnxruntime.so.1.24.2",
	} {
		if got, err := Find(explicit); got != filepath.Join(root, want) {
			t.Errorf("Find(%q) = %q, %v, want %s", explicit, got, err, want)
		}
	}
	for explicit, want := range map[string]string{"old": "1.23.0 is too old", "none": "has no libonnxruntime.so", "missing": "no such file"} {
		if _, err := Find(explicit); err == nil || errors.Is(err, ErrNotFound) || !strings.Contains(err.Error(), want) {
			t.Errorf("Find(%q): %v, want %q", explicit, err, want)
		}
	}
}

func TestOldLibraryHidesNoGoodOne(t *testing.T) {
	root := makeFiles(t, "old/libonnxruntime.so.1.9.0", "old/libonnxruntime.so.1 -> libonnxruntime.so.1.9.0",
		"old/libonnxruntime.so -> gone", "bare/libonnxruntime.so.1", "good/libonnxruntime.so.1.24.0")
	old, bare, good := place{root, "old"}, place{root, "bare"}, place{root, "good"}
	for want, places := range map[string][]place{
		"good/libonnxruntime.so.1.24.0": {old, bare, good},
		"bare/libonnxruntime.so.1":      {old, bare},
	} {
		if got, err := findUsual(places); got != filepath.Join(root, want) {
			t.Errorf("found %q, %v, want %s", got, err, want)
		}
	}
	_, err := findUsual([]place{old})
	if !errors.Is(err, ErrNotFound) || !strings.Contains(err.Error(), "1.9.0 is too old") || !strings.Contains(err.Error(), "seer setup") {
		t.Errorf("with only an old library: %v", err)
	}
}

func TestUsualPlaces(t *testing.T) {
	const name = "/libonnxruntime.so.1.999.0"
	seen := func(root string) (files []string) {
		for _, p := range usualPlaces() {
			for _, file := range p.libraries() {
				if strings.HasPrefix(file, root) {
					files = append(files, file)
				}
			}
		}
		return files
	}
	for variable, folder := range map[string]string{
		"XDG_CACHE_HOME":  "seer/onnxruntime-" + PinnedVersion,
		"LD_LIBRARY_PATH": ".",
		"CONDA_PREFIX":    "lib",
		"HOMEBREW_PREFIX": "lib",
		"VIRTUAL_ENV":     "lib/python3.12/site-packages/onnxruntime/capi",
		"HOME":            ".local/lib/python3.13/site-packages/onnxruntime/capi",
	} {
		root := makeFiles(t, folder+name)
		t.Setenv(variable, root)
		if got := seen(root); len(got) != 1 {
			t.Errorf("under $%s: found %q, want %s", variable, got, folder+name)
		}

		t.Chdir(root)
		for _, relative := range []string{"", ".", ":"} {
			t.Setenv(variable, relative)
			for _, file := range seen("") {
				if strings.HasSuffix(file, name) {
					t.Errorf("with $%s=%q, found %s in the working directory", variable, relative, file)
				}
			}
		}
	}
}

func TestMinorVersion(t *testing.T) {
	for name, want := range map[string]int{
		"libonnxruntime.so.1.24.2": 24, "libonnxruntime.1.31.1.dylib": 31,
		"libonnxruntime.so.1": 0, "libonnxruntime.1.dylib": 0,
	} {
		if got, known := minorVersion(name); got != want || known != (want > 0) {
			t.Errorf("minorVersion(%q) = %d, %v, want %d", name, got, known, want)
		}
	}
}
