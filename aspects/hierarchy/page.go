package hierarchy

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/table"
	"github.com/seer-toolkit/seer/internal/taxonomy"
)

// Limits of a specification page.
const (
	maxPageBytes  = 16 << 20
	maxLabelWords = 4
)

// readPage reads an initial hierarchy from a saved product specification page:
// its headings, and under them the labels of its lists and of its tables' rows.
// Values, prose, links and navigation are ignored.
func readPage(path string) (*Tree, error) {
	r, err := table.Open(path, table.Options{})
	if err != nil {
		return nil, err
	}
	defer r.Close()
	limited := &io.LimitedReader{R: r, N: maxPageBytes + 1}
	document, err := html.Parse(limited)
	if limited.N == 0 {
		err = fmt.Errorf("a page may have %d MiB at most", maxPageBytes>>20)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", table.Name(path), err)
	}
	p := &page{tree: newTree([]Node{{Name: taxonomy.RootName}})}
	p.visit(document, noParent)
	if len(p.tree.nodes) == 1 {
		return nil, fmt.Errorf("%s: no heading, list or table of the page names an aspect", table.Name(path))
	}
	return p.tree, nil
}

// noParent is the parent of an element outside any list item. It goes under the last heading.
const noParent = -1

// page is a specification page being read.
type page struct {
	tree *Tree
	// sections has the node of the heading in force at each level, h1 to h6.
	sections [6]int
}

func (p *page) section(parent int) int {
	if parent == noParent {
		return p.sections[len(p.sections)-1]
	}
	return parent
}

func (p *page) visit(element *html.Node, parent int) {
	switch element.DataAtom {
	case atom.Head, atom.Script, atom.Style, atom.Nav, atom.Footer, atom.Aside, atom.Select, atom.Template, atom.Noscript:
		return
	case atom.H1: // the product's own name
		clear(p.sections[:])
	case atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		level := int(element.Data[1] - '1')
		id := p.add(textOf(element), p.sections[level-1])
		for ; level < len(p.sections); level++ {
			p.sections[level] = id
		}
	case atom.Li, atom.Dt:
		if first := firstElement(element); first == nil || first.DataAtom != atom.A || textOf(first) != textOf(element) {
			parent = p.add(textOf(element), p.section(parent))
		}
	case atom.Table:
		p.table(element, p.section(parent))
		return
	}
	for child := range element.ChildNodes() {
		p.visit(child, parent)
	}
}

// table adds the first cell of each row. A caption, a row of one cell, and a
// cell that spans rows each start a group of rows.
func (p *page) table(element *html.Node, parent int) {
	group := parent
	for row := range element.Descendants() {
		if row.DataAtom == atom.Caption {
			parent = p.add(textOf(row), parent)
			group = parent
		}
		if row.DataAtom != atom.Tr {
			continue
		}
		cells := slices.DeleteFunc(slices.Collect(row.ChildNodes()), func(n *html.Node) bool { return n.Type != html.ElementNode })
		switch {
		case len(cells) == 0:
		case len(cells) == 1:
			group = p.add(textOf(cells[0]), parent)
		case slices.ContainsFunc(cells[0].Attr, func(a html.Attribute) bool { return a.Key == "rowspan" && a.Val != "1" }):
			if group = p.add(textOf(cells[0]), parent); len(cells) > 2 {
				p.add(textOf(cells[1]), group)
			}
		case slices.ContainsFunc(cells, func(n *html.Node) bool { return n.DataAtom == atom.Td }): // not the columns' titles
			p.add(textOf(cells[0]), group)
		}
	}
}

// add adds the label in text under parent. It returns the parent for what
// follows: the new node, or parent again if text names no aspect.
func (p *page) add(text string, parent int) int {
	name, ok := labelOf(text)
	if !ok || len(p.tree.nodes) > maxOutline {
		return parent
	}
	id, known := p.tree.byKey[Key(name)]
	if parent != Root && (taxonomy.IsGeneric(Key(name)) || known && id != parent && p.tree.nodes[id].Parent != parent) {
		// "Type" under "Battery" is the battery's, and says nothing of any other type.
		name = p.tree.nodes[parent].Name + "_" + name
		id, known = p.tree.byKey[Key(name)]
	}
	if known {
		return id
	}
	if len(name) > maxName {
		return parent
	}
	return p.tree.add(Node{Name: name, Parent: parent, Basis: taxonomy.ByOutline})
}

// labelOf returns the name in "Weight (g): 120". It fails for a value, a
// sentence, or a title that any page has.
func labelOf(text string) (name string, ok bool) {
	if end := strings.IndexAny(text, ":("); end >= 0 {
		text = text[:end]
	}
	parts := taxonomy.Words(text)
	if len(parts) == 0 || len(parts) > maxLabelWords || strings.ContainsFunc(text, unicode.IsDigit) {
		return "", false
	}
	switch Key(parts[len(parts)-1]) {
	case "specification", "spec", "detail", "overview", "general", "information", "info", "description", "other", "misc", "miscellaneous", "review":
		return "", false
	}
	return corpus.Name(strings.Join(parts, " ")), true
}

// textOf returns an element's text, less that of any list or table in it.
func textOf(element *html.Node) string {
	var text strings.Builder
	var collect func(*html.Node)
	collect = func(n *html.Node) {
		if n.Type == html.TextNode {
			text.WriteString(n.Data + " ")
		}
		for child := range n.ChildNodes() {
			if !slices.Contains([]atom.Atom{atom.Ul, atom.Ol, atom.Dl, atom.Table, atom.Script, atom.Style, atom.Sup}, child.DataAtom) {
				collect(child)
			}
		}
	}
	collect(element)
	return strings.TrimSpace(text.String())
}

func firstElement(parent *html.Node) *html.Node {
	for child := range parent.ChildNodes() {
		if child.Type == html.ElementNode {
			return child
		}
	}
	return nil
}
