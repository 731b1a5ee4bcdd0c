package metrics

import (
	"encoding/json"
	"math"
	"os"
	"slices"
	"testing"

	"github.com/seer-toolkit/seer/internal/realdata"
)

func TestWordsKeepsOnlyASCIIRuns(t *testing.T) {
	got, want := Words("It's 2.5x LOUDER, café_bar!"), []string{"it", "s", "2", "5x", "louder", "caf", "bar"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestRougeByHand(t *testing.T) {
	for _, c := range []struct {
		candidate, reference string
		want                 [3]float64
	}{
		{"the zip is strong", "the zip is strong", [3]float64{1, 1, 1}},
		{"strong is the zip", "the zip is strong", [3]float64{1, 1.0 / 3, 0.5}},
		{"zip zip zip", "one zip", [3]float64{0.4, 0, 0.4}},
		{"", "one zip", [3]float64{}},
		{"?", "", [3]float64{}},
	} {
		if got := rouges(c.candidate, c.reference); !closeTo(got, c.want) {
			t.Errorf("%q against %q: got %v, want %v", c.candidate, c.reference, got, c.want)
		}
	}
}

func rouges(candidate, reference string) [3]float64 {
	c, r := Words(candidate), Words(reference)
	return [3]float64{RougeN(c, r, 1), RougeN(c, r, 2), RougeL(c, r)}
}

func closeTo(got, want [3]float64) bool {
	return slices.EqualFunc(got[:], want[:], func(a, b float64) bool { return math.Abs(a-b) < 1e-8 })
}

func TestRougeEqualsRougeScore(t *testing.T) {
	file, err := os.Open(realdata.Path(t, "rouge/pairs.jsonl"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	pairs := 0
	for decoder := json.NewDecoder(file); decoder.More(); pairs++ {
		var p struct {
			Candidate, Reference   string
			Rouge1, Rouge2, RougeL float64
		}
		if err := decoder.Decode(&p); err != nil {
			t.Fatal(err)
		}
		if got := rouges(p.Candidate, p.Reference); !closeTo(got, [3]float64{p.Rouge1, p.Rouge2, p.RougeL}) {
			t.Errorf("pair %d: got %v, want %+v", pairs, got, p)
		}
	}
	if pairs == 0 {
		t.Error("the file has no pair")
	}
}

func TestBLEUPoolsCountsAndPenalisesBrevity(t *testing.T) {
	count := func(candidate, reference string) BLEUCounts { return CountBLEU(Words(candidate), Words(reference)) }
	same, partly := count("a b c d e", "a b c d e"), count("a b x a", "a b c d e f")
	for _, c := range []struct {
		name  string
		texts []BLEUCounts
		want  float64
	}{
		{"identical", []BLEUCounts{same}, 1},
		{"no shared 4-gram", []BLEUCounts{partly}, 0},
		{"pooled", []BLEUCounts{same, partly}, math.Pow(7.0/9*5/7*3/5*2/3, 0.25) * math.Exp(1-11.0/9)},
		{"an empty text", []BLEUCounts{same, count("", "a b c d e")}, math.Exp(-1)},
		{"too long", []BLEUCounts{count("a b c d x", "a b c d")}, math.Pow(4.0/5*3/4*2/3*1/2, 0.25)},
		{"nothing", nil, 0},
	} {
		if got := BLEU(c.texts); math.Abs(got-c.want) > 1e-12 {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}
