package privacy

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestMask(t *testing.T) {
	t.Chdir(t.TempDir())
	var err error
	for _, folder := range []string{"closed", "shards"} {
		err = errors.Join(err, os.Mkdir(folder, 0o700))
	}
	for name, perm := range map[string]fs.FileMode{
		"public": 0o644, "team": 0o640, "private": 0o400, "closed/public": 0o644, "shards/a": 0o644, "shards/b": 0o640,
	} {
		err = errors.Join(err, os.WriteFile(name, nil, 0o600), os.Chmod(name, perm))
	}
	if err := errors.Join(err, os.Chmod("shards", 0o755), os.Symlink("closed/public", "link"), syscall.Mkfifo("pipe", 0o666)); err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		output string
		inputs []string
		want   fs.FileMode
	}{
		{"out", nil, 0o777},
		{"out", []string{"public", ""}, 0o755},
		{"new/folder/out", []string{"team"}, 0o750},
		{"out", []string{"private"}, 0o700},
		{"out", []string{"public", "private", "team"}, 0o700},
		{"out", []string{"closed/public"}, 0o700},
		{"out", []string{"link"}, 0o700},
		{"closed/out", []string{"closed/public"}, 0o755},
		{"out", []string{"shards"}, 0o750},
		{"out", []string{"public", "-"}, 0o700},
		{"out", []string{"pipe"}, 0o700},
		{"out", []string{"missing"}, 0o700},
	} {
		if got := Mask(c.output, c.inputs...); got != c.want {
			t.Errorf("Mask(%q, %q) = %o, want %o", c.output, c.inputs, got, c.want)
		}
	}
}

func TestAnotherGroupGainsNothing(t *testing.T) {
	input := filepath.Join(t.TempDir(), "reviews")
	if err := os.WriteFile(input, nil, 0o640); err != nil {
		t.Fatal(err)
	}
	if err := os.Chown(input, -1, os.Getegid()+1); err != nil {
		t.Skipf("cannot give a file to another group: %v", err)
	}
	if got := Mask(input+".out", input); got != 0o700 {
		t.Errorf("the mask is %o", got)
	}
}
