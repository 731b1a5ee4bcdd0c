package ort

import (
	"fmt"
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
		onnxruntime.SetSharedLibraryPath(path)
		// Failures come back as errors, so the library need not print them too.
		if err := onnxruntime.InitializeEnvironment(onnxruntime.WithLogLevelFatal()); err != nil {
			return Library{}, fmt.Errorf("%s does not load as onnxruntime 1.24 or newer (`seer setup` installs one): %w", path, err)
		}
		if err := onnxruntime.DisableTelemetry(); err != nil {
			return Library{}, fmt.Errorf("%s: turning telemetry off: %w", path, err)
		}
		loaded.Library = Library{Path: path, Version: onnxruntime.GetVersion()}
	}
	return loaded.Library, nil
}
