// Package examples holds the model-written training set: invented review sentences
// of many categories, each with one mention marked and labelled. README.md has its format.
package examples

import (
	"embed"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
)

//go:embed data/*.txt
var files embed.FS

// Label says whether a mention is right, or else what is wrong with it.
type Label string

// The labels.
const (
	Praise    Label = "+"
	Complaint Label = "-"
	Other     Label = "other"     // about something other than this aspect of the reviewed item
	Describes Label = "describes" // no verdict
	Irrealis  Label = "irrealis"  // a hope, a condition, hearsay or a joke
	Fragment  Label = "fragment"  // in a sentence that makes no sense alone
	Unsafe    Label = "unsafe"    // in a sentence that insults a person or makes a health claim
)

// Example is a labelled mention.
type Example struct {
	// File is the name of its file.
	File  string
	Label Label
	// Specific is set if the sentence tells a shopper something that a star rating does not.
	Specific bool
	Text     string
	// Aspect is empty where no word names one.
	Aspect, Opinion corpus.Span
}

// ByKind reports whether e is from a file of one kind of mention, and not of one category.
// There a sentence has only one of its mentions marked.
func (e Example) ByKind() bool { return strings.HasPrefix(e.File, "kinds-") }

// All returns the examples, in the order of their files and lines. It panics on a malformed line.
func All() []Example {
	var all []Example
	names, _ := fs.Glob(files, "data/*.txt") // the pattern is well formed
	for _, name := range names {
		text, _ := files.ReadFile(name) // it was just listed
		for i, line := range strings.Split(string(text), "\n") {
			if line == "" || line[0] == '#' {
				continue
			}
			e, ok := parse(line)
			if !ok {
				panic(fmt.Sprintf("%s:%d: %q is not a label, 0 or 1, and a marked sentence", name, i+1, line))
			}
			e.File = strings.TrimPrefix(name, "data/")
			all = append(all, e)
		}
	}
	return all
}

func parse(line string) (e Example, ok bool) {
	fields := strings.SplitN(line, " ", 3)
	if len(fields) < 3 {
		return e, false
	}
	e.Label, e.Specific = Label(fields[0]), fields[1] == "1"
	marks := map[rune]*int{'{': &e.Aspect.Start, '}': &e.Aspect.End, '[': &e.Opinion.Start, ']': &e.Opinion.End}
	var text strings.Builder
	for _, r := range fields[2] {
		if place := marks[r]; place != nil {
			*place = text.Len()
			delete(marks, r)
		} else {
			text.WriteRune(r)
		}
	}
	e.Text = text.String()
	known := slices.Contains([]Label{Praise, Complaint, Other, Describes, Irrealis, Fragment, Unsafe}, e.Label)
	return e, known && (e.Specific || fields[1] == "0") && !e.Opinion.Empty() && e.Aspect.Start <= e.Aspect.End && !strings.ContainsAny(e.Text, "{}[]")
}
