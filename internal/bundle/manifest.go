package bundle

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"

	"github.com/dustin/go-humanize/english"
)

// FormatVersion is the newest version of the folder's layout that this package
// reads, and the one that it writes.
const FormatVersion = 2

const (
	manifestName = "manifest.json"
	formatName   = "seer-model"
	// maxManifestBytes is far above the few kilobytes of a real manifest.
	maxManifestBytes = 4 << 20
	// versionDigits is how much of a file's checksum stands in its name.
	versionDigits = 16
)

// Part names one file of a model, as it would be named without its version.
type Part string

// The files of a model.
const (
	Network        Part = "network.onnx"        // the ASC2V network
	Vocabulary     Part = "vocabulary.json"     // its vocabularies and priors
	Wording        Part = "wording.json"        // how the category's reviewers write
	Extractor      Part = "extractor.json"      // what extraction learnt
	hierarchyPart  Part = "hierarchy.json"      // the aspect tree
	aspectsPart    Part = "aspects.json"        // each aspect's counts
	sentimentPart  Part = "sentiment.bin"       // the sentiment model of all reviews
	trainSentiment Part = "sentiment-train.bin" // that of the train reviews alone
	sentencesPart  Part = "sentences.sqlite"    // everything about a user or an item
)

// The files that a model may lack.
const (
	ExtractorNetworks Part = "extractor-networks.json" // the weights of extraction, if it had an encoder
	implicitPart      Part = "implicit.bin"            // the classifier of implied aspects
	changesPart       Part = "changes.sqlite"          // what was added since training
	removalsPart      Part = "removals.json"           // what was forgotten, and what is hidden
	ssePart           Part = "sse.onnx"                // the pair models, as pairPart names them
	esimPart          Part = "esim.onnx"
)

var (
	requiredParts = []Part{Network, Vocabulary, Wording, Extractor, hierarchyPart, aspectsPart, sentimentPart, trainSentiment, sentencesPart}
	parts         = append([]Part{ExtractorNetworks, implicitPart, changesPart, removalsPart, ssePart, esimPart}, requiredParts...)
)

// versioned returns the name of a part's file whose checksum is sum.
func (p Part) versioned(sum string) string {
	ext := filepath.Ext(string(p))
	return strings.TrimSuffix(string(p), ext) + "-" + sum[:versionDigits] + ext
}

var versionSuffix = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(fmt.Sprintf(`-[0-9a-f]{%d}\.`, versionDigits))
})

// isPartFile reports whether name is some version of one of a model's files.
func isPartFile(name string) bool {
	part := unversioned(name)
	return string(part) != name && slices.Contains(parts, part)
}

// unversioned undoes Part.versioned.
func unversioned(name string) Part { return Part(versionSuffix().ReplaceAllLiteralString(name, ".")) }

// Manifest describes a model. It is the only file with a fixed name, so
// replacing it switches from one model to the next.
type Manifest struct {
	Format        string `json:"format"`
	FormatVersion int    `json:"format_version"`
	Seed          uint64 `json:"seed"`
	// ByTime says that the reviews were split into train, validation and test by their time.
	ByTime bool `json:"split_by_time"`
	// HasTexts is false for a model trained on a profile, which has only sentences.
	HasTexts bool   `json:"has_review_texts"`
	Counts   Counts `json:"counts"`
	// Changes is zero until the model is changed without training.
	Changes Changes `json:"changes,omitzero"`
	// Settings and Metrics hold what each training stage used and measured, by the stage's name.
	Settings map[string]json.RawMessage `json:"settings"`
	Metrics  map[string]json.RawMessage `json:"metrics"`
	Files    map[Part]File              `json:"files"`
	// DatabaseHash is the database's user_version, a hash of all its rows. It tells
	// this model's database from another's without reading it.
	DatabaseHash int32 `json:"database_mark"`
	// Checksum covers the rest of the manifest, and so identifies the model.
	Checksum string `json:"checksum"`
}

// Changes describes what was done to a model since its training.
type Changes struct {
	// TrainedReviews is how many reviews training had. Added ones are numbered from there.
	TrainedReviews int `json:"trained_reviews"`
	// Added counts the reviews that were added or replaced, and Forgotten those that were erased.
	Added     int `json:"added_reviews"`
	Forgotten int `json:"forgotten_reviews"`
	// BaseVersion is the format of the database that training wrote, which no change converts.
	BaseVersion int `json:"base_format_version"`
	// DatabaseHash is that of the database of changes, as Manifest.DatabaseHash is the base's.
	DatabaseHash int32 `json:"database_mark"`
}

