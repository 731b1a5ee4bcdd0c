package treebuild

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/seer-toolkit/seer/internal/table"
	"github.com/seer-toolkit/seer/internal/taxonomy"
)

// wordNetSenses is how many of a noun's senses count, the commonest first.
const wordNetSenses = 3

// priorFrom returns w₀: the weights that best predict the number of edges between the
// concepts in the WordNet at dir, and the number of pairs that they were fitted to.
// With no dir it returns even weights.
func priorFrom(dir string, set *conceptSet, sp *featureSpace) (w weights, pairs int, err error) {
	if dir == "" {
		return evenWeights(), 0, nil
	}
	synsets, err := readSenses(filepath.Join(dir, "index.noun"), set)
	if err != nil {
		return w, 0, err
	}
	above, err := readPointers(filepath.Join(dir, "data.noun"))
	if err != nil {
		return w, 0, err
	}
	var known []int
	var ancestors []map[string]int
	var examples []example
	r := newFeatureRows(len(set.concepts))
	for a := 1; a < len(set.concepts) && len(known) < maxKnown; a++ {
		if len(synsets[a]) == 0 || sp.frequency[a] < minFrequency {
			continue
		}
		own := hypernymHeights(synsets[a], above)
		sp.measure(r, a)
		for i, b := range known {
			edges := farEdges
			for synset, up := range own {
				if down, ok := ancestors[i][synset]; ok {
					edges = min(edges, max(1, up+down))
				}
			}
			examples = append(examples, r.example(b, edges))
		}
		known, ancestors = append(known, a), append(ancestors, own)
	}
	w, err = ridge(examples, penalties[0].eta, penalties[0].gamma, evenWeights())
	return w, len(examples), err
}

// hypernymHeights returns the synsets less than farEdges above any of synsets, with how far they are.
func hypernymHeights(synsets []string, above map[string][]string) map[string]int {
	heights := map[string]int{}
	for height := range farEdges {
		var next []string
		for _, synset := range synsets {
			if _, ok := heights[synset]; !ok {
				heights[synset], next = height, append(next, above[synset]...)
			}
		}
		synsets = next
	}
	return heights
}

// wordNetLines calls yield with the fields of each entry of a file in the format
// of wndb(5WN), less its gloss. The lines of the licence start with spaces.
func wordNetLines(path string, yield func(fields []string) (ok bool)) error {
	err := table.Lines(path, table.Options{}, func(_ int, line string) error {
		entry, _, _ := strings.Cut(line, "|")
		const leastFields = 7
		if fields := strings.Fields(entry); line[0] != ' ' && (len(fields) < leastFields || !yield(fields)) {
			return errors.New("this is not an entry of WordNet")
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("reading WordNet: %w", err)
	}
	return nil
}

// readSenses returns the first synsets of each concept's name. An entry is
// "lemma pos synset_count ... synset...".
func readSenses(path string, set *conceptSet) (map[int][]string, error) {
	synsets, ids := map[int][]string{}, map[string]int{}
	for id, c := range set.concepts {
		ids[taxonomy.Key(c.name)] = id
	}
	return synsets, wordNetLines(path, func(fields []string) bool {
		n, err := strconv.Atoi(fields[2])
		if err != nil || n < 1 || n > len(fields) {
			return false
		}
		if id, ok := ids[strings.ReplaceAll(fields[0], "_", "")]; ok {
			synsets[id] = append(synsets[id], fields[len(fields)-n:][:min(n, wordNetSenses)]...)
		}
		return true
	})
}

// readPointers returns what each synset is a kind or a part of. An entry is
// "synset ... symbol synset pos source/target ...".
func readPointers(path string) (map[string][]string, error) {
	above := map[string][]string{}
	return above, wordNetLines(path, func(fields []string) bool {
		for i, field := range fields[:len(fields)-1] {
			if field == "@" || field == "#p" {
				synset := strings.Clone(fields[0])
				above[synset] = append(above[synset], strings.Clone(fields[i+1]))
			}
		}
		return true
	})
}
