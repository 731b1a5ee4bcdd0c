package mter

import (
	"math"
	"math/rand/v2"
	"testing"
)

func smallData() Data {
	rng := rand.New(rand.NewPCG(1, 0))
	d := Data{Users: 5, Items: 6, Aspects: 3, Opinions: 4}
	for k := range int32(20) {
		u, i, a, o := k%5, k%6, rng.Int32N(3), rng.Int32N(4)
		d.Sentiment = append(d.Sentiment, Cell{u, a, i, 1 + 4*rng.Float32()}, Cell{u, 3, i, float32(1 + rng.IntN(5))})
		d.UserPraise = append(d.UserPraise, Cell{o, a, u, 1 + 4*rng.Float32()})
		d.ItemPraise = append(d.ItemPraise, Cell{o, a, i, 1 + 4*rng.Float32()})
	}
	return d
}

// plain is a Tucker product as a triple sum.
func (t *tensor) plain(outer, aspect, inner int32) (sum float64) {
	for p, x := range t.outer.table.rows[outer].value[:t.outer.table.rank] {
		for q, a := range t.aspect.table.rows[aspect].value[:AspectRank] {
			for l, y := range t.inner.table.rows[inner].value[:t.inner.table.rank] {
				sum += float64(t.core[p*slab+q*width+l]) * float64(x) * float64(a) * float64(y)
			}
		}
	}
	return sum
}

// plainLoss is the loss on a sample, with each pair's order taken from d.
func (t *Trainer) plainLoss(d Data, s *sample) (loss float64) {
	for k, x := range t.tensors {
		for _, e := range s.cells[k] {
			miss := x.plain(e.Outer, e.Aspect, e.Inner) - float64(e.Value)
			loss += miss * miss
		}
	}
	var rating, score [5][6]float64
	for _, c := range d.Sentiment {
		if int(c.Aspect) == d.Aspects {
			rating[c.Outer][c.Inner] = float64(c.Value)
		}
	}
	for k := range int32(30) {
		score[k/6][k%6] = t.tensors[0].plain(k/6, int32(d.Aspects), k%6)
	}
	for k, u := range s.users {
		i, j := s.rated[k], s.others[k]
		if order := max(-1, min(1, rating[u][i]-rating[u][j])); order != 0 {
			loss += pairWeight * math.Log1p(math.Exp(-gapScale*order*(score[u][i]-score[u][j])))
		}
	}
	return loss
}

func TestGradientsAgainstFiniteDifferences(t *testing.T) {
	d := smallData()
	trainer := New(d, 1)
	for range 3 {
		trainer.Step()
	}
	s := trainer.sampler.next()
	trainer.differentiate(s)
	check := func(name string, x *float32, got float32) {
		const step = 1.0 / 1024
		was := *x
		*x = was + step
		up := trainer.plainLoss(d, s)
		*x = was - step
		down := trainer.plainLoss(d, s)
		*x = was
		if want := (up - down) / (2 * step); !(math.Abs(float64(got)-want) < 1e-2+1e-3*math.Abs(want)) {
			t.Errorf("the gradient of %s is %v, want %v", name, got, want)
		}
	}
	for name, table := range map[string]*table{"a user": trainer.users, "an item": trainer.items, "an aspect": trainer.aspects, "an opinion": trainer.opinions} {
		if table.sum(); len(table.touched) != len(table.rows) {
			t.Errorf("%s was never sampled", name)
		}
		for slot, row := range table.touched {
			for _, k := range []int{0, 5, table.rank - 1} {
				check(name, &table.rows[row].value[k], at(table.sums, slot)[k])
			}
		}
	}
	for _, x := range trainer.tensors {
		for k := 0; k < x.outer.table.rank*slab; k += 97 {
			check("a core", &x.core[k], x.grad[k])
		}
	}
}

func TestCoreIsInTheOrderOfItsAxes(t *testing.T) {
	trainer := New(smallData(), 1)
	trainer.Step()
	var got float64
	for k, g := range trainer.Core() {
		got += float64(g * trainer.User(1)[k/AspectRank/ItemRank] * trainer.Item(2)[k/AspectRank%ItemRank] * trainer.Aspect(0)[k%AspectRank])
	}
	if want := trainer.tensors[0].plain(1, 0, 2); math.Abs(got-want) > 1e-4 {
		t.Errorf("the exported factors give %v, want %v", got, want)
	}
}
