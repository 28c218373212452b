// Judges turns public data with people's verdicts into labelled datasets, on which
// a run measures the built-in prompts. See docs/trust.md.
//
// Usage, from the repository's root:
//
//	go run ./internal/bench/judges DATA OUT
//
// It writes OUT/tune and OUT/test. Rows that share a source are in the same part, so
// that a prompt which was tuned on the first has seen nothing of the second.
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"path/filepath"
)

type object = map[string]any

// A row is a labelled case, and the source that decides its part.
type row struct {
	source string
	fields object
}

func main() {
	if log.SetFlags(0); len(os.Args) != 3 {
		log.Fatal("usage: judges DATA OUT")
	}
	data, out := os.Args[1], os.Args[2]
	only := func(evaluator object) object { return object{"evaluators": []object{evaluator}} }
	rag, summaries := mtrag(data), summedits(data)
	for name, set := range map[string]struct {
		header object
		rows   []row
	}{
		"mtrag-faithfulness":     {only(object{"type": "faithfulness"}), rag},
		"mtrag-grounding":        {object{"policy": object{"gating_dimensions": []string{"grounding"}}}, positive(rag)},
		"summedits-faithfulness": {only(object{"type": "faithfulness"}), summaries},
		"summedits-llm_judge":    {only(object{"type": "llm_judge", "prompt": "Is the summary consistent with the document?"}), summaries},
		"nq301-correctness":      {only(object{"type": "correctness"}), nq301(data)},
		"llmbar-pairwise":        {only(object{"type": "pairwise"}), llmbar(data)},
	} {
		parts, partOf := map[string][]object{}, map[string]string{}
		for _, r := range set.rows {
			part := cmp.Or(partOf[r.source], []string{"test", "tune"}[len(partOf)%2])
			partOf[r.source] = part
			parts[part] = append(parts[part], r.fields)
		}
		for part, cases := range parts {
			set.header["cases"] = cases
			write(filepath.Join(out, part, name+".json"), set.header)
		}
	}
}

func write(path string, v any) {
	data, err := json.MarshalIndent(v, "", " ")
	if err = errors.Join(err, os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, data, 0o666)); err != nil {
		log.Fatal(err)
	}
}

// lines reads a JSON Lines file.
func lines[T any](dir, name string) (rows []T) {
	f, err := os.Open(filepath.Join(dir, name))
	if err != nil {
		log.Fatal(err)
	}
	defer f.Close()
	for dec := json.NewDecoder(f); ; {
		var r T
		if err := dec.Decode(&r); err == io.EOF {
			return rows
		} else if err != nil {
			log.Panicf("%s: %v", name, err)
		}
		rows = append(rows, r)
	}
}
