package hierarchy

import (
	"fmt"
	"io"
	"strings"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/plain"
)

// WriteOutline writes the tree under s as ReadOutline reads it.
func (s *Summary) WriteOutline(w io.Writer) error {
	var text strings.Builder
	text.WriteString("# Indentation gives the parent, and commas part synonyms.\n")
	text.WriteString("# A line that ends in " + unsureMark + " is a guess, which explanations do not use. Delete the mark to confirm it.\n")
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
				text.WriteString(" " + unsureMark)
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

// outlineName returns the words of a name, since marks mean something in an
// outline. It fails for a name that would not read back with the same Key.
func outlineName(name string) (spoken string, ok bool) {
	spoken = strings.Join(words(name), " ")
	if spoken == "" {
		return "", false
	}
	n, err := parseOutlineLine(spoken)
	return spoken, err == nil && Key(n.Name) == Key(name)
}

// Sentiments past these bounds colour a node of a drawing.
const (
	likedAbove    = 0.5
	dislikedBelow = 0
)

// WriteGraphviz writes the tree under s in the DOT language. A node is green or
// red by its sentiment and has its example as a tooltip; a guess hangs by a dashed edge.
func (s *Summary) WriteGraphviz(w io.Writer) error {
	// Graphviz reads backslash escapes and HTML entities in a quoted string.
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	escape := func(text string) string { return escaper.Replace(plain.Line(text)) }
	var text strings.Builder
	text.WriteString("digraph aspects {\n  rankdir=LR;\n  node [shape=box, style=\"rounded,filled\"];\n")
	var path []int // the numbers of the nodes above
	id := 0
	for depth, n := range s.All {
		colour := "white"
		if n.Sentiment > likedAbove {
			colour = "palegreen"
		} else if n.Sentiment < dislikedBelow {
			colour = "lightpink"
		}
		fmt.Fprintf(&text, "  n%d [label=\"%s\\n%d, %+.2f\", tooltip=\"%s\", fillcolor=%s];\n",
			id, escape(corpus.Spoken(n.Name)), n.Mentions, n.Sentiment, escape(n.Example), colour)
		if path = append(path[:depth], id); depth > 0 {
			style := "solid"
			if n.Unsure {
				style = "dashed"
			}
			fmt.Fprintf(&text, "  n%d -> n%d [style=%s];\n", path[depth-1], id, style)
		}
		id++
	}
	text.WriteString("}\n")
	_, err := io.WriteString(w, text.String())
	return err
}
