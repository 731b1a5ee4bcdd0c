package main

import (
	"errors"
	"fmt"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/hub"
	"github.com/seer-toolkit/seer/internal/ort"
)

// setupResult is what `seer setup` found or installed.
type setupResult struct {
	ort.Library
	Encoder *hub.Encoder `json:"encoder"`
}

func setupCommand() *cli.Command {
	return &cli.Command{
		Name:  "setup",
		Usage: "find or install onnxruntime and the sentence encoder, and say what is in use",
		Flags: []cli.Flag{
			cmdline.RuntimeFlag(),
			&cli.BoolFlag{Name: "pinned", Usage: "set up onnxruntime " + ort.PinnedVersion + " in the cache, whatever else is installed", DisableDefaultText: true},
			cmdline.EncoderFlag(hub.Auto),
			cmdline.JSONFlag(),
		},
		Action: func(c *cli.Context) error {
			setUp := setUpRuntime
			if c.Bool("pinned") {
				if c.IsSet("onnxruntime") {
					return cmdline.Usagef("--pinned and --onnxruntime cannot be used together")
				}
				setUp = setUpPinned
			}
			library, err := setUp(c)
			if err != nil {
				return err
			}
			encoder, err := setUpEncoder(c)
			if err != nil {
				return err
			}
			return show(c, setupResult{library, encoder}, func(p *page) {
				p.line("onnxruntime %s is ready: %s", library.Version, library.Path)
				if encoder != nil {
					p.line("encoder %s is ready: %s", encoder.Name, encoder.Path)
				}
			})
		},
	}
}

// setUpRuntime loads the library that every command would use. If there is none,
// or it is broken, it installs the pinned one, unless the user named a place.
func setUpRuntime(c *cli.Context) (ort.Library, error) {
	explicit := c.String("onnxruntime")
	library, err := ort.Load(explicit)
	if err == nil || explicit != "" || os.Getenv(ort.Variable) != "" {
		return library, err
	}
	if !errors.Is(err, ort.ErrNotFound) {
		cmdline.Notices(c).Printf("%v", err)
	}
	if library, err = setUpPinned(c); err != nil {
		return library, err
	}
	if first, err := ort.Find(""); err == nil && first != library.Path {
		return library, fmt.Errorf("%s does not load, and is found before %s; remove it, or set $%s", first, library.Path, ort.Variable)
	}
	return library, nil
}

// setUpPinned loads the library in the cache, installing it if it is missing or broken.
func setUpPinned(c *cli.Context) (ort.Library, error) {
	if path, err := ort.FindPinned(); err == nil {
		if library, err := ort.Load(path); err == nil {
			return library, nil
		}
	}
	cmdline.Notices(c).Printf("installing onnxruntime %s with npm, a download of 115 MB", ort.PinnedVersion)
	path, err := ort.Install(c.Context)
	if err != nil {
		return ort.Library{}, err
	}
	return ort.Load(path)
}
