package main

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/sample"
	"github.com/seer-toolkit/seer/train"
)

func demoCommand() *cli.Command {
	return &cli.Command{
		Name:  "demo",
		Usage: "train on the embedded sample, and explain one item to two users",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "out", TakesFile: true, Usage: "keep the model in the folder `DIR`"},
			jsonFlag(), runtimeFlag(),
		},
		Action: demo,
	}
}

func demo(c *cli.Context) error {
	explanations, err := explainSample(c)
	if err != nil {
		return err
	}
	return show(c, map[string]any{"explanations": explanations}, func(p *page) {
		p.line("Two users, one backpack. The reviews are synthetic.")
		for _, e := range explanations {
			p.line("")
			p.line("== %s for %s", e.Item, e.User)
			p.explanation(e)
		}
	})
}

// explainSample tidies up before it returns, since printing to a closed pipe ends the process.
func explainSample(c *cli.Context) (explanations []*seer.Explanation, err error) {
	library, err := setUpRuntime(c)
	if err != nil {
		return nil, err
	}
	dir := c.String("out")
	if dir == "" {
		scratch, err := os.MkdirTemp("", "seer-demo-")
		if err != nil {
			return nil, err
		}
		defer os.RemoveAll(scratch)
		dir = filepath.Join(scratch, "model")
	}
	log := notices(c)
	log.Printf("training on the embedded sample: synthetic, model-written reviews of backpacks")
	if err := train.FitReader(c.Context, sample.Reviews(), dir, train.Options{Seed: 1, Network: train.NetworkOptions{Runtime: library.Path}}); err != nil {
		return nil, err
	}
	if c.String("out") != "" {
		log.Printf("to try it in a browser, run `seer serve --model %s` and open http://127.0.0.1:8080/#item=%s&user=%s&versus=%s",
			dir, sample.Item, sample.Hiker, sample.Commuter)
	}
	model, err := seer.Open(dir, seer.WithRuntime(library.Path))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, model.Close()) }()
	for _, user := range []string{sample.Hiker, sample.Commuter} {
		explanation, err := model.Explain(c.Context, seer.Request{User: user, Item: sample.Item})
		if err != nil {
			return nil, err
		}
		explanations = append(explanations, explanation)
	}
	return explanations, nil
}
