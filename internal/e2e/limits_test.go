//go:build linux

package e2e

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"example.com/assay/internal/testkit"
)

const memoryBound = 300 << 20

// validateWithin runs assay validate in a process that the kernel refuses more memory than the bound.
func (p *project) validateWithin(dataset string) *result {
	p.t.Helper()
	if _, err := exec.LookPath("prlimit"); err != nil {
		p.t.Skip(err)
	}
	// Each thread's stack counts toward the limit, so they are kept few and small.
	return p.with("GOMAXPROCS=2").exec("prlimit", "--data="+strconv.Itoa(memoryBound), "--stack=1048576", assayPath(p.t), "validate", dataset)
}

// numbered returns format n times, with # as the numbers from first.
func numbered(first, n int, format string) string {
	var b strings.Builder
	for i := range n {
		b.WriteString(strings.ReplaceAll(format, "#", strconv.Itoa(first+i)))
	}
	return b.String()
}

func TestInputPastALimit(t *testing.T) {
	t.Parallel()
	aliases := "shared:\n- &a0 [x,x,x,x,x,x,x,x,x,x]\n"
	for i := range 6 {
		aliases += fmt.Sprintf("- &a%d [%s]\n", i+1, strings.Repeat(fmt.Sprintf("*a%d,", i), 10))
	}
	composite := func(of string) string {
		return "{type: composite, evaluators: [" + strings.Repeat("{$file: "+of+"},", 100) + "]}"
	}
	deep := strings.Repeat("[", 5_000_000)
	p := newProject(t, files{
		"aliases.yaml": aliases + "cases: [{output: x, evaluators: [{type: equals, value: *a6}]}]",
		"long.yaml":    "- {id: a, input: &a " + strings.Repeat("x", 1<<20) + "}\n- {expected: [" + strings.Repeat("*a,", 2000) + "]}",
		"deep.yaml":    deep, "deep.json": deep, "deep.jsonl": `{"expected":` + deep,
		"fan.yaml": "- {evaluators: {$file: 1.yaml}}", "1.yaml": composite("2.yaml"), "2.yaml": composite("3.yaml"), "3.yaml": composite("4.yaml"), "4.yaml": "type: is_json",
		"cycle.yaml": "{$file: cycle.yaml}",
		"wide.csv":   "input" + strings.Repeat(",", 20_000_000),
		"large.csv":  "", "include.yaml": "- {input: {$file: large.csv}}", "device.yaml": "- {input: {$file: zero.jsonl}}",
		"bomb.xlsx":   string(rawWorkbook(t, strings.Repeat(" ", 50<<20))),
		"merged.xlsx": string(rawWorkbook(t, numbered(1, 10_000, `<row r="#"><c><v>1</v></c></row>`)+strings.Repeat(`<mergeCell ref="A1:XFD1048576"/>`, 10_000))),
		"shared.xlsx": string(rawWorkbook(t, `<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c></row>`+numbered(2, 20_000, `<row r="#"><c><v>#</v></c><c t="s"><v>2</v></c></row>`),
			"<t>input</t>", "<t>tags</t>", "<t>"+strings.Repeat("x\n", 16_000)+"</t>")),
	})
	testkit.Must(t, os.Truncate(filepath.Join(p.dir, "large.csv"), 1<<30+1))
	testkit.Must(t, os.Symlink("/dev/zero", filepath.Join(p.dir, "zero.jsonl")))
	for name, want := range map[string]string{
		"aliases.yaml": "aliases.yaml:7: aliases expand to more than 250 times what the file holds",
		"long.yaml":    "long.yaml:2: aliases expand",
		"deep.yaml":    "deep.yaml:1: it nests more than 200 levels deep",
		"deep.json":    "deep.json:1: it nests more than 200 levels deep",
		"deep.jsonl":   "deep.jsonl:1: it nests more than 200 levels deep",
		"fan.yaml":     "includes expand to more than 250,000 values",
		"cycle.yaml":   "cycle.yaml:1: files include each other more than 4 deep",
		"wide.csv":     "wide.csv:1: the row has more than the limit of 16,384 columns",
		"large.csv":    "large.csv: it is larger than the limit of 1 GiB",
		"include.yaml": "include.yaml:1: input: large.csv: it is larger than the limit of 1 GiB",
		"zero.jsonl":   "zero.jsonl: it gives more than the limit of 200 MiB for a pipe or a device",
		"device.yaml":  "device.yaml:1: input: zero.jsonl: it gives more than the limit of 200 MiB",
		"bomb.xlsx":    "bomb.xlsx: the workbook is past a limit: it unpacks to more than 200 times its size",
		"merged.xlsx":  "its merged ranges fill more than 10 times as many cells as it has",
		"shared.xlsx":  "column B: cells with the same text expand to more than 250 times",
	} {
		t.Run(name, func(t *testing.T) { (&project{t: t, dir: p.dir}).validateWithin(name).exits(2, want) })
	}
}

