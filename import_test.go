package seer_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/models"
	"github.com/seer-toolkit/seer/train"
)

func TestAnImportedZSteersThoughItPredictsNoVerdict(t *testing.T) {
	imported := map[int]string{1: "user0", -1: "user1"}
	var rows []row
	table := []byte("user,item,aspect,z\n")
	for i := range 200 {
		// Each user praises as often as they complain, and each item's reviewers are divided.
		user, item := fmt.Sprint("user", i%20), fmt.Sprint("amp", i/10)
		if (i+i/20)%2 == 0 {
			rows = append(rows, row{user, item, "tone", "warm", 1, "the tone is warm and round"})
		} else {
			rows = append(rows, row{user, item, "tone", "harsh", -1, "it has a harsh tone when loud"})
		}
		table = fmt.Appendf(table, "%s,%s,tone,%d\n", user, item, 1-2*(i%2))
	}
	table = fmt.Appendf(table, "%s,amp1,tone,1\n%s,amp1,tone,-1\n", imported[1], imported[-1]) // which neither reviewed
	dir := t.TempDir()
	opts := train.Options{Sentiment: models.Options{Import: filepath.Join(dir, "z.csv")}, Network: train.NetworkOptions{NetworkSettings: train.NetworkSettings{Epochs: 1}}}
	if err := os.WriteFile(opts.Sentiment.Import, table, 0o600); err != nil {
		t.Fatal(err)
	}
	if err := train.FitReader(t.Context(), profile(rows), filepath.Join(dir, "m"), opts); err != nil {
		t.Fatal(err)
	}
	model := open(t, filepath.Join(dir, "m"))
	for z, user := range imported {
		for _, demand := range []map[string]int{nil, {"tone": 1}} {
			e := explain(t, model, seer.Request{User: user, Item: "amp1", Demand: demand})
			if e.Aspects[0].Predicted != float64(z) || int(e.Sentences[0].Sentiment) != z {
				t.Errorf("a user at %+d is predicted %v, and shown %q", z, e.Aspects[0].Predicted, texts(e))
			}
		}
	}
}
