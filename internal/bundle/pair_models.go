package bundle

// pairPart is the part that holds the pair model of a δ, "sse" or "esim".
func pairPart(delta string) Part { return Part(delta + ".onnx") }

// PairModel returns the ONNX file of a δ's pair model. It is nil if there is none.
func (b *Bundle) PairModel(delta string) []byte {
	if file, ok := b.supplied.Load(delta); ok {
		return file.([]byte)
	}
	return b.loaded[pairPart(delta)]
}

// SupplyPairModel gives b a pair model that its folder lacks, in memory alone.
func (b *Bundle) SupplyPairModel(delta string, onnx []byte) { b.supplied.Store(delta, onnx) }
