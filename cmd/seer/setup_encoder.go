package main

import (
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/internal/hub"
)

// setUpEncoder checks the chosen encoder, and installs one that is missing or damaged.
// Only an encoder that the user named is needed: without the default, the rules still run.
func setUpEncoder(c *cli.Context) (*hub.Encoder, error) {
	choice := c.String("encoder")
	encoder, err := hub.Load(choice)
	if encoder != nil {
		return encoder, encoder.Check()
	}
	name := hub.FullName(choice)
	if name == "" {
		return nil, err
	}
	if err != nil && !errors.Is(err, hub.ErrNotInstalled) {
		cmdline.Notices(c).Printf("%v", err)
	}
	cmdline.Notices(c).Printf("installing the encoder %s from the Hugging Face hub", name)
	encoder, err = hub.Install(c.Context, name)
	if err == nil || c.Err() != nil {
		return encoder, c.Err()
	}
	err = fmt.Errorf("cannot install the encoder %s: %w", name, err)
	if choice != hub.Auto {
		return nil, err
	}
	cmdline.Notices(c).Printf("%v", err)
	cmdline.Notices(c).Printf("seer runs on its rules alone until `seer setup` installs it; $HF_ENDPOINT can name a mirror of the hub")
	return nil, nil
}
