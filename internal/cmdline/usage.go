package cmdline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// usageError is a mistake in the command line, which exits with status 2.
type usageError struct{ error }

// Usagef returns the error for a mistake in the command line.
func Usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

func wrongFlag(c *cli.Context, err error, _ bool) error {
	return Usagef("%w; see `%s --help`", err, c.Command.HelpName)
}

// ChooseCommand is the action of a command that only groups others.
func ChooseCommand(c *cli.Context) error {
	var names []string
	for _, sub := range c.Command.VisibleCommands() {
		names = append(names, sub.Name)
	}
	choices := fmt.Sprintf("`%s` has %s", c.Command.HelpName, strings.Join(names, ", "))
	if c.Args().Present() {
		return Usagef("unknown command %q; %s", c.Args().First(), choices)
	}
	return Usagef("a command is needed; %s", choices)
}

// checkUsage makes every command report a wrong flag as a usageError, and
// refuse arguments unless its ArgsUsage says that it takes some.
func checkUsage(commands []*cli.Command) {
	for _, command := range commands {
		command.OnUsageError = wrongFlag
		checkUsage(command.Subcommands)
		if len(command.Subcommands) > 0 {
			continue
		}
		command.HideHelpCommand = true
		command.Before = func(c *cli.Context) error {
			if err := checkPaths(c); err != nil || command.ArgsUsage != "" || !c.Args().Present() {
				return err
			}
			return Usagef("unexpected argument %q; see `%s --help`", c.Args().First(), c.Command.HelpName)
		}
	}
}

// checkPaths refuses an empty path, and a flag that was taken for a path. Both come
// of an unset shell variable, as in --out $DIR --json.
func checkPaths(c *cli.Context) error {
	for _, flag := range c.Command.Flags {
		var paths []string
		if f, ok := flag.(*cli.StringFlag); ok && f.TakesFile && c.IsSet(f.Name) {
			paths = []string{f.Get(c)}
		} else if f, ok := flag.(*cli.GenericFlag); ok && f.TakesFile && c.IsSet(f.Name) {
			paths = []string{c.String(f.Name)}
		} else if f, ok := flag.(*cli.StringSliceFlag); ok && f.TakesFile {
			paths = f.Get(c)
		}
		for _, path := range paths {
			if path == "" || strings.HasPrefix(path, "--") {
				return Usagef("--%s needs a path, and got %q", flag.Names()[0], path)
			}
		}
	}
	return nil
}

// Need returns a usageError unless every named flag was given. It stands in
// for a flag's Required field, whose error cannot be told from a failure.
func Need(c *cli.Context, flags ...string) error {
	for _, name := range flags {
		if !c.IsSet(name) {
			return Usagef("--%s is needed; see `%s --help`", name, c.Command.HelpName)
		}
	}
	return nil
}

// flagsFirst moves a command's flags before its arguments, since urfave/cli
// stops reading flags at the first argument.
func flagsFirst(commands []*cli.Command, args []string) []string {
	if len(args) == 0 {
		return args
	}
	at := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(args[0]) })
	if at < 0 {
		return args
	}
	command, rest := commands[at], args[1:]
	if len(command.Subcommands) > 0 {
		return append(args[:1:1], flagsFirst(command.Subcommands, rest)...)
	}
	flags, operands := args[:1:1], []string(nil)
	for ; len(rest) > 0 && rest[0] != "--"; rest = rest[1:] {
		arg := rest[0]
		if len(arg) < 2 || arg[0] != '-' {
			operands = append(operands, arg)
			continue
		}
		flags = append(flags, arg)
		if TakesValue(command, strings.TrimLeft(arg, "-")) {
			if len(rest) == 1 {
				return flags // the parser names the flag that lacks its value
			}
			rest = rest[1:]
			flags = append(flags, rest[0])
		}
	}
	if len(rest) > 0 {
		operands = append(operands, rest[1:]...)
	}
	if len(operands) == 0 {
		return flags
	}
	return slices.Concat(flags, []string{"--"}, operands)
}

// TakesValue reports whether a command has a flag of this name that takes a value.
func TakesValue(command *cli.Command, name string) bool {
	return slices.ContainsFunc(command.Flags, func(f cli.Flag) bool {
		doc, ok := f.(cli.DocGenerationFlag)
		return ok && doc.TakesValue() && slices.Contains(f.Names(), name)
	})
}
