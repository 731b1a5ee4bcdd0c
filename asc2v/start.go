package asc2v

import (
	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/onnx"
	"github.com/seer-toolkit/seer/nn"
)

// startToken is L₃. Its input is zero but for z at the aspect's place, so it is a
// sum of rows of a table. Each aspect has two, a base and a slope, and those of
// the Unknown aspect are shared by all:
//
//	Paper:  base(Unknown) + z·slope(a)
//	Fast:   base(Unknown) + base(a) + z·slope(Unknown)
//
// The table starts at zero, so what training never used has no effect.
type startToken struct {
	recipe  Recipe
	aspects int
	table   *nn.Param
	bag     *nn.Bag
}

func newStartToken(shape Shape, aspects int) *startToken {
	table := nn.NewTable("start", 2*aspects+1, shape.Embedding, 0, nil)
	return &startToken{shape.Recipe, aspects, table, &nn.Bag{Table: table}}
}

func (s *startToken) slopeRow(aspect int32) int32 { return int32(s.aspects) + aspect }

func (s *startToken) incidentalRow() int32 { return int32(2 * s.aspects) }

// add makes row i of the bag the token before its tanh.
func (s *startToken) add(i int, aspect int32, z float32, incidental bool) {
	s.bag.Add(i, encode.Unknown, 1)
	if incidental {
		s.bag.Add(i, s.incidentalRow(), 1)
	}
	switch known := aspect != encode.Unknown; {
	case s.recipe == Fast:
		s.bag.Add(i, s.slopeRow(encode.Unknown), z)
		if known {
			s.bag.Add(i, aspect, 1)
		}
	case known:
		s.bag.Add(i, s.slopeRow(aspect), z)
	}
}

// The names in the ONNX file of the two tables whose row a makes aspect a's
// token, tanh(base + z·slope). The shared rows are added into them.
const (
	basesName  = "aspect_bases"
	slopesName = "aspect_slopes"
)

func (s *startToken) export(w *onnx.Writer, aspects, z string) string {
	bases, slopes := &nn.Bag{Table: s.table}, &nn.Bag{Table: s.table}
	for a := range int32(s.aspects) {
		bases.Add(int(a), encode.Unknown, 1)
		slopes.Add(int(a), s.slopeRow(encode.Unknown), 1)
		if a != encode.Unknown {
			bases.Add(int(a), a, 1)
			slopes.Add(int(a), s.slopeRow(a), 1)
		}
	}
	base := w.Op("Gather", nil, w.Floats(basesName, bases.Sums().Data, s.aspects, s.table.Cols), aspects)
	slope := w.Op("Gather", nil, w.Floats(slopesName, slopes.Sums().Data, s.aspects, s.table.Cols), aspects)
	return w.Op("Tanh", nil, w.Op("Add", nil, base, w.Op("Mul", nil, slope, w.Op("Unsqueeze", nil, z, w.Axis(1)))))
}
