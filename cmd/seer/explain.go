package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/cmdline"
)

func explainCommand() *cli.Command {
	return &cli.Command{
		Name:  "explain",
		Usage: "explain an item to a user in reviewers' sentences",
		Flags: slices.Concat(
			[]cli.Flag{cmdline.ModelFlag(), &cli.StringFlag{Name: "item", Usage: "the item's `ID`"}},
			cmdline.RequestFlags(),
			cmdline.BatchFlags(), []cli.Flag{cmdline.JSONFlag(), cmdline.RuntimeFlag()}),
		Action: explain,
	}
}

func explain(c *cli.Context) error {
	if err := cmdline.CheckExplainFlags(c); err != nil {
		return err
	}
	request, err := cmdline.ReadRequest(c)
	if err != nil {
		return err
	}
	model, release, err := borrowModel(c)
	if err != nil {
		return err
	}
	defer release() //nolint:errcheck // it was only read
	if err := supplyPairModel(c, model); err != nil {
		return err
	}
	if c.IsSet("batch") {
		return explainBatch(c, model, request)
	}
	explanation, err := model.Explain(c.Context, request)
	if err != nil {
		return withRemedy(c, err)
	}
	cmdline.Tell(c, explanation.Notices)
	return show(c, explanation, func(p *page) { p.explanation(explanation) })
}

// explanation shows each sentence with its source, and then the evidence by aspect.
func (p *page) explanation(e *seer.Explanation) {
	if e.Title != "" {
		p.line("%s", e.Title)
		p.line("")
	}
	if len(e.Understood) > 0 {
		p.line("understood from the user's reviews: %s", corpus.Spoken(strings.Join(e.Understood, ", ")))
		p.line("")
	}
	if len(e.Aspects) == 0 {
		p.line("No other reviewer of %s has a sentence to show.", e.Item)
	} else if len(e.Sentences) == 0 {
		p.line("No other reviewer of %s has a sentence on what was asked for.", e.Item)
	}
	for _, s := range e.Sentences {
		p.sentence(s)
	}
	if len(e.Aspects) > 0 {
		p.line("")
		p.row("aspect", "praise", "complaints", "predicted")
	}
	for _, a := range e.Aspects {
		p.row(corpus.Spoken(a.Name), a.Positive, a.Negative, fmt.Sprintf("%+.2f", a.Predicted))
	}
	var unmet []string
	for _, aspect := range slices.Sorted(maps.Keys(e.Unmet)) {
		unmet = append(unmet, fmt.Sprintf("%s:%d", aspect, e.Unmet[aspect]))
	}
	if len(unmet) > 0 {
		p.line("")
		p.line("unmet, for want of sentences: %s", strings.Join(unmet, ", "))
	}
}

func (p *page) sentence(s seer.Sentence) {
	text, about := s.Text, corpus.Spoken(s.Aspect)
	if s.Edited {
		start, end := s.OpinionSpan[0], s.OpinionSpan[1]
		text = text[:start] + "[" + text[start:end] + "]" + text[end:]
	}
	switch s.Via {
	case seer.ViaSynonym, seer.ViaChild:
		about += fmt.Sprintf(", by its %s %q", s.Via, corpus.Spoken(s.About))
	case seer.ViaMention:
		about += ", mentioned"
	case seer.ViaImplied:
		about += ", implied"
	case seer.ViaFill:
		about += ", filling an unmet place"
	}
	p.line("%s", text)
	author := "anonymous reviewer"
	if s.Reviewer != "" {
		author = "reviewer " + s.Reviewer
	}
	if s.Edited {
		author = "adapted from " + author
	}
	p.line("    %s · %s · support %d · confidence %.2f", about, author, s.Support, s.Confidence)
	if s.Edited {
		p.line("    edited from: %s", s.Original)
	}
	for _, sentence := range s.AttestedBy {
		p.line("    attested by: %s", sentence)
	}
	if s.Source != nil {
		p.line("    in the review: %s«%s»%s", s.Source.Before, s.Original, s.Source.After)
	}
}
