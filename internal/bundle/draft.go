package bundle

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"

	"github.com/gofrs/flock"

	"github.com/seer-toolkit/seer/internal/privacy"
)

const (
	// workSuffix names the folder beside a model that holds the lock and the
	// checkpoints of a training run.
	workSuffix     = ".seer-partial"
	lockName       = "seer.lock"
	checkpointName = "checkpoint"
	stagingName    = ".seer-staging"
	privateFolder  = 0o700
)

// ErrBusy is wrapped by the error of a writer that finds the folder locked.
var ErrBusy = errors.New("another `seer train`, `update`, `forget` or `hide` is writing it; try again when that has ended")

// Draft is a write transaction on a model folder, which it locks against other
// writers. The folder keeps its old contents until Commit, even if the process is killed.
type Draft struct {
	dir, work string
	// staging is where files are written. It is on dir's file system: inside
	// dir if that exists, and otherwise the folder that becomes dir.
	staging string
	isNew   bool
	lock    *flock.Flock
	files   map[Part]File
	// mask is the most permissions that the inputs allow a new file or folder.
	mask fs.FileMode
	// reviews and params are those of a new model, which Commit completes.
	reviews *stagedReviews
	params  stagedParams
}

// Create reserves dir for a new model. It fails at once if dir holds something
// that is not a model, cannot be written, or is reserved by another process.
//
// A new model is no more readable than the inputs that it is made from, as
// privacy.Mask judges them. One that replaces a model keeps that model's permissions.
func Create(dir string, inputs ...string) (*Draft, error) {
	d, err := reserve(dir, inputs)
	if err != nil {
		return nil, fmt.Errorf("cannot write a model to %s: %w", dir, err)
	}
	return d, nil
}

func reserve(dir string, inputs []string) (*Draft, error) {
	if dir == "" {
		return nil, errors.New("the folder has no name")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		dir = resolved
	} else if target, err := os.Readlink(dir); err == nil {
		return nil, fmt.Errorf("it is a link to %s, which does not exist; make that folder, or remove the link", target)
	}
	if _, err := checkReplaceable(dir); err != nil {
		return nil, err
	}
	d := &Draft{dir: dir, work: dir + workSuffix, files: map[Part]File{}, mask: privacy.Mask(dir, inputs...)}
	if err := errors.Join(os.MkdirAll(filepath.Dir(dir), 0o777), os.MkdirAll(d.work, privateFolder)); err != nil {
		return nil, err
	}
	d.lock = flock.New(filepath.Join(d.work, lockName))
	if locked, err := d.lock.TryLock(); err != nil {
		return nil, err
	} else if !locked || !lockFileIsCurrent(d.lock) {
		return nil, errors.Join(ErrBusy, d.lock.Unlock())
	}
	if err := d.stage(); err != nil {
		return nil, errors.Join(err, d.Close())
	}
	return d, nil
}

// lockFileIsCurrent is false if the lock's previous holder deleted the lock file
// after this process opened it. A lock on a deleted file excludes nobody.
func lockFileIsCurrent(lock *flock.Flock) bool {
	held, heldErr := lock.Stat()
	named, namedErr := os.Stat(lock.Path())
	return heldErr == nil && namedErr == nil && os.SameFile(held, named)
}

func (d *Draft) stage() error {
	exists, err := checkReplaceable(d.dir) // checked again, since another run may have finished before the lock was taken
	if err != nil {
		return err
	}
	d.isNew, d.staging = !exists, filepath.Join(d.work, stagingName)
	if err := os.RemoveAll(d.staging); err != nil {
		return err
	}
	perm := d.mask
	if exists {
		d.staging, perm = filepath.Join(d.dir, stagingName), privateFolder
	}
	return errors.Join(os.RemoveAll(d.staging), os.Mkdir(d.staging, perm))
}

// checkReplaceable accepts a missing or empty folder, a model, and what is left
// of a damaged or unfinished one.
func checkReplaceable(dir string) (exists bool, err error) {
	entries, err := os.ReadDir(dir)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return false, nil
	case errors.Is(err, syscall.ENOTDIR):
		return true, errors.New("it is a file, or lies under one; choose a new or empty folder")
	case err != nil:
		return true, err
	}
	if _, err := ReadManifest(dir); err == nil || errors.Is(err, errNewer) {
		return true, err
	}
	ours := false
	for _, entry := range entries {
		ours = ours || isPartFile(entry.Name())
	}
	for _, entry := range entries {
		if name := entry.Name(); !isPartFile(name) && name != stagingName && (name != manifestName || !ours) {
			return true, fmt.Errorf("it holds %q and is not a model; choose a new or empty folder", name)
		}
	}
	return true, nil
}

