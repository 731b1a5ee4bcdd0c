package main

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/jsonl"
	"github.com/seer-toolkit/seer/internal/plain"
)

// show prints a command's result: value as JSON under --json, and otherwise
// what describe puts on a page.
func show(c *cli.Context, value any, describe func(*page)) error {
	cmdline.Notices(c).Clear() // a pipe may lead to the terminal too
	if c.Bool("json") {
		return jsonl.Write(c.App.Writer, value)
	}
	return writePage(c.App.Writer, describe)
}

func writePage(w io.Writer, describe func(*page)) error {
	var text bytes.Buffer
	p := &page{tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)}
	describe(p)
	if err := p.table.Flush(); err != nil {
		return err
	}
	_, err := text.WriteTo(w)
	return err
}

// page collects text for people to read. Nothing put on it can control the terminal.
type page struct{ table *tabwriter.Writer }

// line adds a line of text, and ends any table above it.
func (p *page) line(format string, args ...any) { p.row(plain.Sprintf(format, args...)) }

// row adds a row to a table. A float64 is shown with three decimals.
func (p *page) row(cells ...any) {
	texts := make([]string, len(cells))
	for i, cell := range cells {
		if f, ok := cell.(float64); ok {
			cell = fmt.Sprintf("%.3f", f)
		}
		texts[i] = plain.Line(fmt.Sprint(cell))
	}
	_, _ = io.WriteString(p.table, strings.Join(texts, "\t")+"\n") // it writes to memory
}
