package hierarchy

import (
	"io"
	"strings"

	"github.com/seer-toolkit/seer/internal/taxonomy"
)

// WriteOutline writes the tree under s as ReadOutline reads it.
func (s *Summary) WriteOutline(w io.Writer) error {
	var text strings.Builder
	text.WriteString("# Indentation gives the parent, and commas separate synonyms.\n")
	text.WriteString("# A line that ends in " + guessSuffix + " is a guess, which explanations do not use. Delete the mark to confirm it.\n")
	var write func(s *Summary, indent string)
	write = func(s *Summary, indent string) {
		var names []string
		for _, name := range append([]string{s.Name}, s.Synonyms...) {
			if spoken, ok := outlineName(name); ok {
				names = append(names, spoken)
			}
		}
		if len(names) > 0 {
			text.WriteString(indent + strings.Join(names, ", "))
			if s.Unsure {
				text.WriteString(" " + guessSuffix)
			}
			text.WriteString("\n")
			indent += "  "
		}
		for _, child := range s.Children {
			write(child, indent)
		}
	}
	write(s, "")
	_, err := io.WriteString(w, text.String())
	return err
}

// outlineName returns a name without punctuation, which is syntax in an outline.
// It fails for a name that would not read back with the same Key.
func outlineName(name string) (spoken string, ok bool) {
	spoken = strings.Join(taxonomy.Words(name), " ")
	if spoken == "" {
		return "", false
	}
	n, err := parseOutlineLine(spoken)
	return spoken, err == nil && Key(n.Name) == Key(name)
}
