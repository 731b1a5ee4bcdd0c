package main

import (
	"errors"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/pkg/browser"
	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/progress"
	"github.com/seer-toolkit/seer/internal/sample"
	"github.com/seer-toolkit/seer/internal/serve"
	"github.com/seer-toolkit/seer/train"
)

func demoCommand() *cli.Command {
	return &cli.Command{
		Name:  "demo",
		Usage: "train on the embedded sample, and explain one item to two users",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "out", TakesFile: true, Usage: "keep the model in the folder `DIR`"},
			&cli.BoolFlag{Name: "serve", DisableDefaultText: true, Usage: "then serve the model, and open its page in a browser"},
			listenFlag(), cmdline.JSONFlag(), cmdline.RuntimeFlag(),
		},
		Action: demo,
	}
}

// demoView is the part of the page's address that shows what the demo prints.
const demoView = "/#item=" + sample.Item + "&user=" + sample.Hiker + "&versus=" + sample.Commuter

func demo(c *cli.Context) error {
	if c.Bool("serve") {
		if c.Bool("json") {
			return cmdline.Usagef("--json does not go with --serve")
		}
		return withSampleModel(c, func(dir, runtime string) error { return serveSample(c, dir, runtime) })
	}
	if c.IsSet("listen") {
		return cmdline.Usagef("--listen goes only with --serve")
	}
	// The model is removed before anything is printed, since printing to a closed pipe ends the process.
	var explanations []*seer.Explanation
	if err := withSampleModel(c, func(dir, runtime string) (err error) {
		explanations, err = explainSample(c, dir, runtime)
		return err
	}); err != nil {
		return err
	}
	cmdline.Notices(c).Printf("`seer demo --serve` shows this in a browser")
	return show(c, map[string]any{"explanations": explanations}, func(p *page) {
		p.line("Two users, one backpack. The reviews are synthetic.")
		for _, e := range explanations {
			p.line("")
			p.line("== %s for %s", e.Item, e.User)
			p.explanation(e)
		}
	})
}

// withSampleModel trains on the sample, and calls use with the model's folder and the
// onnxruntime library. It then removes the model, unless --out keeps it.
func withSampleModel(c *cli.Context, use func(dir, runtime string) error) error {
	library, err := setUpRuntime(c)
	if err != nil {
		return err
	}
	dir := c.String("out")
	if dir == "" {
		scratch, err := os.MkdirTemp("", "seer-demo-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
		dir = filepath.Join(scratch, "model")
	}
	cmdline.Notices(c).Printf("training on the embedded sample: synthetic, model-written reviews of backpacks")
	if err := train.FitReader(c.Context, sample.Reviews(), dir, train.Options{Seed: 1, Network: train.NetworkOptions{Runtime: library.Path}}); err != nil {
		return err
	}
	return use(dir, library.Path)
}

// serveSample opens a browser only for a person at a terminal.
func serveSample(c *cli.Context, dir, runtime string) (err error) {
	opts := serve.Options{
		Address: c.String("listen"), Runtime: runtime,
		Log: slog.New(slog.NewJSONHandler(c.App.ErrWriter, &slog.HandlerOptions{Level: slog.LevelWarn})),
	}
	if opts.Token, err = readToken(c); err != nil {
		return err
	}
	return serveUntilStopped(c, map[string]string{"": dir}, opts, func(url string) {
		cmdline.Notices(c).Printf("serving the page at this address, until Ctrl-C:")
		_, _ = fmt.Fprintln(c.App.Writer, url+demoView)
		if progress.IsTerminal(c.App.ErrWriter) {
			go func() { _ = browser.OpenURL(url + demoView) }() // with no browser, the printed address serves
		}
	})
}

func explainSample(c *cli.Context, dir, runtime string) (explanations []*seer.Explanation, err error) {
	model, err := seer.Open(dir, seer.WithRuntime(runtime))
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
