package main

import (
	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/eval"
	"github.com/seer-toolkit/seer/internal/treebuild"
)

func evalHierarchyCommand() *cli.Command {
	return &cli.Command{
		Name:      "hierarchy",
		Usage:     "score the aspect tree, its ablations and its baselines against known parents",
		ArgsUsage: "[MORE QUADS...]",
		Flags: append(treeFlags(),
			&cli.StringSliceFlag{Name: "quads", TakesFile: true, Usage: "ACOS `FILE`s, of which the tree sees the sentences and the aspect terms"},
			&cli.StringFlag{Name: "parents", TakesFile: true, Usage: "a table `FILE` with the columns aspect and parent"},
			cmdline.EncoderFlag(cmdline.DefaultEncoder), cmdline.RuntimeFlag(), cmdline.JSONFlag()),
		Action: evalHierarchy,
	}
}

func evalHierarchy(c *cli.Context) error {
	if err := cmdline.Need(c, "quads", "outline", "parents"); err != nil {
		return err
	}
	opts, err := hierarchyOptions(c)
	if err != nil {
		return err
	}
	quads, err := eval.ReadQuads(append(c.StringSlice("quads"), c.Args().Slice()...)...)
	if err != nil {
		return err
	}
	parents, err := eval.ReadParents(c.String("parents"), opts.Outline)
	if err != nil {
		return err
	}
	encoder, err := cmdline.OpenEncoder(c)
	if err != nil {
		return err
	}
	defer encoder.Close()
	build := treebuild.Options{Options: opts, Encoder: treebuild.NewNameEncoder(encoder)}
	s, err := eval.Hierarchy(c.Context, quads, parents, build, cmdline.Notices(c).Step("ablations", "trees"))
	if err != nil {
		return err
	}
	return show(c, s, func(p *page) {
		p.line("%d aspects, each answered by the nearest node of the outline above it", s.Aspects)
		labelTable(p, s.LabelScores, append(s.Baselines, s.Ablations...))
		p.line("%.3f are right with no node between", s.DirectAccuracy)
		p.line("%.3f are placed surely enough for explanations, and %.3f of those are right", s.SureShare, s.SurePrecision)
	})
}

func evalImplicitCommand() *cli.Command {
	return &cli.Command{
		Name:  "implicit",
		Usage: "score the categories given to opinions that name no aspect",
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "train", TakesFile: true, Usage: "the ACOS `FILE` to learn from; may be repeated"},
			&cli.StringFlag{Name: "test", TakesFile: true, Usage: "the ACOS `FILE` to score"},
			cmdline.SeedFlag(), cmdline.JSONFlag(),
		},
		Action: evalImplicit,
	}
}

func evalImplicit(c *cli.Context) error {
	if err := cmdline.Need(c, "train", "test"); err != nil {
		return err
	}
	train, err := eval.ReadQuads(c.StringSlice("train")...)
	if err != nil {
		return err
	}
	test, err := eval.ReadQuads(c.String("test"))
	if err != nil {
		return err
	}
	s, err := eval.Implicit(c.Context, train, test, c.Uint64("seed"))
	if err != nil {
		return err
	}
	return show(c, s, func(p *page) {
		p.line("%d quads with an opinion and no aspect", s.Quads)
		labelTable(p, s.LabelScores, s.Baselines)
		p.line("%.3f get a confident answer, and %.3f of those are right", s.ConfidentShare, s.ConfidentPrecision)
	})
}

func evalProsConsCommand() *cli.Command {
	return &cli.Command{
		Name:      "pros-cons",
		Usage:     "score the extracted aspects with and without the filter that pros and cons teach",
		ArgsUsage: "HU_LIU_FILE...",
		Flags:     []cli.Flag{prosConsFlag(), cmdline.JSONFlag()},
		Action:    evalProsCons,
	}
}

func evalProsCons(c *cli.Context) error {
	if err := cmdline.Need(c, "pros-cons"); err != nil {
		return err
	}
	if !c.Args().Present() {
		return cmdline.Usagef("a labelled file is needed; see `%s --help`", c.Command.HelpName)
	}
	classifier, err := prosAndCons(c)
	if err != nil {
		return err
	}
	s, err := eval.ProsAndCons(c.Context, classifier, c.Args().Slice())
	if err != nil {
		return err
	}
	return show(c, s, func(p *page) {
		p.row("", "precision", "recall", "distinct: precision", "recall")
		p.row("extracted", s.Before.Precision, s.Before.Recall, s.Before.DistinctPrecision, s.Before.DistinctRecall)
		p.row("filtered", s.After.Precision, s.After.Recall, s.After.DistinctPrecision, s.After.DistinctRecall)
	})
}

func labelTable(p *page, ours eval.LabelScores, others []eval.LabelMethod) {
	p.row("", "accuracy", "macro F1")
	p.row("seer", ours.Accuracy, ours.MacroF1)
	for _, m := range others {
		p.row(m.Name, m.Accuracy, m.MacroF1)
	}
}
