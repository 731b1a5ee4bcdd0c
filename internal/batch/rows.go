package batch

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/jsonl"
	"github.com/seer-toolkit/seer/internal/table"
)

// UsualKeys are passed through from JSON without being named in Job.Pass. None of
// them is near a key of a request.
var UsualKeys = []string{"id", "score", "rank", "rating", "prediction"}

// The indexes of the columns that make a request, and their number.
const (
	userColumn = iota
	itemColumn
	idColumns
)

// Row is one request on its way from the input to its answer.
type Row struct {
	file string
	line int
	// object is the text of a JSON row, which is parsed later and on another core.
	object string
	ids    [idColumns]id
	// passed is what the answer repeats, as members of a JSON object that each end in a comma.
	passed []byte
	err    error
}

// id is a user's or an item's id as the input has it.
type id struct {
	text string
	// quoted is set where the input says that it is text, and not a number.
	quoted bool
}

// columns returns the user's and the item's column, under the names that the job chooses.
func (j *Job) columns() []table.Column {
	columns := []table.Column{userColumn: table.UserColumn(), itemColumn: table.ItemColumn()}
	for i := range columns {
		if c := &columns[i]; j.Columns[c.Name] != "" {
			c.Chosen = j.Columns[c.Name]
		} else if _, blank := j.Columns[c.Name]; blank {
			c.Ignored, c.Optional = true, true
		}
	}
	return columns
}

// Read calls yield with each row of the input, the malformed too. It returns the names of
// the files, sheets and columns that it did not read. It needs no Model.
func (j *Job) Read(ctx context.Context, yield func(Row) error) (skipped []string, err error) {
	var stopped error // an error of yield's, which is no fault of a row
	add := func(r Row) error {
		stopped = cmp.Or(yield(r), ctx.Err())
		return stopped
	}
	bad := func(err error) error {
		if at, ok := errors.AsType[*table.Error](err); ok && stopped == nil {
			return add(Row{file: at.File, line: at.Line, err: at.Err})
		}
		return err
	}
	info, err := table.ReadAny(j.Path, table.Options{Stdin: j.Stdin, Encoding: j.Encoding, Bad: bad}, table.Layout{
		Columns: j.columns(), Others: true,
		Yield: func(cells *table.Row) error { return add(tableRow(cells)) },
		Object: func(file string, line int, text string) error {
			return add(Row{file: file, line: line, object: text})
		},
	})
	return info.Skipped, cmp.Or(stopped, adviseColumns(err))
}

// adviseColumns adds the way out to an error about the input's columns.
func adviseColumns(err error) error {
	if errors.As(err, new(*table.ColumnsError)) {
		return fmt.Errorf("%w; name them with --columns user=NAME,item=NAME, where user= alone asks for the general view", err)
	}
	return err
}

func tableRow(cells *table.Row) Row {
	r := Row{file: cells.File, line: cells.Line}
	for column := range r.ids {
		r.ids[column] = id{cells.Text(column), cells.IsString(column)}
	}
	for column := idColumns; column < cells.Len(); column++ {
		switch text := cells.Text(column); {
		case cells.IsString(column):
			r.pass(cells.Name(column), cells.Raw(column))
		case text == "":
			r.pass(cells.Name(column), nil)
		case isNumber(text) || text == "true" || text == "false":
			r.pass(cells.Name(column), json.RawMessage(text))
		default:
			r.pass(cells.Name(column), cells.Raw(column))
		}
	}
	return r
}

// isNumber reports whether text is a number as JSON writes one, which "007" is not.
func isNumber(text string) bool {
	return strings.IndexAny(text, "-0123456789") == 0 && json.Valid([]byte(text))
}

// answerKeys has the keys of an explanation and of a failure, but for the caller's own "id".
var answerKeys = sync.OnceValue(func() map[string]bool {
	keys := map[string]bool{"line": true, "error": true}
	for field := range reflect.TypeFor[seer.Explanation]().Fields() {
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		keys[key] = true
	}
	return keys
})

