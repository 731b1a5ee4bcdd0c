package table

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/seer-toolkit/seer/internal/parallel"
)

const (
	// keySampleRows is how many rows are searched for keys before columns are chosen.
	keySampleRows = 100
	// keyDepth is how deep in nested objects a column may be.
	keyDepth = 3
	// maxKeys bounds the work on a file that uses ids as keys, so that each row has new ones.
	maxKeys = 1000
)

// objectSource yields the text of a JSON file's rows.
type objectSource interface {
	nextNonBlank() (line, bool)
	// failure says why the rows stopped, unless the file was at its end.
	failure() error
}

func (r *lineReader) failure() error { return r.err }

// pythonLines yields lines of Python's dicts as JSON.
type pythonLines struct{ *lineReader }

func (p pythonLines) nextNonBlank() (line, bool) {
	l, ok := p.lineReader.nextNonBlank()
	l.text = pythonToJSON(l.text)
	return l, ok
}

// startsJSONLines looks at a second line too, since the first may be the bad one.
func startsJSONLines(first []line) bool {
	opens := func(l line) bool { return strings.HasPrefix(strings.TrimSpace(l.text), "{") }
	return opens(first[0]) || len(first) > 1 && opens(first[1]) && json.Valid([]byte(first[1].text))
}

// jsonTable reads the keys of JSON objects as columns. A row may lack any of them.
type jsonTable struct {
	*binding
	keys    []string
	columns map[string][]int // for each of keys, the columns that it fills
	filled  []bool
}

func readJSON(s *stream, source objectSource, layouts []Layout) (Info, error) {
	if layouts[0].Object != nil {
		return readObjects(s, source, layouts[0])
	}
	t := &jsonTable{columns: map[string][]int{}}
	var sample []line
	for size, valid := 0, 0; valid < keySampleRows && size < MaxLine; {
		l, ok := nextObject(source)
		if !ok {
			break
		}
		if l.fault != nil && valid == 0 {
			if err := s.handleRowError(l.number, l.locate(l.fault)); err != nil {
				return Info{}, err
			}
			continue
		}
		if sample, size = append(sample, l), size+len(l.text); l.fault == nil {
			valid++
			t.addKeys(l.text)
		} else if errors.Is(l.fault, ErrTooLong) {
			break
		}
	}
	if len(sample) == 0 {
		if err := source.failure(); err != nil {
			return Info{}, err
		}
		return Info{Format: "json"}, nil
	}
	if err := t.rebind(bind(layouts, t.keys)); err != nil {
		if key, ok := rowListKey(sample[0].text); ok && len(sample) == 1 {
			err = fmt.Errorf("the file is one object, with its rows in the list %s; give that list alone", quote(key))
		} else if len(sample) == 1 && slices.ContainsFunc(t.keys, isRowNumber) {
			err = errors.New(`the file is one object, with its rows under their numbers; write an object for each, as pandas does with orient="records"`)
		}
		return Info{}, s.failAt(sample[0].number, err)
	}
	if err := t.yieldRows(s, sample); err != nil {
		return Info{}, err
	}
	for more := true; more; {
		var err error
		if more, err = t.yieldRest(s, source); err != nil {
			return Info{}, err
		}
	}
	return t.info("json"), source.failure()
}

// yieldRest yields the rows that are left, while other cores read ahead and check their syntax.
// It stops after a row that is too long, whose end may be far off, and then reports that there is more.
func (t *jsonTable) yieldRest(s *stream, source objectSource) (more bool, err error) {
	batches := func(yield func([]line) bool) {
		var batch []line
		for size := 0; !more; {
			l, ok := source.nextNonBlank()
			if !ok {
				break
			}
			if batch, size, more = append(batch, l), size+len(l.text), errors.Is(l.fault, ErrTooLong); size >= bufferSize {
				if !yield(batch) {
					return
				}
				batch, size = nil, 0
			}
		}
		yield(batch)
	}
	err = parallel.Ordered(context.Background(), batches, func(batch []line) ([]line, error) {
		for i := range batch {
			batch[i] = checked(batch[i])
		}
		return batch, nil
	}, func(batch []line) error { return t.yieldRows(s, batch) })
	return more, err
}

func isRowNumber(key string) bool {
	return strings.HasPrefix(key, "0.") || strings.HasSuffix(key, ".0")
}

// rowListKey returns the first key of an object that holds a list of objects.
func rowListKey(text string) (key string, ok bool) {
	for key, value := range gjson.Parse(text).ForEach {
		if value.IsArray() && value.Get("0").IsObject() {
			return key.Str, true
		}
	}
	return "", false
}

