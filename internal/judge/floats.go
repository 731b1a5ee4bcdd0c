package judge

import (
	"encoding/base64"
	"encoding/binary"
)

// Floats are weights. Their JSON is the base64 of little-endian float32s, which is exact and short.
type Floats []float32

// MarshalText implements encoding.TextMarshaler.
func (f Floats) MarshalText() ([]byte, error) {
	data, err := binary.Append(nil, binary.LittleEndian, []float32(f))
	return base64.StdEncoding.AppendEncode(nil, data), err
}

// UnmarshalText implements encoding.TextUnmarshaler.
func (f *Floats) UnmarshalText(text []byte) error {
	data, err := base64.StdEncoding.AppendDecode(nil, text)
	if err != nil {
		return err
	}
	*f = make(Floats, len(data)/4)
	_, err = binary.Decode(data, binary.LittleEndian, []float32(*f))
	return err
}
