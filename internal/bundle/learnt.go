package bundle

import (
	"encoding/json"

	"github.com/seer-toolkit/seer/internal/extractor"
)

// SetLearnt encodes what extraction learnt. Its networks go into a part of their own,
// so that an explanation, which needs only the rest, never parses them.
func (c *Contents) SetLearnt(learnt extractor.Learnt) (err error) {
	if c.ExtractorNetworks = nil; learnt.Networks != nil {
		if c.ExtractorNetworks, err = json.Marshal(learnt.Networks); err != nil {
			return err
		}
	}
	learnt.Networks = nil
	c.Extractor, err = json.Marshal(learnt)
	return err
}

// Learnt returns all that extraction learnt, with its networks.
func (b *Bundle) Learnt() (learnt extractor.Learnt, err error) {
	if err := b.Decode(Extractor, &learnt); err != nil || !b.Manifest.has(ExtractorNetworks) {
		return learnt, err
	}
	err = b.Decode(ExtractorNetworks, &learnt.Networks)
	return learnt, err
}
