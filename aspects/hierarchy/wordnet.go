package hierarchy

import (
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/seer-toolkit/seer/internal/table"
)

// wordNetSenses is how many of a noun's senses count, the commonest first.
const wordNetSenses = 3

// priorFrom returns w₀: the weights that fit the number of edges between the
// draft's concepts in the WordNet at dir, and the number of pairs that gave them.
// With no dir it returns even weights.
func priorFrom(dir string, d *draft, sp *space) (w weights, pairs int, err error) {
	if dir == "" {
		return evenWeights(), 0, nil
	}
	senses, err := readSenses(filepath.Join(dir, "index.noun"), d)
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
	r := newRow(len(d.concepts))
	for a := 1; a < len(d.concepts) && len(known) < maxKnown; a++ {
		if len(senses[a]) == 0 || sp.seen[a] < minSeen {
			continue
		}
		own := climb(senses[a], above)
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

// climb returns the synsets less than farEdges above any of senses, with how far they are.
func climb(senses []string, above map[string][]string) map[string]int {
	heights := map[string]int{}
	for height := range farEdges {
		var next []string
		for _, synset := range senses {
			if _, ok := heights[synset]; !ok {
				heights[synset], next = height, append(next, above[synset]...)
			}
		}
		senses = next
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
func readSenses(path string, d *draft) (map[int][]string, error) {
	senses, ids := map[int][]string{}, map[string]int{}
	for id, c := range d.concepts {
		ids[Key(c.name)] = id
	}
	return senses, wordNetLines(path, func(fields []string) bool {
		n, err := strconv.Atoi(fields[2])
		if err != nil || n < 1 || n > len(fields) {
			return false
		}
		if id, ok := ids[strings.ReplaceAll(fields[0], "_", "")]; ok {
			senses[id] = append(senses[id], fields[len(fields)-n:][:min(n, wordNetSenses)]...)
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
