package hierarchy

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/table"
)

// Limits and marks of an outline.
const (
	maxOutline      = 20_000 // nodes
	maxName         = 200    // bytes
	maxHeading      = 6      // levels
	maxHeadingWords = 6      // with its "#"; a longer line is a comment
	tabWidth        = 4
	unsureMark      = "?"
)

// ReadOutline reads an initial hierarchy. A line is a node, under the nearest
// line above it that is indented less; commas separate its synonyms, and a closing
// "?" marks it Unsure. Bullets are ignored. A Markdown heading is a node too, above
// the deeper headings and other lines that follow it; see hasHeadings.
// A single line at the top is the root; several go under a root called "product".
func ReadOutline(path string) (*Tree, error) {
	var lines []outlineLine
	err := table.Lines(path, table.Options{}, func(number int, text string) error {
		line, err := parseOutlineLine(text)
		if line.number = number; err != nil {
			return err
		}
		if line.Name != "" {
			lines = append(lines, line)
		}
		if len(lines) > maxOutline {
			return fmt.Errorf("an outline may have %d lines at most", maxOutline)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if !hasHeadings(lines, path) {
		lines = slices.DeleteFunc(lines, func(line outlineLine) bool { return line.heading > 0 })
	}
	if len(lines) == 0 {
		return nil, fmt.Errorf("%s: the outline names no aspect", table.Name(path))
	}
	nodes, lineOf := []Node{{Name: defaultRoot}}, map[string]int{}
	ancestors := []int{Root}
	for _, line := range lines {
		for _, name := range append([]string{line.Name}, line.Aliases...) {
			if first, ok := lineOf[Key(name)]; ok && first != line.number {
				err := fmt.Errorf("%q is on line %d too, and an aspect has one place in the tree", corpus.Spoken(name), first)
				return nil, &table.Error{File: table.Name(path), Line: line.number, Err: err}
			}
			lineOf[Key(name)] = line.number
		}
		for len(ancestors) > 1 && lines[ancestors[len(ancestors)-1]-1].level() >= line.level() {
			ancestors = ancestors[:len(ancestors)-1]
		}
		line.Parent = ancestors[len(ancestors)-1]
		ancestors, nodes = append(ancestors, len(nodes)), append(nodes, line.Node)
	}
	return rooted(nodes), nil
}

// outlineLine is a parsed line. Its Node has no name if the line has none.
type outlineLine struct {
	Node
	number, indent int
	// heading is the level of a Markdown heading, from 1, or else 0.
	heading  int
	bulleted bool
}

// level orders lines from the outermost: headings, and then the others by indentation.
func (line outlineLine) level() int {
	if line.heading > 0 {
		return line.heading
	}
	return maxHeading + 1 + line.indent
}

// hasHeadings tells an outline in Markdown from one in which "# " starts a comment.
// It is Markdown if its name says so, if it has a heading below the first level, or
// if two first-level headings each have a bulleted list under them.
func hasHeadings(lines []outlineLine, path string) bool {
	lists := 0
	for i, line := range lines {
		if line.heading > 1 {
			return true
		}
		if i > 0 && lines[i-1].heading == 1 && line.bulleted {
			lists++
		}
	}
	return lists > 1 || slices.Contains([]string{".md", ".markdown"}, strings.ToLower(filepath.Ext(path)))
}

// markdownLink matches "[text](address)", and checkBox the start of a task list's item.
var markdownLink, checkBox = regexp.MustCompile(`\[([^\]]*)\]\([^)]*\)`), regexp.MustCompile(`^\s*\[[ xX]\]`)

// parseOutlineLine returns a line with no name for a rule such as "---", and for a
// comment that is indented or too long to be a heading.
func parseOutlineLine(text string) (line outlineLine, err error) {
	rest := strings.TrimLeftFunc(text, unicode.IsSpace)
	for _, r := range text[:len(text)-len(rest)] {
		if line.indent++; r == '\t' {
			line.indent += (tabWidth - line.indent%tabWidth) % tabWidth
		}
	}
	fields := strings.Fields(rest)
	switch first := fields[0]; {
	case strings.Trim(first, "#") == "":
		if line.indent > 0 || len(first) > maxHeading || isProse(rest) {
			return line, nil
		}
		line.heading, rest = len(first), strings.TrimSuffix(strings.TrimSpace(rest[len(first):]), " "+first)
	case strings.HasPrefix(first, "<") && strings.Contains(rest, ">"):
		return line, errors.New("this is HTML and not an outline; a saved page needs a name that ends in .html")
	case len(fields) > 1 && isBullet(first):
		line.bulleted, rest = true, checkBox.ReplaceAllString(rest[len(first):], "")
	}
	rest, line.Unsure = strings.CutSuffix(strings.TrimSpace(markdownLink.ReplaceAllString(rest, "$1")), unsureMark)
	for name := range strings.FieldsFuncSeq(rest, isSeparator) {
		switch name = corpus.Name(strings.Trim(name, " :\"*_`")); {
		case len(name) > maxName:
			return line, fmt.Errorf("a name may have %d bytes at most, and this one has %d", maxName, len(name))
		case len(words(name)) == 0:
		case line.Name == "":
			line.Name = name
		default:
			line.Aliases = append(line.Aliases, name)
		}
	}
	line.Basis = ByOutline
	return line, nil
}

func isSeparator(r rune) bool { return r == ',' || r == ';' }

// isProse reports whether text ends in a full stop, or has more words in a row than a name does.
func isProse(text string) bool {
	return strings.HasSuffix(strings.TrimSpace(text), ".") ||
		slices.ContainsFunc(strings.FieldsFunc(text, isSeparator), func(name string) bool { return len(strings.Fields(name)) > maxHeadingWords })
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
