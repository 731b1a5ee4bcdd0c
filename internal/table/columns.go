package table

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
)

// Column is a column to look for. Names match in any letter case, and whatever
// their punctuation: "user_id" is also "UserId", "User ID" and the JSON key "id"
// inside "user". A table in which two names match is refused.
type Column struct {
	// Name is the column's usual name, and what messages call it.
	Name string
	// Aliases are other names for it.
	Aliases []string
	// Fallbacks match only if the table has neither Name nor an alias. Name is a
	// fallback only, if it is among them.
	Fallbacks []string
	// Chosen, unless empty, is the only name that matches. The table must have it,
	// and no other Column can then match it.
	Chosen string
	// Optional columns may be missing.
	Optional bool
	// Ignored columns are never found.
	Ignored bool

	partition *partition // gives the value where the table lacks the column
}

// Matches reports whether a name is one of the column's.
func (c Column) Matches(name string) bool {
	if c.Ignored || c.Chosen != "" {
		return !c.Ignored && foldName(name) == foldName(c.Chosen)
	}
	return name == c.Name || foldedPlaces([]string{foldName(name)}, slices.Concat([]string{c.Name}, c.Aliases, c.Fallbacks)...) != nil
}

// ColumnsError says that a table lacks columns, or has several that could be one.
type ColumnsError struct {
	// Wanted has the Name of each Column at fault.
	Wanted []string
	// Missing has those of Wanted that the table lacks.
	Missing []string

	faults []string
	found  []string
}

func (e *ColumnsError) Error() string {
	const most = 40
	var names []string
	for _, name := range e.found[:min(most, len(e.found))] {
		names = append(names, quote(name))
	}
	if len(e.found) > most {
		names = append(names, fmt.Sprintf("and %d more", len(e.found)-most))
	}
	if len(names) == 0 {
		names = []string{"none"}
	}
	return fmt.Sprintf("%s; the columns found are %s", strings.Join(e.faults, ", "), strings.Join(names, ", "))
}

// binding is a layout matched against the names that a table has.
type binding struct {
	Row
	places  []int // for each column, its index among the names, or -1
	matched int   // columns that have at least one name
	missing int   // columns that need a name and have none
	err     error
}

// bind returns the first layout that lacks no column among names, or else the one
// that comes closest, with an error.
func bind(layouts []Layout, names []string) (best *binding) {
	for _, layout := range layouts {
		b := bindLayout(layout, names)
		if b.missing == 0 {
			return b
		}
		if best == nil || b.missing < best.missing || b.missing == best.missing && b.matched > best.matched {
			best = b
		}
	}
	return best
}

func bindLayout(layout Layout, names []string) *binding {
	n := len(layout.Columns)
	b := &binding{Row: Row{layout: layout, names: make([]string, n), cells: make([]string, n)}, places: make([]int, n)}
	folded := make([]string, len(names))
	for at, name := range names {
		folded[at] = foldName(name)
	}
	matches := make([][]int, n)
	for i, c := range layout.Columns {
		if c.Chosen != "" {
			if matches[i] = places(names, c.Chosen); matches[i] == nil {
				matches[i] = foldedPlaces(folded, c.Chosen)
			}
		}
	}
	for _, at := range slices.Concat(matches...) {
		folded[at] = ""
	}
	wrong := &ColumnsError{found: names}
	for i, c := range layout.Columns {
		if c.Chosen == "" && !c.Ignored {
			usual := c.Aliases
			if !slices.Contains(c.Fallbacks, c.Name) {
				usual = append([]string{c.Name}, usual...)
			}
			if matches[i] = foldedPlaces(folded, usual...); matches[i] == nil {
				matches[i] = foldedPlaces(folded, c.Fallbacks...)
			}
		}
		if fault := b.assign(i, matches[i], names); fault != "" {
			wrong.Wanted, wrong.faults = append(wrong.Wanted, c.Name), append(wrong.faults, fault)
			if b.err = wrong; matches[i] == nil {
				wrong.Missing = append(wrong.Missing, c.Name)
			}
		}
	}
	for at, name := range names {
		if layout.Others && name != "" && !slices.Contains(b.places[:n], at) {
			b.places, b.names, b.cells = append(b.places, at), append(b.names, name), append(b.cells, "")
		}
	}
	return b
}

// assign gives column i the one name that matched it, or says why it cannot.
func (b *binding) assign(i int, matches []int, names []string) (fault string) {
	c := b.layout.Columns[i]
	b.places[i] = -1
	switch {
	case len(matches) == 1:
		b.matched++
		b.places[i], b.names[i] = matches[0], names[matches[0]]
	case len(matches) > 1:
		b.matched++
		return ambiguous(c, names[matches[0]], names[matches[1]])
	case c.partition != nil:
		b.names[i] = c.partition.key
	case c.Chosen != "":
		b.missing++
		return fmt.Sprintf("no column %s for the %s", quote(c.Chosen), c.Name)
	case !c.Optional:
		b.missing++
		return "no " + c.Name + " column"
	}
	return ""
}

// fill takes the wanted cells from those of a whole row, which may end early.
func (b *binding) fill(cells []string) {
	for i, place := range b.places {
		if b.cells[i] = ""; 0 <= place && place < len(cells) {
			b.cells[i] = cells[place]
		}
	}
}

// yield hands the row's cells to the layout.
func (b *binding) yield(s *stream, line int) error {
	b.File, b.Line = s.name, line
	for i, c := range b.layout.Columns {
		if c.partition != nil && b.places[i] < 0 {
			b.cells[i] = c.partition.value
		}
	}
	return b.layout.Yield(&b.Row)
}

func places(names []string, wanted ...string) (found []int) {
	for at, name := range names {
		if name != "" && slices.Contains(wanted, name) {
			found = append(found, at)
		}
	}
	return found
}

func foldedPlaces(folded []string, wanted ...string) []int {
	keys := make([]string, len(wanted))
	for i, name := range wanted {
		keys[i] = foldName(name)
	}
	return places(folded, keys...)
}

// foldName returns a name in lower case, with letters and digits only, and without
// the type that RecBole puts after it: "user_id:token".
func foldName(name string) string {
	if before, kind, ok := strings.Cut(name, ":"); ok && slices.Contains([]string{"token", "token_seq", "float"}, kind) {
		name = before
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func ambiguous(c Column, one, other string) string {
	return fmt.Sprintf("the %s column is ambiguous: it could be %s or %s", c.Name, quote(one), quote(other))
}
