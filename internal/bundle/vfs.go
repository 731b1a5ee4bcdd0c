package bundle

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"modernc.org/sqlite/vfs"
)

const databaseName = "database"

// singleFileVFS is an SQLite virtual file system that holds one open file as its
// database, and no journal. It is also that database's vfs.File. SQLite's own file
// system would refuse a path of over 512 bytes.
type singleFileVFS struct{ *os.File }

func (v singleFileVFS) Open(name string, flags vfs.OpenFlag) (vfs.File, vfs.OpenFlag, error) {
	if name != databaseName {
		return nil, 0, fs.ErrNotExist
	}
	return v, flags, nil
}

func (singleFileVFS) Access(name string, _ vfs.AccessFlag) (bool, error) {
	return name == databaseName, nil
}
func (singleFileVFS) FullPathname(name string) (string, error) { return name, nil }
func (singleFileVFS) Delete(string, bool) error                { return fs.ErrNotExist }
func (singleFileVFS) Close() error                             { return nil }
func (v singleFileVFS) Sync(vfs.SyncFlag) error                { return v.File.Sync() }

func (v singleFileVFS) WriteAt(data []byte, offset int64) (int, error) {
	n, err := v.File.WriteAt(data, offset)
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		err = vfs.ErrFull
	}
	return n, err
}

func (v singleFileVFS) Size() (int64, error) {
	info, err := v.Stat()
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}
