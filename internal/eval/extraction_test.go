package eval

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/labels"
	"github.com/seer-toolkit/seer/internal/realdata"
)

func labelledFile(t *testing.T, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "labels.txt")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func scoreTripletFile(t *testing.T, path string, opts extract.Options) ExtractionScores {
	t.Helper()
	sentences, err := labels.ReadASTE(path)
	if err != nil {
		t.Fatal(err)
	}
	scores, err := Extraction(t.Context(), sentences, opts)
	if err != nil {
		t.Fatal(err)
	}
	return scores
}

func TestExtractionScores(t *testing.T) {
	// Of five labels, the extractor has two right, one with another polarity, one
	// with another span, and one not at all.
	s := scoreTripletFile(t, labelledFile(t, strings.Join([]string{
		"Hello . The lid hinge is flimsy .####[([3, 4], [6], 'NEG')]",
		"The spout is n't very good .####[([1], [2, 3, 4, 5], 'NEG')]",
		"",
		"The handle is fine .####[([1], [3], 'NEU')]",
		"The base is very stable .####[([1], [3, 4], 'POS')]",
		"The cord is purple .####[([1], [3], 'NEU')]",
	}, "\r\n")), extract.Options{})
	got := []float64{s.TripletPrecision, s.TripletRecall, s.TripletF1, s.PairPrecision, s.PairRecall, s.PairF1}
	for i, want := range []float64{2. / 4, 2. / 5, 4. / 9, 3. / 4, 3. / 5, 6. / 9} {
		if math.Abs(got[i]-want) > 1e-12 {
			t.Fatalf("got %+v", s)
		}
	}
}

func TestAspectScores(t *testing.T) {
	sentences, err := ReadAspectSentences(labelledFile(t, `* a header, with ## in it
[t]a great title
lids[+2],size[-1][u]##the lid is great .
##the spout is great .
lid[-1], cord[-1]##the cord is flimsy , and i lost the lid .
`))
	if err != nil {
		t.Fatal(err)
	}
	got, err := AspectExtraction(t.Context(), sentences, extract.Options{})
	if want := (AspectScores{2. / 3, 2. / 3, 2. / 3, 1, 3}); err != nil || got != want {
		t.Errorf("got %+v, %v; want %+v", got, err, want)
	}
}

func TestExtractionOnRealSentences(t *testing.T) {
	for file, floor := range map[string]float64{"aste/14lap_test.txt": 0.51, "aste/14res_test.txt": 0.62} {
		if s := scoreTripletFile(t, realdata.Path(t, file), extract.Options{}); s.TripletF1 < floor {
			t.Errorf("%s: %+v, want a triplet F1 of %v", file, s, floor)
		}
	}
}

func TestSlowTheTaggerOnRealSentences(t *testing.T) {
	dev, train := realdata.Path(t, "aste/14lap_dev.txt"), realdata.Path(t, "aste/14lap_train.txt")
	encoder, err := infer.OpenEncoder("auto", infer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if encoder == nil {
		t.Skip("needs the default encoder, which `seer setup` installs where it can reach the hub")
	}
	defer encoder.Close()
	if s := scoreTripletFile(t, dev, extract.Options{Encoder: encoder}); s.TripletF1 < 0.495 {
		t.Errorf("with no labels: %+v", s)
	}
	labelled, err := extract.ReadLabels(train)
	if err != nil {
		t.Fatal(err)
	}
	if s := scoreTripletFile(t, dev, extract.Options{Encoder: encoder, Labels: labelled}); s.TripletF1 < 0.56 {
		t.Errorf("with labels: %+v", s)
	}
}
