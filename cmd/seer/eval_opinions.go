package main

import (
	"fmt"
	"io"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/eval"
)

// rankedAspectRows is how many aspects the page lists. The JSON has them all.
const rankedAspectRows = 10

func evalOpinionsCommand() *cli.Command {
	return &cli.Command{
		Name:  "opinions",
		Usage: "hide each test sentence's opinion, and see how high the model ranks it",
		Flags: []cli.Flag{
			&cli.StringSliceFlag{Name: "model", TakesFile: true, KeepSpace: true, Usage: "the model folder `DIR`; repeat it to compare networks, as the paper's Table 5 does"},
			&cli.StringFlag{Name: "dump", TakesFile: true, Usage: "write each sentence's rank to a CSV `FILE`"},
			sampleFlag(), cmdline.SeedFlag(), cmdline.JSONFlag(), cmdline.RuntimeFlag(),
		},
		Action: evalOpinions,
	}
}

// comparedModel is a model's scores among those of others.
type comparedModel struct {
	Model string `json:"model"`
	*eval.OpinionScores
}

// networkTest says whether Model's network ranks better than that of Against.
type networkTest struct {
	Model   string `json:"model"`
	Against string `json:"against"`
	eval.OpinionTest
}

// opinionComparison has the keys of the first model's scores, and then all models'.
type opinionComparison struct {
	*eval.OpinionScores
	Models []comparedModel `json:"models"`
	Tests  []networkTest   `json:"tests"`
}

func evalOpinions(c *cli.Context) error {
	if err := cmdline.Need(c, "model"); err != nil {
		return err
	}
	dirs := c.StringSlice("model")
	if len(dirs) > 1 {
		if c.IsSet("dump") {
			return cmdline.Usagef("--dump goes with one --model, not %d", len(dirs))
		}
		return compareOpinions(c, dirs)
	}
	var s *eval.OpinionScores
	if err := cmdline.WriteOutput(c, "dump", opinionsDump, func(dump io.Writer) (err error) {
		if s, err = scoreOpinions(c, dirs[0]); err != nil {
			return err
		}
		return s.Dump(dump)
	}, dirs...); err != nil {
		return err
	}
	return show(c, s, func(p *page) { p.opinionScores(s) })
}

func scoreOpinions(c *cli.Context, dir string) (*eval.OpinionScores, error) {
	return scoreFolder(c, dir, func(data *eval.Data) (*eval.OpinionScores, error) {
		return eval.Opinions(c.Context, data, eval.OpinionOptions{Runtime: c.String("onnxruntime"), Seed: c.Uint64("seed"), Log: cmdline.Notices(c)})
	})
}

func compareOpinions(c *cli.Context, dirs []string) error {
	var all opinionComparison
	for _, dir := range dirs {
		s, err := scoreOpinions(c, dir)
		if err != nil {
			return err
		}
		all.Models = append(all.Models, comparedModel{dir, s})
	}
	all.OpinionScores = all.Models[0].OpinionScores
	for i, a := range all.Models {
		for j, b := range all.Models {
			if i == j {
				continue
			}
			test, err := a.Beats(b.OpinionScores)
			if err != nil {
				return fmt.Errorf("%s and %s: %w", a.Model, b.Model, err)
			}
			all.Tests = append(all.Tests, networkTest{a.Model, b.Model, test})
		}
	}
	return show(c, all, func(p *page) { p.opinionComparison(&all) })
}

// rankRow adds a row of MRR and the recalls, each with its interval.
func (p *page) rankRow(name string, s eval.RankScores) {
	cell := func(key string, value eval.Figure) string {
		if !value.Measured() {
			return eval.Dash
		}
		return fmt.Sprintf("%s (%s)", value, eval.FormatInterval(s.Intervals[key]))
	}
	p.row(name, cell("mrr", s.MRR), cell("recall_at_1", s.RecallAt1), cell("recall_at_5", s.RecallAt5), cell("recall_at_10", s.RecallAt10))
}

func (p *page) opinionScores(s *eval.OpinionScores) {
	p.sample(s.Sample)
	p.line("%d test sentences, %d candidate opinions; %s recipe, %s; 95%% bootstrap intervals", s.Sentences, s.Candidates, s.Recipe, s.Context)
	p.line("")
	p.row("", "MRR", "Recall@1", "Recall@5", "Recall@10")
	if s.Priors != nil {
		p.rankRow("network and priors", s.RankScores)
		p.rankRow("priors alone", *s.Priors)
	}
	p.rankRow("network alone", s.Network)
	p.rankRow("most frequent for the aspect", s.AspectFrequency)
	p.rankRow("most frequent", s.Frequency)
	p.rankRow(fmt.Sprintf("first row, %d evaluative only", s.Evaluative.Sentences), s.Evaluative)
	if p.reasons(s.Reasons); s.MRR.Measured() {
		p.reasons(s.Evaluative.Reasons)
	}
	p.line("")
	shown := slices.DeleteFunc(slices.Clone(s.Aspects[:min(len(s.Aspects), rankedAspectRows)]), func(a eval.AspectRanks) bool { return !a.MRR.Measured() })
	if len(shown) == 0 {
		p.line("No aspect has the %d test sentences that figures of its own need.", eval.MinCases)
		return
	}
	p.row("aspect", "sentences", "MRR", "Recall@10", "MRR of its most frequent")
	for _, a := range shown {
		p.row(corpus.Spoken(a.Aspect), a.Sentences, a.MRR, a.RecallAt10, a.FrequencyMRR)
	}
	if more := len(s.Aspects) - len(shown); more > 0 {
		p.line("--json has the other %d aspects", more)
	}
}

func (p *page) opinionComparison(all *opinionComparison) {
	p.sample(all.Sample)
	p.line("%d test sentences, %d candidate opinions; each network alone, without priors", all.Sentences, all.Candidates)
	p.line("")
	p.row("model", "recipe", "context", "sentiment", "MRR", "Recall@10")
	for _, m := range all.Models {
		p.row(m.Model, m.Recipe, m.Context, m.Sentiment, m.Network.MRR, m.Network.RecallAt10)
	}
	p.reasons(all.Reasons)
	p.line("")
	p.line("one-tailed paired t-tests; a p below 0.05 says that the first ranks better")
	p.row("model", "against", "p of MRR", "p of Recall@10")
	for _, t := range all.Tests {
		p.row(t.Model, t.Against, eval.FormatP(t.MRR), eval.FormatP(t.RecallAt10))
	}
}
