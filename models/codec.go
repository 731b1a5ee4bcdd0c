package models

import (
	"encoding/binary"
	"errors"
	"math"
)

var errDamaged = errors.New("the sentiment model's data is damaged")

// codec writes values, or reads them back. A type lists its fields once, in a
// method that serves both directions. After a failure it reads only zeros.
type codec struct {
	data            []byte
	reading, failed bool
}

// end reports whether reading took all the data without a failure.
func (c *codec) end() error {
	if c.failed || len(c.data) > 0 {
		return errDamaged
	}
	return nil
}

// require fails the reading unless ok.
func (c *codec) require(ok bool) { c.failed = c.failed || !ok }

// count reads or writes a number from 0 to math.MaxInt32.
func count[T ~int | ~int32](c *codec, n *T) {
	if !c.reading {
		c.data = binary.AppendUvarint(c.data, uint64(*n))
		return
	}
	value, size := binary.Uvarint(c.data)
	if c.require(size > 0 && value <= math.MaxInt32); !c.failed {
		*n, c.data = T(value), c.data[size:]
	}
}

// float reads or writes a finite number.
func (c *codec) float(x *float32) {
	if !c.reading {
		c.data = binary.LittleEndian.AppendUint32(c.data, math.Float32bits(*x))
		return
	}
	if c.require(len(c.data) >= 4); !c.failed {
		*x, c.data = math.Float32frombits(binary.LittleEndian.Uint32(c.data)), c.data[4:]
		c.require(math.Abs(float64(*x)) <= math.MaxFloat32)
	}
}

// doubles reads or writes finite numbers at full precision.
func (c *codec) doubles(xs ...*float64) {
	for _, x := range xs {
		if !c.reading {
			c.data = binary.LittleEndian.AppendUint64(c.data, math.Float64bits(*x))
		} else if c.require(len(c.data) >= 8); !c.failed {
			*x, c.data = math.Float64frombits(binary.LittleEndian.Uint64(c.data)), c.data[8:]
			c.require(math.Abs(*x) <= math.MaxFloat64)
		}
	}
}

// array reads or writes a list of fixed length.
func (c *codec) array(xs []float32) {
	for i := range xs {
		c.float(&xs[i])
	}
}

func (c *codec) floats(xs *[]float32) { list(c, xs, c.float) }

func (c *codec) text(s *string) {
	n := len(*s)
	count(c, &n)
	if !c.reading {
		c.data = append(c.data, *s...)
	} else if c.require(n <= len(c.data)); !c.failed {
		*s, c.data = string(c.data[:n]), c.data[n:]
	}
}

// list reads or writes a length and a list, each of whose elements takes at least one byte.
func list[T any](c *codec, xs *[]T, element func(*T)) {
	n := len(*xs)
	count(c, &n)
	if c.reading {
		if c.require(n <= len(c.data)); c.failed || n == 0 {
			return
		}
		*xs = make([]T, n)
	}
	for i := range *xs {
		element(&(*xs)[i])
	}
}
