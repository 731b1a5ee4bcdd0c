// Package privacy keeps an output from being readable by more people than its inputs are.
package privacy

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
)

const (
	owner fs.FileMode = 0o700
	other fs.FileMode = 0o007

	read   fs.FileMode = 0o444
	search fs.FileMode = 0o111
)

// Mask returns the most permissions that a new file or folder at output may have
// if it is made from inputs. An input is a file, a folder of files, or "" for none.
// Standard input ("-") and pipes count as private, since their source is unknown.
func Mask(output string, inputs ...string) fs.FileMode {
	folder, info := existingFolder(filepath.Dir(output))
	t := target{folder: folder, gid: uint32(os.Getegid())}
	if info != nil && (info.Mode()&fs.ModeSetgid != 0 || runtime.GOOS == "darwin") {
		t.gid = stat(info).Gid
	}
	mask := fs.ModePerm
	for _, input := range inputs {
		if input != "" {
			mask &= t.access(input)
		}
	}
	return mask | owner
}

// target is the folder in which an output is made, and the group that it gets there.
type target struct {
	folder string
	gid    uint32
}

// access returns what the output's group, and everyone else, may do with an input.
func (t target) access(input string) fs.FileMode {
	path, info := resolve(input)
	if input == "-" || info == nil || !info.IsDir() && !info.Mode().IsRegular() {
		return 0
	}
	perm := t.permissions(info)
	if info.IsDir() {
		// A folder that cannot be listed fails when it is read.
		_ = filepath.WalkDir(path, func(name string, _ fs.DirEntry, _ error) error {
			if file, err := os.Stat(name); err == nil && (file.Mode().IsRegular() || file.IsDir()) {
				perm &= t.permissions(file)
			}
			return nil
		})
	}
	perm = perm&^search | perm&read>>2 // whoever may read the input may enter the output
	// A closed folder above the input guards it, and the output only if that is in it too.
	for dir := filepath.Dir(path); !t.isUnder(dir); dir = filepath.Dir(dir) {
		info, err := os.Stat(dir)
		if err != nil {
			return 0
		}
		perm &= (t.permissions(info) & search) * 0o7 // all three bits for each class that may enter
	}
	return perm
}

// permissions are those of a file, as they apply to the output's group and to everyone else.
func (t target) permissions(info fs.FileInfo) fs.FileMode {
	if stat(info).Gid == t.gid {
		return info.Mode().Perm()
	}
	return withoutGroup(info.Mode().Perm())
}

// withoutGroup gives both the group and others only what both of them had.
func withoutGroup(perm fs.FileMode) fs.FileMode {
	both := perm >> 3 & perm & other
	return perm&owner | both<<3 | both
}

func (t target) isUnder(dir string) bool {
	return dir == "/" || strings.HasPrefix(t.folder+"/", dir+"/")
}

// resolve returns a path's absolute form without links, and nil if nothing is there.
func resolve(path string) (string, fs.FileInfo) {
	path, _ = filepath.Abs(path)
	path, _ = filepath.EvalSymlinks(path)
	info, _ := os.Stat(path) // a failure above leaves "", which fails here
	return path, info
}

// existingFolder resolves dir, or else the nearest folder above it that exists.
func existingFolder(dir string) (string, fs.FileInfo) {
	path, info := resolve(dir)
	if parent := filepath.Dir(dir); info == nil && parent != dir {
		return existingFolder(parent)
	}
	return path, info
}

func stat(info fs.FileInfo) *syscall.Stat_t { return info.Sys().(*syscall.Stat_t) }

// Inherit gives the file at path the permissions of the one that it replaces, and
// its group and owner where this process may. Another group gains nothing by it.
func Inherit(path string, old fs.FileInfo) error {
	perm := old.Mode().Perm()
	if os.Chown(path, -1, int(stat(old).Gid)) != nil {
		perm = withoutGroup(perm)
	}
	if err := os.Chmod(path, perm); err != nil {
		return err
	}
	_ = os.Chown(path, int(stat(old).Uid), -1) // only root may give a file away
	return nil
}
