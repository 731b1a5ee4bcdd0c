package main

import (
	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/bundle"
	"github.com/seer-toolkit/seer/internal/cmdline"
)

func verifyCommand() *cli.Command {
	return &cli.Command{
		Name:  "verify",
		Usage: "open a model and check every byte of it, as after a copy",
		Flags: []cli.Flag{cmdline.ModelFlag(), cmdline.JSONFlag(), cmdline.RuntimeFlag()},
		Action: func(c *cli.Context) error {
			model, err := openModel(c)
			if err != nil {
				return err
			}
			defer model.Close()
			if err := bundle.Of(model).Verify(); err != nil {
				return err
			}
			manifest := bundle.Of(model).Manifest
			return show(c, manifest, func(p *page) { p.line("%s is whole: %s", c.String("model"), manifest.Counts) })
		},
	}
}
