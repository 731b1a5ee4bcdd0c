package main

import (
	"io"
	"path/filepath"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/eval"
	"github.com/seer-toolkit/seer/internal/eval/report"
)

func reportCommand() *cli.Command {
	return &cli.Command{
		Name:  "report",
		Usage: "evaluate a model, and write its tables, plots and examples as one HTML file",
		Flags: []cli.Flag{
			cmdline.ModelFlag(), &cli.StringFlag{Name: "out", TakesFile: true, Usage: "the HTML `FILE` to write or replace"},
			&cli.StringSliceFlag{Name: "methods", Usage: "run these `METHODS` of 'seer eval explanations' too, such as att2seq or seer-paper-sse"},
			sampleFlag(), cmdline.SeedFlag(), cmdline.JSONFlag(), cmdline.RuntimeFlag(),
		},
		Action: runReport,
	}
}

func runReport(c *cli.Context) error {
	if err := cmdline.Need(c, "model", "out"); err != nil {
		return err
	}
	methods, err := namedMethods(c, eval.Stated)
	if err != nil {
		return err
	}
	dir, err := filepath.Abs(c.String("model"))
	if err != nil {
		return err
	}
	err = cmdline.WriteOutput(c, "out", reportFile, func(w io.Writer) error {
		return report.Write(c.Context, w, c.String("model"), report.Options{
			Name: filepath.Base(dir), Methods: methods, Runtime: c.String("onnxruntime"), Sample: c.Int("sample"), Seed: c.Uint64("seed"), Log: cmdline.Notices(c),
		})
	}, dir)
	if err != nil {
		return err
	}
	return show(c, map[string]string{"report": c.String("out")}, func(p *page) { p.line("wrote %s", c.String("out")) })
}
