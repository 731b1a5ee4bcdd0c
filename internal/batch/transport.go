package batch

import (
	"errors"

	"github.com/tidwall/gjson"

	"github.com/seer-toolkit/seer/internal/bincode"
)

// Item returns the id of the item that a row asks about, as the input spells it, or "".
func (j *Job) Item(r *Row) string {
	column := j.columns()[itemColumn]
	for key, value := range gjson.Parse(r.object).ForEach {
		if column.Matches(key.Str) {
			return value.String()
		}
	}
	return r.ids[itemColumn].text
}

// Rename changes what messages call the row's file.
func (r *Row) Rename(name func(file string) string) { r.file = name(r.file) }

// Fields encodes or decodes a row, so that another process can answer it.
func (r *Row) Fields(c *bincode.Coder) {
	c.Text(&r.file)
	bincode.Int(c, &r.line)
	c.Text(&r.object)
	for i := range r.ids {
		c.Text(&r.ids[i].text)
		c.Flag(&r.ids[i].quoted)
	}
	c.Bytes(&r.passed)
	var fault string
	if r.err != nil {
		fault = r.err.Error()
	}
	if c.Text(&fault); fault != "" {
		r.err = errors.New(fault)
	}
}
