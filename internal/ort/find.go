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

// oldestMinor makes 1.24 the oldest supported onnxruntime: onnxruntime_go
// v1.27.0 asks for version 24 of the C API.
const oldestMinor = 24

// ErrNotFound is wrapped by Find's error when no place was named and none of
// the usual ones has a library that is new enough.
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
			source, name, libraryPattern(runtime.GOOS), oldestMinor, tooOldNote(tooOld))
	}
	return path, nil
}

func findUsual(places []place) (string, error) {
	path, tooOld := search(places)
	if path == "" {
		return "", fmt.Errorf("%w%s; run `seer setup`, or set $%s to a library of version 1.%d or newer",
			ErrNotFound, tooOldNote(tooOld), Variable, oldestMinor)
	}
	return path, nil
}

func tooOldNote(tooOld string) string {
	if tooOld == "" {
		return ""
	}
	return " (" + tooOld + " is too old)"
}

// search returns the first library whose file name shows that it is new enough,
// or else the first whose name has no version. It opens none of them. If it finds
// neither, tooOld is a library that was skipped for its version, for the error message.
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
	if goos == "darwin" {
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

// usualPlaces lists the folders that are searched, in order: seer's own, the dynamic
// linker's, and those of the install commands that the manual gives.
func usualPlaces() []place {
	const pip = "lib*/python3*/*-packages/onnxruntime/capi"
	var places []place
	if binary, err := os.Executable(); err == nil {
		if binary, err = filepath.EvalSymlinks(binary); err == nil {
			// The wheel puts the binary in the bin folder of a Python environment, or of pip's --target.
			folder, prefix := filepath.Dir(binary), filepath.Dir(filepath.Dir(binary))
			places = append(places, place{folder, "."}, place{prefix, "lib"}, place{prefix, pip}, place{prefix, "onnxruntime/capi"})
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
	conda := os.Getenv("CONDA_PREFIX")
	return append(places,
		place{"/usr/local", "lib"}, place{"/usr/local", pip}, place{conda, "lib"}, place{conda, pip}, place{os.Getenv("VIRTUAL_ENV"), pip},
		place{os.Getenv("HOMEBREW_PREFIX"), "lib"}, place{"/opt/homebrew", "lib"}, place{os.Getenv("HOME"), ".local/" + pip})
}
