// Command seer-beam runs seer's extraction, and its explanation of a batch, as Apache Beam
// pipelines. The same binary launches a job and serves as its worker. docs/beam.md has the design.
package main

import (
	"os"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/cmdline"
)

// version is the tag or commit that was built. The Makefile sets it.
var version = "devel"

var program = cmdline.Program{
	Name: "seer-beam", Usage: "extract and explain on the workers of an Apache Beam runner", Version: version,
	Commands: func() []*cli.Command { return []*cli.Command{extractCommand(), explainCommand()} },
}

func main() {
	if startedAsWorker(os.Args[1:]) {
		os.Exit(serveAsWorker())
	}
	program.Main()
}
