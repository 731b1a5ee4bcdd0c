package nn

import (
	"errors"
	"sync/atomic"

	"github.com/seer-toolkit/seer/internal/onnx"
	"github.com/seer-toolkit/seer/internal/ort"
	"github.com/seer-toolkit/seer/internal/parallel"
)

// operator names a small ONNX graph that an engine runs.
type operator int

const (
	affineOperator    operator = iota // a·bᵀ + c
	forwardOperator                   // a·bᵀ
	inputOperator                     // a·b
	weightOperator                    // aᵀ·b
	softmaxOperator                   // of each row of a
	transposeOperator                 // aᵀ
	operatorCount
)

var operators = [operatorCount]struct {
	name       string
	attributes onnx.Attributes
	operands   int
}{
	affineOperator:    {"Gemm", onnx.Attributes{"transB": 1}, 3},
	forwardOperator:   {"Gemm", onnx.Attributes{"transB": 1}, 2},
	inputOperator:     {"Gemm", nil, 2},
	weightOperator:    {"Gemm", onnx.Attributes{"transA": 1}, 2},
	softmaxOperator:   {"Softmax", nil, 1},
	transposeOperator: {"Transpose", nil, 1},
}

// A product is split among threads only into pieces of at least this size, since
// smaller ones take less time than handing them over.
const (
	pieceRows       = 32
	pieceMultiplies = 1 << 20
)

// With at most fewRows rows and at least largeWeights weights, timesTransposed
// swaps its operands.
const (
	fewRows      = 32
	largeWeights = 1 << 18
)

// engine does the heavy arithmetic on a bounded number of threads. Its matrix
// products are onnxruntime's, which are vectorised for every processor.
type engine struct {
	pool     *parallel.Pool
	sessions [operatorCount]*ort.Session
	failure  atomic.Pointer[error]
}

// newEngine returns an engine of at least one thread.
func newEngine(threads int) (*engine, error) {
	if _, err := ort.Load(""); err != nil {
		return nil, err
	}
	e := &engine{pool: parallel.NewPool(threads)}
	for k := range operatorCount {
		var err error
		if e.sessions[k], err = k.open(); err != nil {
			return nil, errors.Join(err, e.close())
		}
	}
	return e, nil
}

func (k operator) open() (*ort.Session, error) {
	w, inputs := onnx.NewWriter("operator"), []string{"a", "b", "c"}[:operators[k].operands]
	for _, name := range inputs {
		w.FloatInput(name, name+"_rows", name+"_cols")
	}
	result := w.Op(operators[k].name, operators[k].attributes, inputs...)
	w.Output("y", result, "rows", "cols")
	model, err := w.Bytes()
	if err != nil {
		return nil, err
	}
	return ort.NewSession(model, inputs, []string{"y"}, 1)
}

// close frees the engine's sessions.
func (e *engine) close() (err error) {
	for _, session := range e.sessions {
		if session != nil {
			err = errors.Join(err, session.Close())
		}
	}
	return err
}

// err returns the first failure of an operator, after which every result is invalid.
func (e *engine) err() error {
	if err := e.failure.Load(); err != nil {
		return *err
	}
	return nil
}

// run fills y with an operator's result.
func (e *engine) run(k operator, y Matrix, operands ...Matrix) {
	view := func(m Matrix) ort.Tensor { return ort.Floats(m.Data, int64(m.Rows), int64(m.Cols)) }
	inputs := make([]ort.Tensor, len(operands))
	for i, m := range operands {
		if len(m.Data) == 0 { // an empty sum
			clear(y.Data)
			return
		}
		inputs[i] = view(m)
	}
	if err := e.sessions[k].Run(inputs, view(y)); err != nil {
		e.failure.CompareAndSwap(nil, &err)
	}
}

// product calls run for a product whose row i depends only on row i of a, and
// splits the rows among the idle threads.
func (e *engine) product(k operator, y, a Matrix, others ...Matrix) {
	pieces := max(1, min(1+e.pool.Idle(), y.Rows/pieceRows, len(y.Data)*a.Cols/pieceMultiplies))
	e.pool.For(pieces, func(i int) {
		first := i * y.Rows / pieces
		count := (i+1)*y.Rows/pieces - first
		e.run(k, y.slice(first, count), append([]Matrix{a.slice(first, count)}, others...)...)
	})
}

// timesTransposed sets y to x·wᵀ. onnxruntime copies the right operand of a product
// before it starts, and for a few rows of x the copy of w would take a quarter of
// the time. Then it is faster to compute w·xᵀ into scratch, and transpose that.
func (e *engine) timesTransposed(y, x, w Matrix, scratch *Matrix) {
	if x.Rows > fewRows || len(w.Data) < largeWeights {
		e.run(forwardOperator, y, x, w)
		return
	}
	scratch.resize(y.Cols, y.Rows)
	e.run(forwardOperator, *scratch, w, x)
	e.run(transposeOperator, y, *scratch)
}

// affine sets y to x·wᵀ with the one row of bias added to each row.
func (e *engine) affine(y *Matrix, x, w, bias Matrix) {
	y.resize(x.Rows, w.Rows)
	e.product(affineOperator, *y, x, w, bias)
}

// affineBackward turns dy, the gradient of affine's result, into those of its operands.
func (e *engine) affineBackward(dx *Matrix, dw, dBias, dy, x, w Matrix) {
	dx.resize(x.Rows, x.Cols)
	e.pool.For(2, func(task int) {
		if task == 0 {
			e.run(weightOperator, dw, dy, x)
			return
		}
		e.product(inputOperator, *dx, dy, w)
		dy.sumRows(dBias.Data)
	})
}
