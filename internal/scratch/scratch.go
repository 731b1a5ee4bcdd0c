// Package scratch makes temporary files that cannot be left behind.
package scratch

import (
	"errors"
	"os"
)

// File returns an empty temporary file that has no name, so that no other
// process finds it, and it is gone however this one ends.
func File() (*os.File, error) {
	file, err := os.CreateTemp("", "seer-")
	if err != nil {
		return nil, err
	}
	if err := os.Remove(file.Name()); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return file, nil
}
