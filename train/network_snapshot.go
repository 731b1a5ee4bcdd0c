package train

import (
	"slices"

	"github.com/viterin/vek/vek32"

	"github.com/seer-toolkit/seer/internal/kernel"
	"github.com/seer-toolkit/seer/nn"
)

// snapshot is a second set of values for some parameters: the best so far, or a
// running average.
type snapshot struct {
	params []*nn.Param
	values [][]float32
}

// newSnapshot copies the parameters' values.
func newSnapshot(params []*nn.Param) *snapshot {
	s := &snapshot{params: params}
	for _, p := range params {
		s.values = append(s.values, slices.Clone(p.Data))
	}
	return s
}

// moveTowards moves the snapshot a share of the way to the parameters' values.
// Repeated, it keeps their exponential moving average; a share of 1 copies them.
func (s *snapshot) moveTowards(share float32) {
	for k, p := range s.params {
		vek32.MulNumber_Inplace(s.values[k], 1-share)
		kernel.AddScaled(s.values[k], p.Data, share)
	}
}

// swap exchanges the snapshot's values with the parameters'.
func (s *snapshot) swap() {
	for k, p := range s.params {
		values := s.values[k][:len(p.Data)]
		for i, w := range p.Data {
			p.Data[i], values[i] = values[i], w
		}
	}
}
