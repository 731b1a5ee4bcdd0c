package hierarchy

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/table"
)

// Limits and marks of an outline.
const (
	maxOutline = 20_000 // nodes
	maxName    = 200    // bytes
	tabWidth   = 4
	unsureMark = "?"
)

// ReadOutline reads an initial hierarchy. A line is a node, under the nearest
// line above it that is indented less; commas part its synonyms, and a closing
// "?" marks it Unsure. Bullets, and lines that start with "# ", are passed over.
// A single line at the top is the root; several go under a root called "product".
func ReadOutline(path string) (*Tree, error) {
	nodes, lineOf := []Node{{Name: defaultRoot}}, map[string]int{}
	type level struct{ indent, node int }
	open := []level{{-1, Root}}
	err := table.Lines(path, table.Options{}, func(line int, text string) error {
		n, indent, err := parseOutlineLine(text)
		if err != nil || n.Name == "" {
			return err
		}
		if len(nodes) > maxOutline {
			return fmt.Errorf("an outline may have %d lines at most", maxOutline)
		}
		for _, name := range append([]string{n.Name}, n.Aliases...) {
			key := Key(name)
			if first, ok := lineOf[key]; ok && first != line {
				return fmt.Errorf("%q is on line %d too, and an aspect has one place in the tree", corpus.Spoken(name), first)
			}
			lineOf[key] = line
		}
		for open[len(open)-1].indent >= indent {
			open = open[:len(open)-1]
		}
		n.Parent = open[len(open)-1].node
		open, nodes = append(open, level{indent, len(nodes)}), append(nodes, n)
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(nodes) == 1 {
		return nil, fmt.Errorf("%s: the outline names no aspect", table.Name(path))
	}
	return rooted(nodes), nil
}

// parseOutlineLine returns a node with no name for a comment, or a rule such as "---".
func parseOutlineLine(text string) (n Node, indent int, err error) {
	rest := strings.TrimLeftFunc(text, unicode.IsSpace)
	for _, r := range text[:len(text)-len(rest)] {
		if indent++; r == '\t' {
			indent += (tabWidth - indent%tabWidth) % tabWidth
		}
	}
	fields := strings.Fields(rest)
	switch first := fields[0]; {
	case strings.Trim(first, "#") == "":
		return n, 0, nil
	case strings.HasPrefix(first, "<") && strings.Contains(rest, ">"):
		return n, 0, errors.New("this is HTML and not an outline; a saved page needs a name that ends in .html")
	case len(fields) > 1 && isBullet(first):
		rest = rest[len(first):]
	}
	rest, n.Unsure = strings.CutSuffix(strings.TrimSpace(rest), unsureMark)
	for name := range strings.FieldsFuncSeq(rest, func(r rune) bool { return r == ',' || r == ';' }) {
		switch name = corpus.Name(strings.Trim(name, ` :"`)); {
		case len(name) > maxName:
			return n, 0, fmt.Errorf("a name may have %d bytes at most, and this one has %d", maxName, len(name))
		case len(words(name)) == 0:
		case n.Name == "":
			n.Name = name
		default:
			n.Aliases = append(n.Aliases, name)
		}
	}
	n.Basis = ByOutline
	return n, indent, nil
}

// isBullet reports whether a line's first word only marks it as one of a list: "-", "2.", "1.3)".
func isBullet(first string) bool {
	isNumber := strings.Trim(first, "0123456789.)") == "" && strings.ContainsAny(first, ".)")
	return isNumber || first == "+" || len(words(first)) == 0
}

// rooted makes a tree of nodes under a stand-in root, which gives way to its only
// child, if that has children of its own.
func rooted(nodes []Node) *Tree {
	if len(nodes) > 2 && !slices.ContainsFunc(nodes[2:], func(n Node) bool { return n.Parent == Root }) {
		nodes = nodes[1:]
		for i := range nodes {
			nodes[i].Parent = max(Root, nodes[i].Parent-1)
		}
		nodes[Root].Basis, nodes[Root].Unsure = "", false
	} else if slices.ContainsFunc(nodes[1:], func(n Node) bool {
		return slices.ContainsFunc(append([]string{n.Name}, n.Aliases...), func(name string) bool { return Key(name) == defaultRoot })
	}) {
		nodes[Root].Name = "all_aspects"
	}
	return newTree(nodes)
}