func nextObject(source objectSource) (line, bool) {
	l, ok := source.nextNonBlank()
	if !ok {
		return l, false
	}
	return checked(l), true
}

// checked returns a row with its text ready for gjson, or with a fault.
func checked(l line) line {
	if l.fault == nil {
		l.text = strings.TrimPrefix(l.text, "\ufeff") // files joined end to end
		if l.fault = checkObject(l.text); l.fault != nil && strings.Contains(l.text, "NaN") {
			l.text = nanOrString().ReplaceAllString(l.text, `"$1"`)
			l.fault = checkObject(l.text)
		}
	}
	return l
}

// nanOrString finds the NaN that Python writes for no value, and the strings that may hide one.
var nanOrString = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`NaN|"((?:[^"\\]|\\.)*)"`) })

func checkObject(text string) error {
	// gjson checks faster, but gives no cause, and its recursion has no limit.
	if len(text) > bufferSize || !gjson.Valid(text) {
		if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
			return fmt.Errorf("not valid JSON: %w", err)
		}
	}
	if !gjson.Parse(text).IsObject() {
		return errors.New("the row is not a JSON object")
	}
	return nil
}

// walk visits each key of an object, and then those inside it as "outer.inner".
func walk(object gjson.Result, prefix string, depth int, visit func(key string, value gjson.Result)) {
	for key, value := range object.ForEach {
		visit(prefix+key.Str, value)
		if depth < keyDepth && value.IsObject() {
			walk(value, prefix+key.Str+".", depth+1, visit)
		}
	}
}

func (t *jsonTable) isNew(key string, value gjson.Result) bool {
	_, known := t.columns[key]
	return !known && !value.IsObject() && value.Type != gjson.Null && len(t.keys) < maxKeys
}

// addKeys notes the keys of a row that have not been seen before.
func (t *jsonTable) addKeys(text string) {
	walk(gjson.Parse(text), "", 1, func(key string, value gjson.Result) {
		if t.isNew(key, value) {
			key = strings.Clone(key)
			t.keys, t.columns[key] = append(t.keys, key), nil
		}
	})
}

// rebind fills the columns of b from now on. A key that turns up late may add a
// column, but not replace one.
func (t *jsonTable) rebind(b *binding) error {
	if b.err != nil {
		return b.err
	}
	for i, name := range b.names {
		if t.binding != nil && t.names[i] != "" && t.names[i] != name {
			c := b.layout.Columns[i]
			return &ColumnsError{Wanted: []string{c.Name}, faults: []string{ambiguous(c, t.names[i], name)}, found: t.keys}
		}
		if name != "" && !slices.Contains(t.columns[name], i) {
			t.columns[name] = append(t.columns[name], i)
		}
	}
	t.binding, t.filled = b, make([]bool, len(b.cells))
	return nil
}

func (t *jsonTable) yieldRows(s *stream, rows []line) error {
	for _, l := range rows {
		if err := t.yieldRow(s, l); err != nil {
			return err
		}
	}
	return nil
}

// yieldRow yields one row, and returns nil if the reading goes on.
func (t *jsonTable) yieldRow(s *stream, l line) error {
	if l.fault != nil {
		return s.handleRowError(l.number, l.locate(l.fault))
	}
	newKeys, err := t.fillFrom(l.text)
	if newKeys {
		t.addKeys(l.text)
		if err := t.rebind(bindLayout(t.layout, t.keys)); err != nil {
			return s.failAt(l.number, err)
		}
		_, err = t.fillFrom(l.text)
	}
	if err == nil {
		err = t.yield(s, l.number)
	}
	return s.handleRowError(l.number, l.locate(err))
}

func (t *jsonTable) fillFrom(text string) (newKeys bool, err error) {
	clear(t.cells)
	clear(t.filled)
	walk(gjson.Parse(text), "", 1, func(key string, value gjson.Result) {
		columns, known := t.columns[key]
		newKeys = newKeys || !known && t.isNew(key, value)
		for _, i := range columns {
			switch {
			case t.filled[i]:
				err = fmt.Errorf("the row has the key %s twice", quote(key))
			case value.Type == gjson.JSON:
				err = fmt.Errorf("%s is a list or an object, and not one value", quote(key))
			case value.Type == gjson.String:
				t.cells[i] = value.Str
			case value.Type != gjson.Null:
				t.cells[i] = value.Raw // digit for digit, since it may be an id
			}
			t.filled[i] = true
		}
	})
	return newKeys, err
}
