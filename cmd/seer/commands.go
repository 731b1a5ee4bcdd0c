package main

import "github.com/urfave/cli/v2"

// commands lists the commands in the order that the help shows them.
func commands() []*cli.Command {
	return []*cli.Command{
		setupCommand(),
		demoCommand(),
		extractCommand(),
		trainCommand(),
		explainCommand(),
		recommendCommand(),
		selectCommand(),
		aspectsCommand(),
		serveCommand(),
		{
			Name:   "eval",
			Usage:  "measure a stage against held-out data",
			Action: chooseCommand,
			Subcommands: []*cli.Command{
				evalSentimentCommand(),
				evalExplanationsCommand(),
				evalExtractionCommand(),
				evalHierarchyCommand(),
				evalImplicitCommand(),
				evalProsConsCommand(),
			},
		},
		verifyCommand(),
		completionCommand(),
	}
}
