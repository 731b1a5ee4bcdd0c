package wordlist

import (
	"reflect"
	"testing"
)

const list = "# lids\r\nlid, screw  cap,\r\n\r\n[parts]\n+ pot?: \"lid\"; 3:1 # a ratio\nspout:"

func TestParse(t *testing.T) {
	want := []Line{
		{2, "", []string{"lid", "screw cap"}, nil},
		{5, "parts", []string{"+ pot?"}, []string{"lid", "3:1"}},
		{6, "parts", []string{"spout"}, []string{}},
	}
	if got := Parse(list); !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v", got)
	}
}

func TestSections(t *testing.T) {
	if got, want := Sections(list), (map[string][]string{"": {"lid", "screw cap"}, "parts": {"+ pot?", "spout"}}); !reflect.DeepEqual(got, want) {
		t.Errorf("got %q", got)
	}
}
