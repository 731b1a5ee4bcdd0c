// Package realdata finds the third-party data that some tests and benchmarks read.
package realdata

import (
	"os"
	"path/filepath"
	"testing"
)

// Path returns the place of a file under the folder that SEER_DATA names, such
// as "music/profile.csv.gz". It skips the test where the variable is not set.
func Path(tb testing.TB, name string) string {
	tb.Helper()
	root := os.Getenv("SEER_DATA")
	if root == "" {
		tb.Skipf("needs %s: set SEER_DATA to the folder of real data", name)
	}
	return filepath.Join(root, filepath.FromSlash(name))
}
