package serve

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"reflect"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/jsonl"
)

// The largest request, and the largest answer.
const (
	maxBodyBytes   = 1 << 20
	maxAnswerBytes = 16 << 20
)

func invalidf(format string, args ...any) error {
	return fmt.Errorf("%w: %w", seer.ErrInvalid, fmt.Errorf(format, args...))
}

// decodeRequest reads the body of a POST, or the query of a GET, whose keys and
// values are taken as those of a JSON object.
func decodeRequest[T any](r *http.Request, body []byte) (*T, error) {
	if r.Method != post {
		given, err := url.ParseQuery(r.URL.RawQuery)
		if err != nil {
			return nil, invalidf("the query is not percent-encoded: %w", err)
		}
		given.Del(modelKey)
		query := map[string]string{}
		for key, values := range given {
			query[key] = values[0]
		}
		body, _ = json.Marshal(query) // strings always have a JSON form
	}
	if !utf8.Valid(body) { // encoding/json would read another id, and pass a batch's own on as it is
		return nil, invalidf("the body has bytes that are not UTF-8")
	}
	request := new(T)
	return request, decode(bytes.TrimPrefix(body, []byte("\ufeff")), request)
}

// decode reads a request. No request type holds itself, so what is nested too
// deeply is refused for its type, or by encoding/json at a fixed depth.
func decode(text []byte, into any) error {
	err := jsonl.Decode(text, into)
	if err == nil {
		err = checkStrictly(gjson.ParseBytes(text), reflect.TypeOf(into).Elem(), "it")
	}
	if err != nil {
		return invalidf("%w; /openapi.json has its form", err)
	}
	return nil
}

// checkStrictly refuses what encoding/json lets pass in a value of type t, and the
// OpenAPI document does not: a key in another letter case, and a null that is not
// the value of a key.
func checkStrictly(value gjson.Result, t reflect.Type, name string) (err error) {
	if t == reflect.TypeFor[json.RawMessage]() || t == reflect.TypeFor[batchEntry]() {
		return nil
	}
	if value.Type == gjson.Null {
		return fmt.Errorf("%s has a JSON null where a value belongs", name)
	}
	switch t.Kind() {
	case reflect.Slice, reflect.Map:
		value.ForEach(func(_, element gjson.Result) bool {
			err = checkStrictly(element, t.Elem(), name)
			return err == nil
		})
	case reflect.Struct:
		value.ForEach(func(key, member gjson.Result) bool {
			if field := fieldType(t, key.Str); field == nil {
				err = fmt.Errorf("unknown field %q: keys are in lower case", key.Str)
			} else if member.Type != gjson.Null {
				err = checkStrictly(member, field, strconv.Quote(key.Str))
			}
			return err == nil
		})
	}
	return err
}

// fieldType returns the type of the struct's field that has a JSON key, or nil.
func fieldType(t reflect.Type, key string) reflect.Type {
	for field := range t.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name == key {
			return field.Type
		}
		if field.Anonymous {
			if embedded := fieldType(field.Type, key); embedded != nil {
				return embedded
			}
		}
	}
	return nil
}

var errAnswerTooLarge = invalidf("the answer would be over the limit of %d bytes; ask for less at once", maxAnswerBytes)

// encode returns an answer as a line of JSON.
func encode(value any) ([]byte, error) {
	var line, escaped bytes.Buffer
	if err := jsonl.Write(&line, value); err != nil {
		return nil, err
	}
	if line.Len() <= maxAnswerBytes {
		escaped.Grow(line.Len())
		json.HTMLEscape(&escaped, line.Bytes()) // a client may put the answer in a page
	}
	if max(line.Len(), escaped.Len()) > maxAnswerBytes {
		return nil, errAnswerTooLarge
	}
	return escaped.Bytes(), nil
}

func writeHeader(w http.ResponseWriter, status, length int) {
	w.Header().Set("Content-Type", jsonType)
	w.Header().Set("Content-Length", strconv.Itoa(length))
	w.WriteHeader(status)
}

// writeJSON is for short answers. It fails only before it has written anything.
func writeJSON(w http.ResponseWriter, status int, value any) error {
	body, err := encode(value)
	if err == nil {
		writeHeader(w, status, len(body))
		_, _ = w.Write(body) // a client that has gone cannot be told
	}
	return err
}
