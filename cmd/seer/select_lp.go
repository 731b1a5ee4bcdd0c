package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/urfave/cli/v2"

	"github.com/seer-toolkit/seer/internal/cmdline"
	"github.com/seer-toolkit/seer/selection"
)

// lpFolder writes the files of seer select --write-lp.
type lpFolder struct {
	c    *cli.Context
	uses map[string]int // of each name so far, in lower case, as some file systems ignore case
}

func newLPFolder(c *cli.Context) (*lpFolder, error) {
	if err := os.MkdirAll(c.String("write-lp"), 0o777); err != nil {
		return nil, fmt.Errorf("--write-lp: %w", err)
	}
	return &lpFolder{c, map[string]int{}}, nil
}

// write writes a problem to a file named after its id, and returns the path.
func (f *lpFolder) write(id json.RawMessage, p selection.Problem) (string, error) {
	path := filepath.Join(f.c.String("write-lp"), f.name(id))
	write := func(w io.Writer) error { return selection.WriteLP(f.c.Context, w, p) }
	return path, cmdline.WriteFile(f.c, "write-lp", path, lpFile, write, f.c.Args().Slice()...)
}

// name returns a file name that stays in the folder, and that no other instance has.
func (f *lpFolder) name(id json.RawMessage) string {
	const longest = 50 // letters, of up to 4 bytes
	var text string
	if json.Unmarshal(id, &text) != nil {
		text = string(id)
	}
	name := strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '-' || r == '.' {
			return r
		}
		return '_'
	}, fmt.Sprintf("%.*s", longest, text))
	if name == "" || name[0] == '.' || name[0] == '-' {
		name = "_" + name
	}
	key := strings.ToLower(name)
	if f.uses[key]++; f.uses[key] > 1 {
		name += fmt.Sprintf("+%d", f.uses[key])
	}
	return name + ".lp"
}
