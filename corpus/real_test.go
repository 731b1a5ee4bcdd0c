package corpus

import (
	"testing"

	"github.com/seer-toolkit/seer/internal/realdata"
)

func TestMusicProfileSplit(t *testing.T) {
	in, err := Load(t.Context(), []string{realdata.Path(t, "music/profile.csv.gz")}, Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	for split, want := range []int{14938, 4185, 2973} {
		if got := len(in.Scored(Split(split))); got != want {
			t.Errorf("%v has %d mentions, want %d", Split(split), got, want)
		}
	}
}
