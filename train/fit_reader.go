package train

import (
	"context"
	"errors"
	"io"

	"github.com/seer-toolkit/seer/corpus"
	"github.com/seer-toolkit/seer/internal/bundle"
)

// FitReader is Fit for the reviews or the profile that r holds, read with the
// defaults, and the model folder dir. Only its owner can read a new folder.
func FitReader(ctx context.Context, r io.Reader, dir string, opts Options) (err error) {
	draft, err := bundle.Create(dir, "-")
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, draft.Close()) }()
	in, err := corpus.Load(ctx, []string{"-"}, corpus.Options{Stdin: r})
	if err != nil {
		return err
	}
	defer in.Close()
	_, err = Fit(ctx, in, draft, opts)
	return err
}
