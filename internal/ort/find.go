// Package ort finds, installs, loads and owns onnxruntime.
package ort

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
)

// Variable is the environment variable that names the library or its folder.
const Variable = "SEER_ONNXRUNTIME"

// oldestMinor makes 1.24 the oldest onnxruntime that serves: onnxruntime_go
// v1.27.0 asks for version 24 of the C API.
const oldestMinor = 24

// ErrNotFound is wrapped by Find's error when no place was named and none of
// the usual ones has a library that serves.
var ErrNotFound = errors.New("onnxruntime is not installed")

// Find returns the absolute path of the onnxruntime library, without loading it.
//
// If explicit, or else $SEER_ONNXRUNTIME, names a file or a folder, the library
// must be there. Otherwise Find looks beside the binary, in the user's cache and
// where package managers put it, and never in the working directory.
func Find(explicit string) (path string, err error) {
	if explicit != "" {
		return findNamed("--onnxruntime", explicit)
	}
	if named := os.Getenv(Variable); named != "" {
		return findNamed("$"+Variable, named)
	}
	return findUsual(usualPlaces())
}

// FindPinned is Find for the library that Install installs, and no other.
func FindPinned() (path string, err error) {
	cache, err := cacheFolder()
	if err != nil {
		return "", err
	}
	return findUsual([]place{{cache, "."}})
}

// findNamed looks in the one file or folder that the user named through source.
func findNamed(source, name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	info, err := os.Stat(name)
	if err != nil {
		return "", fmt.Errorf("%s: %w; name the onnxruntime library or its folder, or unset it and run `seer setup`", source, err)
	}
	if !info.IsDir() {
		return name, nil
	}
	path, tooOld := search([]place{{name, "."}, {name, "lib"}})
	if path == "" {
		return "", fmt.Errorf("%s: %s has no %s of version 1.%d or newer%s; name another place, or unset it and run `seer setup`",
			source, name, libraryPattern(runtime.GOOS), oldestMinor, passedOver(tooOld))
	}
	return path, nil
}

func findUsual(places []place) (string, error) {
	path, tooOld := search(places)
	if path == "" {
		return "", fmt.Errorf("%w%s; run `seer setup`, or set $%s to a library of version 1.%d or newer",
			ErrNotFound, passedOver(tooOld), Variable, oldestMinor)
	}
	return path, nil
}

func passedOver(tooOld string) string {
	if tooOld == "" {
		return ""
	}
	return " (" + tooOld + " is too old)"
}

// search returns the first library whose file name shows that it is new enough,
// or else the first whose name has no version. So an old library hides no good
// one, and none is opened. Where neither exists, tooOld is one that was passed over.
func search(places []place) (path, tooOld string) {
	for _, p := range places {
		for _, library := range p.libraries() {
			switch minor, known := minorVersion(filepath.Base(library)); {
			case known && minor >= oldestMinor:
				return library, ""
			case known:
				tooOld = library
			case path == "":
				path = library
			}
		}
	}
	return path, tooOld
}

// minorVersion reads 24 from libonnxruntime.so.1.24.2 or libonnxruntime.1.24.2.dylib.
func minorVersion(name string) (minor int, known bool) {
	_, rest, _ := strings.Cut(name, ".1.")
	digits, _, _ := strings.Cut(rest, ".")
	minor, err := strconv.Atoi(digits)
	return minor, err == nil
}

// libraryPattern matches the library's names, with and without a version.
func libraryPattern(goos string) string {
	switch goos {
	case "windows":
		return "onnxruntime.dll"
	case "darwin":
		return "libonnxruntime.*dylib"
	}
	return "libonnxruntime.so*"
}

// place is the folders that match a slash-separated pattern under a root.
type place struct{ root, pattern string }

// libraries lists the place's library files, with symbolic links resolved.
func (p place) libraries() []string {
	if !filepath.IsAbs(p.root) { // an unset variable must not mean the working directory
		return nil
	}
	pattern := strings.TrimPrefix(p.pattern+"/"+libraryPattern(runtime.GOOS), "./")
	names, _ := fs.Glob(os.DirFS(p.root), pattern) // the patterns are constant and valid
	var files []string
	for _, name := range names {
		if file, err := filepath.EvalSymlinks(filepath.Join(p.root, name)); err == nil {
			files = append(files, file)
		}
	}
	return files
}

// usualPlaces lists where a library may be, the most particular to seer first.
func usualPlaces() []place {
	var places []place
	if binary, err := os.Executable(); err == nil {
		if binary, err = filepath.EvalSymlinks(binary); err == nil {
			folder := filepath.Dir(binary)
			places = append(places, place{folder, "."}, place{filepath.Dir(folder), "lib"})
		}
	}
	if cache, err := cacheFolder(); err == nil {
		places = append(places, place{cache, "."})
	}
	for _, variable := range []string{"LD_LIBRARY_PATH", "DYLD_LIBRARY_PATH"} {
		for _, folder := range filepath.SplitList(os.Getenv(variable)) {
			places = append(places, place{folder, "."})
		}
	}

	prefixes := []string{
		"/usr/local", "/usr",
		os.Getenv("CONDA_PREFIX"), os.Getenv("VIRTUAL_ENV"),
		os.Getenv("HOMEBREW_PREFIX"), "/opt/homebrew", "/home/linuxbrew/.linuxbrew",
	}
	if home, err := os.UserHomeDir(); err == nil {
		for _, folder := range []string{".local", "miniforge3", "miniconda3", "anaconda3", "micromamba"} {
			prefixes = append(prefixes, filepath.Join(home, folder))
		}
		places = append(places,
			place{home, "Library/Python/*/lib/python/site-packages/onnxruntime/capi"},
			place{home, "AppData/Roaming/Python/*/site-packages/onnxruntime/capi"})
	}
	multiarch := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[runtime.GOARCH] + "-linux-gnu"
	layouts := []string{
		"lib/" + multiarch, "lib64", "lib", "Library/bin",
		"lib/python3*/*-packages/onnxruntime/capi", "Lib/site-packages/onnxruntime/capi",
	}
	for _, prefix := range prefixes {
		for _, layout := range layouts {
			places = append(places, place{prefix, layout})
		}
	}
	return places
}