func (m *Manifest) has(part Part) bool {
	_, ok := m.Files[part]
	return ok
}

func (m *Manifest) trainedReviews() int { return cmp.Or(m.Changes.TrainedReviews, m.Counts.Reviews) }

// contentHash returns the place of a database's hash.
func (m *Manifest) contentHash(database Part) *int32 {
	if database == changesPart {
		return &m.Changes.DatabaseHash
	}
	return &m.DatabaseHash
}

// Counts gives the size of a model's data.
type Counts struct {
	Users    int `json:"users"`
	Items    int `json:"items"`
	Reviews  int `json:"reviews"`
	Mentions int `json:"mentions"`
	Aspects  int `json:"aspects"`
}

// String returns the counts in words.
func (n Counts) String() string {
	count := func(n int, noun string) string { return english.Plural(n, noun, "") }
	return fmt.Sprintf("%s, %s, %s, %s of %s",
		count(n.Users, "user"), count(n.Items, "item"), count(n.Reviews, "review"), count(n.Mentions, "mention"), count(n.Aspects, "aspect"))
}

// File is a manifest's entry for one file in the model's folder.
type File struct {
	Name   string `json:"name"`
	Bytes  int64  `json:"bytes"`
	SHA256 string `json:"sha256"`
}

// sum hashes m as this release encodes it. A field that is added later must
// therefore be left out when it is zero, or older manifests would not verify.
func (m Manifest) sum() (string, error) {
	m.Checksum = ""
	text, err := json.Marshal(m)
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:]), err
}

// ErrDamaged is wrapped by every error about a file that has changed since it was written.
var ErrDamaged = errors.New("the file is damaged")

var errNewer = errors.New("it needs a newer seer")

// damaged blames a file for an error, unless the system refused to read it, as for want of permission.
func damaged(path string, cause error) error {
	if errors.As(cause, new(syscall.Errno)) && !errors.Is(cause, fs.ErrNotExist) {
		return fmt.Errorf("cannot read %s: %w", path, cause)
	}
	return fmt.Errorf("%s: %w (%w); restore the model or train it again", path, ErrDamaged, cause)
}

var errChecksum = errors.New("its checksum differs")

// ManifestPath returns the path of the manifest of the model in dir.
func ManifestPath(dir string) string { return filepath.Join(dir, manifestName) }

// ReadManifest reads and checks the manifest of the model in dir.
func ReadManifest(dir string) (*Manifest, error) {
	if dir == "" {
		return nil, errors.New("the model folder's name is empty")
	}
	path := ManifestPath(dir)
	f, err := os.Open(path)
	switch {
	case errors.Is(err, syscall.ENOTDIR):
		return nil, fmt.Errorf("%s is a file, and a model is a folder that `seer train` wrote", dir)
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%s is not a model: it has no %s; `seer train REVIEWS --out %[1]s` writes one", dir, manifestName)
	case err != nil:
		return nil, err
	}
	defer f.Close()
	text, err := io.ReadAll(io.LimitReader(f, maxManifestBytes))
	if err != nil {
		return nil, err
	}
	var m Manifest
	err = json.Unmarshal(text, &m)
	switch {
	case m.Format == formatName && m.FormatVersion > FormatVersion: // its other fields may have other types
		return nil, fmt.Errorf("%s has format version %d, and this seer reads up to %d: %w", path, m.FormatVersion, FormatVersion, errNewer)
	case err != nil:
		return nil, damaged(path, err)
	case m.Format != formatName:
		return nil, fmt.Errorf("%s is not the manifest of a seer model", path)
	}
	for _, part := range parts {
		if name := m.Files[part].Name; !isPartFile(name) && (m.has(part) || slices.Contains(requiredParts, part)) {
			return nil, damaged(path, fmt.Errorf("%q is not the name of a %s inside the model's folder", name, part))
		}
	}
	if sum, err := m.sum(); err != nil || sum != m.Checksum {
		return nil, damaged(path, errChecksum)
	}
	return &m, nil
}

// digest returns the size and checksum of what r holds.
func digest(r io.Reader) (File, error) {
	hash := sha256.New()
	n, err := io.Copy(hash, r)
	return File{Bytes: n, SHA256: hex.EncodeToString(hash.Sum(nil))}, err
}

// verify checks that r holds the file that f describes.
func (f File) verify(r io.Reader) error {
	got, err := digest(r)
	if err == nil && got.SHA256 != f.SHA256 {
		return errChecksum
	}
	return err
}
