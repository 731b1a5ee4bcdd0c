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

// checkpoint is the file in which a loop outlives its process: a line of JSON, the
// loop's numbers in little-endian order, and the CRC-32 of those two. A nil
// checkpoint keeps nothing.
type checkpoint struct {
	loop *loop
	path string
	made origin
}

// origin says what a training started from. Only the same can be resumed, though
// for any number of epochs, since no epoch depends on how many are to follow.
type origin struct {
	Settings map[string]any `json:"settings"`
	Seed     uint64         `json:"seed"`
	// Data is a digest of the encoded sentences and of the model started from.
	Data string `json:"data"`
}

type checkpointHeader struct {
	origin
	standing
}

// openCheckpoint prepares the loop's checkpoint, and resumes from it if asked to.
func (l *loop) openCheckpoint() (*checkpoint, error) {
	if l.opts.Checkpoints == "" {
		return nil, nil
	}
	made, err := l.origin()
	if err != nil {
		return nil, err
	}
	c := &checkpoint{l, filepath.Join(l.opts.Checkpoints, checkpointFile), made}
	if err := os.MkdirAll(l.opts.Checkpoints, 0o700); err != nil {
		return nil, err
	}
	if !l.opts.Resume {
		if _, err := os.Stat(c.path); err == nil {
			l.opts.log().Printf("network: starting afresh; epoch 1 will replace the checkpoint of a stopped run, so to go on from that, stop now and add --resume")
		}
		return c, nil
	}
	switch err := c.load(); {
	case errors.Is(err, fs.ErrNotExist):
		l.opts.log().Printf("network: there is no checkpoint to resume from, so training starts at epoch 1")
	case err != nil:
		return nil, fmt.Errorf("cannot resume from %s: %w; train without --resume to start afresh", c.path, err)
	default:
		l.opts.log().Printf("network: resuming after epoch %d", len(l.Curve))
	}
	return c, nil
}

func (l *loop) origin() (o origin, err error) {
	digest := sha256.New()
	var line []byte
	for _, part := range [][]lesson{l.data.train, l.data.validation} {
		for _, s := range part {
			line = fmt.Appendln(line[:0], len(part), len(s.Tokens), s.Slot, s.Aspect, s.Z, s.Sentiment, s.polarity)
			for _, token := range s.Tokens {
				line = binary.AppendVarint(line, int64(token))
			}
			digest.Write(line)
		}
	}
	if start := l.opts.Init; start != nil {
		digest.Write(start.ONNX)
	}
	v := l.data.vocabulary
	if err := json.NewEncoder(digest).Encode([]any{v.Words, v.Aspects, v.Polarity}); err != nil {
		return o, err
	}
	o.Seed, o.Data = l.opts.Seed, hex.EncodeToString(digest.Sum(nil))
	settings, err := json.Marshal(l.opts.NetworkSettings)
	err = errors.Join(err, json.Unmarshal(settings, &o.Settings))
	delete(o.Settings, "epochs")
	return o, err
}

// differences returns an error that says how the origin of a checkpoint is not o.
func (o origin) differences(theirs origin) error {
	var found []string
	if theirs.Seed != o.Seed { // which changes the sentiment too
		found = append(found, fmt.Sprintf("seed %d, not %d", theirs.Seed, o.Seed))
	} else if theirs.Data != o.Data { // on which some settings' defaults depend
		return errors.New("it was made with other data, another sentiment model or another --init")
	}
	for _, name := range slices.Sorted(maps.Keys(o.Settings)) {
		if theirs.Settings[name] != o.Settings[name] {
			found = append(found, fmt.Sprintf("%s %v, not %v", name, theirs.Settings[name], o.Settings[name]))
		}
	}
	if found == nil {
		return nil
	}
	return fmt.Errorf("it was made with %s", strings.Join(found, "; "))
}

func (c *checkpoint) numbers() []any {
	return slices.Concat(c.loop.optimiser.State(), c.loop.average.state(), c.loop.best.state())
}

// save replaces the file in one step.
func (c *checkpoint) save() error {
	if c == nil {
		return nil
	}
	if err := c.write(); err != nil {
		return fmt.Errorf("writing the checkpoint: %w", err)
	}
	return nil
}

func (c *checkpoint) write() error {
	file, err := renameio.NewPendingFile(c.path, renameio.WithTempDir(filepath.Dir(c.path)))
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // it only tidies up after a failure
	sum := crc32.NewIEEE()
	w := io.MultiWriter(file, sum)
	if err := json.NewEncoder(w).Encode(checkpointHeader{c.made, c.loop.standing}); err != nil {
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
	if err := c.made.differences(header.origin); err != nil {
		return err
	}
	if done := len(header.Curve); done > c.loop.opts.Epochs {
		return fmt.Errorf("it has %d epochs, which is more than the %d asked for", done, c.loop.opts.Epochs)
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
	c.loop.standing = header.standing
	return nil
}