// Replaces reports whether Commit would replace a model.
func (d *Draft) Replaces() bool {
	_, err := ReadManifest(d.dir)
	return err == nil
}

// Checkpoints returns the folder, beside the model's, for the checkpoints of
// its training. It outlasts a failed run, and a successful Commit removes it.
func (d *Draft) Checkpoints() string { return filepath.Join(d.work, checkpointName) }

// Close releases the lock and removes what was written but not committed.
func (d *Draft) Close() error {
	err := errors.Join(os.RemoveAll(d.staging), d.params.close())
	// Removing the two folders fails, as it should, if a checkpoint is left in them.
	_ = os.Remove(d.Checkpoints())
	_ = os.Remove(d.lock.Path())
	_ = os.Remove(d.work)
	return errors.Join(err, d.lock.Unlock())
}

func (d *Draft) path(name Part) string { return filepath.Join(d.staging, string(name)) }

// add stages a part under its versioned name.
func (d *Draft) add(part Part, fill func(*os.File) error) error {
	file, err := d.write(part, fill)
	if err != nil {
		return err
	}
	file.Name = part.versioned(file.SHA256)
	d.files[part] = file
	return os.Rename(d.path(part), filepath.Join(d.staging, file.Name))
}

func withBytes(data []byte) func(*os.File) error {
	return func(f *os.File) error {
		_, err := f.WriteAt(data, 0)
		return err
	}
}

// open opens a part's file in the staging folder, and makes it if it is not there.
func (d *Draft) open(part Part) (*os.File, error) {
	return os.OpenFile(d.path(part), os.O_RDWR|os.O_CREATE, 0o666&d.mask)
}

// write stages a file and flushes it to disk. fill must leave the file's offset at 0.
func (d *Draft) write(part Part, fill func(*os.File) error) (file File, err error) {
	f, err := d.open(part)
	if err != nil {
		return file, err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	if err := fill(f); err != nil {
		return file, err
	}
	if old := d.replaced(part); old != nil {
		if err := privacy.Inherit(f.Name(), old); err != nil {
			return file, err
		}
	}
	file, err = digest(f)
	return file, errors.Join(err, f.Sync())
}

// replaced returns the older model's file of a part, or its database if it lacks
// that part, or else nil.
func (d *Draft) replaced(part Part) fs.FileInfo {
	entries, _ := os.ReadDir(d.dir) // a new folder is not there yet
	for _, wanted := range []Part{part, sentencesPart} {
		for _, entry := range entries {
			if unversioned(entry.Name()) == wanted {
				if info, err := os.Stat(filepath.Join(d.dir, entry.Name())); err == nil {
					return info
				}
			}
		}
	}
	return nil
}

// publish writes the manifest and makes the staged model the folder's, by one
// rename: of the whole folder if it is new, and otherwise of the manifest.
func (d *Draft) publish(m *Manifest) (err error) {
	m.Format, m.FormatVersion, m.Files = formatName, FormatVersion, d.files
	if m.Checksum, err = m.sum(); err != nil {
		return err
	}
	text, err := json.MarshalIndent(m, "", "  ")
	if err != nil {
		return err
	}
	if _, err := d.write(manifestName, withBytes(append(text, '\n'))); err != nil {
		return err
	}
	if d.isNew {
		return renameDurably(d.staging, d.staging, d.dir)
	}
	staged, err := os.ReadDir(d.staging) // the model's other files are in place already
	if err != nil {
		return err
	}
	for _, file := range staged {
		if isPartFile(file.Name()) {
			if err := os.Rename(filepath.Join(d.staging, file.Name()), filepath.Join(d.dir, file.Name())); err != nil {
				return err
			}
		}
	}
	if err := renameDurably(d.dir, d.path(manifestName), filepath.Join(d.dir, manifestName)); err != nil {
		return err
	}
	return d.removeOlderVersions()
}

// renameDurably syncs folder, renames a file or folder, and syncs the rename.
func renameDurably(folder, from, to string) error {
	if err := fsync(folder); err != nil {
		return err
	}
	if err := os.Rename(from, to); err != nil {
		return err
	}
	return fsync(filepath.Dir(to))
}

func fsync(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}

// removeOlderVersions deletes the replaced model's files, and no others.
func (d *Draft) removeOlderVersions() error {
	current := map[string]bool{}
	for _, file := range d.files {
		current[file.Name] = true
	}
	entries, err := os.ReadDir(d.dir)
	for _, entry := range entries {
		if isPartFile(entry.Name()) && !current[entry.Name()] {
			err = errors.Join(err, os.Remove(filepath.Join(d.dir, entry.Name())))
		}
	}
	return err
}
