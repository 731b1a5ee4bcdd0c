package tfidf

import (
	"bytes"
	"encoding/json"
	"math"
	"os"
	"os/exec"
	"slices"
	"testing"
	"unicode"
)

func TestWeights(t *testing.T) {
	m, vectors := Fit([]string{"Warm, warm tone!", "a tone", "I ?"})
	warm, tone := 2*(math.Log(4.0/2)+1), math.Log(4.0/3)+1
	if got, want := Cosine(vectors[0], vectors[1]), tone/math.Hypot(warm, tone); math.Abs(got-want) > 1e-12 {
		t.Errorf("cosine %v, want %v", got, want)
	}
	if got := Cosine(vectors[2], vectors[2]); got != 0 {
		t.Errorf("a text with no term has cosine %v", got)
	}
	if got := m.Vector("an unseen TONE"); !slices.Equal(got, vectors[1]) {
		t.Errorf("unseen words changed the vector to %v", got)
	}
	if got, want := Cosine(m.VectorAsAdded("unseen tone"), vectors[1]), tone/math.Hypot(math.Log(5.0/2)+1, tone); math.Abs(got-want) > 1e-12 {
		t.Errorf("with an unseen word the cosine is %v, want %v", got, want)
	}
}

func TestTerms(t *testing.T) {
	got := slices.Collect(terms("It's a 3.50 é_x ½½ ΟΔΟΣ İzmir cafe\u0301s 音質"))
	if want := []string{"it", "50", "é_x", "½½", "οδος", "zmir", "cafe", "音質"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

const sklearn = `
import json, sys, unicodedata
from sklearn.feature_extraction.text import TfidfVectorizer
fit, other, probes = json.load(sys.stdin.buffer)
v = TfidfVectorizer().fit(fit)
x, analyse = v.transform(fit + other), v.build_analyzer()
terms = [analyse(p) if unicodedata.category(p[0]) != "Cn" else None for p in probes]
json.dump({"cosines": (x @ x.T).toarray().tolist(), "terms": terms}, sys.stdout)
`

func TestAgainstScikitLearn(t *testing.T) {
	python := os.Getenv("SEER_PYTHON")
	if python == "" {
		t.Skip("needs SEER_PYTHON to name a Python with scikit-learn")
	}
	fit := []string{
		"The tone is warm, warm and clear.", "the clamp's tone isn't WARM", "a", "", "3.50 for 10_pack x2",
		"Größe STRASSE Straße ΟΔΟΣ οδος Σ ΑΣ.Α İstanbul istanbul", "音質 很好 音質 हिन्दी café cafe\u0301 ½½ 🙂🙂 tone",
	}
	other := []string{"the tone is brand new", "nothing known", "STRAßE tone Οδος"}
	var probes []string // every assigned character, alone and inside a word
	for r := range rune(unicode.MaxRune) {
		if unicode.In(r, unicode.L, unicode.M, unicode.N, unicode.P, unicode.S, unicode.Z, unicode.Cc, unicode.Cf) {
			probes = append(probes, string([]rune{r, ' ', 'a', r, 'b', r}))
		}
	}
	input, err := json.Marshal([][]string{fit, other, probes})
	if err != nil {
		t.Fatal(err)
	}
	command := exec.CommandContext(t.Context(), python, "-c", sklearn)
	command.Stdin, command.Stderr = bytes.NewReader(input), os.Stderr
	output, err := command.Output()
	if err != nil {
		t.Fatal(err)
	}
	var want struct {
		Cosines [][]float64
		Terms   [][]string
	}
	if err := json.Unmarshal(output, &want); err != nil {
		t.Fatal(err)
	}
	m, vectors := Fit(fit)
	for _, text := range other {
		vectors = append(vectors, m.Vector(text))
	}
	for i, a := range vectors {
		for j, b := range vectors {
			if got := Cosine(a, b); math.Abs(got-want.Cosines[i][j]) > 1e-12 {
				t.Errorf("texts %d and %d have cosine %v, want %v", i, j, got, want.Cosines[i][j])
			}
		}
	}
	for i, probe := range probes {
		if got := slices.Collect(terms(probe)); want.Terms[i] != nil && !slices.Equal(got, want.Terms[i]) {
			t.Errorf("%+q has terms %+q, want %+q", probe, got, want.Terms[i])
		}
	}
}
