// Package apitest checks the public packages as another module sees them.
package apitest

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
)

const module = "github.com/seer-toolkit/seer"

// publicPackages reads the types of the module's importable packages from the compiler's export data.
func publicPackages(t *testing.T) (public []*types.Package) {
	t.Helper()
	list := func(args ...string) []string {
		out, err := exec.Command("go", append([]string{"list"}, args...)...).Output()
		if err != nil {
			t.Fatal(err)
		}
		return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' })
	}
	var paths []string
	for _, path := range list("-f", `{{if ne .Name "main"}}{{.ImportPath}}{{end}}`, module+"/...") {
		if !isInternal(path) {
			paths = append(paths, path)
		}
	}
	files := map[string]string{}
	for _, line := range list(append([]string{"-export", "-f", "{{.ImportPath}} {{.Export}}"}, paths...)...) {
		path, file, _ := strings.Cut(line, " ")
		files[path] = file
	}
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) { return os.Open(files[path]) })
	for _, path := range paths {
		pkg, err := compiled.Import(path)
		if err != nil {
			t.Fatal(err)
		}
		public = append(public, pkg)
	}
	return public
}

func isInternal(path string) bool { return strings.Contains(path+"/", "/internal/") }

// checker follows the types that an option leads to.
type checker struct {
	t *testing.T
	// nameable has each type that a public package exports, itself or by an alias.
	nameable, seen map[*types.TypeName]bool
}

func (c *checker) check(where string, typ types.Type) {
	switch typ := types.Unalias(typ).(type) {
	case *types.Named:
		name := typ.Obj()
		if name.Pkg() == nil || !strings.HasPrefix(name.Pkg().Path(), module) {
			return
		}
		if !c.nameable[name] {
			c.t.Errorf("%s needs the type %s, which another module cannot name", where, typ)
		} else if !c.seen[name] {
			c.seen[name] = true
			c.check(typ.String(), typ.Underlying())
		}
	case *types.Struct:
		for field := range typ.Fields() {
			if field.Exported() {
				c.check(where+"."+field.Name(), field.Type())
			}
		}
	case *types.Signature:
		for _, tuple := range []*types.Tuple{typ.Params(), typ.Results()} {
			for v := range tuple.Variables() {
				c.check(where, v.Type())
			}
		}
	case *types.Map:
		c.check(where, typ.Key())
		c.check(where, typ.Elem())
	case interface{ Elem() types.Type }: // a pointer, slice, array or channel
		c.check(where, typ.Elem())
	}
}

func TestAnotherModuleCanSetEveryOption(t *testing.T) {
	c := &checker{t, map[*types.TypeName]bool{}, map[*types.TypeName]bool{}}
	isOptions := regexp.MustCompile(`(Options|Settings|Request|Completion)$`).MatchString
	var roots []types.Object
	for _, pkg := range publicPackages(t) {
		for _, name := range pkg.Scope().Names() {
			object := pkg.Scope().Lookup(name)
			if !object.Exported() {
				continue
			}
			_, isType := object.(*types.TypeName)
			if named, ok := types.Unalias(object.Type()).(*types.Named); ok && isType {
				c.nameable[named.Obj()] = true
			}
			if isType && isOptions(name) || pkg.Name() == "train" && strings.HasPrefix(name, "Fit") {
				roots = append(roots, object)
			}
		}
	}
	if len(roots) < 8 {
		t.Fatalf("found only %v", roots)
	}
	for _, root := range roots {
		c.check(root.Pkg().Name()+"."+root.Name(), root.Type())
	}
}
