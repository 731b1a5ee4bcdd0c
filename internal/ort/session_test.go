package ort_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/seer-toolkit/seer/internal/onnx"
	"github.com/seer-toolkit/seer/internal/ort"
)

func TestLoadKeepsOneLibraryButRefusesAWrongPath(t *testing.T) {
	first, err := ort.Load("")
	if err != nil || !strings.HasPrefix(first.Version, "1.") {
		t.Fatalf("loaded %+v: %v", first, err)
	}
	if again, err := ort.Load(first.Path); err != nil || again != first {
		t.Errorf("loaded %+v the second time: %v", again, err)
	}
	if _, err := ort.Load(filepath.Join(t.TempDir(), "none.so")); err == nil {
		t.Error("a missing library was accepted")
	}
}

func TestSessionRunsAtOnceUntilClosed(t *testing.T) {
	if _, err := ort.Load(""); err != nil {
		t.Fatal(err)
	}
	if _, err := ort.NewSession([]byte("not a model"), []string{"at"}, []string{"y"}, 1); err == nil {
		t.Error("rubbish was taken for a model")
	}
	w := onnx.NewWriter("lookup")
	w.Output("y", w.Op("Gather", nil, w.Floats("table", []float32{5, 6, 7}, 3), w.IntInput("at", "n")), "n")
	model, err := w.Bytes()
	if err != nil {
		t.Fatal(err)
	}
	session, err := ort.NewSession(model, []string{"at"}, []string{"y"}, 1)
	if err != nil {
		t.Fatal(err)
	}
	look := func(at ...int32) ([]float32, error) {
		y := make([]float32, len(at))
		return y, session.Run([]ort.Tensor{ort.Ints(at, int64(len(at)))}, ort.Floats(y, int64(len(at))))
	}
	var runs sync.WaitGroup
	for i := range int32(20) {
		runs.Go(func() {
			if y, err := look(i%3, 0); err != nil || !slices.Equal(y, []float32{float32(5 + i%3), 5}) {
				t.Errorf("run %d gave %v: %v", i, y, err)
			}
		})
	}
	runs.Wait()
	if _, err := look(3); err == nil {
		t.Error("an index past the table did not fail")
	}
	for range 2 {
		if err := session.Close(); err != nil {
			t.Error(err)
		}
	}
	if _, err := look(0); err == nil {
		t.Error("a closed session ran")
	}
}

// The library starts once in a process, so the test above is run in a new one.
func TestAFreshHomeStaysEmpty(t *testing.T) {
	library, err := ort.Find("")
	if err != nil {
		t.Fatal(err)
	}
	home := t.TempDir()
	child := exec.Command(os.Args[0], "-test.run=^TestSessionRunsAtOnceUntilClosed$", "-test.v")
	child.Env = []string{"HOME=" + home, "TMPDIR=" + home, ort.Variable + "=" + library, "ORT_DISABLE_TELEMETRY=0"}
	if said, err := child.CombinedOutput(); err != nil || !strings.Contains(string(said), "--- PASS") {
		t.Fatalf("%v: %s", err, said)
	}
	if left, err := os.ReadDir(home); err != nil || len(left) > 0 {
		t.Errorf("the home holds %v (%v)", left, err)
	}
}
