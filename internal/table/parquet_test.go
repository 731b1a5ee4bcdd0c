package table

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/deprecated"
)

func parquetNotes(t *testing.T) []byte {
	t.Helper()
	type who struct {
		ID int64 `parquet:"id"`
	}
	type note struct {
		Tags []string `parquet:"tags,list"`
		Who  who      `parquet:"who"`
		Note string   `parquet:"note,dict"`
		Mark *float32 `parquet:"mark,optional"`
	}
	var b bytes.Buffer
	notes := []note{{[]string{"x", "y"}, who{7}, "fine", new(float32(4.1))}, {nil, who{8}, "poor", nil}, {nil, who{9}, "fine", nil}}
	if err := parquet.Write(&b, notes, parquet.MaxRowsPerRowGroup(2), parquet.Compression(&parquet.Snappy)); err != nil {
		t.Fatal(err)
	}
	return b.Bytes()
}

func TestParquet(t *testing.T) {
	content := parquetNotes(t)
	want := []string{"1:7|fine|4.1", "2:8|poor|", "3:9|fine|"}
	for _, stdin := range []string{string(content), gzipped(string(content))} {
		if got, err := read(stdin, Options{}); err != nil || !slices.Equal(got, want) {
			t.Errorf("got %q, %v", got, err)
		}
	}
	path := filepath.Join(t.TempDir(), "notes")
	if err := os.WriteFile(path, content, 0o600); err != nil {
		t.Fatal(err)
	}
	wantError(t, Read(path, Options{}, noteColumns, func(r *Row) error {
		_, err := r.Number(2)
		return err
	}), path+`:2: mark "" is not a number`)
	wantError(t, Read(path, Options{}, []Column{{Name: "tags"}}, nil), `no tags column; the columns found are "who.id", "note", "mark"`)
}

// No damage to one byte may panic or hang, and a file cut short is always refused.
func TestDamagedParquet(t *testing.T) {
	content := parquetNotes(t)
	for at := len(parquetMagic); at < len(content); at++ {
		damaged := slices.Clone(content)
		damaged[at] ^= byte(at) | 1
		if _, err := read(string(damaged), Options{}); err != nil {
			wantError(t, err, "stdin")
		}
		if at%50 == 0 {
			_, err := read(string(content[:at]), Options{})
			wantError(t, err, "stdin: cannot be read as Parquet")
		}
	}
}

func TestParquetTypes(t *testing.T) {
	const noon = "2021-04-30T12:00:00Z"
	const noonSeconds, noonNanoseconds = 1619784000, 12 * 3600 * 1_000_000_000
	for _, c := range []struct {
		node  parquet.Node
		value any
		want  string
	}{
		{parquet.Timestamp(parquet.Millisecond), int64(noonSeconds * 1e3), noon},
		{parquet.Timestamp(parquet.Nanosecond), int64(noonSeconds * 1e9), noon},
		{parquet.Leaf(parquet.Int96Type), deprecated.Int96{noonNanoseconds & (1<<32 - 1), noonNanoseconds >> 32, 2459335}, noon},
		{parquet.Date(), int32(18747), "2021-04-30T00:00:00Z"},
		{parquet.Decimal(1, 3, parquet.Int32Type), int32(-45), "-4.5"},
		{parquet.Decimal(2, 12, parquet.Int64Type), int64(450), "4.50"},
		{parquet.Decimal(1, 4, parquet.FixedLenByteArrayType(2)), [2]byte{0xff, 0xd3}, "-4.5"},
		{parquet.Uint(32), uint32(1 << 31), "2147483648"},
		{parquet.Uint(64), uint64(1 << 63), "9223372036854775808"},
		{parquet.UUID(), [16]byte{15: 1}, "00000000-0000-0000-0000-000000000001"},
		{parquet.Leaf(parquet.DoubleType), 20422322.0, "20422322"},
		{parquet.Leaf(parquet.FloatType), float32(1000180), "1000180"},
	} {
		if got := cellText(parquet.ValueOf(c.value), c.node.Type()); got != c.want {
			t.Errorf("%v: got %s, want %s", c.node.Type(), got, c.want)
		}
	}
}
