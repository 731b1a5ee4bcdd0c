package eval

import (
	"math"
	"slices"
	"testing"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/realdata"
	"github.com/seer-toolkit/seer/internal/treebuild"
)

func TestScoreLabels(t *testing.T) {
	// a has precision 1 and recall 1/2; b has 1/2 and 1; c is never guessed, and d is never true.
	got := scoreLabels([]string{"a", "a", "b", "c"}, []string{"a", "b", "b", "d"})
	if got.Accuracy != 0.5 || math.Abs(got.MacroF1-4.0/9) > 1e-12 {
		t.Errorf("got %+v", got)
	}
}

func TestQuadSpans(t *testing.T) {
	q, err := parseQuad("1,3 BATTERY#QUALITY 0 4,5", []string{"thé", "battery", "life", "is", "poor"})
	if err != nil || q.Aspect != "battery_life" || q.OpinionSpan.Of(q.Text) != "poor" || q.Polarity != -1 {
		t.Errorf("got %+v, %v", q, err)
	}
	if m := termsOf([]Quad{q}).Mentions[0]; m.Opinion != "" || m.Polarity != 0 {
		t.Errorf("the hierarchy sees more than the sentence and the term: %+v", m)
	}
}

func laptopQuads(t *testing.T, parts ...string) []Quad {
	t.Helper()
	for i, part := range parts {
		parts[i] = realdata.Path(t, "laptop/quads-"+part+".tsv")
	}
	quads, err := ReadQuads(parts...)
	if err != nil {
		t.Fatal(err)
	}
	return quads
}

func laptopHierarchy(t *testing.T, encoder *infer.Encoder) *HierarchyScores {
	t.Helper()
	outline, err := hierarchy.ReadOutline(realdata.Path(t, "laptop/outline.txt"))
	if err != nil {
		t.Fatal(err)
	}
	parents, err := ReadParents(realdata.Path(t, "laptop/parents.tsv"), outline)
	if err != nil {
		t.Fatal(err)
	}
	opts := treebuild.Options{Options: hierarchy.Options{Outline: outline}, Encoder: treebuild.NewNameEncoder(encoder)}
	s, err := Hierarchy(t.Context(), laptopQuads(t, "train", "dev", "test"), parents, opts, nil)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestLaptopHierarchyWithTheEncoder(t *testing.T) {
	encoder, err := infer.OpenEncoder("auto", infer.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if encoder == nil {
		t.Skip("no encoder is installed")
	}
	defer encoder.Close()
	s := laptopHierarchy(t, encoder)
	noList := s.Ablations[slices.IndexFunc(s.Ablations, func(m LabelMethod) bool { return m.Name == "no word list" })]
	if s.Accuracy < 0.67 || noList.Accuracy < 0.62 || s.SureShare < 0.24 || s.SurePrecision < 0.98 {
		t.Errorf("got %+v", s)
	}
}

func TestLaptopHierarchy(t *testing.T) {
	s := laptopHierarchy(t, nil)
	if s.Aspects != 299 || s.Accuracy < 0.65 || s.MacroF1 < 0.56 || s.SureShare < 0.24 || s.SurePrecision < 0.98 || math.Abs(s.Baselines[0].Accuracy-0.358) > 0.001 {
		t.Errorf("got %+v", s)
	}
}

func TestLaptopImplicit(t *testing.T) {
	s, err := Implicit(t.Context(), laptopQuads(t, "train"), laptopQuads(t, "test"), 1)
	if err != nil {
		t.Fatal(err)
	}
	if s.Quads != 169 || s.Accuracy < 0.67 || s.ConfidentShare < 0.55 || s.ConfidentPrecision < 0.79 {
		t.Errorf("got %+v", s)
	}
}
