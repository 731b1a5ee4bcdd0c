package pairs

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/seer-toolkit/seer/infer"
	"github.com/seer-toolkit/seer/internal/bundle"
)

// Borrow gives an open model the pair models of the one in dir, until it is closed.
// They read word ids, so the two must have the same vocabulary.
func Borrow(model *bundle.Bundle, dir string) error {
	lender, err := bundle.Open(dir)
	if err != nil {
		return err
	}
	defer lender.Close()
	theirs, err := infer.ReadTables(lender.Bytes(bundle.Vocabulary))
	if err != nil {
		return fmt.Errorf("%s: %w", dir, err)
	}
	ours, err := infer.ReadTables(model.Bytes(bundle.Vocabulary))
	if err != nil {
		return err
	}
	if !slices.Equal(theirs.Words, ours.Words) {
		return fmt.Errorf("%s has another vocabulary, so its pair models do not fit; train both on the same reviews, with the same recipe", dir)
	}
	borrowed := 0
	for _, kind := range Kinds {
		if file := lender.PairModel(kind); file != nil {
			model.SupplyPairModel(kind, bytes.Clone(file))
			borrowed++
		}
	}
	if borrowed == 0 {
		return fmt.Errorf("%s has no pair model; `seer update --delta sse,esim` adds them", dir)
	}
	return nil
}
