package models

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/realdata"
)

func TestNetworkGradientAgainstFiniteDifferences(t *testing.T) {
	rng, n, gradient := rand.New(rand.NewPCG(1, 0)), new(network), new(network)
	batch, units, slopes, results := make([]float32, 4*rowLength), make([]float32, 4*hidden), []float32{1, -2, 0.5, 3}, make([]float32, 4)
	for k := range n.weights {
		n.weights[k] = float32(rng.NormFloat64())
	}
	for k := range 4 * allFeatures {
		batch[k/allFeatures*rowLength+k%allFeatures] = float32(rng.NormFloat64())
	}
	loss := func() float64 {
		n.forward(results, units, batch)
		return exactDot(slopes, results)
	}
	loss()
	n.backward(gradient, slopes, units, batch)
	for k := 0; k < len(n.weights); k += 7 {
		const step = 1.0 / 256
		n.weights[k] += step
		up := loss()
		n.weights[k] -= 2 * step
		down := loss()
		n.weights[k] += step
		if want := (up - down) / (2 * step); math.Abs(float64(gradient.weights[k])-want) > 0.02 {
			t.Errorf("weight %d has the gradient %v, want %v", k, gradient.weights[k], want)
		}
	}
}

func TestTheNetworkRaisesTheAUC(t *testing.T) {
	music, err := corpus.Load(t.Context(), []string{realdata.Path(t, "music/profile.csv.gz")}, corpus.Options{})
	if err != nil {
		t.Fatal(err)
	}
	defer music.Close()
	for name, c := range map[string]struct {
		*corpus.Corpus
		auc, gain float64
	}{"toys": {toysWithSplit(t), 0.69, 0.0015}, "music": {&music.Corpus, 0.685, 0.006}} {
		d := newDataset(sourceOf(c.Corpus).only(corpus.Train), nil)
		m, err := fitCalibrated(t.Context(), newCategory(Calibrated, d), d, 1, 1)
		if err != nil {
			t.Fatal(err)
		}
		m.fitBlendWeight(d, d.index(sourceOf(c.Corpus).only(corpus.Validation)))
		test := d.index(sourceOf(c.Corpus).only(corpus.Test))
		with := validate(m, d, test).AUC
		m.blendWeight = 0
		without := validate(m, d, test).AUC
		if t.Logf("%s: test AUC %.4f with the network, %.4f without", name, with, without); with < c.auc || with-without < c.gain {
			t.Errorf("want %v, and a gain of %v", c.auc, c.gain)
		}
	}
}
