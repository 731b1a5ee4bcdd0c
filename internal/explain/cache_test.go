package explain

import (
	"errors"
	"testing"
)

func TestCacheKeepsTheRecentWithinItsSize(t *testing.T) {
	const size = 10_000
	reads := ""
	c := newCache(size*5/2, func(id string) (string, int, error) {
		if reads += id; id == "x" {
			return "", 0, errors.New("unreadable")
		}
		return id + id, size, nil
	})
	for _, id := range "abaxxcab" {
		if value, err := c.get(string(id)); err == nil && value != string(id)+string(id) {
			t.Errorf("%c is %q", id, value)
		}
	}
	if reads != "abxxcb" {
		t.Errorf("it read %q", reads)
	}
}
