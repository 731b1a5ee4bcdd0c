package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/eval"
)

func evalExplanationsCommand() *cli.Command {
	return &cli.Command{
		Name:  "explanations",
		Usage: "score explanations against what users really wrote, beside the paper's methods and baselines",
		Flags: []cli.Flag{
			modelFlag(), choiceFlag("on", "the reviews to explain", "test", "validation"),
			&cli.StringSliceFlag{Name: "methods", DefaultText: "all", Usage: "the `METHODS` to run, of " + strings.Join(eval.ExplanationMethods(), ", ")},
			&cli.IntFlag{Name: "item-reviews", Value: eval.DefaultItemReviews, Usage: "explain at most `N` reviews of one item"},
			&cli.StringFlag{Name: "dump", TakesFile: true, Usage: "write each explanation and its reference to `FILE`, as JSON Lines"},
			seedFlag(), jsonFlag(), runtimeFlag(),
		},
		Action: runEvalExplanations,
	}
}

func runEvalExplanations(c *cli.Context) error {
	opts := eval.ExplanationOptions{Validation: c.String("on") == "validation", Seed: c.Uint64("seed"), Progress: notices(c).Step("explaining", "reviews")}
	if opts.ItemReviews = c.Int("item-reviews"); opts.ItemReviews < 1 {
		return usagef("--item-reviews is %d, and must be at least 1", opts.ItemReviews)
	}
	for _, list := range c.StringSlice("methods") {
		for name := range strings.SplitSeq(strings.ToLower(list), ",") {
			if name = strings.TrimSpace(name); !slices.Contains(eval.ExplanationMethods(), name) {
				return usagef("--methods %q is not one of %s", name, strings.Join(eval.ExplanationMethods(), ", "))
			}
			opts.Methods = append(opts.Methods, name)
		}
	}
	model, err := openModel(c, seer.TrainOnly())
	if err != nil {
		return err
	}
	defer model.Close()
	var scores *eval.ExplanationScores
	err = writeOutput(c, "dump", explanationsDump, func(w io.Writer) error {
		reviews, err := bundle.Of(model).Corpus()
		if err != nil {
			return err
		}
		if scores, err = eval.Explanations(c.Context, model, reviews, opts); err != nil {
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
	p.line("All %d %s reviews. One with no explanation scores 0, and no baseline has more sentences than %s.", s.Reviews, s.Split, eval.Product)
	if s.LeftOutReviews > 0 {
		p.line("Another %d, of the most reviewed items, were left out; raise --item-reviews to explain them.", s.LeftOutReviews)
	}
	if s.NewItemReviews > 0 {
		p.line("%d are of an item that has no train sentence, so there is nothing to select for them.", s.NewItemReviews)
	}
	describeFigures(p, s, func(m *eval.MethodScores) *eval.Figures { return &m.Figures })
	if s.ExactReviews > 0 {
		p.line("")
		p.line("The %d whose item has a train sentence on a demanded aspect", s.ExactReviews)
		describeFigures(p, s, func(m *eval.MethodScores) *eval.Figures { return &m.Exact })
	}
	if slices.ContainsFunc(s.Names, func(name string) bool { return s.Methods[name].FullLength != nil }) {
		p.line("")
		p.line("All %d again, with the baselines free to fill the whole demand where %s leaves some unmet", s.Reviews, eval.Product)
		describeFigures(p, s, func(m *eval.MethodScores) *eval.Figures { return m.FullLength })
	}
	p.line("")
	p.line("+tree: coverage with the hierarchy. p: one-tailed paired t-test that %s is ahead on ROUGE-L. Words, reviews: in one explanation.", eval.Product)
	for _, reason := range s.Skipped {
		p.line("Not run: %s.", reason)
	}
	if v := s.Solvers; v != nil {
		p.line("Greedy against the ILP (Table 3), on %d instances: coverage %.1f%%, cost %+.2f%%, optimal on %.1f%%, %.0f ms against %.0f ms; the ILP proved %.1f%%",
			v.Instances, 100*v.Coverage, 100*v.ExcessCost, 100*v.GreedyOptimal, 1000*v.Seconds[seer.Greedy], 1000*v.Seconds[seer.ILP], 100*v.Proven)
	}
	if len(s.Deltas) > 1 {
		p.line("The choice of δ (Table 4), by ROUGE-L: %s %.4f, %s %.4f", seer.TFIDF, s.Deltas[seer.TFIDF], seer.Network, s.Deltas[seer.Network])
	}
}

func describeFigures(p *page, s *eval.ExplanationScores, of func(*eval.MethodScores) *eval.Figures) {
	p.row("method", "coverage", "+tree", "R-1", "R-2", "R-L", "95% interval", "p", "BLEU", "polarity", "distinct", "words", "reviews")
	fine := func(value float64) string { return fmt.Sprintf("%.4f", value) }
	for _, name := range s.Names {
		f, test := of(s.Methods[name]), ""
		if f == nil {
			continue
		}
		if f.PValues != nil {
			test = eval.FormatP(f.PValues.RougeL)
		}
		p.row(name, f.Coverage, f.HierarchyCoverage, fine(f.Rouge1), fine(f.Rouge2), fine(f.RougeL),
			fmt.Sprintf("%.3f-%.3f", f.Intervals.RougeL.Low, f.Intervals.RougeL.High), test,
			fine(f.BLEU), f.PolarityAgreement, f.Distinct, fmt.Sprintf("%.1f", f.Size.Words), fmt.Sprintf("%.2f", f.Size.Reviews))
	}
}
