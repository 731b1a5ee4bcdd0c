// Package hub installs sentence encoders from the Hugging Face hub, and finds the
// installed ones. Only Install uses the network.
package hub

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/seer-toolkit/seer/internal/bert"
)

// Default names the encoder that `seer setup` installs.
const Default = "sentence-transformers/all-MiniLM-L6-v2"

// The default's commit on the hub, and the bert.Checkpoint.Checksum of its files there.
const (
	defaultRevision = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
	defaultChecksum = "51d82275f5a833dde3d069532fc5bf9193748bd31d4187db153ad819e5b34d8d"
)

// The two choices of an encoder that are neither a name nor a folder.
const (
	Auto = "auto" // Default if it is installed, and otherwise None
	None = "none"
)

// checksumFile holds an installed encoder's checksum, by which damage is noticed.
const checksumFile = "seer.sha256"

// ErrNotInstalled is wrapped by Load's error for a name that has no folder.
var ErrNotInstalled = errors.New("is not installed")

// Encoder is an encoder's files, read and checked.
type Encoder struct {
	Name       string          `json:"name"`
	Path       string          `json:"folder"`
	Checksum   string          `json:"checksum"`
	Checkpoint bert.Checkpoint `json:"-"`
}

// Open prepares the encoder to run. ort.Load must have succeeded.
func (e *Encoder) Open() (*bert.Model, error) {
	model, err := bert.Open(e.Checkpoint)
	if err != nil {
		return nil, fmt.Errorf("encoder %s: %w", e.Name, err)
	}
	return model, nil
}

// Check reports why the encoder does not open, if it does not.
func (e *Encoder) Check() error {
	model, err := e.Open()
	if err != nil {
		return err
	}
	return model.Close()
}

var namePattern = regexp.MustCompile(`^(\w[\w.-]*/)?\w[\w.-]*$`)

// FullName returns the hub's name for a choice of encoder, or "" if the choice is
// None or a folder. A name with no owner is one of sentence-transformers'.
func FullName(choice string) string {
	if choice == Auto || choice == "" {
		return Default
	}
	if choice == None || isFolder(choice) || !namePattern.MatchString(choice) {
		return ""
	}
	if !strings.Contains(choice, "/") {
		return "sentence-transformers/" + choice
	}
	return choice
}

// Load reads the encoder that a user chose: Auto or "", None, a name or a folder.
// It returns nil, and no error, where the choice comes to None.
func Load(choice string) (*Encoder, error) {
	if choice == None {
		return nil, nil
	}
	name := FullName(choice)
	if name == "" {
		e, err := read(choice)
		if err != nil {
			return nil, fmt.Errorf("encoder %s: %w", choice, err)
		}
		return e, nil
	}
	for _, folder := range places(name) {
		if !isFolder(folder) {
			continue
		}
		e, err := read(folder)
		if err == nil && name == Default && e.Checksum != defaultChecksum {
			err = fmt.Errorf("its checksum is %s, not %s", e.Checksum, defaultChecksum)
		}
		if err != nil {
			return nil, fmt.Errorf("the encoder in %s is damaged: %w; run `seer setup --encoder %s`, or use --encoder none", folder, err, name)
		}
		e.Name = name
		return e, nil
	}
	if choice == Auto || choice == "" {
		return nil, nil
	}
	return nil, fmt.Errorf("encoder %q %w, and is not a folder; run `seer setup --encoder %s`", choice, ErrNotInstalled, choice)
}

// read returns the encoder in a folder, named after it unless it is a copy of the default.
func read(folder string) (*Encoder, error) {
	folder, err := filepath.Abs(folder)
	if err != nil {
		return nil, err
	}
	checkpoint, err := bert.ReadFolder(folder)
	if err != nil {
		return nil, err
	}
	e := &Encoder{Name: filepath.Base(folder), Path: folder, Checksum: checkpoint.Checksum(), Checkpoint: checkpoint}
	if recorded, err := os.ReadFile(filepath.Join(folder, checksumFile)); err == nil && strings.TrimSpace(string(recorded)) != e.Checksum {
		return nil, fmt.Errorf("its files no longer have the checksum in %s", checksumFile)
	}
	if e.Checksum == defaultChecksum {
		e.Name = Default
	}
	return e, nil
}

// places lists where an encoder may be installed: in the cache, where Install can
// mend it, and then beside the binary.
func places(name string) []string {
	var folders []string
	if folder, err := cacheFolder(name); err == nil {
		folders = append(folders, folder)
	}
	if binary, err := os.Executable(); err == nil {
		if binary, err = filepath.EvalSymlinks(binary); err == nil {
			folders = append(folders, filepath.Join(filepath.Dir(binary), "encoders", name))
		}
	}
	return folders
}

func cacheFolder(name string) (string, error) {
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "seer", "encoders", name), err
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}