// pass adds a value to the row's answer, under a key that the answer does not need.
func (r *Row) pass(key string, value any) {
	if answerKeys()[key] {
		key = "input_" + key
	}
	var object bytes.Buffer
	_ = jsonl.Write(&object, map[string]any{key: value}) // the value is text, or valid JSON
	r.passed = append(append(r.passed, bytes.TrimSuffix(object.Bytes()[1:], []byte("}\n"))...), ',')
}

// splitObject takes the ids and the keys to pass through out of a JSON row, and returns the rest of it.
func (j *Job) splitObject(r *Row, columns []table.Column) (rest []byte, err error) {
	object := gjson.Parse(r.object)
	if !object.IsObject() || !json.Valid([]byte(r.object)) {
		return []byte(r.object), nil // decoding it says what is wrong
	}
	var members []string
	var idKeys [idColumns]string
	for key, value := range object.ForEach {
		isKey := func(name string) bool { return strings.EqualFold(name, key.Str) }
		column := slices.IndexFunc(columns, func(c table.Column) bool { return c.Matches(key.Str) })
		switch {
		case slices.ContainsFunc(j.Pass, isKey), column < 0 && slices.ContainsFunc(UsualKeys, isKey):
			r.pass(key.Str, json.RawMessage(value.Raw))
		case column < 0:
			members = append(members, key.Raw+":"+value.Raw)
		case idKeys[column] != "":
			err = fmt.Errorf("the %s is given twice, as %q and as %q", columns[column].Name, idKeys[column], key.Str)
		case value.Type == gjson.String:
			r.ids[column], idKeys[column] = id{value.Str, true}, key.Str
		case value.Type == gjson.Number:
			r.ids[column], idKeys[column] = id{value.Raw, false}, key.Str
		case value.Type != gjson.Null:
			err = fmt.Errorf("%q must be a string or a number", key.Str)
		}
	}
	return []byte("{" + strings.Join(members, ",") + "}"), err
}

// request returns what a row asks for, with the job's defaults for the rest.
func (j *Job) request(r *Row, columns []table.Column) (request seer.Request, err error) {
	// Decoding would change the defaults through their pointers and their map.
	request.Options = j.Defaults.Options
	request.CoherenceWeight, request.SentenceWeight = nil, nil
	if r.object != "" {
		rest, err := j.splitObject(r, columns)
		if err != nil {
			return request, err
		}
		if err := jsonl.Decode(rest, &request); err != nil {
			return request, fmt.Errorf(`%w; a request is written as {"user":"U","item":"I","demand":{"sound":1}}, and --pass KEY lets another key through`, err)
		}
	}
	request.CoherenceWeight = cmp.Or(request.CoherenceWeight, j.Defaults.CoherenceWeight)
	request.SentenceWeight = cmp.Or(request.SentenceWeight, j.Defaults.SentenceWeight)
	if request.Demand == nil {
		request.Demand = j.Defaults.Demand
	}
	store := bundle.Of(j.Model).Store(bundle.All)
	if request.User, err = r.ids[userColumn].in(store, bundle.Users); err == nil {
		request.Item, err = r.ids[itemColumn].in(store, bundle.Items)
	}
	return request, err
}

// in returns the id as the store spells it. pandas writes 17 as 17.0 in a column that has
// gaps, which it may have done to the reviews or to the requests.
func (i id) in(store bundle.Store, kind bundle.Kind) (string, error) {
	whole := strings.TrimSuffix(i.text, ".0")
	if i.quoted || whole == "" || strings.Trim(whole, "0123456789") != "" {
		return i.text, nil
	}
	for _, spelling := range []string{i.text, whole, whole + ".0"} {
		if params, err := store.Params(kind, spelling); params != nil || err != nil {
			return spelling, err
		}
	}
	return i.text, nil
}
