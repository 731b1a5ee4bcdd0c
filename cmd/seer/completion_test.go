package main

import (
	"os/exec"
	"strings"
	"testing"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/cmdline"
)

func TestCompletions(t *testing.T) {
	root := &cli.Command{Subcommands: []*cli.Command{
		{Name: "explain", ArgsUsage: "REVIEWS|PROFILE", Flags: []cli.Flag{cmdline.ModelFlag(), cmdline.JSONFlag(), cmdline.ChoiceFlag("solver", "how", "ilp", "greedy")}},
		{Name: "eval", Subcommands: []*cli.Command{{Name: "opinions", Flags: []cli.Flag{cmdline.SeedFlag()}}}},
		completionCommand(),
	}}
	for line, want := range map[string]string{
		"":                          "explain eval completion",
		"e":                         "explain eval",
		"eval":                      "eval",
		"eval ":                     "opinions",
		"eval opinions --s":         "--seed",
		"explain --json -":          "--help --model --json --solver",
		"explain --solver ":         "ilp greedy",
		"explain --json --solver g": "greedy",
		"explain --model ":          "",
		"explain ":                  "",
		"completion ":               "bash zsh fish",
		"completion --":             "--help",
	} {
		if got := strings.Join(completions(root, strings.Split(line, " ")), " "); got != want {
			t.Errorf("after %q: %q, want %q", line, got, want)
		}
	}
}

func TestCompletionCommand(t *testing.T) {
	if got := succeed(t, "completion", "--next", "--", "setup", "--pi").stdout; got != "--pinned\n" {
		t.Errorf("completed to %q, want --pinned", got)
	}
	refuse(t, exitUsage, []string{"completion"}, "bash, zsh or fish")
	refuse(t, exitUsage, []string{"completion", "tcsh"}, "bash, zsh or fish")

	for _, shell := range []string{"bash", "zsh", "fish"} {
		t.Run(shell, func(t *testing.T) {
			script := succeed(t, "completion", shell).stdout
			if _, err := exec.LookPath(shell); err != nil {
				t.Skipf("needs %s on PATH", shell)
			}
			parse := exec.CommandContext(t.Context(), shell, "-n")
			parse.Stdin = strings.NewReader(script)
			if said, err := parse.CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, said)
			}
		})
	}
}
