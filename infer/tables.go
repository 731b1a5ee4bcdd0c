package infer

import (
	"encoding/json"
	"fmt"

	"github.com/seer-toolkit/seer/internal/encode"
	"github.com/seer-toolkit/seer/internal/prior"
)

type (
	// Vocabulary holds a network's words and aspects, and encodes text with them.
	Vocabulary = encode.Vocabulary
	// Sentence is a text that a Vocabulary has encoded.
	Sentence = encode.Sentence
	// Priors holds the counts that are mixed with the network's scores, and their weights.
	Priors = prior.Model
)

// Tables is everything that ranking needs besides the ONNX file. A model's
// vocabulary file is its JSON.
type Tables struct {
	Vocabulary
	// Recipe is "fast" or "paper".
	Recipe string `json:"recipe"`
	// Embedding, LSTM and Hidden are the widths of the network's layers.
	Embedding int `json:"embedding"`
	LSTM      int `json:"lstm"`
	Hidden    int `json:"hidden"`
	// Priors is nil if the network ranks alone.
	Priors *Priors `json:"priors,omitempty"`
}

// ReadTables decodes and checks a vocabulary file.
func ReadTables(file []byte) (*Tables, error) {
	t := new(Tables)
	if err := t.read(file); err != nil {
		return nil, fmt.Errorf("the network's vocabulary: %w", err)
	}
	return t, nil
}

func (t *Tables) read(file []byte) error {
	if err := json.Unmarshal(file, t); err != nil {
		return err
	}
	if err := t.Index(); err != nil {
		return err
	}
	if t.Embedding < 1 {
		return fmt.Errorf("an embedding cannot be %d wide", t.Embedding)
	}
	if t.Priors != nil {
		return t.Priors.Index(&t.Vocabulary)
	}
	return nil
}
