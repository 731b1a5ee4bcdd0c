package extractor

import (
	"math/rand"
	"reflect"
	"testing"
	"testing/quick"
)

// Random values fill every field, so this fails if one is added to Parsed and not to its encoding.
func TestShardDecodesToWhatWasEncoded(t *testing.T) {
	for seed := range int64(20) {
		value, _ := quick.Value(reflect.TypeFor[[2]Parsed](), rand.New(rand.NewSource(seed)))
		emptyToNil(value)
		want := Shard(value.Slice(0, 2).Interface().([]Parsed))
		data, _ := want.MarshalBinary()
		var got Shard
		if err := got.UnmarshalBinary(data); err != nil || !reflect.DeepEqual(got, want) {
			t.Fatalf("seed %d: the reviews changed, or %v", seed, err)
		}
		for _, damaged := range [][]byte{nil, data[:len(data)/2], data[:len(data)-1], append(data, 0)} {
			if got.UnmarshalBinary(damaged) == nil {
				t.Errorf("seed %d: %d bytes in place of %d were accepted", seed, len(damaged), len(data))
			}
		}
	}
}

func emptyToNil(v reflect.Value) {
	switch kind := v.Kind(); {
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			emptyToNil(field)
		}
	case kind == reflect.Slice && v.Len() == 0:
		v.SetZero()
	case kind == reflect.Slice, kind == reflect.Array:
		for i := range v.Len() {
			emptyToNil(v.Index(i))
		}
	}
}
