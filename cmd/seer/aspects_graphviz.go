package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/seer-toolkit/seer/aspects/hierarchy"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/plain"
)

// Sentiments past these bounds colour a node of a drawing.
const (
	likedAbove    = 0.5
	dislikedBelow = 0
)

// writeGraphviz writes the tree under s in the DOT language. A node is green or
// red by its sentiment and has its example as a tooltip; a guess has a dashed edge.
func writeGraphviz(w io.Writer, s *hierarchy.Summary) error {
	// Graphviz reads backslash escapes and HTML entities in a quoted string.
	escaper := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")
	escape := func(text string) string { return escaper.Replace(plain.Line(text)) }
	var text strings.Builder
	text.WriteString("digraph aspects {\n  rankdir=LR;\n  node [shape=box, style=\"rounded,filled\"];\n")
	var path []int // the ids of its ancestors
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
