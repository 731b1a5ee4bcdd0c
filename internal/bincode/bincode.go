// Package bincode is a compact binary encoding in which one list of fields serves both to encode
// and to decode. A number is an unsigned varint, and a text or a list is its length and its parts.
// Files of extractions depend on it, so it must not change.
package bincode

import (
	"encoding/binary"
	"math"
	"slices"
)

// Coder appends values to its data, or else decodes them from the start of that.
type Coder struct {
	data              []byte
	decoding, damaged bool
}

// Append encodes the values that fields visits, after dst.
func Append(dst []byte, fields func(*Coder)) []byte {
	c := Coder{data: dst}
	fields(&c)
	return c.data
}

// Decode sets the values that fields visits, and reports whether data held exactly those. It keeps no part of data.
func Decode(data []byte, fields func(*Coder)) (ok bool) {
	c := Coder{data: data, decoding: true}
	fields(&c)
	return !c.damaged && len(c.data) == 0
}

// number encodes n and returns it, or else returns the number that it decodes.
func (c *Coder) number(n uint64) uint64 {
	if !c.decoding {
		c.data = binary.AppendUvarint(c.data, n)
		return n
	}
	n, size := binary.Uvarint(c.data)
	c.data, c.damaged = c.data[max(size, 0):], c.damaged || size <= 0
	return n
}

// length is number for a count of things that take a byte or more each.
func (c *Coder) length(n int) int {
	coded := c.number(uint64(n))
	if c.decoding && (c.damaged || coded > uint64(len(c.data))) {
		c.damaged = true
		return 0
	}
	return int(coded)
}

// Int codes a whole number. A negative one takes ten bytes.
func Int[T ~int | ~int8 | ~uint8 | ~int64 | ~uint64](c *Coder, value *T) {
	if n := c.number(uint64(*value)); c.decoding {
		*value = T(n)
	}
}

// Float codes a number as its IEEE 754 bits.
func (c *Coder) Float(value *float64) {
	if bits := c.number(math.Float64bits(*value)); c.decoding {
		*value = math.Float64frombits(bits)
	}
}

// Float32 is Float in single precision.
func (c *Coder) Float32(value *float32) {
	if bits := c.number(uint64(math.Float32bits(*value))); c.decoding {
		*value = math.Float32frombits(uint32(bits))
	}
}

// Flag codes true as 1 and false as 0.
func (c *Coder) Flag(value *bool) {
	var n uint64
	if *value {
		n = 1
	}
	if n = c.number(n); c.decoding {
		*value = n == 1
	}
}

// Text codes a string, which need not be UTF-8.
func (c *Coder) Text(value *string) {
	if n := c.length(len(*value)); c.decoding {
		*value, c.data = string(c.data[:n]), c.data[n:]
	} else {
		c.data = append(c.data, *value...)
	}
}

// Bytes is Text for a slice.
func (c *Coder) Bytes(value *[]byte) {
	if n := c.length(len(*value)); c.decoding {
		*value, c.data = slices.Clone(c.data[:n]), c.data[n:]
	} else {
		c.data = append(c.data, *value...)
	}
}

// List codes a slice, given how to code an item. An empty one decodes as nil.
func List[T any](c *Coder, list *[]T, codeItem func(*T)) {
	if n := c.length(len(*list)); c.decoding {
		if *list = nil; n > 0 {
			*list = make([]T, n)
		}
	}
	for i := range *list {
		codeItem(&(*list)[i])
	}
}
