package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"testing"

	"github.com/seer-toolkit/seer/internal/ort"
)

func TestOutputsOfAPrivateFileArePrivate(t *testing.T) {
	private := sampleFile(t)
	dir := filepath.Dir(private)
	text, err := os.ReadFile(private)
	if err != nil {
		t.Fatal(err)
	}
	if err := os.Chmod(private, 0o600); err != nil {
		t.Fatal(err)
	}
	public := fileWith(t, "more.csv", "user,item,text\nzoe,summit-40,The zipper is sturdy.\n")
	succeed(t, "train", public, private, "--out", filepath.Join(dir, "model"), "--epochs", "1")
	succeed(t, "extract", private, "--out", filepath.Join(dir, "profile.csv"))
	if got := execute(t, string(text), "extract", "--out", filepath.Join(dir, "piped.csv")); got.status != exitDone {
		t.Fatal(got.stderr)
	}
	err = filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil && path != dir && info.Mode()&0o077 != 0 {
			t.Errorf("%s has the mode %v", path, info.Mode())
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestExplainingLeavesAFreshHomeEmpty(t *testing.T) {
	library, err := ort.Find("")
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	explain := programCommand("explain", "--model", sampleModel(t), "--user", "hana", "--item", "summit-40")
	explain.Env = []string{asProgram + "=1", "HOME=" + home, ort.Variable + "=" + library}
	if said, err := explain.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	if left, err := os.ReadDir(home); err != nil || len(left) > 0 {
		t.Errorf("the home holds %v (%v)", left, err)
	}
}