func TestPipes(t *testing.T) {
	t.Parallel()
	p := newProject(t, nil)
	// pipe makes one that gives content so many times, or until its reader leaves.
	pipe := func(name, content string, times int) string {
		path := filepath.Join(p.dir, name)
		testkit.Must(t, syscall.Mkfifo(path, 0o600))
		go func() {
			f, err := os.OpenFile(path, os.O_WRONLY, 0)
			for i := 0; i < times && err == nil; i++ {
				_, err = f.WriteString(content)
			}
			f.Close()
		}()
		return name
	}
	const one = `{"output": "right", "rubric": {"mustMention": "right"}}`
	p.validateWithin(pipe("list.jsonl", "["+one+"]", 1)).exits(0, "ok, 1 case")
	p.validateWithin(pipe("endless.jsonl", strings.Repeat(one+"\n", 1000), 1<<30)).exits(2, "endless.jsonl: it gives more than the limit of 200 MiB")
}

func TestSparseTablesLoad(t *testing.T) {
	t.Parallel()
	const (
		names = `<row><c t="s"><v>0</v></c><c t="s"><v>1</v></c><c r="XFD1" t="s"><v>2</v></c></row>`
		start = `<row r="#"><c><v>#</v></c><c t="s"><v>3</v></c>`
	)
	workbook := func(rest string) string {
		return string(rawWorkbook(t, names+rest, "<t>input</t>", "<t>must mention</t>", "<t>description</t>", "<t>right</t>", "<t>"+strings.Repeat("long ", 6000)+"</t>"))
	}
	p := newProject(t, files{
		"styled.xlsx": workbook(numbered(2, 2000, start+`<c r="XFD#" s="1"/></row>`) + `<mergeCell ref="B2:B3"/>`),
		"far.xlsx":    workbook(numbered(2, 1999, start+`<c r="XFD#"><v>1</v></c></row>`) + numbered(1048576, 1, start+"</row>")),
		"merged.xlsx": workbook(numbered(2, 2000, start+"</row>") + `<mergeCell ref="B2:XFD1048576"/>`),
		"shared.xlsx": workbook(numbered(2, 2000, start+`<c r="XFD#" t="s"><v>4</v></c></row>`)),
		"wide.csv":    "input,must mention" + numbered(1, 16_000, ",metadata.#") + numbered(1, 2000, "\n#,right"),
		"padded.csv":  "input,must mention" + numbered(1, 2000, "\n#,right"+strings.Repeat(",", 16_000)),
	})
	for _, name := range []string{"styled.xlsx", "far.xlsx", "merged.xlsx", "shared.xlsx", "wide.csv", "padded.csv"} {
		t.Run(name, func(t *testing.T) { (&project{t: t, dir: p.dir}).validateWithin(name).exits(0, "ok, 2000 cases") })
	}
}
