package train

import (
	"bufio"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
)

const checkpointFile = "network.checkpoint"

// checkpoint is the file from which training can resume: a line of JSON, the
// trainer's numbers in little-endian order, and the CRC-32 of those two. A nil
// checkpoint keeps nothing.
type checkpoint struct {
	trainer     *trainer
	path        string
	fingerprint fingerprint
}

// fingerprint identifies a run's settings, seed and data, which must match to resume it.
// The number of epochs may differ, since no epoch depends on how many follow.
type fingerprint struct {
	Settings map[string]any `json:"settings"`
	Seed     uint64         `json:"seed"`
	// Data is a digest of the encoded sentences, the encoder and the model started from.
	Data string `json:"data"`
}

type checkpointHeader struct {
	fingerprint
	trainerState
}

// openCheckpoint prepares the checkpoint, and resumes from it if asked to.
func (tr *trainer) openCheckpoint() (*checkpoint, error) {
	if tr.opts.Checkpoints == "" {
		return nil, nil
	}
	fingerprint, err := tr.fingerprint()
	if err != nil {
		return nil, err
	}
	c := &checkpoint{tr, filepath.Join(tr.opts.Checkpoints, checkpointFile), fingerprint}
	if err := os.MkdirAll(tr.opts.Checkpoints, 0o700); err != nil {
		return nil, err
	}
	if !tr.opts.Resume {
		if _, err := os.Stat(c.path); err == nil {
			tr.opts.log().Printf("network: starting afresh; epoch 1 will replace the checkpoint of a stopped run, so to go on from that, stop now and add --resume")
		}
		return c, nil
	}
	switch err := c.load(); {
	case errors.Is(err, fs.ErrNotExist):
		tr.opts.log().Printf("network: there is no checkpoint to resume from, so training starts at epoch 1")
	case err != nil:
		return nil, fmt.Errorf("cannot resume from %s: %w; train without --resume to start afresh", c.path, err)
	default:
		tr.opts.log().Printf("network: resuming after epoch %d", len(tr.Curve))
	}
	return c, nil
}

func (c *checkpoint) remove() error {
	if c == nil {
		return nil
	}
	return os.Remove(c.path)
}

func (tr *trainer) fingerprint() (o fingerprint, err error) {
	digest := sha256.New()
	var line []byte
	for _, part := range [][]example{tr.data.train, tr.data.validation} {
		for _, s := range part {
			line = fmt.Appendln(line[:0], len(part), len(s.Tokens), s.Slot, s.Aspect, s.Z, s.Sentiment, s.polarity)
			for _, token := range s.Tokens {
				line = binary.AppendVarint(line, int64(token))
			}
			digest.Write(line)
		}
	}
	if tr.data.shards > 1 { // only the first has been encoded
		digest.Write(fmt.Appendln(nil, tr.data.mentions.Checksum()))
	}
	if start := tr.opts.Init; start != nil {
		digest.Write(start.ONNX)
	}
	v, encoder := tr.data.vocabulary, ""
	if tr.opts.Encoder != nil {
		encoder = tr.opts.Encoder.Info().Checksum
	}
	if err := json.NewEncoder(digest).Encode([]any{v.Words, v.Aspects, v.Polarity, encoder}); err != nil {
		return o, err
	}
	o.Seed, o.Data = tr.opts.Seed, hex.EncodeToString(digest.Sum(nil))
	settings, err := json.Marshal(tr.opts.NetworkSettings)
	err = errors.Join(err, json.Unmarshal(settings, &o.Settings))
	delete(o.Settings, "epochs")
	return o, err
}

// differences returns an error that says how a checkpoint's fingerprint differs from o.
func (o fingerprint) differences(other fingerprint) error {
	var found []string
	if other.Seed != o.Seed { // which changes the sentiment too
		found = append(found, fmt.Sprintf("seed %d, not %d", other.Seed, o.Seed))
	} else if other.Data != o.Data { // on which some settings' defaults depend
		return errors.New("it was made with other data, another sentiment model, another encoder or another --init")
	}
	for _, name := range slices.Sorted(maps.Keys(o.Settings)) {
		if other.Settings[name] != o.Settings[name] {
			found = append(found, fmt.Sprintf("%s %v, not %v", name, other.Settings[name], o.Settings[name]))
		}
	}
	if found == nil {
		return nil
	}
	return fmt.Errorf("it was made with %s", strings.Join(found, "; "))
}

func (c *checkpoint) numbers() []any {
	numbers := c.trainer.optimiser.State()
	for _, values := range slices.Concat(c.trainer.average.values, c.trainer.best.values) {
		numbers = append(numbers, values)
	}
	return numbers
}

// save replaces the file in one step.
func (c *checkpoint) save() error {
	if c == nil {
		return nil
	}
	file, err := renameio.NewPendingFile(c.path, renameio.WithTempDir(filepath.Dir(c.path)))
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // it only tidies up after a failure
	sum := crc32.NewIEEE()
	w := io.MultiWriter(file, sum)
	if err := json.NewEncoder(w).Encode(checkpointHeader{c.fingerprint, c.trainer.trainerState}); err != nil {
		return err
	}
	for _, numbers := range c.numbers() {
		if err := binary.Write(w, binary.LittleEndian, numbers); err != nil {
			return err
		}
	}
	if err := binary.Write(file, binary.LittleEndian, sum.Sum32()); err != nil {
		return err
	}
	return file.CloseAtomicallyReplace()
}

func (c *checkpoint) load() error {
	file, err := os.Open(c.path)
	if err != nil {
		return err
	}
	defer file.Close()
	damaged := func(cause error) error { return fmt.Errorf("it is damaged (%w)", cause) }
	r, sum := bufio.NewReader(file), crc32.NewIEEE()
	var header checkpointHeader
	line, err := r.ReadBytes('\n')
	if err := errors.Join(err, json.Unmarshal(line, &header)); err != nil {
		return damaged(errors.New("its first line is not a header"))
	}
	if err := c.fingerprint.differences(header.fingerprint); err != nil {
		return err
	}
	if done := len(header.Curve); done > c.trainer.opts.Epochs {
		return fmt.Errorf("it has %d epochs, which is more than the %d asked for", done, c.trainer.opts.Epochs)
	}
	sum.Write(line)
	for _, numbers := range c.numbers() {
		if err := binary.Read(io.TeeReader(r, sum), binary.LittleEndian, numbers); err != nil {
			return damaged(err)
		}
	}
	var want uint32
	if err := binary.Read(r, binary.LittleEndian, &want); err != nil || want != sum.Sum32() {
		return damaged(errors.New("its checksum is wrong"))
	}
	c.trainer.trainerState = header.trainerState
	return nil
}
