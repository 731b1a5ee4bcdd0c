package bundle

import "fmt"

// pairPart is the part that holds the pair model of a δ, "sse" or "esim".
func pairPart(delta string) Part { return Part(delta + ".onnx") }

// PairModel returns the ONNX file of a δ's pair model. Its only error is that there is none.
func (b *Bundle) PairModel(delta string) ([]byte, error) {
	if file := b.loaded[pairPart(delta)]; file != nil {
		return file, nil
	}
	if file, ok := b.supplied.Load(delta); ok {
		return file.([]byte), nil
	}
	return nil, fmt.Errorf("the model has no pair model for delta %q; `seer update --model %s --delta %[1]s` adds it", delta, b.dir)
}

// SupplyPairModel gives b a pair model that its folder lacks, in memory alone.
func (b *Bundle) SupplyPairModel(delta string, onnx []byte) { b.supplied.Store(delta, onnx) }
