package main

import (
	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/cmdline"
)

// commands lists the commands in the order that the help shows them.
func commands() []*cli.Command {
	return []*cli.Command{
		setupCommand(),
		demoCommand(),
		extractCommand(),
		trainCommand(),
		updateCommand(),
		forgetCommand(),
		hideCommand(),
		explainCommand(),
		recommendCommand(),
		completeCommand(),
		selectCommand(),
		aspectsCommand(),
		serveCommand(),
		{
			Name:   "eval",
			Usage:  "measure a stage against held-out data",
			Action: cmdline.ChooseCommand,
			Subcommands: []*cli.Command{
				evalOpinionsCommand(),
				evalSentimentCommand(),
				evalExplanationsCommand(),
				evalExtractionCommand(),
				evalHierarchyCommand(),
				evalImplicitCommand(),
				evalProsConsCommand(),
			},
		},
		verifyCommand(),
		reportCommand(),
		completionCommand(),
		stdioCommand(),
		idColumnsCommand(),
	}
}
