package proscons

import (
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"
)

// The dual's value equals the primal's only at the optimum.
func TestSVMClosesTheDualityGap(t *testing.T) {
	const dimensions, nu = 30, 0.3
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		points, total := make([]point, 80), 0.0
		for i := range points {
			at := random.Perm(3 + random.IntN(dimensions-2))[:1+random.IntN(3)]
			points[i] = point{at, 1 / math.Sqrt(float64(len(at))), 1 + random.IntN(20)}
			total += float64(points[i].count)
		}
		w, rho, err := oneClassSVM(t.Context(), points, dimensions, nu)
		if err != nil {
			t.Fatal(err)
		}
		half := floats.Dot(w, w) / 2
		primal, outside := half-nu*total*rho, 0.0
		for _, p := range points {
			if short := rho - p.dot(w); short > 0 {
				primal, outside = primal+float64(p.count)*short, outside+float64(p.count)
			}
		}
		if gap := (primal + half) / half; math.Abs(gap) > 5*tolerance || outside > nu*total {
			t.Errorf("seed %d: gap %g, with %g of %g outside", seed, gap, outside, total)
		}
	}
}

func fit(t *testing.T, text string) (*Classifier, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "pros.txt")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return Fit(t.Context(), []string{path}, nil)
}

func TestReject(t *testing.T) {
	c, err := fit(t, strings.Repeat("<Pros>Good battery life, a sharp screen</Pros>\r\nweak batteries, high price\n", 20)+"my uncle likes it\n")
	if err != nil {
		t.Fatal(err)
	}
	rejected, dropped, err := c.Reject(map[string]int{"screens": 1, "uncle": 2, "battery_life": 1, "day": 1, "price": 1})
	if err != nil || dropped != (Dropped{Aspects: 2, Mentions: 3}) || len(rejected) != 2 || !rejected["uncle"] || !rejected["day"] {
		t.Errorf("dropped %+v, which are %v: %v", dropped, rejected, err)
	}
	if rejected, _, err := c.Reject(map[string]int{"crust": 1, "sauce": 1, "cheese": 1, "waiter": 1, "price": 1}); err == nil || rejected != nil {
		t.Errorf("of the aspects of another product, %v were rejected: %v", rejected, err)
	}
}

func TestFileWithNoNouns(t *testing.T) {
	if _, err := fit(t, "very good\n\n"); err == nil || !strings.Contains(err.Error(), "pros.txt has no noun phrase") {
		t.Errorf("got %v", err)
	}
}
