package cornac

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"os"

	"github.com/sbinet/npyio/npy"
)

// maxFactor bounds a factor, so that products of four stay finite in float32.
const maxFactor = 1e6

// array is a NumPy array in row-major order.
type array struct {
	shape  []int
	values []float32
}

func readArray(path string) (array, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return array{}, err
	}
	a, err := decodeArray(bytes.NewBuffer(data))
	if err != nil {
		return array{}, fmt.Errorf("%s: %w", path, err)
	}
	return a, nil
}

// readHeader leaves data at the first value.
func readHeader(data *bytes.Buffer) (header *npy.Header, err error) {
	defer func() {
		if recover() != nil { // npy slices a damaged header unchecked
			err = npy.ErrInvalidNumPyFormat
		}
	}()
	r, err := npy.NewReader(data)
	if err != nil {
		return nil, err
	}
	return &r.Header, nil
}

// decodeArray reads the values itself, since npy takes a file that ends early for whole.
func decodeArray(data *bytes.Buffer) (array, error) {
	header, err := readHeader(data)
	if err != nil {
		return array{}, fmt.Errorf("not a NumPy array: %w", err)
	}
	size, ok := map[string]int{"<f4": 4, "<f8": 8}[header.Descr.Type]
	if !ok {
		return array{}, fmt.Errorf("its type %q is not float32 or float64", header.Descr.Type)
	}
	shape, want := header.Descr.Shape, float64(size)
	for _, side := range shape {
		want *= float64(max(side, 0))
	}
	if want == 0 || want != float64(data.Len()) {
		return array{}, fmt.Errorf("its %d bytes of values do not make the shape %v", data.Len(), shape)
	}
	a := array{shape, make([]float32, data.Len()/size)}
	for k := range a.values {
		var x float64
		if size == 4 {
			x = float64(math.Float32frombits(binary.LittleEndian.Uint32(data.Next(size))))
		} else {
			x = math.Float64frombits(binary.LittleEndian.Uint64(data.Next(size)))
		}
		if !(math.Abs(x) <= maxFactor) {
			return array{}, fmt.Errorf("it holds the value %g, so the training that made it diverged", x)
		}
		at := k
		if header.Descr.Fortran {
			at = rowMajor(k, shape)
		}
		a.values[at] = float32(x)
	}
	return a, nil
}

// rowMajor returns the row-major place of the value at a column-major one.
func rowMajor(columnMajor int, shape []int) (at int) {
	for _, side := range shape {
		at, columnMajor = at*side+columnMajor%side, columnMajor/side
	}
	return at
}
