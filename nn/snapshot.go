package nn

import "slices"

// Snapshot is a second set of values for some parameters: the best so far, or a
// running average.
type Snapshot struct {
	params []*Param
	values [][]float32
}

// NewSnapshot copies the parameters' values.
func NewSnapshot(params []*Param) *Snapshot {
	s := &Snapshot{params: params}
	for _, p := range params {
		s.values = append(s.values, slices.Clone(p.Data))
	}
	return s
}

// Approach moves the snapshot a share of the way to the parameters' values.
// Repeated, it keeps their exponential moving average; a share of 1 copies them.
func (s *Snapshot) Approach(share float32) {
	for k, p := range s.params {
		values := s.values[k][:len(p.Data)]
		for i, w := range p.Data {
			values[i] = (1-share)*values[i] + share*w
		}
	}
}

// Swap exchanges the snapshot's values with the parameters'.
func (s *Snapshot) Swap() {
	for k, p := range s.params {
		values := s.values[k][:len(p.Data)]
		for i, w := range p.Data {
			p.Data[i], values[i] = values[i], w
		}
	}
}

// State returns the snapshot's memory, as Optimiser.State does.
func (s *Snapshot) State() []any {
	state := make([]any, len(s.values))
	for k, values := range s.values {
		state[k] = values
	}
	return state
}
