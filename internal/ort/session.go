package ort

import (
	"errors"
	"fmt"
	"sync"

	onnxruntime "github.com/yalue/onnxruntime_go"
)

// Tensor is a view of Go memory that a session reads or fills, in row-major
// order. One of Floats and Ints is set.
type Tensor struct {
	Shape  []int64
	Floats []float32
	Ints   []int32
}

// Floats returns data as a tensor of the given shape.
func Floats(data []float32, shape ...int64) Tensor { return Tensor{Shape: shape, Floats: data} }

// Ints returns data as a tensor of the given shape.
func Ints(data []int32, shape ...int64) Tensor { return Tensor{Shape: shape, Ints: data} }

func (t Tensor) value() (onnxruntime.Value, error) {
	if t.Ints != nil {
		return onnxruntime.NewTensor(t.Shape, t.Ints)
	}
	return onnxruntime.NewTensor(t.Shape, t.Floats)
}

// Session runs one ONNX model. Concurrent runs are safe.
type Session struct {
	mu      sync.RWMutex // keeps Close from freeing a session that is running
	session *onnxruntime.DynamicAdvancedSession
}

// NewSession prepares a model for runs that feed the named inputs and fetch the
// named outputs, on the caller's thread and threads − 1 of the session's own. Load
// must have succeeded. Only Close frees the session.
func NewSession(model []byte, inputs, outputs []string, threads int) (*Session, error) {
	options, err := onnxruntime.NewSessionOptions()
	if err != nil {
		return nil, err
	}
	defer options.Destroy() //nolint:errcheck // it fails only when called twice
	// A memory pattern is kept for every shape seen, and shapes here keep changing.
	if err := errors.Join(options.SetIntraOpNumThreads(threads), options.SetMemPattern(false)); err != nil {
		return nil, err
	}
	session, err := onnxruntime.NewDynamicAdvancedSessionWithONNXData(model, inputs, outputs, options)
	if err != nil {
		return nil, fmt.Errorf("onnxruntime refuses the model: %w", err)
	}
	return &Session{session: session}, nil
}

// Run reads inputs and fills outputs, whose shapes must be what the model gives.
func (s *Session) Run(inputs []Tensor, outputs ...Tensor) (err error) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	if s.session == nil {
		return errors.New("the onnxruntime session is closed")
	}
	values := make([]onnxruntime.Value, 0, len(inputs)+len(outputs))
	defer func() {
		for _, value := range values {
			err = errors.Join(err, value.Destroy())
		}
	}()
	for _, tensors := range [...][]Tensor{inputs, outputs} {
		for _, tensor := range tensors {
			value, err := tensor.value()
			if err != nil {
				return err
			}
			values = append(values, value)
		}
	}
	return s.session.Run(values[:len(inputs)], values[len(inputs):])
}

// Close waits for the runs in progress and frees the session. It may be called twice.
func (s *Session) Close() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.session == nil {
		return nil
	}
	session := s.session
	s.session = nil
	return session.Destroy()
}
