package main

import (
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/cornac"
	"github.com/seer-toolkit/seer/internal/eval"
)

func evalSentimentCommand() *cli.Command {
	return &cli.Command{
		Name:  "sentiment",
		Usage: "score a model folder's sentiment model, or fit one to cornac's files and score that",
		Flags: slices.Concat([]cli.Flag{
			cmdline.ModelFlag(), sampleFlag(),
			&cli.StringFlag{Name: "ratings", TakesFile: true, Usage: "the train ratings, a `FILE` of user,item,rating,time"},
			&cli.StringFlag{Name: "tuples", TakesFile: true, Usage: "the sentiment, a `FILE` of user,item,aspect:opinion:polarity,..."},
			&cli.StringFlag{Name: "triples", TakesFile: true, Usage: "the test polarities, a CSV `FILE` of user,item,aspect,positive"},
			&cli.StringFlag{Name: "test-ratings", TakesFile: true, Usage: "the test ratings, for RMSE and ranking, a `FILE` like --ratings"},
		}, sentimentFlags(), []cli.Flag{
			cmdline.SeedFlag(), &cli.StringFlag{Name: "dump", TakesFile: true, Usage: "write each test triple's z to a CSV `FILE`"}, cmdline.JSONFlag(),
		}),
		Action: evalSentiment,
	}
}

func evalSentiment(c *cli.Context) error {
	sources := []string{"ratings", "tuples", "triples", "test-ratings", "import"}
	score := scoreSentimentFiles
	if c.String("model") != "" {
		score = scoreSentimentFolder
		for _, flag := range append(sources, "sentiment", "iterations", "seed") {
			if c.IsSet(flag) {
				return cmdline.Usagef("--%s does not go with --model, which is scored as it was trained", flag)
			}
		}
	} else if !c.IsSet("ratings") {
		return cmdline.Usagef("--model is needed, or else --ratings, --tuples and --triples; see `%s --help`", c.Command.HelpName)
	}
	inputs := []string{c.String("model")}
	for _, flag := range sources {
		inputs = append(inputs, c.String(flag))
	}
	var s *eval.SentimentScores
	if err := cmdline.WriteOutput(c, "dump", sentimentDump, func(dump io.Writer) (err error) {
		if s, err = score(c); err != nil {
			return err
		}
		return s.Dump(dump)
	}, inputs...); err != nil {
		return err
	}
	return show(c, s, func(p *page) { describeSentiment(p, s) })
}

func scoreSentimentFolder(c *cli.Context) (*eval.SentimentScores, error) {
	return scoreFolder(c, c.String("model"), func(data *eval.Data) (*eval.SentimentScores, error) {
		return eval.Sentiment(c.Context, data, cmdline.Notices(c))
	})
}

func scoreSentimentFiles(c *cli.Context) (*eval.SentimentScores, error) {
	if err := cmdline.Need(c, "tuples", "triples"); err != nil {
		return nil, err
	}
	opts, err := sentimentOptions(c)
	if err != nil {
		return nil, err
	}
	data, skipped, err := cornac.ReadData(c.Context, cornac.Files{
		Ratings: c.String("ratings"), TestRatings: c.String("test-ratings"), Tuples: c.String("tuples"), Triples: c.String("triples"),
	})
	if err != nil {
		return nil, err
	}
	log := cmdline.Notices(c)
	for _, notice := range skipped {
		log.Printf("%s", notice)
	}
	if !c.IsSet("test-ratings") {
		log.Printf("without --test-ratings, ranking looks for the items of the triples")
	}
	return eval.FitSentiment(c.Context, data, opts, log)
}

func describeSentiment(p *page, s *eval.SentimentScores) {
	name := string(s.Kind)
	if s.Imported {
		name = "imported " + name
	}
	p.sample(s.Sample)
	p.line("%d test triples in %d reviews; %d test ratings; top-50 lists for %d users", s.Triples, s.Reviews, s.Ratings, s.Users)
	p.line("")
	p.row("", name, "baseline", "")
	row := func(measure string, model, baseline eval.Figure, what string) {
		p.row(measure, model.Decimals(4), baseline.Decimals(4), what)
	}
	b := s.Baseline
	row("polarity AUC", s.AUC, b.AUC, "the aspect's mean")
	row("  within aspects", s.AUCWithinAspects, b.AUCWithinAspects, "")
	row("  Brier score", s.Brier, b.Brier, "")
	row("  calibration error", s.CalibrationError, b.CalibrationError, "")
	row("rating RMSE", s.RMSE, b.RMSE, "the item's mean")
	row("ranking NDCG@50", s.NDCG, b.NDCG, "the most reviewed items")
	row("  Recall@50", s.Recall, b.Recall, "")
	row("demand recall@3", s.DemandRecall, b.DemandRecall, "the item's most mentioned aspects")
	p.reasons(s.Reasons)
	p.line("")
	if t := s.Theta; t != nil {
		p.line("coherence cost θ: median %.4f, and from %.4f to %.4f for eight reviewers in ten", t.Median, t.P10, t.P90)
	}
	if s.Iterations > 0 {
		p.line("%d iterations", s.Iterations)
	}
	if s.TrainSeconds > 0 {
		p.line("fitted in %.1f s, after %.1f s on a validation split", s.TrainSeconds, s.ValidationSeconds)
	}
}
