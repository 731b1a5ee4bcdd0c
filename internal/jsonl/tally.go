package jsonl

import (
	"cmp"
	"encoding/json"
	"fmt"
)

// Failure is the record that takes the place of a bad line's answer.
type Failure struct {
	// ID is the line's own "id", if that could be read.
	ID    json.RawMessage `json:"id,omitempty"`
	Line  int             `json:"line"`
	Error string          `json:"error"`
}

// Tally counts the lines that were answered, and those among them that failed.
type Tally struct {
	Lines, failed int
	first         error
}

// Fail counts the failure of a line of a file, and returns its record.
func (t *Tally) Fail(file string, line int, id json.RawMessage, cause error) Failure {
	err := fmt.Errorf("%s:%d: %w", file, line, cause)
	t.Add(Tally{failed: 1, first: err})
	return Failure{id, line, err.Error()}
}

// Add counts later lines.
func (t *Tally) Add(later Tally) {
	*t = Tally{t.Lines + later.Lines, t.failed + later.failed, cmp.Or(t.first, later.first)}
}

// Err sums up the failures, or is nil if there were none. things is what the lines hold.
func (t *Tally) Err(things string) error {
	if t.failed == 0 {
		return nil
	}
	return fmt.Errorf("%d of %d %s failed, and have an \"error\" record; the first: %w", t.failed, t.Lines, things, t.first)
}
