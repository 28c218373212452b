package e2e_test

import (
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"example.com/assay/internal/testkit"
)

// Users cannot import an internal package, so they could neither name such a type nor read its documentation.
func TestPublicAPINamesNoInternalType(t *testing.T) {
	t.Parallel()
	var public []string
	for _, line := range goList(t, "-f", `{{if ne .Name "main"}}{{.ImportPath}}{{end}}`, "example.com/assay/...") {
		if !isInternal(line) {
			public = append(public, line)
		}
	}
	if !slices.Contains(public, "example.com/assay/evaltest") {
		t.Fatalf("the public packages are %q", public)
	}
	for _, line := range goList(t, append([]string{"-export", "-f", "{{if .GoFiles}}{{.ImportPath}}\t{{.Dir}}\t{{.Export}}{{end}}"}, public...)...) {
		fields := strings.Split(line, "\t")
		_, _ = os.ReadDir(fields[1]) // so that a change to the package is not served from the test cache
		open := func(string) (io.ReadCloser, error) { return os.Open(fields[2]) }
		pkg, err := importer.ForCompiler(token.NewFileSet(), "gc", open).Import(fields[0])
		testkit.Must(t, err)
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				w := apiWalk{t: t, pkg: pkg, seen: map[types.Type]bool{}}
				w.visit(pkg.Name()+"."+name, object.Type())
			}
		}
	}
}

func goList(t *testing.T, args ...string) []string {
	cmd := exec.CommandContext(t.Context(), "go", append([]string{"list"}, args...)...)
	cmd.Stderr = t.Output()
	out, err := cmd.Output()
	testkit.Must(t, err)
	return strings.FieldsFunc(string(out), func(r rune) bool { return r == '\n' })
}

func isInternal(path string) bool { return slices.Contains(strings.Split(path, "/"), "internal") }

// An apiWalk visits the types that a user can reach from one exported name.
type apiWalk struct {
	t    *testing.T
	pkg  *types.Package
	seen map[types.Type]bool
}

func (w apiWalk) visit(path string, typ types.Type) {
	if w.seen[typ] {
		return
	}
	w.seen[typ] = true
	switch typ := typ.(type) {
	case *types.Alias:
		if w.enters(path, typ.Obj(), typ.TypeArgs()) {
			w.visit(path, typ.Rhs())
		}
	case *types.Named:
		if w.enters(path, typ.Obj(), typ.TypeArgs()) {
			w.visit(path, typ.Underlying())
			for method := range typ.Methods() {
				w.member(path, method, false)
			}
			w.constraints(path, typ.TypeParams())
		}
	case *types.Struct:
		for field := range typ.Fields() {
			w.member(path, field, field.Embedded())
		}
	case *types.Interface:
		for method := range typ.ExplicitMethods() {
			w.member(path, method, false)
		}
		for embedded := range typ.EmbeddedTypes() {
			w.visit(path, embedded)
		}
	case *types.Union:
		for term := range typ.Terms() {
			w.visit(path, term.Type())
		}
	case *types.Signature:
		for _, v := range slices.AppendSeq(slices.Collect(typ.Params().Variables()), typ.Results().Variables()) {
			w.visit(path, v.Type())
		}
		w.constraints(path, typ.TypeParams())
	case *types.Map:
		w.visit(path, typ.Key())
		w.visit(path, typ.Elem())
	case interface{ Elem() types.Type }: // a pointer, slice, array or channel
		w.visit(path, typ.Elem())
	}
}

// enters checks a type's name, and reports whether the type is the package's own and so needs a look inside.
func (w apiWalk) enters(path string, name *types.TypeName, args *types.TypeList) bool {
	if name.Pkg() != nil && isInternal(name.Pkg().Path()) {
		w.t.Errorf("%s names %s.%s", path, name.Pkg().Path(), name.Name())
	}
	for arg := range args.Types() {
		w.visit(path, arg)
	}
	return name.Pkg() == w.pkg
}

// member visits a field or method if it is exported, or is embedded and so lends its own.
func (w apiWalk) member(path string, object types.Object, embedded bool) {
	if object.Exported() || embedded {
		w.visit(path+"."+object.Name(), object.Type())
	}
}

func (w apiWalk) constraints(path string, params *types.TypeParamList) {
	for param := range params.TypeParams() {
		w.visit(path, param.Constraint())
	}
}
