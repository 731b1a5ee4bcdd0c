package seer_test

import (
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/sample"
	"github.com/seer-toolkit/seer/train"
)

// scratch holds the models that several tests share.
var scratch string

func TestMain(m *testing.M) {
	var err error
	if scratch, err = os.MkdirTemp("", "seer-test-"); err != nil {
		panic(err)
	}
	defer os.RemoveAll(scratch)
	m.Run()
}

// trained returns a function that opens the model of some reviews, training it on the first call.
func trained(name string, reviews func() io.Reader) func(testing.TB, ...seer.OpenOption) *seer.Model {
	fit := sync.OnceValue(func() error {
		return train.FitReader(context.Background(), reviews(), filepath.Join(scratch, name), train.Options{Seed: 1})
	})
	return func(tb testing.TB, options ...seer.OpenOption) *seer.Model {
		tb.Helper()
		if err := fit(); err != nil {
			tb.Fatal(err)
		}
		return open(tb, filepath.Join(scratch, name), options...)
	}
}

func open(tb testing.TB, dir string, options ...seer.OpenOption) *seer.Model {
	tb.Helper()
	model, err := seer.Open(dir, options...)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { model.Close() })
	return model
}

var sampleModel = trained("sample", sample.Reviews)

// row is a line of a profile. Its sentence has the aspect and the opinion as tokens.
type row struct {
	user, item, aspect, opinion string
	polarity                    int
	sentence                    string
}

// profile writes rows as a profile in which everything is train.
func profile(rows []row) io.Reader {
	var text strings.Builder
	w := csv.NewWriter(&text)
	_ = w.Write(strings.Split("reviewerID,asin,aspect,aspect_pos,opinion,opinion_pos,sentiment,sentence,split", ","))
	for _, r := range rows {
		place := func(word string) string { return fmt.Sprint(slices.Index(strings.Fields(r.sentence), word)) }
		_ = w.Write([]string{r.user, r.item, r.aspect, place(r.aspect), r.opinion, place(r.opinion), fmt.Sprint(r.polarity), r.sentence, "train"})
	}
	w.Flush()
	return strings.NewReader(text.String())
}

// rawReviews collects reviews as JSON Lines.
type rawReviews struct{ lines strings.Builder }

func (r *rawReviews) add(user, item, text string) {
	fmt.Fprintf(&r.lines, `{"user":%q,"item":%q,"text":%q}`+"\n", user, item, text)
}

func (r *rawReviews) reader() io.Reader { return strings.NewReader(r.lines.String()) }

func explain(tb testing.TB, model *seer.Model, request seer.Request) *seer.Explanation {
	tb.Helper()
	e, err := model.Explain(tb.Context(), request)
	if err != nil {
		tb.Fatal(err)
	}
	return e
}
