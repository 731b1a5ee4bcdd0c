package main

import (
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/aspects/extract"
	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/eval"
	"github.com/seer-toolkit/seer/internal/labels"
)

func evalExtractionCommand() *cli.Command {
	return &cli.Command{
		Name:      "extraction",
		Usage:     "score the extracted aspects and opinions against labelled sentences",
		ArgsUsage: "FILE...",
		Flags: append([]cli.Flag{
			cmdline.ChoiceFlag("format", "the labels, ASTE's triplets or Hu and Liu's aspects", "aste", "huliu"), cmdline.JSONFlag(),
		}, cmdline.ExtractFlags()...),
		Action: func(c *cli.Context) error {
			if !c.Args().Present() {
				return cmdline.Usagef("a labelled file is needed; see `%s --help`", c.Command.HelpName)
			}
			opts, err := cmdline.ExtractOptions(c)
			if err != nil {
				return err
			}
			defer opts.Encoder.Close()
			if c.String("format") == "huliu" {
				return scoreAspects(c, opts)
			}
			return scoreTriplets(c, opts)
		},
	}
}

// scoreTriplets takes all the files as one corpus.
func scoreTriplets(c *cli.Context, opts extract.Options) error {
	var sentences []labels.Sentence
	for _, path := range c.Args().Slice() {
		more, err := labels.ReadASTE(path)
		if err != nil {
			return err
		}
		sentences = append(sentences, more...)
	}
	s, err := eval.Extraction(c.Context, sentences, opts)
	if err != nil {
		return err
	}
	return show(c, s, func(p *page) {
		p.line("%d sentences", s.Sentences)
		p.row("", "F1", "precision", "recall")
		p.row("triplets", s.TripletF1, s.TripletPrecision, s.TripletRecall)
		p.row("pairs", s.PairF1, s.PairPrecision, s.PairRecall)
	})
}

// scoreAspects takes each file as one product, and averages over them.
func scoreAspects(c *cli.Context, opts extract.Options) error {
	type product struct {
		File string `json:"file"`
		eval.AspectScores
	}
	var mean eval.AspectScores
	var products []product
	n := float64(c.NArg())
	for _, path := range c.Args().Slice() {
		sentences, err := eval.ReadAspectSentences(path)
		if err != nil {
			return err
		}
		s, err := eval.AspectExtraction(c.Context, sentences, opts)
		if err != nil {
			return err
		}
		products = append(products, product{path, s})
		mean.Precision, mean.DistinctPrecision = mean.Precision+s.Precision/n, mean.DistinctPrecision+s.DistinctPrecision/n
		mean.Recall, mean.DistinctRecall = mean.Recall+s.Recall/n, mean.DistinctRecall+s.DistinctRecall/n
		mean.Sentences += s.Sentences
	}
	report := struct {
		eval.AspectScores
		Products []product `json:"products"`
	}{mean, products}
	return show(c, report, func(p *page) {
		p.row("", "sentences", "precision", "recall", "distinct: precision", "recall")
		for _, s := range append(products, product{"mean", mean}) {
			p.row(filepath.Base(s.File), s.Sentences, s.Precision, s.Recall, s.DistinctPrecision, s.DistinctRecall)
		}
	})
}
