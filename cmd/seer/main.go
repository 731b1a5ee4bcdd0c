// Command seer trains on product reviews and explains recommendations in
// reviewers' own sentences.
package main

import "github.com/seer-toolkit/seer/internal/cmdline"

// version is the tag or commit that was built. The Makefile sets it.
var version = "devel"

func seerProgram() cmdline.Program {
	return cmdline.Program{Name: "seer", Usage: "explain a recommendation in real reviewers' sentences", Version: version, Commands: commands}
}

func main() { seerProgram().Main() }
