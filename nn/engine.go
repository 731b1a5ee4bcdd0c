package nn

import (
	"errors"
	"sync/atomic"

	"github.com/seer-toolkit/seer/internal/ort"
)

// program names a small ONNX graph that an Engine runs.
type program int

const (
	affineProgram    program = iota // a·bᵀ + c
	forwardProgram                  // a·bᵀ
	inputProgram                    // a·b
	weightProgram                   // aᵀ·b
	softmaxProgram                  // of each row of a
	transposeProgram                // aᵀ
	programCount
)

// A product is shared among threads only in pieces that repay waking one.
const (
	pieceRows       = 32
	pieceMultiplies = 1 << 20
)

// The sizes at which timesTransposed turns its product round.
const (
	fewRows      = 32
	largeWeights = 1 << 18
)

// Engine does the heavy arithmetic on a bounded number of threads. Its matrix
// products are onnxruntime's, which are vectorised for every processor.
type Engine struct {
	*crew
	programs [programCount]*ort.Session
	failure  atomic.Pointer[error]
}

// NewEngine returns an Engine of at least one thread. ort.Load must have succeeded.
func NewEngine(threads int) (*Engine, error) {
	e := &Engine{crew: newCrew(threads)}
	for k := range programCount {
		var err error
		if e.programs[k], err = k.open(); err != nil {
			return nil, errors.Join(err, e.Close())
		}
	}
	return e, nil
}

func (k program) open() (*ort.Session, error) {
	w := NewWriter("program")
	var inputs []string
	input := func(name string) string {
		inputs = append(inputs, name)
		return w.FloatInput(name, name+"_rows", name+"_cols")
	}
	var result string
	switch k {
	case affineProgram:
		result = w.Op("Gemm", Attributes{"transB": 1}, input("a"), input("b"), input("c"))
	case forwardProgram:
		result = w.Op("Gemm", Attributes{"transB": 1}, input("a"), input("b"))
	case inputProgram:
		result = w.Op("Gemm", nil, input("a"), input("b"))
	case weightProgram:
		result = w.Op("Gemm", Attributes{"transA": 1}, input("a"), input("b"))
	case transposeProgram:
		result = w.Op("Transpose", nil, input("a"))
	default:
		result = w.Op("Softmax", nil, input("a"))
	}
	w.Output("y", result, "rows", "cols")
	model, err := w.Bytes()
	if err != nil {
		return nil, err
	}
	return ort.NewSession(model, inputs, []string{"y"}, 1)
}

// Close frees the Engine's sessions.
func (e *Engine) Close() (err error) {
	for _, session := range e.programs {
		if session != nil {
			err = errors.Join(err, session.Close())
		}
	}
	return err
}

// Err returns the first failure of a program. No result since then is of use.
func (e *Engine) Err() error {
	if err := e.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// run fills y with a program's result.
func (e *Engine) run(k program, y Matrix, operands ...Matrix) {
	view := func(m Matrix) ort.Tensor { return ort.Floats(m.Data, int64(m.Rows), int64(m.Cols)) }
	inputs := make([]ort.Tensor, len(operands))
	for i, m := range operands {
		if len(m.Data) == 0 { // an empty sum
			clear(y.Data)
			return
		}
		inputs[i] = view(m)
	}
	if err := e.programs[k].Run(inputs, view(y)); err != nil {
		e.failure.CompareAndSwap(nil, &err)
	}
}

// product is run for a product whose row i depends on row i of a alone, which
// lets the idle threads take some rows each.
func (e *Engine) product(k program, y, a Matrix, others ...Matrix) {
	pieces := max(1, min(1+e.idle(), y.Rows/pieceRows, len(y.Data)*a.Cols/pieceMultiplies))
	e.each(pieces, func(i int) {
		first := i * y.Rows / pieces
		count := (i+1)*y.Rows/pieces - first
		e.run(k, y.slice(first, count), append([]Matrix{a.slice(first, count)}, others...)...)
	})
}

// timesTransposed sets y to x·wᵀ. onnxruntime copies the right operand of a product
// before it starts, and for a few rows of x the copy of w would take a quarter of
// the time. Then it is faster to compute w·xᵀ into scratch, and transpose that.
func (e *Engine) timesTransposed(y, x, w Matrix, scratch *Matrix) {
	if x.Rows > fewRows || len(w.Data) < largeWeights {
		e.run(forwardProgram, y, x, w)
		return
	}
	scratch.resize(y.Cols, y.Rows)
	e.run(forwardProgram, *scratch, w, x)
	e.run(transposeProgram, y, *scratch)
}

// Affine sets y to x·wᵀ with the one row of bias added to each row.
func (e *Engine) Affine(y *Matrix, x, w, bias Matrix) {
	y.resize(x.Rows, w.Rows)
	e.product(affineProgram, *y, x, w, bias)
}

// affineBackward turns dy, the gradient of Affine's result, into those of its operands.
func (e *Engine) affineBackward(dx *Matrix, dw, dBias, dy, x, w Matrix) {
	dx.resize(x.Rows, x.Cols)
	e.each(2, func(task int) {
		if task == 0 {
			e.run(weightProgram, dw, dy, x)
			return
		}
		e.product(inputProgram, *dx, dy, w)
		dy.sumRows(dBias.Data)
	})
}
