package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/eval"
	"github.com/seer-toolkit/seer/internal/generate"
	"github.com/seer-toolkit/seer/internal/pairs"
)

func evalExplanationsCommand() *cli.Command {
	return &cli.Command{
		Name:  "explanations",
		Usage: "score explanations against what users really wrote, beside the paper's methods and baselines",
		Flags: []cli.Flag{
			cmdline.ModelFlag(), cmdline.ChoiceFlag("on", "the reviews to explain", "test", "validation"),
			cmdline.ChoiceFlag("demand", "the aspects to explain: those of the held-out review, as in the paper, or chosen as for a shop", string(eval.Stated), string(eval.Automatic)),
			&cli.StringSliceFlag{Name: "methods", DefaultText: "all but the other δs and the generators", Usage: "the `METHODS` to run, of " + strings.Join(eval.KnownMethods(eval.Stated), ", ")},
			&cli.StringFlag{Name: "pair-models", TakesFile: true, Usage: "take SSE and ESIM from the model in `DIR`, which was trained on the same reviews"},
			&cli.IntFlag{Name: "item-reviews", Value: eval.DefaultItemReviews, Usage: "explain at most `N` reviews of one item"},
			&cli.StringFlag{Name: "dump", TakesFile: true, Usage: "write each explanation and its reference to `FILE`, as JSON Lines"},
			sampleFlag(), cmdline.SeedFlag(), cmdline.JSONFlag(), cmdline.RuntimeFlag(),
		},
		Action: runEvalExplanations,
	}
}

// namedMethods returns the methods of --methods.
func namedMethods(c *cli.Context, demand eval.Demand) (names []string, err error) {
	known := eval.KnownMethods(demand)
	for _, list := range c.StringSlice("methods") {
		for name := range strings.SplitSeq(strings.ToLower(list), ",") {
			if name = strings.TrimSpace(name); !slices.Contains(known, name) {
				return nil, cmdline.Usagef("--methods %q is not one of %s, which are the methods of --demand %s", name, strings.Join(known, ", "), demand)
			}
			names = append(names, name)
		}
	}
	return names, nil
}

func runEvalExplanations(c *cli.Context) error {
	opts := eval.ExplanationOptions{
		Demand: eval.Demand(c.String("demand")), Validation: c.String("on") == "validation", Seed: c.Uint64("seed"), Progress: cmdline.Notices(c).Step("explaining", "reviews"),
		Log: cmdline.Notices(c),
	}
	if opts.ItemReviews = c.Int("item-reviews"); opts.ItemReviews < 1 {
		return cmdline.Usagef("--item-reviews is %d, and must be at least 1", opts.ItemReviews)
	}
	var err error
	if opts.Methods, err = namedMethods(c, opts.Demand); err != nil {
		return err
	}
	model, err := openModel(c, seer.TrainOnly())
	if err != nil {
		return err
	}
	defer model.Close()
	if dir := c.String("pair-models"); dir != "" {
		if err := pairs.Borrow(bundle.Of(model), dir); err != nil {
			return err
		}
	}
	var scores *eval.ExplanationScores
	err = cmdline.WriteOutput(c, "dump", explanationsDump, func(w io.Writer) error {
		data, err := eval.Load(c.Context, bundle.Of(model), c.Int("sample"))
		if err != nil {
			return err
		}
		experiment, err := eval.NewExperiment(c.Context, model, data)
		if err != nil {
			return err
		}
		if scores, err = experiment.Explanations(c.Context, opts); err != nil {
			return err
		}
		return scores.Dump(w)
	}, c.String("model"))
	if err != nil {
		return err
	}
	return show(c, scores, func(p *page) { describeExplanations(p, scores) })
}

func describeExplanations(p *page, s *eval.ExplanationScores) {
	p.sample(s.Sample)
	p.line("%s", s.Scope())
	p.line("")
	if s.Demand == eval.Automatic {
		describeAutomatic(p, s)
	} else {
		describeStated(p, s)
	}
	p.line("attested: its praise and complaints that some review of the item makes. words: in an explanation that is not empty.")
	for _, name := range s.Names {
		if g, generated := s.Generators[name]; generated {
			describeGenerator(p, name, g)
		}
	}
	for _, reason := range s.Skipped {
		p.line("Not run: %s.", reason)
	}
}

func describeGenerator(p *page, name string, g generate.Summary) {
	text := fmt.Sprintf("%s: trained on %d of %d sentences, with %d words, up to epoch %d", name, g.Sentences, g.Sentences+g.LeftOut, g.Words, g.Epoch)
	if g.Perplexity > 0 {
		text += fmt.Sprintf("; perplexity %.1f on validation", g.Perplexity)
	}
	p.line("%s.", text)
}

