// Package jsonl holds what the readers and writers of JSON lines share: errors in
// JSON's terms and not in Go's, the record and count of the lines that fail, and
// output that cannot control a terminal.
package jsonl

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strconv"
	"strings"
)

// Decode reads one JSON object that has no key but those of into, so that a
// misspelt one is not ignored.
func Decode(text []byte, into any) error {
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(into); err != nil {
		return Reword(err)
	}
	if len(bytes.TrimSpace(text[decoder.InputOffset():])) > 0 {
		return errors.New("more text follows the JSON object")
	}
	return nil
}

// Reword turns an error of encoding/json into one for the person who wrote the JSON.
func Reword(err error) error {
	if errors.Is(err, io.EOF) {
		return errors.New("it is empty, and must be a JSON object")
	}
	if errors.Is(err, io.ErrUnexpectedEOF) || errors.As(err, new(*json.SyntaxError)) {
		return fmt.Errorf("it is not one whole JSON object (%w)", err)
	}
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return errors.New(strings.TrimPrefix(err.Error(), "json: "))
	}
	name := "it"
	if wrong.Field != "" {
		name = strconv.Quote(wrong.Field[strings.LastIndex(wrong.Field, ".")+1:])
	}
	want := map[reflect.Kind]string{
		reflect.Bool: "true or false", reflect.Int: "a whole number", reflect.Float64: "a number", reflect.String: "a string",
		reflect.Slice: "an array", reflect.Map: "an object", reflect.Struct: "an object",
	}[wrong.Type.Kind()]
	return fmt.Errorf("%s has a JSON %s where %s belongs", name, wrong.Value, want)
}
