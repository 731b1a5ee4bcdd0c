package main

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize/english"
	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer"
	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/cmdline"
)

func updateCommand() *cli.Command {
	return &cli.Command{
		Name:      "update",
		Usage:     "add reviews, titles or a pair model to a model, without training it again",
		ArgsUsage: "REVIEWS...",
		Flags: slices.Concat([]cli.Flag{cmdline.ModelFlag(), cmdline.JSONFlag()}, cmdline.ReadingFlags(), cmdline.ItemsFlags(), pairsFlags(), []cli.Flag{
			&cli.StringFlag{Name: "encoder", TakesFile: true, DefaultText: "found by its name", Usage: "the folder `DIR` of the encoder that the model was trained with"},
			cmdline.RuntimeFlag(),
		}),
		Action: runUpdate,
	}
}

func runUpdate(c *cli.Context) (err error) {
	if err := cmdline.Need(c, "model"); err != nil {
		return err
	}
	opts := seer.UpdateOptions{Encoder: c.String("encoder"), Runtime: c.String("onnxruntime"), Log: cmdline.Notices(c)}
	if opts.Items, opts.ItemColumns, err = cmdline.ItemsSource(c); err != nil {
		return err
	}
	if opts.Deltas, opts.Pairs, err = pairsSource(c); err != nil {
		return err
	}
	var paths []string
	if c.NArg() == 0 && (opts.Items != "" || len(opts.Deltas) > 0) {
		opts.Input, err = cmdline.InputOptions(c)
	} else {
		paths, opts.Input, err = cmdline.InputSource(c)
	}
	if err != nil {
		return err
	}
	result, err := seer.Update(c.Context, c.String("model"), paths, opts)
	if err != nil {
		return err
	}
	if result.RetrainDue {
		cmdline.Notices(c).Printf("a retraining is due: %.0f%% as many reviews have changed as the model was trained on; run seer train on all reviews", 100*result.ChangedShare)
	}
	counts, err := modelCounts(c)
	if err != nil {
		return err
	}
	return show(c, struct {
		*seer.UpdateResult
		Counts bundle.Counts `json:"counts"`
	}{result, counts}, func(p *page) {
		if len(paths) > 0 || opts.Items != "" {
			describeUpdate(p, result)
		}
		if len(opts.Deltas) > 0 {
			p.line("trained the pair model of %s", strings.Join(opts.Deltas, " and "))
		}
		p.line("%s has %s", c.String("model"), counts)
	})
}

func modelCounts(c *cli.Context) (bundle.Counts, error) {
	manifest, err := bundle.ReadManifest(c.String("model"))
	if err != nil {
		return bundle.Counts{}, err
	}
	return manifest.Counts, nil
}

func describeUpdate(p *page, r *seer.UpdateResult) {
	type amount struct {
		n          int
		noun, rest string
	}
	line := func(verb string, amounts ...amount) {
		var list []string
		for _, a := range amounts {
			if a.n > 0 {
				list = append(list, english.Plural(a.n, a.noun, "")+a.rest)
			}
		}
		if list != nil {
			p.line("%s %s", verb, strings.Join(list, ", "))
		}
	}
	line("added", amount{r.Added, "review", ""}, amount{r.NewUsers, "user", ""}, amount{r.NewItems, "item", ""},
		amount{r.NewAspects, "aspect", ""}, amount{r.Titles, "title", ""})
	line("replaced", amount{r.Replaced, "review", " by the same user's newer one"})
	line("passed over", amount{r.Unchanged, "review", " that the model has"}, amount{r.Older, "review", " older than the same user's in the model"},
		amount{r.Copies, "review", " with a text copied from one in the model"}, amount{r.Forgotten, "row", " that the model was told to forget"})
	if r.Added+r.Replaced+r.Titles == 0 {
		p.line("nothing changed")
	}
}

func forgetCommand() *cli.Command {
	return &cli.Command{
		Name:  "forget",
		Usage: "erase a user, an item or one review from a model, for good",
		Flags: []cli.Flag{
			cmdline.ModelFlag(),
			&cli.StringFlag{Name: "user", Usage: "the user `ID`; with --item, only their review of it"},
			&cli.StringFlag{Name: "item", Usage: "the item `ID`"},
			&cli.BoolFlag{Name: "missing-ok", DisableDefaultText: true, Usage: "if the model lacks them, keep them out of later updates, and do not fail"},
			cmdline.JSONFlag(),
		},
		Action: runForget,
	}
}

func runForget(c *cli.Context) error {
	if err := cmdline.Need(c, "model"); err != nil {
		return err
	}
	opts := seer.ForgetOptions{User: c.String("user"), Item: c.String("item"), MissingOK: c.Bool("missing-ok")}
	// An unset shell variable must not widen one review to a whole user or item.
	if opts.User+opts.Item == "" || c.IsSet("user") && opts.User == "" || c.IsSet("item") && opts.Item == "" {
		return cmdline.Usagef("--user, --item or both are needed, and neither may be empty")
	}
	erased, err := seer.Forget(c.Context, c.String("model"), opts)
	if errors.Is(err, seer.ErrNotFound) {
		return fmt.Errorf("%w; --missing-ok keeps it out of later updates all the same", err)
	} else if err != nil {
		return err
	}
	counts, err := modelCounts(c)
	if err != nil {
		return err
	}
	return show(c, map[string]any{"erased": erased, "counts": counts}, func(p *page) {
		p.line("erased %s; no update or training of this folder will bring any back", english.Plural(erased, "review", ""))
		p.line("%s has %s", c.String("model"), counts)
	})
}

func hideCommand() *cli.Command {
	return &cli.Command{
		Name:  "hide",
		Usage: "take one sentence of an item down",
		Flags: []cli.Flag{
			cmdline.ModelFlag(),
			&cli.StringFlag{Name: "item", Usage: "the item `ID`"},
			&cli.StringFlag{Name: "text", Usage: "the `SENTENCE`, as its review has it or as an explanation shows it"},
			&cli.BoolFlag{Name: "undo", DisableDefaultText: true, Usage: "show the sentence again"},
			cmdline.JSONFlag(),
		},
		Action: runHide,
	}
}

func runHide(c *cli.Context) error {
	if err := cmdline.Need(c, "model", "item", "text"); err != nil {
		return err
	}
	change, state := seer.Hide, "hidden"
	if c.Bool("undo") {
		change, state = seer.Unhide, "shown"
	}
	sentences, err := change(c.Context, c.String("model"), c.String("item"), c.String("text"))
	if err != nil {
		return err
	}
	return show(c, map[string][]string{state: sentences}, func(p *page) {
		for _, sentence := range sentences {
			p.line("%s: %s", state, sentence)
		}
	})
}