func describeAutomatic(p *page, s *eval.ExplanationScores) {
	p.row("method", "similarity", "95% interval", "p", "own-user wins", "95% interval", "same as other", "FMR", "R-L", "attested", "distinct", "answered", "words")
	var reasons []eval.Reasons
	for _, name := range s.Names {
		f := s.Methods[name].Figures
		v := f.Values
		p.row(name, v[eval.Similarity].Decimals(4), eval.FormatInterval(f.Intervals[eval.Similarity]), formatTest(f, eval.Similarity),
			v[eval.OwnUserWins], eval.FormatInterval(f.Intervals[eval.OwnUserWins]), v[eval.SameAsOther], v[eval.FMR], v[eval.RougeL].Decimals(4),
			v[eval.Attested], v[eval.Distinct], v[eval.Answered], v[eval.Words].Decimals(1))
		reasons = append(reasons, f.Reasons)
	}
	p.reasons(reasons...)
	p.line("")
	p.line("similarity: tf-idf cosine with the user's review. p: one-tailed paired t-test that %s is ahead on it.", eval.Product)
	p.line("own-user wins: how often it is nearer to that review than a random other user's explanation; 0.5 is not personal.")
	p.line("same as other: how often those two have the same sentences. FMR: the share of the review's aspects that it names.")
}

func describeStated(p *page, s *eval.ExplanationScores) {
	describeFigures(p, s, func(m *eval.MethodScores) *eval.Figures { return m.Figures })
	if p.line(""); s.ExactReviews < eval.MinCases {
		p.line("%d have an item with a train sentence on a demanded aspect, which is too few for a table of their own.", s.ExactReviews)
	} else {
		p.line("The %d whose item has a train sentence on a demanded aspect", s.ExactReviews)
		describeFigures(p, s, func(m *eval.MethodScores) *eval.Figures { return m.Exact })
	}
	p.line("")
	if v := s.Solvers; v != nil && v.Coverage.Measured() {
		ratio, reason := v.TimeRatio()
		p.line("Greedy against the ILP, on %d instances: coverage %s, excess cost %s, optimal on %s, time %s; the ILP proved %s",
			v.Instances, v.Coverage.Percent(1), v.ExcessCost.Percent(2), v.GreedyOptimal.Percent(1), ratio.Percent(0), v.Proven.Percent(1))
		p.reasons(eval.Reasons{"time": reason})
	} else if v != nil {
		p.line("Greedy is not compared with the ILP: %s.", v.Reasons["coverage"])
	}
	if len(s.Deltas) > 1 {
		var scores []string
		for _, delta := range []seer.Delta{seer.TFIDF, seer.Network, seer.Encoder, seer.SSE, seer.ESIM} {
			if score, ran := s.Deltas[delta]; ran {
				scores = append(scores, string(delta)+" "+score.Decimals(4))
			}
		}
		p.line("ROUGE-L by the distance between sentences, δ: %s", strings.Join(scores, ", "))
	}
	p.line("Each method may write as many sentences as the demand has. %s fills unmet places from other aspects, which is not coverage.", eval.Product)
	p.line("polarity: how often it agrees with the user's verdict. in train: attested by a train review.")
	p.line("+tree: coverage that also counts synonyms and parts. p: one-tailed paired t-test that %s is ahead on ROUGE-L.", eval.Product)
}

func describeFigures(p *page, s *eval.ExplanationScores, of func(*eval.MethodScores) *eval.Figures) {
	p.row("method", "coverage", "+tree", "R-1", "R-2", "R-L", "95% interval", "p", "BLEU", "polarity", "attested", "in train", "distinct", "answered", "words")
	var reasons []eval.Reasons
	for _, name := range s.Names {
		f := of(s.Methods[name])
		v := f.Values
		p.row(name, v[eval.Coverage], v[eval.HierarchyCoverage], v[eval.Rouge1].Decimals(4), v[eval.Rouge2].Decimals(4), v[eval.RougeL].Decimals(4),
			eval.FormatInterval(f.Intervals[eval.RougeL]), formatTest(f, eval.RougeL),
			v[eval.BLEU].Decimals(4), v[eval.PolarityAgreement], v[eval.Attested], v[eval.AttestedInTrain], v[eval.Distinct], v[eval.Answered], v[eval.Words].Decimals(1))
		reasons = append(reasons, f.Reasons)
	}
	p.reasons(reasons...)
}

// formatTest writes the p-value of a measure, or nothing where no test was made.
func formatTest(f *eval.Figures, measure eval.Measure) string {
	if f.PValues == nil {
		return ""
	}
	return eval.FormatP(f.PValues[measure])
}

// reasons adds a line for each cause of the dashes in the table above.
func (p *page) reasons(all ...eval.Reasons) {
	for _, reason := range eval.DistinctReasons(all...) {
		p.line("%s not measured: %s", eval.Dash, reason)
	}
}
