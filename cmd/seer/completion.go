package main

import (
	"io"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/cmdline"
)

// Each script runs `seer completion --next` to learn what may follow the words typed
// so far, so it needs no list of flags. Given no answer, it completes file names.
const (
	bashCompletion = `_seer() {
	COMPREPLY=($("${1/#\~/$HOME}" completion --next -- "${COMP_WORDS[@]:1:COMP_CWORD}" 2>/dev/null))
}
complete -o default -F _seer seer
`
	zshCompletion = `#compdef seer
_seer() {
	local -a next=($(${~words[1]} completion --next -- "${(@)words[2,CURRENT]}" 2>/dev/null))
	if (( $#next )); then compadd -a next; else _files; fi
}
if [[ $funcstack[1] == _seer ]]; then _seer; else compdef _seer seer; fi
`
	fishCompletion = `function __seer_next
	set -l words (commandline -opc)
	set -l current (commandline -ct)
	$words[1] completion --next -- $words[2..-1] "$current" 2>/dev/null
end
complete -c seer -n 'count (__seer_next) >/dev/null' -f -a '(__seer_next)'
`
)

func completionCommand() *cli.Command {
	return &cli.Command{
		Name:      "completion",
		Usage:     "print a shell's completion script",
		ArgsUsage: "bash|zsh|fish",
		Flags:     []cli.Flag{&cli.BoolFlag{Name: "next", Hidden: true}},
		Action: func(c *cli.Context) error {
			if c.Bool("next") {
				root := &cli.Command{Subcommands: commands(), Flags: []cli.Flag{cli.VersionFlag}}
				return show(c, nil, func(p *page) {
					for _, word := range completions(root, c.Args().Slice()) {
						p.row(word)
					}
				})
			}
			script := map[string]string{"bash": bashCompletion, "zsh": zshCompletion, "fish": fishCompletion}[c.Args().First()]
			if script == "" || c.NArg() > 1 {
				return cmdline.Usagef("name one shell: bash, zsh or fish")
			}
			_, err := io.WriteString(c.App.Writer, script)
			return err
		},
	}
}

// completions lists what the last of a command's words may grow into.
func completions(command *cli.Command, words []string) []string {
	if len(words) == 0 {
		return nil
	}
	if sub := command.Command(words[0]); sub != nil && len(words) > 1 {
		return completions(sub, words[1:])
	}
	typed, previous := words[len(words)-1], ""
	if len(words) > 1 {
		previous = words[len(words)-2]
	}
	return slices.DeleteFunc(wordsAfter(command, previous, strings.HasPrefix(typed, "-")), func(word string) bool {
		return !strings.HasPrefix(word, typed)
	})
}

// wordsAfter lists the values, flags or commands that may follow the word previous.
func wordsAfter(command *cli.Command, previous string, wantFlags bool) []string {
	words := []string{"--help"}
	for _, flag := range command.VisibleFlags() {
		name := "--" + flag.Names()[0]
		if name == previous && cmdline.TakesValue(command, flag.Names()[0]) {
			enum, _ := flag.(cmdline.EnumFlag)
			return slices.Clone(enum.Choices)
		}
		words = append(words, name)
	}
	if wantFlags {
		return words
	}
	if words = nil; command.Name == "completion" {
		return []string{"bash", "zsh", "fish"}
	}
	for _, sub := range command.VisibleCommands() {
		words = append(words, sub.Name)
	}
	return words
}
