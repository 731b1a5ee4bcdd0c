package cmdline

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
)

// Flags that several commands share. Each call makes a new flag, since a flag
// remembers that it was set.

// JSONFlag is --json.
func JSONFlag() cli.Flag {
	return &cli.BoolFlag{Name: "json", Usage: "print JSON", DisableDefaultText: true}
}

// ModelFlag is --model, given at most once.
func ModelFlag() cli.Flag {
	return &cli.GenericFlag{Name: "model", TakesFile: true, Value: new(onePath), Usage: "the model folder `DIR` that seer train wrote"}
}

// onePath is a flag's value that refuses a second path, which would silently replace the first.
type onePath string

func (p *onePath) String() string { return string(*p) }

func (p *onePath) Set(path string) error {
	if *p != "" {
		return fmt.Errorf("it is given already, as %q, and this command takes one", *p)
	}
	*p = onePath(path)
	return nil
}

// SeedFlag is --seed.
func SeedFlag() cli.Flag {
	return &cli.Uint64Flag{Name: "seed", Value: 1, Usage: "the seed `N` of everything random"}
}

// RuntimeFlag is --onnxruntime.
func RuntimeFlag() cli.Flag {
	return &cli.StringFlag{Name: "onnxruntime", TakesFile: true, Usage: "the onnxruntime library `FILE`, or its folder (default: see seer setup)"}
}

// EnumFlag is a flag that takes one of a few words.
type EnumFlag struct {
	*cli.StringFlag
	Choices []string
}

// ChoiceFlag returns an EnumFlag whose default is the first choice.
func ChoiceFlag(name, usage string, choices ...string) EnumFlag {
	return EnumFlag{&cli.StringFlag{
		Name:  name,
		Value: choices[0],
		Usage: usage + ": `" + strings.Join(choices, "|") + "`",
		Action: func(_ *cli.Context, value string) error {
			if !slices.Contains(choices, value) {
				return Usagef("--%s %q is not one of %s", name, value, strings.Join(choices, ", "))
			}
			return nil
		},
	}, choices}
}

// Listed returns the values of a flag that may be repeated, and may hold several between commas.
func Listed(c *cli.Context, flag string) (values []string) {
	for value := range strings.SplitSeq(strings.Join(c.StringSlice(flag), ","), ",") {
		if value = strings.TrimSpace(value); value != "" {
			values = append(values, value)
		}
	}
	return values
}
