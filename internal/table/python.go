package table

import (
	"encoding/json"
	"errors"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

var (
	pythonDict = regexp.MustCompile(`^\s*\[?\s*\{\s*u?'`)

	errPythonDicts = errors.New("the rows are Python's dicts and not JSON; read each with ast.literal_eval and write it with json.dumps")

	pythonConstants = strings.NewReplacer("True", "true", "False", "false", "None", "null", "nan", "null")
)

// pythonToJSON rewrites the repr of a Python dict as JSON. What it does not
// understand it leaves as it is, for the JSON parser to refuse.
func pythonToJSON(text string) string {
	var out strings.Builder
	for {
		start := strings.IndexAny(text, `'"`)
		if start < 0 {
			return out.String() + pythonConstants.Replace(text)
		}
		out.WriteString(pythonConstants.Replace(strings.TrimSuffix(text[:start], "u")))
		value, rest, ok := cutPythonString(text[start+1:], text[start])
		if !ok {
			return out.String() + text[start:]
		}
		quoted, _ := json.Marshal(value) // a string always encodes
		out.Write(quoted)
		text = rest
	}
}

// cutPythonString reads a string from after its opening quote. Python 2 writes each
// byte of UTF-8 as \xNN, and Python 3 a whole character.
func cutPythonString(text string, quote byte) (value, rest string, ok bool) {
	var asBytes, asRunes []byte
	for text != "" && text[0] != quote {
		r, multibyte, tail, err := strconv.UnquoteChar(text, quote)
		if err != nil {
			return "", "", false
		}
		if text, asRunes = tail, utf8.AppendRune(asRunes, r); multibyte {
			asBytes = utf8.AppendRune(asBytes, r)
		} else {
			asBytes = append(asBytes, byte(r))
		}
	}
	if !utf8.Valid(asBytes) {
		asBytes = asRunes
	}
	rest, ok = strings.CutPrefix(text, string(quote))
	return string(asBytes), rest, ok
}
