package ort

import (
	"fmt"
	"os"
	"sync"

	onnxruntime "github.com/yalue/onnxruntime_go"
)

// Library is the onnxruntime that this process has loaded.
type Library struct {
	Path    string `json:"path"`
	Version string `json:"version"`
}

// loaded is the process's one library, which stays until the process ends.
var loaded struct {
	sync.Mutex
	Library
}

// Load loads the library that Find returns for explicit. A process can hold only
// one, so once a call has succeeded, later ones return the same library, though
// they still refuse an explicit path that leads to none.
func Load(explicit string) (Library, error) {
	loaded.Lock()
	defer loaded.Unlock()
	if loaded.Path != "" && explicit == "" {
		return loaded.Library, nil
	}
	path, err := Find(explicit)
	if err != nil {
		return Library{}, err
	}
	if loaded.Path == "" {
		// The library reads this as it starts. By the time DisableTelemetry can be
		// called, it has written a device id and started an uploader. With cgo,
		// Setenv also sets the C library's environment.
		if err := os.Setenv("ORT_DISABLE_TELEMETRY", "1"); err != nil {
			return Library{}, err
		}
		onnxruntime.SetSharedLibraryPath(path)
		// Failures come back as errors, so the library need not print them too.
		if err := onnxruntime.InitializeEnvironment(onnxruntime.WithLogLevelFatal()); err != nil {
			return Library{}, fmt.Errorf("%s does not load as onnxruntime 1.24 or newer (`seer setup` installs one): %w", path, err)
		}
		if err := onnxruntime.DisableTelemetry(); err != nil { // for versions that lack the variable
			return Library{}, fmt.Errorf("%s: turning telemetry off: %w", path, err)
		}
		loaded.Library = Library{Path: path, Version: onnxruntime.GetVersion()}
	}
	return loaded.Library, nil
}
