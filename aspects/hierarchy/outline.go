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
	"github.com/seer-toolkit/seer/internal/taxonomy"
)

// Limits and syntax of an outline.
const (
	maxOutline      = 20_000 // nodes
	maxName         = 200    // bytes
	maxHeading      = 6      // levels
	maxHeadingWords = 6      // with its "#"; a longer line is a comment
	tabWidth        = 4
	guessSuffix     = "?"
)

// ReadOutline reads an initial hierarchy: a saved specification page if path ends in
// ".html", or else an outline. There a line is a node, under the nearest line above it
// that is indented less. Commas separate its synonyms, a closing "?" marks it Unsure, and
// bullets are ignored. A Markdown heading is a node above the deeper headings and lists
// after it. A single line at the top is the root; several go under one called "product".
func ReadOutline(path string) (*Tree, error) {
	extension := strings.ToLower(filepath.Ext(path))
	if slices.Contains([]string{".html", ".htm", ".xhtml"}, extension) {
		return readPage(path)
	}
	var lines []outlineLine
	err := table.Lines(path, table.Options{}, func(renumber int, text string) error {
		line, err := parseOutlineLine(text)
		if line.renumber = renumber; err != nil {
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
	if extension != ".md" && extension != ".markdown" && !hasHeadings(lines) {
		lines = slices.DeleteFunc(lines, func(line outlineLine) bool { return line.heading > 0 })
	}
	if len(lines) == 0 {
		return nil, fmt.Errorf("%s: the outline names no aspect", table.Name(path))
	}
	nodes, lineOf := []Node{{Name: taxonomy.RootName}}, map[string]int{}
	ancestors := []int{Root}
	for _, line := range lines {
		for _, name := range append([]string{line.Name}, line.Aliases...) {
			if first, ok := lineOf[Key(name)]; ok && first != line.renumber {
				err := fmt.Errorf("%q is on line %d too, and an aspect has one place in the tree", corpus.Spoken(name), first)
				return nil, &table.Error{File: table.Name(path), Line: line.renumber, Err: err}
			}
			lineOf[Key(name)] = line.renumber
		}
		for len(ancestors) > 1 && lines[ancestors[len(ancestors)-1]-1].level() >= line.level() {
			ancestors = ancestors[:len(ancestors)-1]
		}
		line.Parent = ancestors[len(ancestors)-1]
		ancestors, nodes = append(ancestors, len(nodes)), append(nodes, line.Node)
	}
	return withRoot(nodes), nil
}

// outlineLine is a parsed line. Its Node has no name if the line has none.
type outlineLine struct {
	Node
	renumber, indent int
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

// hasHeadings tells an outline in Markdown from one in which "# " starts a comment: it has
// a heading below the first level, or two first-level headings with a bulleted list each.
func hasHeadings(lines []outlineLine) bool {
	lists := 0
	for i, line := range lines {
		if line.heading > 1 {
			return true
		}
		if i > 0 && lines[i-1].heading == 1 && line.bulleted {
			lists++
		}
	}
	return lists > 1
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
	rest, line.Unsure = strings.CutSuffix(strings.TrimSpace(markdownLink.ReplaceAllString(rest, "$1")), guessSuffix)
	for name := range strings.FieldsFuncSeq(rest, isSeparator) {
		switch name = corpus.Name(strings.Trim(name, " :\"*_`")); {
		case len(name) > maxName:
			return line, fmt.Errorf("a name may have %d bytes at most, and this one has %d", maxName, len(name))
		case len(taxonomy.Words(name)) == 0:
		case line.Name == "":
			line.Name = name
		default:
			line.Aliases = append(line.Aliases, name)
		}
	}
	line.Basis = taxonomy.ByOutline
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
	return isNumber || first == "+" || len(taxonomy.Words(first)) == 0
}

// withRoot makes a tree of nodes, whose first is a default root. That is dropped if it
// has a single child with children of its own, and renamed if another node has its name.
func withRoot(nodes []Node) *Tree {
	if len(nodes) > 2 && !slices.ContainsFunc(nodes[2:], func(n Node) bool { return n.Parent == Root }) {
		nodes = nodes[1:]
		for i := range nodes {
			nodes[i].Parent = max(Root, nodes[i].Parent-1)
		}
		nodes[Root].Basis, nodes[Root].Unsure = "", false
	} else if slices.ContainsFunc(nodes[1:], func(n Node) bool {
		return slices.ContainsFunc(append([]string{n.Name}, n.Aliases...), func(name string) bool { return Key(name) == taxonomy.RootName })
	}) {
		nodes[Root].Name = "all_aspects"
	}
	return newTree(nodes)
}
