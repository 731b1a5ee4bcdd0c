package main

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
)

func TestMixWritesDistinctReviewsOfTheSourceSentences(t *testing.T) {
	source := filepath.Join(t.TempDir(), "source.csv")
	if err := os.WriteFile(source, []byte("user,item,rating,text\na,x,5,Good tone. Nice case.\nb,x,1,It broke.\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	var out bytes.Buffer
	if err := mix(t.Context(), &out, []string{source}, 500, 1); err != nil {
		t.Fatal(err)
	}
	in, err := corpus.Load(t.Context(), []string{"-"}, corpus.Options{Stdin: &out})
	if err != nil {
		t.Fatal(err)
	}
	defer in.Close()
	if len(in.Reviews) != 500 {
		t.Errorf("%d distinct reviews, want 500", len(in.Reviews))
	}
	err = in.Texts(t.Context(), func(i int, text string) error {
		if strings.Contains(text, "broke") != (in.Reviews[i].Rating == 1) {
			t.Errorf("%q has the rating %v", text, in.Reviews[i].Rating)
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
