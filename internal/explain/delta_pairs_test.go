package explain

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/selection/tfidf"
)

// missingWords is an asymmetric δ: the share of the second text's words that the first lacks.
func missingWords(s, t string) (share float64) {
	for word := range strings.FieldsSeq(t) {
		share += count(!slices.Contains(strings.Fields(s), word))
	}
	return share / float64(len(strings.Fields(t)))
}

// deltaOfTexts returns δ by missingWords, and how many pairs that compared. A text with "bad" is a complaint.
func deltaOfTexts(t *testing.T, texts []string, landmarks int) (d *delta, compared int) {
	_, vectors := tfidf.Fit(texts)
	sentences := make([]*sentence, len(texts))
	for i, text := range texts {
		m := corpus.Mention{Polarity: int8(1 - 2*strings.Count(text, "bad"))}
		sentences[i] = &sentence{text: text, vector: vectors[i], mentions: []*mention{{Mention: m}}}
	}
	d, err := deltaByLandmarks(func(texts []string, pairs [][2]int) (deltas [][2]float64, _ error) {
		for _, p := range pairs {
			deltas = append(deltas, [2]float64{missingWords(texts[p[0]], texts[p[1]]), missingWords(texts[p[1]], texts[p[0]])})
		}
		compared += len(pairs)
		return deltas, nil
	}, sentences, landmarks)
	if err != nil {
		t.Fatal(err)
	}
	return d, compared
}

func TestAPairModelsDeltaKeepsItsDirection(t *testing.T) {
	texts := []string{"warm tone and good price", "warm tone", "bad tone", "warm tone", "tone"}
	d, _ := deltaOfTexts(t, texts, len(texts))
	const edit = "warm rich tone"
	edited, err := d.from(t.Context(), edit)
	if err != nil {
		t.Fatal(err)
	}
	for u := range texts {
		for s := range texts {
			if got, want := d.Row(s)[u], missingWords(texts[s], texts[u]); math.Abs(got-want) > 1e-12 {
				t.Errorf("δ(%q, %q) = %v, want %v", texts[s], texts[u], got, want)
			}
		}
		if want := missingWords(edit, texts[u]); edited[u] != want {
			t.Errorf("δ from the edit to %q = %v, want %v", texts[u], edited[u], want)
		}
	}
}

func TestAPairModelsCostIsBounded(t *testing.T) {
	var texts []string
	for i := range 2000 {
		texts = append(texts, fmt.Sprintf("%s tone%d word%d", []string{"good", "good", "bad"}[i%3], i%7, i))
	}
	d, compared := deltaOfTexts(t, texts, landmarksFor(1))
	if d.Len() != len(texts) || compared != maxLandmarks*(maxLandmarks-1)/2 {
		t.Errorf("δ of %d sentences took %d pairs", d.Len(), compared)
	}
	for u, got := range d.Row(2) {
		if got == 0 && !strings.Contains(texts[u], "bad") {
			t.Fatalf("%q stands in for %q", texts[2], texts[u])
		}
	}
	for pools := 1; pools <= MaxDemand; pools++ {
		if n := landmarksFor(pools); n < 4 || pools*n*(n-1)/2 > maxRequestPairs {
			t.Fatalf("%d pools have %d landmarks each", pools, n)
		}
	}
}
