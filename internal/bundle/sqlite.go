package bundle

import (
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"syscall"

	_ "modernc.org/sqlite" // the database/sql driver
	"modernc.org/sqlite/vfs"
)

// sqliteFile is the SQLite database in a file that is already open.
type sqliteFile struct {
	*sql.DB
	registration *vfs.FS
}

// openSQLite takes the options as a URI's query. It gives SQLite the file and not
// its path, since SQLite refuses a path of over 512 bytes. The caller closes the file.
func openSQLite(file *os.File, options string) (*sqliteFile, error) {
	name, registration, err := vfs.Register(singleFileVFS{file})
	if err != nil {
		return nil, err
	}
	db, err := sql.Open("sqlite", "file:"+databaseName+"?vfs="+name+"&"+options)
	if err != nil {
		return nil, errors.Join(err, registration.Close())
	}
	return &sqliteFile{db, registration}, nil
}

func (f *sqliteFile) Close() error { return errors.Join(f.DB.Close(), f.registration.Close()) }

const databaseName = "database"

// singleFileVFS is a virtual file system that has one database, and no journal.
// It is also that database's vfs.File.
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
